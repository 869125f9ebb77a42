"""Arcade handling: the pedals set a speed, the wheel turns the nose, and grip drags the velocity after it.

The law stands in for the tyres alone. Suspension, gravity and collisions are as for any vehicle.
"""

import math

from ..bodies.records import Body
from ..fields import Vec3
from ..jit import kernel
from ..records import Table
from ..vectors import (
    ZERO,
    add,
    add_scaled,
    clamp,
    combine,
    cross,
    dot,
    load,
    load_matrix,
    scale,
    store,
    sub,
    times,
)
from .records import VehicleModel, VehicleState, WheelState
from .settings import ArcadeSettings

GRIP_TIME = 0.1  # s in which `grip` of the sideways speed is scrubbed off


@kernel
def curvature(arcade: ArcadeSettings, steer: float, speed: float) -> float:
    """Yaw rate over speed."""
    washed_out = arcade.steer_speed_falloff * min(abs(speed) / arcade.max_speed, 1.0)
    return steer * arcade.steer_rate * (1.0 - washed_out) / arcade.max_speed


def turn_radius(arcade: ArcadeSettings, steer: float, speed: float) -> float:
    """The radius in metres that the nose turns on; infinite when it does not turn."""
    bend = abs(curvature(arcade, steer, speed))
    return 1 / bend if bend and speed else math.inf


@kernel
def _next_speed(vehicle: VehicleModel, state: VehicleState, brake: float, speed: float, step: float) -> float:
    arcade, throttle = vehicle.arcade, state.throttle
    if throttle == 0.0 and brake == 0.0:
        return speed * math.exp(-arcade.drag * step)
    gain = vehicle.controller.boost if state.intent.boost and throttle > 0.0 else 1.0
    driven = speed + throttle * gain * arcade.acceleration * step
    speed = clamp(driven, min(speed, -arcade.reverse_speed), max(speed, gain * arcade.max_speed))
    return speed - clamp(speed, -brake * arcade.braking * step, brake * arcade.braking * step)


@kernel
def drive_arcade(
    vehicle: VehicleModel,
    state: VehicleState,
    wheels: Table[WheelState],
    body: Body,
    brake: float,
    gravity: Vec3,
    step: float,
) -> None:
    axes = load_matrix(body.axes)
    left, backward, rising = times(axes, load(body.velocity))
    speed = _next_speed(vehicle, state, 1.0 if state.intent.handbrake else brake, -backward, step)
    yaw_rate = curvature(vehicle.arcade, state.intent.steer, speed) * speed

    # Momentum does not turn with the car: against the heading at the end of the step, part of it is sideways.
    sine, cosine = math.sin(yaw_rate * step), math.cos(yaw_rate * step)
    scrubbed = (left * cosine + speed * sine) * (
        1.0 - (1.0 - min(vehicle.arcade.grip, 1.0)) ** (step / GRIP_TIME)
    )
    own = left - scrubbed * cosine, -speed - scrubbed * sine, rising

    # A slope neither speeds it up, nor pulls it aside, nor turns it.
    pull, twist = scale(gravity, step), ZERO
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        support = scale(load(wheels[index].normal), wheels[index].load)
        pull, twist = (
            add_scaled(pull, support, body.inverse_mass),
            add(twist, cross(load(wheels[index].arm), support)),
        )
    store(body.velocity, sub(combine(axes, own), add_scaled(pull, axes[2], -dot(pull, axes[2]))))
    unasked = dot(add(load(body.spin), times(load_matrix(body.inverse_inertia), twist)), axes[2])
    store(body.spin, add_scaled(load(body.spin), axes[2], -yaw_rate - unasked))
