"""Navigation meshes and paths, against known answers and an independent visibility graph."""

import itertools
import math

import numpy as np
import pytest
from towns import block, plane, quad, town, turned

from skidpad.sim import SkidpadError
from skidpad.sim.navigation.mesh import NavMesh
from skidpad.sim.navigation.settings import NavigationSettings

RADIUS = 0.4


def mesh_of(*parts, degrees=0, **settings):
    return NavMesh(turned(np.concatenate(parts), degrees), NavigationSettings(**settings))


def length(path):
    return np.linalg.norm(np.diff(path[:, :2], axis=0), axis=1).sum()


def clearance(starts, ends, walls, samples=200):
    """Of each straight line, from the nearest of the walls (west, south, east, north)."""
    points = (starts + np.linspace(0, 1, samples)[:, None, None] * (ends - starts))[:, :, None]
    gaps = np.maximum(np.maximum(walls[:, :2] - points, points - walls[:, 2:]), 0)
    return np.hypot(gaps[..., 0], gaps[..., 1]).min(axis=(0, 2))


def maze(seed, size=4, side=2.5):
    """Walls between cells: a random tree of passages, and two more that make loops."""
    random, cells = np.random.default_rng(seed), list(itertools.product(range(size), repeat=2))
    pairs = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in cells]
    groups, closed = {cell: {cell} for cell in cells}, []
    for a, b in (pairs[index] for index in random.permutation(len(pairs))):
        if b in groups[a]:
            closed.append((*b, a[0] + 1, a[1] + 1))
        groups |= dict.fromkeys(joined := groups[a] | groups[b], joined) if b not in groups[a] else {}
    around = [(0, 0, size, 0), (0, 0, 0, size), (size, 0, size, size), (0, size, size, size)]
    return np.array(closed[2:] + around) * side + (-0.1, -0.1, 0.1, 0.1)


def shortest(walls, start, goal):
    """Among points on a circle around each corner. It may shave the circles, so it errs on the short side."""
    ring = RADIUS * np.array([(math.cos(a), math.sin(a)) for a in np.arange(12) * math.tau / 12])
    points = (walls[:, [(0, 1), (2, 1), (0, 3), (2, 3)]][:, :, None] + ring).reshape(-1, 2)
    points = np.unique(points[clearance(points, points, walls, 1) > RADIUS - 1e-6].round(9), axis=0)
    points = np.vstack([start, goal, points])
    costs, done = np.append(0, np.full(len(points) - 1, np.inf)), np.zeros(len(points), bool)
    while (here := np.where(done, np.inf, costs).argmin()) != 1:
        done[here], ways = True, costs[here] + np.linalg.norm(points - points[here], axis=1)
        better = np.flatnonzero(ways < costs)
        better = better[clearance(points[here], points[better], walls, 40) > 0.95 * RADIUS]
        costs[better] = ways[better]
    return costs[1]


@pytest.mark.parametrize(("seed", "degrees"), [(0, 0), (1, 1), (2, 30), (3, 45), (4, 90), (5, 163)])
def test_paths_through_mazes_keep_the_radius_and_are_near_the_shortest(seed, degrees):
    walls, start, goal = maze(seed), (1.2, 1.3), (8.8, 8.6)
    mesh = mesh_of(plane(20), *(block((*w[:2], 0), (*w[2:], 2)) for w in walls), degrees=degrees)
    path = turned(mesh.path(*turned([(*start, 0), (*goal, 0)], degrees)), -degrees)
    assert path[[0, -1], :2] == pytest.approx(np.array([start, goal]))
    assert clearance(path[:-1, :2], path[1:, :2], walls).min() >= RADIUS
    assert 1 <= length(path) / shortest(walls, start, goal) < 1.05
    assert mesh.path(*turned([(*start, 0), (-3, -3, 0)], degrees)) is None


def test_around_the_end_of_a_thin_wall_it_is_two_tangents_and_an_arc():
    mesh = mesh_of(plane(20), quad((-20, 0, 0), (5, 0, 0), (5, 0, 2), (-20, 0, 2)))
    away = math.hypot(5, 3)
    arc = math.tau - 2 * math.atan2(3, 5) - 2 * math.acos(RADIUS / away)
    expected = 2 * math.sqrt(away**2 - RADIUS**2) + RADIUS * arc
    assert length(mesh.path((0, 3, 0), (0, -3, 0))) == pytest.approx(expected, rel=0.01)


@pytest.mark.parametrize("degrees", [0, 37, 90])
def test_a_bridge_has_two_levels(degrees):
    ramp, deck = quad((-14, -2, 0), (-4, -2, 3), (-4, 2, 3), (-14, 2, 0)), block((-4, -2, 2.7), (4, 2, 3))
    mesh = mesh_of(plane(20), ramp, deck, degrees=degrees)
    under = mesh.path(*turned([(0, -9, 0), (0, 9, 0)], degrees))
    assert (length(under), np.abs(under[:, 2]).max()) == pytest.approx((18, 0), abs=1e-3)
    onto = turned(mesh.path((0, 0, 0), (0, 0, 3)), -degrees)
    assert onto[:, 0].min() < -12
    assert onto[-1] == pytest.approx((0, 0, 3), abs=0.03)


@pytest.mark.parametrize("degrees", [0, 20, 90])
@pytest.mark.parametrize(
    ("barrier", "passable", "impassable"),
    [
        (lambda high: block((0, -6, 0), (6, 6, high)), 0.38, 0.42),
        (lambda room: block((-1, -6, room), (1, 6, 9)), 1.85, 1.75),
        (lambda gap: np.r_[block((0, -6, 0), (1, 0, 2)), block((0, gap, 0), (1, 6, 2))], 1.0, 0.79),
    ],
    ids=["step", "height", "radius"],
)
def test_the_agents_size_decides_where_it_gets(barrier, passable, impassable, degrees):
    ends = turned([(-3, 0, 0), (3, 0, 0.4)], degrees)
    assert mesh_of(plane(6), barrier(passable), degrees=degrees).path(*ends) is not None
    assert mesh_of(plane(6), barrier(impassable), degrees=degrees).path(*ends) is None


@pytest.mark.parametrize("degrees", [0, 60, 90])
def test_slopes_and_stairs(degrees):
    for slope in (44, 46):
        top = 4 * math.tan(math.radians(slope))
        ramp = quad((0, -2, 0), (4, -2, top), (4, 2, top), (0, 2, 0))
        mesh = mesh_of(plane(9), ramp, block((4, -2, 0), (8, 2, top)), degrees=degrees)
        assert (mesh.path(*turned([(-3, 0, 0), (6, 0, top)], degrees)) is not None) == (slope == 44)
    stairs = [block((0.26 * n, -0.7, 0), (6, 0.7, 0.19 * (n + 1))) for n in range(16)]
    path = mesh_of(plane(9), *stairs, degrees=degrees).path(*turned([(-3, 0, 0), (5, 0, 3)], degrees))
    assert (length(path), path[-1, 2]) == pytest.approx((8, 3.04), abs=0.01)


def test_random_points_are_near_reachable_and_repeatable():
    mesh = NavMesh(turned(town(20), 15))
    points = np.array([mesh.random_point((0, 0, 0), 15, seed) for seed in range(100)])
    assert np.hypot(*points.T[:2]).max() <= 15
    assert np.abs(points.mean(axis=0)).max() < 2 < points[:, :2].std(axis=0).min()
    assert all(mesh.path((0, 0, 0), point) is not None for point in points)
    assert (mesh.random_point((0, 0, 0), 15, 7) == points[7]).all()


def test_a_wide_plane_is_one_cell_and_nothing_is_no_mesh():
    assert len(NavMesh(np.add(plane(500), (1e5, 0, 0)))) == 1
    for triangles in ([], block((0, 0, 0), (0.1, 0.1, 5)), np.zeros((1, 3, 3))):
        mesh = NavMesh(triangles)
        assert (len(mesh), mesh.path((0, 0, 0), (1, 0, 0)), mesh.nearest_point((0, 0, 0))) == (0, None, None)
    with pytest.raises(SkidpadError, match="finite"):
        NavMesh(plane(5) * np.nan)


@pytest.mark.parametrize("seed", range(4))
def test_among_random_clutter_a_path_is_as_long_one_way_as_the_other(seed):
    random = np.random.default_rng(seed)
    lows = np.c_[random.uniform(-15, 15, (70, 2)), random.choice([0, 0, 0, 1, 2.5], 70)]
    boxes = [turned(block(low, low + random.uniform(0.05, 3, 3)), random.uniform(0, 90)) for low in lows]
    mesh = mesh_of(plane(18), *boxes)
    for number in range(40):
        ends = [mesh.random_point((-17, -17, 0), 45, 2 * number + end) for end in (0, 1)]
        assert length(mesh.path(*ends)) == pytest.approx(length(mesh.path(*ends[::-1])), rel=0.03)
