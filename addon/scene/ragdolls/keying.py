"""Turns the recorded bodies of ragdolls into pose keys."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ...sim.bodies.frames import axes_from, without_flips
from ...sim.work import Progress, Work
from ..agents import agent_of
from ..keyframes import Channel
from .dolls import Doll


def posed_bones(doll: Doll, recorded: Any, animated: Any, poses: Any, world: Any) -> dict[str, Any]:
    """Each bone's matrices in the space `world`. One with no body rides on its parent.

    `animated` and `poses` are where the animation puts the bodies and the bones, in the world.
    """
    bodies = np.tile(np.eye(4), (*recorded.shape[:2], 1, 1))
    bodies[..., :3, 3], bodies[..., :3, :3] = (
        recorded[..., :3],
        np.swapaxes(axes_from(recorded[..., 3:]), -1, -2),
    )
    moves = np.linalg.inv(world) @ bodies @ np.linalg.inv(animated)
    return {
        bone.name: moves[:, doll.carrier(bone.name)] @ poses[:, index]
        for index, bone in enumerate(doll.obj.pose.bones)
    }


def basis_of(bone: Any, posed: dict[str, Any], row: int) -> Any:
    parent = {}
    if bone.parent:
        above = Matrix(posed[bone.parent.name][row].tolist())
        parent = {"parent_matrix": above, "parent_matrix_local": bone.parent.bone.matrix_local}
    matrix = Matrix(posed[bone.name][row].tolist())
    return bone.bone.convert_local_to_pose(matrix, bone.bone.matrix_local, invert=True, **parent)


def _channels(bone: Any, posed: dict[str, Any]) -> list[Channel]:
    rows, euler, mode = [], bone.rotation_euler.copy(), bone.rotation_mode
    for row in range(len(posed[bone.name])):
        location, turn, scale = basis_of(bone, posed, row).decompose()
        if mode == "AXIS_ANGLE":
            turn = (turn.angle, *turn.axis)
        elif mode != "QUATERNION":
            turn = euler = turn.to_euler(mode, euler)
        rows.append((*location, *scale, *turn))
    values = np.array(rows)
    rotation = f"rotation_{mode.lower() if len(mode) > 3 else 'euler'}"
    turns = without_flips(values[:, 6:]) if mode == "QUATERNION" else values[:, 6:]
    channels = [
        Channel(bone.path_from_id(name), axis, column, bone.name)
        for name, part in (("location", values[:, :3]), ("scale", values[:, 3:6]), (rotation, turns))
        for axis, column in enumerate(part.T)
    ]
    # The keys hold what the constraints did, which must not be done twice.
    off = np.zeros(len(rows))
    return channels + [Channel(c.path_from_id("influence"), 0, off, bone.name) for c in bone.constraints]


def channels(stage: Any, recording: Any, keys: Any) -> Work[dict[Any, list[Channel]]]:
    """Of each armature, for `actions.write`. It stops the agents that are hit, so key walks after it."""
    found: dict[Any, list[Channel]] = {}
    for doll, limbs in zip(stage.dolls, stage.limb_columns(), strict=True):
        if doll.hit < np.inf and stage.crowd and agent_of(doll.obj) in stage.crowd.agents:
            stage.crowd.stop(agent_of(doll.obj), doll.hit)
        recorded, world = recording.props[:, limbs], doll.world_with(stage.crowd)[:, None]
        posed = posed_bones(doll, recorded, doll.animated(stage.crowd), world @ doll.poses, world)
        posed = {name: keys.held(matrices) for name, matrices in posed.items()}
        found[doll.obj], bones = [], doll.obj.pose.bones
        for number, bone in enumerate(bones):
            yield Progress(f"Keying {doll.obj.name}", number / len(bones))
            found[doll.obj] += _channels(bone, posed)
    return found
