"""Finds a character's walk cycle among the file's actions, and measures how far one round of it goes."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from .. import compat

SAMPLES = 32  # poses in a round
_AT_REST = {
    "location": (0, 0, 0),
    "scale": (1, 1, 1),
    "rotation_quaternion": (1, 0, 0, 0),
    "rotation_euler": (0, 0, 0),
}


class Gait(NamedTuple):
    stride: float  # in a round, in the scene's units; 0 if no foot pushes backward
    passing: float  # the share of the round at which its feet are side by side
    loops: bool  # it ends where it starts


def armature_of(agent: Any) -> Any:
    """The uppermost armature that it carries, if that can be keyed."""
    level = list(agent.children)
    while level and not any(obj.type == "ARMATURE" for obj in level):
        level = [child for obj in level for child in obj.children]
    return next((obj for obj in level if obj.type == "ARMATURE" and not obj.library), None)


def fitting_slot(armature: Any, action: Any) -> tuple[Any, dict[tuple[str, int], Any]]:
    """The slot of the action that poses most of the armature's bones, and those of its curves."""
    bones = {bone.path_from_id() for bone in armature.pose.bones}
    slots = [
        (slot, {(c.data_path, c.array_index): c for c in curves if c.data_path.rpartition(".")[0] in bones})
        for slot, curves in compat.slots_of(action)
    ]
    return max(slots, key=lambda each: len(each[1]), default=(None, {}))


def _joints(armature: Any, action: Any) -> Any:
    """(samples + 1, bones, 3) in the armature's space, from the keys alone, so that no frame is changed."""
    start, end = action.frame_range
    curves, frames = fitting_slot(armature, action)[1], np.linspace(start, end, SAMPLES + 1)
    posed: dict[str, list[Matrix]] = {}
    for bone in sorted(armature.pose.bones, key=lambda bone: len(bone.parent_recursive)):
        path, rest, posed[bone.name] = bone.path_from_id(), bone.bone.matrix_local, []
        offset = bone.parent.bone.matrix_local.inverted() @ rest if bone.parent else rest
        for row, frame in enumerate(frames):
            location, scale, quaternion, euler = (
                [
                    curve.evaluate(frame) if (curve := curves.get((f"{path}.{name}", axis))) else still
                    for axis, still in enumerate(values)
                ]
                for name, values in _AT_REST.items()
            )
            is_euler = len(bone.rotation_mode) == 3
            turn = Euler(euler, bone.rotation_mode) if is_euler else Quaternion(quaternion).normalized()
            above = posed[bone.parent.name][row] @ offset if bone.parent else offset
            posed[bone.name].append(above @ Matrix.LocRotScale(location, turn, scale))
    return np.array([[matrix.translation for matrix in own] for own in posed.values()]).transpose(1, 0, 2)


def gait_of(agent: Any, armature: Any, action: Any) -> Gait:
    """A planted foot slides back under a character that walks on the spot as fast as it ought to go."""
    turned = agent.matrix_world.to_quaternion().inverted().to_matrix() @ armature.matrix_world.to_3x3()
    joints = _joints(armature, action) @ np.array(turned).T
    back, up = joints[..., 1], joints[..., 2]
    swings = np.ptp(back, axis=0) * (up.min(axis=0) < up.min() + 0.15 * np.ptp(up))
    feet = swings > max(0.8 * swings.max(), 0.1 * np.ptp(up))
    if not feet.any():
        return Gait(0.0, 0.0, False)
    back, up = back[:, feet], up[:, feet]
    slides, heights = np.diff(back, axis=0), (up[1:] + up[:-1]) / 2
    planted = (slides > 0) & (heights <= np.median(heights, axis=0))
    stride = SAMPLES * float(np.median(slides[planted])) if planted.any() else 0.0
    loops = np.abs(back[-1] - back[0]).max() < 0.25 * swings.max()
    return Gait(stride, float(np.ptp(back, axis=1).argmin()) / SAMPLES, bool(loops))


def _named(armature: Any, word: str) -> Iterator[Any]:
    """The actions that fit it: its own first, and then the plainest name, such as Idle before Sit Idle."""
    own = compat.action_of(armature)
    named = [action for action in bpy.data.actions if word in action.name.lower()]
    for action in sorted(named, key=lambda each: (each != own, len(each.name), each.name)):
        posed = {path.rpartition(".")[0] for path, _ in fitting_slot(armature, action)[1]}
        if len(posed) > len(armature.pose.bones) / 3:
            yield action


def choose(agent: Any) -> None:
    """Sets its Walk and Idle, unless the user has arranged the character's animation in the NLA."""
    armature, stored = armature_of(agent), agent.skidpad.agent
    animation = armature and armature.animation_data
    if not armature or (animation and any(track.strips and not track.mute for track in animation.nla_tracks)):
        return
    for action in filter(None, chain(_named(armature, "walk"), [animation and animation.action])):
        gait = gait_of(agent, armature, action)
        if gait.loops and gait.stride:
            stored.walk, stored.idle = action, next(_named(armature, "idle"), None)
            return
