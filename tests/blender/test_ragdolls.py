"""Ragdolls, from an armature to evaluated poses."""

import bpy
import numpy as np
import pytest
from cars import base_car, key_intent
from characters import MODELS, bodies_of, character, doll_of, figure, heads, stage
from grounds import ball, box
from mathutils import Matrix

from skidpad import api
from skidpad.scene.bake import reading, stamps
from skidpad.ui import prop_overlay


@pytest.mark.parametrize("name", ["", *MODELS])
def test_it_falls_rests_within_its_limits_and_gives_the_action_back(name):
    obj = character(name)
    stage(132)
    for child in obj.children:
        child.skidpad.ground.collides = "NEVER"  # or a hand comes to rest high up, on its shield
    action = obj.animation_data and obj.animation_data.action
    api.add_ragdoll(obj)
    doll = doll_of()
    names = [limb.bone for limb in doll.limbs]
    before = heads(obj, 1, names)
    recording = api.bake().recording
    joints = bodies_of(doll).joints
    angles = recording.joints[:, :, :3]
    over = np.degrees(np.maximum([j.low for j in joints] - angles, angles - [j.high for j in joints]).max())
    end = heads(obj, 132, names)
    drift = np.abs(end - heads(obj, 121, names)).max()
    hinges = [limb.bone for limb in doll.limbs if limb.bend is not None]
    assert np.abs(heads(obj, 1, names) - before).max() < 0.01
    assert np.abs(end - recording.props[-2, : len(names), :3]).max() < 0.02
    assert end[:, 2].max() < 0.6 * before[:, 2].max()
    assert len(hinges) == 4
    assert over < 3
    assert drift < 0.005
    api.clear_bake()
    assert obj.animation_data.action == action
    assert np.abs(heads(obj, 1, names) - before).max() < 1e-4


def test_with_no_ground_it_falls_to_the_level_of_its_feet(scene):
    obj = figure((3, 0, 5))
    api.add_ragdoll(obj)
    scene.frame_end = 72
    api.bake()
    heights = heads(obj, 72)[:, 2] - 5
    assert heights.min() > -0.1 and heights.max() < 0.6


@pytest.mark.parametrize(("drop", "slope"), [(0.1, 0.08), (0.4, -0.05), (1.0, 0.06), (1.4, -0.1)])
def test_a_thin_figure_keeps_its_limits_when_dropped_on_a_slope(drop, slope):
    api.add_ragdoll(figure((0, 0, drop)))
    stage(144)
    bpy.context.object.rotation_euler.x = slope
    joints = bodies_of(doll_of()).joints
    angles = api.bake().recording.joints
    assert (
        np.degrees(np.maximum([j.low for j in joints] - angles, angles - [j.high for j in joints])).max() < 3
    )


@pytest.mark.parametrize("depth", [0.12, 0.35])
def test_feet_that_start_through_the_floor_come_up_out_of_it(depth):
    obj = figure((0, 0, -depth))
    api.add_ragdoll(obj)
    stage(120)
    api.bake()
    assert heads(obj, 120)[:, 2].min() > 0


@pytest.mark.parametrize("seed", range(3))
def test_dropped_askew_on_a_slope_it_is_asleep_within_five_seconds(seed):
    random = np.random.default_rng(seed)
    api.add_ragdoll(character(MODELS[0]))
    stage(132)
    bpy.context.object.rotation_euler = (*random.uniform(-0.1, 0.1, 2), 0)
    bpy.context.object.location.z = -random.uniform(0.2, 1.5)
    poses = api.bake().recording.props
    assert np.array_equal(poses[120], poses[-1])


def test_powered_it_holds_its_pose():
    obj = api.add_ragdoll(figure((0, 0, 0.2)), "POWERED")
    stage(48)
    before = heads(obj, 1)
    api.bake()
    assert np.abs(heads(obj, 48) - before).max() < 0.02


def test_powered_its_whole_body_is_knocked_back_and_returns():
    obj = api.add_ragdoll(figure((0, 0, 0.2)), "POWERED")
    stage(96)
    before = heads(obj, 1)
    api.make_props(ball("Ball", 0.25, (0, -1, 1.25)), "SPHERE", mass=60, start_velocity=(0, 8, 0))
    api.bake()
    assert max(heads(obj, frame)[0, 1] for frame in range(2, 16)) > 0.2
    assert np.abs(heads(obj, 96) - before).max() < 0.02
    obj.skidpad.ragdoll.strength = 0
    api.bake()
    assert heads(obj, 96)[:, 2].max() < 0.7


def test_it_comes_to_rest_after_it_was_powered():
    obj = api.add_ragdoll(figure((0, 0, 0.2)), "POWERED")
    stage(120)
    for frame, mode in ((1, "POWERED"), (12, "DYNAMIC")):
        obj.skidpad.ragdoll.mode = mode
        obj.keyframe_insert("skidpad.ragdoll.mode", frame=frame)
    api.bake()
    assert heads(obj, 120)[:, 2].max() < 0.7 and np.array_equal(heads(obj, 110), heads(obj, 120))


@pytest.mark.parametrize("relative", [False, True])
def test_what_a_bone_carries_collides(relative):
    obj = api.add_ragdoll(figure())
    stage(72)
    obj.data.bones["Bone.002"].use_relative_parent = relative
    helmet = ball("Helmet", 0.4)
    helmet.parent, helmet.parent_type, helmet.parent_bone = obj, "BONE", "Bone.002"
    bpy.context.view_layer.update()
    helmet.matrix_world = Matrix.Translation((0, 0, 1.7))

    def lowest_middle():
        api.bake()
        assert not api.is_stale()
        bpy.context.scene.frame_set(72)
        return helmet.matrix_world.translation.z

    assert lowest_middle() == pytest.approx(0.4, abs=0.05)
    assert sum(prop.mass for prop in bodies_of(doll_of()).props) == pytest.approx(75)
    helmet.skidpad.ground.collides = "NEVER"
    assert api.is_stale() and lowest_middle() < 0.3


def test_it_leaves_the_rest_of_the_scene_as_it_was():
    stage(24)
    for level in range(5):
        api.make_props(box("Crate", location=(9, 0.1 * level, 0.6 + 1.1 * level)), mass=10 + 40 * level)
    alone = api.bake().recording.props
    api.add_ragdoll(figure())
    assert np.array_equal(api.bake().recording.props[:, :5], alone)


def test_a_car_passes_through_one_in_a_group_that_it_ignores():
    root = base_car()
    key_intent(root, "throttle", {1: 1.0})
    stage(72)
    alone = api.bake().recording.position
    obj = api.add_ragdoll(figure((*alone[48, 0, :2], 0)), "KINEMATIC")
    api.set_collision_group(obj, 2)
    api.set_groups_collide(0, 2, False)
    assert np.allclose(api.bake().recording.position, alone, atol=1e-6)
    assert np.abs(heads(obj, 72) - heads(obj, 1)).max() < 0.01


@pytest.mark.parametrize("as_agent", [False, True])
def test_a_car_knocks_it_over(as_agent):
    root = base_car()
    key_intent(root, "throttle", {1: 1.0})
    stage(120)
    ahead = api.bake().recording.position[80, 0]
    obj = api.add_ragdoll(figure((ahead[0], ahead[1], 0)), "KINEMATIC")
    if as_agent:
        api.add_agent(obj)
    api.bake()
    assert np.abs(heads(obj, 30) - heads(obj, 1)).max() < 0.01
    assert np.linalg.norm(heads(obj, 120)[0] - heads(obj, 1)[0]) > 1


def test_powered_it_recovers_from_a_shove():
    obj = api.add_ragdoll(figure((0, 0, 0.2)), "POWERED")
    stage(96)
    before = heads(obj, 1)
    bpy.ops.mesh.primitive_uv_sphere_add(radius=0.15, location=(0.6, -0.8, 1.55))
    api.make_props(bpy.context.object, "SPHERE", mass=20, start_velocity=(0, 10, 0))
    api.bake()
    assert max(np.abs(heads(obj, frame) - before).max() for frame in range(2, 12)) > 0.05
    assert np.abs(heads(obj, 96) - before).max() < 0.02


def test_a_keyed_mode_lets_it_go_and_a_second_bake_is_the_same():
    obj = character(MODELS[0])
    stage(72)
    action, walked = obj.animation_data.action, heads(obj, 20)
    api.add_ragdoll(obj)
    for frame, mode in ((1, "KINEMATIC"), (24, "DYNAMIC")):
        obj.skidpad.ragdoll.mode = mode
        obj.keyframe_insert("skidpad.ragdoll.mode", frame=frame)
    first = api.bake().recording.props
    assert np.abs(heads(obj, 20) - walked).max() < 0.002
    assert heads(obj, 72)[:, 2].max() < 0.5
    assert stamps.stamps_of(reading.read_shot(bpy.context))[-1] == obj.skidpad.bake.stamp
    assert np.array_equal(api.bake().recording.props, first)
    assert api.remove_ragdoll(obj) == []
    assert obj.animation_data.action == action


def test_the_operator_makes_one_whose_capsules_are_outlined():
    obj = figure()
    obj.select_set(True)
    assert bpy.ops.skidpad.add_ragdoll() == {"FINISHED"}
    (lines,), _ = prop_overlay.lines_to_draw(bpy.context)
    assert lines[:, 2].max() == pytest.approx(1.85, abs=0.08)
