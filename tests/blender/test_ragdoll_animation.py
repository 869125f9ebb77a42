"""Ragdolls that follow an animation, keep to limits, and pass through files and live drives."""

import math

import bpy
import numpy as np
import pytest
from cars import base_car, key_intent
from characters import MODELS, bodies_of, character, doll_of, figure, heads, sample_path, stage
from glb import Glb

from skidpad import api
from skidpad.scene.importers import all_blocks


def bends(obj, limb, frames):
    """Degrees that a limb is off the line of its parent, the way that it should fold."""
    bone, above = obj.pose.bones[limb.bone], obj.pose.bones[limb.parent.bone]
    bpy.context.scene.frame_set(1)
    to_armature = np.linalg.inv(np.array(obj.matrix_world)[:3, :3])
    _, along, way = (to_armature @ limb.frame()[:3, :3]).T
    found, straight = [], to_armature @ (limb.parent.tail - limb.parent.head)
    for frame in frames:
        bpy.context.scene.frame_set(frame)
        own, other = (np.array(b.matrix @ b.bone.matrix_local.inverted())[:3, :3] for b in (bone, above))
        turned = np.linalg.inv(other) @ own @ along
        found.append(math.atan2(turned @ way, turned @ along) - math.atan2(straight @ way, straight @ along))
    return np.degrees(found)


def waving():
    """A figure whose forearm goes up and down in frames 1 to 21."""
    obj = figure((0, 0, 0.2))
    bone = obj.pose.bones["Bone.007"]
    bone.rotation_mode = "XYZ"
    for frame, angle in ((1, 0), (11, 1), (21, 0)):
        bone.rotation_euler.x = angle
        bone.keyframe_insert("rotation_euler", frame=frame)
    return obj, bone


def tail(bone, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(bone.id_data.matrix_world @ bone.tail)


@pytest.mark.parametrize("name", MODELS)
def test_powered_a_sample_holds_its_animation_and_recovers_from_a_shove(name):
    obj = character(name)
    for action in (action for action in bpy.data.actions if action.name.endswith("|Run")):
        obj.animation_data.action = action  # in place of one that stands still
        if hasattr(action, "slots"):
            obj.animation_data.action_slot = action.slots[0]
    stage(72)
    bpy.context.object.location.z = -1
    api.add_ragdoll(obj, "KINEMATIC").skidpad.ragdoll.loop = True
    limbs = doll_of().limbs
    names, frames = [limb.bone for limb in limbs], range(1, 73)
    api.bake()
    wanted = np.array([heads(obj, frame, names) for frame in frames])
    size = np.ptp(wanted[0], axis=0).max()
    assert np.ptp(wanted, axis=0).max() > 0.2 * size

    def errors():
        api.bake()
        return (
            np.linalg.norm([heads(obj, frame, names) for frame in frames] - wanted, axis=2).max(axis=1) / size
        )

    obj.skidpad.ragdoll.mode = "POWERED"
    held = errors()
    top = wanted[4, wanted[4, :, 2].argmax()]
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.1 * size, location=np.add(top, (0, -1.2 * size, 0.15)))
    api.make_props(bpy.context.object, "SPHERE", mass=30, start_velocity=(0, 6 * size, 0))
    shoved = errors()
    assert held.max() < 0.02
    assert shoved[:24].max() > 0.06
    assert np.abs(shoved - held)[-12:].max() < 0.005


@pytest.mark.parametrize("name", ["", *MODELS])
def test_knees_and_elbows_bend_one_way(name):
    obj = character(name)
    stage(60)
    api.add_ragdoll(obj)
    doll = doll_of()
    api.bake()
    hinges = [limb for limb in doll.limbs if limb.bend is not None]
    angles = np.array([bends(obj, limb, range(1, 61)) for limb in hinges])
    assert angles.min() > -3 and angles.max() < 138
    assert angles.max() > 30


@pytest.mark.parametrize("mode", ["KINEMATIC", "POWERED"])
def test_the_tracked_animation_has_a_speed_and_loops(mode):
    obj, bone = waving()
    stage(48)
    down, up = tail(bone, 1), tail(bone, 11)
    stored = api.add_ragdoll(obj, mode).skidpad.ragdoll
    obj.keyframe_insert("skidpad.ragdoll.mode", frame=40)  # which is no part of the cycle
    stored.speed = 2
    api.bake()
    assert np.linalg.norm(up - down) > 0.2
    assert np.allclose([tail(bone, frame) for frame in (6, 11, 16)], [up, down, down], atol=0.02)
    stored.loop = True
    assert api.is_stale()
    api.bake()
    assert np.allclose([tail(bone, frame) for frame in (16, 21, 46)], [up, down, up], atol=0.02)


def test_an_override_beats_the_default_which_beats_the_preset():
    obj = figure()
    obj.data.bones["Bone.002"].name = "mixamorig:Head"
    api.add_ragdoll(obj)
    stage(2)

    def limits(bone):
        joint = next(joint for joint in bodies_of(doll_of()).joints if joint.name.endswith(bone))
        return np.degrees([joint.high[2], joint.high[0], joint.low[1], joint.high[1]])

    assert limits("Head") == pytest.approx([30, 40, -45, 45])
    api.set_ragdoll_limits(obj, normal_cone=math.radians(10), max_twist=math.radians(5))
    api.set_ragdoll_limits(obj, "mixamorig:Head", max_twist=math.radians(60))
    assert limits("Head") == pytest.approx([10, 40, -45, 60])
    assert limits("Bone.001") == pytest.approx([10, 45, -20, 5])
    bpy.context.view_layer.objects.active = obj
    bpy.ops.skidpad.remove_bone_limits(bone="mixamorig:Head")
    assert limits("Head") == pytest.approx([10, 40, -45, 5])


@pytest.mark.parametrize(("mode", "start"), [("POWERED", 1), ("DYNAMIC", 11)])
def test_a_typed_limit_holds_against_the_animation(mode, start, scene):
    obj, _ = waving()
    stage(48)
    scene.frame_start = start
    api.add_ragdoll(obj, mode)
    assert np.abs(api.bake().recording.joints).max() > 0.5
    api.set_ragdoll_limits(obj, normal_cone=0.2, plane_cone=0.2, min_twist=-0.2, max_twist=0.2)
    recording = api.bake().recording
    assert np.abs(recording.joints[-36:]).max() < 0.2 + math.radians(3)
    assert recording.props[..., 2].max() < 2  # being pulled within them does not throw it


def test_the_radius_scale_is_a_fraction_of_each_bone():
    api.add_ragdoll(figure()).skidpad.ragdoll.radius_scale = 0.1
    stage(2)
    radii = {prop.name: prop.size[0] / 2 for prop in bodies_of(doll_of()).props}
    assert radii["Figure: Bone.004"] == pytest.approx(0.042, abs=1e-4)  # a shin of 42 cm
    assert radii["Figure: Bone.002"] == pytest.approx(0.028, abs=1e-4)


def test_it_is_saved_and_reloaded_with_its_own_action(tmp_path):
    obj, bone = waving()
    stage(36)
    action, up = obj.animation_data.action.name, tail(bone, 11)
    api.set_ragdoll_limits(api.add_ragdoll(obj), "Bone.002", plane_cone=0.1)
    api.bake()
    fallen = heads(obj, 36)
    for _ in range(2):  # Blender drops an action with no user at the second
        bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "fall.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "fall.blend"))
    obj = bpy.data.objects["Figure"]
    assert not api.is_stale() and np.array_equal(heads(obj, 36), fallen)
    api.bake()
    assert np.allclose(heads(obj, 36), fallen, atol=1e-4)
    assert api.remove_ragdoll(obj) == [] and bpy.data.actions.keys() == [action]
    assert np.allclose(tail(obj.pose.bones["Bone.007"], 11), up, atol=1e-5)


def test_a_walking_agent_is_knocked_over_and_stays_down():
    root = base_car()
    key_intent(root, "throttle", {1: 1.0})
    stage(168)
    x, y, _ = api.bake().recording.position[80, 0]
    obj = api.add_ragdoll(figure((x - 4, y, 0)), "KINEMATIC")
    api.move_to(api.add_agent(obj), (x + 20, y, 0), 1)
    api.bake()
    assert heads(obj, 49)[0] - heads(obj, 25)[0] == pytest.approx((1.4, 0, 0), abs=0.1)
    assert heads(obj, 49)[:, 2].max() > 1.4
    assert heads(obj, 120)[0, 1] < y - 2
    assert heads(obj, 168)[:, 2].max() < 0.6 and not api.is_moving(obj, 120)


@pytest.mark.parametrize("name", MODELS)
def test_one_comes_from_a_file_and_its_fall_is_exported(name, tmp_path):
    assert bpy.ops.skidpad.add_ragdoll(filepath=str(sample_path(name))) == {"FINISHED"}
    obj = bpy.context.object
    stage(36)
    names = [limb.bone for limb in doll_of().limbs]
    api.bake()
    assert np.abs(heads(obj, 36, names) - heads(obj, 1, names)).max() > 0.3
    api.export(tmp_path / "fall.glb")
    file = Glb(tmp_path / "fall.glb")
    assert len(file.json["skins"]) == 1
    for frame in (1, 18, 36):
        assert np.allclose(
            [file.place(bone, frame / 24) for bone in names], heads(obj, frame, names), atol=2e-3
        )


def test_a_file_without_a_skeleton_leaves_nothing_behind(tmp_path):
    (tmp_path / "rock.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    before = all_blocks()
    with pytest.raises(api.SkidpadError, match=r"rock\.obj has no skeleton"):
        api.add_ragdoll(tmp_path / "rock.obj")
    assert all_blocks() == before


def test_a_live_drive_shows_it_as_it_is_then_baked():
    base_car()
    stage(24)
    obj = api.add_ragdoll(figure((5, 0, 0.05)))
    for _ in range(2):  # the second time, the first one's keys are in the way
        before = heads(obj, 1)
        drive = api.begin_drive()
        drive.advance(1.5)
        drive.show()
        bpy.context.view_layer.update()
        seen = np.array([obj.matrix_world @ bone.head for bone in obj.pose.bones])
        api.end_drive()
        assert seen[:, 2].max() < 1 and np.allclose(heads(obj, 37), seen, atol=2e-3)
        assert np.allclose(heads(obj, 1), before, atol=0.01)
        obj.location.z += 0.5


@pytest.mark.parametrize(("mode", "slices"), [("KINEMATIC", 1), ("POWERED", 240)])
def test_one_that_stands_is_knocked_over_in_a_live_drive_and_in_its_bake(mode, slices):
    root = base_car()
    stage(24)
    obj = api.add_ragdoll(figure((0, -10, 0)), mode)
    spared = api.add_ragdoll(figure((4, -10, 0)), mode)
    drive = api.begin_drive()
    drive.set_intent(throttle=1)
    for _ in range(slices):
        drive.advance(4 / slices)
    drive.show()
    bpy.context.view_layer.update()
    assert (obj.matrix_world @ obj.pose.bones[0].head).y < -12
    assert (spared.matrix_world @ spared.pose.bones[0].head)[:] == pytest.approx((4, -10, 0.95), abs=0.1)
    api.end_drive()
    assert api.drive_state(root, 96).speed > 8
    assert heads(obj, 96)[0, 1] < -12
