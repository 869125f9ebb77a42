"""Finds the landscape that a new road would be buried in."""

from typing import Any

import numpy as np

from ...sim.polylines import lefts
from ..arrays import transformed
from ..effects.owned import is_effect
from ..vehicles import root_of
from . import read_centreline
from .curves import to_metres
from .road import curve_of
from .terrain import Terrain

_MOST_PROBES = 200  # along each edge
_SPANNED, _BURIED = 0.9, 0.1  # of the road: a landscape lies over or under the first, and covers the second
_DEPTH = 0.1  # m of cover that count
_NEAR = 2.0  # m: a roof or a sky dome nowhere comes as near to the road as this


def burying(curve: Any, context: Any) -> Any:
    """The mesh that covers the most of a track's road, if any covers enough. A flat floor is no landscape."""
    scene, depsgraph = context.scene, context.evaluated_depsgraph_get()
    line = read_centreline(curve, scene, 2.0)
    across = np.pad(lefts(line.points, line.closed), [(0, 0), (0, 1)]) * line.widths[:, None] / 2
    across[:, 2] = np.tan(line.bank) * line.widths / 2
    rows = slice(None, None, len(across) // _MOST_PROBES + 1)
    edges = np.concatenate([(line.points + side * across)[rows] for side in (1, -1)])
    found, most = None, _BURIED
    for obj in context.visible_objects:
        if obj.type != "MESH" or curve_of(obj) != obj or root_of(obj) or is_effect(obj):
            continue
        evaluated, matrix = obj.evaluated_get(depsgraph), to_metres(obj, scene, depsgraph)
        box = transformed(np.array(evaluated.bound_box), matrix)
        within = ((edges >= box.min(axis=0)) & (edges <= box.max(axis=0)))[:, :2].all(axis=1)
        if within.mean() < _SPANNED or box[:, 2].max() < edges[:, 2].min() or not evaluated.data.polygons:
            continue
        heights = Terrain(obj, scene, depsgraph, None).heights(matrix, edges[:, :2])
        over = np.isfinite(heights)
        if over.mean() < _SPANNED or np.ptp(heights[over]) < _DEPTH:
            continue
        cover = heights[over] - edges[over, 2]
        if (share := (cover > _DEPTH).mean()) > most and cover.min() < _NEAR:
            found, most = obj, share
    return found
