"""How a rigid body moves, and how impulses change that."""

import math

from ..fields import Vec3
from ..jit import kernel
from ..vectors import (
    Quat,
    add,
    add_scaled,
    axes_of,
    combine,
    cross,
    dot,
    length,
    load,
    load_matrix,
    product,
    scale,
    store,
    store_matrix,
    times,
    turned,
)
from .records import Body, BodyModel


@kernel
def orientation_of(body: Body) -> Quat:
    return body.orientation[0], body.orientation[1], body.orientation[2], body.orientation[3]


@kernel
def to_world(body: Body, point: Vec3) -> Vec3:
    return add(load(body.position), combine(load_matrix(body.axes), point))


@kernel
def velocity_at(body: Body, arm: Vec3) -> Vec3:
    return add(load(body.velocity), cross(load(body.spin), arm))


@kernel
def response(body: Body, arm: Vec3, direction: Vec3) -> float:
    """The change of speed along a direction, at a point, for a unit impulse there."""
    lever = cross(arm, direction)
    return body.inverse_mass + dot(lever, times(load_matrix(body.inverse_inertia), lever))


@kernel
def push(body: Body, impulse: Vec3, moment: Vec3) -> None:
    store(body.velocity, add_scaled(load(body.velocity), impulse, body.inverse_mass))
    store(body.spin, add(load(body.spin), times(load_matrix(body.inverse_inertia), moment)))


@kernel
def shift_at(body: Body, arm: Vec3) -> Vec3:
    return add(load(body.shift), cross(load(body.turn), arm))


@kernel
def nudge(body: Body, arm: Vec3, amount: Vec3) -> None:
    """Like an impulse, but it moves the body once and leaves its velocity alone."""
    store(body.shift, add_scaled(load(body.shift), amount, body.inverse_mass))
    store(body.turn, add(load(body.turn), times(load_matrix(body.inverse_inertia), cross(arm, amount))))


@kernel
def update_frame(model: BodyModel, body: Body) -> None:
    free = 0.0 if body.held else 1.0
    axes, inverse = axes_of(orientation_of(body)), scale(load(model.inverse_inertia), free)
    weighted = scale(axes[0], inverse[0]), scale(axes[1], inverse[1]), scale(axes[2], inverse[2])
    tensor = (
        combine(weighted, (axes[0][0], axes[1][0], axes[2][0])),
        combine(weighted, (axes[0][1], axes[1][1], axes[2][1])),
        combine(weighted, (axes[0][2], axes[1][2], axes[2][2])),
    )
    store_matrix(body.axes, axes)
    store_matrix(body.inverse_inertia, tensor)
    body.inverse_mass = model.inverse_mass * free


@kernel
def accelerate(model: BodyModel, body: Body, gravity: Vec3, step: float) -> None:
    """Gravity, and Euler's equations for a free spin. Rescaling keeps the spin's energy exactly."""
    store(body.velocity, add_scaled(load(body.velocity), gravity, step))
    axes, inertia = load_matrix(body.axes), load(model.inertia)
    spin = times(axes, load(body.spin))
    momentum = product(inertia, spin)
    changed = add_scaled(spin, product(load(model.inverse_inertia), cross(momentum, spin)), step)
    gain = math.sqrt(dot(spin, momentum) / (dot(changed, product(inertia, changed)) + 1e-300))
    if model.rolling_drag > 0.0 and body.contact_count:
        gain *= max(1.0 - model.rolling_drag * step / (length(momentum) + 1e-300), 0.0)
    store(body.spin, combine(axes, scale(changed, gain)))


@kernel
def pose_after(body: Body, time: float, shift_share: float) -> tuple[Vec3, Quat]:
    """The pose after moving on for a time, with a share of the step's shift. Negative ones look back."""
    moved = add_scaled(scale(load(body.velocity), time), load(body.shift), shift_share)
    turn = add_scaled(scale(load(body.spin), time), load(body.turn), shift_share)
    return add(load(body.position), moved), turned(orientation_of(body), turn)


@kernel
def move(body: Body, step: float) -> None:
    position, orientation = pose_after(body, step, 1.0)
    store(body.position, position)
    body.orientation[0], body.orientation[1], body.orientation[2], body.orientation[3] = orientation
