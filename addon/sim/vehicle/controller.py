"""Carries a driver's intent to the steering, the drivetrain, the brakes and the assists."""

import math
from typing import NamedTuple

from ..bodies.records import Body
from ..drivetrain.engine import prepare_engine, select_gear
from ..drivetrain.records import PartModel, PartState
from ..drivetrain.settings import Transmission
from ..drivetrain.shafts import connect
from ..fields import Vec3
from ..jit import inlined, kernel
from ..records import Table
from ..vectors import add_scaled, clamp, dot, length, load, load_matrix, scale, store, unit
from .arcade import curvature, drive_arcade
from .assists import control_in_air
from .pedals import STOPPED, anti_lock_is_on, apply_pedals, read_pedals
from .records import VehicleModel, VehicleState, WheelModel, WheelState
from .rider import ease_pedals, precess, ride
from .settings import ControlSource, Form, Handling
from .steering import drivers_angle, drivers_lock, steering_target, turn_wheels, within_lock
from .tracks import set_ratios


class RunningGear(NamedTuple):
    wheel_models: Table[WheelModel]
    wheels: Table[WheelState]
    part_models: Table[PartModel]
    parts: Table[PartState]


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
def follow_tower(vehicle: VehicleModel, state: VehicleState, tower: VehicleState) -> None:
    """A hitched trailer brakes, parks and recovers with whatever tows it."""
    intent = state.intent
    intent.throttle, intent.steer = 0.0, 0.0
    intent.brake = min(tower.braking * vehicle.controller.trailer_brakes, 1.0)
    intent.handbrake = tower.intent.handbrake and vehicle.controller.trailer_brakes > 0.0
    state.parked = tower.parked


@kernel
def _control_form(
    vehicle: VehicleModel, state: VehicleState, gear: RunningGear, body: Body, brake: float, step: float
) -> tuple[float, float, float]:
    """The steering angle, throttle and brake of a vehicle that is not a plain wheeled one."""
    controller, speed = vehicle.controller, forward_speed(body)
    angle = drivers_angle(controller, state, speed, step)
    if controller.form == Form.TWO_WHEELER:
        precess(vehicle, gear.wheel_models, gear.wheels, body, step)
        steer = clamp(angle / (drivers_lock(controller, state, speed) + 1e-9), -1.0, 1.0)
        angle = within_lock(
            controller, ride(vehicle, state, gear.wheel_models, gear.wheels, body, steer, step)
        )
        front, rear = (
            gear.wheels[vehicle.first_wheel],
            gear.wheels[vehicle.first_wheel + vehicle.wheel_count - 1],
        )
        weight = vehicle.rider.gravity * step / body.inverse_mass
        state.throttle, brake = ease_pedals(vehicle, state, front, rear, weight, brake)
    elif controller.form == Form.TRACKED and not set_ratios(controller, state):
        state.throttle, brake = 0.0, 1.0
    elif controller.form == Form.TRAILER:
        # A steered axle trails, as on a turntable.
        yaw_rate = dot(load(body.spin), load_matrix(body.axes)[2])
        angle = math.atan(-vehicle.wheelbase * yaw_rate / speed) if abs(speed) > 0.1 else state.steer_angle
        angle = within_lock(controller, angle)
    return angle, state.throttle, brake


@inlined
def control(
    vehicle: VehicleModel, state: VehicleState, gear: RunningGear, body: Body, gravity: Vec3, step: float
) -> None:
    controller, intent, speed = vehicle.controller, state.intent, forward_speed(body)
    has_engine = vehicle.engine.point_count > 0
    # The AI shifts as the automatic gearbox would.
    by_hand = controller.transmission == Transmission.MANUAL and state.source != ControlSource.AI
    manual = has_engine and (by_hand or vehicle.engine.gear_count == 0)
    # Tracks that both run backward take the vehicle backward in a forward gear.
    way = -1.0 if controller.form == Form.TRACKED and intent.left_ratio + intent.right_ratio < 0.0 else 1.0
    throttle, brake = read_pedals(controller, state, manual, way * speed, step)
    if (
        controller.air_control > 0.0
        and not state.thrown
        and state.grounded_wheels == 0
        and body.contact_count == 0
    ):
        control_in_air(controller, state, body, step)

    if controller.handling == Handling.ARCADE:
        angle = math.atan(vehicle.wheelbase * curvature(vehicle.arcade, intent.steer, speed))
        if controller.auto_reverse and state.reverse_selected and speed < STOPPED:
            state.throttle, brake = -intent.brake, 0.0
        state.reverse_selected &= intent.brake > 0.0
        if state.grounded_wheels:
            drive_arcade(vehicle, state, gear.wheels, body, brake, gravity, step)
    else:
        if controller.form == Form.WHEELED:
            angle = steering_target(vehicle, state, gear.wheel_models, gear.wheels, body, speed, step)
        else:
            angle, throttle, brake = _control_form(vehicle, state, gear, body, brake, step)
        state.traction_limited = False
        if vehicle.part_count and (state.two_wheel_drive != intent.two_wheel_drive or not state.connected):
            connect(vehicle, gear.part_models, gear.parts, gear.wheel_models, intent.two_wheel_drive)
            state.two_wheel_drive, state.connected = intent.two_wheel_drive, True
        if has_engine:
            output, gain = gear.parts[vehicle.first_part], controller.boost if intent.boost else 1.0
            # In a turn the engine runs with the outer track, which is faster than the hull.
            mean_ratio = max(abs(state.left_ratio + state.right_ratio) / 2, 0.25)
            select_gear(
                controller,
                vehicle.engine,
                state.engine,
                intent,
                by_hand,
                throttle,
                way * speed / mean_ratio * output.gearing,
                step,
            )
            declutched = intent.handbrake or (brake > 0.0 and anti_lock_is_on(controller, intent, speed))
            state.traction_limited = prepare_engine(
                controller, vehicle.engine, state.engine, output, abs(throttle), gain, declutched, step
            )
        apply_pedals(vehicle, state, gear.wheel_models, gear.wheels, brake, way * speed)
    state.braking = brake
    turn_wheels(vehicle, state, gear.wheel_models, gear.wheels, angle, speed, step)
