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
from ..jit import kernel
from ..records import Table
from ..vectors import ZERO, add, add_scaled, clamp, combine, cross, dot, load, load_matrix, scale, times
from ..vehicle.records import VehicleModel, VehicleState, WheelModel, WheelState
from ..vehicle.tyre import force_ratios
from .records import DirectorState, Note

# Rates are for a car on tarmac, in 1/s.
ANGLE_RATE = 4.0
YAW_RATE = 12.0
LINE_RATE = 1.0
SPEED_RATE = 2.5
POWER_RATE = 8.0
POWER_SHARE = 0.4  # of a shortfall in acceleration that the throttle answers at once
ANGLE_POWER = 1.2  # gravities of acceleration for each radian that the angle is short
PREVIEW = 0.35  # s ahead, for the bend that the speed must suit
SHORT = math.radians(9)  # with the angle this far short and the steering spent, it pulls the handbrake
PULL_TIME = 0.08  # s
HALVINGS = 9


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
    mark, intent, controller = marks[at_wheel.mark], state.intent, vehicle.controller
    axes, velocity, side = load_matrix(body.axes), load(body.velocity), own.sliding
    left, backward, _ = times(axes, velocity)
    speed, slide = max(math.hypot(left, backward), 1.0), math.atan2(-left, -backward)
    along = scale(combine(axes, (left, backward, 0.0)), 1.0 / speed)
    grip = clamp(mark.grip, 0.05, 2.0)
    tempo = math.sqrt(grip * CAR_LENGTH / driver.length)

    impulse, unsteered = ZERO, 0.0
    for index in range(len(wheels)):
        wheel = wheels[index]
        push = add(
            scale(load(wheel.forward), wheel.forward_impulse), scale(load(wheel.left), wheel.side_impulse)
        )
        impulse = add(impulse, push)
        if models[index].steer_gain == 0.0:
            unsteered += dot(cross(load(wheel.arm), push), axes[2])
    acceleration = add_scaled((0.0, 0.0, -driver.gravity), impulse, body.inverse_mass / step)
    inward = dot(acceleration, cross(axes[2], along))
    gaining = dot(acceleration, along) - driver.drag * speed * speed

    here, after = notes[at_wheel.mark].slide, notes[(at_wheel.mark + 1) % len(notes)].slide
    growth = (after - here) / (mark.length + 1e-9)
    wanted = here + growth * clamp(at_wheel.along, 0.0, mark.length)
    yaw = dot(load(body.spin), axes[2])
    wanted_yaw = inward / speed + growth * speed + ANGLE_RATE * tempo * (wanted - slide)
    inverse_inertia = dot(times(load_matrix(body.inverse_inertia), axes[2]), axes[2])
    moment = YAW_RATE * tempo * (wanted_yaw - yaw) * step / inverse_inertia - unsteered
    angle, effort = _steer_for(vehicle, driver, models, wheels, body, moment)
    steer = angle / (controller.max_steer_angle * controller.steer_sensitivity + 1e-9)
    intent.steer = clamp(-steer if controller.invert_steer else steer, -1.0, 1.0)

    # The sideways acceleration that would bring it back to its line, against what it has.
    bend = (
        side * marks[mark_at(marks, at_wheel.mark, max(at_wheel.along, 0.0) + PREVIEW * speed)[0]].curvature
    )
    outward = side * cross(velocity, load(mark.tangent))[2]
    outward += side * speed * mark.curvature * (clamp(at_wheel.along, 0.0, mark.length) - mark.length / 2)
    rate = LINE_RATE * tempo
    needed = speed * speed * bend + rate * (rate * side * at_wheel.error + 2.0 * outward)
    most = 0.5 * grip * driver.gravity
    gain = clamp(SPEED_RATE * tempo * (side * inward - needed) * speed / (3.0 * most), -most, most)
    short = side * (wanted - slide - 0.2 / tempo * (yaw - inward / speed - growth * speed))
    gain += ANGLE_POWER * grip * driver.gravity * short
    lack = (gain - gaining) / max(pull_at(driver, 1.0, speed), 0.1 * driver.gravity)
    own.power = clamp(own.power + POWER_RATE * tempo * lack * step, -0.5, controller.boost)
    power = clamp(own.power + POWER_SHARE * lack, -0.5, controller.boost)

    stuck = short > SHORT and side * effort < -0.9 and side * growth >= 0.0
    own.pulled = PULL_TIME / tempo if stuck else own.pulled - step
    intent.handbrake, intent.boost, intent.aids_off = own.pulled > 0.0, power > 1.0, True
    intent.throttle = max(power, 0.0) / (controller.boost if intent.boost else 1.0)
    intent.brake = max(-power, 0.0) * pull_at(driver, 1.0, speed) / driver.brakes
    intent.brake = min(intent.brake, 1.0)
    if intent.handbrake:
        own.power, intent.throttle, intent.brake, intent.boost = 0.5, 0.0, 0.0, False
