"""The steering chain: sensitivity, lock by speed, easing, counter-steer, stability, then each wheel."""

import math

from ..bodies.motion import velocity_at
from ..bodies.records import Body
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import clamp, cross, dot, load, load_matrix, scale, store, times, unit
from .records import VehicleModel, VehicleState, WheelModel, WheelState
from .settings import ControllerSettings, WheelGroup
from .tyre import force_ratios, side_share

SLIDE_SPEED = 2.0  # m/s; any slower, the path has no direction to speak of


@kernel
def slide_angle(body: Body) -> float:
    left, backward, _ = times(load_matrix(body.axes), load(body.velocity))
    if backward >= 0.0 or left * left + backward * backward < SLIDE_SPEED**2:
        return 0.0
    return math.atan(left / backward)


@kernel
def lock_at(controller: ControllerSettings, speed: float) -> float:
    narrow_speed = controller.narrow_lock_speed or controller.top_speed
    narrowing = (abs(speed) - controller.full_lock_speed) / max(
        narrow_speed - controller.full_lock_speed, 1e-9
    )
    narrowest = min(controller.steer_at_top_speed, controller.max_steer_angle)
    return controller.max_steer_angle + clamp(narrowing, 0.0, 1.0) * (narrowest - controller.max_steer_angle)


@kernel
def _drivers_angle(controller: ControllerSettings, state: VehicleState, speed: float, step: float) -> float:
    steer = clamp(state.intent.steer * controller.steer_sensitivity, -1.0, 1.0)
    target = (-steer if controller.invert_steer else steer) * lock_at(controller, speed)
    if steer != 0.0 or controller.auto_return:
        rate = controller.steer_return if abs(target) < abs(state.eased_angle) else controller.steer_ease
        state.eased_angle += (target - state.eased_angle) * (1.0 - math.exp(-rate * step) if rate else 1.0)
    return state.eased_angle


@kernel
def _stabilized(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    angle: float,
    step: float,
) -> float:
    """While the rear slides ever wider, lets the front push no harder than the rear can answer."""
    axes, velocity = load_matrix(body.axes), load(body.velocity)
    yaw_rate = -dot(load(body.spin), axes[2])
    turn = math.copysign(1.0, yaw_rate)
    load_sum = slip = outward = grip = 0.0
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        if not model.front:
            load_sum += wheel.load
            forward, side = wheel.slip_ratio / model.axle.peak_slip, wheel.side_slip / model.peak_side_slip
            slip += wheel.load * (forward * forward + side * side)
            outward -= wheel.load * turn * side
    # Wheels that the handbrake holds answer nothing, whichever way the slide is going.
    held = state.intent.handbrake and vehicle.controller.handbrake_wheels != WheelGroup.FRONT
    if not held and (slip <= load_sum or outward <= 0.0):
        return angle
    path_rate = dot(cross(velocity, load(state.last_velocity)), axes[2]) / (dot(velocity, velocity) * step)
    if not held and turn * path_rate >= abs(yaw_rate):
        return angle

    lead = vehicle.first_wheel
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        if not model.front:
            side = force_ratios(model, wheel.slip_ratio, wheel.side_slip)[1] / (
                model.axle.side_friction + 1e-9
            )
            grip += wheel.load * wheel.grip * abs(side)
        elif wheel.load > wheels[lead].load:
            lead = index
    model, wheel = models[lead], wheels[lead]
    if model.steer_gain <= 0.0 or wheel.load == 0.0:
        return angle
    used = abs(wheel.forward_impulse) / (wheel.forward_limit * wheel.load + 1e-300)
    available = wheel.grip * side_share(used, wheel.saturation)
    share = min(
        grip / load_sum * clamp(turn * path_rate / (abs(yaw_rate) + 1e-9), 0.0, 1.0) / (available + 1e-9), 1.0
    )
    allowed = math.atan((1.0 - math.sqrt(1.0 - share)) * model.peak_side_slip)
    left, backward, _ = times(axes, velocity_at(body, scale(axes[1], model.hub[1])))
    path = math.atan2(-left, -backward)
    return (
        clamp(angle, path - allowed, path + allowed)
        if held
        else turn * min(turn * angle, turn * path + allowed)
    )


@inlined
def steering_target(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    speed: float,
    step: float,
) -> float:
    controller = vehicle.controller
    angle = _drivers_angle(controller, state, speed, step)
    if controller.counter_steer > 0.0 and state.grounded_wheels:
        angle += controller.counter_steer * slide_angle(body)
    angle = asked = clamp(angle, -controller.max_steer_angle, controller.max_steer_angle)
    if (
        controller.stability
        and speed > SLIDE_SPEED
        and not (controller.handbrake_turns and state.intent.handbrake)
    ):
        angle = _stabilized(vehicle, state, models, wheels, body, angle, step)
    state.stabilizing = angle != asked
    store(state.last_velocity, load(body.velocity))
    return clamp(angle, -controller.max_steer_angle, controller.max_steer_angle)


@inlined
def turn_wheels(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    target: float,
    step: float,
) -> None:
    most = vehicle.controller.steer_rate * step
    state.steer_angle += clamp(target - state.steer_angle, -most, most)
    tangent = math.tan(state.steer_angle)
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        wheel.last_steer_cos, wheel.last_steer_sin = wheel.steer_cos, wheel.steer_sin
        if model.steer_gain != 0.0:
            along, across = 1.0 + model.ackermann_gain * tangent, model.steer_gain * tangent
            wheel.steer_cos, wheel.steer_sin, _ = unit((along, across, 0.0))
