"""Keeps what the AI follows out of the ground, so that a vehicle never hits its own path."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .shapes import Shape

LEVEL = 0.9  # upward part of the normal of a face that could be road
LEVEL_SHARE = 0.4  # of a road's area; a tube has a third at most
NARROWEST = 1.0  # m


def followed(roots: Sequence[Any]) -> tuple[set[Any], set[Any]]:
    """The paths of these vehicles, and their waypoints, the places of their directions and their targets."""
    drivers, directors = ([getattr(root.skidpad, name) for root in roots] for name in ("ai", "director"))
    paths = {ai.path for ai in drivers if ai.path and ai.path.type == "CURVE"}
    points = {entry.target for ai in drivers for entry in ai.waypoints if not entry.is_dropped}
    points.update(obj for own in directors for row in own.directions for obj in (row.place, row.end))
    for target in {own.target for own in directors} - {None}:
        points.update((target, *target.children_recursive))
    return paths, points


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
