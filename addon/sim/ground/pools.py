"""Lays the arrays of several meshes end to end, since kernels take one array of each kind.

A pool has room to spare and only ever grows, so editing a road does not copy the terrain beside it, and the
arrays of an earlier ground stay as they were.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ..records import concatenated

if TYPE_CHECKING:
    from .world import TriangleMesh

Arrays = tuple[Any, Any, Any, Any]  # nodes, vertices, triangles and slots
_SPARE = 0.25  # of a new pool's size
_recent: list["_Pool"] = []
_KEPT = 2  # the ground's, and the props'


def _arrays(mesh: "TriangleMesh") -> Arrays:
    return mesh.nodes, mesh.vertices, mesh.triangles, mesh.slots


def _sizes(meshes: Sequence["TriangleMesh"]) -> NDArray[np.int64]:
    return np.array([[len(array) for array in _arrays(mesh)] for mesh in meshes], np.int64).reshape(-1, 4)


class _Pool:
    def __init__(self, meshes: Sequence["TriangleMesh"]) -> None:
        self.room = (_sizes(meshes).sum(axis=0) * (1 + _SPARE)).astype(np.int64)
        kinds = zip(self.room, _arrays(meshes[0]), strict=True)
        self.arrays = [np.empty((room, *array.shape[1:]), array.dtype) for room, array in kinds]
        self.used = np.zeros(4, np.int64)
        self.starts: WeakKeyDictionary[TriangleMesh, NDArray[np.int64]] = WeakKeyDictionary()

    def suits(self, meshes: Sequence["TriangleMesh"]) -> bool:
        """Whether the new ones fit, and most of what it holds is still wanted."""
        sizes, held = _sizes(meshes), np.array([mesh in self.starts for mesh in meshes])
        fits = self.used + sizes[~held].sum(axis=0) <= self.room
        return bool((fits & (2 * sizes[held].sum(axis=0) >= self.used)).all())

    def add(self, meshes: Sequence["TriangleMesh"]) -> None:
        new = [mesh for mesh in meshes if mesh not in self.starts]
        if not new:
            return
        sizes = _sizes(new)
        ends = self.used + sizes.cumsum(axis=0)
        for kind, parts in enumerate(zip(*map(_arrays, new), strict=True)):
            concatenated(parts, out=self.arrays[kind][self.used[kind] : ends[-1, kind]])
        self.starts.update(zip(new, ends - sizes, strict=True))
        self.used = ends[-1]


def pooled(meshes: Sequence["TriangleMesh"]) -> tuple[Arrays, NDArray[np.int64]]:
    """Arrays that hold all of these meshes, and where each mesh starts in each."""
    if len(meshes) == 1:
        return _arrays(meshes[0]), np.zeros((1, 4), np.int64)
    pool = next((each for each in _recent if each.suits(meshes)), None) or _Pool(meshes)
    _recent[:] = [pool, *(other for other in _recent if other is not pool)][:_KEPT]
    pool.add(meshes)
    nodes, vertices, triangles, slots = (each[:n] for each, n in zip(pool.arrays, pool.used, strict=True))
    return (nodes, vertices, triangles, slots), np.array([pool.starts[mesh] for mesh in meshes])
