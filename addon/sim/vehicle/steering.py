"""The steering chain: sensitivity, lock by speed, easing, counter-steer, stability, then each axle."""

import math

from ..bodies.motion import velocity_at
from ..bodies.records import Body
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import clamp, cross, dot, load, load_matrix, scale, store, times, unit
from .records import VehicleModel, VehicleState, WheelModel, WheelState
from .settings import AxleSettings, ControllerSettings, WheelGroup
from .tyre import force_ratios, side_share

SLIDE_SPEED = 2.0  # m/s; any slower, the path has no direction to speak of
FORESIGHT = 0.4  # s; stability acts on the rear's slip as it will be this much later
NEAR_PEAK = 0.75  # peak slips; with less at the rear it never acts, however sharp the turn-in
FADE_IN = 0.5  # peak slips past the peak by which it acts in full; switching it would make the wheels flap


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
def drivers_lock(controller: ControllerSettings, state: VehicleState, speed: float) -> float:
    return lock_at(controller, 0.0 if state.intent.aids_off else speed)


@kernel
def within_lock(controller: ControllerSettings, angle: float) -> float:
    return clamp(angle, -controller.max_steer_angle, controller.max_steer_angle)


@kernel
def eased(value: float, target: float, rate: float, step: float) -> float:
    """A step of a first-order lag. At a rate of 0 there is none."""
    return value + (target - value) * (1.0 - math.exp(-rate * step) if rate else 1.0)


@kernel
def drivers_angle(controller: ControllerSettings, state: VehicleState, speed: float, step: float) -> float:
    steer = clamp(state.intent.steer * controller.steer_sensitivity, -1.0, 1.0)
    target = (-steer if controller.invert_steer else steer) * drivers_lock(controller, state, speed)
    if steer != 0.0 or controller.auto_return:
        rate = controller.steer_return if abs(target) < abs(state.eased_angle) else controller.steer_ease
        state.eased_angle = eased(state.eased_angle, target, rate, step)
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
    axes, tail = load_matrix(body.axes), 0.0
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        tail = max(tail, models[index].hub[1])
    # The tail's path, which a push at the front hardly moves, so the steering does not feed back on itself.
    velocity, before = velocity_at(body, scale(axes[1], tail)), load(state.last_velocity)
    store(state.last_velocity, velocity)
    controller, handbrake = vehicle.controller, state.intent.handbrake
    if -dot(velocity, axes[1]) <= SLIDE_SPEED or (controller.handbrake_turns and handbrake):
        return angle
    yaw_rate = -dot(load(body.spin), axes[2])
    turn = math.copysign(1.0, yaw_rate)
    path_rate = turn * dot(cross(velocity, before), axes[2]) / (dot(velocity, velocity) * step)
    widening = FORESIGHT * (abs(yaw_rate) - path_rate)
    load_sum = slip = outward = grip = 0.0
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        if not model.front:
            load_sum += wheel.load
            forward, side = wheel.slip_ratio / model.axle.peak_slip, wheel.side_slip / model.peak_side_slip
            slip += wheel.load * math.sqrt(forward * forward + side * side)
            outward += wheel.load * (widening / model.peak_side_slip - turn * side)
    # Wheels that the handbrake holds answer nothing, whichever way the slide is going.
    held = handbrake and controller.handbrake_wheels != WheelGroup.FRONT
    if load_sum == 0.0 or (not held and (outward <= load_sum or slip <= NEAR_PEAK * load_sum)):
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
        grip / load_sum * clamp(path_rate / (abs(yaw_rate) + 1e-9), 0.0, 1.0) / (available + 1e-9), 1.0
    )
    allowed = math.atan((1.0 - math.sqrt(1.0 - share)) * model.peak_side_slip)
    left, backward, _ = times(axes, velocity_at(body, scale(axes[1], model.hub[1])))
    path = math.atan2(-left, -backward)
    if held:
        return clamp(angle, path - allowed, path + allowed)
    strength = min((outward / load_sum - 1.0) / FADE_IN, 1.0)
    strength *= min((slip / load_sum - NEAR_PEAK) / (1.0 - NEAR_PEAK), 1.0)
    return angle - turn * strength * max(turn * (angle - path) - allowed, 0.0)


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
    angle = drivers_angle(controller, state, speed, step)
    if controller.counter_steer > 0.0 and not state.intent.aids_off and state.grounded_wheels:
        angle += controller.counter_steer * slide_angle(body)
    angle = asked = within_lock(controller, angle)
    if controller.stability and not state.intent.aids_off:
        angle = _stabilized(vehicle, state, models, wheels, body, angle, step)
    state.stabilizing = angle != asked
    return within_lock(controller, angle)


@kernel
def kept_at(axle: AxleSettings, speed: float) -> float:
    """The share of the steering angle that an axle has at this speed."""
    return 1.0 - axle.high_speed_reduction * min(abs(speed) / axle.reference_speed, 1.0)


@kernel
def _axle_angle(
    axle: AxleSettings, wheel: WheelState, state: VehicleState, speed: float, step: float
) -> float:
    if axle.self_centring or state.intent.steer != 0.0:
        target = kept_at(axle, speed) * state.steer_angle
        wheel.axle_angle = eased(wheel.axle_angle, target, axle.follow_rate, step)
    return wheel.axle_angle


@inlined
def turn_wheels(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    target: float,
    speed: float,
    step: float,
) -> None:
    most = vehicle.controller.steer_rate * step
    state.steer_angle += clamp(target - state.steer_angle, -most, most)
    tangent = math.tan(state.steer_angle)
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        wheel.last_steer_cos, wheel.last_steer_sin = wheel.steer_cos, wheel.steer_sin
        if model.steer_gain != 0.0:
            own = (
                math.tan(_axle_angle(model.axle, wheel, state, speed, step))
                if model.has_own_feel
                else tangent
            )
            along, across = 1.0 + model.ackermann_gain * own, model.steer_gain * own
            wheel.steer_cos, wheel.steer_sin, _ = unit((along, across, 0.0))
