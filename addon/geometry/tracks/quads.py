"""Collects the quads of a road, with their materials and UVs."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike


class Slot(IntEnum):
    """The road's material slots. The first four are numbered as `Paving` is."""

    TARMAC = 0
    DIRT = 1
    GRASS = 2
    ICE = 3
    LINE = 4
    KERB = 5
    WALL = 6
    STEEL = 7
    CONE = 8


class RoadMesh(NamedTuple):
    vertices: np.ndarray  # (n, 3) world metres
    uvs: np.ndarray  # (n, 2)
    quads: np.ndarray  # (m, 4)
    slots: np.ndarray  # (m,)
    flat: np.ndarray  # (m,) whether it is shaded flat


def sheet(
    vertices: np.ndarray,
    u: ArrayLike,
    v: ArrayLike,
    slots: ArrayLike,
    flat: ArrayLike,
    kept: ArrayLike = True,
) -> RoadMesh:
    """Quads over (..., rails, rows, 3) vertices. They face up where rails go left to right, rows forward."""
    index = np.arange(vertices.size // 3).reshape(vertices.shape[:-1])
    corners = index[..., :-1, :-1]
    kept = np.broadcast_to(kept, corners.shape)
    rows = index.shape[-1]
    quads = corners[kept][:, None] + np.array([0, rows, rows + 1, 1])
    used = np.zeros(index.size, bool)
    used[quads] = True
    uvs = np.stack([np.broadcast_to(axis, index.shape).ravel()[used] for axis in (u, v)], axis=1)
    per_quad = (np.broadcast_to(values, corners.shape)[kept] for values in (slots, flat))
    return RoadMesh(
        vertices.reshape(-1, 3).compress(used, axis=0), uvs, (used.cumsum() - 1)[quads], *per_quad
    )


def joined(parts: list[RoadMesh]) -> RoadMesh:
    starts = np.cumsum([0] + [len(part.vertices) for part in parts])
    moved = [part._replace(quads=part.quads + start) for part, start in zip(parts, starts, strict=False)]
    return RoadMesh(*map(np.concatenate, zip(*moved, strict=True)))
