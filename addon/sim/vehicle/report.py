"""Writes a vehicle's pose and telemetry into a recording."""

import math

from ..bodies.motion import pose_after
from ..bodies.records import Body
from ..jit import kernel
from ..records import Slot3, Slot4
from ..vectors import ZERO, add, axes_of, combine, load, load_matrix, store, times
from .records import VehicleModel, VehicleState, WheelModel, WheelState
from .settings import Intent
from .telemetry import DriveState, WheelTelemetry

SLIDE_SPEED = 2.0  # m/s; any slower, the path has no direction worth reporting
OVERTURNED = 0.35  # cosine of the tilt past which a vehicle lies on its side
RPM_PER_RADIAN = 60 / (2 * math.pi)


class VehicleSample:
    position: Slot3
    orientation: Slot4
    drive: DriveState


class WheelSample:
    travel: float
    steer: float
    spin: float
    telemetry: WheelTelemetry


@kernel
def slide_angle(body: Body) -> float:
    left, backward, _ = times(load_matrix(body.axes), load(body.velocity))
    if backward >= 0.0 or left * left + backward * backward < SLIDE_SPEED**2:
        return 0.0
    return math.atan2(-left, -backward)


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
    telemetry.slip_ratio, telemetry.slip_angle = slip_ratio, math.atan(side_slip)
    telemetry.slip = max(abs(slip_ratio) / axle.peak_slip, abs(side_slip) / model.peak_side_slip)
    telemetry.compression = (sample.travel + axle.travel_down) / (axle.travel_up + axle.travel_down + 1e-12)
    telemetry.rpm = wheel.spin * RPM_PER_RADIAN


@kernel
def report_pose(
    vehicle: VehicleModel, body: Body, earlier: float, step: float, sample: VehicleSample
) -> None:
    position, orientation = pose_after(body, -earlier * step, -earlier)
    store(sample.position, add(position, combine(axes_of(orientation), load(vehicle.origin))))
    sample.orientation[0], sample.orientation[1], sample.orientation[2], sample.orientation[3] = orientation


@kernel
def report_drive(
    vehicle: VehicleModel, state: VehicleState, body: Body, intent: Intent, grounded: int, drive: DriveState
) -> None:
    drive.throttle, drive.steer, drive.brake = intent.throttle, intent.steer, intent.brake
    drive.handbrake, drive.boost = intent.handbrake, intent.boost
    drive.source = vehicle.controller.control_source
    drive.speed = -times(load_matrix(body.axes), load(body.velocity))[1]
    drive.wheels, drive.grounded_wheels = vehicle.wheel_count, grounded
    drive.steer_angle = state.steer_angle
    drive.slide_angle = slide_angle(body) if grounded else 0.0
    drive.overturned = body.axes[2, 2] < OVERTURNED
