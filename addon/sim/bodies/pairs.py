"""Finds where bodies touch each other, or will within the step."""

import numpy as np
from numpy.typing import NDArray

from ..jit import as_int, kernel
from ..records import Floats
from ..vectors import (
    box_reach,
    dot,
    length,
    load,
    load_matrix,
    scale,
    sub,
)
from .collision import MERGE, Bodies, Touch, add_contact, nearest, place_shape, turning_margin
from .motion import to_world


@kernel
def _collide_pair(bodies: Bodies, index: int, other_index: int, step: float) -> None:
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
    point, normal, separation = nearest(bodies.points, shape, other_shape, sweep, margin)
    near = MERGE * min(model.slop, other_model.slop)
    if body.ghost and other.ghost and separation < -near:
        body.overlapping = other.overlapping = True
    elif separation < np.inf:
        friction, bounce = (
            (model.friction * other_model.friction) ** 0.5,
            max(model.bounce, other_model.bounce),
        )
        touch = Touch(other_index, as_int(0), point, normal, separation, friction, bounce)
        add_contact(bodies.states, bodies.contacts, index, near, touch)


@kernel
def _is_listed(listed: NDArray[np.int64], code: int) -> bool:
    low, high = 0, len(listed)
    while low < high:
        middle = (low + high) >> 1
        if listed[middle] < code:
            low = middle + 1
        else:
            high = middle
    return low < len(listed) and listed[low] == code


@kernel
def pair_code(one: int, other: int) -> int:
    return min(one, other) << 32 | max(one, other)


@kernel
def collide_bodies(
    bodies: Bodies, order: NDArray[np.int64], extents: Floats, ignored: NDArray[np.int64], step: float
) -> None:
    """Sweeps along a line, keeping `order` sorted. The line is oblique, since roads often follow an axis."""
    for index in range(len(order)):
        body = bodies.states[index]
        middle = dot(load(body.position), (0.8, 0.6, 0.0))
        reach = bodies.models[index].radius + length(load(body.velocity)) * step
        extents[index, 0], extents[index, 1], extents[index, 2] = middle - reach, middle + reach, reach
        body.overlapping = False
    for place in range(1, len(order)):
        index, hole = order[place], place
        while hole > 0 and extents[order[hole - 1], 0] > extents[index, 0]:
            order[hole] = order[hole - 1]
            hole -= 1
        order[hole] = index
    for place in range(len(order)):
        index = order[place]
        for later in range(place + 1, len(order)):
            other = order[later]
            if extents[other, 0] > extents[index, 1]:
                break
            apart = sub(load(bodies.states[index].position), load(bodies.states[other].position))
            if dot(apart, apart) < (extents[index, 2] + extents[other, 2]) ** 2 and not _is_listed(
                ignored, pair_code(index, other)
            ):
                _collide_pair(bodies, min(index, other), max(index, other), step)
    for index in range(len(order)):
        bodies.states[index].ghost = bodies.states[index].overlapping
