import json
import subprocess

import bpy
import numpy as np
import pytest
from cars import RADIUS, TRACK, WIDTH, all_keys, key_intent, path_of
from effect_scenes import (
    attribute,
    data_names,
    evaluated,
    locking_car,
    road,
    rolling_car,
    shown_points,
    shown_puffs,
)

from skidpad import api
from skidpad.scene.bake import latest
from skidpad.scene.ground.survey import survey


def test_a_gripping_tyre_leaves_nothing():
    road()
    root = rolling_car()
    key_intent(root, "steer", {10: 0, 30: 0.1})
    key_intent(root, "brake", {40: 0, 50: 0.3})
    marks, dust = api.add_skid_marks(root), api.add_dust(root)
    assert 0.2 < api.bake().recording.wheels["slip"].max() < 1
    assert not marks.data.polygons
    assert not len(shown_puffs(dust, 60)[0])


@pytest.mark.parametrize("fps", [24, 60])
def test_a_locked_tyre_leaves_a_mark_as_long_as_its_slide_and_as_wide_as_itself(scene, fps):
    road()
    root = locking_car()
    scene.render.fps, scene.frame_end = fps, 4 * fps
    api.bake()
    points = shown_points(api.add_skid_marks(root), scene.frame_end)
    rear, front = (root.skidpad.wheels[index].hub for index in (2, 0))
    left = points[points[:, 0] > 0]
    start, stop = path_of(rear, [20])[0, 1], path_of(front, [scene.frame_end])[0, 1]
    assert start - stop > 12
    assert left[:, 1].max() == pytest.approx(start, abs=0.1)
    assert left[:, 1].min() == pytest.approx(stop, abs=0.1)
    assert [left[:, 0].min(), left[:, 0].max()] == pytest.approx(
        [(TRACK - WIDTH) / 2, (TRACK + WIDTH) / 2], abs=0.005
    )
    assert (points[:, 2] > 0.004).all() and (points[:, 2] < 0.008).all()


def test_marks_appear_under_the_tyre_at_any_frame_in_any_order():
    road()
    root = locking_car()
    marks = api.add_skid_marks(root)
    api.bake()
    for frame in (50, 25.5, 38, 30):
        tip = shown_points(marks, frame)[:, 1].min()
        assert tip == pytest.approx(path_of(root.skidpad.wheels[0].hub, [frame])[0, 1], abs=0.65 * RADIUS)
    assert not len(shown_points(marks, 19))


def test_more_slip_is_darker():
    road()
    root = locking_car()
    marks = api.add_skid_marks(root)
    api.bake()
    locked = attribute(marks.data, "opacity").max()
    root.animation_data_clear()
    root.skidpad.intent.brake, root.skidpad.start_speed = 0, 25
    root.skidpad.controller.steer_speed_falloff = 0
    key_intent(root, "steer", {1: 0, 10: 0.6})
    slip = api.bake().recording.wheels["slip"].max()
    assert 1.5 < slip < 6
    assert 0.05 < attribute(marks.data, "opacity").max() < 0.9 * locked


def test_tracks_lie_on_bumpy_soft_ground(scene):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=160, y_subdivisions=160, size=80)
    ground = bpy.context.object
    for vertex in ground.data.vertices:
        vertex.co.z = 0.08 * np.sin(vertex.co.y * 1.3) * np.cos(vertex.co.x * 0.9)
    ground.skidpad.ground.surface = "DIRT"
    root = rolling_car(8, 70)
    marks = api.add_skid_marks(root)
    api.bake()
    faces = evaluated(marks, 70).data.polygons
    middles = [marks.matrix_world @ face.center for face in faces]
    heights = [middle.z - ground.ray_cast((*middle.xy, 5), (0, 0, -1))[1].z for middle in middles]
    assert len(faces) > 250 and min(heights) > 0.003 and max(heights) < 0.035
    root.skidpad.effects.marks.tracks = 0
    assert len(marks.data.polygons) < 100


def test_dust_keeps_to_its_threshold_and_ice_gives_no_smoke():
    ground = road("DIRT")
    root = rolling_car()
    dust = api.add_dust(root)
    assert (
        api.bake().recording.wheels["slip"].max()
        < 0.4
        == pytest.approx(root.skidpad.effects.dust.min_slip_for_dust)
    )
    assert not len(shown_puffs(dust, 40)[0])
    root.skidpad.effects.dust.min_slip_for_dust = 0
    plume = np.sort(shown_puffs(dust, 40)[0][:, 1])
    assert np.ptp(plume) > 15 and np.diff(plume).max() < 2

    root.skidpad.controller.anti_lock, root.skidpad.intent.brake = False, 1
    for surface, smokes in (("ICE", False), ("TARMAC", True)):
        ground.skidpad.ground.surface = surface
        root.skidpad.controller.brake_torque = 30_000
        api.bake()
        assert bool(len(shown_puffs(dust, 20)[0])) == smokes


def test_smoke_starts_at_the_slide_then_grows_drifts_and_clears():
    road()
    root = locking_car(last_frame=160)
    api.bake()
    dust = api.add_dust(root)
    assert not len(shown_puffs(dust, 19)[0])
    (young, small), (old, large) = shown_puffs(dust, 24), shown_puffs(dust, 70)
    assert np.linalg.norm(young - path_of(root.skidpad.chassis, [24]), axis=1).max() < 4
    assert large.mean() > 2 * small.mean() and old[:, 2].mean() > young[:, 2].mean()
    assert np.array_equal(shown_puffs(dust, 24)[0], young)
    assert not len(shown_puffs(dust, 159)[0])
    root.skidpad.effects.dust.wind = (3, 0, 0)
    assert shown_puffs(dust, 70)[0][:, 0].mean() > old[:, 0].mean() + 2


def test_every_effect_leaves_the_keys_the_ground_and_the_fit_alone():
    road()
    root = locking_car()
    api.bake()
    api.refit_collision(root)
    api.bake()
    keys, box = all_keys(), root.skidpad.body.box_size[:]
    for add in (bpy.ops.skidpad.add_lights, bpy.ops.skidpad.add_skid_marks, bpy.ops.skidpad.add_dust):
        assert add() == {"FINISHED"}
    api.flatten_tyres(root)
    assert not api.is_stale()
    bpy.context.scene.frame_set(60)
    api.bake()
    assert all_keys() == keys
    bpy.context.scene.frame_set(1)
    api.refit_collision(root)
    assert root.skidpad.body.box_size[:] == pytest.approx(box, abs=1e-4)
    marks = root.skidpad.effects.marks.object
    marks.parent = None
    bpy.context.scene.frame_set(60)
    assert marks.name not in [placement.name for placement in survey(bpy.context).ground.placements]


def test_marks_follow_a_moved_turned_and_scaled_root_at_any_unit_scale(scene):
    scene.unit_settings.scale_length = 0.01
    root = locking_car(location=(3000, -2000, 0))
    root.rotation_euler.z = 1.0
    marks = api.add_skid_marks(root)
    api.bake()
    hub = root.skidpad.wheels[0].hub
    for _ in range(2):
        gaps = np.linalg.norm((shown_points(marks, 90) - path_of(hub, [90]))[:, :2], axis=1)
        assert gaps.min() == pytest.approx(100 * WIDTH / 2, abs=2)
        root.location.x, root.rotation_euler.z = 0, -0.4


def test_marks_added_in_a_reopened_file_are_those_of_the_bake():
    road()
    root = locking_car()
    api.bake()
    fresh = shown_points(api.add_skid_marks(root), 90)
    api.remove_skid_marks(root)
    latest.forget()
    again = shown_points(api.add_skid_marks(root), 90)
    assert np.ptp(again, axis=0) == pytest.approx(np.ptp(fresh, axis=0), abs=0.05)


def test_clear_delete_and_unrig_leave_nothing_behind():
    road()
    root = locking_car()
    before = data_names()
    marks, dust = api.add_skid_marks(root), api.add_dust(root)
    api.bake()
    api.clear_bake()
    assert not marks.data.vertices and not dust.data.vertices
    bpy.context.scene.collection.objects.unlink(dust)
    api.bake()
    assert marks.data.polygons and root.skidpad.effects.dust.object is None
    api.add_lights(root)
    api.flatten_tyres(root)
    tyres = api.unrig(root)
    assert data_names() < before
    assert not any(obj.modifiers or (obj.animation_data and obj.animation_data.drivers) for obj in tyres)


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_gets_effects_of_its_own(linked):
    road()
    root = locking_car()
    marks = api.add_skid_marks(root)
    api.add_lights(root)
    api.bake()
    bpy.context.view_layer.objects.active = root
    bpy.ops.skidpad.select_parts()
    bpy.ops.object.duplicate(linked=linked)
    twin = bpy.context.object
    twin.location.x, twin.skidpad.start_speed = 10, 8
    api.bake()
    api.set_lights(twin, "OFF")
    own, other = (shown_points(obj, 90) for obj in (marks, twin.skidpad.effects.marks.object))
    assert np.ptp(own[:, 1]) > 2 * np.ptp(other[:, 1]) > 0 and other[:, 0].min() > 8 > own[:, 0].max()
    beams = [next(o for o in api.lamps(car, "HEADLIGHTS") if o.type == "LIGHT") for car in (root, twin)]
    assert [evaluated(beam, 5).data.energy > 0 for beam in beams] == [True, False]


def test_tyres_flatten_with_their_load_and_stay_on_the_ground():
    road()
    root = locking_car()
    api.bake()
    tyres = [root.skidpad.wheels[index].spin.children[0] for index in (0, 2)]
    round_heights = [np.ptp(shown_points(tyre, 35)[:, 2]) for tyre in tyres]
    api.flatten_tyres(root)
    losses = []
    for index, tyre, height in zip((0, 2), tyres, round_heights, strict=True):
        points = shown_points(tyre, 35)
        share = api.wheel_telemetry(root, index).load / (root.skidpad.body.mass * 9.81 / 4)
        losses.append(height - np.ptp(points[:, 2]))
        assert losses[-1] == pytest.approx(0.05 * RADIUS * share, abs=0.003)
        assert abs(points[:, 2].min()) < 0.003 and np.ptp(points[:, 0]) > WIDTH + losses[-1]
    assert losses[0] > 1.5 * losses[1]
    api.flatten_tyres(root, False)
    assert not any(tyre.modifiers for tyre in tyres) and not bpy.data.node_groups


def test_puffs_age_slowly_in_slow_motion(scene):
    road()
    root = locking_car()
    dust = api.add_dust(root)
    api.bake()
    centres, radii = shown_puffs(dust, 41)
    scene.skidpad.time_scale, scene.frame_end = 0.25, 200
    api.bake()
    slow_centres, slow_radii = shown_puffs(dust, 161)
    assert len(slow_radii) == pytest.approx(len(radii), rel=0.1)
    assert slow_radii.mean() == pytest.approx(radii.mean(), rel=0.1)
    assert slow_centres.mean(axis=0) == pytest.approx(centres.mean(axis=0), abs=0.5)


def test_a_tank_leaves_tracks_as_wide_as_its_belts_and_no_darker_than_a_tyre():
    road("DIRT")
    root = api.add_vehicle("TANK")
    root.skidpad.start_speed, root.skidpad.intent.throttle, bpy.context.scene.frame_end = 5, 0.2, 30
    marks = api.add_skid_marks(root)
    api.bake()
    points = shown_points(marks, 30)
    assert np.ptp(points[points[:, 0] > 0, 0]) == pytest.approx(root.skidpad.wheels[0].width, abs=0.03)
    assert 0.05 < np.median(attribute(marks.data, "opacity")) < 0.25


PLAYER = """
import bpy, json, sys
shown = []
for frame in (5, 40):
    bpy.context.scene.frame_set(frame)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    get = lambda name: bpy.data.objects[name].evaluated_get(depsgraph).data
    drawn = (each.object for each in depsgraph.object_instances)
    puffs = sum(len(obj.data.points) for obj in drawn if obj.type == "POINTCLOUD")
    lamps = [get(f"Car {name} L").energy for name in ("Headlight", "Tail Light")]
    width = max(vertex.co.x for vertex in get(bpy.data.objects["Car"]["tyre"]).vertices)
    shown.append([len(get("Car Skid Marks").polygons), puffs, *lamps, width])
open(sys.argv[-1], "w").write(json.dumps([hasattr(bpy.types.Object, "skidpad"), shown]))
"""


@pytest.mark.skipif(not bpy.app.binary_path, reason="needs Blender as a program")
def test_every_effect_plays_without_skidpad(tmp_path):
    road()
    root = locking_car()
    for add in (api.add_lights, api.add_skid_marks, api.add_dust, api.flatten_tyres):
        add(root)
    api.set_lights(root, "OFF", frame=1)
    api.set_lights(root, "MAIN", frame=30)
    api.bake()
    root["tyre"] = root.skidpad.wheels[0].spin.children[0].name
    stored, blend, result = root.skidpad.effects, str(tmp_path / "shot.blend"), tmp_path / "played.json"
    faces, puffs = (
        len(evaluated(stored.marks.object, 40).data.polygons),
        shown_puffs(stored.dust.object, 40)[1],
    )
    bpy.context.scene.frame_set(1)
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    command = [bpy.app.binary_path, "-b", "--factory-startup", "--disable-autoexec", blend]
    subprocess.run([*command, "--python-expr", PLAYER, "--", result], check=True, capture_output=True)
    has_skidpad, (before, during) = json.loads(result.read_text())
    assert not has_skidpad and before[:4] == [0, 0, 0, 0] and during[:2] == [faces, len(puffs)]
    assert min(during[:4]) > 0 and during[4] > before[4] > WIDTH / 2
