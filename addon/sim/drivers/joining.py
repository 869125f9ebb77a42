"""Getting to the line: from far away, and from a dead end."""

import math

from ..bodies.motion import to_world
from ..bodies.records import Body
from ..jit import kernel
from ..vectors import clamp, cross, dot, length, load, load_matrix, scale, sub
from ..vehicle.records import VehicleState
from .pedals import STUCK_TIME
from .records import DriverModel, DriverState, Mark

ARRIVED = 2.0  # wheelbases from the mark
ACROSS = 0.35  # rad; stuck at a greater angle to its line, it was trying to turn
BACKING_TIME = 4.0  # in units of the square root of wheelbase over gravity: 2 s for a car
RUN_SPEED = 0.75  # in units of the square root of wheelbase times gravity: 3.8 m/s for a car


@kernel
def head_for(driver: DriverModel, own: DriverState, mark: Mark, body: Body) -> tuple[float, float, float]:
    """Steer, target speed and the angle off course, for driving straight to a mark."""
    x, y, _ = sub(load(mark.position), to_world(body, load(driver.guide)))
    heading, distance = scale(load_matrix(body.axes)[1], -mark.way), length((x, y, 0.0))
    course = math.atan2(cross((x, y, 0.0), heading)[2], dot((x, y, 0.0), heading))
    own.joining, own.error = distance > ARRIVED * driver.length, distance
    # It can stop short of the mark, and takes a wide turn slowly.
    sideways = driver.cornering * mark.grip * driver.gravity
    room = 0.3 * distance / (1.0 + (4.0 * course) ** 2)
    target = min(math.sqrt(sideways * (2.0 * driver.length + room)), driver.ai.max_speed)
    gentle = 2.0 * driver.length / (2.0 * driver.length + room)
    return clamp(3.0 * mark.way * course * gentle, -1.0, 1.0), target, course


@kernel
def back_away(
    driver: DriverModel,
    own: DriverState,
    state: VehicleState,
    way: float,
    course: float,
    speed: float,
    step: float,
) -> None:
    """Stuck in a turn, it backs up on the opposite lock. Stopped by its wheels, it backs up for a run."""
    if own.urge == STUCK_TIME and driver.ai.return_after == 0.0:
        turning = abs(course) > ACROSS
        if turning or not state.touching:
            own.backing = BACKING_TIME * math.sqrt(driver.length / driver.gravity)
            own.run_up = 0.0 if turning else 3.0 * own.backing
    if own.backing > 0.0:
        own.backing, own.urge, intent = own.backing - step, 0.0, state.intent
        ease = 1.0 + speed / (0.5 * _run_speed(driver)) if own.run_up > 0.0 else 1.0
        intent.throttle, intent.brake, intent.steer = -0.6 * way * clamp(ease, 0.0, 1.0), 0.0, -intent.steer
    own.run_up = max(own.run_up - step, 0.0)


@kernel
def _run_speed(driver: DriverModel) -> float:
    return RUN_SPEED * math.sqrt(driver.length * driver.gravity)


@kernel
def with_run_up(driver: DriverModel, own: DriverState, target: float) -> float:
    """The target speed, raised while it takes a run. Near a stop it stays low."""
    return max(target, min(3.0 * target, _run_speed(driver))) if own.run_up > 0.0 else target
