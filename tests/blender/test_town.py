"""A hero, traffic and pedestrians in one street, under default settings."""

import bpy
import numpy as np
import pytest
from test_agents import person, walk_of
from test_fill_road import garage, progress
from test_prop_scenes import box

from skidpad import api
from skidpad.ops.ai import driver_in_focus
from skidpad.scene.selection import select_only


def line(name, *points):
    curve = bpy.data.curves.new(name, "CURVE")
    own = curve.splines.new("POLY").points
    own.add(len(points) - 1)
    own.foreach_set("co", np.ravel([(*point, 0, 1) for point in points]))
    bpy.context.scene.collection.objects.link(obj := bpy.data.objects.new(name, curve))
    return obj


@pytest.fixture
def street(scene):
    scene.frame_end = 600
    box("Ground", (0, 0, -0.5), (900, 300, 1))
    for side in (-1, 1):
        box("Pavement", (100, 9 * side, 0.07), (80, 6, 0.14))
    return line("Street", (-200, 0), (400, 0))


@pytest.mark.parametrize("keep_left", [False, True])
def test_a_hero_from_a_side_street_takes_a_lane_and_gives_way(street, keep_left):
    cars, hero = garage("ROAD_CAR"), api.add_vehicle("PICKUP")
    bend = [(12 - 12 * np.cos(angle), 12 * np.sin(angle) - 12) for angle in np.linspace(0, np.pi / 2, 9)]
    api.put_on_start(hero, line("Route", (0, -40), *bend, (300, 0)))
    api.fill_road(street, cars, count=20, speed=10, keep_left=keep_left)
    baked = api.bake()
    assert not baked.recording.drive["impacts"].any()
    x, y, _ = baked.recording.position[-1, baked.roots.index(hero)]
    assert x > 50 and y == pytest.approx(1.75 if keep_left else -1.75, abs=0.3)
    select_only([street])
    assert driver_in_focus(bpy.context) is None  # or a copy's panel would push Traffic out of sight


def test_pedestrians_cross_heavy_traffic_untouched(street):
    roots = api.fill_road(street, garage("ROAD_CAR"), count=30, speed=10)
    ends = [((90, -7), (92, 7)), ((95, 7), (88, -7)), ((120, 8), (112, -7))]
    agents = [api.add_agent(person(*start)) for start, _ in ends]
    for agent, (_, goal) in zip(agents, ends, strict=True):
        agent.location.z = 0.14
        api.move_to(agent, (*goal, 0.14), 1)
    baked = api.bake()
    assert not baked.warnings and not baked.recording.drive["impacts"].any()
    for agent, (_, goal) in zip(agents, ends, strict=True):
        walk = walk_of(agent, range(1, 601, 3))
        assert walk[-1, :2] == pytest.approx(goal, abs=0.05)
        apart = np.abs(baked.recording.position[:600:3, :, :2] - walk[:, None, :2]) - (2.3, 1.0)
        assert apart.max(axis=2).min() > 0.1
    passing = np.abs(baked.recording.position[..., 0] - 100) < 30
    assert baked.recording.drive["speed"][passing].min() < 3  # someone has had to stop
    assert np.median([progress(baked, root) for root in roots]) > 100
