"""A body as it is seen from straight ahead or behind: the nearest triangle in each cell of a grid."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...sim.records import Floats

COLUMNS = 160
MOST_ROWS = 400
BATCH = 2_000_000  # pairs of a triangle and a cell tested at a time


@dataclass(frozen=True)
class Elevation:
    """Arrays are (rows, columns), from the bottom up and from -X to +X. The middle is the centre line."""

    way: int  # along Y, of the side that is seen: -1 is the nose
    cell: float  # m
    triangle: NDArray[np.intp]  # -1 where there is none
    weights: Floats  # of its corners
    point: Floats


def elevation(corners: Floats, way: int) -> Elevation:
    """`corners` is (triangles, 3, 3), in the vehicle's space."""
    flat, reach = corners[:, :, ::2], corners[:, :, 1] * way
    half, bottom, height = np.abs(flat[..., 0]).max(), flat[..., 1].min(), np.ptp(flat[..., 1])
    cell = max(2 * half / COLUMNS, height / MOST_ROWS, 1e-9)
    shape = np.array([2 * np.ceil(half / cell), np.ceil(height / cell)], int).clip(2)
    corner = np.array([-shape[0] / 2 * cell, bottom])
    flat = (flat - corner) / cell - 0.5  # cell centres are now whole numbers
    low = np.ceil(flat.min(axis=1)).astype(int).clip(0)
    spans = (np.minimum(np.floor(flat.max(axis=1)).astype(int) + 1, shape) - low).clip(0)
    u, v = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
    area = u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]
    counts = spans.prod(axis=1) * (np.abs(area) > 1e-9)

    nearest, triangle = np.full(shape.prod(), -np.inf), np.full(shape.prod(), -1)
    weights, seen = np.zeros((shape.prod(), 3)), np.flatnonzero(counts)
    for batch in np.split(seen, np.flatnonzero(np.diff(np.cumsum(counts[seen]) // BATCH)) + 1):
        owner = np.repeat(batch, counts[batch])
        number = np.arange(len(owner)) - np.repeat(np.cumsum(counts[batch]) - counts[batch], counts[batch])
        place = low[owner] + np.stack(np.divmod(number, spans[owner, 1]), axis=1)
        x, y = (place - flat[owner, 0]).T
        second = (x * v[owner, 1] - y * v[owner, 0]) / area[owner]
        third = (y * u[owner, 0] - x * u[owner, 1]) / area[owner]
        shares = np.stack([1 - second - third, second, third], axis=1)
        depth, index = (shares * reach[owner]).sum(axis=1), place[:, 1] * shape[0] + place[:, 0]
        hits = np.flatnonzero((shares.min(axis=1) > -1e-9) & (depth > nearest[index]))
        hits = hits[np.argsort(-depth[hits], kind="stable")]
        hits = hits[np.unique(index[hits], return_index=True)[1]]
        cells = index[hits]
        nearest[cells], triangle[cells], weights[cells] = depth[hits], owner[hits], shares[hits]
    point = np.einsum("nc,ncx->nx", weights, corners[triangle])
    grid = (shape[1], shape[0])
    return Elevation(way, cell, triangle.reshape(grid), weights.reshape(*grid, 3), point.reshape(*grid, 3))
