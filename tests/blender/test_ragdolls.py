"""Ragdolls, from an armature to evaluated poses."""

import bpy
import numpy as np
import pytest
from cars import base_car, key_intent
from characters import MODELS, character, figure, heads, stage

from skidpad import api
from skidpad.scene.bake import reading, stamps
from skidpad.ui import prop_overlay


@pytest.mark.parametrize("name", ["", *MODELS])
def test_it_falls_rests_within_its_limits_and_gives_the_action_back(name):
    obj = character(name)
    stage(132)
    action = obj.animation_data and obj.animation_data.action
    api.add_ragdoll(obj)
    doll = reading.read_shot(bpy.context).stage.dolls[0]
    names = [limb.bone for limb in doll.limbs]
    before = heads(obj, 1, names)
    recording = api.bake().recording
    joints = doll.build(0, None)[1]
    angles = recording.joints[:, :, :3]
    over = np.degrees(np.maximum([j.low for j in joints] - angles, angles - [j.high for j in joints]).max())
    end = heads(obj, 132, names)
    drift = np.abs(end - heads(obj, 121, names)).max()
    hinges = [limb.bone for limb in doll.limbs if limb.bend is not None]
    assert np.abs(heads(obj, 1, names) - before).max() < 0.01
    assert np.abs(end - recording.props[-2, :, :3]).max() < 0.02
    assert end[:, 2].max() < 0.6 * before[:, 2].max()
    assert len(hinges) == 4
    assert over < 3
    assert drift < 0.005
    api.clear_bake()
    assert obj.animation_data.action == action
    assert np.abs(heads(obj, 1, names) - before).max() < 1e-4


@pytest.mark.parametrize(("drop", "slope"), [(0.1, 0.08), (0.4, -0.05), (1.0, 0.06), (1.4, -0.1)])
def test_a_thin_figure_keeps_its_limits_when_dropped_on_a_slope(drop, slope):
    api.add_ragdoll(figure((0, 0, drop)))
    stage(144)
    bpy.context.object.rotation_euler.x = slope
    joints = reading.read_shot(bpy.context).stage.dolls[0].build(0, None)[1]
    angles = api.bake().recording.joints
    assert (
        np.degrees(np.maximum([j.low for j in joints] - angles, angles - [j.high for j in joints])).max() < 3
    )


def test_powered_it_holds_its_pose():
    obj = api.add_ragdoll(figure((0, 0, 0.2)), "POWERED")
    stage(48)
    before = heads(obj, 1)
    api.bake()
    assert np.abs(heads(obj, 48) - before).max() < 0.02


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
