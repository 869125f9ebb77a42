"""A vehicle's lighting state: a plain custom property of its root, so its keys play without Skidpad."""

import math
from collections.abc import Sequence
from typing import Any

import bpy

from ...sim import SkidpadError
from .. import compat, keyframes
from ..vehicles import root_of

STATES = ("OFF", "MAIN", "HIGH_BEAM", "ACCESSORIES")
NAME = "skidpad.lights"  # the prefix tells a bake that keys on it do not move the root
PATH = f'["{NAME}"]'
SCRIPTED = "GENERATED"  # the type of the keys that a bake makes for a script
_MEANINGS = (
    "Brake and reverse lights only",
    "Headlights and tail lights",
    "Main, and the high beams",
    "Main, and the accessory lights",
)


def holder(root: Any) -> Any:
    """The root whose state counts: a trailer's lights are switched from whatever tows it."""
    while tower := root_of(root.parent):
        root = tower
    return root


def ensure(root: Any) -> None:
    if NAME not in root:
        root[NAME] = 0
        items = [
            (state, state.replace("_", " ").title(), meaning)
            for state, meaning in zip(STATES, _MEANINGS, strict=True)
        ]
        root.id_properties_ui(NAME).update(items=items, description="Which of the vehicle's lights are on")
        root.property_overridable_library_set(PATH, True)


def _curve(root: bpy.types.Object) -> Any:
    curves = compat.fcurves(holder(root))
    return curves.find(PATH) if curves else None


def is_keyed(root: bpy.types.Object) -> bool:
    return _curve(root) is not None


def get(root: Any, frame: float | None = None) -> str:
    curve = None if frame is None else _curve(root)
    return _named(curve.evaluate(frame) if curve else holder(root).get(NAME, 0))


def _named(number: float) -> str:
    return STATES[min(max(int(number), 0), len(STATES) - 1)]


def after(state: str) -> str:
    return STATES[(STATES.index(state) + 1) % len(STATES)]


def checked(root: Any, state: str) -> str:
    if state not in STATES:
        raise SkidpadError(
            f"{root.name}: the lights' state must be one of {', '.join(STATES)}, not {state!r}"
        )
    return state


def put(root: Any, state: str, frame: float | None = None, key_type: str = "KEYFRAME") -> None:
    """With a frame, it is keyed there too."""
    checked(root, state)
    root = holder(root)
    keyframes.require_writable(root)
    ensure(root)
    root[NAME] = STATES.index(state)
    if frame is not None:
        keyframes.take_ownership(root)
        root.keyframe_insert(PATH, frame=frame, group="Lights")
        for key in _curve(root).keyframe_points:
            key.interpolation = "CONSTANT"
            if key.co.x == frame:
                key.type = key_type
    root.update_tag()  # a custom property tells no driver of its change


def cycle(root: bpy.types.Object, frame: float | None = None) -> str:
    state = after(get(root, frame))
    put(root, state, frame)
    return state


def replace_keys(
    root: bpy.types.Object, keys: Sequence[tuple[float, str]], first: float, last: float
) -> None:
    """Swaps the keys from `first` to `last` for these frames and states."""
    if _curve(root):
        keyframes.take_ownership(holder(root))
        points = _curve(root).keyframe_points
        for index in reversed(range(len(points))):
            if first <= points[index].co.x <= last:
                points.remove(points[index])
    for frame, state in keys:
        put(root, state, frame)


def unscripted(root: bpy.types.Object, frame: float) -> str:
    """The state without the keys of an earlier script, whose first holds the state that it found."""
    if not (points := list(curve.keyframe_points) if (curve := _curve(root)) else []):
        return get(root)
    own = [key for key in points if key.type != SCRIPTED] or points[:1]
    return _named([own[0], *(key for key in own if key.co.x <= frame)][-1].co.y)


def replace_scripted(root: bpy.types.Object, states: dict[int, str], since: float) -> None:
    """Swaps a script's keys after this frame for these. A frame with a key of the user's keeps it."""
    if holder(root) != root:
        return
    if (curve := _curve(root)) and any(key.type == SCRIPTED for key in curve.keyframe_points):
        keyframes.take_ownership(root)
        put(root, unscripted(root, -math.inf))
        points = _curve(root).keyframe_points
        for index in reversed(range(len(points))):
            if points[index].type == SCRIPTED and points[index].co.x > since:
                points.remove(points[index])
        if not points:
            compat.fcurves(root).remove(_curve(root))
    taken = {key.co.x for key in curve.keyframe_points} if (curve := _curve(root)) else set()
    if states and min(states) <= min(taken, default=math.inf):
        states = {min(states) - 1: get(root, min(states))} | states  # or the first would reach back
    for frame, state in states.items():
        if frame not in taken:
            put(root, state, frame, SCRIPTED)
