"""Curves as paths, and the roads that follow them."""

from dataclasses import replace
from typing import Any

import bpy

from ...geometry.tracks import Centreline
from ..vehicles import is_linked


def track_of(curve: Any) -> Any:
    return curve.skidpad.track


def is_track(obj: Any) -> bool:
    """Deleting the road leaves a bare curve. A pointer outlives a deleted object."""
    road = obj is not None and obj.type == "CURVE" and track_of(obj).road
    return bool(road and road.type == "MESH" and is_linked(road))


def curve_of(obj: Any) -> Any:
    """The curve of a road. Anything else comes back as it is."""
    parent = getattr(obj, "parent", None)
    return parent if is_track(parent) and track_of(parent).road == obj else obj


def read_centreline(obj: Any, scene: Any, spacing: float) -> Centreline:
    """Every `spacing` metres or so along a curve's longest spline, or along the middle of its road."""
    from .curves import check_curve, naming, read_splines, to_metres
    from .road import refresh

    curve = curve_of(obj)
    check_curve(curve)
    depsgraph = bpy.context.evaluated_depsgraph_get()
    matrix = to_metres(curve, scene, depsgraph)
    middle = refresh(curve, scene, depsgraph) if is_track(curve) else None
    with naming(curve):
        if middle is None:
            return read_splines(curve, matrix, depsgraph)[0].sampled(spacing)
        line = middle.resampled(spacing)
    return replace(line, points=line.points + matrix[:3, 3])
