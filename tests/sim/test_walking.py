"""Agents on their own, and in crowds."""

import numpy as np
import pytest
from towns import block, plane, town, turned

from skidpad import sim
from skidpad.sim.navigation.crowds import Agent, Order, ticks_of, walks_of
from skidpad.sim.navigation.footprints import footprints_of
from skidpad.sim.navigation.mesh import NavMesh
from skidpad.sim.navigation.records import GLANCE, RATE
from skidpad.sim.navigation.settings import OrderKind


def walks(agents, seconds, *parts, footprints=None):
    triangles = np.concatenate(parts or [plane(30)])
    ground = sim.Ground([sim.Placement(sim.TriangleMesh(triangles, np.arange(3 * len(triangles))))])
    return walks_of(agents, NavMesh(triangles), ground, seconds, footprints)


def going(start, goal, **values):
    return Agent(tuple(start), [Order(point=tuple(goal))], **values)


def closest(steps):
    places = steps["position"]
    gaps = np.linalg.norm(places[:, :, None] - places[:, None], axis=3)
    return (gaps + 9 * np.eye(places.shape[1])).min()


def test_it_walks_at_its_speed_faces_its_way_and_stops():
    steps = walks([going((0, 0, 0), (10, 0, 0), speed=2.0)], 8)[:, 0]
    assert steps["position"][4 * RATE, 0] - steps["position"][2 * RATE, 0] == pytest.approx(4, rel=1e-3)
    assert steps["heading"][-1] == pytest.approx(np.pi / 2)
    assert steps["position"][-1] == pytest.approx((10, 0, 0), abs=0.03)
    assert steps["moving"][: 5 * RATE].all()
    assert not steps["moving"][7 * RATE :].any()


def test_it_falls_with_gravity_and_walks_off_an_edge_only_on_a_path():
    ledge = block((-3, -3, 0), (3, 3, 2))
    agents = [
        Agent((9, 9, 10)),
        going((0, 1, 2), (9, 1, 0)),
        Agent((0, -1, 2), [Order(OrderKind.PATH, points=[(9, -1, 0)])]),
    ]
    last = (steps := walks(agents, 9, plane(30), ledge))["position"][-1]
    assert steps["position"][RATE, 0, 2] == pytest.approx(10 - 9.81 / 2)
    assert last == pytest.approx(np.array([(9, 9, 0), (0, 1, 2), (9, -1, 0)]), abs=0.03)
    assert steps["lost"][-1].tolist() == [False, True, False]


@pytest.mark.parametrize("count", [2, 5, 24])
def test_a_ring_of_agents_swaps_sides_without_touching(count):
    places = np.array([turned((8, 0, 0), 360 * n / count) for n in range(count)])
    steps = walks([going(place, -place) for place in places], 30)
    assert closest(steps) > 0.76
    assert steps["position"][-1] == pytest.approx(-places, abs=0.05)


def test_a_crowd_gets_through_a_door_and_settles_around_one_goal():
    walls = block((0, -30, 0), (0.2, -0.8, 2)), block((0, 0.8, 0), (0.2, 30, 2))
    agents = [going((-3 - x, y, 0), (6, 3, 0)) for x in range(3) for y in range(-2, 2)]
    steps = walks(agents, 40, plane(30), *walls)
    assert closest(steps) > 0.72
    assert np.linalg.norm(steps["position"][-1] - (6, 3, 0), axis=1).max() < 4
    assert not steps["moving"][-1].any()


def test_far_walks_through_a_town_arrive():
    ends = turned(
        np.random.default_rng(1).permutation([(x, y, 0) for x in (-20, 0, 20) for y in (-39, 0, 39)]), 25
    )
    steps = walks([going(ends[n - 1], ends[n], speed=1.0 + n) for n in range(9)], 130, turned(town(40), 25))
    assert steps["position"][-1] == pytest.approx(ends, abs=0.05)


def test_wandering_stays_near_and_keeps_going():
    agents = [Agent((2.0 * n, 0, 0), [Order(OrderKind.WANDER, radius=6)]) for n in range(4)]
    places = (steps := walks(agents, 60))["position"]
    assert 4 < np.linalg.norm(places - places[0], axis=2).max() < 7
    assert np.linalg.norm(np.diff(places[30 * RATE :], axis=0), axis=2).sum(axis=0).min() > 25
    assert closest(steps) > 0.76


def test_one_follows_another_at_its_distance():
    steps = walks(
        [going((0, 0, 0), (9, 9, 0)), Agent((-4, 0, 0), [Order(OrderKind.FOLLOW, leader=0)], speed=2)], 14
    )
    assert np.linalg.norm(np.diff(steps["position"][-1], axis=0)) == pytest.approx(1.8, abs=0.1)
    assert not steps["moving"][-1].any()


@pytest.mark.parametrize("degrees", [0, 20, 45, 90, 130])
def test_it_goes_around_a_lorry_that_stands_for_now(degrees):
    half = np.radians(degrees) / 2
    poses = np.tile((0, 0, 1, np.cos(half), 0, 0, np.sin(half)), (len(ticks_of(20)[::GLANCE]), 1, 1))
    boxes = footprints_of(poses, -np.array([(1.25, 4.5, 1)]), np.array([(1.25, 4.5, 1)]))
    places = walks([going((-7, 0, 0), (7, 0, 0))], 20, footprints=boxes)["position"][:, 0]
    assert np.hypot(*np.maximum(np.abs(turned(places, -degrees))[:, :2] - (1.25, 4.5), 0).T).min() > 0.39
    assert places[-1] == pytest.approx((7, 0, 0), abs=0.03)
