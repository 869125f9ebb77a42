"""The AI's steering.

It steers the curvature of the line ahead, plus a correction that closes the error in position and course.
The angle for that curvature starts from the slip that the fixed axles really have and adds the slip that
the steered tyres need, so one law parks, corners at the limit and catches a slide.
"""

import math

from ..bodies.motion import velocity_at
from ..bodies.records import Body
from ..fields import Vec3
from ..jit import kernel
from ..records import Table
from ..vectors import (
    add,
    clamp,
    combine,
    cross,
    dot,
    load,
    load_matrix,
    scale,
    times,
    unit,
)
from ..vehicle.arcade import curvature as arcade_curvature
from ..vehicle.records import VehicleModel
from ..vehicle.rider import tightest
from ..vehicle.settings import Form, Handling
from ..vehicle.steering import kept_at, lock_at, slide_angle
from .records import NO_STOP, DriverModel, DriverState, Mark
from .speeds import load_at

CAR_LENGTH = 2.6  # m between its axles
FREQUENCY = 3.0  # rad/s at which an error closes, for a steer gain of 1
STEER_PREVIEW = 0.1  # s; about how long a car takes to answer the wheel
YAW_DAMPING = 1.0
LEAN_DELAY, LEAN_SLOWNESS = 2.0, 11.0  # over the frequency of a two-wheeler's rider
MERGING = 0.1  # rad at which it crosses the road from its start to a racing line or a lane
TRACK_SLIP = 1.3  # tracks turn as if they were this much farther apart


@kernel
def mark_at(marks: Table[Mark], index: int, along: float) -> tuple[int, float]:
    """The mark that is `along` metres on from this one, and the metres past it. A stop is never passed."""
    for _ in range(len(marks)):
        after = index + 1 if index + 1 < len(marks) else 0
        if along < marks[index].length or marks[after].wait != NO_STOP:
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
def _slip_for(driver: DriverModel, mark: Mark, speed: float, curvature: float) -> float:
    """The slip at which the steered tyres give the force that a curvature needs: their curve, inverted."""
    grip = driver.side_friction * mark.grip * load_at(driver, mark, speed * speed, curvature) + 1e-9
    sideways = speed * speed * curvature + driver.gravity * mark.bank
    force = clamp(sideways / grip + driver.scrub * curvature, -1.0, 1.0)
    return math.copysign(1.0 - math.sqrt(1.0 - abs(force)), force) * driver.peak_side_slip


@kernel
def _across_level(body: Body, arm: Vec3) -> float:
    """The speed to the left over the ground, whatever the lean."""
    return dot(velocity_at(body, arm), unit(cross(load_matrix(body.axes)[1], (0.0, 0.0, 1.0))))


@kernel
def _steer_by_share(
    vehicle: VehicleModel, driver: DriverModel, mark: Mark, body: Body, curvature: float
) -> float:
    """The steer intent of a two-wheeler or a tracked vehicle, for a curvature to the left."""
    controller, speed = vehicle.controller, abs(dot(load(body.velocity), load_matrix(body.axes)[1]))
    if controller.form == Form.TWO_WHEELER:
        share = curvature / tightest(vehicle, mark.grip * driver.side_friction, speed)
    else:
        most = 0.8 * driver.side_friction * mark.grip * driver.gravity / (speed * speed + 1e-9)
        curvature = clamp(curvature, -most, most)
        # How far tracks slip depends on the ground and the speed, so it steers by the turn that it gets.
        missing = curvature - dot(load(body.spin), load_matrix(body.axes)[2]) / max(speed, 1.0)
        spread = TRACK_SLIP * driver.half_width * (curvature + missing)
        share = (
            spread / (1.0 + abs(spread)) * controller.max_steer_angle / (lock_at(controller, speed) + 1e-9)
        )
    share *= -mark.way / (controller.steer_sensitivity + 1e-9)
    return -share if controller.invert_steer else share


@kernel
def steer_along(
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
    preview = STEER_PREVIEW * slowness
    if controller.form == Form.TWO_WHEELER:
        # It must lean before it can turn, which takes this long.
        preview = LEAN_DELAY / vehicle.rider.frequency
        slowness, left = LEAN_SLOWNESS / vehicle.rider.frequency, _across_level(body, pivot)
    elif controller.form == Form.TRACKED:
        slowness *= 1.0 + 0.3 * speed / natural  # the hull turns at once, and its path only follows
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
    own.on_line |= abs(approach) < MERGING or abs(own.error) > mark.off_road
    if not own.on_line and (driver.ai.racing_line > 0.0 or driver.ai.lane_offset != 0.0):
        approach = math.copysign(MERGING, approach)
    wanted = 2.0 * (approach - course) / own.look_ahead
    own.correction += (wanted - own.correction) * min(driver.ai.steer_smooth_speed * step / tempo, 1.0)
    ahead = max(own.along, 0.0) + speed * preview
    asked = _turning_at(marks, own.mark, ahead)[1]
    asked = (
        asked / max(1.0 + asked * own.shift, 0.5) + own.correction
    )  # beside its line, a bend is another size

    if controller.handling == Handling.ARCADE:
        return -mark.way * asked / (arcade_curvature(vehicle.arcade, 1.0, speed) + 1e-9), asked, course
    if controller.form != Form.WHEELED:
        return _steer_by_share(vehicle, driver, mark, body, asked), asked, course
    on_ground = asked * math.sqrt(1.0 - mark.bank * mark.bank)
    angle = mark.way * math.atan(vehicle.wheelbase * on_ground)
    if mark.way > 0.0 and driver.lead > -1e-6:  # the front steers, alone or with the rear
        yaw = dot(load(body.spin), axes[2]) / max(speed, 0.5 * natural)
        angle += slip + _slip_for(driver, mark, speed, on_ground)
        fast = clamp(speed / natural - 1.0, 0.0, 1.0)
        angle += fast * YAW_DAMPING * vehicle.wheelbase * (on_ground - yaw)
        # More lock than the tyres' peak only loses grip.
        path = math.atan(math.tan(slip) + vehicle.wheelbase * yaw)
        peak = driver.peak_side_slip + max(1.0 - speed / natural, 0.0)
        angle = clamp(angle, path - peak, path + peak)
    angle = -angle - controller.counter_steer * slide_angle(body)
    reach = lock_at(controller, speed) * controller.steer_sensitivity + 1e-9
    reach *= max(kept_at(driver.lead_axle, speed), 1e-3)
    return (-angle if controller.invert_steer else angle) / reach, asked, course
