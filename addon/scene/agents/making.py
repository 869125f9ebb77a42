"""Gives characters an agent and takes it away again, and adds and removes orders."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...sim import SkidpadError
from ...sim.navigation.settings import AgentSettings, OrderSettings
from .. import compat, deleting, keyframes
from ..formats import FORMAT_VERSION
from ..ground import changes
from ..hierarchy import Hierarchy
from ..properties import declared
from ..props import animation, keying, prop_of
from ..selection import collection_beside
from ..vehicles import root_of
from . import DISTANCE, MOVING, ORDER_PATH, SPEED, agent_of, cycles


def character_of(obj: Any) -> Any:
    """A skinned mesh stands for its armature."""
    return (obj.find_armature() if obj.type == "MESH" else None) or obj


def _require_fit(character: Any, family: list[Any]) -> None:
    if agent := agent_of(character):
        raise SkidpadError(f"{character.name} already walks as {agent.name}")
    for obj in family:
        if root_of(obj) or prop_of(obj) or agent_of(obj):
            raise SkidpadError(f"{obj.name} is a vehicle, a prop or an agent, or a part of one")
    if character.library:
        raise SkidpadError(f"{character.name} is linked from another file; make a library override of it")
    if character.parent and (character.parent_type != "OBJECT" or animation.may_move(character.parent)):
        raise SkidpadError(f"{character.name} is parented to {character.parent.name}, which moves; use that")


def add_agents(context: Any, characters: list[Any], settings: AgentSettings, facing: float) -> list[Any]:
    """`facing` is the way that they look, as an angle from their own -Y."""
    hierarchy, depsgraph = Hierarchy(), context.evaluated_depsgraph_get()
    families = [hierarchy.with_descendants([character]) for character in characters]
    for family in families:
        _require_fit(family[0], family)
    agents = [_add_agent(context, depsgraph, family, settings, facing) for family in families]
    context.view_layer.update()
    hierarchy = Hierarchy()
    for agent in agents:
        cycles.choose(agent, hierarchy)
    return agents


def _add_agent(
    context: Any, depsgraph: Any, family: list[Any], settings: AgentSettings, facing: float
) -> Any:
    character = family[0]
    skins = [
        obj
        for obj in (context.scene.objects if character.type == "ARMATURE" else ())
        if obj.type == "MESH" and obj not in family and obj.find_armature() == character and not obj.library
    ]
    skins = [obj for obj in skins if obj.parent not in skins]
    across = character.matrix_world.col[0]
    # An importer's empty has a name such as Z_UP.
    named = (
        next((obj for obj in family if obj.type == "MESH"), character)
        if character.type == "EMPTY"
        else character
    )
    agent: Any = bpy.data.objects.new(f"{named.name} Agent", None)
    agent.location = _feet(depsgraph, character, [*family, *skins])
    agent.rotation_euler.z = math.atan2(across.y, across.x) + facing
    agent.empty_display_type = "PLAIN_AXES"
    agent.empty_display_size = (
        context.scene.skidpad.navigation.radius / context.scene.unit_settings.scale_length
    )
    collection_beside(character).objects.link(agent)
    stored = agent.skidpad.agent
    declared.write(stored, settings)
    stored.format_version, stored.former_parent = FORMAT_VERSION, character.parent
    agent[MOVING], agent[SPEED], agent[DISTANCE] = 0, 0.0, 0.0
    for obj in (character, *skins):
        _reparent(obj, agent, agent.matrix_basis)
    _keep_in_place(character, context.scene.frame_current_final)
    return agent


def _keep_in_place(character: Any, frame: float) -> None:
    """An FBX action keys the character's own place, and would undo a move or a scaling at the next frame."""
    shown = character.matrix_basis.copy()
    for curve in animation.curves_of(character, (*animation.POSE, "scale")):
        getattr(character, curve.data_path)[curve.array_index] = curve.evaluate(frame)
    character.matrix_parent_inverse @= shown @ character.matrix_basis.inverted_safe()


def _feet(depsgraph: Any, character: Any, family: list[Any]) -> Any:
    """Under the middle of its meshes, or at an armature's origin near there, which no pose moves."""
    origin = np.array(character.matrix_world.translation)
    meshes = [obj.evaluated_get(depsgraph) for obj in family if obj.type == "MESH" and not obj.hide_render]
    if not meshes:
        return origin
    corners = np.concatenate(
        [np.c_[np.array(m.bound_box), np.ones(8)] @ np.array(m.matrix_world).T for m in meshes]
    )
    low, high = corners[:, :3].min(axis=0), corners[:, :3].max(axis=0)
    near = np.abs(origin - (*(low + high)[:2] / 2, low[2])) < (high - low) * (0.3, 0.3, 0.05)
    return np.where(near & (character.type == "ARMATURE"), origin, (*(low + high)[:2] / 2, low[2]))


def _reparent(obj: Any, parent: Any, parent_matrix: Matrix) -> None:
    """Leaves its own transform alone, so that its keys mean what they did."""
    space = obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()
    obj.parent = parent
    if parent:
        obj.matrix_parent_inverse = parent_matrix.inverted_safe() @ space
    elif not np.allclose(space, np.eye(4), atol=1e-5):
        obj.matrix_basis = space @ obj.matrix_basis


def remove_agents(context: Any, agents: list[Any]) -> list[str]:
    backups, children = keying.clear(agents), Hierarchy().children
    context.view_layer.update()
    for agent in agents:
        former = agent.skidpad.agent.former_parent
        former = former if former and former.users_collection else None
        for child in children[agent]:
            _reparent(child, former, former.matrix_world if former else Matrix())
    deleting.delete(agents)
    return backups


def add_order(agent: Any, order: OrderSettings, target: Any, frame: int) -> Any:
    """Keys the agent to take the order up at the frame. Before its first order it stands."""
    stored = agent.skidpad.agent
    keyframes.take_ownership(agent)
    row = stored.orders.add()
    declared.write(row, order)
    row.target, stored.active_order = target, len(stored.orders) - 1
    keys = {frame: len(declared.entries(stored, "orders"))}
    curves = compat.ensure_fcurves(agent, f"{agent.name} Orders")
    curve = curves.find(ORDER_PATH) or compat.new_fcurve(curves, ORDER_PATH, 0, "Orders")
    points = curve.keyframe_points
    if not points or frame < points[0].co.x:
        keys[frame - 1] = int(points[0].co.y) if points else stored.order
    elif frame == points[0].co.x:
        keys[frame - 1] = int(points[0].co.y)
    for at, number in keys.items():
        points.insert(at, number).interpolation = "CONSTANT"
    _note_change(agent)
    return row


def remove_order(agent: Any, number: int) -> None:
    """Its keys go too, and those of later orders are numbered down."""
    stored = agent.skidpad.agent
    keyframes.take_ownership(agent)
    row = declared.entries(stored, "orders")[number - 1]
    if agent.override_library:
        row.is_dropped = True
    else:
        stored.orders.remove(list(stored.orders).index(row))
    stored.active_order = max(min(stored.active_order, len(stored.orders) - 1), 0)
    stored.order = 0 if stored.order == number else stored.order - (stored.order > number)
    for curve in [curve for curve in compat.fcurves(agent) if curve.data_path == ORDER_PATH]:
        for index in reversed(range(len(curve.keyframe_points))):
            point = curve.keyframe_points[index]
            if round(point.co.y) == number:
                curve.keyframe_points.remove(point)
            elif point.co.y > number:
                point.co.y -= 1
    _note_change(agent)


def _note_change(agent: Any) -> None:
    changes.note_settings()
    if compat.action_of(agent):
        agent.animation_data.action.update_tag()
    agent.update_tag(refresh={"OBJECT", "TIME"})
