"""Small array helpers that detection shares."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...sim.polylines import unit

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def dots(first: Floats, second: Floats) -> Floats:
    return np.einsum("...i,...i->...", first, second)


def across(axes: Floats) -> tuple[Floats, Floats]:
    """Two unit vectors at right angles to each axis and to each other."""
    first = unit(np.cross(axes, np.eye(3)[np.argmin(np.abs(axes), axis=-1)]))
    return first, np.cross(axes, first)


def cylindrical(points: Floats, centre: Floats, axis: Floats) -> tuple[Floats, Floats]:
    """Each point's distance from an axis, and its place along it."""
    offsets = points - centre
    along = dots(offsets, axis)
    return np.sqrt(np.maximum(dots(offsets, offsets) - along**2, 0)), along


def runs(starts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """The indices in the chosen runs of a sorted array, and where each run begins among them."""
    counts = starts[chosen + 1] - starts[chosen]
    begins = np.cumsum(counts) - counts
    return np.arange(counts.sum()) + np.repeat(starts[chosen] - begins, counts), begins


def spans(values: Floats, begins: Ints) -> tuple[Floats, Floats]:
    """The least and greatest value of each run, along the last axis."""
    return np.minimum.reduceat(values, begins, axis=-1), np.maximum.reduceat(values, begins, axis=-1)


def renumbered(used: Mask) -> Ints:
    """Each entry's index once the unused ones are gone, and -1 for those."""
    return np.where(used, np.cumsum(used, dtype=np.int32) - 1, -1)


def components(count: int, first: Ints, second: Ints) -> Ints:
    """For each node of a graph, the lowest node that its edges connect it to."""
    root = np.arange(count, dtype=np.int32)
    while len(first):
        root[np.maximum(first, second)] = np.minimum(first, second)
        while not np.array_equal(root, higher := root.take(root)):
            root = higher
        first, second = root.take(first), root.take(second)
        apart = first != second
        first, second = first[apart], second[apart]
    return root


def families(measures: Floats, gap: float) -> Ints:
    """A number for each column, which those share that lie within `gap` of the next in every row."""
    group = np.zeros(measures.shape[1], dtype=np.int64)
    for values in measures:
        order = np.lexsort((values, group))
        is_new = (np.diff(values[order], prepend=0) > gap) | (np.diff(group[order], prepend=-1) > 0)
        group[order] = np.cumsum(is_new) - 1
    return group


def snapped(direction: Floats, angle: float) -> Floats:
    """The world axis within `angle` radians of a direction, or else the direction."""
    nearest = int(np.argmax(np.abs(direction)))
    if abs(direction[nearest]) < np.cos(angle):
        return direction
    return np.eye(3)[nearest] * np.sign(direction[nearest]) + 0.0
