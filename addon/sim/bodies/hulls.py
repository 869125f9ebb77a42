"""Convex hulls of few points, and their mass."""

import numpy as np
from numpy.typing import NDArray

from ..records import Floats

MAX_POINTS = 64
THINNEST = 0.004  # of its length; a flat or straight hull is thickened to this
_MANY = 1000  # points; of more, only the farthest along this many directions are tried
Faces = NDArray[np.int64]


def directions(count: int) -> Floats:
    """Unit vectors spread evenly over a sphere."""
    z, angle = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - 5**0.5)
    return np.column_stack([np.sqrt(1 - z * z) * np.cos(angle), np.sqrt(1 - z * z) * np.sin(angle), z])


def hull_of(cloud: Floats, most: int = MAX_POINTS) -> tuple[Floats, Faces]:
    """Corners and outward triangles. It adds the point farthest outside until none is, or it has `most`."""
    points = _thickened(_thinned(np.asarray(cloud, np.float64)))
    flush = 1e-6 * np.ptp(points, axis=0).max()
    faces = _first_faces(points)
    for _ in range(most - 4):
        a, b, c = points[faces].transpose(1, 0, 2)
        normals = np.cross(b - a, c - a)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-300
        heights = points @ normals.T - (normals * a).sum(axis=1)
        new = int(heights.max(axis=1).argmax())
        if heights[new].max() < 10 * flush:
            break
        seen = heights[new] > -flush
        edges = {(face[i], face[i - 2]) for face in faces[seen].tolist() for i in range(3)}
        rim = [(start, end, new) for start, end in sorted(edges) if (end, start) not in edges]
        faces = np.vstack([faces[~seen], rim])
    used, faces = np.unique(faces, return_inverse=True)
    return points[used], faces.reshape(-1, 3)


def mass_of(points: Floats, faces: Faces) -> tuple[float, Floats, Floats]:
    """The volume, its centre, and the inertia tensor about that for a mass of 1."""
    middle = points.mean(axis=0)
    corners = points[faces] - middle  # each face makes a tetrahedron with the middle
    volumes, sums = np.linalg.det(corners) / 6, corners.sum(axis=1)
    shares = volumes / volumes.sum()
    centre = shares @ sums / 4
    second = np.einsum("f,fki,fkj->ij", shares, corners, corners) + np.einsum(
        "f,fi,fj->ij", shares, sums, sums
    )
    spread = second / 20 - np.outer(centre, centre)
    return float(volumes.sum()), middle + centre, np.trace(spread) * np.eye(3) - spread


def _thinned(points: Floats) -> Floats:
    if len(points) <= _MANY:
        return points
    squared = ((points - points.mean(axis=0)) / (np.ptp(points, axis=0) + 1e-300)).astype(np.float32).T
    groups = np.array_split(directions(_MANY).astype(np.float32), max(len(points) // 10_000, 1))
    return np.asarray(
        points[np.unique(np.concatenate([(group @ squared).argmax(axis=1) for group in groups]))]
    )


def _thickened(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    axes = np.linalg.eigh(centred.T @ centred)[1].T
    sizes = np.ptp(centred @ axes.T, axis=0)
    least = max(THINNEST * sizes.max(), 1e-5)
    for axis in axes[sizes < least / 2]:
        points = np.vstack([points + axis * least / 2, points - axis * least / 2])
    return points


def _first_faces(points: Floats) -> Faces:
    """A large tetrahedron."""
    chosen = [int(np.linalg.norm(points - points.mean(axis=0), axis=1).argmax())]
    left = points - points[chosen[0]]
    for _ in range(3):
        chosen.append(int(np.linalg.norm(left, axis=1).argmax()))
        along = left[chosen[-1]] / np.linalg.norm(left[chosen[-1]])
        left = left - np.outer(left @ along, along)
    a, b, c, d = chosen
    if np.linalg.det(points[[b, c, d]] - points[a]) > 0:
        b, c = c, b
    return np.array([(a, b, c), (a, d, b), (b, d, c), (c, d, a)])
