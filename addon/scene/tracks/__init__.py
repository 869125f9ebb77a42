"""Curves as paths, and the roads that follow them."""

from dataclasses import replace
from typing import Any

import bpy

from ...geometry.tracks import Centreline
from .curves import check_curve, naming, read_splines, to_metres
from .road import curve_of, is_track, refresh

__all__ = ["curve_of", "is_track", "read_centreline"]


def read_centreline(obj: Any, scene: Any, spacing: float) -> Centreline:
    """Every `spacing` metres or so along a curve's longest spline, or along the middle of its road."""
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
