"""The driver at the wheel: it finds itself on its plan, sets the intent, and reports."""

import math

from ..bodies.motion import to_world
from ..bodies.records import Body
from ..jit import kernel
from ..records import Table
from ..vectors import (
    add_scaled,
    clamp,
    cross,
    dot,
    length,
    load,
    load_matrix,
    scale,
    sub,
    unit,
)
from ..vehicle.assists import is_overturned, set_down
from ..vehicle.records import VehicleModel, VehicleState, WheelState
from ..vehicle.report import VehicleSample
from ..vehicle.telemetry import RecoverCause
from .joining import back_away, head_for, with_run_up
from .pedals import SPEED_TIME, STUCK_TIME, brake_for, target_speed, throttle_for
from .records import NO_STOP, RAY_ANGLES, DriverModel, DriverState, Mark
from .steering import mark_at, steer_along

STILL = 0.1  # m/s
MOST_TRIM = 2.0  # m/s²


@kernel
def _locate(driver: DriverModel, own: DriverState, marks: Table[Mark], body: Body, step: float) -> bool:
    """Moves on along the marks, so a crossing cannot mislead it. True while it has to stand at a stop."""
    place = to_world(body, load(driver.guide))
    for _ in range(len(marks)):
        mark, after = marks[own.mark], (own.mark + 1) % len(marks)
        offset = sub(place, load(mark.position))
        own.along, own.error = dot(offset, load(mark.tangent)), cross(offset, load(mark.tangent))[2]
        own.error -= own.shift
        if marks[after].wait != NO_STOP:
            if own.along < mark.length - 0.02 * driver.length and own.waited == 0.0:
                return False
            if length(load(body.velocity)) < STILL or own.waited > 0.0:
                own.waited += step
            if own.waited <= marks[after].wait:
                return True
            own.waited = 0.0
        elif own.along < mark.length and mark.length > 0.0:
            return False
        own.mark = after
    return False


@kernel
def drive(
    vehicle: VehicleModel,
    state: VehicleState,
    driver: DriverModel,
    own: DriverState,
    marks: Table[Mark],
    body: Body,
    wheelspin: float,
    step: float,
) -> None:
    """Sets the vehicle's intent. `wheelspin` is the largest slip ratio of its tyres, in peak slips."""
    standing = not own.joining and _locate(driver, own, marks, body, step)
    mark, intent, ai, axes = marks[own.mark], state.intent, driver.ai, load_matrix(body.axes)
    steer, curvature, course = steer_along(vehicle, driver, own, marks, body, step)
    speed = -mark.way * dot(load(body.velocity), axes[1])
    target, slope = target_speed(driver, own, marks, speed, course)
    if own.joining:
        steer, target, course = head_for(driver, own, mark, body)
        steer, slope, curvature = -steer if vehicle.controller.invert_steer else steer, 0.0, 0.0
    target = with_run_up(driver, own, target)
    if own.limit < target:
        target, slope = own.limit, own.limit_slope
    own.target_speed = 0.0 if standing else target

    if slope == 0.0 and abs(target - speed) < 1.0 and 0.0 < abs(intent.throttle) < driver.most_throttle:
        own.trim = clamp(own.trim + (target - speed) * step, -MOST_TRIM, MOST_TRIM)
    wanted = slope + (target - speed) / SPEED_TIME + (own.trim if slope == 0.0 else 0.0)
    intent.brake = brake_for(driver, mark, speed, target, wanted)
    if own.target_speed > 0.0:
        # A belt pulls as hard when it slips, and on rough ground some part of it always does.
        trusting = vehicle.controller.traction_control or vehicle.belted
        lift = 1.0 if trusting else clamp(2.0 - 1.5 * wheelspin, 0.1, 1.0)
        intent.throttle = mark.way * lift * throttle_for(driver, own, mark, speed, wanted, curvature, step)
    else:
        intent.throttle, intent.brake, own.urge = 0.0, max(intent.brake, driver.most_brake), 0.0
    if own.target_speed > 0.0 or speed > STILL:
        intent.steer = clamp(steer, -1.0, 1.0)
    sluggish = abs(dot(load(body.spin), axes[2])) < abs(curvature) * speed
    intent.handbrake = ai.handbrake and abs(steer) > 0.5 and speed > 0.5 * ai.corner_speed and sluggish
    intent.low_range, intent.two_wheel_drive = ai.low_range, not ai.four_wheel_drive
    back_away(driver, own, state, mark.way, course, speed, step)

    lost = abs(own.error) > mark.off_road or is_overturned(state, body) or own.urge == STUCK_TIME
    own.lost_time = own.lost_time + step if lost else 0.0
    own.put_back = 0.0 < ai.return_after <= own.lost_time


@kernel
def put_back(
    vehicle: VehicleModel,
    state: VehicleState,
    driver: DriverModel,
    own: DriverState,
    mark: Mark,
    wheels: Table[WheelState],
    body: Body,
) -> None:
    """Stands the vehicle on a mark, facing along the line, with no momentum."""
    up, ahead = load(mark.normal), scale(load(mark.tangent), mark.way)
    half = math.atan2(ahead[0], -ahead[1]) / 2
    cosine, sine = math.cos(half), math.sin(half)
    w, x, y = unit((1.0 + up[2], -up[1], up[0]))  # the shortest turn from upright to the ground's normal
    turn = w * cosine, x * cosine + y * sine, y * cosine - x * sine, w * sine
    position = add_scaled(load(mark.position), up, 0.03 * driver.length - driver.guide[2])
    set_down(vehicle, state, wheels, body, position, turn)
    state.recoveries += 1
    state.last_recover = RecoverCause.LEFT_ROAD.value
    own.put_back, own.lost_time, own.urge, own.correction = False, 0.0, 0.0, 0.0
    own.joining = False


@kernel
def report_driver(driver: DriverModel, own: DriverState, marks: Table[Mark], sample: VehicleSample) -> None:
    drive, mark = sample.drive, marks[own.mark]
    drive.path_distance, drive.path_error = mark.distance + own.along, own.error
    drive.target_speed, drive.look_ahead = own.target_speed, own.look_ahead
    reached = mark_at(marks, own.mark, own.along + driver.ai.reach_distance)[0]
    control = marks[reached].control
    drive.waypoint = math.floor(control) + (marks[(reached + 1) % len(marks)].control >= control)
    for ray in range(len(RAY_ANGLES)):
        sample.rays[ray] = own.rays[ray]
