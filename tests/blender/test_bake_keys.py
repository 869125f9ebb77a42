"""A bake touches its own curves only, and a bake that fails touches nothing."""

import bpy
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, moving_parts, world_matrices
from mathutils import Matrix

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.bake import reading, release_vehicle, simulating, writing


@pytest.fixture
def root(scene):
    scene.frame_end = 48
    root = base_car()
    key_intent(root, "throttle", {1: 0, 12: 0.5})
    key_intent(root, "steer", {12: 0, 40: 0.5})
    return root


def test_bake_clear_bake_equals_a_fresh_bake_and_keeps_the_users_work(scene, root):
    chassis, hub = root.skidpad.chassis, root.skidpad.wheels[0].hub
    chassis["horn"] = 1.0
    chassis.keyframe_insert('["horn"]', frame=7)
    hub.keyframe_insert("rotation_euler", index=1, frame=3)
    hub.driver_add("empty_display_size").driver.expression = "frame"
    chassis.constraints.new("LIMIT_LOCATION")
    own, actions = all_keys(), set(bpy.data.actions)
    scene.frame_end = 1000
    api.bake()
    fresh = all_keys()
    scene.frame_end = 650
    assert api.bake().backups == []
    scene.frame_set(300)
    assert bpy.ops.skidpad.clear_bake() == {"FINISHED"}
    assert all_keys() == own and set(bpy.data.actions) == actions
    assert chassis.matrix_world == Matrix() and chassis["speed"] == 0
    assert hub.matrix_world == Matrix.Translation(hub.location)
    scene.frame_end = 1000
    api.bake()
    assert all_keys() == fresh and fresh.items() >= own.items()
    assert len(hub.animation_data.drivers) == len(chassis.constraints) == 1


def test_slices_give_the_same_keys(root):
    api.bake()
    whole = all_keys()
    run = simulating.Run(reading.read_shot(bpy.context), slice_steps=33)
    writing.write_bake(run.shot, run.recording(), run.simulation)
    assert all_keys() == whole


@pytest.mark.skipif(not compat.HAS_SLOTS, reason="actions have slots from Blender 4.4")
def test_the_users_slot_in_a_baked_action_stays(scene, root):
    api.bake()
    action = root.skidpad.chassis.animation_data.action
    lamp = bpy.data.objects.new("Lamp", None)
    scene.collection.objects.link(lamp)
    lamp.animation_data_create().action = action
    lamp.animation_data.action_slot = action.slots.new("OBJECT", "Lamp")
    lamp.keyframe_insert("location", frame=5)
    api.bake()
    assert root.skidpad.chassis.animation_data.action == action
    api.clear_bake()
    assert lamp.animation_data.action == action and len(compat.fcurves(lamp)) == 3


@pytest.mark.parametrize("replace", [lambda: api.bake().backups, api.clear_bake], ids=["bake", "clear"])
def test_edited_keys_are_kept_as_a_backup(scene, root, replace):
    api.bake()
    chassis = root.skidpad.chassis
    compat.fcurves(chassis).find("location", index=2).keyframe_points[20].co.y = 5
    (name,) = replace()
    assert world_matrices([chassis], [20])[0, 0, 2, 3] < 1
    assert replace() == []
    assert bpy.data.actions[name].use_fake_user
    chassis.animation_data.action = bpy.data.actions[name]
    assert world_matrices([chassis], [20])[0, 0, 2, 3] == 5


def test_keys_in_the_way_of_a_first_bake_are_kept_as_a_backup(root):
    root.skidpad.chassis.keyframe_insert("location", frame=5)
    assert api.bake().backups == ["Car Chassis Backup"]


@pytest.mark.parametrize("wheel", [None, 1])
def test_an_offset_acts_in_its_parts_space_and_survives(scene, root, wheel):
    root.rotation_euler.z, root.scale = 1, (1.2,) * 3
    api.bake()
    part = root.skidpad.chassis if wheel is None else root.skidpad.wheels[wheel].hub
    plain = world_matrices([part], [45])[0, 0]
    offset = api.add_offset(root, wheel)
    offset.location, offset.rotation_euler = (0.1, -0.3, 0.2), (0.1, 0.2, 0.3)
    offset.keyframe_insert("location", frame=45)
    api.clear_bake()
    api.bake()
    assert api.add_offset(root, wheel) == offset
    expected = plain @ np.array(offset.matrix_basis)
    assert world_matrices([part], [45])[0, 0] == pytest.approx(expected, abs=1e-4)
    name = offset.name
    release_vehicle(root)
    assert name not in bpy.data.objects and not part.constraints


def test_mode_and_selection_do_not_matter(scene, root):
    api.bake()
    expected = all_keys()
    api.clear_bake()
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    tyre = bpy.context.view_layer.objects.active = root.skidpad.wheels[0].spin.children[0]
    for obj in (tyre, camera):
        obj.select_set(True)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.skidpad.bake()
    assert all_keys() == expected
    assert (tyre.mode, bpy.context.object, set(bpy.context.selected_objects)) == (
        "EDIT",
        tyre,
        {tyre, camera},
    )


def test_a_bake_does_not_evaluate_the_body(scene, root):
    body = bpy.data.objects["Car Body"]
    body.modifiers.new("Smooth", "SUBSURF")
    root.parent = bpy.data.objects.new("Set", None)  # makes the bake visit its start frame
    scene.frame_set(20)
    reshaped = []

    def note(_scene, depsgraph):
        reshaped.extend(update.id.name for update in depsgraph.updates if update.is_updated_geometry)

    bpy.app.handlers.depsgraph_update_post.append(note)
    bpy.app.handlers.frame_change_post.append(note)
    api.bake()
    api.bake()
    api.clear_bake()
    assert body.name not in reshaped


def _key_nan(scene, root):
    compat.fcurves(root).find("skidpad.intent.steer").keyframe_points[1].co.y = float("nan")


def _copy_the_root_alone(scene, root):
    scene.collection.objects.link(root.copy())


def _start_late(scene, root):
    scene.skidpad.bake.start_frame = 500


def _last_for_hours(scene, root):
    scene.frame_end = 1_000_000


def _need_too_many_keys(scene, root):
    scene.frame_end, scene.skidpad.bake.subframes = 100_000, 15


def _carry_another(scene, root):
    base_car("Cargo", (0, 0, 3)).parent = root.skidpad.chassis


def _delete_a_hub(scene, root):
    scene.collection.objects.unlink(root.skidpad.wheels[3].hub)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (_key_nan, "Car: steer has a value that is not a number"),
        (_copy_the_root_alone, "Car.001 drives Car Chassis"),
        (_start_late, "Start Frame, 500"),
        (_last_for_hours, "the limit is 4 hours"),
        (_need_too_many_keys, "the limit is 40 million"),
        (_carry_another, "Cargo is parented to the vehicle Car"),
        (_delete_a_hub, "Rear Right: the hub was deleted"),
    ],
)
def test_a_refused_bake_leaves_the_previous_one(scene, root, spoil, message):
    api.bake()
    before = world_matrices(moving_parts(root), [10, 48])
    root.skidpad.start_speed = 9
    spoil(scene, root)
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.skidpad.bake()
    assert np.array_equal(world_matrices(moving_parts(root)[:4], [10, 48]), before[:, :4])


def test_a_nan_from_the_simulator_is_never_keyed(root):
    base_car("Second", (9, 0, 0))
    shot = reading.read_shot(bpy.context)
    run = simulating.Run(shot)
    recording = run.recording()
    recording.wheels["normal"][30, 7, 1] = np.nan
    before = all_keys()
    with pytest.raises(api.SkidpadError, match="Second: the simulation broke down at frame 31"):
        writing.write_bake(shot, recording, run.simulation)
    assert all_keys() == before


def test_an_empty_scene_says_why_it_cannot_bake():
    assert not bpy.ops.skidpad.bake.poll()
    with pytest.raises(api.SkidpadError, match="no vehicle"):
        api.bake()
