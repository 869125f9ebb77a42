"""Turns what the user picked into selections of vertices, one for each wheel."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...geometry.detected import Part, Selection
from .. import arrays
from . import modifiers
from .framing import Frame
from .parts import Source
from .splitting import face_origins

Triangles = dict[int, NDArray[np.int32]]  # by index of the part


def selected_triangles(parts: list[Part], sources: list[Source]) -> Triangles:
    """The triangles that are, or that modifiers made from, the faces selected in Edit Mode."""
    picked = {}
    for index, (obj, is_own_mesh) in enumerate(sources):
        if is_own_mesh:
            selected = arrays.read(obj.data.polygons, "select", bool)
            selected = selected[face_origins(obj, obj.data, modifiers.enabled(obj))]
            seen = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
            picked[index] = parts[index].triangles[np.repeat(selected, arrays.face_sizes(seen) - 2)]
    return {index: triangles for index, triangles in picked.items() if len(triangles)}


def clusters(parts: list[Part], picked: Triangles, frame: Frame) -> list[Selection]:
    """Splits the pick where it lies apart: lengthwise at any gap, and across at one wider than a dual's."""
    corners = np.concatenate([frame.points(parts[i].vertices)[triangles] for i, triangles in picked.items()])
    low, high = corners.min(axis=1), corners.max(axis=1)
    across = _runs(low[:, 0], high[:, 0], 0.3 * (high[:, 2].max() - low[:, 2].min()))
    groups = _runs(low[:, 1], high[:, 1], 0) * len(corners) + across
    per_part = np.split(groups, np.cumsum([len(triangles) for triangles in picked.values()])[:-1])
    return [
        {
            index: np.unique(triangles[own == group])
            for (index, triangles), own in zip(picked.items(), per_part, strict=True)
            if group in own
        }
        for group in np.unique(groups)
    ]


def _runs(low: NDArray[Any], high: NDArray[Any], gap: float) -> NDArray[np.intp]:
    order = np.argsort(low)
    numbers = np.zeros(len(low), np.intp)
    numbers[order[1:]] = np.cumsum(low[order[1:]] > np.maximum.accumulate(high[order])[:-1] + gap)
    return numbers


def points_of(parts: list[Part], selection: Selection, frame: Frame) -> NDArray[np.float64]:
    return frame.points(
        np.concatenate([parts[index].vertices[chosen] for index, chosen in selection.items()])
    )


def is_within(points: NDArray[np.float64], wheel: sim.Wheel) -> NDArray[np.bool_]:
    """Which points are in the wheel, give or take its camber and the bulge of a hubcap."""
    offsets = points - wheel.hub
    inside_tread = np.hypot(offsets[:, 1], offsets[:, 2]) < 1.1 * wheel.radius
    return inside_tread & (np.abs(offsets[:, 0]) < wheel.width / 2 + 0.25 * wheel.radius)


def loose_parts_within(parts: list[Part], wheel: sim.Wheel, frame: Frame) -> Selection:
    from ...geometry.detection.arrays import components  # late, to keep Blender's start quick

    found: Selection = {}
    for index, part in enumerate(parts):
        inside = is_within(frame.points(part.vertices), wheel)
        if inside.any():
            corners = part.triangles
            islands = components(len(inside), corners[:, :2].ravel(), corners[:, 1:].ravel())
            whole = np.flatnonzero(~np.isin(islands, islands[~inside]))
            if len(whole):
                found[index] = whole.astype(np.int32)
    return found
