"""Beams, and what the off-roaders must be able to do."""

import numpy as np
import pytest
from machines import off_roader
from scenes import G, block, drive, heading, plane, point, quaternion, rate_of, sized_car, speed, tuned

from skidpad import sim
from skidpad.sim.vehicle.link_assembly import linked_motions


def test_the_presets_have_the_manuals_figures():
    figures = {
        "ROCK_CRAWLER": (2400, 600, 5.5, 5.3, 0.6, 0.5, 42e3, "LOCKED", 0.8),
        "TRAIL_RIG": (2000, 450, 5.0, 4.1, 0.5, 0.36, 49e3, "LIMITED", 0.7),
        "OVERLANDER": (3200, 650, 5.0, 4.5, 0.55, 0.4, 70e3, "LOCKED", 0.6),
        "BAJA_RACER": (1800, 500, 4.0, 3.7, 0.6, 0.6, 26e3, "OPEN", 0.3),
    }
    for name, expected in figures.items():
        car = off_roader(sim.Kind[name])
        own, axle = car.controller, car.axles[1]
        drivetrain = car.body.mass, own.peak_torque, own.gears[0].ratio, own.final_drive
        suspension = axle.ride_height, axle.travel_up + axle.travel_down, axle.spring_rate
        assert (*drivetrain, *suspension, own.differential.name, own.traction_strength) == expected


@pytest.mark.parametrize("throttle", [0.5, 1])
def test_the_crawler_climbs_35_degrees_and_holds_still_on_it(throttle):
    slope = quaternion((1, 0, 0), -35)
    result = drive(
        off_roader(orientation=slope),
        30,
        plane(q=slope),
        throttle=lambda t: throttle * ((t > 1) & (t < 7)),
        brake=lambda t: (t > 7) & (t < 9),
        low_range=True,
    )
    assert result.position[-1, 0, 2] > 3
    assert np.ptp(result.position[result.times > 14, 0], axis=0).max() < 1e-3


@pytest.mark.parametrize(("throttle", "turn"), [(0.5, 0), (1, 0), (0.3, 20)])
def test_the_crawler_climbs_a_step_of_0_4_m_from_a_standstill_against_it(throttle, turn):
    step = block((400, 400, 0.4), at=(0, -(201.9 + 0.02 * turn), 0.2))
    car = off_roader(orientation=quaternion((0, 0, 1), turn))
    result = drive(car, 8, plane(), step, throttle=throttle, low_range=True)
    assert result.position[-1, 0, 2] == pytest.approx(0.4, abs=0.06)
    assert result.position[:, 0, 2].max() < 0.6


def test_tyres_of_little_grip_do_not_climb_the_step():
    step = block((400, 400, 0.4), at=(0, -201.9, 0.2))
    result = drive(off_roader(forward_friction=0.4), 5, plane(), step, throttle=0.2, low_range=True)
    assert result.position[-1, 0, 2] < 0.15


def cross_axled(differential):
    """On two rails that climb a little, under the front left and the rear right wheel."""
    tilt = quaternion((1, 0, 0), -4)
    rails = [
        block((0.8, 2.6, 1), q=tilt, at=(x, y - 1, 0.5 - 0.07 * (y - 1)))
        for x, y in ((0.95, -1.4), (-0.95, 1.4))
    ]
    car = off_roader(
        differential=differential, traction_control=False, position=(0, 0, 0.85), orientation=tilt
    )
    result = drive(
        car, 4.5, plane(), *rails, throttle=lambda t: 0.12 * (t > 3), brake=lambda t: t < 3, low_range=True
    )
    assert result.wheels["contact"][170].sum() < 4
    return result.position[180, 0, 1] - result.position[-1, 0, 1]


def test_cross_axled_it_sticks_with_open_differentials_and_pulls_through_with_locked_ones():
    assert cross_axled("OPEN") < 0.05
    assert cross_axled("LOCKED") > 0.8


@pytest.mark.parametrize("make", [lambda **values: off_roader(sim.Kind.BAJA_RACER, **values), sized_car])
def test_a_stiffer_front_bar_adds_understeer_and_a_stiffer_rear_bar_oversteer(make):
    def curvature(front, rear):
        car = make(start_speed=18, stability=False, drag_area=0, rolling_resistance=0, engine_braking=0)
        car.axles[0].anti_roll, car.axles[1].anti_roll = front, rear
        result = drive(car, 3, plane(), steer=0.16)
        return (rate_of(result, heading(result)) / speed(result))[-30:].mean()

    even = curvature(8e3, 8e3)
    assert curvature(40e3, 8e3) < 0.995 * even < 1.005 * even < curvature(8e3, 40e3)


@pytest.mark.parametrize("front_is_solid", [True, False])
def test_with_one_wheel_on_a_block_the_beam_tilts_and_both_tyres_stand_on_the_ground(front_is_solid):
    car = off_roader(position=(0, 0, 0.2))
    car.axles[0].solid = front_is_solid
    result = drive(car, 3, plane(), block((1, 1, 0.3), at=(0.95, 1.4, 0.15)), brake=1)
    hubs, beams = linked_motions(car, result.travel, result.steer)
    assert sorted(beams) == [0, 1][1 - front_is_solid :]
    left, right = (
        point(result, car.wheels[i].hub + hubs[i].offset_of(car.wheels[i].hub)[-1])[-1] for i in (2, 3)
    )
    assert np.linalg.norm(left - right) == pytest.approx(1.9)
    assert (left[2], right[2]) == pytest.approx((0.8, 0.5), abs=0.015)
    assert result.wheels["contact"][-1].all()


def test_springs_set_inboard_resist_a_twist_by_the_square_of_their_spacing():
    def twisting_load(spacing):
        car = off_roader(spring_spacing=spacing, anti_roll=0, forward_friction=0, side_friction=0)
        result = drive(car, 0.5, plane(), block((1, 1, 0.06), at=(0.95, 1.4, 0.03)), brake=1)
        load, travel = result.wheels["load"][-1], result.travel[-1]
        return (load[2] - load[3]) / (travel[2] - travel[3])

    assert twisting_load(0.6) == pytest.approx(0.36 * 42e3, rel=0.03)


def test_more_ride_height_lifts_the_body_and_leaves_the_tyres_on_the_ground():
    result = drive(tuned(off_roader(), ride_height=0.75), 1, plane())
    assert result.position[-1, 0, 2] == pytest.approx(0.15, abs=1e-3)
    assert result.travel[-1] == pytest.approx(-0.15, abs=1e-3)
    assert result.wheels["load"][-1].sum() == pytest.approx(2400 * G, rel=1e-3)
