"""What the AI follows, as a bake reads it from the scene."""

import bpy
import grounds
import numpy as np
import pytest
from cars import base_car
from roads import curve_object, gaps

from skidpad import api, sim
from skidpad.scene.ai.routes import waypoints_of
from skidpad.scene.bake.reading import read_shot

BEND = [(0, 0, 0), (0, -30, 0), (20, -55, 0), (50, -60, 0)]


def ai_car(path=None, frames=360, **settings):
    bpy.context.scene.frame_end = frames
    root = base_car()
    root.skidpad.controller.control_source, root.skidpad.ai.path = "AI", path
    for name, value in settings.items():
        setattr(root.skidpad.ai, name, value)
    return root


def test_it_follows_a_curve_to_its_end():
    grounds.grid(size=400)
    curve = curve_object(BEND)
    ai_car(curve)
    driven = api.bake().recording.position[:, 0]
    assert gaps(driven, api.track_path(curve, 0.1).points).max() < 0.3
    assert np.linalg.norm(driven[-1] - BEND[-1]) < 0.3


def test_a_path_that_is_missing_is_named():
    root = ai_car()
    with pytest.raises(api.SkidpadError, match="Car: the AI has no path"):
        api.bake()
    root.skidpad.ai.path = curve = curve_object(BEND)
    bpy.context.scene.collection.objects.unlink(curve)
    with pytest.raises(api.SkidpadError, match="Car: its path, Path, was deleted"):
        api.bake()


def with_waypoints(places, **settings):
    root = ai_car(**settings)
    return root, [api.add_waypoint(root, place) for place in places]


def route_of(root):
    return read_shot(bpy.context).rigs[0].vehicle.route


def test_waypoints_are_smoothed_or_straight_and_closed_when_looping():
    root, _ = with_waypoints(BEND, spacing=2)
    smooth = route_of(root)
    assert not smooth.closed and gaps(np.array(BEND), smooth.points).max() < 1.01
    assert np.linalg.norm(np.diff(smooth.points, axis=0), axis=1) == pytest.approx(2, rel=0.03)
    assert smooth.points[smooth.control < 1, 0].min() < -0.5
    root.skidpad.ai.smooth_path, root.skidpad.ai.end_mode = False, "LOOP"
    straight = route_of(root)
    assert straight.closed and not straight.points[straight.control < 1, 0].any()


def test_a_deleted_waypoint_is_skipped_until_too_few_are_left():
    root, marks = with_waypoints(BEND)
    api.add_stop(root, 2)
    bpy.context.scene.collection.objects.unlink(marks[1])
    route = route_of(root)
    assert gaps(np.array(BEND[1:2]), route.points)[0] > 3
    assert np.linalg.norm(route.points[np.abs(route.control - 2).argmin()] - BEND[2]) < 2
    for mark in marks[2:]:
        bpy.data.objects.remove(mark)
    with pytest.raises(api.SkidpadError, match="Car: it has one waypoint that is not deleted"):
        api.bake()


def test_cues_stay_with_their_waypoints_and_only_our_empties_are_deleted():
    root, marks = with_waypoints(BEND[:3])
    own = api.add_waypoint(root, grounds.box("Cone", location=BEND[3]))
    api.add_stop(root, 1, wait=3)
    api.add_speed(root, 2, 4)
    api.move_waypoint(root, 1, 3)
    assert waypoints_of(root) == [marks[0], marks[2], own, marks[1]]
    assert [(cue.point, cue.kind) for cue in root.skidpad.ai.cues] == [(3, "STOP"), (1, "SPEED")]
    count = len(bpy.data.objects)
    api.remove_waypoint(root, 2)
    api.remove_waypoint(root, 1)
    assert len(bpy.data.objects) == count - 1 and "Cone" in bpy.data.objects
    assert [(cue.point, cue.wait) for cue in root.skidpad.ai.cues] == [(1, 3)]
    for bad in (
        lambda: api.remove_waypoint(root, 2),
        lambda: api.add_stop(root, 2),
        lambda: api.add_speed(root, 0, -1),
        lambda: api.add_waypoint(root, (0, np.nan, 0)),
        lambda: api.add_waypoint(root, root.skidpad.chassis),
    ):
        with pytest.raises(api.SkidpadError):
            bad()


def test_a_path_or_a_waypoint_is_no_ground_but_a_road_is():
    curve, cube = curve_object(BEND), grounds.box("Cube", location=BEND[1])
    curve.data.bevel_depth = 1.2
    root = ai_car()
    assert {"Path", "Cube"} <= api.ground_report().colliding.keys()
    api.add_waypoint(root, cube)
    root.skidpad.ai.path = curve
    assert not api.ground_report().colliding
    curve.data.bevel_depth, curve.data.extrude = 0, 4  # a wall, until it is tilted flat
    assert not api.ground_report().colliding
    for point in curve.data.splines[0].bezier_points:
        point.tilt = np.pi / 2
    assert api.ground_report().colliding.keys() == {"Path"}
    root.skidpad.ai.waypoints.clear()
    assert api.ground_report().colliding.keys() == {"Path", "Cube"}


def test_the_rays_see_only_the_obstacle_collection():
    grounds.grid(size=400)
    root = ai_car(curve_object([(0, 0, 0), (0, -100, 0)]), avoid_obstacles=True)
    wall = grounds.box("Wall", size=(6, 1, 4), location=(0, -50, 0))
    root.skidpad.ai.obstacles = mask = grounds.collection_of(wall)
    assert -44 < api.bake().recording.position[-1, 0, 1] < -39
    mask.objects.unlink(wall)
    bpy.context.scene.collection.objects.link(wall)
    assert api.is_stale()
    assert api.bake().recording.position[:, 0, 1].min() < -46


def test_presets_and_resizing_leave_the_driver_alone():
    root = api.add_vehicle("ROAD_CAR")
    ai = root.skidpad.ai
    assert all(ai.is_property_set(spec.name) for spec in sim.fields.specs(sim.AiSettings))
    ai.pace, ai.lane_offset, curve = 0.75, 1.5, curve_object(BEND)
    api.put_on_start(root, curve)
    api.add_stop(root, 1)
    api.apply_preset(root, "DRIFT_CAR")
    root.scale = (1.2, 1, 0.8)
    api.bake()
    assert (ai.pace, ai.lane_offset, ai.path, len(ai.cues)) == (0.75, 1.5, curve, 1)
    assert root.skidpad.controller.control_source == "AI" and not api.is_stale()


def test_an_override_keeps_its_own_driver(tmp_path):
    root, _ = with_waypoints(BEND)
    grounds.collection_of(*bpy.data.objects, name="Asset")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "asset.blend"))
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    with bpy.data.libraries.load(str(tmp_path / "asset.blend"), link=True) as (_, loaded):
        loaded.collections = ["Asset"]
    loaded.collections[0].override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    root = bpy.context.scene.objects["Car"]
    api.remove_waypoint(root, 3)
    api.drive_along_curve(root, curve_object([(9, 0, 0), (60, 0, 0)]))
    root.skidpad.ai.pace = 0.5
    api.add_speed(root, 0, 3)
    driven = api.bake().recording.position
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    root = bpy.context.scene.objects["Car"]
    assert root.skidpad.ai.pace == 0.5 and len(waypoints_of(root)) == 3
    assert np.array_equal(api.bake().recording.position, driven)
