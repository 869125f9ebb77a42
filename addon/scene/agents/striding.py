"""Plays a character's walk cycle by the distance that it has gone, and its idle while it stands.

Both are strips with keyed time on two NLA tracks of the bake's. The character's actions are never changed,
and the one that it had stays assigned, with no influence, until the bake is cleared.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ...geometry import thinning
from ...sim import SkidpadError
from ...sim.records import Floats
from .. import keyframes
from ..bake.timing import Timing
from ..deleting import remove_unused
from ..hierarchy import Hierarchy
from ..ragdolls import is_ragdoll
from . import cycles

TRACKS = "Skidpad Idle", "Skidpad Walk"
INFLUENCE = "skidpad.influence"  # on the armature, what its own action had
FULL_STRIDE = 0.15  # rounds a second; slower, the walk fades into the idle
FADE = 0.3  # s
SEAM = 0.02  # frames between the keys at the end and at the start of a round
TOLERANCE = 0.01  # of an action's frames, and of influence
APART = 0.618  # of a round from one agent to the next, so that no two are in step


class Strides(NamedTuple):
    walk: Any
    idle: Any
    stride: float  # m
    passing: float  # the share of the walk that it stands in, if it has no idle
    phase: float

    def signature(self) -> list[Any]:
        ranges = [(action.name, *action.frame_range) for action in (self.walk, self.idle) if action]
        return [ranges, round(self.stride, 3)]


class Strip(NamedTuple):
    action: Any
    frames: Floats
    rounds: Floats  # of the action that have played by each frame
    influence: Floats


def read_strides(agents: list[Any], metres: float) -> dict[Any, Strides]:
    """A ragdoll plays its own action instead."""
    found: dict[Any, Strides] = {}
    gaits: dict[Any, cycles.Gait] = {}
    hierarchy = Hierarchy()
    for agent in agents:
        stored = agent.skidpad.agent
        if not (stored.walk and (armature := cycles.armature_of(agent, hierarchy))) or is_ragdoll(armature):
            continue
        keyframes.require_writable(armature)
        for action in filter(None, (stored.walk, stored.idle)):
            if not cycles.fit_of(armature, action).posing:
                raise SkidpadError(f"{agent.name}: the action {action.name} poses no bone of {armature.name}")
        # Copies of a character are measured once.
        like = stored.walk, len(armature.pose.bones), *np.round(armature.matrix_world.to_scale(), 5)
        gait = gaits[like] = gaits.get(like) or cycles.gait_of(agent, armature, stored.walk)
        if not (stride := stored.stride or gait.stride * metres):
            raise SkidpadError(f"{agent.name}: {stored.walk.name} is no walk; give its Stride")
        found[agent] = Strides(stored.walk, stored.idle, stride, gait.passing, APART * len(found))
    return found


def _looped(frames: Floats, rounds: Floats, action: Any) -> tuple[Floats, Floats]:
    """The frames and values of keys that play so many rounds of an action, jumping back at each one's end."""
    wholes = np.arange(math.floor(rounds[0]) + 1, math.floor(rounds[-1]) + 1)
    seams = np.interp(wholes, rounds, frames)
    nearest = np.append(seams, np.inf)[np.searchsorted(seams, frames - 2 * SEAM)]
    clear = nearest > frames + 2 * SEAM
    at = np.concatenate([frames[clear], seams - SEAM, seams])
    shares = np.concatenate([rounds[clear] % 1, np.ones(len(seams)), np.zeros(len(seams))])
    order, (start, end) = np.argsort(at), action.frame_range
    return at[order], start + shares[order] * (end - start)


def strips_for(strides: Strides, timing: Timing, frames: Floats, distances: Floats) -> list[Strip]:
    walk, idle, seconds = strides.walk, strides.idle, timing.seconds_at(frames)
    rounds, resting = strides.phase + distances / strides.stride, np.full(len(frames), strides.passing)
    walking = np.append(0, np.minimum(np.diff(rounds) / FULL_STRIDE, np.diff(seconds)).cumsum())  # s so far
    before, after = (np.interp(seconds + way * FADE / 2, seconds, walking) for way in (-1, 1))
    spans = np.minimum(seconds + FADE / 2, seconds[-1]) - np.maximum(seconds - FADE / 2, seconds[0])
    if idle:
        resting = strides.phase + seconds * timing.fps / max(np.ptp(idle.frame_range), 1)
    return [
        Strip(idle or walk, frames, resting, np.ones(len(frames))),
        Strip(walk, frames, rounds, (after - before) / spans),
    ]


def _add_track(armature: Any, name: str, wanted: Strip) -> None:
    action, frames, rounds, influence = wanted
    track = armature.animation_data.nla_tracks.new()
    track.name, strip = name, track.strips.new(name, 0, action)
    if slot := cycles.fit_of(armature, action).slot:
        strip.action_slot = slot
    strip.frame_end_raw, strip.frame_start_raw = frames[-1], frames[0]
    strip.use_animated_time = strip.use_animated_influence = True
    _key(strip.fcurves.find("strip_time"), *_looped(frames, rounds, action), jumps_back=True)
    _key(strip.fcurves.find("influence"), frames, influence)


def _key(curve: Any, frames: Floats, values: Floats, jumps_back: bool = False) -> None:
    kept, points = thinning.needed(frames, values, TOLERANCE), curve.keyframe_points
    held = jumps_back & (np.diff(values[kept], append=np.inf) < 0)
    points.clear()
    points.add(len(held))
    points.foreach_set("co", np.column_stack([frames[kept], values[kept]]).astype(np.float32).ravel())
    points.foreach_set("interpolation", np.where(held, keyframes.CONSTANT, keyframes.LINEAR).astype(np.uint8))
    points.handles_recalc()


def write(wanted: dict[Any, list[Strip]]) -> None:
    """The strips of each armature."""
    for armature in wanted:
        clear(armature)
    played: dict[Any, Any] = {}  # a crowd shares its copies
    for armature, strips in wanted.items():
        if not strips:
            continue
        animation = armature.animation_data_create()
        armature[INFLUENCE] = animation.action_influence
        animation.action_influence, animation.use_nla = 0, True
        for name, strip in zip(TRACKS, strips, strict=True):
            like = strip.action, len(armature.pose.bones)
            played[like] = played.get(like) or cycles.on_the_spot(armature, strip.action)
            _add_track(armature, name, strip._replace(action=played[like]))
        armature.update_tag(refresh={"OBJECT", "TIME"})


def clear(armature: Any) -> None:
    if armature is None or INFLUENCE not in armature:
        return
    influence = armature.pop(INFLUENCE)
    if animation := armature.animation_data:
        tracks = [track for track in animation.nla_tracks if track.name in TRACKS]
        played = [strip.action for track in tracks for strip in track.strips]
        for track in tracks:
            animation.nla_tracks.remove(track)
        remove_unused(action for action in played if action and cycles.ON_THE_SPOT in action)
        animation.action_influence = influence
    armature.update_tag(refresh={"OBJECT", "TIME"})
