"""Assists that move the body itself: air control, and setting an overturned vehicle back on its wheels."""

import math

from ..bodies.records import Body
from ..fields import Vec3
from ..jit import kernel
from ..records import Table
from ..vectors import (
    ZERO,
    Quat,
    add,
    add_scaled,
    cross,
    dot,
    length,
    load,
    load_matrix,
    scale,
    store,
    sub,
    unit,
)
from .records import NO_TOWER, VehicleModel, VehicleState, WheelState
from .settings import ControllerSettings
from .telemetry import RecoverCause

UP = (0.0, 0.0, 1.0)
OVERTURNED = 0.35  # cosine of the tilt past which a vehicle lies on its side
LYING_STILL = 1.0  # m/s
LEVELLING_RATE = 6.0  # 1/s; how fast air control closes the last few degrees


@kernel
def _level_heading(body: Body) -> Vec3:
    """Where the nose points over the ground. Stood on end, that is where the roof or the floor faces."""
    _, backward, up = load_matrix(body.axes)
    heading = scale(up, backward[2]) if abs(backward[2]) > 0.999 else scale(backward, -1.0)
    return unit((heading[0], heading[1], 0.0))


@kernel
def control_in_air(controller: ControllerSettings, state: VehicleState, body: Body, step: float) -> None:
    intent, up = state.intent, load_matrix(body.axes)[2]
    pitch = controller.air_pitch * max(intent.throttle - intent.brake, -1.0)
    wanted = add_scaled(scale(UP, math.cos(pitch)), _level_heading(body), -math.sin(pitch))
    axis = cross(up, wanted)
    angle = math.atan2(length(axis), dot(up, wanted))
    # No faster than it can stop again by the time that it is there.
    rate = min(math.sqrt(controller.air_control * angle), LEVELLING_RATE * angle)
    change = sub(
        add_scaled(scale(unit(axis), rate), UP, -intent.steer * controller.air_spin), load(body.spin)
    )
    share = min(controller.air_control * step / (length(change) + 1e-300), 1.0)
    store(body.spin, add_scaled(load(body.spin), change, share))


@kernel
def set_down(
    vehicle: VehicleModel,
    state: VehicleState,
    wheels: Table[WheelState],
    body: Body,
    position: Vec3,
    turn: Quat,
) -> None:
    """Puts the centre of mass at a pose, with no momentum."""
    same = turn[3] * body.orientation[3] + dot((turn[0], turn[1], turn[2]), load(body.orientation))
    for index in range(4):
        body.orientation[index] = turn[index] if same >= 0.0 else -turn[index]
    store(body.position, position)
    store(body.velocity, ZERO)
    store(body.spin, ZERO)
    store(body.shift, ZERO)
    store(body.turn, ZERO)
    body.contact_count, body.leeway = 0, 0.0
    state.placings += 1
    state.thrown, state.balancing, state.last_speed = False, 0.0, 0.0
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        wheel = wheels[index]
        wheel.spin = wheel.compression = wheel.last_compression = wheel.side_force_ratio = 0.0
        wheel.axle_angle = 0.0
        wheel.load = wheel.forward_impulse = wheel.side_impulse = wheel.shaft_impulse = 0.0


@kernel
def recover(
    vehicle: VehicleModel, state: VehicleState, wheels: Table[WheelState], body: Body, cause: int
) -> None:
    heading = _level_heading(body)
    half = math.atan2(heading[0], -heading[1]) / 2
    # Wherever it lay, its wheels must come down from above the ground.
    lift = max(vehicle.controller.recover_lift, vehicle.standing_height * (1.0 - max(body.axes[2, 2], 0.0)))
    set_down(
        vehicle,
        state,
        wheels,
        body,
        add(load(body.position), (0.0, 0.0, lift)),
        (math.cos(half), 0.0, 0.0, math.sin(half)),
    )
    state.recoveries += 1
    state.last_recover, state.overturned_time = cause, 0.0


@kernel
def is_overturned(state: VehicleState, body: Body) -> bool:
    return state.thrown or bool(body.axes[2, 2] < OVERTURNED)


@kernel
def recovery_due(vehicle: VehicleModel, state: VehicleState, body: Body, step: float) -> int:
    """The `RecoverCause` that asks for a recovery now."""
    if vehicle.tower != NO_TOWER:
        return RecoverCause.NONE.value
    pressed = state.intent.recover and not state.recover_held
    state.recover_held = state.intent.recover
    lying = is_overturned(state, body) and length(load(body.velocity)) < LYING_STILL
    state.overturned_time = state.overturned_time + step if lying else 0.0
    if pressed:
        return RecoverCause.CONTROL.value
    if 0.0 < vehicle.controller.recover_after <= state.overturned_time:
        return RecoverCause.OVERTURNED.value
    return RecoverCause.NONE.value
