"""Locks, versions, and re-baking from a frame."""

import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, moving_parts, path_of, world_matrices

from skidpad import api, sim
from skidpad.scene import compat
from skidpad.scene.bake.latest import latest_bake
from skidpad.scene.properties import declared
from skidpad.scene.vehicles import roots_in
from skidpad.sim.drivetrain.presets import with_preset

JOIN = 60


@pytest.fixture
def root(scene):
    """A baked car that weaves over bumps."""
    scene.frame_end = 120
    road = grounds.grid(size=160, cuts=80)
    for vertex in road.data.vertices:
        vertex.co.z = 0.08 * np.sin(vertex.co.x / 1.3) * np.sin(vertex.co.y / 1.7)
    root = base_car()
    key_intent(root, "throttle", {1: 0.6, 70: 0.3})
    key_intent(root, "steer", {10: 0, 50: 0.3, 100: -0.3})
    api.bake()
    return root


def reopened(tmp_path):
    path = str(tmp_path / "shot.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.open_mainfile(filepath=path)
    return bpy.data.objects["Car"]


def keys_of(root, until=np.inf):
    names = {part.name for part in root.children_recursive}
    return {name: [k for k in keys if k[0] <= until] for name, keys in all_keys().items() if name[0] in names}


def jolts(root, frames):
    """The largest second difference of any part's world matrix, at each frame but the ends."""
    parts = [root.skidpad.chassis, *(wheel.hub for wheel in root.skidpad.wheels)]
    return np.abs(np.diff(world_matrices(parts, frames), 2, axis=0)).max(axis=(1, 2, 3))


def steer_the_other_way(root):
    key_intent(root, "steer", {10: -0.4, 50: -0.4})


def change_the_fields(root):
    root.skidpad.body.mass *= 1.3
    root.skidpad.body.centre_of_mass[1] += 0.2
    root.skidpad.controller.top_speed *= 0.6


def lower_the_ground(_root):
    bpy.data.objects["Road"].location.z = -0.04


@pytest.mark.parametrize("telemetry", [True, False])
@pytest.mark.parametrize("edit", [steer_the_other_way, change_the_fields, lower_the_ground])
def test_a_rebake_keeps_what_came_before_and_has_no_jump(root, tmp_path, edit, telemetry):
    root.skidpad.bake.key_telemetry = telemetry
    api.bake()
    root = reopened(tmp_path)
    kept, frames = keys_of(root, JOIN), range(JOIN - 1, JOIN + 2)
    played, end = (
        world_matrices(moving_parts(root), np.arange(1, JOIN, 2.5)),
        path_of(root.skidpad.chassis, [120]),
    )
    edit(root)
    assert api.bake(from_frame=JOIN).backups == []
    now = keys_of(root, JOIN)
    assert all(now[name][: len(keys)] == keys for name, keys in kept.items())
    assert np.array_equal(world_matrices(moving_parts(root), np.arange(1, JOIN, 2.5)), played)
    assert np.linalg.norm(path_of(root.skidpad.chassis, [120]) - end) > 0.02
    # 1 g changes a frame's step by 0.017 m.
    assert np.abs(np.diff(path_of(root.skidpad.chassis, frames), 2, axis=0)).max() < 0.017
    assert jolts(root, frames)[0] < 0.1
    turns = np.diff([compat.fcurves(root.skidpad.wheels[0].spin)[0].evaluate(frame) for frame in frames])
    assert turns[1] == pytest.approx(turns[0], rel=0.1)
    assert not api.is_stale()


@pytest.mark.parametrize("seed", range(4))
def test_a_rebake_with_nothing_changed_gives_the_same_drive(scene, root, seed):
    random, stored = np.random.default_rng(seed), scene.skidpad.bake
    scene.render.fps, stored.subframes, stored.pre_roll = (24, 25, 30, 60)[seed], seed % 3, 7 * (seed % 2)
    root.rotation_euler.z, root.skidpad.start_speed = random.uniform(-3, 3), random.uniform(0, 5)
    api.bake()
    before, frame = path_of(root.skidpad.chassis, range(1, 121, 7)), int(random.integers(1, 121))
    api.bake(from_frame=frame)
    assert path_of(root.skidpad.chassis, range(1, 121, 7)) == pytest.approx(before, abs=0.01)


@pytest.mark.parametrize("drive", ["AUTOMATIC", "MANUAL", "ARCADE"])
def test_a_rebake_goes_on_in_the_same_gear_at_the_same_revs(scene, drive):
    scene.frame_end, root = 240, base_car()
    controller = root.skidpad.controller
    declared.write(controller, with_preset(declared.read(controller, sim.ControllerSettings), "V6"))
    setattr(controller, "handling" if drive == "ARCADE" else "transmission", drive)
    key_intent(root, "gear", {1: 1, 60: 2, 140: 3}, "CONSTANT")
    key_intent(root, "throttle", {1: 1, 150: 1, 200: 0.4})
    key_intent(root, "steer", {100: 0, 200: 0.1})
    before, after = api.bake().recording, api.bake(from_frame=170).recording
    assert drive == "ARCADE" or before.drive["gear"][170] > 1
    assert (after.drive["gear"][170:] == before.drive["gear"][170:]).all()
    assert after.drive["rpm"][170] == pytest.approx(before.drive["rpm"][170], rel=0.01)
    assert after.position == pytest.approx(before.position, abs=0.05)


def test_a_rebake_in_the_air_flies_on_and_lands_on_the_same_floor(scene):
    scene.frame_end, root = 72, base_car()
    root.skidpad.start_speed = 12
    grounds.box("Ramp", (6, 6, 0.1), (0, -9, 0.55)).rotation_euler.x = -0.22
    api.bake()
    before = path_of(root.skidpad.chassis, range(1, 73))
    assert before[:, 2].max() > 1
    api.bake(from_frame=int(before[:, 2].argmax()) + 1)
    assert path_of(root.skidpad.chassis, range(1, 73)) == pytest.approx(before, abs=0.05)


def test_edited_keys_before_the_frame_keep_their_shape(root):
    curve = compat.fcurves(root.skidpad.chassis).find("location", index=2)
    key = curve.keyframe_points[20]
    key.interpolation, key.handle_right_type, key.co.y = "BEZIER", "FREE", 0.1
    key.handle_right = (20.4, 0.3)
    before = [curve.evaluate(frame) for frame in np.arange(18, 23, 0.25)]
    assert len(api.bake(from_frame=JOIN).backups) == 1
    assert [curve.evaluate(frame) for frame in np.arange(18, 23, 0.25)] == before


def test_a_parked_car_stays_parked_up_to_the_frame(scene):
    scene.frame_end, root = 120, base_car()
    api.bake()
    root.skidpad.intent.throttle = 1
    scene.skidpad.bake.use_from_frame, scene.skidpad.bake.from_frame = True, JOIN
    bpy.ops.skidpad.bake()
    along = path_of(root.skidpad.chassis, [1, 30, JOIN, JOIN + 1, 120])[:, 1]
    assert along[0] == along[1] == along[2] and abs(along[3] - along[2]) < 0.02 and along[4] < -5
    assert api.drive_state(root, 30).throttle == 0 and api.drive_state(root, JOIN + 1).throttle == 1


def test_a_rebake_that_cannot_be_done_changes_nothing(root):
    before = all_keys()
    for frame, message in ((0, "frames 1 to 120"), (121, "frames 1 to 120"), (2.5, "whole number")):
        with pytest.raises(api.SkidpadError, match=message):
            api.bake(from_frame=frame)
    grounds.box("Hill", (8, 8, 1), path_of(root.skidpad.chassis, [100])[0])
    with pytest.raises(api.SkidpadError, match=r"Car is inside the ground \(Hill\) at frame 100"):
        api.bake(from_frame=100)
    assert all_keys() == before


def test_bake_and_clear_leave_a_locked_vehicle_alone(root):
    api.lock_bake(root)
    before = keys_of(root)
    change_the_fields(root)
    for act in (api.bake, api.clear_bake, lambda: api.unrig(root)):
        with pytest.raises(api.SkidpadError, match="Car is locked"):
            act()
    other = base_car("Other", (30, 0, 0.1))
    assert api.bake().locked == [root] and not api.is_stale()
    api.clear_bake()
    assert keys_of(root) == before and not keys_of(other)
    api.lock_bake(root, False)
    assert api.is_stale(root)


def test_others_hit_a_locked_vehicle_where_its_keys_put_it(scene):
    scene.frame_end, root = 96, base_car()
    root.skidpad.intent.throttle = 0.6
    api.bake()
    api.lock_bake(root)
    root.skidpad.intent.throttle = -1
    other = base_car("Other", (0, -12, 0))
    api.bake()
    ahead = (
        path_of(root.skidpad.chassis, range(1, 97))[:, 1] - path_of(other.skidpad.chassis, range(1, 97))[:, 1]
    )
    assert ahead.min() > 3.9 and path_of(other.skidpad.chassis, [96])[0, 1] < -20


def test_locking_one_vehicle_does_not_make_another_stale(root):
    base_car("Other", (30, 0, 0.1))
    api.bake()
    api.lock_bake(root)
    change_the_fields(root)
    assert not api.is_stale()


def test_versions_switch_exactly_and_survive_the_file(root, tmp_path):
    key = compat.fcurves(root.skidpad.chassis).find("location", index=2).keyframe_points[20]
    key.interpolation, key.easing, key.co.y = "BOUNCE", "EASE_IN", 0.2
    frames = np.arange(15, 25, 0.3)
    first, played = keys_of(root), world_matrices(moving_parts(root), frames)
    assert api.save_version(root) == "Version 1"
    api.rename_version(root, 0, 'Wide "A"')
    change_the_fields(root)
    root.skidpad.bake.key_telemetry = False
    api.bake()
    second, root = keys_of(root), reopened(tmp_path)
    assert api.switch_version(root, 'Wide "A"') == ["Unsaved 1"]
    assert keys_of(root) == first and api.is_stale() and latest_bake(root) is None
    assert np.array_equal(world_matrices(moving_parts(root), frames), played)
    assert api.switch_version(root, "Unsaved 1") == []
    assert keys_of(root) == second and not api.is_stale()
    api.remove_version(root, 1)
    assert api.bake_versions(root) == ['Wide "A"'] and keys_of(root) == second


def test_a_duplicate_shares_no_version(scene, root):
    api.save_version(root, "Good")
    before = keys_of(root)
    for obj in scene.objects:
        obj.select_set(obj.name != "Road")
    bpy.ops.object.duplicate(linked=True)
    copy = next(other for other in roots_in(scene) if other != root)
    copy.location.x, copy.skidpad.intent.brake = 30, 1
    api.lock_bake(root)
    api.bake()
    api.save_version(copy, "Parked")
    api.switch_version(copy, "Parked")
    api.remove_version(copy, "Good")
    assert api.bake_versions(root) == ["Good"] and keys_of(root) == before


def test_a_version_that_cannot_be_used_changes_nothing(root):
    api.save_version(root, "Good")
    before, entry = all_keys(), root.skidpad.bake.versions[0]

    def refuses(message, act=lambda: api.switch_version(root, "Good")):
        with pytest.raises(api.SkidpadError, match=message):
            act()
        assert all_keys() == before and api.bake_versions(root) == ["Good"]

    refuses("already has", lambda: api.save_version(root, "Good"))
    refuses("needs a name", lambda: api.rename_version(root, 0, " "))
    refuses("no version 'Best'; it has Good", lambda: api.switch_version(root, "Best"))
    entry.packed = entry.packed[:4000]
    refuses("damaged")
    entry.format_version += 1
    refuses("newer Skidpad")
    api.lock_bake(root)
    refuses("locked")
