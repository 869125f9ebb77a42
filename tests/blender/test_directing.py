"""Marks, targets, jumps, drifts, stunts and parking, through the operators and the API."""

import math

import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, path_of, world_matrices
from roads import curve_object
from test_ai_driving import select

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.bake.live import Monitor
from skidpad.scene.preview import strokes
from skidpad.scene.preview.board import Board
from skidpad.sim.directing.settings import DirectionKind
from skidpad.sim.fields import specs
from skidpad.ui.directing import FIELDS
from skidpad.ui.driver import SKIDPAD_PT_driver

ROAD = [(0, 0, 0), (0, -60, 0), (40, -110, 0), (120, -110, 0)]


def on_road(points=ROAD, kind="BEZIER", root=None):
    root = root or base_car()
    api.put_on_start(root, curve_object(points, kind))
    return root


def gap(root, frame, place):
    return np.linalg.norm((path_of(root.skidpad.chassis, [frame])[0] - place)[:2])


def drawn():
    board = Board()
    board.refresh(bpy.context)
    return {label.text: label.colour for label in board.labels}


@pytest.mark.parametrize("metres", [1, 0.01])
def test_marks_are_met_on_their_frames_and_follow_a_drag_and_a_retiming(scene, metres):
    scene.unit_settings.scale_length, scene.render.fps, scene.skidpad.bake.pre_roll = metres, 30, 10
    root = on_road(np.array(ROAD) / metres)
    select(root)
    first, last = np.array([(0, -60, 0), (40, -110, 0)]) / metres
    assert bpy.ops.skidpad.add_mark(location=last, frame=400, stop=True) == {"FINISHED"}
    assert bpy.ops.skidpad.add_mark(location=first, frame=200) == {"FINISHED"}
    scene.frame_end = 450
    assert bpy.ops.skidpad.bake() == {"FINISHED"}
    assert max(gap(root, 200, first), gap(root, 400, last), gap(root, 450, last)) * metres < 0.25
    assert not api.is_stale() and drawn()["Frame 400, stop"] == strokes.GREEN

    row = root.skidpad.director.directions[1]
    row.place.location.x += 2 / metres
    assert api.is_stale()
    row.frame = 220
    api.bake()
    assert gap(root, 220, row.place.location) * metres < 0.25
    assert api.fit_range_to_drive().driven[root] > 1 and scene.frame_end == pytest.approx(430, abs=6)
    row.frame = 900_000
    with pytest.raises(api.SkidpadError, match="minutes after the scene's end"):
        api.bake()


def test_an_impossible_mark_is_red_with_a_frame_that_can_be_made(scene, tmp_path):
    root = on_road()
    select(root)
    api.add_mark(root, (0, -60, 0), 30)
    baked = api.bake()
    earliest = baked.directed[0].earliest_frame
    assert baked.warnings == [f"Car: Mark is too soon: the earliest frame is {earliest}"]
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "marks.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "marks.blend"))
    assert drawn()[f"Frame 30: earliest {earliest}"] == strokes.RED

    root = bpy.data.objects["Car"]
    bpy.ops.skidpad.use_earliest_frame()
    assert not api.bake().warnings and gap(root, earliest, (0, -60, 0)) < 0.25
    root.skidpad.director.directions[0].frame = earliest - 3
    assert api.bake().warnings
    api.clear_bake()
    assert drawn() == {f"Frame {earliest - 3}": strokes.WHITE}


def test_marks_alone_give_a_path_and_a_deleted_one_is_skipped(scene):
    root, places = base_car(), {100: (5, -30, 0), 220: (40, -60, 0)}
    for frame, place in places.items():
        api.add_mark(root, place, frame)
    cone = grounds.box("Cone", location=(20, -48, 0.5))
    api.add_mark(root, cone, 160)
    assert not api.bake().warnings
    assert all(gap(root, frame, place) < 0.25 for frame, place in (places | {160: cone.location}).items())
    bpy.data.objects.remove(cone)
    assert [result.name for result in api.bake().directed] == ["Mark", "Mark.001"]


def test_removing_and_unrigging_leave_no_orphans_and_spare_the_users_objects(scene):
    root, own = on_road(), grounds.box("Own", location=(0, -30, 0))
    api.add_drift(root, (0, -40, 0), own)
    api.add_parking(root, (9, 9, 0))
    api.remove_direction(root, 0)
    assert "Drift Start" not in bpy.data.objects and "Own" in bpy.data.objects
    api.unrig(root)
    assert "Parking Place" not in bpy.data.objects


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda root: api.add_mark(root, (0, math.nan, 0), 5), "three finite numbers"),
        (lambda root: api.add_mark(root, (0, 0, 0), 2.5), "whole number"),
        (lambda root: api.add_mark(root, (0, 0, 0), 5, speed=-3), "speed is -3"),
        (lambda root: api.add_drift(root, (0, 0, 0), root.skidpad.chassis), "part of a vehicle"),
        (lambda root: api.add_drift(root, (0, 0, 0), (1, 1, 1), 30), "drift_angle is 30"),
        (lambda root: api.add_stunt(root, "LOOP"), "one of BURNOUT"),
        (lambda root: api.add_stunt(root, "BURNOUT", smoke=1), "no option 'smoke'"),
        (lambda root: api.remove_direction(root, 0), "no row 0"),
        (lambda root: api.follow(root, bpy.data.objects["Still"]), "Still, does not move"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(scene, call, words):
    root, _ = base_car(), grounds.box("Still", location=(9, 9, 9))
    count = len(bpy.data.objects)
    with pytest.raises(api.SkidpadError, match=words):
        call(root)
    director = root.skidpad.director
    assert len(bpy.data.objects) == count and not director.directions and director.target is None
    assert root.skidpad.controller.control_source == "KEYS"


@pytest.mark.parametrize("how", ["keys", "path"])
def test_it_drives_a_blocked_animation_in_time_and_never_hits_the_stand_in(scene, how):
    grounds.grid(size=400)
    root, block = base_car(location=(50, 50, 0)), grounds.box("Block", (2, 4, 1.4), (0, 0, 0.7))
    if how == "keys":
        for frame, place in {1: (0, 0), 110: (5, -35), 250: (45, -60)}.items():
            block.location.xy = place
            block.keyframe_insert("location", frame=frame)
    else:
        constraint = block.constraints.new("FOLLOW_PATH")
        constraint.target = curve = curve_object(ROAD)
        for frame in (1, 600):
            curve.data.eval_time = (frame > 1) * 100
            curve.data.keyframe_insert("eval_time", frame=frame)
        compat.fcurves(curve.data)[0].keyframe_points[0].interpolation = "LINEAR"
    scene.frame_set(77)
    select(root, block)
    assert bpy.ops.skidpad.follow_target() == {"FINISHED"}
    assert scene.frame_current == 77 and len(bpy.data.scenes) == 1 and not api.is_stale()
    frames = range(1, 251, 6)
    apart = path_of(root.skidpad.chassis, frames) - path_of(block, frames)
    assert np.linalg.norm(apart[:, :2], axis=1).max() < 0.4
    assert (root.skidpad.start_speed > 5) == (how == "path")


def test_a_jump_lands_on_its_point_and_its_arc_is_drawn(scene):
    grounds.grid(size=600)
    grounds.from_faces("Ramp", [(-3, -80, 0), (3, -80, 0), (3, -90, 2), (-3, -90, 2)], [(0, 1, 2, 3)])
    root = on_road([(0, 0, 0), (0, -200, 0)])
    select(root)
    scene.frame_end, scene.skidpad.bake.subframes = 330, 4
    bpy.ops.skidpad.add_jump(location=(0.5, -112, 0))
    baked = api.bake()
    flying = np.flatnonzero(baked.recording.drive["grounded_wheels"][:, 0] == 0)
    touch = flying[np.diff(flying, append=0) != 1][0] + 1
    assert gap(root, baked.frames[touch], (0.5, -112, 0)) < 0.5 and not baked.warnings
    assert drawn()[f"{baked.directed[0].speed:.1f} m/s"] == strokes.VIOLET


def test_a_drift_between_selected_points_of_the_path(scene):
    turns = np.radians(np.arange(0, 271, 5))
    ring = np.column_stack([25 - 25 * np.cos(turns), -70 - 25 * np.sin(turns), 0 * turns])
    root = on_road([(0, 0, 0), *ring, (12, -45, 0)], "POLY", api.add_vehicle("DRIFT_CAR"))
    path = root.skidpad.ai.path
    for index, point in enumerate(path.data.splines[0].points):
        point.select = index in (1, len(ring))
    select(path)
    bpy.ops.object.mode_set(mode="EDIT")
    assert bpy.ops.skidpad.add_drift() == {"FINISHED"}
    scene.frame_end = 420
    assert not api.bake().warnings
    held = [abs(math.degrees(api.drive_state(root, frame).slide_angle) - 30) < 5 for frame in range(1, 420)]
    assert sum(held) > 5 * 24


def test_parking_takes_its_pose_from_the_empty(scene):
    root = base_car()
    select(root)
    scene.frame_end = 600
    bpy.ops.skidpad.add_parking(location=(9, -25, 0), heading=math.radians(-90), back_in=True)
    assert not api.bake().warnings
    pose = world_matrices([root.skidpad.chassis], [600])[0, 0]
    assert pose[:2, 3] == pytest.approx((9, -25), abs=0.15) and pose[:2, 1] == pytest.approx((1, 0), abs=0.05)


def test_a_stunt_takes_over_from_keys_and_converts_to_keys_that_drive_the_same(scene):
    root = api.add_vehicle("ROAD_CAR")
    key_intent(root, "throttle", {1: 0.7})
    bpy.ops.skidpad.add_stunt(kind="HANDBRAKE_TURN", frame=110)
    assert not api.bake().warnings and root.skidpad.controller.control_source == "KEYS"
    pose = world_matrices([root.skidpad.chassis], [250])[0, 0]
    assert pose[1, 1] < -0.97 and abs(api.drive_state(root, 250).speed) < 0.05

    assert api.convert_to_keys(root) < 0.1
    assert world_matrices([root.skidpad.chassis], [250])[0, 0] == pytest.approx(pose, abs=0.1)
    assert not root.skidpad.director.directions[0].use
    assert any(value for _, value in all_keys()[root.name, "skidpad.intent.handbrake", 0])


def test_marks_are_met_by_intent_alone(scene):
    """With the director gone, the keys that it leaves still bring the car to its mark."""
    root = on_road()
    row = api.add_mark(root, (0, -60, 0), 170)
    api.bake()
    select(row.place)
    assert row.result and SKIDPAD_PT_driver.poll(bpy.context)  # or Direct would jump under the mouse
    assert bpy.ops.skidpad.convert_to_keys() == {"FINISHED"}
    assert not row.result
    api.remove_direction(root, 0)
    api.bake()
    assert root.skidpad.controller.control_source == "KEYS" and gap(root, 170, (0, -60, 0)) < 0.25


def test_the_panel_offers_every_field_of_a_direction(scene):
    row = api.add_jump(base_car(), (0, 0, 0))
    offered = {name for names in FIELDS.values() for name in names}
    assert FIELDS.keys() == DirectionKind.__members__.keys() and all(hasattr(row, name) for name in offered)
    assert {spec.name for spec in specs(row.declaration)} - offered == {"kind"}


def test_live_update_follows_a_dragged_mark_and_then_rests(scene):
    root = on_road()
    row, monitor = api.add_mark(root, (0, -40, 0), 170), Monitor()
    api.bake()
    scene.skidpad.bake.live_update, row.place.location.y = True, -55
    while monitor.step(bpy.context) == 0:
        pass
    assert gap(root, 170, (0, -55, 0)) < 0.25 and not api.is_stale()


def test_a_locked_or_partly_kept_drive_keeps_its_marks(scene):
    root, other = on_road(), base_car("Other", (30, 0, 0))
    api.add_mark(root, (0, -20, 0), 90)
    row = api.add_mark(root, (0, -60, 0), 220)
    api.bake()
    row.frame = 230
    api.bake(from_frame=100)
    assert max(gap(root, 90, (0, -20, 0)), gap(root, 230, (0, -60, 0))) < 0.25
    api.lock_bake(root)
    key_intent(other, "throttle", {1: 1})
    assert not api.bake().directed and gap(root, 230, (0, -60, 0)) < 0.25 and row.result


def test_a_mark_that_another_vehicle_blocks_is_not_reported_as_met(scene):
    root, parked = on_road(), base_car("Parked", (0, -58, 0))
    key_intent(parked, "brake", {1: 1})
    api.add_mark(root, (0, -60, 0), 200)
    assert "something is in the way" in api.bake().warnings[0] and gap(root, 200, (0, -60, 0)) > 0.3


@pytest.mark.parametrize("size", [0.15, 3])
def test_a_model_of_any_size_meets_a_mark(scene, size):
    root = base_car()
    root.scale = (size,) * 3
    on_road(np.array(ROAD) * size, root=root)
    api.add_mark(root, (0, -60 * size, 0), frame := round(200 * size**0.5), stop=True)
    scene.frame_end = frame
    assert not api.bake().warnings and gap(root, frame, (0, -60 * size, 0)) < 0.1


def test_a_tractor_with_its_trailer_stops_on_a_mark(scene):
    root = api.add_vehicle("SEMI_TRACTOR")
    api.hitch(api.add_vehicle("SEMI_TRAILER"), root)
    on_road(root=root)
    api.add_mark(root, (0, -60, 0), 400, stop=True)
    scene.frame_end = 400
    assert not api.bake().warnings and gap(root, 400, (0, -60, 0)) < 0.25
