"""The modelling toolkit's solids: turned profiles, bent tubes and rounded blocks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .mesh import Finish, Mesh, Points, skin

PINHOLE = 1e-4  # m; a cap ends in a ring this small, so that every face is a quad


def unit(vectors: Points) -> Points:
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))


def lathe(profile: ArrayLike, finish: ArrayLike, sides: int = 20) -> Mesh:
    """A profile of (x, radius) turned about the X axis. `finish` may give one for each of its spans."""
    x, radius = np.asarray(profile, dtype=np.float64).T[:, :, None]
    radius = np.maximum(radius, PINHOLE)
    angle = np.arange(sides) * 2 * np.pi / sides
    rings = np.stack([x + 0 * angle, radius * np.cos(angle), radius * np.sin(angle)], axis=-1)
    return skin(rings, np.reshape(finish, (-1, 1)))


def filleted(path: ArrayLike, radius: float, steps: int = 4, closed: bool = False) -> Points:
    """The path with each corner cut into a curve that starts up to `radius` before it."""
    points = np.asarray(path, dtype=np.float64)
    if closed:
        points = np.concatenate([points[-1:], points, points[:1]])
    corners = points[1:-1]

    def towards(others: Points) -> Points:
        reach = np.linalg.norm(others - corners, axis=1, keepdims=True)
        return ((others - corners) * np.minimum(radius / reach, 0.48))[:, None]

    along = np.linspace(0, 1, steps + 1)[:, None]
    bends = corners[:, None] + towards(points[:-2]) * (1 - along) ** 2 + towards(points[2:]) * along**2
    bends = bends.reshape(-1, points.shape[1])
    return bends if closed else np.concatenate([points[:1], bends, points[-1:]])


def tube(path: ArrayLike, radius: float, finish: Finish, bend: float = 0.0, sides: int = 8) -> Mesh:
    """A capped round bar along a path, with its corners bent over the length `bend`."""
    points = filleted(path, bend) if bend else np.asarray(path, dtype=np.float64)
    spans = unit(np.diff(points, axis=0))
    tangents = unit(np.concatenate([spans[:1], spans[:-1] + spans[1:], spans[-1:]]))
    # The direction that the path runs along least keeps the rings from twisting.
    reference = np.linalg.eigh(tangents.T @ tangents)[1][:, 0]
    across = unit(reference - tangents * (tangents @ reference)[:, None])
    angle = (np.arange(sides) * 2 * np.pi / sides)[:, None]
    circles = across[:, None] * np.cos(angle) + np.cross(tangents, across)[:, None] * np.sin(angle)
    caps = points[[0, -1], None] + PINHOLE * circles[[0, -1]]
    return skin(np.concatenate([caps[:1], points[:, None] + radius * circles, caps[1:]]), finish)


def block(centre: Sequence[float], size: Sequence[float], finish: Finish, bevel: float = 0.015) -> Mesh:
    """A box with rounded edges."""
    half = np.array(size) / 2
    bevel = min(bevel, 0.98 * half.min())
    quarter = np.linspace(0, np.pi / 2, 4)
    around = (quarter + np.arange(4)[:, None] * np.pi / 2).ravel()
    corners = np.repeat([(1, 1), (-1, 1), (-1, -1), (1, -1)], 4, axis=0) * (half[:2] - bevel)
    plans = corners + bevel * np.cos(quarter)[:, None, None] * np.stack([np.cos(around), np.sin(around)], -1)
    plans = np.concatenate([plans, plans[-1:] * 0.9, plans[-1:] * PINHOLE])
    heights = np.append(half[2] - bevel + bevel * np.sin(quarter), [half[2], half[2]])
    top = np.dstack([plans, np.repeat(heights[:, None], len(around), axis=1)])
    return skin(np.concatenate([top[::-1] * (1, 1, -1), top]) + centre, finish)
