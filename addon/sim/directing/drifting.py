"""Holds a drift.

With the tail sliding, the tyres give about the same push toward the middle of the bend whatever the driver
does. So the steering holds the angle, by giving the front just the moment that the rear leaves, and the
throttle holds the line, by finding the speed at which that push bends the path enough.
"""

import math

from ..bodies.motion import velocity_at
from ..bodies.records import Body
from ..drivers.records import DriverModel, DriverState, Mark
from ..drivers.speeds import pull_at
from ..drivers.steering import CAR_LENGTH, mark_at
from ..fields import Vec3
from ..jit import kernel
from ..records import Table
from ..vectors import ZERO, add, add_scaled, clamp, combine, cross, dot, load, load_matrix, scale, times
from ..vehicle.records import VehicleModel, VehicleState, WheelModel, WheelState
from ..vehicle.tyre import force_ratios
from .records import DirectorState, Note

# Rates are in 1/s and times in s, for a car on tarmac. Accelerations are shares of the grip.
ANGLE_RATE, YAW_RATE = 3.6, 24.0
RAMP_SHARE = 0.42  # of a planned change of angle that it turns for in advance
LINE_SHARE = 0.6, 0.97  # of the path's rate of turn that it takes from the line: in a slide, and before one
SLIDING = 0.5  # rad
SWERVE_RATE = 4.5  # the sideways acceleration is smoothed, or the steering would feed back on itself
LINE_STIFFNESS, LINE_DAMPING = 4.0, 3.75
SPEED_RATE = 0.9
MOST_GAIN = 0.38
POWER_RATE, POWER_SHARE = (
    11.5,
    2.2,
)  # how the throttle answers a shortfall in acceleration, in time and at once
ANGLE_POWER = 0.7  # acceleration for each radian that the angle is short
FORESIGHT = 0.25  # of the angle
PREVIEW = 0.38  # ahead, for the bend that the speed must suit
MOST_BRAKING = 0.05
MOST_SLIP, SLIP_CUT = 0.63, 0.27  # beyond this slip ratio, it takes this much power away for each 1 more
SHORT = 0.09  # rad; with the angle this far short and the steering spent, it pulls the handbrake
PULL_TIME, AFTER_PULL = 0.04, 0.22  # for at least this long, and then drives with this
HALVINGS = 10


@kernel
def _steered_moment(models: Table[WheelModel], wheels: Table[WheelState], body: Body, angle: float) -> float:
    """The impulse that would turn the body left, from the steered tyres at this angle to the right."""
    axes, tangent, moment = load_matrix(body.axes), math.tan(angle), 0.0
    for index in range(len(wheels)):
        model, wheel = models[index], wheels[index]
        if model.steer_gain != 0.0:
            turn = math.atan2(model.steer_gain * tangent, 1.0 + model.ackermann_gain * tangent)
            cosine, sine = math.cos(turn), math.sin(turn)
            left, backward, _ = times(axes, velocity_at(body, load(wheel.arm)))
            slip = (backward * sine - left * cosine) / max(abs(backward * cosine + left * sine), 0.5)
            along, across = force_ratios(model, wheel.slip_ratio, slip)
            turning = model.hub[1] * (along * sine - across * cosine)
            turning -= model.hub[0] * (along * cosine + across * sine)
            moment += wheel.load * wheel.grip * turning
    return moment


@kernel
def _steer_for(
    vehicle: VehicleModel,
    driver: DriverModel,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    moment: float,
) -> tuple[float, float]:
    """The angle for a moment, and how far that is toward the peak of the tyres' grip, from -1 to 1."""
    axes, lock = load_matrix(body.axes), vehicle.controller.max_steer_angle
    left, backward, _ = times(axes, velocity_at(body, scale(axes[1], -driver.length / 2)))
    path, reach = math.atan2(-left, -backward), 1.2 * driver.peak_side_slip
    share, half = 0.0, 0.5
    for _ in range(HALVINGS):
        angle = clamp(path + share * reach, -lock, lock)
        share += half if _steered_moment(models, wheels, body, angle) > moment else -half
        half /= 2
    return clamp(path + share * reach, -lock, lock), share


@kernel
def _frees_the_front(models: Table[WheelModel]) -> bool:
    """Whether two-wheel drive frees steered wheels and no others. Driven, they pull a slide straight."""
    frees_front = False
    for index in range(len(models)):
        if models[index].driven and models[index].axle.drive_toggles:
            if models[index].steer_gain == 0.0:
                return False
            frees_front = True
    return frees_front


@kernel
def _tyre_pushes(
    models: Table[WheelModel], wheels: Table[WheelState], up: Vec3, two_wheel_drive: bool
) -> tuple[Vec3, float, float]:
    """The last step's impulse along the ground, the fixed wheels' moment, and the driven ones' least slip."""
    impulse, moment, slip = ZERO, 0.0, 9.0
    for index in range(len(wheels)):
        model, wheel = models[index], wheels[index]
        push = add_scaled(
            scale(load(wheel.forward), wheel.forward_impulse), load(wheel.left), wheel.side_impulse
        )
        impulse = add(impulse, push)
        if model.steer_gain == 0.0:
            moment += dot(cross(load(wheel.arm), push), up)
        if model.driven and not (two_wheel_drive and model.axle.drive_toggles):
            slip = min(slip, wheel.slip_ratio)
    return impulse, moment, slip


@kernel
def _needed_push(at_wheel: DriverState, marks: Table[Mark], body: Body, speed: float, tempo: float) -> float:
    """The acceleration to the left that follows the line, and comes back to it."""
    mark = marks[at_wheel.mark]
    ahead = mark_at(marks, at_wheel.mark, max(at_wheel.along, 0.0) + PREVIEW * speed / tempo)[0]
    # The line turns away from the chord that the tangent is of.
    straying = cross(load(body.velocity), load(mark.tangent))[2]
    straying += speed * mark.curvature * (clamp(at_wheel.along, 0.0, mark.length) - mark.length / 2)
    closing = LINE_STIFFNESS * tempo * at_wheel.error + LINE_DAMPING * straying
    return speed * speed * marks[ahead].curvature + tempo * closing


@kernel
def hold_drift(
    own: DirectorState,
    notes: Table[Note],
    driver: DriverModel,
    at_wheel: DriverState,
    marks: Table[Mark],
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    step: float,
) -> None:
    mark, note, intent, controller = (
        marks[at_wheel.mark],
        notes[at_wheel.mark],
        state.intent,
        vehicle.controller,
    )
    axes, side = load_matrix(body.axes), own.sliding
    left, backward, _ = times(axes, load(body.velocity))
    speed, slide = max(math.hypot(left, backward), 1.0), math.atan2(-left, -backward)
    along, yaw = scale(combine(axes, (left, backward, 0.0)), 1.0 / speed), dot(load(body.spin), axes[2])
    grip = clamp(mark.grip, 0.05, 2.0)
    tempo, whole = math.sqrt(grip * CAR_LENGTH / driver.length), grip * driver.gravity
    intent.two_wheel_drive = _frees_the_front(models)
    impulse, unsteered, slip = _tyre_pushes(models, wheels, axes[2], intent.two_wheel_drive)
    acceleration = add_scaled((0.0, 0.0, -driver.gravity), impulse, body.inverse_mass / step)
    own.swerve += (dot(acceleration, cross(axes[2], along)) - own.swerve) * min(
        SWERVE_RATE * tempo * step, 1.0
    )
    lacking = _needed_push(at_wheel, marks, body, speed, tempo) - own.swerve

    growth = (notes[(at_wheel.mark + 1) % len(notes)].slide - note.slide) / (mark.length + 1e-9)
    off = note.slide + growth * clamp(at_wheel.along, 0.0, mark.length) - slide
    share = LINE_SHARE[1] + (LINE_SHARE[0] - LINE_SHARE[1]) * min(abs(slide) / SLIDING, 1.0)
    wanted_yaw = (
        (own.swerve + share * lacking) / speed + RAMP_SHARE * growth * speed + ANGLE_RATE * tempo * off
    )
    inverse_inertia = dot(times(load_matrix(body.inverse_inertia), axes[2]), axes[2])
    moment = min(YAW_RATE * tempo * step, 0.5) * (wanted_yaw - yaw) / inverse_inertia - unsteered
    angle, effort = _steer_for(vehicle, driver, models, wheels, body, moment)
    steer = angle / (controller.max_steer_angle * controller.steer_sensitivity + 1e-9)
    intent.steer = clamp(-steer if controller.invert_steer else steer, -1.0, 1.0)

    short = side * (off - FORESIGHT / tempo * (yaw - own.swerve / speed - growth * speed))
    gain = clamp(-side * SPEED_RATE * tempo * speed * lacking / whole**2, -MOST_GAIN, MOST_GAIN)
    gained = (dot(acceleration, along) - driver.drag * speed * speed) / whole
    full = max(pull_at(driver, 1.0, speed), 0.1 * driver.gravity) / whole
    lack, least = (gain + ANGLE_POWER * short - gained) / full, -MOST_BRAKING / full
    own.power = clamp(own.power + POWER_RATE * tempo * lack * step, least, controller.boost)
    power = own.power + POWER_SHARE * lack - SLIP_CUT * max(slip - MOST_SLIP, 0.0) / full
    power = clamp(power, least, controller.boost)

    spent = short > SHORT and side * effort < -0.9 and side * growth >= 0.0 and side * slide < SLIDING
    own.pulled = PULL_TIME / tempo if spent else own.pulled - step
    if own.pulled > 0.0:
        own.power, power = AFTER_PULL / full, 0.0
    intent.handbrake, intent.boost, intent.aids_off = own.pulled > 0.0, power > 1.0, True
    intent.throttle = max(power, 0.0) / (controller.boost if intent.boost else 1.0)
    intent.brake = min(max(-power, 0.0) * full * whole / driver.brakes, 1.0)
    intent.gear = max(note.gear, 1)
