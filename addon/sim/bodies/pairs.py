"""Finds the bodies that are near each other, and where their convex shapes touch."""

import math

import numpy as np
from numpy.typing import NDArray

from ..fields import Vec3
from ..jit import as_int, kernel
from ..records import Table
from ..vectors import box_reach, dot, length, load, load_matrix, scale, store, sub
from .manifold import MERGE, Bodies, Touch, add_footprint, nearest, place_shape, turning_margin
from .motion import to_world
from .records import GROUND, SCENERY, SHELL, Body, BodyModel, Extent

Integers = NDArray[np.int64]
LINE = (0.8, 0.6, 0.0)  # of the sweep; oblique, since roads often follow an axis
SMALL = 2.0  # m of reach; a smaller body at rest looks for nothing, and is found by those that move
FLIMSY = 0.01  # of a vehicle's mass; a lighter prop would fold under it


@kernel
def pair_code(one: int, other: int) -> int:
    return min(one, other) << 32 | max(one, other)


@kernel
def pair_of(code: int) -> tuple[int, int]:
    return code >> 32, code & 0xFFFFFFFF


@kernel
def _is_listed(listed: Integers, code: int) -> bool:
    low, high = 0, len(listed)
    while low < high:
        middle = (low + high) >> 1
        if listed[middle] < code:
            low = middle + 1
        else:
            high = middle
    return low < len(listed) and listed[low] == code


@kernel
def bound(model: BodyModel, body: Body, extent: Extent, step: float) -> None:
    middle, extent.idle = dot(load(body.position), LINE), body.idle
    extent.reach = model.reach + length(load(body.velocity)) * step
    extent.low, extent.high = middle - extent.reach, middle + extent.reach
    store(extent.centre, load(body.position))


@kernel
def find_pairs(
    models: Table[BodyModel], extents: Table[Extent], order: Integers, ignored: Integers, pairs: Integers
) -> None:
    """Sweeps along a line, keeping `order` sorted. pairs[0] counts the codes after it, even past the end."""
    widest = 0.0
    for place in range(len(order)):
        index, hole = order[place], place
        while hole > 0 and extents[order[hole - 1]].low > extents[index].low:
            order[hole] = order[hole - 1]
            hole -= 1
        order[hole] = index
        if extents[index].idle and extents[index].reach < SMALL:
            widest = max(widest, 2.0 * extents[index].reach)
    count = 0
    for place in range(len(order)):
        index = order[place]
        own, first = extents[index], place
        if own.idle and own.reach < SMALL:
            continue
        while first > 0 and extents[order[first - 1]].low > own.low - widest:
            first -= 1
        for scan in range(first, len(order)):
            other = order[scan]
            theirs = extents[other]
            if theirs.low > own.high:
                break
            if (own.idle and theirs.idle) or (scan <= place and not (theirs.idle and theirs.reach < SMALL)):
                continue
            apart, code = sub(load(own.centre), load(theirs.centre)), pair_code(index, other)
            if (
                dot(apart, apart) < (own.reach + theirs.reach) ** 2
                and models[index].meets & models[other].group
                and min(models[index].rank, models[other].rank) != SCENERY
                and not _is_listed(ignored, code)
            ):
                count += 1
                if count < len(pairs):
                    pairs[count] = code
    pairs[0] = count


@kernel
def host_of(models: Table[BodyModel], one: int, other: int) -> int:
    """Which of two bodies shows its triangles to the other; GROUND when both are convex."""
    host, guest = (one, other) if models[one].rank > models[other].rank else (other, one)
    if models[one].rank == models[other].rank or (models[host].rank == SHELL and not models[guest].is_prop):
        return as_int(GROUND)
    return host


@kernel
def _is_run_over(model: BodyModel, other_model: BodyModel, normal: Vec3) -> bool:
    """Whether a vehicle presses down on a flimsy prop. Rigid, a fallen cone would jack the vehicle up."""
    flimsy = other_model.inverse_mass < FLIMSY * model.inverse_mass
    return model.is_prop and not other_model.is_prop and flimsy and normal[2] < -0.5


@kernel
def collide_pair(bodies: Bodies, one: int, two: int, step: float) -> None:
    """The smaller of two props keeps the contacts, so that a plank has room for all that stands on it."""
    swap = bodies.models[two].is_prop and (
        bodies.models[two].radius <= bodies.models[one].radius or not bodies.models[one].is_prop
    )
    swap = bodies.states[one].held or (swap and not bodies.states[two].held)
    index, other_index = (two, one) if swap else (one, two)
    model, other_model = bodies.models[index], bodies.models[other_index]
    body, other = bodies.states[index], bodies.states[other_index]
    sweep = scale(sub(load(body.velocity), load(other.velocity)), step)
    margin = turning_margin(model, body, step) + turning_margin(other_model, other, step)
    axes, other_axes = load_matrix(body.axes), load_matrix(other.axes)
    apart = sub(to_world(body, load(model.box_centre)), to_world(other, load(other_model.box_centre)))
    for direction in axes + other_axes:
        reach = box_reach(axes, load(model.half_size), direction)
        reach += box_reach(other_axes, load(other_model.half_size), direction)
        if abs(dot(apart, direction)) > reach + margin + abs(dot(sweep, direction)):
            return
    shape = place_shape(model, body, bodies.hull_points, bodies.points, as_int(0))
    other_shape = place_shape(other_model, other, bodies.hull_points, bodies.points, shape.end)
    point, normal, separation = nearest(bodies.points, shape, other_shape, sweep, margin, model.is_prop)
    near = MERGE * min(model.slop, other_model.slop)
    # A prop that is set a little into another is meant to rest on it.
    deep = 0.5 * min(load(model.half_size) + load(other_model.half_size)) if model.is_prop else near
    if body.ghost and other.ghost and separation < -max(near, deep):
        body.overlapping = other.overlapping = True
    elif separation < math.inf and not _is_run_over(model, other_model, normal):
        friction, bounce = (
            (model.friction * other_model.friction) ** 0.5,
            max(model.bounce, other_model.bounce),
        )
        touch = Touch(other_index, as_int(0), point, normal, separation, friction, bounce)
        add_footprint(bodies, index, near, touch, shape, other_shape, length(sweep) / step)
