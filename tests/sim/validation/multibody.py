"""Steady circles and step steers, beside the multi-body model of `commonroad-vehicle-models`."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scenes import G, drive, heading, plane, rate_of, roll, tuned
from scipy.integrate import odeint
from vehiclemodels.init_mb import init_mb
from vehiclemodels.vehicle_dynamics_mb import vehicle_dynamics_mb
from vehiclemodels.vehicle_parameters import setup_vehicle_parameters

from skidpad import sim

CARS = {"Ford Escort": 1, "BMW 320i": 2, "VW Vanagon": 3}
LEVELS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)  # g
SPEED, STEP_TIME, SECONDS, RATE = 20.0, 0.1, 3.0, 120
TIMES = np.arange(round(SECONDS * RATE) + 1) / RATE
CRUISE_GAIN = 10.0  # m/s² for each m/s that is lost; both models hold their speed this way
STEER, FORWARD, YAW_RATE, ROLL, SIDEWAYS = 2, 3, 5, 6, 10  # places in its state


class Response(NamedTuple):
    """To a step steer, at `TIMES`, in degrees. It ends on the steady circle."""

    yaw_rate: np.ndarray
    roll: np.ndarray


@cache
def parameters(name):
    values = setup_vehicle_parameters(CARS[name])
    values.steering.v_min, values.steering.v_max = -10, 10
    return values


@cache
def _states(name, angle):
    p = parameters(name)

    def change(state, _, steering):
        state = state.tolist()
        return vehicle_dynamics_mb(state, [steering, CRUISE_GAIN * (SPEED - state[FORWARD])], p)

    def solved(start, times, steering):
        return odeint(change, start, times, (steering,), rtol=1e-6, atol=1e-7, mxstep=50_000)

    cut = round(STEP_TIME * RATE)
    turning = solved(init_mb([0, 0, 0, SPEED, 0, 0, 0], p), TIMES[: cut + 1], angle / STEP_TIME)
    return np.concatenate([turning[:-1], solved(turning[-1], TIMES[cut:], 0.0)])


@cache
def steer_angle(name, level):
    """The angle that takes its car to this many g, from a neutral car's angle and one correction."""
    p = parameters(name)
    neutral = (p.a + p.b) * level * G / SPEED**2
    return neutral * level * G / (SPEED * _states(name, neutral)[-1, YAW_RATE])


def theirs(name, level):
    states = _states(name, steer_angle(name, level))
    return Response(np.degrees(states[:, YAW_RATE]), -np.degrees(states[:, ROLL]))


@cache
def cornering_stiffnesses(name):
    """Side force over load for each radian of slip, front and rear, on its 0.1 g circle."""
    p, state = parameters(name), _states(name, steer_angle(name, 0.1))[-1]
    forward, sideways, yaw_rate = state[[FORWARD, SIDEWAYS, YAW_RATE]]
    slips = state[STEER] - (sideways + p.a * yaw_rate) / forward, (p.b * yaw_rate - sideways) / forward
    return tuple(forward * yaw_rate / G / slip for slip in slips)


def _axle(p, track, spring, damper, torsion, stiffness):
    sprung = spring * track**2 / 2 - torsion  # N·m/rad of roll
    folded = 1 / (1 / sprung + 2 / (p.K_zt * track**2))
    ride = 1 / (1 / spring + 1 / p.K_zt)
    # Our curve's secant at 0.1 g is a little below its slope at no slip.
    friction = p.tire.p_dy1
    peak = 0.1 / stiffness / (1 - np.sqrt(1 - 0.1 / friction))
    return sim.AxleSettings(
        spring_rate=ride,
        anti_roll=max(folded / track**2 - ride / 2, 0),
        damper_rate=damper,
        travel_up=0.3,
        travel_down=0.3,
        forward_friction=p.tire.p_dx1,
        side_friction=friction,
        peak_slip=2 * p.tire.p_dx1 / p.tire.p_kx1,
        peak_slip_angle=np.arctan(peak),
        relaxation_length=0,
        rolling_resistance=0,
    )


def our_car(name):
    p, (front, rear) = parameters(name), cornering_stiffnesses(name)
    axles = [
        _axle(p, p.T_f, p.K_sf, p.K_sdf, p.K_tsf, front),
        _axle(p, p.T_r, p.K_sr, p.K_sdr, p.K_tsr, rear),
    ]
    axles[0].steered = True
    wheels = [
        sim.Wheel(hub=(side * track / 2, y, p.R_w), radius=p.R_w, width=0.01, inertia=p.I_y_w, axle=number)
        for number, (track, y) in enumerate([(p.T_f, -p.a), (p.T_r, p.b)])
        for side in (1, -1)
    ]
    return tuned(
        sim.Vehicle(wheels, axles),
        mass=p.m,
        centre_of_mass=(0, 0, p.h_cg),
        gyration=tuple(np.sqrt(np.divide((p.I_y_s, p.I_Phi_s, p.I_z), p.m))),
        drag_area=0,
        drive="FRONT" if p.T_se else "REAR",
        # The direct drive fades out in a line, so a strong one is the same cruise control.
        top_speed=SPEED,
        motor_torque=CRUISE_GAIN * SPEED * p.m * p.R_w / 2,
        start_speed=SPEED,
        ackermann=0,
        stability=False,
    )


@cache
def ours(name, level):
    angle = steer_angle(name, level)
    car = tuned(our_car(name), max_steer_angle=angle, steer_at_top_speed=angle, steer_rate=angle / STEP_TIME)
    result = drive(car, SECONDS, plane(), rate=RATE, steer=1, throttle=1)
    return Response(np.degrees(rate_of(result, heading(result))), -np.degrees(roll(result)))


MEASURES = {
    "steady": lambda our, their: our[-1] / their[-1] - 1,
    "peak": lambda our, their: our.max() / their.max() - 1,
    "RMS gap": lambda our, their: np.sqrt(np.mean((our - their) ** 2)) / their[-1],
}
TOLERANCES = Response(0.05, 0.15)


def errors(name, level):
    """For the yaw rate and for the roll: each of `MEASURES`, as a share."""
    pairs = zip(ours(name, level), theirs(name, level), strict=True)
    return Response._make([measure(*pair) for measure in MEASURES.values()] for pair in pairs)


def largest_gaps():
    """At any instant of any run, as a share of the steady value."""
    runs = [(ours(name, level), theirs(name, level)) for name in CARS for level in LEVELS]
    return Response._make(
        np.max([np.abs(np.subtract(*run)).max(1) / np.array(run[1])[:, -1] for run in runs], 0)
    )
