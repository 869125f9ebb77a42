"""Keeps what the AI follows out of the ground, so that a vehicle never hits its own path."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .shapes import Shape

LEVEL = 0.9  # upward part of the normal of a face that could be road
LEVEL_SHARE = 0.4  # of a road's area; a tube has a third at most
NARROWEST = 1.0  # m


def followed(roots: Iterable[Any]) -> tuple[set[Any], set[Any]]:
    """The paths and the waypoints of these vehicles."""
    drivers = [root.skidpad.ai for root in roots]
    paths = {ai.path for ai in drivers if ai.path and ai.path.type == "CURVE"}
    return paths, {entry.target for ai in drivers for entry in ai.waypoints if not entry.is_dropped}


def is_road(curve: Any, shape: Shape, matrix: np.ndarray) -> bool:
    """Whether a curve's own faces are something to drive on, and no tube, wall or ribbon that shows it."""
    sample = shape.triangles[:: len(shape.triangles) // 20_000 | 1]
    a, b, c = (shape.vertices[sample] @ matrix[:3, :3].T).transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    areas = np.linalg.norm(normals, axis=1)
    level = areas[np.abs(normals[:, 2]) > LEVEL * areas].sum()
    length = sum(spline.calc_length() for spline in curve.data.splines) * np.linalg.norm(matrix[:3, 0])
    width = level / 2 * len(shape.triangles) / len(sample) / max(length, 1e-9)
    return bool(level > LEVEL_SHARE * areas.sum() and width > NARROWEST)
