"""The AI's end mode that drives to and fro nose first."""

import numpy as np
import pytest
from directed import path_of
from laps import on_route
from scenes import drive, heading, plane, sized_car, speed

from skidpad import sim


@pytest.mark.parametrize("pieces", [[(60, 0)], [(20, 0), (30, 1 / 25), (20, 0)]])
def test_it_comes_back_nose_first_in_its_own_lane(pieces):
    points = path_of(*pieces)
    car = on_route(sized_car(), sim.Route(points), end_mode="TURN_ROUND", lane_offset=1.5)
    result = drive(car, 70, plane(), rate=20)
    assert speed(result)[40:].min() > 2 and np.abs(result.drive["path_error"]).max() < 0.5
    x, y, _ = result.position[:, 0].T
    gate = np.flatnonzero((np.diff(y < -10) != 0) & (np.abs(x[1:]) < 5))
    assert len(gate) >= 3 and x[gate[:3]] == pytest.approx([-1.5, 1.5, -1.5], abs=0.2)
    assert np.linalg.norm(result.position[:, 0] - points[-1], axis=1).min() < 2


def test_a_stop_holds_on_the_way_out_and_on_the_way_back():
    car = on_route(
        sized_car(), sim.Route(path_of((60, 0))), end_mode="TURN_ROUND", cues=[sim.Cue(60, wait=1)]
    )
    result = drive(car, 45, plane(), rate=20)
    standing = np.flatnonzero((np.abs(speed(result)) < 0.05) & (result.times > 1))
    assert np.abs(result.position[standing, 0, 1] + 30).max() < 0.3
    assert np.ptp(heading(result)[standing]) == pytest.approx(np.pi, abs=0.05)
