"""Whatever its curve does, a road is whole, faces up, and has nothing standing on it."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skidpad.geometry.tracks import catmull_rom, layouts, read_track, splines
from skidpad.geometry.tracks.quads import Slot
from skidpad.geometry.tracks.settings import Barriers, RoadSettings
from skidpad.geometry.tracks.spine import spine
from skidpad.geometry.tracks.sweep import sweep
from skidpad.sim.polylines import curvatures, lefts, lengths


def level(*points):
    return np.array([(x, y, 0) for x, y in points], float)


def swept(paths, **options):
    road = RoadSettings(**{"kerbs": True} | options)
    lines = [spine(path, road) for path in paths]
    return lines, sweep(lines, road)


def faces_over(mesh, places):
    """For each place, the heights and slots of the triangles over it, and whether each faces up."""
    corners = mesh.vertices[np.concatenate([mesh.quads[:, :3], mesh.quads[:, [0, 2, 3]]])]
    low, high, slots = corners.min(axis=1).T.copy(), corners.max(axis=1).T.copy(), np.tile(mesh.slots, 2)
    for x, y in places:
        near = np.flatnonzero((low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]))
        dx, dy, z = (corners[near] - (x, y, 0)).T
        areas = dx[[1, 2, 0]] * dy[[2, 0, 1]] - dy[[1, 2, 0]] * dx[[2, 0, 1]]
        inside = (areas > 0).all(axis=0) | (areas < 0).all(axis=0)
        total = areas.sum(axis=0)[inside]
        yield (areas * z).sum(axis=0)[inside] / total, slots[near][inside], total > 0


def faults(lines, mesh, count=1500):
    """Random places on a level road where something is wrong, by kind."""
    random, found = np.random.default_rng(0), {}
    for line in lines:
        rows = random.integers(1, len(line.points) - 1, count)
        across = random.uniform(-1, 1, count) * (line.width[rows] / 2 - 0.15)
        places = line.points[rows, :2] + lefts(line.points, line.closed)[rows] * across[:, None]
        places += random.uniform(-0.02, 0.02, places.shape)
        for place, (heights, slots, up) in zip(places, faces_over(mesh, places), strict=True):
            order = np.argsort(-heights)
            wrong = {
                "hole": not len(order),
                "bump": len(order) and abs(heights.max() - 0.02) > 0.012,
                "covered": len(order) and slots[order[0]] not in (Slot.TARMAC, Slot.LINE),
                "fold": not up.all(),
                "flicker": len(order) > 1 and heights[order[0]] - heights[order[1]] < 2e-4,
            }
            for kind in filter(wrong.get, wrong):
                found.setdefault(kind, []).append(place.round(2).tolist())
    return found


def least_barrier_gap(lines, mesh):
    """From the edge of any road to the corners and middles of barriers' faces."""
    corners = mesh.vertices[mesh.quads[np.isin(mesh.slots, (Slot.WALL, Slot.STEEL))], :2]
    spots = np.concatenate([corners[:, 0], corners.mean(axis=1)]) @ (1, 1j)
    least = np.inf
    for line in lines:
        normals = lefts(line.points, line.closed) @ (1, 1j)
        for point, normal, width in zip(line.points[::2], normals[::2], line.width[::2], strict=True):
            local = (spots - complex(*point[:2])) / normal
            least = np.min(np.abs(local.real[np.abs(local.imag) < 0.05]) - width / 2, initial=least)
    return least


EIGHT = level((0, 0), (40, 30), (70, 0), (40, -30), (0, 0), (-40, 30), (-70, 0), (-40, -30))
CASES = {
    "crossing": [splines.through(EIGHT, True)],
    "shallow crossing": [splines.through(EIGHT * (3, 0.6, 1), True)],
    "side by side": [
        splines.through(level((0, 0), (60, 0), (85, -9), (99, 6), (85, 20), (60, 11), (0, 13)), False)
    ],
    "hairpin": [splines.through(level((0, 0), (40, 0), (50, 6), (40, 12), (0, 30)), False)],
    "junction": [
        splines.straight(level((-50, 0), (50, 0)), False, radius=1.5),
        splines.through(level((0, 0), (10, 20), (40, 12), (50, 3)), False, radius=0.5),
        splines.straight(level((-30, -30), (20, 20)), False),
    ],
    "widening": [splines.through(level((0, 0), (20, 0), (40, 0), (60, 0)), False, radius=[1, 1, 3, 1])],
    "right angle": [splines.straight(level((0, 0), (30, 0), (30, 30)), False)],
}


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("options", [{}, {"verge_width": 0, "barriers": Barriers.WALL}])
def test_the_road_is_clear(name, options):
    lines, mesh = swept(CASES[name], **options)
    assert faults(lines, mesh) == {}
    assert -0.05 < least_barrier_gap(lines, mesh) < 5


@settings(max_examples=25)
@given(
    st.integers(0, 10**6), st.booleans(), st.sampled_from([splines.through, splines.straight, splines.nurbs])
)
def test_a_scribble_has_nothing_on_its_road(seed, closed, kind):
    random = np.random.default_rng(seed)
    lines, mesh = swept([kind(level(*random.uniform(-60, 60, (6, 2))), closed, random.uniform(0.7, 1.3, 6))])
    assert np.isfinite(mesh.vertices).all() and np.isfinite(mesh.uvs).all()
    found = faults(lines, mesh, 400)
    # At the very centre of a bend that is tighter than the road is wide, rows overlap by a hair.
    assert len(found.pop("flicker", ())) <= 1 and found == {}
    assert least_barrier_gap(lines, mesh) > -0.05


@pytest.mark.parametrize("name", ["tum-suzuka/Suzuka.csv", "geojson-monaco/mc-1929.geojson"])
def test_real_circuits_that_meet_themselves(samples, name):
    line = read_track(samples / "tracks" / name, 4)
    lines, mesh = swept([splines.through(line.points, True, line.width / 10)])
    assert faults(lines, mesh) == {} and least_barrier_gap(lines, mesh) > 0


def test_a_bridge_keeps_its_barriers():
    over = splines.straight([(0, -40, 6), (0, 40, 6)], False)
    under = splines.straight(level((-40, 0), (40, 0)), False)
    assert len(swept([over, under])[1].quads) == sum(len(swept([each])[1].quads) for each in (over, under))


def test_an_embankment_reaches_the_floor_and_leaves_an_underpass_open():
    over = splines.straight([(0, -60, 6), (0, 60, 6)], False)
    _, mesh = swept([over, splines.straight(level((-40, 0), (40, 0)), False)], embankment=True)
    (toe, _, _), *underpass = faces_over(mesh, [(15.4, 50.1), *((x + 0.1, 4.1) for x in range(10, 20))])
    assert toe == pytest.approx([0.1], abs=0.01)
    assert all(heights == pytest.approx([0.02], abs=0.01) for heights, _, _ in underpass)


def test_uvs_go_once_across_the_road_and_keep_its_proportions():
    _, mesh = swept([splines.straight(level((0, 0), (0, 90)), False)])
    on_road = np.unique(mesh.quads[mesh.slots == Slot.TARMAC])
    assert mesh.uvs[on_road] == pytest.approx(mesh.vertices[on_road, :2] / 10 + (0.5, 0))


def test_circuits_differ_by_seed_and_can_be_driven():
    found = set()
    for seed in range(12):
        plan = layouts.plan(layouts.Layout.CIRCUIT, seed)
        line = splines.nurbs(plan.points, True).sampled(2)
        assert np.abs(curvatures(line.points, True)).max() < 1 / 12
        found.add(round(line.length, 1))
    assert len(found) == 12


@given(st.lists(st.tuples(*[st.integers(-9, 9)] * 3), min_size=2, max_size=8), st.booleans())
def test_catmull_rom_meets_every_point_in_order(points, closed):
    points = 5.0 * np.array([(99, 0, 0), *points])
    line = catmull_rom(points, closed, 0.1)
    assert all(np.linalg.norm(line.points - point, axis=1).min() < 0.15 for point in points)
    assert (np.diff(line.control) >= 0).all() and line.control[-1] <= len(points)


@pytest.mark.parametrize("seed", range(4))
def test_a_road_up_a_lumpy_hillside_is_level_graded_and_stands_on_it(seed):
    random = np.random.default_rng(seed)
    rise, waves, phases = random.uniform(0.15, 0.45), random.normal(0, 0.25, (2, 6)), random.uniform(0, 7, 6)

    def hillside(places):
        return rise * places[:, 1] + 0.25 * np.sin(places @ waves + phases).sum(axis=1)

    bends = level((0, 0), (90, 8), (112, 26), (90, 44), (0, 54), (-22, 72), (0, 90), (90, 100))
    laid = {}
    for lean in (True, False):
        road = RoadSettings(width=7, lean=lean)
        laid[lean] = line = spine(splines.through(bends, False), road, hillside)
    assert np.abs(laid[True].bank).max() > np.arctan(rise) and not line.bank.any()
    heaves = {lean: np.diff(each.points[::8, 2], 2).std() for lean, each in laid.items()}
    assert heaves[False] < heaves[True] / 2

    mesh = sweep([line], road, hillside)
    paved = mesh.vertices[mesh.quads[mesh.slots == Slot.TARMAC]].reshape(-1, 3)
    assert (paved[:, 2] - hillside(paved[:, :2])).min() > 0
    # No edge hangs in the air: each that only one face has is in or on the hillside.
    solid = mesh.vertices[mesh.quads[mesh.slots != Slot.STEEL]].round(3)
    edges = np.stack([solid, np.roll(solid, 1, axis=1)], axis=2).reshape(-1, 2, 3)
    middles, counts = np.unique(edges.mean(axis=1).round(3), axis=0, return_counts=True)
    # At each end, one face meets all the strips of the carriageway.
    loose = middles[(counts == 1) & (lengths(middles[:, None] - line.points[[0, -1]]).min(axis=1) > 3.6)]
    assert (loose[:, 2] - hillside(loose[:, :2])).max() < 0.25
