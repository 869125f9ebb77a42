"""Finds a character's walk cycle among the file's actions, and measures how far one round of it goes."""

from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Matrix, Quaternion

from .. import compat
from ..hierarchy import Hierarchy
from . import travel

SAMPLES = 32  # poses in a round
ON_THE_SPOT = "skidpad_on_the_spot"  # marks the bake's copy of an action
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


def armature_of(agent: Any, hierarchy: Hierarchy) -> Any:
    """The uppermost armature that it carries, if that can be keyed."""
    level = hierarchy.children[agent]
    while level and not any(obj.type == "ARMATURE" for obj in level):
        level = [child for obj in level for child in hierarchy.children[obj]]
    return next((obj for obj in level if obj.type == "ARMATURE" and not obj.library), None)


class Fit(NamedTuple):
    slot: Any
    curves: Any  # all of that slot's
    posing: dict[tuple[str, int], Any]  # those of the armature's bones


def fit_of(armature: Any, action: Any) -> Fit:
    """The slot of the action that poses most of the armature's bones."""
    bones = {bone.path_from_id() for bone in armature.pose.bones}
    fits = []
    for slot, curves in compat.slots_of(action):
        posing = {(c.data_path, c.array_index): c for c in curves if c.data_path.rpartition(".")[0] in bones}
        fits.append(Fit(slot, curves, posing))
    return max(fits, key=lambda fit: len(fit.posing), default=Fit(None, (), {}))


def on_the_spot(armature: Any, action: Any) -> Any:
    """The action, or a copy of it without its travel."""
    if not (rates := travel.drifts(armature, action, fit_of(armature, action).curves)):
        return action
    copy = action.copy()
    copy.name, copy.use_fake_user, copy[ON_THE_SPOT] = f"{action.name} On the Spot", False, True
    travel.take_out(fit_of(armature, copy).curves, rates, action.frame_range[0])
    return copy


def _joints(armature: Any, action: Any) -> Any:
    """(samples + 1, bones, 3) in the armature's space and on the spot. Read from the keys, not by frame."""
    start, end = action.frame_range
    curves, frames = fit_of(armature, action).posing, np.linspace(start, end, SAMPLES + 1)
    rates = travel.drifts(armature, action, curves.values())

    def value(name: tuple[str, int], frame: float, still: float) -> float:
        keyed = curves[name].evaluate(frame) if name in curves else still
        return keyed - rates.get(name, 0) * (frame - start)

    posed: dict[str, list[Matrix]] = {}
    for bone in sorted(armature.pose.bones, key=lambda bone: len(bone.parent_recursive)):
        path, rest, posed[bone.name] = bone.path_from_id(), bone.bone.matrix_local, []
        offset = bone.parent.bone.matrix_local.inverted() @ rest if bone.parent else rest
        for row, frame in enumerate(frames):
            location, scale, quaternion, euler = (
                [value((f"{path}.{name}", axis), frame, still) for axis, still in enumerate(values)]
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
    named = [
        action for action in bpy.data.actions if word in action.name.lower() and not action.get(ON_THE_SPOT)
    ]
    for action in sorted(named, key=lambda each: (each != own, len(each.name), each.name)):
        posed = {path.rpartition(".")[0] for path, _ in fit_of(armature, action).posing}
        if len(posed) > len(armature.pose.bones) / 3:
            yield action


def choose(agent: Any, hierarchy: Hierarchy) -> None:
    """Sets its Walk and Idle, unless the user has arranged the character's animation in the NLA."""
    armature, stored = armature_of(agent, hierarchy), agent.skidpad.agent
    animation = armature and armature.animation_data
    if not armature or (animation and any(track.strips and not track.mute for track in animation.nla_tracks)):
        return
    for action in filter(None, chain(_named(armature, "walk"), [animation and animation.action])):
        gait = gait_of(agent, armature, action)
        if gait.loops and gait.stride:
            stored.walk, stored.idle = action, next(_named(armature, "idle"), None)
            return
