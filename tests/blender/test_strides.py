"""Walk cycles that loop in step with the ground, and rest while an agent stands."""

import bpy
import numpy as np
import pytest
from cars import all_keys
from characters import MODELS, character, figure, heads, stage
from test_agents import is_stale

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.agents import cycles

CYCLE, STEP = 20, 0.6  # frames; m that a foot slides back in half of them


def make_linear(obj):
    for point in (point for curve in compat.fcurves(obj) for point in curve.keyframe_points):
        point.interpolation = "LINEAR"


def marcher(first_frame=1):
    """Its legs slide back on the ground and come forward in the air, by turns."""
    obj = figure((0, 0, 0))
    for number, thigh in enumerate(bone for bone in obj.pose.bones if bone.head.z == pytest.approx(92)):
        to_own = thigh.bone.matrix_local.to_3x3().inverted()
        for frame in range(CYCLE + 1):
            share = (frame / CYCLE + number / 2) % 1
            lift = 0.1 * np.sin(2 * np.pi * (share - 0.5)) * (share > 0.5)
            place = 100 * np.array([0, STEP * (0.5 - abs(2 * share - 1)), lift])
            thigh.location = np.array(to_own) @ place
            thigh.keyframe_insert("location", frame=first_frame + frame)
    make_linear(obj)
    return obj


def feet_of(obj, frames):
    places = np.array([heads(obj, frame) for frame in frames])
    swings = np.ptp((places - places.mean(axis=1, keepdims=True))[..., 1], axis=0)
    low = places[..., 2].min(axis=0) < places[..., 2].min() + 0.15 * np.ptp(places[..., 2])
    return places[:, swings * low > 0.7 * (swings * low).max()]


def planted_speed(feet):
    """The median over the frames of the slower foot's speed, in m/s."""
    return 24 * np.median(np.linalg.norm(np.diff(feet[..., :2], axis=0), axis=2).min(axis=1))


@pytest.mark.parametrize(("speed", "first_frame"), [(0.8, 1), (1.9, 101)])
def test_the_planted_foot_stays_put_at_any_speed(speed, first_frame):
    stage(200)
    obj = marcher(first_frame)
    agent = api.add_agent(obj, speed)
    assert agent.skidpad.agent.walk == obj.animation_data.action
    assert cycles.gait_of(agent, obj, agent.skidpad.agent.walk).stride == pytest.approx(2 * STEP, rel=0.02)
    api.move_to(agent, (0, -40, 0), 1)
    api.bake()
    feet = feet_of(obj, range(140, 200))
    assert planted_speed(feet) < 0.05 * speed
    assert np.abs(np.diff(feet[..., 1], axis=0)).max() < 2.2 * speed / 24  # no jump where it loops
    assert not is_stale()
    agent.skidpad.agent.stride = 3
    assert is_stale()


@pytest.mark.parametrize("carrier", ["hips", "object"])
def test_a_cycle_that_travels_is_played_on_the_spot(carrier):
    stage(200)
    obj = marcher()
    hips = obj.pose.bones[0]
    ahead = np.array([0, -2 * STEP, 0])
    own_ahead = 100 * np.array(hips.bone.matrix_local.to_3x3().inverted()) @ ahead
    mover, gone = (hips, own_ahead) if carrier == "hips" else (obj, ahead)
    for share in np.linspace(1, 0, CYCLE + 1):
        mover.location = share * gone
        mover.keyframe_insert("location", frame=1 + share * CYCLE)
    make_linear(obj)
    keys, actions = all_keys(), len(bpy.data.actions)
    agent = api.add_agent(obj, 1.3)
    api.move_to(agent, (0, -40, 0), 1)
    for _ in range(2):
        api.bake()
    feet = feet_of(obj, range(140, 200))
    assert planted_speed(feet) < 0.05 * 1.3
    assert np.abs(np.diff(feet[..., 1], axis=0)).max() < 2.2 * 1.3 / 24
    assert np.abs(feet[-1, :, 1] - agent.matrix_world.translation.y).max() < STEP
    assert not is_stale()
    api.clear_bake()
    assert len(bpy.data.actions) <= actions + 1  # the agent's order is keyed
    assert all_keys().items() >= keys.items()


def test_it_stands_with_its_feet_together_and_clearing_gives_its_animation_back():
    stage(120)
    obj = marcher()
    before = heads(obj, 7)
    api.move_to(agent := api.add_agent(obj), (0, -2.3, 0), 1)
    for _ in range(2):
        api.bake()
    assert len(obj.animation_data.nla_tracks) == 2
    assert heads(obj, 100) == pytest.approx(heads(obj, 107), abs=1e-4)
    assert np.ptp(heads(obj, 100)[:, 1]) < 0.1
    for undo in (api.clear_bake, lambda: api.remove_agent(agent)):
        api.bake()
        undo()
        assert heads(obj, 7) == pytest.approx(before, abs=1e-4)
        assert not obj.animation_data.nla_tracks


def test_an_action_that_is_no_walk_is_not_chosen_and_is_named_if_it_is_given():
    stage(20)
    obj = figure()
    obj.pose.bones[2].keyframe_insert("location", frame=1)
    agent = api.add_agent(obj)
    assert agent.skidpad.agent.walk is None
    agent.skidpad.agent.walk = obj.animation_data.action
    with pytest.raises(api.SkidpadError, match="is no walk; give its Stride"):
        api.bake()
    agent.skidpad.agent.walk = bpy.data.actions.new("Empty")
    with pytest.raises(api.SkidpadError, match="Empty poses no bone of Figure"):
        api.bake()


def test_a_character_whose_action_keys_its_place_stays_where_it_was_moved_to():
    stage(20)
    obj = figure()
    for path in ("location", "scale"):
        obj.keyframe_insert(path, frame=1)
    obj.location, obj.scale = (7, 3, 0), (0.02,) * 3
    bpy.context.view_layer.update()
    before = np.array(obj.matrix_world)
    api.add_agent(obj)
    bpy.context.scene.frame_set(5)
    assert np.array(obj.matrix_world) == pytest.approx(before, abs=1e-5)


@pytest.mark.parametrize("name", MODELS)
def test_an_imported_character_gets_its_walk_and_hardly_slides(name):
    stage(200)
    obj = top = character(name)
    while top.parent:
        top = top.parent
    api.move_to(api.add_agent(top, 1.2), (0, -40, 0), 1)
    api.bake()
    assert planted_speed(feet_of(obj, range(120, 200))) < 0.35 * 1.2
