"""Turns throttle and brake into torques at the wheels: the direct drive, the brakes and their aids."""

import math

from ..jit import inlined, kernel
from ..records import Table
from ..vectors import clamp
from .records import NO_TOWER, VehicleModel, VehicleState, WheelModel, WheelState
from .settings import ControllerSettings, ControlSource, Form, Intent
from .tyre import CREEP_SPEED, side_share

STOPPED = 0.5  # m/s; any faster, throttle against the motion brakes
ANTI_LOCK_SPEED = 1.0  # m/s; any slower, the wheels may lock
AID_SLIP = 0.95  # of the peak slip
LEAST_AID_SLIP = 0.1
SLOWEST_THROTTLE = 2.0  # s to full throttle at no sensitivity


@kernel
def read_pedals(
    controller: ControllerSettings, state: VehicleState, manual: bool, speed: float, step: float
) -> tuple[float, float]:
    """Throttle, signed by the way to go, and brake."""
    intent = state.intent
    holding = controller.auto_reverse and intent.brake > 0.0 and abs(speed) < STOPPED
    holding &= state.source != ControlSource.AI  # it picks its way with the throttle
    if holding and state.brake_time <= controller.reverse_hold_time < state.brake_time + step:
        state.reverse_selected = not state.reverse_selected
    state.brake_time = state.brake_time + step if holding else 0.0

    throttle, brake = clamp(intent.throttle, -controller.max_throttle, controller.max_throttle), intent.brake
    if manual:
        throttle, brake = max(throttle, 0.0), max(brake, -intent.throttle)
    elif state.reverse_selected:
        throttle = -throttle
    if not manual and throttle * speed < 0.0 and abs(speed) > STOPPED:
        throttle, brake = 0.0, max(brake, abs(intent.throttle))
    if controller.throttle_sensitivity < 1.0:
        rise = step / (SLOWEST_THROTTLE * (1.0 - controller.throttle_sensitivity))
        throttle = clamp(throttle, min(state.throttle, 0.0) - rise, max(state.throttle, 0.0) + rise)
    state.throttle = throttle
    return throttle, brake


@kernel
def _direct_drive(controller: ControllerSettings, state: VehicleState, speed: float) -> tuple[float, float]:
    """Torque on each driven wheel, and the tread speed that it may reach."""
    gain = controller.boost if state.intent.boost else 1.0
    torque, top = controller.motor_torque * gain, controller.top_speed * gain
    if state.throttle < 0.0:
        torque, top = controller.reverse_torque, -controller.reverse_top_speed
    if state.intent.low_range:
        torque, top = torque * controller.low_range_multiplier, top / controller.low_range_multiplier
    return state.throttle * torque * clamp(1.0 - speed / top, 0.0, 1.0), top


@kernel
def anti_lock_is_on(controller: ControllerSettings, intent: Intent, speed: float) -> bool:
    return controller.anti_lock and not intent.aids_off and abs(speed) > ANTI_LOCK_SPEED


@kernel
def _aid_slip(model: WheelModel, wheel: WheelState) -> float:
    """The slip speed that the aids hold. A rear wheel stays within the grip that its cornering leaves."""
    share = AID_SLIP
    if not model.front:
        side = min(abs(wheel.side_slip) / model.peak_side_slip, 1.0)
        share = clamp(1.0 - math.sqrt(1.0 - side_share(side * (2.0 - side), 1.0)), LEAST_AID_SLIP, AID_SLIP)
    return share * model.axle.peak_slip * max(abs(wheel.road_speed), CREEP_SPEED)


@inlined
def apply_pedals(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    brake: float,
    speed: float,
) -> None:
    controller, intent, has_engine = vehicle.controller, state.intent, vehicle.engine.point_count > 0
    torque, top = (0.0, 0.0) if has_engine else _direct_drive(controller, state, speed)
    # Only its sign counts. Through a gearbox that is the gear's, and off the throttle it has none.
    way = abs(state.throttle) * state.engine.ratio if has_engine else torque
    if vehicle.tower == NO_TOWER:
        state.parked = intent.throttle == 0.0 and abs(speed) < controller.parking_speed
    parked = controller.parking_hold and state.parked and abs(speed) < controller.parking_speed
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        drive = model.two_wheel_share if intent.two_wheel_drive else 1.0 if model.driven else 0.0
        ratio = 1.0
        if controller.form == Form.TRACKED:
            ratio = state.left_ratio if model.hub[0] > 0.0 else state.right_ratio
        wheel.drive_torque, wheel.spin_limit = torque * ratio * drive, top * ratio / model.tyre.radius
        share = controller.brake_bias if model.front else 1.0 - controller.brake_bias
        service = 2.0 * share * controller.brake_torque * brake

        wheel.slip_target, wheel.anti_locking = 0.0, False
        if service > 0.0 and model.tyre.inertia > 0.0 and anti_lock_is_on(controller, intent, speed):
            # The brake acts as a drive against the motion, which the solver can ease off.
            net = wheel.drive_torque - math.copysign(service, wheel.road_speed)
            if net * wheel.road_speed < 0.0 or wheel.load == 0.0:
                wheel.drive_torque, wheel.spin_limit, service = net if wheel.load > 0.0 else 0.0, 0.0, 0.0
                wheel.slip_target = math.copysign(_aid_slip(model, wheel), net)
                wheel.aid_strength, wheel.anti_locking = 1.0, True
        elif (
            model.tyre.inertia > 0.0
            and controller.traction_control
            and not intent.aids_off
            and drive > 0.0
            and way != 0.0
            and controller.form != Form.TRACKED
            and wheel.load > 0.0
        ):
            wheel.slip_target = math.copysign(_aid_slip(model, wheel), way)
            wheel.aid_strength = controller.traction_strength

        wheel.brake_torque = service
        if intent.handbrake and model.handbraked:
            wheel.brake_torque = max(wheel.brake_torque, controller.handbrake_torque)
        if parked:
            hold = controller.parking_force * model.tyre.radius / vehicle.wheel_count
            wheel.brake_torque = max(wheel.brake_torque, hold)
