"""Arcade handling."""

import numpy as np
import pytest
from scenes import (
    RADIUS,
    bare_car,
    block,
    drive,
    heading,
    hills,
    plane,
    point,
    quaternion,
    sized_car,
    speed,
)

from skidpad import sim


def arcade_car(start_speed=0, controller=None, **values):
    car = sized_car(handling="ARCADE", start_speed=start_speed, **controller or {})
    car.arcade = sim.ArcadeSettings(**values)
    return car


def test_pedals():
    def pedal(t):
        return np.select([t < 3, t < 5, t < 9], [1, 0, -1], 0)

    result = drive(arcade_car(), 10, plane(), throttle=pedal, brake=lambda t: t >= 9)
    coasted = 26 * np.exp(-0.8 * 2)
    expected = [14, 26, coasted, coasted - 28 / 6, -8, -8 + 28 / 6, 0]
    assert speed(result)[[60, 180, 300, 310, 540, 550, 600]] == pytest.approx(expected, abs=0.02)
    assert result.spin[-1] * RADIUS == pytest.approx([-result.position[-1, 0, 1]] * 4, rel=0.01)


def test_parked_it_turns_nothing_and_backing_it_swings_the_other_way():
    assert np.abs(heading(drive(arcade_car(), 2, plane(), steer=1))).max() < 1e-9
    assert heading(drive(arcade_car(), 2, plane(), steer=1, throttle=-1))[-1] < -0.5


def test_the_held_brake_reverses_only_when_asked_to():
    assert speed(drive(arcade_car(5), 3, plane(), brake=1))[-1] == pytest.approx(0, abs=1e-6)
    car = arcade_car(5, {"auto_reverse": True, "reverse_hold_time": 0})
    assert speed(drive(car, 3, plane(), brake=1))[-1] == pytest.approx(-8)


@pytest.mark.parametrize("grip", [0, 0.35, 0.85])
def test_grip_scrubs_its_share_of_the_slide_every_tenth_of_a_second(grip):
    simulation = sim.Simulation([arcade_car(grip=grip)])
    simulation.state.bodies["velocity"] = (-10, 0, 0)
    assert simulation.run([0.2]).drive["side_speed"][0, 0] == pytest.approx(10 * (1 - grip) ** 2, rel=1e-3)


def test_drift_and_reversing_events_come_once_each_way():
    def pedal(t):
        return np.where((t < 4) | (t > 7), 1, -1)

    result = drive(arcade_car(20, grip=0.35), 9, plane(), throttle=pedal, steer=lambda t: (t > 1) & (t < 2))
    events = result.events()
    assert [event.name for event in events] == ["DRIFT_STARTED", "DRIFT_ENDED", *["REVERSING_CHANGED"] * 2]
    assert [abs(event.value) for event in events] == pytest.approx([3, 3, 1, 0], abs=0.4)


def test_it_follows_the_ground_and_parks_on_a_slope():
    result = drive(arcade_car(drag=0, start_speed=12), 15, hills(), steer=0.2)
    assert result.wheels["contact"].all()
    assert np.ptp(result.position[:, 0, 2]) > 1
    tilt = quaternion((1, 1, 0), 25)
    parked = drive(arcade_car(0, {"orientation": tilt}), 30, plane(q=tilt))
    assert np.ptp(parked.position, axis=0).max() < 1e-3


def test_it_collides_is_pushed_and_falls_off_edges():
    blocked = drive(arcade_car(), 5, plane(), block((30, 0.1, 9), at=(0, -30, 0)), throttle=1)
    assert point(blocked, (0, -2.1, 0.8))[:, 1].min() > -30
    pushed = drive([arcade_car(), bare_car(position=(0, 8, 0), start_speed=15)], 3, plane())
    assert pushed.position[-1, 0, 1] < -3
    assert drive(arcade_car(), 4, plane(size=30), throttle=1).position[-1, 0, 2] < -10
