"""A bounding-volume tree over triangles, built by sorting them along a Morton curve.

Nodes are stored depth first, and each knows the node after its subtree, so a query needs no stack.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..jit import as_float, entry, kernel
from ..records import Table, dtype_of, table
from ..vectors import load_row

LEAF_SIZE = 8
Vertices = NDArray[np.float32]
Indices = NDArray[np.int32]


class Node:
    low: Annotated[Vertices, ("f4", (3,))]
    high: Annotated[Vertices, ("f4", (3,))]
    first: Annotated[int, "i4"]  # of its triangles, in sorted order
    count: Annotated[int, "i4"]  # a leaf has at most LEAF_SIZE
    after: Annotated[int, "i4"]


def build(
    vertices: Vertices, triangles: Indices, guess: Indices | None = None
) -> tuple[Table[Node], Indices, Indices]:
    """The nodes, the triangles in the tree's order, and where each of those was before.

    A `guess` at that order, as from before an edit, saves time and does not change the result.
    """
    if not len(triangles):
        return table(Node, 0), triangles, np.zeros(0, np.int32)
    index_bits = len(triangles).bit_length()
    keys = np.empty(len(triangles), np.int64)
    _morton_keys(vertices, triangles, index_bits, keys)
    if guess is None:
        keys.sort()
    else:
        keys = keys.take(guess)
        keys.sort(kind="stable")  # which takes one pass over a stretch that is in order
    order = (keys & ((1 << index_bits) - 1)).astype(np.int32)
    ordered = triangles.take(order, axis=0)
    capacity, count = len(triangles) // 2 + 64, -1
    while count < 0:
        nodes: Any = np.empty(capacity, dtype_of(Node))
        count = _grow_tree(vertices, ordered, keys, nodes, np.empty(128, np.int64))
        capacity *= 2
    return nodes[:count], ordered, order


@kernel
def _spread(value: int) -> int:
    """Puts two zero bits between each of 21 bits."""
    value = (value | value << 32) & 0x1F00000000FFFF
    value = (value | value << 16) & 0x1F0000FF0000FF
    value = (value | value << 8) & 0x100F00F00F00F00F
    value = (value | value << 4) & 0x10C30C30C30C30C3
    return (value | value << 2) & 0x1249249249249249


@entry
def _morton_keys(vertices: Vertices, triangles: Indices, index_bits: int, keys: NDArray[np.int64]) -> None:
    low = high = load_row(vertices, 0)
    for index in range(len(vertices)):
        x, y, z = load_row(vertices, index)
        low = min(low[0], x), min(low[1], y), min(low[2], z)
        high = max(high[0], x), max(high[1], y), max(high[2], z)
    extent = max(high[0] - low[0], high[1] - low[1], high[2] - low[2], 1e-30)
    gain = ((1 << (63 - index_bits) // 3) - 1) / extent
    for index in range(len(triangles)):
        a, b, c = triangles[index, 0], triangles[index, 1], triangles[index, 2]
        code = 0
        for axis in range(3):
            middle = (as_float(vertices[a, axis]) + vertices[b, axis] + vertices[c, axis]) * (1 / 3)
            code = code << 1 | _spread(int((middle - low[axis]) * gain))
        keys[index] = code << index_bits | index


@kernel
def _split(keys: NDArray[np.int64], first: int, end: int) -> int:
    """Where the highest bit that differs within the range turns to one."""
    low, high = first, end - 1
    while high - low > 1:
        middle = (low + high) >> 1
        if keys[middle] ^ keys[first] < keys[middle] ^ keys[end - 1]:
            low = middle
        else:
            high = middle
    return high


@entry
def _grow_tree(
    vertices: Vertices,
    triangles: Indices,
    keys: NDArray[np.int64],
    nodes: Table[Node],
    ends: NDArray[np.int64],
) -> int:
    """Returns the number of nodes, or -1 when they do not fit. `ends` is a stack of pending ranges."""
    count = first = depth = 0
    ends[0] = len(keys)
    while depth >= 0:
        if count == len(nodes):
            return -1
        nodes[count].first, nodes[count].count = first, ends[depth] - first
        count += 1
        if ends[depth] - first <= LEAF_SIZE:
            first = ends[depth]
            depth -= 1
        else:
            ends[depth + 1] = _split(keys, first, ends[depth])
            depth += 1

    for index in range(count - 1, -1, -1):
        node = nodes[index]
        if node.count > LEAF_SIZE:
            left = nodes[index + 1]
            right = nodes[left.after]
            node.after = right.after
            for axis in range(3):
                node.low[axis] = min(left.low[axis], right.low[axis])
                node.high[axis] = max(left.high[axis], right.high[axis])
            continue
        node.after = index + 1
        low = high = load_row(vertices, triangles[node.first, 0])
        for triangle in range(node.first, node.first + node.count):
            for corner in range(3):
                x, y, z = load_row(vertices, triangles[triangle, corner])
                low = min(low[0], x), min(low[1], y), min(low[2], z)
                high = max(high[0], x), max(high[1], y), max(high[2], z)
        node.low[0], node.low[1], node.low[2] = low
        node.high[0], node.high[1], node.high[2] = high
    return count
