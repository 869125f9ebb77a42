"""Lets a script set one wheel's torques and angle in place of the controller."""

import math

from ..jit import kernel
from ..records import Table
from .records import VehicleModel, VehicleState, WheelState


class WheelOverride:
    drives: bool
    drive_torque: float  # N·m, positive forward
    spin_limit: float  # rad/s, signed like the drive
    brakes: bool
    brake_torque: float
    steers: bool
    steer_angle: float  # rad, positive right


@kernel
def override_wheels(
    vehicle: VehicleModel, state: VehicleState, wheels: Table[WheelState], overrides: Table[WheelOverride]
) -> None:
    end, pushed = vehicle.first_wheel + vehicle.wheel_count, False
    for index in range(vehicle.first_wheel, end):
        pushed |= overrides[index].drive_torque != 0.0
    state.parked &= not pushed
    for index in range(vehicle.first_wheel, end):
        wheel, given = wheels[index], overrides[index]
        if pushed and state.braking == 0.0 and not state.intent.handbrake:
            wheel.brake_torque = 0.0  # it was the parking hold's
        if given.drives or given.brakes:
            if wheel.anti_locking:  # the drive torque stands for the brake
                wheel.brake_torque, wheel.drive_torque = max(wheel.brake_torque, abs(wheel.drive_torque)), 0.0
            wheel.slip_target, wheel.anti_locking = 0.0, False
        if given.drives:
            wheel.drive_torque, wheel.spin_limit = given.drive_torque, given.spin_limit
        if given.brakes:
            wheel.brake_torque = given.brake_torque
        if given.steers:
            wheel.steer_cos, wheel.steer_sin = math.cos(given.steer_angle), math.sin(given.steer_angle)
