"""The driver at the wheel: it finds itself on the plan, and works the steering and the pedals.

It steers the curvature of the line ahead, plus a correction that closes the error in position and course.
The angle for that curvature starts from the slip that the fixed axles really have and adds the slip that
the steered tyres need, so one law parks, corners at the limit and catches a slide.
"""

import math

from ..bodies.motion import to_world, velocity_at
from ..bodies.records import Body
from ..jit import kernel
from ..records import Table
from ..vectors import (
    add,
    add_scaled,
    clamp,
    combine,
    cross,
    dot,
    length,
    load,
    load_matrix,
    scale,
    sub,
    times,
    unit,
)
from ..vehicle.arcade import curvature as arcade_curvature
from ..vehicle.assists import OVERTURNED, set_down
from ..vehicle.records import VehicleModel, VehicleState, WheelState
from ..vehicle.report import VehicleSample
from ..vehicle.settings import Handling
from ..vehicle.steering import lock_at, slide_angle
from ..vehicle.telemetry import RecoverCause
from .records import NO_STOP, RAY_ANGLES, DriverModel, DriverState, Mark
from .speeds import allowed_pull, load_at, pull_at, resistance, spare_grip

CAR_LENGTH = 2.6  # m between its axles
FREQUENCY = 3.0  # rad/s at which an error closes, for a steer gain of 1
STEER_PREVIEW = 0.1  # s; about how long a car takes to answer the wheel
YAW_DAMPING = 1.0
SPEED_TIME = 0.35  # s in which an error in speed falls to a third
STILL = 0.1  # m/s


@kernel
def mark_at(marks: Table[Mark], index: int, along: float) -> tuple[int, float]:
    """The mark that is `along` metres on from this one, and the metres past it. A stop is never passed."""
    while along >= marks[index].length:
        after = index + 1 if index + 1 < len(marks) else 0
        if marks[after].wait != NO_STOP:
            break
        index, along = after, along - marks[index].length
    return index, along


@kernel
def _turning_at(marks: Table[Mark], index: int, along: float) -> tuple[float, float]:
    """The line's curvature and the steering's."""
    index, along = mark_at(marks, index, along)
    mark, after = marks[index], marks[(index + 1) % len(marks)]
    share = clamp(along / (mark.length + 1e-9), 0.0, 1.0)
    return mark.curvature + share * (after.curvature - mark.curvature), mark.turning + share * (
        after.turning - mark.turning
    )


@kernel
def _locate(driver: DriverModel, own: DriverState, marks: Table[Mark], body: Body, step: float) -> bool:
    """Moves on along the marks, so a crossing cannot mislead it. True while it has to stand at a stop."""
    place = to_world(body, load(driver.guide))
    for _ in range(len(marks)):
        mark, after = marks[own.mark], (own.mark + 1) % len(marks)
        offset = sub(place, load(mark.position))
        own.along, own.error = dot(offset, load(mark.tangent)), cross(offset, load(mark.tangent))[2]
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
def _steer(
    vehicle: VehicleModel, driver: DriverModel, own: DriverState, marks: Table[Mark], body: Body, step: float
) -> tuple[float, float, float]:
    """The steer intent, the curvature that it asks for, and the angle between its course and the line."""
    mark, axes, controller = marks[own.mark], load_matrix(body.axes), vehicle.controller
    pivot = combine(axes, add(load(driver.guide), (0.0, driver.lead, -driver.guide[2])))
    left, backward, _ = times(axes, velocity_at(body, pivot))
    speed, natural = abs(backward), math.sqrt(driver.gravity * driver.length)
    # 1 for a car on tarmac. A smaller vehicle answers sooner, and one with less grip later.
    tempo = math.sqrt(driver.length / CAR_LENGTH)
    slowness = tempo / math.sqrt(clamp(mark.grip, 0.05, 1.0))
    slip = math.atan(left / max(speed, 0.5 * natural))  # of the fixed axles, to the vehicle's left

    bend, turning = _turning_at(marks, own.mark, own.along)
    heading = scale(axes[1], -mark.way)
    course = math.atan2(cross(load(mark.tangent), heading)[2], dot(load(mark.tangent), heading))
    course += mark.way * (slip + math.asin(clamp(driver.lead * turning, -0.9, 0.9)))
    course -= bend * (clamp(own.along, 0.0, mark.length) - mark.length / 2)
    # The line bulges out of the chord between two marks.
    own.error -= bend * clamp(own.along, 0.0, mark.length) * max(mark.length - own.along, 0.0) / 2
    own.look_ahead = max(speed * slowness, natural * tempo) / (FREQUENCY * driver.ai.steer_gain)
    approach = math.atan(own.error / (2.0 * own.look_ahead))
    wanted = 2.0 * (approach - course) / own.look_ahead
    own.correction += (wanted - own.correction) * min(driver.ai.steer_smooth_speed * step / tempo, 1.0)
    asked = (
        _turning_at(marks, own.mark, max(own.along, 0.0) + speed * STEER_PREVIEW * slowness)[1]
        + own.correction
    )

    if controller.handling == Handling.ARCADE:
        return -mark.way * asked / (arcade_curvature(vehicle.arcade, 1.0, speed) + 1e-9), asked, course
    on_ground = asked * math.sqrt(1.0 - mark.bank * mark.bank)
    angle = mark.way * math.atan(vehicle.wheelbase * on_ground)
    if mark.way > 0.0 and driver.lead > 0.0:
        yaw = dot(load(body.spin), axes[2]) / max(speed, 0.5 * natural)
        grip = driver.side_friction * mark.grip * load_at(driver, mark, speed * speed, asked) + 1e-9
        force = clamp(
            (speed * speed * on_ground + driver.gravity * mark.bank) / grip + driver.scrub * asked, -1.0, 1.0
        )
        angle += slip + math.copysign(1.0 - math.sqrt(1.0 - abs(force)), force) * driver.peak_side_slip
        fast = clamp(speed / natural - 1.0, 0.0, 1.0)
        angle += fast * YAW_DAMPING * vehicle.wheelbase * (on_ground - yaw)
        # More lock than the tyres' peak only loses grip.
        path, peak = (
            math.atan(math.tan(slip) + vehicle.wheelbase * yaw),
            driver.peak_side_slip + max(1.0 - speed / natural, 0.0),
        )
        angle = clamp(angle, path - peak, path + peak)
    angle = -angle - controller.counter_steer * slide_angle(body)
    reach = lock_at(controller, speed) * controller.steer_sensitivity + 1e-9
    return (-angle if controller.invert_steer else angle) / reach, asked, course


@kernel
def _target(
    driver: DriverModel, own: DriverState, marks: Table[Mark], speed: float, course: float
) -> tuple[float, float]:
    """The speed to have now, and the acceleration that keeps to it."""
    mark, after = marks[own.mark], marks[(own.mark + 1) % len(marks)]
    change = (after.arrive - mark.leave) / (mark.length + 1e-9)
    squared, slope = max(mark.leave + change * clamp(own.along, 0.0, mark.length), 0.0), min(change / 2, 0.0)
    # Far from its line, or across it, it comes back at a speed that lets it turn.
    astray = max(abs(own.error) / driver.length - 0.6, 0.0) + max(abs(course) - 0.35, 0.0) * 4.0
    turning_round = 2.0 * driver.length * driver.cornering * mark.grip * driver.gravity
    if squared > turning_round and astray > 0.0:
        squared = turning_round + (squared - turning_round) / (1.0 + astray * astray)
    if driver.ai.avoid_obstacles and own.obstacle < driver.ai.detect_distance:
        slowing = min(driver.stopping * mark.grip * driver.gravity, driver.most_brake * driver.brakes)
        clear = 2.0 * slowing * max(own.obstacle - driver.ai.stop_distance, 0.0)
        if clear < squared:
            squared, slope = clear, -slowing
    target = math.sqrt(squared)
    return target, slope * min(speed / (target + 1e-9), 1.0)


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
    standing = _locate(driver, own, marks, body, step)
    mark, intent = marks[own.mark], state.intent
    steer, asked, course = _steer(vehicle, driver, own, marks, body, step)
    speed = -mark.way * dot(load(body.velocity), load_matrix(body.axes)[1])
    target, slope = _target(driver, own, marks, speed, course)
    own.target_speed = 0.0 if standing else target

    wanted = slope + (target - speed) / SPEED_TIME
    drag = resistance(driver, mark, speed * speed)
    # Throttle yields to the steering. The brake yields only to the planned bend, so it can always slow.
    braking = wanted + drag < 0.0
    grip = spare_grip(driver, mark, min(speed, target) ** 2, mark.curvature if braking else asked, braking)
    pull = min(wanted + drag, driver.traction * grip + max(drag, 0.0) * (1.0 - driver.ai.pace))
    # A driver who is held up by a step presses harder.
    own.urge = clamp(
        own.urge + step * (1.0 if own.target_speed > 0.0 and speed < min(0.3 * target, 0.5) else -2.0),
        0.0,
        3.0,
    )
    full = pull_at(driver, mark.way, speed) + 1e-6
    throttle = clamp(pull, 0.0, allowed_pull(driver, mark, full)) / full
    throttle *= clamp(2.0 - 1.5 * wheelspin, 0.1, 1.0) if not vehicle.controller.traction_control else 1.0
    intent.throttle = mark.way * min(throttle + max(own.urge - 1.0, 0.0), 1.0)
    # Too fast for its plan, it brakes as hard as it safely can, whatever the pace.
    urgent = clamp((speed - target) / (0.1 * target + 0.5) - 1.0, 0.0, 1.0)
    whole = mark.grip * driver.gravity + 1e-9
    catching_up = (
        max(speed - target, 0.0) * max(grip - 0.7 * whole, 0.0) * 3.0
    )  # only where it is nearly straight
    most = min(driver.most_brake, driver.stopping * (grip + 0.15 * whole + catching_up) / driver.brakes)
    hardest = min(driver.hardest_stop * mark.grip / driver.brakes, 1.0)
    most = min(most + urgent * (hardest - most), hardest)
    intent.brake = clamp(-(wanted + drag) / driver.brakes, 0.0, most)
    if own.target_speed == 0.0:
        intent.throttle, intent.brake = 0.0, max(intent.brake, driver.most_brake)
    if own.target_speed > 0.0 or speed > STILL:
        intent.steer = clamp(steer, -1.0, 1.0)
    sluggish = abs(dot(load(body.spin), load_matrix(body.axes)[2])) < abs(asked) * speed
    intent.handbrake = (
        driver.ai.handbrake and abs(steer) > 0.5 and speed > 0.5 * driver.ai.corner_speed and sluggish
    )
    intent.low_range, intent.two_wheel_drive = driver.ai.low_range, not driver.ai.four_wheel_drive

    lost = abs(own.error) > mark.off_road or body.axes[2, 2] < OVERTURNED or own.urge == 3.0
    own.lost_time = own.lost_time + step if lost else 0.0
    own.put_back = 0.0 < driver.ai.return_after <= own.lost_time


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
    set_down(vehicle, wheels, body, position, turn)
    state.recoveries += 1
    state.last_recover = RecoverCause.LEFT_ROAD.value
    own.put_back, own.lost_time, own.urge, own.correction = False, 0.0, 0.0, 0.0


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
