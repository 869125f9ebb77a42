"""Wheels that do more than rise and steer upright: those on a solid axle's beam, and a two-wheeler's."""

import math

from ..jit import kernel
from ..records import Table
from ..vectors import (
    Mat3,
    add,
    add_scaled,
    clamp,
    cross,
    dot,
    load,
    scale,
    store,
    store_matrix,
    sub,
    unit,
)
from .records import BEAM, BIKE, VehicleModel, WheelModel, WheelState
from .tyre import CREEP_SPEED

MOST_TILT = 0.8  # sine of a beam's articulation
ROLL_CENTRE = 0.5  # a beam's, in wheel radii above the ground
LEAST_UPRIGHT = 0.35  # cosine of the camber at which a round profile gives way to the sidewall


@kernel
def _on_beam(model: WheelModel, wheel: WheelState, other: WheelState, step: float) -> None:
    """The beam tilts about its middle, and its wheels stay square to it."""
    sine = clamp((wheel.compression - other.compression) / (2.0 * model.half_track), -MOST_TILT, MOST_TILT)
    cosine = math.sqrt(1.0 - sine * sine)
    along, back, up = (cosine, 0.0, sine), (0.0, 1.0, 0.0), (-sine, 0.0, cosine)
    axle = add_scaled(scale(along, wheel.steer_cos), back, -wheel.steer_sin)
    store_matrix(wheel.frame, (axle, cross(up, axle), up))
    hub = add(load(model.hub), (model.half_track * (cosine - 1.0), 0.0, wheel.compression))
    store(wheel.rest, add_scaled(hub, up, -wheel.compression))
    # The links take side force at the roll centre, which moves load across without the springs.
    side_force = (wheel.side_impulse + other.side_impulse) / step
    wheel.link_force = -side_force * ROLL_CENTRE * model.tyre.radius / (2.0 * model.half_track)


@kernel
def _on_fork(model: WheelModel, wheel: WheelState, body_axes: Mat3) -> None:
    """The wheel turns about the steering axis, and a rear one about none."""
    up, offset = load(model.steer_axis), load(model.fork_offset)
    back = cross(up, (1.0, 0.0, 0.0))
    axle = add_scaled((wheel.steer_cos, 0.0, 0.0), back, -wheel.steer_sin)
    store_matrix(wheel.frame, (axle, cross(up, axle), up))
    hub = add(sub(load(model.hub), offset), scale(cross(up, axle), dot(offset, back)))
    # Leaning, a round profile stands as high as a thin disc would that hung this much lower.
    normal = load(wheel.normal) if wheel.near_ground else (0.0, 0.0, 1.0)
    normal = dot(body_axes[0], normal), dot(body_axes[1], normal), dot(body_axes[2], normal)
    upright = add_scaled(normal, axle, -dot(normal, axle))
    cosine = max(math.sqrt(dot(upright, upright)), LEAST_UPRIGHT)
    store(wheel.rest, add_scaled(hub, unit(upright), model.crown_radius * (1.0 - 1.0 / cosine)))


@kernel
def link_wheels(
    vehicle: VehicleModel, models: Table[WheelModel], wheels: Table[WheelState], body_axes: Mat3, step: float
) -> None:
    """Sets the frame of each linked wheel, from its travel and its steering."""
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model = models[index]
        if model.linkage == BEAM:
            _on_beam(model, wheels[index], wheels[model.partner], step)
        elif model.linkage == BIKE:
            _on_fork(model, wheels[index], body_axes)


@kernel
def touch_linked(model: WheelModel, wheel: WheelState, axes: Mat3) -> None:
    """Completes the contact of a linked wheel, whose axes in the world are given."""
    # The tyre's pull compresses the spring too, as it climbs a step or brakes under a raked fork.
    pull = wheel.forward_impulse / (wheel.load + 1e-300) * dot(load(wheel.forward), axes[2])
    if wheel.brake_torque > 0.0:
        # Held wheels on rocks push against each other. Fed to the springs, that would keep it rocking.
        pull *= min(abs(wheel.road_speed) / CREEP_SPEED, 1.0)
    wheel.bearing = max(wheel.lean + pull, 0.5 * wheel.lean)
    if model.linkage == BIKE:
        normal = load(wheel.normal)
        sine = dot(normal, axes[0])
        upright, squared = add_scaled(normal, axes[0], -sine), max(1.0 - sine * sine, LEAST_UPRIGHT**2)
        # The contact walks round the profile, to lie straight below its centre.
        store(
            wheel.arm,
            add_scaled(load(wheel.arm), sub(scale(upright, 1.0 / squared), normal), model.crown_radius),
        )
        wheel.camber_speed = -abs(wheel.road_speed) * model.camber_slip * sine / math.sqrt(squared)
        # The side force of a leaning tyre presses along its suspension.
        side = wheel.side_impulse / (wheel.load + 1e-300) * dot(load(wheel.left), axes[2])
        wheel.bearing = max(wheel.bearing + side, 0.5 * wheel.lean)
