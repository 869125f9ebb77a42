"""Turns a driver's intent into steering angles and torques at the wheels."""

import math

from ..bodies.records import Body
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import add_scaled, clamp, dot, length, load, load_matrix, scale, store, unit
from .records import VehicleModel, VehicleState, WheelModel, WheelState
from .settings import ControllerSettings, Intent

STOPPED = 0.5  # m/s; any faster, throttle against the motion brakes


@kernel
def forward_speed(body: Body) -> float:
    return -dot(load(body.velocity), load_matrix(body.axes)[1])


@kernel
def apply_air(vehicle: VehicleModel, body: Body, step: float) -> None:
    """Drag slows the body. Downforce only turns its velocity, so that it does no work."""
    velocity = load(body.velocity)
    speed = length(velocity)
    if vehicle.downforce != 0.0:
        pressed = -vehicle.downforce * forward_speed(body) ** 2 * step
        velocity = scale(unit(add_scaled(velocity, load_matrix(body.axes)[2], pressed)), speed)
    store(body.velocity, scale(velocity, 1.0 / (1.0 + vehicle.drag * speed * step)))


@kernel
def _steer(
    controller: ControllerSettings, state: VehicleState, steer: float, speed: float, step: float
) -> None:
    narrowing = min(abs(speed) / controller.top_speed, 1.0)
    narrowest = min(controller.steer_at_top_speed, controller.max_steer_angle)
    target = steer * (controller.max_steer_angle + narrowing * (narrowest - controller.max_steer_angle))
    most = controller.steer_rate * step
    state.steer_angle += clamp(target - state.steer_angle, -most, most)


@kernel
def _direct_drive(
    controller: ControllerSettings, throttle: float, boost: bool, speed: float
) -> tuple[float, float]:
    """Torque on each driven wheel, and the tread speed that it may reach."""
    gain = controller.boost if boost else 1.0
    torque, top = controller.motor_torque * gain, controller.top_speed * gain
    if throttle < 0.0:
        torque, top = controller.reverse_torque, -controller.reverse_top_speed
    return throttle * torque * clamp(1.0 - speed / top, 0.0, 1.0), top


@inlined
def control(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    intent: Intent,
    step: float,
) -> None:
    controller, speed = vehicle.controller, forward_speed(body)
    throttle, brake = intent.throttle, intent.brake
    if throttle * speed < 0.0 and abs(speed) > STOPPED:
        throttle, brake = 0.0, max(brake, abs(throttle))
    parked = controller.parking_hold and intent.throttle == 0.0 and abs(speed) < controller.parking_speed
    torque, top = _direct_drive(controller, throttle, intent.boost, speed)
    _steer(controller, state, intent.steer, speed, step)
    tangent = math.tan(state.steer_angle)

    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        wheel.last_steer_cos, wheel.last_steer_sin = wheel.steer_cos, wheel.steer_sin
        if model.steer_gain != 0.0:
            along, across = 1.0 + model.ackermann_gain * tangent, model.steer_gain * tangent
            wheel.steer_cos, wheel.steer_sin, _ = unit((along, across, 0.0))
        wheel.drive_torque = torque if model.driven else 0.0
        wheel.spin_limit = top / model.tyre.radius
        share = controller.brake_bias if model.front else 1.0 - controller.brake_bias
        wheel.brake_torque = 2.0 * share * controller.brake_torque * brake
        if intent.handbrake and model.handbraked:
            wheel.brake_torque = max(wheel.brake_torque, controller.handbrake_torque)
        if parked:
            hold = controller.parking_force * model.tyre.radius / vehicle.wheel_count
            wheel.brake_torque = max(wheel.brake_torque, hold)
