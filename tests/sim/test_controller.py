"""The direct drive, the brakes and the steering."""

import numpy as np
import pytest
from scenes import (
    MASS,
    RADIUS,
    WHEELBASE,
    axis,
    bare_car,
    drive,
    heading,
    hub_path,
    plane,
    quaternion,
    rate_of,
    sized_car,
    speed,
    wheels_at,
)

from skidpad import sim


def tread_speed(result):
    return result.wheels["rpm"] * (2 * np.pi / 60) * RADIUS


@pytest.mark.parametrize(("driven", "wheels"), [("ALL", 4), ("FRONT", 2), ("REAR", 2)])
def test_the_drive_fades_to_the_top_speed(driven, wheels):
    result = drive(bare_car(drive=driven, motor_torque=500, inertia=0), 10, plane(), throttle=1)
    rate = wheels * 500 / RADIUS / MASS / 25
    assert speed(result)[10:] == pytest.approx(25 * (1 - np.exp(-rate * result.times[10:])), rel=0.01)


@pytest.mark.parametrize(
    ("intent", "limit"), [({"throttle": 1}, 25), ({"throttle": -1}, -8), ({"throttle": 1, "boost": True}, 40)]
)
def test_in_the_air_driven_wheels_settle_at_the_spin_limit(intent, limit):
    result = drive(bare_car(drive="REAR", position=(0, 0, 50)), 1, plane(), **intent)
    assert tread_speed(result)[-1] == pytest.approx([0, 0, limit, limit], abs=1e-6)
    assert np.abs(tread_speed(result)).max() <= abs(limit) + 1e-6


@pytest.mark.parametrize("friction", [1, 0.15])
def test_a_light_car_spins_its_wheels_up_to_the_limit(friction):
    result = drive(bare_car(drive="REAR", mass=600, forward_friction=friction), 1.5, plane(), throttle=1)
    assert tread_speed(result)[-1, 2:] == pytest.approx(25, abs=0.01)
    assert 0.5 < speed(result)[-1] < 12.5


def test_the_road_turns_a_wheel_past_the_limit():
    result = drive(bare_car(start_speed=35), 1, plane(), throttle=1)
    assert tread_speed(result)[-1] == pytest.approx(35, rel=0.01)


def test_boost_raises_the_top_speed():
    assert speed(drive(bare_car(), 30, plane(), throttle=1, boost=True))[-1] == pytest.approx(40, rel=0.01)


@pytest.mark.parametrize(("start", "throttle", "end"), [(15, -1, -8), (-6, 1, 25)])
def test_throttle_against_the_motion_brakes_and_then_drives(start, throttle, end):
    result = drive(bare_car(start_speed=start), 25, plane(), throttle=throttle)
    braked = drive(bare_car(start_speed=start), 0.5, plane(), brake=1)
    assert speed(result)[30] == pytest.approx(speed(braked)[-1])
    assert speed(result)[-1] == pytest.approx(end, rel=0.01)


@pytest.mark.parametrize(("bias", "locked"), [(1, [1, 1, 0, 0]), (0, [0, 0, 1, 1]), (0.5, [1, 1, 1, 1])])
def test_brake_bias(bias, locked):
    result = drive(bare_car(start_speed=25, brake_bias=bias), 0.5, plane(), brake=1)
    assert list(result.wheels["rpm"][-1] == 0) == locked


@pytest.mark.parametrize(
    ("held", "locked"), [("FRONT", [1, 1, 0, 0]), ("REAR", [0, 0, 1, 1]), ("ALL", [1] * 4)]
)
def test_handbrake_wheels(held, locked):
    result = drive(bare_car(start_speed=25, handbrake_wheels=held), 0.5, plane(), handbrake=True)
    assert list(result.wheels["slip_ratio"][-1] == -1) == locked


def test_locked_front_wheels_do_not_steer_and_locked_rear_ones_spin_the_car():
    def turned(held):
        return heading(
            drive(bare_car(start_speed=20, handbrake_wheels=held), 2, plane(), handbrake=True, steer=0.5)
        )[-1]

    assert abs(turned("FRONT")) < np.radians(2)
    assert turned("REAR") > np.radians(90)


def test_a_wheel_with_no_inertia_never_locks_or_spins():
    result = drive(bare_car(inertia=0), 4, plane(0.3), throttle=lambda t: t < 2, brake=lambda t: t >= 2)
    assert tread_speed(result)[:, 0] == pytest.approx(speed(result), abs=0.08)
    assert speed(result).max() == pytest.approx(0.3 * 9.81 * 2, rel=0.02)


@pytest.mark.parametrize(("pace", "lock"), [(0, 30), (12.5, 19), (25, 8), (40, 8)])
def test_the_lock_narrows_with_speed_and_turns_at_the_rate(pace, lock):
    result = drive(bare_car(start_speed=pace), 0.4, plane(0.0), rate=240, steer=1)
    angles = np.degrees(result.drive["steer_angle"][:, 0])
    assert angles == pytest.approx(np.minimum(150 * result.times, lock), abs=0.01)


def test_positive_steer_turns_right():
    result = drive(sized_car(start_speed=5), 1.5, plane(), steer=0.5)
    assert result.position[-1, 0, 0] < -1  # facing -Y, right is -X
    assert result.steer[-1, 1] < result.steer[-1, 0] < 0


def forklift():
    car = sized_car()
    car.axles[0].steered, car.axles[1].steered = False, True
    return car


def rover():
    car = sized_car(wheels=wheels_at(-1.4, 0, 1.8))
    car.axles[1].steered, car.axles[2].steered = False, True
    return car


def eight_wheeler():
    return sized_car(wheels=wheels_at(-1.5, -0.5, 0.5, 1.5))


def all_steered():
    car = sized_car()
    car.axles[1].steered, car.axles[1].steer_share = True, 0.4
    return car


def trike():
    return sized_car(wheels=[sim.Wheel(hub=(0, -1.3, RADIUS)), *wheels_at(1.3)])


@pytest.mark.parametrize("make", [sized_car, forklift, trike, rover, eight_wheeler, all_steered])
@pytest.mark.parametrize("steer", [1, -0.5])
def test_all_wheels_share_one_turn_centre(make, steer):
    car = make()
    car.controller.top_speed, car.controller.steer_at_top_speed = 0.6, car.controller.max_steer_angle
    result = drive(car, 6, plane(), throttle=0.5, steer=steer)
    hubs, angles = np.array([wheel.hub[:2] for wheel in car.wheels]), result.steer[-1]
    rolling = np.stack([-np.sin(angles), np.cos(angles)], axis=1)
    centre = np.linalg.lstsq(rolling, (rolling * hubs).sum(axis=1), rcond=None)[0]
    assert np.abs(((centre - hubs) * rolling).sum(axis=1)).max() < 1e-6
    assert np.abs(result.wheels["slip_angle"][-1]).max() < np.radians(0.3)
    assert heading(result)[-1] * steer > 0.05


def test_turning_circle_and_parallel_steering():
    result = drive(bare_car(top_speed=0.5, steer_at_top_speed=1), 6, plane(), throttle=0.3, steer=1)
    radius = speed(result)[-2] / rate_of(result, heading(result))[-2]
    assert radius == pytest.approx(WHEELBASE / np.tan(np.radians(30)), rel=0.01)
    assert drive(bare_car(ackermann=0), 1, plane(), steer=1).steer[-1, :2] == pytest.approx(-np.radians(30))


@pytest.mark.parametrize("wheel", [0, 1])
def test_a_free_wheel_turns_by_its_signed_distance(wheel):
    car = sized_car(drive="REAR")
    result = drive(
        car, 30, plane(), throttle=lambda t: np.where(t < 20, 0.12, -0.25), steer=lambda t: np.sin(t / 2)
    )
    steer = result.steer[:, wheel, None]
    rolling = axis(result, (0, -1, 0)) * np.cos(steer) + axis(result, (1, 0, 0)) * np.sin(steer)
    moves = (np.diff(hub_path(result, car, wheel), axis=0) * rolling[1:]).sum(axis=1)
    assert moves.min() < 0 < moves.max()
    assert result.spin[-1, wheel] * RADIUS == pytest.approx(moves.sum(), rel=0.01)


@pytest.mark.parametrize(
    ("values", "rolls"), [({}, False), ({"parking_hold": False}, True), ({"parking_force": 1000}, True)]
)
def test_parking_hold(values, rolls):
    tilt = quaternion((1, 0, 0), 10)
    result = drive(bare_car(orientation=tilt, **values), 3, plane(q=tilt))
    assert (speed(result)[-1] > 1) == rolls


def test_the_slide_angle_is_positive_with_the_path_right_of_the_nose():
    result = drive(bare_car(start_speed=20), 1, plane(), handbrake=True, steer=-1)
    assert result.drive["slide_angle"][-1, 0] > np.radians(20)
    assert not drive(bare_car(start_speed=-6), 1, plane(), steer=1).drive["slide_angle"].any()
