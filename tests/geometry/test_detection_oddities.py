"""Shapes beyond the usual car: bare bodies, scooters, robots, prams, and tanks and trailers with gear."""

import generated_machines as machines
import numpy as np
import pytest
from disguises import joined
from generated_machines import block, rod
from generated_vehicles import END_ON, Generated
from solids import box, cylinder, lathe, merged, placed, prism, torus, turn
from test_detection_cases import FORWARD, HUBS, RADIUS, UP, car, transformed
from test_detection_machines import detected, seeds

from skidpad.geometry.detected import Layout
from skidpad.geometry.detection import detect


def bare_body(arches, tail_lift):
    """A saloon of slices, whose lower edge follows arches of 0.38 m."""
    body, edges = Generated(), np.linspace(-2.2, 2.2, 111)
    for y in (edges[1:] + edges[:-1]) / 2:
        reach = np.abs(y - np.array(arches)).min(initial=1)
        low = 0.33 + np.sqrt(0.38**2 - reach**2) if reach < 0.38 else 0.2 + tail_lift * (y > 1.2)
        high = np.interp(y, (-2.2, -1, -0.3, 1.2, 2.2), (0.8, 0.95, 1.45, 1.45, 1.05))
        body.add(block(1.8, (y - 0.02, y + 0.02), (low, high)))
    return [joined(body.parts)]


@pytest.mark.parametrize("tail_lift", [0, 0.2])
@pytest.mark.parametrize("matrix", [np.eye(3), turn(2, np.pi / 2), turn(0, np.pi / 2), turn(0, -np.pi / 2)])
def test_a_bare_body_gets_wheels_that_fill_its_arches(matrix, tail_lift):
    found = detect(transformed(bare_body((-1.55, 1.05), tail_lift), matrix))
    assert not found.wheels and found.up @ matrix @ UP > 0.999
    x, y, z = (np.array([wheel.hub for wheel in found.arches]) @ matrix).T
    assert y == pytest.approx([-1.55, -1.55, 1.05, 1.05], abs=0.04)
    for wheel, side, height in zip(found.arches, x, z, strict=True):
        assert 0.3 < wheel.radius < 0.38 and abs(side) + wheel.width / 2 == pytest.approx(0.9, abs=0.02)
        assert height - wheel.radius < 0.13 and height + wheel.radius < 0.71


def test_a_body_with_a_raised_tail_has_no_arches():
    assert not detect(bare_body((), 0.3)).arches


@seeds
@pytest.mark.parametrize("has_cowl", [True, False])
def test_a_scooters_bars_steer_unless_nothing_joins_its_grips(has_cowl, seed):
    scooter, radius, raked = Generated(), 0.23, turn(0, -0.45)
    for y in (-0.62, 0.62):
        scooter.add_wheel(([cylinder(radius, 0.1, 24)], []), (0, y, radius), radius)

    def on_fork(x, up):
        return (0, -0.62, radius) + raked @ (x, 0, up)

    role = "fork" if has_cowl else "body"
    for side in (1, -1):
        scooter.add(rod(on_fork(0.08 * side, 0), on_fork(0.08 * side, 0.36), 0.015), role="leg")
        scooter.add(rod(on_fork(0.15 * side, 0.92), on_fork(0.36 * side, 0.92), 0.016), role=role)
    scooter.add(box(0.32 if has_cowl else 0.08, 0.14, 0.1), on_fork(0, 0.91), raked, role)
    scooter.add(prism([(-0.62, 0.55), (-0.3, 0.25), (-0.15, 0.3), (-0.2, 0.9), (-0.35, 0.93)], 0.42))
    scooter.add(block(0.36, (-0.3, 0.35), (0.2, 0.3)))
    scooter.add(block(0.34, (0.1, 0.9), (0.5, 0.8)))
    found, _, check = detected(scooter, seed)
    check("fork", found.fork.turning, ignoring="leg")


def pram(gap):
    vehicle = Generated()
    twins = [placed(cylinder(0.06, 0.03, 24), (side * (gap + 0.03) / 2, 0, 0)) for side in (1, -1)]
    for y in (-0.3, 0.3):
        vehicle.add_axle((twins, []), 0.2, y, 0.06)
    vehicle.add(prism([(-0.35, 0.15), (0.35, 0.15), (0.4, 1), (0.2, 1)], 0.44))
    return vehicle


@seeds
def test_twin_wheels_either_side_of_a_strut_are_one(seed):
    found, placement, check = detected(pram(0.045), seed)
    assert [wheel.width / placement.scale for wheel in found.wheels] == pytest.approx([0.105] * 4, abs=1e-3)
    for number, wheel in enumerate(found.wheels):
        check(("spinning", number), wheel.spinning)


def test_what_is_taller_than_long_is_not_made_as_wide_as_a_car():
    assert detect(transformed(pram(0.005).parts, 100 * np.eye(3))).unit_name == "centimetres"


@pytest.mark.parametrize(("scale", "name"), [(66, "centimetres"), (100, "centimetres"), (39.4, "inches")])
def test_a_childs_bicycle_is_not_read_as_a_giant_one_in_inches(scale, name):
    bike = machines.two_wheeler(np.random.default_rng(0), "bicycle")
    assert detect(transformed(bike.parts, scale * np.eye(3))).unit_name == name


def test_a_robots_caster_is_a_wheel():
    robot = Generated()
    robot.add_wheel(([cylinder(0.06, 0.04)], []), (0, -0.3, 0.06), 0.06)
    robot.add_axle(([cylinder(0.09, 0.05)], []), 0.28, 0, 0.09)
    robot.add_axle(([cylinder(0.06, 0.04)], []), 0.2, 0.25, 0.06)
    robot.add(block(0.48, (-0.36, 0.32), (0.13, 0.6)))
    hubs = sorted(tuple(wheel.hub.round(4)) for wheel in detect(robot.parts).wheels)
    assert np.array(hubs) == pytest.approx(np.array(sorted(tuple(hub) for hub, _, _ in robot.wheels)))


def test_handles_at_the_top_are_no_forks():
    chair = Generated()
    for y, radius in ((-0.3, 0.09), (0.1, 0.28)):
        chair.add_axle(([cylinder(radius, 0.04, 24)], ()), 0.28, y, radius)
    chair.add(block(0.48, (-0.35, 0.15), (0.2, 0.5)))
    chair.add(block(0.48, (0.1, 0.15), (0.5, 0.95)))
    for x in (0.22, -0.22):
        chair.add(rod((x, 0.15, 0.93), (x, 0.45, 0.93), 0.015))
    found = detect(chair.parts)
    assert "forks" not in found.forward_cues and found.forward == pytest.approx(FORWARD)


def test_wheels_of_one_flat_face_get_a_tread():
    found = detect(car([lathe([(0, 0), (0, RADIUS)], 16)]).parts)
    assert np.array([wheel.hub for wheel in found.wheels]) == pytest.approx(HUBS)
    assert min(wheel.width for wheel in found.wheels) > 0.01


def test_the_caps_of_two_guns_are_no_wheels():
    bunker = Generated()
    bunker.add(prism([(3.5 * np.cos(a), 2 + 2 * np.sin(a)) for a in np.arange(24) * np.pi / 12], 3.5))
    for x in (0.48, -0.48):
        bunker.add(cylinder(0.05, 0.72, 6), (x, -3.7, 1.8), END_ON)
    assert not detect(bunker.parts).wheels


def test_a_named_steering_wheel_that_is_one_piece_with_its_column():
    vehicle, column = car(), turn(0, 0.4) @ END_ON
    rim = torus(0.17, 0.015)
    shaft = lathe([(-0.6, 0.05), (-0.1, 0.05), (0, 0.185)], 20)
    vehicle.add(merged([rim, shaft]), (0.3, -0.4, 1.0), column, name="steering_wheel")
    found = detect(vehicle.parts)
    assert found.forward == pytest.approx(FORWARD)
    assert found.steering_wheel.axis @ column[:, 0] > 0.99


@seeds
def test_a_spade_may_be_dug_in_behind_bare_belts(seed):
    tank = machines.tank(np.random.default_rng(seed), "slab", has_wheels=False)
    tail = max(part.vertices[:, 1].max() for part in tank.parts)
    tank.add(block(2.6, (tail + 0.05, tail + 0.45), (-0.4, 0.6)))
    tank.add(rod((0, tail - 0.6, 0.9), (0, tail + 0.2, 0.5), 0.06))
    found, _, check = detected(tank, seed)
    check("belt", found.belts.static)


def test_a_short_gun_points_away_from_an_open_compartment():
    tank = machines.tank(np.random.default_rng(0), "band")
    del tank.parts[-2:]
    deck = tank.parts[-1].vertices[:, 2].max()
    tank.add(block(2, (-1.6, -0.6), (deck, deck + 0.9)))
    for x in (1, -1):
        tank.add(block(0.1, (-0.6, 1.4), (deck, deck + 0.4)), (x, 0, 0))
    tank.add(cylinder(0.07, 2), (0, -1.3, deck + 0.3), END_ON)
    assert detect(transformed(tank.parts, turn(2, np.pi))).forward == pytest.approx(-FORWARD)


@seeds
def test_a_trailer_does_not_stand_on_the_reels_that_it_carries(seed):
    trailer = Generated()
    trailer.add_axle(([cylinder(0.4, 0.28, 24)], []), 0.62, 0, 0.4)
    trailer.add(block(0.9, (-2.2, 0.7), (0.45, 0.6)))
    trailer.add(block(0.9, (-1.6, 0.3), (0.6, 2)))
    trailer.add(rod((0, -3.3, 0.5), (0, -2.1, 0.5), 0.05))
    for x in (0.58, -0.58):
        trailer.add(cylinder(0.46, 0.22, 24), (x, 1.1, 0.82))
    found, placement, _ = detected(trailer, seed)
    assert (found.layout, len(found.wheels)) == (Layout.TRAILER, 2)
    assert found.up @ placement.direction(UP) > 0.999
