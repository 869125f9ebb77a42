"""Turns a recorded intent into few enough keys to edit."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .. import sim
from ..sim import fields
from ..sim.records import Floats
from . import compat, keyframes
from .bake.intent import PATH
from .keyframes import CONSTANT, LINEAR
from .vehicles import settings_of

BRIEF = 3.0  # frames; a value that is held for longer was meant to be held
JUMP = 0.25  # a larger change is a key press, and no movement of a stick


def _needed(frames: Floats, values: Floats, tolerance: float) -> NDArray[np.bool_]:
    """The points that keep a line through them within `tolerance` of the rest (Douglas and Peucker)."""
    kept, spans = np.zeros(len(frames), bool), [(0, len(frames) - 1)]
    while spans:
        ends = first, last = spans.pop()
        kept[first] = kept[last] = True
        line = np.interp(frames[first:last], frames[list(ends)], values[list(ends)])
        errors = np.abs(values[first:last] - line)
        if last - first > 1 and errors.max() > tolerance:
            # Of equal errors the most central, or a zigzag would take quadratic time.
            worst = np.flatnonzero(errors > max(0.9 * errors.max(), tolerance))
            split = first + int(worst[len(worst) // 2])
            spans += [(first, split), (split, last)]
    return kept


def simplified(frames: Floats, values: Floats, tolerance: float) -> keyframes.Keys:
    """Stepped keys where a control jumps or rests, and linear ones where it glides."""
    changes = np.flatnonzero(np.diff(values, prepend=np.nan))
    frames, values = frames[changes], values[changes]
    lasts = np.diff(frames, append=np.inf)
    glides = (lasts < BRIEF) & (np.abs(np.diff(values, append=np.inf)) < JUMP) & (tolerance > 0)
    # A line through the middles of the steps has their area, which is what the vehicle feels.
    inner = glides & np.roll(glides, 1)
    frames = frames + np.where(inner, lasts, 0) / 2
    kept = np.ones(len(frames), bool)
    for first, last in np.flatnonzero(np.diff(glides, prepend=False)).reshape(-1, 2).tolist():
        kept[first : last + 1] = _needed(frames[first : last + 1], values[first : last + 1], tolerance)
    return {
        "co": np.column_stack((frames, values))[kept].astype(np.float32),
        "interpolation": np.where(glides, LINEAR, CONSTANT)[kept].astype(np.uint8),
    }


def key_intent(root: bpy.types.Object, frames: Floats, intent: NDArray[Any], tolerance: float) -> str | None:
    """Replaces the root's intent keys, and lets them drive. Row i of `intent` holds from `frames[i]`.

    Returns the name of the action that holds the keys from before, if there were any.
    """
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    curves, backup = compat.ensure_fcurves(root, f"{root.name} Intent"), None
    if old := [curve for curve in curves if curve.data_path.startswith(PATH)]:
        backup = keyframes.back_up(root)
    for curve in old:
        curves.remove(curve)
    for spec in fields.specs(sim.Intent):
        values = intent[spec.name].astype(np.float64)
        keys = simplified(frames, values, tolerance if isinstance(spec.default, float) else 0)
        setattr(settings_of(root).intent, spec.name, type(spec.default)(values[0]))
        if len(keys["co"]) > 1:
            points = compat.new_fcurve(curves, PATH + spec.name, 0, "Intent").keyframe_points
            points.add(len(keys["co"]))
            for name, column in keys.items():
                points.foreach_set(name, column.ravel())
            points.handles_recalc()
    settings_of(root).controller.control_source = "KEYS"
    root.update_tag(refresh={"TIME"})
    return backup
