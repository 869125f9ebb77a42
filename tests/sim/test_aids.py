"""Anti-lock, traction control, the steering chain, stability, air control and recovery."""

import numpy as np
import pytest
from scenes import (
    HEIGHT,
    WHEELBASE,
    G,
    axis,
    bare_car,
    compose,
    drive,
    heading,
    plane,
    quaternion,
    rate_of,
    speed,
)

from skidpad.sim.vehicle.telemetry import RecoverCause

CURVE = [(1000, 300), (4500, 450), (6500, 380), (7000, 0)]


@pytest.mark.parametrize("grip", [1, 0.45, 0.1])
@pytest.mark.parametrize("curve", [CURVE, []])
def test_anti_lock_stops_at_the_peak_with_no_wheel_locked(grip, curve):
    car = bare_car(anti_lock=True, start_speed=25, engine_curve=curve)
    result = drive(car, 30, plane(grip), brake=1)
    assert -result.position[-1, 0, 1] == pytest.approx(25**2 / (2 * grip * G), rel=0.03)
    assert result.wheels["slip_ratio"][speed(result) > 2].min() > -0.13
    assert result.drive["brake_limited"][30, 0]


def test_anti_lock_leaves_a_light_brake_and_an_airborne_wheel_alone():
    light = [drive(bare_car(anti_lock=on, start_speed=25), 3, plane(), brake=0.1) for on in (True, False)]
    assert speed(light[0]) == pytest.approx(speed(light[1]))
    assert not light[0].drive["brake_limited"].any()
    flying = drive(bare_car(anti_lock=True, start_speed=25, position=(0, 0, 9)), 1, plane(), brake=1)
    assert flying.wheels["rpm"][-1] == pytest.approx(flying.wheels["rpm"][0])


def test_with_anti_lock_it_turns_as_it_stops():
    def turned(on):
        car = bare_car(anti_lock=on, start_speed=20, brake_bias=0.65)
        result = drive(car, 4, plane(), brake=1, steer=0.3)
        return np.degrees(heading(result)[-1]), np.degrees(np.abs(result.drive["slide_angle"]).max())

    assert turned(False)[0] < 2
    assert turned(True)[0] > 10
    assert turned(True)[1] < 20


@pytest.mark.parametrize("grip", [0.8, 0.45, 0.1])
@pytest.mark.parametrize(
    ("curve", "kind"), [([], "OPEN"), (CURVE, "OPEN"), (CURVE, "LIMITED"), (CURVE, "LOCKED")]
)
def test_traction_control_launches_at_the_peak(grip, curve, kind):
    car = bare_car(traction_control=True, drive="REAR", engine_curve=curve, differential=kind, top_speed=99)
    result = drive(car, 3, plane(grip), throttle=1)
    peak = grip * G / 2 / (1 - grip * HEIGHT / WHEELBASE)
    assert rate_of(result, speed(result))[60:].mean() == pytest.approx(peak, rel=0.04)
    assert result.wheels["slip_ratio"][30:].max() < 0.14
    assert result.drive["traction_limited"][60:, 0].all()


@pytest.mark.parametrize("curve", [CURVE, []])
def test_traction_control_in_reverse_and_at_part_strength(curve):
    def slip(throttle, strength):
        car = bare_car(traction_control=True, traction_strength=strength, drive="REAR", engine_curve=curve)
        return np.abs(drive(car, 1, plane(0.3), throttle=throttle).wheels["slip_ratio"][-1]).max()

    assert slip(-1, 1) < 0.14
    assert slip(1, 1) < slip(1, 0.6) <= slip(1, 0)
    assert slip(1, 0.6) > 0.5


def steer_angles(car, seconds=1, **intent):
    return np.degrees(drive(car, seconds, plane(0.0), rate=240, **intent).drive["steer_angle"][:, 0])


def test_steering_eases_in_and_returns_faster():
    angles = steer_angles(bare_car(steer_ease=3, steer_return=10, steer_rate=50), 4, steer=lambda t: t < 3)
    assert angles[80] == pytest.approx(30 * (1 - np.exp(-1)), rel=0.01)
    assert angles[744] == pytest.approx(30 * np.exp(-1), rel=0.01)


@pytest.mark.parametrize(
    ("values", "angle"),
    [
        ({"steer_sensitivity": 1.5}, 22.5),
        ({"invert_steer": True}, -15),
        ({"start_speed": 8, "full_lock_speed": 8}, 15),
        ({"start_speed": 19, "full_lock_speed": 8, "narrow_lock_speed": 30}, 9.5),
    ],
)
def test_the_steering_chain(values, angle):
    assert steer_angles(bare_car(**values), steer=0.5)[-1] == pytest.approx(angle, abs=0.01)


def test_with_no_auto_return_the_wheels_stay():
    assert steer_angles(bare_car(auto_return=False), steer=lambda t: 0.5 * (t < 0.5))[-1] == pytest.approx(15)


def test_counter_steer_trails_the_wheels_along_the_path():
    result = drive(
        bare_car(counter_steer=1, start_speed=20), 1.2, plane(), steer=lambda t: t < 0.2, handbrake=True
    )
    assert -0.8 < result.drive["slide_angle"][-1, 0] < -0.1
    assert result.drive["steer_angle"][-1, 0] == pytest.approx(result.drive["slide_angle"][-1, 0], abs=0.01)


@pytest.mark.parametrize("intent", [{"handbrake": True, "steer": 1}, {"brake": 0.22, "steer": -0.8}])
def test_stability_takes_away_the_spin(intent):
    def slide(on):
        result = drive(bare_car(stability=on, start_speed=25, top_speed=32), 4, plane(), **intent)
        assert result.drive["stabilizing"].any() == on
        return np.degrees(np.abs(result.drive["slide_angle"]).max())

    assert slide(True) < 25 < 60 < slide(False)


def test_stability_leaves_ordinary_driving_alone():
    paths = [
        drive(bare_car(stability=on), 20, plane(), throttle=0.1, steer=0.1).position for on in (True, False)
    ]
    assert (paths[0] == paths[1]).all()


@pytest.mark.parametrize(
    ("intent", "pitch", "spin"),
    [({}, 0, 0), ({"throttle": 1}, 20, 0), ({"brake": 1}, -20, 0), ({"steer": 1}, 0, 90)],
)
def test_air_control(intent, pitch, spin):
    car = bare_car(air_control=4, position=(0, 0, 200), orientation=quaternion((1, 2, 0), 100))
    result = drive(car, 4, plane(), **intent)
    assert np.degrees(np.arcsin(axis(result, (0, -1, 0))[-1, 2])) == pytest.approx(pitch, abs=0.5)
    assert axis(result, (1, 0, 0))[-1, 2] == pytest.approx(0, abs=0.01)
    assert np.degrees(rate_of(result, heading(result))[-2]) == pytest.approx(spin, abs=0.5)


def on_its_roof(**values):
    turn = compose(quaternion((0, 0, 1), -40), quaternion((0, 1, 0), 180))
    return bare_car(position=(0, 0, 1.31), orientation=turn, **values)


@pytest.mark.parametrize(
    ("values", "intent", "cause", "when"),
    [({"recover_after": 3}, {}, "OVERTURNED", 3), ({}, {"recover": lambda t: t >= 2}, "CONTROL", 2)],
)
def test_recovery_sets_it_on_its_wheels_facing_the_same_way(values, intent, cause, when):
    result = drive(on_its_roof(**values), 8, plane(), **intent)
    righted = np.argmin(result.drive["overturned"][:, 0])
    assert result.times[righted] == pytest.approx(when, abs=0.04)
    assert result.position[righted, 0, 2] == pytest.approx(0.8 + 1 - 0.5, abs=0.02)
    assert np.degrees(heading(result)[-1]) == pytest.approx(40, abs=0.1)
    last = result.drive[-1, 0]
    assert (last["recoveries"], last["grounded_wheels"]) == (1, 4)
    assert RecoverCause(last["last_recover"]).name == cause


def test_left_alone_it_stays_on_its_roof():
    assert drive(on_its_roof(), 20, plane()).drive["overturned"].all()
