"""The rider of a two-wheeler, who balances it with the handlebars alone once it is rolling.

The machine is an inverted pendulum on its tyres. For a lean to the right, with the ground under it
accelerating to the right at a, a centre of mass h above the centre of a profile of radius r, and a squared
radius of gyration k:

    (k + h²) lean'' = g h sin(lean) - a ((h + gyroscopic) cos(lean) + r)

The rider picks the lean that holds the bend asked for, solves this for the a that leads there, and steers
for that a. So the bars first turn away from a bend, as on a real machine.
"""

import math

from ..bodies.motion import push, velocity_at
from ..bodies.records import Body
from ..jit import kernel
from ..records import Table
from ..vectors import (
    ZERO,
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
    unit,
)
from .records import RiderModel, VehicleModel, VehicleState, WheelModel, WheelState

UP = (0.0, 0.0, 1.0)
GRIP_USED = 0.8  # most that a careful rider leans on
LOCK_USED = 0.55
FORESIGHT = 0.5  # s; slowing down, it leans for the speed that it will have this much later
FOOT_REACH = math.radians(40)  # a foot cannot hold a machine that leans further
THROWN_BEYOND = math.radians(16)  # past the most lean that the rider asks for
THROWING_BLOW = 3.0  # m/s lost in one step
FASTEST_ROLL = 0.3  # rad/s for each rad/s of the rider's frequency
YAW_DAMPING = 1.0


@kernel
def _steady_lean(rider: RiderModel, crown: float, acceleration: float) -> float:
    weight, inertia = rider.gravity * rider.height, acceleration * (rider.height + rider.gyroscopic)
    size = math.sqrt(weight * weight + inertia * inertia)
    extra = clamp(acceleration * crown / size, -1.0, 1.0)  # sine of what the crown adds to the lean
    return math.asin(clamp((inertia * math.sqrt(1.0 - extra * extra) + weight * extra) / size, -1.0, 1.0))


@kernel
def tightest(vehicle: VehicleModel, grip: float, speed: float) -> float:
    """The curvature at full steer: that of the lock, or of the most lean that the tyres hold."""
    controller = vehicle.controller
    most = vehicle.rider.most_sideways
    if controller.stability:
        # In a tight bend the front tyre points partly backward, and has less to give.
        held = GRIP_USED * grip * vehicle.rider.gravity
        most = min(most, held / (1.0 + 0.6 * held * vehicle.wheelbase / (speed * speed + 1e-9)))
    turn = LOCK_USED * vehicle.rider.lock  # the rest is for balance
    return min(turn, most / (speed * speed + 1e-9))


@kernel
def precess(
    vehicle: VehicleModel, models: Table[WheelModel], wheels: Table[WheelState], body: Body, step: float
) -> None:
    """The gyroscopic moment of the wheels, as the frame and the fork turn their axles."""
    axes, moment = load_matrix(body.axes), ZERO
    for index in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        model, wheel = models[index], wheels[index]
        steered = wheel.steer_sin * wheel.last_steer_cos - wheel.steer_cos * wheel.last_steer_sin
        turn = add_scaled(scale(load(body.spin), step), combine(axes, load(model.steer_axis)), -steered)
        axle = combine(axes, load_matrix(wheel.frame)[0])
        moment = add(moment, scale(cross(axle, turn), model.tyre.inertia * wheel.spin))
    push(body, ZERO, moment)


@kernel
def ease_pedals(
    vehicle: VehicleModel,
    state: VehicleState,
    front: WheelState,
    rear: WheelState,
    weight: float,
    brake: float,
) -> tuple[float, float]:
    """Throttle and brake that keep both wheels down, within the grip that the lean leaves.

    `weight` is the machine's, as an impulse over the step.
    """
    throttle = state.throttle
    if state.thrown:
        return 0.0, 0.1
    if vehicle.controller.stability and not state.intent.aids_off and front.load + rear.load > 0.0:
        throttle = clamp(
            throttle * (brake == 0.0), -1.0, state.spare_grip * clamp(front.load / (0.08 * weight), 0.0, 1.0)
        )
        brake = min(brake, state.spare_grip * clamp(0.4 + rear.load / (0.3 * weight), 0.0, 1.0))
    return throttle, brake


@kernel
def ride(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    steer: float,
    step: float,
) -> float:
    """The angle of the bars for a share of the tightest bend. At a walk it also puts a foot down."""
    controller, rider, axes = vehicle.controller, vehicle.rider, load_matrix(body.axes)
    front, rear = wheels[vehicle.first_wheel], wheels[vehicle.first_wheel + vehicle.wheel_count - 1]
    tyre, crown = models[vehicle.first_wheel], controller.crown_radius
    left = unit(cross(axes[1], UP))
    ahead, sine = cross(left, UP), clamp(axes[0][2], -1.0, 1.0)
    lean, cosine = math.asin(sine), math.sqrt(1.0 - sine * sine)
    pace = length(load(body.velocity))
    state.thrown |= axes[2][2] < 0.0 or abs(lean) > max(controller.max_lean + THROWN_BEYOND, FOOT_REACH)
    state.thrown |= body.contact_count > 0 and state.last_speed - pace > THROWING_BLOW
    slowing, state.last_speed = clamp((state.last_speed - pace) / step, 0.0, rider.gravity), pace
    if state.thrown:
        return math.copysign(controller.max_steer_angle, lean)
    speed = -dot(load(body.velocity), axes[1])
    if not (front.near_ground or rear.near_ground):
        state.balancing = 0.0
        return 0.0

    grip = min(front.grip, rear.grip) * tyre.axle.side_friction + 1e-9
    bend = steer * tightest(vehicle, grip, speed)
    later = max(abs(speed) - FORESIGHT * slowing, 0.0)
    wanted = _steady_lean(rider, crown, later * later * steer * tightest(vehicle, grip, later))
    rolling = dot(load(body.spin), ahead) / (abs(dot(axes[1], ahead)) + 1e-9)
    fastest = FASTEST_ROLL * rider.frequency
    urge = (
        2.0 * rider.frequency * (clamp(0.5 * rider.frequency * (wanted - lean), -fastest, fastest) - rolling)
    )
    inertia = rider.roll_gyration + rider.height * rider.height
    falling, leverage = (
        rider.gravity * rider.height * sine,
        (rider.height + rider.gyroscopic) * cosine + crown,
    )
    side = clamp(
        (falling - inertia * urge) / leverage,
        -grip * rider.gravity,
        grip * rider.gravity,
    )

    used = max(abs(side), abs(falling / leverage), speed * speed * abs(bend)) / (grip * rider.gravity)
    state.spare_grip = min(front.grip, 1.0) * max(1.0 - used * used, 0.05)

    # The ground under the centre of mass accelerates by v² k + v b k', where b reaches to the rear axle.
    lead = max(speed, 0.1) * rider.behind / step
    balanced = (side + lead * state.balancing) / (speed * speed + lead)
    foot = clamp(2.0 - speed / (controller.foot_speed + 1e-9), 0.0, 1.0) * (controller.foot_speed > 0.0)
    at_ease = (
        foot * foot * clamp(1.0 - abs(wanted - lean) / 0.2, 0.0, 1.0)
    )  # steering as if it could not fall
    state.balancing = clamp(
        balanced + (bend - balanced) * min(40.0 * at_ease * step, 1.0), -rider.lock, rider.lock
    )
    if foot > 0.0 and abs(lean) < FOOT_REACH:
        held = 3.0 * inertia * urge - falling + speed * speed * state.balancing * leverage
        most = 1.5 * rider.gravity * rider.height
        push(body, ZERO, scale(ahead, foot * clamp(held, -most, most) * step / body.inverse_mass))

    tangent = vehicle.wheelbase * state.balancing  # of its heading on the ground
    fast = clamp(speed / (2.0 * math.sqrt(rider.gravity * vehicle.wheelbase)) - 0.7, 0.0, 1.0)
    if fast > 0.0 and rear.load > 0.0:
        # The front tyre gets the slip that its force needs, measured from where the machine really goes.
        drift = -dot(velocity_at(body, load(rear.arm)), left) / speed
        used = clamp(side / (grip * rider.gravity), -0.98, 0.98)
        slip = math.copysign(1.0 - math.sqrt(1.0 - abs(used)), used) * tyre.peak_side_slip
        yaw = -body.spin[2] / speed
        tangent += fast * (drift + slip - tyre.camber_slip * sine / cosine)
        tangent += fast * YAW_DAMPING * vehicle.wheelbase * (state.balancing - yaw)
    # The turn of the fork that gives this heading on the ground, for the rake and the lean.
    return math.atan2(tangent * cosine, rider.rake_cosine + tangent * sine * rider.rake_sine)
