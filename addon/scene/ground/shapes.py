"""Turns meshes into triangle arrays, and keeps each for as long as its content stays the same."""

import weakref
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ... import sim
from .. import arrays

# Blender hands out its own triangles at 150 ns each. Above this many, splitting faces here is quicker.
_FEW_TRIANGLES = 4000
_QUADS_AT_ONCE = 16384  # keeps the temporaries in the processor's cache


@dataclass(eq=False)
class Shape:
    """One mesh in its own space, shared by every object and instance that has the same content."""

    vertices: np.ndarray
    triangles: np.ndarray
    slots: np.ndarray | None  # material index of each triangle
    checksums: tuple[int, ...]  # of the mesh that it was read from

    def __post_init__(self) -> None:
        self.earlier: sim.TriangleMesh | None = None  # the index from before its vertices moved

    @cached_property
    def mesh(self) -> "sim.TriangleMesh":
        like, self.earlier = self.earlier, None
        return sim.TriangleMesh(self.vertices, self.triangles, self.slots, like)

    @cached_property
    def bounds(self) -> np.ndarray:
        """The lowest and the highest corner."""
        axes = np.ascontiguousarray(self.vertices.T)
        return np.array([axes.min(axis=1), axes.max(axis=1)], np.float64)

    @cached_property
    def used_slots(self) -> list[int]:
        return [0] if self.slots is None else np.flatnonzero(np.bincount(self.slots)).tolist()


_by_content: "weakref.WeakValueDictionary[tuple[int, ...], Shape]" = weakref.WeakValueDictionary()
_by_faces: "weakref.WeakValueDictionary[tuple[int, ...], Shape]" = weakref.WeakValueDictionary()


def read_shape(mesh: Any, name: str) -> Shape:
    """The shape of a mesh that has faces."""
    vertices = arrays.read(mesh.attributes["position"].data, "vector", np.float32, 3)
    corners, starts = arrays.corner_vertices(mesh), arrays.face_starts(mesh)
    materials = mesh.attributes.get("material_index")
    face_slots = np.empty(0, np.int32) if materials is None else arrays.read(materials.data, "value")
    faces = (len(vertices), len(corners), *(zlib.crc32(part.data) for part in (corners, starts, face_slots)))
    key = (*faces, zlib.crc32(vertices.data))
    shape = _by_content.get(key)
    if shape is not None and np.array_equal(shape.vertices, vertices):
        return shape
    if not np.isfinite(vertices).all():
        raise sim.SkidpadError(f"{name} has a vertex that is not a finite number; delete that vertex")
    before = _by_faces.get(faces)
    slots = np.repeat(face_slots.clip(0, 32767), _sizes(corners, starts) - 2) if face_slots.any() else None
    shape = Shape(vertices, _triangles(mesh, vertices, corners, starts, before), slots, key)
    if before is not None:
        shape.earlier = vars(before).get("mesh") or before.earlier
    _by_content[key] = _by_faces[faces] = shape
    return shape


def _sizes(corners: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.diff(starts, append=np.int32(len(corners)))


def _triangles(
    mesh: Any, vertices: np.ndarray, corners: np.ndarray, starts: np.ndarray, before: Shape | None
) -> np.ndarray:
    """The same triangles as Blender draws, in the same order. `before` has the same faces."""
    count = len(corners) - 2 * len(starts)
    if count == len(starts):
        return corners.reshape(-1, 3)
    sizes = _sizes(corners, starts)
    # Fetching an n-gon's triangles one by one costs ten times as much as fetching all in bulk.
    if count < _FEW_TRIANGLES or 10 * (sizes[sizes > 4] - 2).sum() > count:
        return arrays.read(mesh.loop_triangles, "vertices", np.int32, 3)
    if (sizes == 4).all():
        quads = corners.reshape(-1, 4)
        halves = _split_again(vertices, quads, before) if before else _split_quads(vertices, quads)
        return halves.reshape(-1, 3)
    triangles = np.empty((count, 3), np.int32)
    first = starts - 2 * np.arange(len(starts), dtype=np.int32)
    triangles[first[sizes == 3]] = corners[starts[sizes == 3, None] + np.arange(3)]
    quads = corners[starts[sizes == 4, None] + np.arange(4, dtype=np.int32)]
    halves, rows = _split_quads(vertices, quads), first[sizes == 4]
    triangles[rows], triangles[rows + 1] = halves[:, :3], halves[:, 3:]
    drawn = mesh.loop_triangles
    for start, size in zip(first[sizes > 4].tolist(), sizes[sizes > 4].tolist(), strict=True):
        triangles[start : start + size - 2] = [drawn[start + row].vertices[:] for row in range(size - 2)]
    return triangles


def _split_again(vertices: np.ndarray, quads: np.ndarray, before: Shape) -> np.ndarray:
    """Only the quads that have a corner that moved."""
    moved = np.zeros(len(vertices), bool)
    moved[np.flatnonzero(vertices != before.vertices) // 3] = True
    changed = np.flatnonzero(moved.take(quads).view(np.uint32))  # a quad's four flags as one number
    halves = before.triangles.reshape(-1, 6).copy()
    halves[changed] = _split_quads(vertices, quads[changed])
    return halves


def _split_quads(vertices: np.ndarray, quads: np.ndarray) -> np.ndarray:
    """Six indices a quad: cut from corner 0 to 2, unless that folds one half over the other."""
    halves = np.empty((len(quads), 6), np.int32)
    for start in range(0, len(quads), _QUADS_AT_ONCE):
        some = quads[start : start + _QUADS_AT_ONCE]
        origin, *others = (vertices.take(some[:, corner], axis=0) for corner in range(4))
        left, cut, right = ((point - origin).T for point in others)
        fold = sum(
            (left[i] * cut[j] - left[j] * cut[i]) * (right[i] * cut[j] - right[j] * cut[i])
            for i, j in ((1, 2), (2, 0), (0, 1))
        )
        block, folded = halves[start : start + len(some)], np.flatnonzero(fold > 0)
        block[:] = some[:, [0, 1, 2, 0, 2, 3]]
        block[folded] = some[folded][:, [0, 1, 3, 1, 2, 3]]
    return halves
