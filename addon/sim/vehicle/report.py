"""Writes a vehicle's pose and telemetry into a recording."""

import math
from typing import Any

from ..bodies.motion import pose_after
from ..bodies.records import Body
from ..drivers.records import Rays
from ..drivetrain.records import PartState
from ..fields import RPM_PER_RADIAN
from ..jit import kernel
from ..records import Floats, Slot3, Slot4, Table
from ..vectors import ZERO, add, axes_of, combine, load, load_matrix, scale, store, sub, times
from .assists import is_overturned
from .controller import RunningGear
from .records import VehicleModel, VehicleState, WheelModel, WheelState
from .settings import Handling
from .spin import driving_impulse
from .steering import slide_angle
from .telemetry import DriveState, Drivetrain, WheelTelemetry
from .tyre import CREEP_SPEED
from .wheels import contact_axes

REVERSING = 0.1  # m/s


class VehicleSample:
    position: Slot3
    orientation: Slot4
    drive: DriveState
    rays: Rays


class WheelSample:
    travel: float
    steer: float
    spin: float
    force: Slot3
    arm: Slot3  # from the centre of mass to the contact, in world axes
    forward: Slot3  # the way that it rolls on the ground
    road_speed: float  # m/s along that
    slide_speed: float  # m/s of the tread over the ground
    grip: float  # of the surface
    softness: float  # the rolling resistance that the surface adds
    telemetry: WheelTelemetry


@kernel
def report_wheel(
    model: WheelModel, wheel: WheelState, earlier: float, step: float, sample: WheelSample
) -> None:
    """`earlier` is how long before the end of the step the sample falls, as a share of the step."""
    axle, telemetry = model.axle, sample.telemetry
    compression = max(wheel.compression, wheel.ground_compression)
    sample.travel = min(compression + earlier * (wheel.last_compression - compression), axle.travel_up)
    sample.steer = -math.atan2(
        wheel.steer_sin + earlier * (wheel.last_steer_sin - wheel.steer_sin),
        wheel.steer_cos + earlier * (wheel.last_steer_cos - wheel.steer_cos),
    )
    sample.spin = wheel.angle - earlier * step * wheel.spin

    touching = wheel.load > 0.0
    slip_ratio, side_slip = (wheel.slip_ratio, wheel.side_slip) if touching else (0.0, 0.0)
    telemetry.contact = touching
    store(telemetry.normal, load(wheel.normal) if touching else ZERO)
    telemetry.load = wheel.load / step
    impulses = wheel.forward_impulse, wheel.side_impulse, wheel.load
    store(sample.force, combine(contact_axes(wheel), scale(impulses, 1.0 / step)))
    telemetry.slip_ratio, telemetry.slip_angle = slip_ratio, math.atan(side_slip)
    telemetry.slip = max(abs(slip_ratio) / axle.peak_slip, abs(side_slip) / model.peak_side_slip)
    telemetry.compression = (sample.travel + axle.travel_down) / (axle.travel_up + axle.travel_down + 1e-12)
    telemetry.rpm = wheel.spin * RPM_PER_RADIAN
    sample.travel -= model.lift

    store(sample.arm, load(wheel.arm))
    store(sample.forward, load(wheel.forward))
    sample.road_speed, sample.grip = wheel.road_speed, wheel.grip
    slip = math.sqrt(slip_ratio * slip_ratio + side_slip * side_slip)
    sample.slide_speed = slip * max(abs(wheel.road_speed), CREEP_SPEED)
    sample.softness = wheel.rolling_resistance - axle.rolling_resistance


@kernel
def report_pose(
    vehicle: VehicleModel, body: Body, earlier: float, step: float, sample: VehicleSample
) -> None:
    position, orientation = pose_after(body, -earlier * step, -earlier)
    store(sample.position, add(position, combine(axes_of(orientation), load(vehicle.origin))))
    sample.orientation[0], sample.orientation[1], sample.orientation[2], sample.orientation[3] = orientation


@kernel
def report_drive(
    vehicle: VehicleModel, state: VehicleState, gear: RunningGear, body: Body, step: float, drive: Any
) -> None:
    intent, engine, grounded = state.intent, state.engine, state.grounded_wheels
    drive.source, drive.throttle, drive.steer, drive.brake = (
        state.source,
        intent.throttle,
        intent.steer,
        intent.brake,
    )
    drive.handbrake, drive.boost, drive.recover = intent.handbrake, intent.boost, intent.recover
    drive.left_ratio, drive.right_ratio, drive.aids_off = (
        intent.left_ratio,
        intent.right_ratio,
        intent.aids_off,
    )
    drive.low_range, drive.two_wheel_drive = intent.low_range, intent.two_wheel_drive

    left, backward, _ = times(load_matrix(body.axes), sub(load(body.velocity), load(body.carried)))
    drive.speed, drive.side_speed, drive.reversing = -backward, -left, backward > REVERSING
    drive.drifting = grounded > 0 and abs(left) > vehicle.arcade.drift_threshold
    drive.wheels, drive.grounded_wheels = vehicle.wheel_count, grounded
    drive.steer_angle, drive.slide_angle = state.steer_angle, slide_angle(body) if grounded else 0.0
    drive.overturned = is_overturned(state, body)
    drive.recoveries, drive.last_recover = state.recoveries, state.last_recover
    drive.airborne = grounded == 0 and not state.touching
    drive.impacts, drive.impact_speed, drive.shifts = state.impacts, state.impact_speed, engine.shifts

    drive.stabilizing, drive.traction_limited = state.stabilizing, state.traction_limited
    drive.drive_torque = radius = 0.0
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = gear.wheel_models[index], gear.wheels[index]
        drive.brake_limited |= wheel.held_back and wheel.anti_locking
        drive.traction_limited |= wheel.held_back and not wheel.anti_locking
        if model.driven:
            drive.drive_torque += driving_impulse(model, wheel, step) / step
            radius = max(radius, model.tyre.radius)
    if vehicle.controller.handling == Handling.ARCADE:
        drive.drivetrain = Drivetrain.ARCADE.value
    elif vehicle.engine.point_count:
        drive.drivetrain, drive.gear = Drivetrain.ENGINE.value, engine.gear
        drive.rpm, drive.engine_torque = engine.spin * RPM_PER_RADIAN, engine.torque
        drive.total_ratio = engine.ratio * gear.parts[vehicle.first_part].gearing * radius
        drive.shifting, drive.stalled = engine.shift_left > 0.0, engine.stalled


@kernel
def report_shafts(
    vehicle: VehicleModel, state: VehicleState, parts: Table[PartState], step: float, rows: Floats
) -> None:
    """Each part's rpm and torque at its input. The engine's are its own, ahead of the clutch."""
    for index in range(vehicle.first_part, vehicle.first_part + vehicle.part_count):
        spin, torque = parts[index].spin, parts[index].impulse / step
        if index == vehicle.first_part and vehicle.engine.point_count:
            spin, torque = state.engine.spin, state.engine.torque
        rows[index, 0], rows[index, 1] = spin * RPM_PER_RADIAN, torque
