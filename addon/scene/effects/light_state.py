"""A vehicle's lighting state: a plain custom property of its root, so its keys play without Skidpad."""

from collections.abc import Sequence
from typing import Any

import bpy

from ...sim import SkidpadError
from .. import compat, keyframes
from ..vehicles import root_of

STATES = ("OFF", "MAIN", "HIGH_BEAM", "ACCESSORIES")
NAME = "skidpad.lights"  # the prefix tells a bake that keys on it do not move the root
PATH = f'["{NAME}"]'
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
    number = curve.evaluate(frame) if curve else holder(root).get(NAME, 0)
    return STATES[min(max(int(number), 0), len(STATES) - 1)]


def put(root: Any, state: str, frame: float | None = None) -> None:
    """With a frame, it is keyed there too."""
    if state not in STATES:
        raise SkidpadError(
            f"{root.name}: the lights' state must be one of {', '.join(STATES)}, not {state!r}"
        )
    root = holder(root)
    keyframes.require_writable(root)
    ensure(root)
    root[NAME] = STATES.index(state)
    if frame is not None:
        keyframes.take_ownership(root)
        root.keyframe_insert(PATH, frame=frame, group="Lights")
        for key in _curve(root).keyframe_points:
            key.interpolation = "CONSTANT"
    root.update_tag()  # a custom property tells no driver of its change


def cycle(root: bpy.types.Object, frame: float | None = None) -> str:
    state = STATES[(STATES.index(get(root, frame)) + 1) % len(STATES)]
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
