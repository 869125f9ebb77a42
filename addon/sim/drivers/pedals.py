"""The AI's throttle and brake."""

import math

from ..jit import as_bool, kernel
from ..records import Table
from ..vectors import (
    clamp,
)
from .records import DriverModel, DriverState, Mark
from .speeds import allowed_pull, pull_at, resistance, spare_grip

SPEED_TIME = 0.35  # s in which an error in speed falls to a third
STUCK_TIME = 3.0  # s; held up for a second it presses harder, and for this long it is stuck


@kernel
def target_speed(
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
def throttle_for(
    driver: DriverModel,
    own: DriverState,
    mark: Mark,
    speed: float,
    wanted: float,
    curvature: float,
    step: float,
) -> float:
    """The throttle for an acceleration, within the grip that the steered curvature leaves."""
    grip = spare_grip(driver, mark, min(speed, own.target_speed) ** 2, curvature, as_bool(False))
    drag, full = resistance(driver, mark, speed * speed), pull_at(driver, mark.way, speed) + 1e-6
    pull = min(wanted + drag, driver.traction * grip + max(drag, 0.0) * (1.0 - driver.ai.pace))
    held_up = speed < min(0.3 * own.target_speed, 0.5)
    own.urge = clamp(own.urge + step * (1.0 if held_up else -2.0), 0.0, STUCK_TIME)
    return min(clamp(pull, 0.0, allowed_pull(driver, mark, full)) / full + max(own.urge - 1.0, 0.0), 1.0)


@kernel
def brake_for(driver: DriverModel, mark: Mark, speed: float, target: float, wanted: float) -> float:
    """The brake for an acceleration. It yields to the planned bend and not the steering, so it can slow."""
    grip = spare_grip(driver, mark, min(speed, target) ** 2, mark.curvature, as_bool(True))
    whole, excess = mark.grip * driver.gravity, max(speed - target, 0.0)
    # Where it is nearly straight, it makes up for being late.
    allowed = grip + 0.15 * whole + 3.0 * excess * max(grip - 0.7 * whole, 0.0)
    most = min(driver.most_brake, driver.stopping * allowed / driver.brakes)
    # Far too fast for its plan, it brakes as hard as it safely can, whatever the pace.
    hardest = min(driver.hardest_stop * mark.grip / driver.brakes, 1.0)
    most += (hardest - most) * clamp(excess / (0.1 * target + 0.5) - 1.0, 0.0, 1.0)
    return clamp(-(wanted + resistance(driver, mark, speed * speed)) / driver.brakes, 0.0, min(most, hardest))
