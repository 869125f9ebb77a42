"""Quad meshes as arrays, with a finish for each face."""

from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points = NDArray[np.float64]


class Finish(IntEnum):
    """What a face is made of. Each becomes one material."""

    PAINT = auto()
    STRIPE = auto()
    TRIM = auto()
    UNDERSIDE = auto()
    GLASS = auto()
    CHROME = auto()
    STEEL = auto()
    SEAT = auto()
    ACCENT = auto()
    HEADLAMP = auto()
    TAIL_LAMP = auto()
    REVERSING_LAMP = auto()
    INDICATOR = auto()
    TYRE = auto()
    RIM = auto()
    TRACK = auto()


@dataclass(frozen=True)
class Mesh:
    vertices: Points  # (n, 3), m
    quads: NDArray[np.int32]  # (m, 4), anticlockwise seen from outside
    finishes: NDArray[np.int32]  # (m,)

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Mesh":
        return Mesh(self.vertices + np.array((x, y, z)), self.quads, self.finishes)

    def scaled(self, x: float, y: float, z: float) -> "Mesh":
        quads = self.quads[:, ::-1] if x * y * z < 0 else self.quads
        return Mesh(self.vertices * (x, y, z), quads, self.finishes)

    def turned(self, axis: str, degrees: float) -> "Mesh":
        first, second = {"x": (1, 2), "y": (2, 0), "z": (0, 1)}[axis]
        cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
        vertices = self.vertices.copy()
        vertices[:, first] = cos * self.vertices[:, first] - sin * self.vertices[:, second]
        vertices[:, second] = sin * self.vertices[:, first] + cos * self.vertices[:, second]
        return Mesh(vertices, self.quads, self.finishes)

    def mirrored(self) -> "Mesh":
        return self.scaled(-1, 1, 1)

    def repeated(self, axis: str, count: int) -> "Mesh":
        """Copies spread evenly around an axis."""
        return joined(*(self.turned(axis, 360 * step / count) for step in range(count)))


def joined(*meshes: Mesh) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.vertices) for mesh in meshes[:-1]], dtype=np.int32)
    return Mesh(
        np.concatenate([mesh.vertices for mesh in meshes]),
        np.concatenate([mesh.quads + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.finishes for mesh in meshes]),
    )


def both_sides(*meshes: Mesh) -> Mesh:
    left = joined(*meshes)
    return joined(left, left.mirrored())


def skin(rings: ArrayLike, finish: ArrayLike, closed: bool = True) -> Mesh:
    """Faces between rings of points (rings, points, 3), turned outwards.

    `finish` is one for all faces, or an array that broadcasts to (rings - 1, faces in a ring).
    """
    points = np.asarray(rings, dtype=np.float64)
    rows, columns = points.shape[:2]
    here = np.arange(columns - (not closed), dtype=np.int32)
    onward = (here + 1) % columns
    row = np.arange(rows - 1, dtype=np.int32)[:, None] * columns
    quads = np.stack([row + here, row + onward, row + columns + onward, row + columns + here], axis=-1)
    finishes = np.broadcast_to(np.asarray(finish, dtype=np.int32), quads.shape[:2]).ravel()
    vertices, quads = points.reshape(-1, 3), quads.reshape(-1, 4)
    corners = (vertices - vertices.mean(axis=0))[quads]
    areas = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
    inside_out = np.vdot(areas, corners[:, 0]) < 0
    return Mesh(vertices, quads[:, ::-1] if inside_out else quads, finishes)
