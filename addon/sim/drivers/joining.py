"""Getting to the line: from far away, and from a dead end."""

import math

from ..bodies.motion import to_world
from ..bodies.records import Body
from ..jit import kernel
from ..vectors import clamp, cross, dot, length, load, load_matrix, scale, sub
from ..vehicle.settings import Intent
from .pedals import STUCK_TIME
from .records import DriverModel, DriverState, Mark

ARRIVED = 2.0  # wheelbases from the mark
ACROSS = 0.35  # rad; stuck at a greater angle to its line, it was trying to turn
BACKING_TIME = 4.0  # in units of the square root of wheelbase over gravity: 2 s for a car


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
    driver: DriverModel, own: DriverState, intent: Intent, way: float, course: float, step: float
) -> None:
    """Stuck in the middle of a turn, it backs up on the opposite lock and tries again."""
    if own.urge == STUCK_TIME and abs(course) > ACROSS and driver.ai.return_after == 0.0:
        own.backing = BACKING_TIME * math.sqrt(driver.length / driver.gravity)
    if own.backing > 0.0:
        own.backing, own.urge = own.backing - step, 0.0
        intent.throttle, intent.brake, intent.steer = -0.6 * way, 0.0, -intent.steer
