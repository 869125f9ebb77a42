"""The body against the ground, walls and other vehicles."""

import numpy as np
import pytest
from scenes import (
    BODY,
    G,
    bare_car,
    block,
    drive,
    grid,
    plane,
    point,
    quaternion,
    rate_of,
    rotate,
    sized_car,
    speed,
)

from skidpad import sim


def lowest_corner(result):
    return np.min([point(result, corner)[:, 2] for corner in BODY], axis=0)


def is_at_rest(result, seconds=1):
    late = result.times > result.times[-1] - seconds
    return np.ptp(point(result, (1, 2, 1))[late], axis=0).max() < 1e-3


@pytest.mark.parametrize("cells", [1, 400])
@pytest.mark.parametrize("turn", [90, 170, 180])
@pytest.mark.parametrize("pace", [0, 20])
def test_on_its_side_or_roof_it_comes_to_rest_and_stays(cells, turn, pace):
    floor = sim.Placement(grid(lambda x, y: 0, 160, cells))
    place = (0, 30, 1.6 if turn > 90 else 1)
    car = bare_car(
        position=place, orientation=quaternion((0, 1, 0), turn), start_speed=pace, box_size=(1.8, 4.2, 1.1)
    )
    result = drive(car, 10, floor, throttle=0.3)
    assert result.drive["overturned"][-1, 0]
    assert lowest_corner(result).min() > -0.02
    assert is_at_rest(result)
    if turn == 180:
        assert 30 - result.position[-1, 0, 1] == pytest.approx(pace**2 / (2 * 0.5 * G), rel=0.03, abs=0.01)


@pytest.mark.parametrize("turn", [0, 25])
@pytest.mark.parametrize("start", np.linspace(0, 0.3, 4))
@pytest.mark.parametrize(
    "size", [(400, 0.0, 80), (400, 0.01, 80), (0.15, 0.15, 40)], ids=["sheet", "wall", "pole"]
)
def test_it_never_passes_through_a_thin_wall(size, start, turn):
    about = quaternion((0, 0, 1), turn)
    car = sized_car(start_speed=80, position=(0, 20 + start, 0))
    result = drive(car, 25, plane(), block(size, q=about), rate=240, brake=lambda t: t > 0.3)
    corners = rotate(quaternion((0, 0, 1), -turn), np.array([point(result, corner) for corner in BODY]))
    if size[0] > 1:
        assert corners[..., 1].min() > -0.05
    else:
        assert point(result, (0, -2.1, 0.8))[:80, 1].min() > -0.05
    assert is_at_rest(result)


def test_after_hitting_a_wall_it_comes_to_rest_unbraked():
    result = drive(sized_car(start_speed=80), 8, plane(), block((50, 0.05, 9), at=(0, -20, 0)))
    assert -18 < result.position[-1, 0, 1] < -14
    assert is_at_rest(result)


def test_pushing_against_a_wall_it_stands_still():
    result = drive(sized_car(), 8, plane(), block((20, 1, 6), at=(0, -4, 0)), throttle=0.4)
    assert point(result, (0, -2.1, 0.8))[-1, 1] == pytest.approx(-3.5, abs=0.02)
    assert is_at_rest(result)


def test_it_bottoms_out_on_a_ridge_and_rests_on_its_belly():
    result = drive(sized_car(position=(0, 0.1, 0.6), settle=False), 6, plane(), block((20, 0.6, 1.4)))
    assert result.position[-1, 0, 2] == pytest.approx(0.7 - 0.25, abs=0.01)
    assert result.drive["grounded_wheels"][-1, 0] == 0
    assert is_at_rest(result)


def test_at_speed_it_clears_what_is_lower_than_its_belly():
    result = drive(sized_car(start_speed=80, drag_area=0), 1, plane(), block((0.6, 1, 0.4), at=(0, -30, 0)))
    assert speed(result)[-1] > 79


def test_a_hard_landing_stays_above_the_ground():
    result = drive(sized_car(position=(0, 0, 30)), 10, plane(), rate=240)
    assert lowest_corner(result).min() > -0.01
    assert result.position[720:, 0, 2].max() < 1.5
    assert abs(result.position[-1, 0, 2]) < 1e-3


@pytest.mark.parametrize("offset", [0, 0.9])
def test_two_cars_collide_and_keep_their_momentum(offset):
    one = bare_car(start_speed=20, mass=1500)
    other = bare_car(start_speed=10, position=(offset, -12, 0), orientation=quaternion((0, 0, 1), 180))
    result = drive([one, other], 0.8, plane(0.0), rate=240)
    paths = [point(result, (0, 0, 0.5), index) for index in range(2)]
    momentum = rate_of(result, 1500 * paths[0] + 1200 * paths[1])
    assert momentum[-1, :2] == pytest.approx([0, -18000], abs=180)
    assert np.linalg.norm(paths[0] - paths[1], axis=1).min() > 3.5
    if offset == 0:
        assert rate_of(result, paths[0] - paths[1])[-1, 1] == pytest.approx(0.1 * 5 / 0.9, abs=0.2)


def test_a_car_rests_on_the_roof_of_another():
    upper = bare_car(position=(0.1, 0.2, 2.8), orientation=quaternion((0, 1, 0), 180), mass=400)
    result = drive([upper, bare_car()], 8, plane())
    assert result.position[-1, 0, 2] - result.position[-1, 1, 2] == pytest.approx(2.6, abs=0.03)
    assert is_at_rest(result)


def test_cars_that_start_inside_each_other_part_calmly():
    result = drive([sized_car(), sized_car(start_speed=3, position=(0.2, 0, 0))], 4, plane())
    assert np.abs(result.position[:, 0]).max() < 1e-3
    assert result.position[-1, 1, 1] < -9
