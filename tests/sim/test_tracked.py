"""Tracked vehicles."""

import numpy as np
import pytest
from machines import tank
from scenes import block, drive, heading, hills, path_length, plane, quaternion, speed

from skidpad import sim

DRIVES = pytest.mark.parametrize("values", [{}, {"engine_curve": []}], ids=["engine", "direct"])


def belts(result, car):
    """How far the tread of each wheel has run."""
    return result.spin * [wheel.radius for wheel in car.wheels]


@DRIVES
@pytest.mark.parametrize("intent", [{"right_ratio": -1}, {"steer": 1}])
def test_it_pivots_on_the_spot_with_its_belts_running_opposite_ways(values, intent):
    car = tank(**values)
    result = drive(car, 9, plane(), throttle=lambda t: 1.0 * (t > 0.5), **intent)
    assert heading(result)[-1] > 2 * np.pi
    assert np.abs(result.position).max() < 0.2
    run = belts(result, car)[-1]
    assert run[::2] == pytest.approx(run[0], rel=2e-3) and run[0] > 0
    assert run[1::2] == pytest.approx(-run[0], rel=2e-3)


@DRIVES
@pytest.mark.parametrize("scale", [0.1, 1])
def test_driving_straight_its_bottom_run_does_not_slide(values, scale):
    car = tank(scale, **values)
    result = drive(car, 12, plane(), throttle=0.5)
    assert path_length(result.position[:, 0]) > 30 * scale
    assert belts(result, car)[-1] == pytest.approx(path_length(result.position[:, 0]), rel=0.005)
    assert np.abs(heading(result)).max() < 1e-4


def test_each_belt_runs_at_its_ratio():
    car = tank()
    run = belts(drive(car, 6, plane(), throttle=1, left_ratio=0.4, right_ratio=0.8), car)[-1]
    assert run[0] / run[1] == pytest.approx(0.5, rel=0.01)


def test_both_ratios_backward_reverse_it():
    assert speed(drive(tank(), 4, plane(), throttle=1, left_ratio=-1, right_ratio=-1))[-1] < -5


def test_both_ratios_at_zero_hold_the_brakes():
    slope = quaternion((1, 0, 0), 25)
    result = drive(tank(orientation=slope), 10, plane(q=slope), throttle=1, left_ratio=0, right_ratio=0)
    assert np.ptp(result.position, axis=0).max() < 1e-3
    assert abs(speed(drive(tank(start_speed=10), 3, plane(), left_ratio=0, right_ratio=0))[-1]) < 0.01


def test_the_track_differential_ratio_sets_the_top_speed():
    car = tank()
    car.controller.track_differential_ratio *= 2
    slow, fast = (speed(drive(each, 25, plane(), throttle=1))[-1] for each in (car, tank()))
    assert slow / fast == pytest.approx(0.5, rel=0.04)


def test_its_idlers_carry_nothing_on_the_level_and_climb_a_step():
    result = drive(tank(), 10, plane(), block((40, 400, 0.6), at=(0, -205, 0.3)), throttle=0.4)
    assert not result.wheels["contact"][0, 10:].any()
    assert result.wheels["contact"][:, 10].any()
    assert result.position[-1, 0, 2] == pytest.approx(0.6, abs=0.05)


def test_it_weaves_over_hills_and_stops_with_no_shake():
    result = drive(
        tank(position=(0, 0, 0.3)),
        22,
        hills(),
        throttle=lambda t: t < 15,
        steer=lambda t: 0.4 * np.sin(t),
        brake=lambda t: t > 15,
    )
    assert path_length(result.position[:, 0]) > 50
    assert np.ptp(result.position[result.times > 21], axis=0).max() < 1e-3


def test_one_side_of_wheels_is_refused():
    car = tank()
    car.wheels = car.wheels[::2]
    with pytest.raises(sim.SkidpadError, match="both sides"):
        sim.Simulation([car])


def test_it_shifts_up_in_a_long_bend():
    result = drive(tank(), 25, plane(), throttle=1, steer=0.15)
    assert speed(result)[-1] > 12
