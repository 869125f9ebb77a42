"""Stale bakes and Live Update, with its timer turned by hand. `test_window.py` has the real one."""

import dataclasses

import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent

from skidpad import api, sim
from skidpad.scene import compat
from skidpad.scene.bake import evaluation, live, stamps
from skidpad.scene.bake.latest import latest_bake
from skidpad.scene.ground import changes
from skidpad.scene.tracks import following
from skidpad.sim import fields
from skidpad.ui.live_update import monitor


@pytest.fixture
def root(scene):
    scene.frame_end = 48
    grounds.grid(size=200)
    root = base_car()
    key_intent(root, "throttle", {1: 0.2, 30: 0.7}, "BEZIER")
    api.bake()
    return root


def settle():
    while monitor.step(bpy.context) == 0:
        pass


@pytest.fixture
def switched_on(scene, root):
    scene.skidpad.bake.live_update = True
    settle()


def road():
    return bpy.data.objects["Road"]


def bend_a_handle(root):
    key = compat.fcurves(root)[0].keyframe_points[0]
    key.handle_right_type = "FREE"
    key.handle_right.y += 0.2


def dent_the_road(_root):
    road().data.vertices[7].co.z -= 0.5


EDITS = {
    "key": lambda root: key_intent(root, "steer", {20: 0.3}),
    "handle": bend_a_handle,
    "held intent": lambda root: setattr(root.skidpad.intent, "steer", 0.1),
    "field": lambda root: setattr(root.skidpad.axles[1], "spring_rate", 50_000),
    "root": lambda root: setattr(root, "location", (1, 0, 0)),
    "scale": lambda root: setattr(root, "scale", (1.1, 1.1, 1.1)),
    "hub": lambda root: setattr(root.skidpad.wheels[0].hub, "location", (0.9, -1.3, 0.35)),
    "ground moved": lambda _: setattr(road(), "location", (0, 0, -0.1)),
    "ground reshaped": dent_the_road,
    "ground hidden": lambda _: setattr(road(), "hide_render", True),
    "ground deleted": lambda _: bpy.data.objects.remove(road()),
    "gravity": lambda _: setattr(bpy.context.scene, "gravity", (0, 0, -5)),
    "range": lambda _: setattr(bpy.context.scene, "frame_end", 60),
    "subframes": lambda _: setattr(bpy.context.scene.skidpad.bake, "subframes", 1),
    "another vehicle": lambda _: base_car("Other", (9, 0, 0)),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_is_stale_until_live_update_bakes_it_once(scene, root, edit):
    settle()
    assert not monitor.status.stale
    edit(root)
    settle()
    assert monitor.status.stale and api.is_stale(root)
    scene.skidpad.bake.live_update = True
    settle()
    baked = latest_bake(root)[0]
    settle()
    assert not monitor.status.stale and not api.is_stale() and latest_bake(root)[0] is baked


def test_a_track_point_moved_in_edit_mode_rebakes(scene):
    scene.frame_end, track, root = 24, api.add_track("OVAL"), base_car()
    root.location = np.add(api.track_path(track).points[1], (0, 0, 0.1))
    scene.skidpad.bake.live_update = True
    settle()
    height = latest_bake(root)[0].recording.position[-1, 0, 2]
    bpy.context.view_layer.objects.active = track
    bpy.ops.object.mode_set(mode="EDIT")
    for point in (*track.data.splines[0].bezier_points, *track.data.splines[0].points):
        point.co.z -= 0.1
    settle()
    assert latest_bake(root)[0].recording.position[-1, 0, 2] == pytest.approx(height - 0.1, abs=0.02)
    assert bpy.context.mode == "EDIT_CURVE"


def test_every_declared_field_counts(root):
    stored = root.skidpad
    groups = {stored.controller: sim.ControllerSettings, stored.body: sim.BodySettings}
    for group, declaration in (groups | {stored.wheels[3]: sim.WheelSettings}).items():
        for spec in fields.specs(declaration):
            if type(spec.default) is float:
                before = getattr(group, spec.name)
                setattr(group, spec.name, before * 0.99 if before > max(spec.low, 0) else before + 0.01)
                assert api.is_stale(), spec.name
                setattr(group, spec.name, before)
    assert not api.is_stale()


def test_a_field_that_is_added_to_the_vehicle_counts():
    route = dataclasses.make_dataclass("Route", ["points"])
    later = dataclasses.make_dataclass("Later", [("route", object, None)], bases=(sim.Vehicle,))
    assert stamps.digest(later([], [], route=route([1.0]))) != stamps.digest(
        later([], [], route=route([2.0]))
    )


@pytest.mark.usefixtures("switched_on")
def test_what_is_no_edit_bakes_nothing(scene, root):
    baked = latest_bake(root)[0]
    for act in (
        lambda: scene.frame_set(30),
        lambda: root.select_set(True),
        lambda: road().hide_set(True),
        lambda: setattr(root, "name", "Renamed"),
        bpy.ops.object.camera_add,
        lambda: setattr(api.add_offset(root), "location", (0, 0, 1)),
        lambda: api.save_version(root),
    ):
        act()
        settle()
        assert latest_bake(root)[0] is baked and not api.is_stale()


@pytest.mark.parametrize("edited", [False, True])
def test_staleness_survives_the_file_and_opening_bakes_nothing(scene, root, tmp_path, edited):
    scene.skidpad.bake.live_update = True
    root.skidpad.intent.steer = 0.1 * edited
    scene.frame_set(17)
    before = all_keys()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    settle()
    assert api.is_stale() == monitor.status.stale == edited and all_keys() == before
    assert latest_bake(bpy.data.objects["Car"]) is None
    bpy.data.objects["Car"].skidpad.intent.steer = 0.3
    settle()
    assert not api.is_stale() and all_keys() != before


@pytest.mark.usefixtures("switched_on")
def test_an_error_is_shown_and_leaves_the_last_bake(root):
    before = all_keys()
    road().location.z = 0.5
    settle()
    assert "Car" in monitor.status.problem and monitor.status.stale and all_keys() == before
    road().location.z = -0.1
    settle()
    assert monitor.status == live.Status() and all_keys() != before


def edit_a_baked_key(root):
    compat.fcurves(root.skidpad.chassis).find("location", index=1).keyframe_points[9].co.y += 1


@pytest.mark.usefixtures("switched_on")
@pytest.mark.parametrize("edit", [edit_a_baked_key, lambda root: setattr(root, "scale", (1.13, 1.07, 1))])
def test_what_needs_more_than_new_keys_waits_for_bake(root, edit):
    edit(root)
    before, root.skidpad.intent.steer = all_keys(), 0.2
    settle()
    assert "press Bake" in monitor.status.problem and all_keys() == before
    baked = api.bake()
    settle()
    assert monitor.status == live.Status() and latest_bake(root)[0].recording is baked.recording


@pytest.mark.parametrize("edit", ["field", "root", "ground deleted"])
def test_a_large_scene_is_checked_in_turns_that_leave_it_as_it_was(scene, root, monkeypatch, edit):
    monkeypatch.setattr(live, "TURN", 0)
    monkeypatch.setattr(live, "MANY", 0)
    for frame in (1, 48):
        grounds.box(f"Crane {frame}", (1, 1, 1), (50, frame, 9)).keyframe_insert("location", frame=frame)
    api.bake()
    scene.frame_set(20)
    turns = 0
    while monitor.step(bpy.context) == 0:
        turns += 1
        assert scene.frame_current == 20 and not monitor.status.stale
    assert turns > 3
    for done in range(turns):  # an edit at any point of a check starts it over
        monitor.edited = True
        for _ in range(done):
            monitor.step(bpy.context)
    EDITS[edit](root)
    root.update_tag()
    settle()
    assert monitor.status.stale
    scene.skidpad.bake.live_update = True
    while monitor.step(bpy.context) < live.IDLE_SECONDS:
        pass
    assert not api.is_stale()


def test_a_road_alone_needs_no_visit_to_the_start_frame(scene):
    track = api.add_track("OVAL")
    assert not evaluation.stage_may_move(scene)
    track.keyframe_insert("location")
    assert evaluation.stage_may_move(scene)


def test_ground_that_moves_amid_a_flood_of_updates_is_noticed(scene, root, monkeypatch):
    monkeypatch.setattr(changes, "MOST_NOTED", 3)
    monkeypatch.setattr(following, "CHECK_COST", 1)
    track = api.add_track("OVAL")
    api.bake()
    scene.frame_set(2)
    assert changes.pending.noted <= 4
    corners = len(track.skidpad.track.road.data.vertices)
    track.scale = (2, 2, 2)
    scene.frame_set(3)
    assert len(track.skidpad.track.road.data.vertices) != corners and api.is_stale()


@pytest.mark.usefixtures("switched_on")
def test_a_long_bake_goes_in_slices_and_restarts_on_an_edit(scene, root, monkeypatch):
    monkeypatch.setattr(live, "TURN", 0)
    monkeypatch.setattr(live, "AT_ONCE", 0)
    before, scene.frame_end = all_keys(), 4000
    monitor.step(bpy.context)
    first = monitor.status.progress
    bpy.ops.object.empty_add()
    monitor.step(bpy.context)
    assert 0 < first < monitor.status.progress < 1 and all_keys() == before
    root.skidpad.intent.steer = 0.2
    root.update_tag()
    monitor.step(bpy.context)
    assert monitor.status.progress == first
    settle()
    sliced = latest_bake(root)[0].recording.position
    assert (api.bake().recording.position == sliced).all()


@pytest.mark.usefixtures("switched_on")
def test_clear_switch_and_lock_are_not_undone(root):
    api.save_version(root, "Straight")
    straight, root.skidpad.intent.steer = all_keys(), 0.2
    settle()
    api.switch_version(root, "Straight")
    settle()
    assert all_keys() == straight and monitor.status.stale
    api.lock_bake(root)
    root.skidpad.intent.steer = 0.3
    settle()
    assert all_keys() == straight and not monitor.status.problem
    api.lock_bake(root, False)
    api.clear_bake()
    settle()
    assert not compat.fcurves(root.skidpad.chassis)
    root.skidpad.intent.steer = 0.4
    settle()
    assert not api.is_stale()


@pytest.mark.usefixtures("switched_on")
def test_a_pose_that_is_not_keyed_yet_survives(scene, root):
    prop = grounds.box("Prop", location=(20, 0, 0))
    prop['a "dial"'] = 1.0
    for path in ("location", '["a \\"dial\\""]'):
        prop.keyframe_insert(path, frame=1)
    scene.frame_set(20)
    prop.location.z, prop['a "dial"'], root.skidpad.intent.throttle = 5, 2.0, -1
    root.skidpad.intent.steer = 0.2
    settle()
    assert api.drive_state(root).steer == pytest.approx(0.2)
    assert (prop.matrix_world.translation.z, prop['a "dial"'], root.skidpad.intent.throttle) == (5, 2, -1)


@pytest.mark.usefixtures("switched_on")
def test_a_driver_is_followed_even_one_that_reads_the_bake(root):
    dial = bpy.data.objects.new("Dial", None)
    bpy.context.scene.collection.objects.link(dial)
    driver = root.driver_add("skidpad.intent.steer").driver
    for name, source in (("dial", dial), ("car", root.skidpad.chassis)):
        variable = driver.variables.new()
        variable.name, variable.targets[0].id, variable.targets[0].data_path = name, source, "location[1]"
    driver.expression = "dial + car / 100"
    settle()
    dial.location.y = 0.5
    settle()
    baked = latest_bake(root)[0]
    settle()
    assert api.drive_state(root, 2).steer == pytest.approx(0.5, abs=0.01) and latest_bake(root)[0] is baked
