"""Cameras in a scene: their keys, their cuts, their lifetime, and a live drive."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from cars import all_keys, base_car, key_intent, path_of, world_matrices
from mathutils import Vector

from skidpad import api
from skidpad.scene import compat, keyframes
from skidpad.scene.bake import drives, latest
from skidpad.scene.cameras import filming, logs
from skidpad.scene.cameras.live import LiveCameras, use_log

KINDS = ("CHASE", "BONNET", "WHEEL", "TRACKSIDE")


@pytest.fixture
def car(scene):
    scene.frame_end = 96
    root = base_car()
    root.skidpad.start_speed = 12
    key_intent(root, "throttle", {1: 1})
    key_intent(root, "steer", {20: 0, 40: 0.6})
    return root


def cuts(scene):
    return sorted((marker.frame, marker.camera.name) for marker in scene.timeline_markers if marker.camera)


def users_camera(scene):
    camera = bpy.data.objects.new("Mine", bpy.data.cameras.new("Mine"))
    scene.collection.objects.link(camera)
    return camera


@pytest.mark.parametrize("metres", [1, 0.01])
def test_blender_sees_the_whole_car_through_chase_and_trackside(scene, car, metres):
    scene.unit_settings.scale_length, body = metres, bpy.data.objects["Car Body"]
    cameras = [api.add_camera(car, kind) for kind in ("CHASE", "TRACKSIDE")]
    car.scale = [1 / metres] * 3
    api.bake()
    for frame in range(1, 97, 5):
        scene.frame_set(frame)
        for camera in cameras:
            seen = camera.evaluated_get(bpy.context.evaluated_depsgraph_get())
            points = np.array(
                [world_to_camera_view(scene, seen, body.matrix_world @ Vector(c)) for c in body.bound_box]
            )
            assert points[:, :2].min() > 0 and points[:, :2].max() < 1 and points[:, 2].min() > 0
            assert np.ptp(points[:, 1]) > 0.15


def test_cameras_change_no_key_and_are_the_same_added_early_late_or_reopened(car, tmp_path):
    api.bake()
    plain = all_keys()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    for kind in KINDS:
        api.add_camera(car, kind)
    late = all_keys()
    assert not api.is_stale() and plain.items() < late.items()
    assert not api.bake().warnings and all_keys() == late
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    for kind in KINDS:
        api.add_camera(bpy.data.objects["Car"], kind)
    for name, keys in all_keys().items():
        assert np.allclose(keys, late[name], atol=2e-3), name


def test_a_field_films_again_at_once(car):
    api.bake()
    camera = api.add_camera(car)
    before = path_of(camera, [1])[0]
    camera.data.skidpad.chase.distance += 3
    assert path_of(camera, [1])[0] - before == pytest.approx((0, 3, 0), abs=0.05)
    camera.parent = car
    camera.data.skidpad.chase.height = 3
    assert "has a parent" in filming.problems[camera.data.session_uid]
    assert "has a parent" in api.bake().warnings[0]
    camera.parent = None
    api.refit_camera(camera)
    assert path_of(camera, [1])[0] == pytest.approx(before)


def test_an_offset_survives_and_edited_keys_are_backed_up(car):
    camera = api.add_camera(car)
    api.bake()
    plain = world_matrices([camera], [30])[0, 0]
    offset = api.add_camera_offset(camera)
    offset.location.x = 1
    offset.keyframe_insert("location", frame=30)
    compat.fcurves(camera)[0].keyframe_points[30].co.y += 5
    assert "kept in the action" in api.bake().warnings[0]
    assert path_of(camera, [30])[0] == pytest.approx(plain[:3, 3] + plain[:3, 0], abs=1e-4)


def test_switching_cycles_and_leaves_the_users_markers_alone(scene, car):
    mine = users_camera(scene)
    scene.timeline_markers.new("Mine", frame=80).camera = mine
    scene.timeline_markers.new("Note", frame=20)
    chase, bonnet = (api.add_camera(car, kind) for kind in KINDS[:2])
    assert [api.switch_camera(car, frame) for frame in (20, 40, 60)] == [chase, bonnet, chase]
    with pytest.raises(api.SkidpadError, match="Mine already switches"):
        api.cut_to_camera(car, chase, 80)
    next(marker for marker in scene.timeline_markers if marker.frame == 40).frame = 45
    api.bake()
    assert cuts(scene) == [(1, "Mine"), (20, chase.name), (45, bonnet.name), (60, chase.name), (80, "Mine")]
    scene.frame_set(50)
    assert scene.camera == bonnet
    api.remove_camera(car, bonnet)
    assert [frame for frame, _ in cuts(scene)] == [1, 20, 60, 80]
    api.clear_cuts(car)
    assert sorted(marker.name for marker in scene.timeline_markers) == ["Mine", "Note"]


def test_clear_and_unrig_leave_nothing_behind(scene, car):
    mine, cameras = users_camera(scene), [api.add_camera(car, kind) for kind in KINDS]
    api.list_camera(car, mine)
    api.add_camera_offset(cameras[0])
    api.switch_camera(car, 10)
    api.bake()
    start = path_of(cameras[3], [1])
    scene.frame_set(60)
    api.clear_bake()
    assert not any(map(keyframes.is_baked, cameras)) and path_of(cameras[3], [9]) == pytest.approx(start)
    api.bake()
    api.unrig(car)
    assert [data.name for data in bpy.data.cameras] == ["Mine"] and not scene.timeline_markers
    assert not [obj for obj in bpy.data.objects if obj.type == "EMPTY"]
    assert not [action for action in bpy.data.actions if "Bake" in action.name]


def test_deleted_and_duplicated_cameras(scene, car):
    chase, wheel = (api.add_camera(car, kind) for kind in ("CHASE", "WHEEL"))
    api.bake()
    copy = chase.copy()
    copy.data = chase.data.copy()
    scene.collection.objects.link(copy)
    copy.data.skidpad.chase.height += 2
    wheel.users_collection[0].objects.unlink(wheel)
    assert not api.bake().warnings
    assert api.vehicle_cameras(car) == [chase, copy]
    assert path_of(copy, [40])[0] - path_of(chase, [40])[0] == pytest.approx((0, 0, 2), abs=0.05)


def test_cameras_follow_a_switch_of_version(car):
    camera = api.add_camera(car)
    api.bake()
    first, name = path_of(camera, [90]), api.save_version(car)
    car.skidpad.start_speed = 0
    api.bake()
    api.switch_version(car, name)
    assert path_of(camera, [90]) == pytest.approx(first, abs=0.02)


def test_a_live_drive_is_baked_as_it_was_seen(scene, car):
    chase, bonnet = (api.add_camera(car, kind) for kind in KINDS[:2])
    car.skidpad.film.active_camera = 0
    simulation, intent = api.simulation(), api.keyed_intent()
    live, seen = LiveCameras(car, simulation, 0), {}
    for tick in range(1, 181):
        if tick == 50:
            live.look(200, -40)
            live.zoom(2)
        if tick == 120:
            live.switch()
        live.update(simulation.run([tick / 60], intent), 1 / 60)
        seen[1 + tick * 0.4] = np.array(live.matrix)
    assert live.name == bonnet.name
    api.bake()
    use_log(car, live.log())
    car.skidpad.controller.control_source = "TAKE"
    assert not drives.refresh(car)
    assert cuts(scene) == [(1, chase.name), (49, bonnet.name)]
    for camera, frame in ((chase, 11), (chase, 25), (chase, 45), (bonnet, 61)):
        assert np.abs(world_matrices([camera], [frame])[0, 0] - seen[frame]).max() < 0.05
    car.skidpad.controller.control_source = "KEYS"
    punched = LiveCameras(car, api.simulation(), 0, live.log())
    assert len(logs.read(punched.log(), "Car").switches) == 1
    api.bake()
    assert not cuts(scene)


def test_a_takes_cuts_come_with_it_and_follow_a_ramp(scene, car):
    chase, wheel = (api.add_camera(car, kind) for kind in ("CHASE", "WHEEL"))
    car.skidpad.film.active_camera = 0
    for switches in (True, False):
        drive = api.begin_drive(car)
        for tick in range(30):
            if switches and tick == 20:
                drive.cameras.switch()
            drive.set_intent(throttle=1, steer=0.25)
            drive.advance(0.1)
            drive.cameras.update(drive.simulation.now(), 0.1)
        api.end_drive()
    assert not cuts(scene)
    api.switch_take(car, 0)
    assert cuts(scene) == [(1, chase.name), (49, wheel.name)]
    before = path_of(wheel, [49])
    scene.skidpad.time_scale, scene.frame_end = 0.5, 140
    api.bake()
    assert cuts(scene) == [(1, chase.name), (97, wheel.name)]
    assert path_of(wheel, [97]) == pytest.approx(before, abs=0.002)


def test_a_trailer_refits_only_an_untouched_camera(scene):
    scene.frame_end = 5
    tractor = api.add_vehicle("SEMI_TRACTOR")
    untouched, tuned = (api.add_camera(tractor).data.skidpad.chase for _ in range(2))
    tuned.height, distance = 9, tuned.distance
    api.hitch(api.add_vehicle("SEMI_TRAILER"), tractor)
    api.bake()
    assert untouched.distance > distance + 5 and (tuned.height, tuned.distance) == (9, distance)


def test_the_buttons(scene, car):
    bpy.context.view_layer.update()
    bpy.context.view_layer.objects.active, buttons = car, bpy.ops.skidpad
    assert not buttons.cut_to_camera.poll()
    for kind in KINDS[:2]:
        buttons.add_camera(kind=kind)
    buttons.move_camera(step=-1)
    bonnet, chase = api.vehicle_cameras(car)
    bpy.context.view_layer.objects.active = chase
    buttons.view_camera(index=1)
    scene.frame_set(30)
    for button in (
        buttons.switch_camera,
        buttons.add_camera_offset,
        buttons.refit_camera,
        buttons.add_speed_ramp,
    ):
        assert button() == {"FINISHED"}
    assert cuts(scene) == [(1, chase.name), (30, bonnet.name)] and scene.frame_end > 96
    buttons.remove_camera()
    assert api.vehicle_cameras(car) == [bonnet] and bpy.context.object == car


def test_a_vehicle_with_no_cameras_drives_with_one_of_each_kind(car):
    live, names = LiveCameras(car, api.simulation(), 0), []
    for _ in range(5):
        names.append(live.name)
        live.switch()
    assert names == ["Chase", "Bonnet", "Wheel", "Trackside", "Chase"] and not bpy.data.cameras


def test_bad_input_changes_nothing(scene, car):
    latest.forget()
    for call, words in (
        (lambda: api.add_camera(car, "DRONE"), "kind must be"),
        (lambda: api.switch_camera(car), "has no cameras"),
        (lambda: api.cut_to_camera(car, car), "not a camera"),
        (lambda: use_log(car, "{"), "damaged"),
        (lambda: use_log(car, '{"version": 2}'), "newer"),
    ):
        with pytest.raises(api.SkidpadError, match=words):
            call()
    assert not (bpy.data.cameras or scene.timeline_markers or car.skidpad.film.take_log)
