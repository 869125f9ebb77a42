"""What each axle has for itself: its drive, its steering feel and its telemetry."""

import numpy as np
import pytest
from laps import offsets, on_route
from scenes import MASS, RADIUS, TRACK, bare_car, block, drive, plane, rate_of, sized_car, speed, wheels_at

from skidpad import sim
from skidpad.sim.vehicle.axle_readings import recorded_axle

CURVE = [(1000, 180), (4500, 260), (6500, 220), (7000, 0)]


def four_wheel_steered(start_speed=0, **rear):
    car = bare_car(start_speed=start_speed, steered=True, ackermann=0)
    for name, value in rear.items():
        setattr(car.axles[1], name, value)
    return car


@pytest.mark.parametrize("curve", [CURVE, []])
@pytest.mark.parametrize(
    ("vehicle", "axles", "spinning"),
    [
        ("ALL", "DEFAULT OFF DEFAULT", [0, 2]),
        ("FRONT", "OFF ON DEFAULT", [1]),
        ("REAR", "ON DEFAULT OFF", [0, 1]),
    ],
)
def test_an_axle_overrides_the_vehicles_drive(curve, vehicle, axles, spinning):
    car = sized_car(wheels=wheels_at(-2, 0.8, 2), engine_curve=curve, drive=vehicle, traction_control=False)
    car.controller.differential = "LOCKED"
    for axle, choice in zip(car.axles, axles.split(), strict=True):
        axle.driven = choice
    slips = drive(car, 1, plane(0.05), throttle=1).wheels["slip_ratio"][-1, ::2]
    assert np.flatnonzero(slips > 0.1).tolist() == spinning


def test_two_wheel_drive_keeps_the_torque_and_never_leaves_no_drive():
    def reached(toggles, **values):
        car = bare_car(motor_torque=200, **values)
        for axle, toggled in zip(car.axles, toggles, strict=True):
            axle.drive_toggles = toggled
        return speed(drive(car, 2, plane(), throttle=1, two_wheel_drive=True))[-1]

    assert reached([True, False]) == pytest.approx(reached([False, False]), rel=0.005)
    assert reached([True, False], drive="FRONT") == reached([False, False], drive="FRONT") > 1


def test_an_axle_follows_the_steering_with_a_first_order_lag():
    car = four_wheel_steered(follow_rate=2)
    car.controller.steer_rate = 100
    result = drive(car, 1, plane(), steer=0.1)
    assert -result.steer[30:, 2] / result.steer[30:, 0] == pytest.approx(
        1 - np.exp(-2 * result.times[30:]), abs=0.005
    )


def test_an_axle_that_does_not_centre_stays_turned():
    result = drive(four_wheel_steered(self_centring=False), 2, plane(), steer=lambda t: t < 1)
    assert np.degrees(result.steer[-1]) == pytest.approx([0, 0, 30, 30], abs=1e-6)


@pytest.mark.parametrize(("start_speed", "share"), [(0, -1), (5, -0.25), (10, 0.5), (20, 0.5)])
def test_the_rear_steers_against_the_front_when_slow_and_with_it_when_fast(start_speed, share):
    car = four_wheel_steered(start_speed, high_speed_reduction=1.5, reference_speed=10)
    steer = drive(car, 0.2, plane(), steer=0.02).steer[-1]
    assert steer[2] / steer[0] == pytest.approx(share, abs=0.005)


@pytest.mark.parametrize(("axle", "reduction"), [(1, 0), (1, 1), (1, 1.3), (0, 0.6)])
def test_the_ai_holds_its_line_with_an_axle_that_lags_and_fades(axle, reduction):
    car, turn = sized_car(), np.linspace(0, 1.5 * np.pi, 200)
    points = 30 * np.column_stack([1 - np.cos(turn), -np.sin(turn), 0 * turn])
    own = car.axles[axle]
    own.steered, own.follow_rate, own.high_speed_reduction, own.reference_speed = True, 10, reduction, 10
    result = drive(on_route(car, sim.Route(points)), 10, plane())
    assert speed(result).max() > 8 and np.abs(offsets(result.position[:, 0], points)[0]).max() < 0.6


@pytest.mark.parametrize("curve", [CURVE, []])
@pytest.mark.parametrize(("grip", "throttle"), [(1, 0.2), (0.2, 1), (1, -0.3)])
def test_the_drive_torque_is_what_speeds_up_the_mass_and_the_wheels(curve, grip, throttle):
    car = bare_car(engine_curve=curve, traction_control=True)
    result = drive(car, 1.5, plane(grip), throttle=throttle)
    spins = result.wheels["rpm"].sum(axis=1) * np.pi / 30
    needed = rate_of(result, MASS * speed(result) * RADIUS + car.wheels[0].inertia * spins)
    assert result.drive["traction_limited"][-1, 0] == (grip < 1)
    assert result.drive["drive_torque"][60:-1, 0] == pytest.approx(needed[60:-1], rel=0.02)


def test_brakes_are_no_part_of_the_drive_torque():
    result = drive(bare_car(start_speed=20, anti_lock=True), 1, plane(), brake=1)
    assert result.drive["brake_limited"].any() and not result.drive["drive_torque"].any()


@pytest.mark.parametrize(
    ("intent", "ratio"), [({"throttle": 0.3}, 3.6), ({"throttle": -0.3, "low_range": True}, -6.8)]
)
def test_the_total_ratio_is_gear_times_range_times_final_drive(intent, ratio):
    result = drive(bare_car(engine_curve=CURVE), 1, plane(), **intent)
    assert result.drive["total_ratio"][-1, 0] == pytest.approx(ratio * 3.9)


def test_a_wheel_on_a_block_articulates_its_axle_and_twists_its_bar():
    car = bare_car()
    result = drive(car, 2, plane(), block((0.5, 0.5, 0.16), at=(TRACK / 2, -1.3, 0)))
    front, rear = (
        {name: values[-1] for name, values in recorded_axle(result, 0, car, axle).items()} for axle in (0, 1)
    )
    assert front["articulation"] - rear["articulation"] == pytest.approx(0.08 / TRACK, rel=0.03)
    # Left less right, the loads differ by the springs' difference and twice the bar's force.
    loads, travel = result.wheels["load"][-1], result.travel[-1]
    springs = car.axles[0].spring_rate * (travel[0] - travel[1])
    assert 2 * front["anti_roll_force"] == pytest.approx(loads[0] - loads[1] - springs, rel=0.02)
    assert front["grounded_wheels"] == 2
