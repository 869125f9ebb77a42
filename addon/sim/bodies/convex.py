"""The distance between the convex hulls of two clouds of points (the Gilbert-Johnson-Keerthi method).

It looks for the point nearest the origin in the set of differences A - B, keeping a triangle of that set
and replacing one corner at a time with the set's farthest point towards the origin.
"""

from typing import NamedTuple

from ..fields import Vec3
from ..jit import kernel
from ..records import Floats
from ..vectors import (
    ZERO,
    add,
    add_scaled,
    clamp,
    combine,
    cross,
    dot,
    length,
    load_row,
    scale,
    sub,
    times,
    unit,
)

MAX_PASSES = 32


class Cloud(NamedTuple):
    """points[first:end], shrunk towards `centre` to `size` times its extent, and swept by a disc."""

    first: int
    end: int
    centre: Vec3
    size: float
    disc: Vec3  # its axis times its radius
    rounding: float  # of a ball around all of it, which `farthest` and `closest` leave to their callers
    radius: float


@kernel
def changed(cloud: Cloud, first: int, size: float, disc: Vec3) -> Cloud:
    return Cloud(
        first, first + cloud.end - cloud.first, cloud.centre, size, disc, cloud.rounding, cloud.radius
    )


@kernel
def on_rim(disc: Vec3, direction: Vec3) -> Vec3:
    """A disc's farthest point along a direction, from its centre."""
    if disc[0] == 0.0 and disc[1] == 0.0 and disc[2] == 0.0:
        return ZERO
    return scale(unit(cross(cross(disc, direction), disc)), length(disc))


@kernel
def farthest(points: Floats, cloud: Cloud, direction: Vec3) -> Vec3:
    best, most = cloud.first, -1e300
    for index in range(cloud.first, cloud.end):
        reach = dot(load_row(points, index), direction)
        if reach > most:
            best, most = index, reach
    point = add(load_row(points, best), on_rim(cloud.disc, direction))
    return add_scaled(cloud.centre, sub(point, cloud.centre), cloud.size)


@kernel
def _nearest_weights(new: Vec3, p: Vec3, q: Vec3) -> Vec3:
    """Weights of the point nearest the origin: inside this triangle, or else on its edge `new` to `p`."""
    edge = sub(p, new)
    normal = cross(edge, sub(q, new))
    areas = times((cross(p, q), cross(q, new), cross(new, p)), normal)
    total = areas[0] + areas[1] + areas[2]
    if min(areas[0], areas[1], areas[2]) > 0.0 and total > 1e-18 * dot(edge, edge) ** 2:
        return scale(areas, 1.0 / total)
    along = clamp(-dot(new, edge) / (dot(edge, edge) + 1e-300), 0.0, 1.0)
    return 1.0 - along, along, 0.0


@kernel
def closest(points: Floats, a: Cloud, b: Cloud, sweep: Vec3, enough: float) -> tuple[Vec3, Vec3]:
    """The shortest vector from B to A (swept along `sweep`), zero on overlap, and its start on B.

    Once they are known to be farther apart than `enough`, it is any longer vector.
    """
    gap, on_b = sub(a.centre, b.centre), b.centre
    corners, corners_on_b = (gap, gap, gap), (on_b, on_b, on_b)
    for _ in range(MAX_PASSES):
        new_on_b = farthest(points, b, gap)
        new = sub(farthest(points, a, scale(gap, -1.0)), new_on_b)
        if dot(sweep, gap) < 0.0:
            new = add(new, sweep)
        distance, least = dot(gap, gap), dot(gap, new)
        if distance - least <= 1e-7 * distance or (
            least > 0.0 and least * least > enough * enough * distance
        ):
            break
        p, q, r = corners
        sides = times((cross(p, q), cross(q, r), cross(r, p)), new)
        base = -dot(cross(p, q), r)
        if (
            min(sides[0] * base, sides[1] * base, sides[2] * base) > 0.0
            and abs(base) > 1e-12 * dot(p, p) ** 1.5
        ):
            return ZERO, on_b
        kept = -1
        for side in range(3):
            following = (side + 1) % 3
            weights = _nearest_weights(new, corners[side], corners[following])
            point = combine((new, corners[side], corners[following]), weights)
            if dot(point, point) < distance:
                kept, gap, distance = side, point, dot(point, point)
                on_b = combine((new_on_b, corners_on_b[side], corners_on_b[following]), weights)
        if kept < 0:
            break
        corners = new, corners[kept], corners[(kept + 1) % 3]
        corners_on_b = new_on_b, corners_on_b[kept], corners_on_b[(kept + 1) % 3]
    return gap, on_b
