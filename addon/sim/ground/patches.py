"""The triangles near each wheel and body, kept from step to step so that the big index is rarely asked.

A patch is a box a little larger than what a step needs, stretched along the motion. The boxes belong to
the state. The triangles inside them are only a cache, and can be gathered again from the boxes.
"""

import math

from ..fields import Vec3
from ..jit import as_bool, inlined, kernel
from ..records import Table
from ..vectors import (
    Mat3,
    absolute,
    add,
    add_scaled,
    box_reach,
    dot,
    length,
    load,
    load_matrix,
    store,
    store_matrix,
    sub,
    times,
)
from .query import DENSE, FLOOR, Box, GroundArrays, Triangle, gather, region_of, set_corners

LOOK_AHEAD = 0.2  # s of motion that a patch covers
STALE = -1


class Span:
    """Where a patch's triangles are in the pool."""

    first: int
    capacity: int
    front: float  # the stretch of the patch's Y axis that this step needs
    back: float
    count: int  # STALE until gathered; above the capacity when the pool must grow
    standing: int  # how many of them are the ground's; the rest are lent by bodies for one step
    floors: int  # 1 when the first is the flat floor
    dense: bool  # too many to keep, so `sifting` finds the few that each step needs


@inlined
def covers(box: Box, centre: Vec3, axes: Mat3, half_size: Vec3) -> bool:
    own = load_matrix(box.axes)
    offset = absolute(times(own, sub(centre, load(box.centre))))
    return (
        (offset[0] + box_reach(axes, half_size, own[0]) <= box.half_size[0])
        & (offset[1] + box_reach(axes, half_size, own[1]) <= box.half_size[1])
        & (offset[2] + box_reach(axes, half_size, own[2]) <= box.half_size[2])
    )


@inlined
def narrow(box: Box, span: Span, centre: Vec3, axes: Mat3, half_size: Vec3) -> None:
    along = load_matrix(box.axes)[1]
    middle, reach = dot(along, sub(centre, load(box.centre))), box_reach(axes, half_size, along)
    span.front, span.back = middle - reach, middle + reach


@kernel
def place(box: Box, centre: Vec3, axes: Mat3, half_size: Vec3, velocity: Vec3) -> None:
    # At most a few of its own lengths: a long patch holds triangles that every step must then reject.
    half_time = min(LOOK_AHEAD / 2, 3.0 * half_size[1] / (length(velocity) + 1e-9))
    store(box.centre, add_scaled(centre, velocity, half_time))
    store_matrix(box.axes, axes)
    store(box.half_size, add_scaled(half_size, absolute(times(axes, velocity)), half_time))


@kernel
def fill(ground: GroundArrays, floor: float, box: Box, span: Span, pool: Table[Triangle]) -> None:
    """Gathers a patch's triangles, after one for the flat floor at height `floor` if it reaches that."""
    region = region_of(box)
    span.floors = int(region.centre[2] - box_reach(region.axes, region.half_size, (0.0, 0.0, 1.0)) <= floor)
    if span.floors:
        triangle = pool[span.first]
        middle, size = (box.centre[0], box.centre[1], floor), 4.0 * length(region.half_size)
        a, b, c = (
            add(middle, (-size, -size, 0.0)),
            add(middle, (size, -size, 0.0)),
            add(middle, (0.0, size, 0.0)),
        )
        set_corners(triangle, a, b, c, as_bool(False))
        triangle.piece, triangle.front, triangle.back = FLOOR, -math.inf, math.inf
    count = gather(ground, region, pool, span.first + span.floors, span.first + span.capacity)
    span.standing, span.dense = span.floors + count, count > DENSE
