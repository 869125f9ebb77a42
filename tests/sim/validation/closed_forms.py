"""Textbook results. Each function yields a figure for every case that it runs."""

import numpy as np
from scenes import (
    HEIGHT,
    MASS,
    RADIUS,
    TRACK,
    WHEELBASE,
    G,
    axis,
    bare_car,
    block,
    drive,
    heading,
    plane,
    point,
    quaternion,
    rate_of,
    roll,
    sized_car,
    speed,
)

from skidpad import sim

from .results import Figure

RIGID = {"travel_up": 0, "travel_down": 0}
NEAR, EXACT = 0.03, 1e-3


def static_loads():
    for centre in [(0, 0, 0.5), (0, -0.4, 0.5), (0.15, 0.5, 0.7)]:
        result = drive(bare_car(centre_of_mass=centre, settle=False), 2, plane())
        assert max(np.abs(result.position[-1]).max(), np.abs(result.travel[-1]).max()) < 1e-4
        loads, label = result.wheels["load"][-1], "Static loads, by the lever rule"
        yield Figure(label, loads[:2].sum(), MASS * G * (0.5 - centre[1] / WHEELBASE), "N", EXACT)
        yield Figure(label, loads[::2].sum(), MASS * G * (0.5 + centre[0] / TRACK), "N", EXACT)


def ride_frequency():
    for spring in (12000, 28000, 90000):
        car = bare_car(spring_rate=spring, damper_rate=0, settle=False, position=(0, 0, 0.02))
        result = drive(car, 4, plane(), rate=240)
        height = result.position[:, 0, 2]
        falls = result.times[1:][(height[:-1] > 0) & (height[1:] <= 0)]
        expected = np.sqrt(4 * spring / MASS) / (2 * np.pi)
        yield Figure("Ride frequency, √(k/m) / 2π", 1 / np.diff(falls).mean(), expected, "Hz", NEAR)


def damping_ratio():
    simulation = sim.Simulation([bare_car(damper_rate=1500)], sim.Ground([plane()]))
    simulation.state.bodies["velocity"] = (0, 0, -0.5)
    height = simulation.run(np.arange(480) / 240).position[:, 0, 2]
    decrement = np.log(-height.min() / height.max())
    expected = 4 * 1500 / (2 * np.sqrt(4 * 28000 * MASS))
    yield Figure("Damping ratio, c / 2√(km)", decrement / np.hypot(np.pi, decrement), expected, "", 0.1)


def load_transfer_under_braking():
    result = drive(bare_car(start_speed=40), 3, plane(), brake=0.15)
    slowing = -rate_of(result, speed(result))[-2]
    expected = 0.15 * 4 * 3000 / RADIUS / (MASS + 4 * 1.2 / RADIUS**2)
    yield Figure("Deceleration from a brake torque", slowing, expected, "m/s²", NEAR)
    moved = result.wheels["load"][-2, :2].sum() - MASS * G / 2
    yield Figure(
        "Load transfer under braking, mah / L", moved, MASS * slowing * HEIGHT / WHEELBASE, "N", NEAR
    )


def load_transfer_and_roll_in_a_bend():
    result = drive(bare_car(start_speed=15), 4, plane(), steer=0.15)
    lateral = speed(result)[-2] * rate_of(result, heading(result))[-2]
    assert lateral > 3
    loads = result.wheels["load"][-2]
    stiffness = 2 * (28000 + 2 * 8000) * TRACK**2 / 2
    angle = MASS * lateral * HEIGHT / (stiffness - MASS * G * HEIGHT)
    yield Figure("Roll in a bend, mah / (K − mgh)", *np.degrees([-roll(result)[-2], angle]), "°", NEAR)
    moved, expected = (
        (loads[::2].sum() - loads[1::2].sum()) / 2,
        MASS * HEIGHT * (lateral + G * angle) / TRACK,
    )
    yield Figure("Load transfer in a bend", moved, expected, "N", NEAR)


def steady_yaw_gain():
    for front, rear, pace in [(12, 12, 20), (12, 7, 10), (12, 7, 30), (9, 10, 15)]:
        car = bare_car(start_speed=pace)
        car.axles[0].peak_slip_angle, car.axles[1].peak_slip_angle = np.radians([front, rear])
        result = drive(car, 6, plane(), steer=0.008)
        # Each tyre's cornering stiffness is 2 / tan(peak) of its load.
        understeer = (np.tan(np.radians(front)) - np.tan(np.radians(rear))) / (2 * G)
        gain = rate_of(result, heading(result))[-2] / result.drive["steer_angle"][-2, 0]
        expected = pace / (WHEELBASE + understeer * pace**2)
        yield Figure("Steady yaw gain, v / (L + Kv²)", gain, expected, "1/s", NEAR)


def braking_distance():
    """Locked wheels stop at the slide grip, and wheels that cannot lock at the peak."""
    for grip in (1, 0.65, 0.1):
        for inertia, friction in [(1.2, 0.8), (0, 1)]:
            result = drive(bare_car(start_speed=25, inertia=inertia), 40, plane(grip), brake=1)
            expected = 25**2 / (2 * grip * friction * G)
            yield Figure("Braking distance, v² / 2μg", -result.position[-1, 0, 1], expected, "m", NEAR)


def jump():
    ramp = block((8, 30, 1), q=quaternion((1, 0, 0), -12), at=(0, -20, -0.5))
    result = drive(bare_car(start_speed=25), 3.2, plane(), ramp, rate=240)
    flying = np.flatnonzero((result.drive["grounded_wheels"][:, 0] == 0) & (result.position[:, 0, 2] > 2.5))
    path, times = point(result, (0, 0, HEIGHT))[flying], result.times[flying] - result.times[flying[0]]
    launch = (path[1] - path[0]) * 240
    assert times[-1] > 0.7
    yield Figure("A jump's fall, g", -2 * np.polyfit(times, path[:, 2], 2)[0], G, "m/s²", EXACT)
    yield Figure(
        "A jump's height, v² / 2g", path[:, 2].max() - path[0, 2], launch[2] ** 2 / (2 * G), "m", NEAR
    )
    yield Figure("A jump's length, vt", path[0, 1] - path[-1, 1], -launch[1] * times[-1], "m", EXACT)


def tipping_threshold():
    car = bare_car(centre_of_mass=(0, 0, 1.2), start_speed=20, side_friction=2, top_speed=60, **RIGID)
    result = drive(car, 20, plane(), steer=lambda t: t / 80, throttle=0.05)
    lifted = np.argmax((result.wheels["load"][:, 1::2].sum(axis=1) == 0) & (result.times > 1))
    acceleration = rate_of(result, rate_of(result, point(result, (0, 0, 1.2))))
    lateral = -(acceleration * axis(result, (1, 0, 0))).sum(axis=1)[lifted]
    yield Figure("The inner wheels lift, gT / 2h", lateral, G * TRACK / 2 / 1.2, "m/s²", NEAR)


def drag_and_rolling_resistance():
    by_air = drive(bare_car(start_speed=50, drag_area=0.9, inertia=0), 10, plane())
    expected = 50 / (1 + 0.5 * 1.225 * 0.9 / MASS * 50 * 10)
    yield Figure("Speed after coasting against the air", speed(by_air)[-1], expected, "m/s", EXACT)
    soft = plane()
    soft.surfaces = [sim.SURFACES["GRASS"]]
    by_tyres = drive(bare_car(start_speed=20, rolling_resistance=0.02, inertia=0), 10, soft)
    yield Figure("Speed lost to rolling resistance", 20 - speed(by_tyres)[-1], 0.06 * G * 10, "m/s", NEAR)


def downforce():
    result = drive(bare_car(start_speed=40, downforce_area=2.5), 3, plane())
    pressed, expected = result.wheels["load"][-1].sum() - MASS * G, 0.5 * 1.225 * 2.5 * speed(result)[-1] ** 2
    yield Figure("Downforce, ρAv² / 2", pressed, expected, "N", NEAR)


def relaxation_length():
    car = bare_car(start_speed=20, relaxation_length=4, steer_rate=100, gyration=(50, 50, 50))
    result = drive(car, 0.3, plane(0.02), rate=240, steer=0.2)
    pull = rate_of(result, rate_of(result, point(result, (0, 0, HEIGHT))[:, 0]))
    slip = np.tan(result.wheels["slip_angle"][48, :2].mean()) / np.tan(np.radians(12))
    built = pull[48] / (0.02 * G / 2 * slip * (2 + slip))
    yield Figure("Side force after one relaxation length, 1 − 1/e", built, 1 - np.exp(-1), "", NEAR)


def arcade_turn_radii():
    for pace, radius in [(5, 11.2), (20, 17.3)]:
        car = sized_car(handling="ARCADE", start_speed=pace, arcade=sim.ArcadeSettings(drag=0, grip=1))
        result = drive(car, 1, plane(), rate=240, steer=1)
        travelled = np.linalg.norm(rate_of(result, point(result, (0, 0, 0.5))), axis=1)
        driven, rounding = travelled[5] / rate_of(result, heading(result))[5], 0.05 / radius
        stated = sim.turn_radius(sim.ArcadeSettings(), 1, pace)
        assert result.steer[-1, 1] < result.steer[-1, 0] < 0
        yield Figure(f"`turn_radius` at {pace} m/s", stated, radius, "m", rounding)
        yield Figure(f"Driven at {pace} m/s", driven, radius, "m", rounding)


CLOSED_FORMS = [
    static_loads,
    ride_frequency,
    damping_ratio,
    load_transfer_under_braking,
    load_transfer_and_roll_in_a_bend,
    steady_yaw_gain,
    braking_distance,
    jump,
    tipping_threshold,
    drag_and_rolling_resistance,
    downforce,
    relaxation_length,
]
