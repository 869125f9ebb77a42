"""Rays against the ground."""

import math

import numpy as np

from ..fields import Vec3
from ..jit import as_int, entry, kernel
from ..records import Floats, Table, table
from ..vectors import add_scaled, cross, dot, load, load_row, store, store_matrix, sub, unit
from .query import Box, GroundArrays, Triangle, barycentric, gather, region_of, surface_at

DROP_REACH = 200.0  # m above and below a path within which its ground is looked for


@kernel
def gather_along(
    ground: GroundArrays, origin: Vec3, direction: Vec3, reach: float, box: Box, found: Table[Triangle]
) -> int:
    """Fills `found` with triangles near a ray, as far as they fit, and returns how many it holds."""
    across = unit(cross(direction, (1.0, 0.0, 0.0) if abs(direction[0]) < 0.7 else (0.0, 1.0, 0.0)))
    store(box.centre, add_scaled(origin, direction, reach / 2))
    store_matrix(box.axes, (direction, across, cross(direction, across)))
    store(box.half_size, (reach / 2 + 1e-6, 1e-6, 1e-6))
    return min(gather(ground, region_of(box), found, as_int(0), len(found)), len(found))


@kernel
def crossing(triangle: Triangle, origin: Vec3, direction: Vec3) -> float:
    """How far along a ray it passes through the triangle; infinite if it misses."""
    facing = dot(load(triangle.normal), direction)
    distance = dot(sub(load(triangle.a), origin), load(triangle.normal)) / facing if facing != 0.0 else -1.0
    inside = distance >= 0.0 and min(barycentric(triangle, add_scaled(origin, direction, distance))) > -1e-9
    return distance if inside else math.inf


@entry
def cast(
    ground: GroundArrays, rays: Floats, rise: float, boxes: Table[Box], found: Table[Triangle], hits: Floats
) -> bool:
    """Each ray is an origin, a unit direction, a reach, and a distance. It takes the first hit past that
    distance, or else the last one short of it. With a `rise`, a ray straight down also takes a hit up to
    that much higher than the ray before did.

    A hit is its distance, normal, grip and piece. False when `found` was too small to be sure.
    """
    height = -math.inf
    for index in range(len(rays)):
        origin, direction = load_row(rays, index), (rays[index, 3], rays[index, 4], rays[index, 5])
        count, best = gather_along(ground, origin, direction, rays[index, 6], boxes[0], found), math.inf
        if count == len(found):
            return False
        hits[index, 0], start = math.inf, min(rays[index, 7], origin[2] - height) - rise
        for number in range(count):
            triangle = found[number]
            distance = crossing(triangle, origin, direction)
            rank = distance if distance >= start else 2.0 * rays[index, 6] - distance
            if distance <= rays[index, 6] and rank < best:
                best, hits[index, 0] = rank, distance
                hits[index, 1], hits[index, 2], hits[index, 3] = load(triangle.normal)
                hits[index, 4] = surface_at(ground, triangle, add_scaled(origin, direction, distance))[0]
                hits[index, 5] = triangle.piece
        height = origin[2] - hits[index, 0] if rise > 0.0 else height
    return True


def cast_rays(ground: GroundArrays, rays: Floats, rise: float = 0.0) -> Floats:
    hits, room = np.zeros((len(rays), 6)), 32
    while not cast(ground, rays, rise, table(Box, 1), table(Triangle, room), hits):
        room *= 8
    return hits


def drop_points(ground: GroundArrays, points: Floats) -> Floats:
    """Height, upward normal and grip of the ground along a path, or of a floor.

    It is the surface under the path, or one that a vehicle would have driven up onto.
    """
    rays = np.tile((0, 0, DROP_REACH, 0, 0, -1, 2 * DROP_REACH, DROP_REACH), (len(points), 1))
    rays[:, :3] += points
    hits = cast_rays(ground, rays, float(np.linalg.norm(points[1, :2] - points[0, :2])))[:, :5]
    missed = np.isinf(hits[:, 0])
    hits[:, 0] = rays[:, 2] - hits[:, 0]
    hits[:, 1:4] *= np.where(hits[:, 3:4] < 0, -1, 1)
    hits[missed] = 0, 0, 0, 1, 1
    known = np.flatnonzero(~missed)
    hits[missed, 0] = np.interp(np.flatnonzero(missed), known, hits[known, 0]) if len(known) else points[0, 2]
    return hits
