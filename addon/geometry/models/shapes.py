"""The modelling toolkit's solids: turned profiles, bent tubes and rounded blocks."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from ...sim.polylines import unit
from .mesh import Finish, Mesh, Points, skin

PINHOLE = 1e-4  # m; a cap ends in a ring this small, so that every face is a quad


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


def aim(start: ArrayLike, end: ArrayLike) -> Points:
    """The rotation that points +Y from `start` to `end`, with X as near to its own direction as can be."""
    along = unit(np.subtract(end, start, dtype=np.float64))
    up = unit(np.cross((1, 0, 0) if abs(along[0]) < 0.99 else (0, 1, 0), along))
    return np.stack([np.cross(along, up), along, up], axis=1)


def laid(mesh: Mesh, start: ArrayLike, end: ArrayLike) -> Mesh:
    """A mesh that runs along +Y from the origin, put at `start` and pointed at `end`."""
    return Mesh(mesh.vertices @ aim(start, end).T + np.asarray(start), mesh.quads, mesh.finishes)


def rod(start: ArrayLike, end: ArrayLike, profile: ArrayLike, finish: ArrayLike, sides: int = 10) -> Mesh:
    """A profile of (share of the length, radius) turned about the line between two points."""
    length = float(np.linalg.norm(np.subtract(end, start)))
    return laid(lathe(np.multiply(profile, (length, 1)), finish, sides).turned("z", 90), start, end)


def drum(length: float, radius: float, finish: Finish, sides: int = 16) -> Mesh:
    """A closed cylinder about the X axis, with its edges broken."""
    half, edge = length / 2, 0.12 * min(length, radius)
    side = [(-half, 0), (-half, radius - edge), (edge - half, radius - 0.1 * edge), (2 * edge - half, radius)]
    return lathe(side + [(-x, r) for x, r in reversed(side)], finish, sides)


def slab(outline: ArrayLike, across: tuple[float, float], finish: Finish, bevel: float = 0.02) -> Mesh:
    """A side view (y, z), whose middle sees all of it, drawn out between two values of x."""
    edge = filleted(outline, bevel, 2, closed=True)
    centre, half = edge.mean(axis=0), np.ptp(edge, axis=0) / 2
    inset = 1 - np.minimum(bevel / half, 0.4)
    lip = min(bevel, (across[1] - across[0]) / 3)
    steps = [(0, PINHOLE), (0, 0.97 * inset), (0, inset), (lip, 1), (1.2 * lip, 1)]
    rings = [(across[0] + x, size) for x, size in steps] + [(across[1] - x, size) for x, size in steps[::-1]]
    return skin([np.c_[np.full(len(edge), x), centre + (edge - centre) * size] for x, size in rings], finish)


def pod(sections: ArrayLike, finish: ArrayLike, squareness: float = 2.6) -> Mesh:
    """A smooth closed form through sections of (y, half width, bottom, top), such as a fuel tank.

    `finish` may give one for each of the 24 faces round it, which start at the left and go over the top.
    """
    table = filleted(sections, np.inf, 3)
    y, width, bottom, top = np.concatenate([table[:1], table, table[-1:]]).T[:, :, None]
    size = np.r_[PINHOLE, np.ones(len(table)), PINHOLE][:, None]
    angle = np.arange(24) * np.pi / 12
    cos, sin = np.cos(angle), np.sin(angle)
    reach = size / (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (1 / squareness)
    z = (top + bottom) / 2 + (top - bottom) / 2 * reach * sin
    return skin(np.stack([width * reach * cos, y + 0 * z, z], axis=-1), finish)
