"""How fast the driver may go: the grip that a bend leaves, and the passes that brake for it in time."""

import math

from ..jit import as_bool, entry, kernel
from ..records import Table
from ..vectors import clamp
from .records import NO_STOP, PULL_SAMPLES, DriverModel, Mark

LEAST_SHARE = 0.12  # of the forward grip is still used at the limit of cornering, to hold its speed
STOP_RESERVE = 0.1  # of its braking is kept in hand before a stop, where being late cannot be made up


@kernel
def pull_at(driver: DriverModel, way: float, speed: float) -> float:
    """The acceleration that full throttle gives."""
    table = 0 if way > 0.0 else 1
    place = clamp(speed / driver.pull_step[table], 0.0, PULL_SAMPLES - 1.000001)
    index = int(place)
    return float(
        driver.pull[table, index]
        + (place - index) * (driver.pull[table, index + 1] - driver.pull[table, index])
    )


@kernel
def resistance(driver: DriverModel, mark: Mark, squared_speed: float) -> float:
    return driver.gravity * mark.slope + driver.rolling + driver.drag * squared_speed


@kernel
def allowed_pull(driver: DriverModel, mark: Mark, full: float) -> float:
    """The throttle level holds on the flat. A climb gets what it needs on top."""
    return min(driver.most_throttle * full + driver.gravity * max(mark.slope, 0.0), full)


@kernel
def load_at(driver: DriverModel, mark: Mark, squared_speed: float, curvature: float) -> float:
    """How hard it is pressed on the ground, as an acceleration."""
    load = driver.gravity * mark.normal[2] + squared_speed * (
        driver.downforce - mark.crest - curvature * mark.bank
    )
    return max(load, 0.2 * driver.gravity)


@kernel
def spare_grip(
    driver: DriverModel, mark: Mark, squared_speed: float, curvature: float, braking: bool
) -> float:
    """Load times surface grip, as an acceleration, times the share of it that cornering leaves."""
    load = load_at(driver, mark, squared_speed, curvature)
    sideways = abs(squared_speed * curvature + driver.gravity * mark.bank)
    used = min(sideways / (load * mark.friction + 1e-9), 1.0)
    spare = math.sqrt(1.0 - used * used)
    if braking:
        # The front tyres do more than their share of the braking, and in a bend they must still steer.
        even = min(driver.front_load + driver.front_transfer * mark.grip * spare, 1.0)
        spare *= min(spare, 1.0 - (1.0 - even * (1.0 - 0.3 * used)) * min(5.0 * used, 1.0))
    return load * mark.grip * max(spare, LEAST_SHARE)


@kernel
def slowing_at(driver: DriverModel, mark: Mark, squared_speed: float) -> float:
    """The deceleration that it plans with."""
    grip = driver.stopping * spare_grip(driver, mark, squared_speed, mark.curvature, as_bool(True))
    slowing = min(grip, 0.9 * driver.most_brake * driver.brakes) + resistance(driver, mark, squared_speed)
    return max(slowing, 0.02 * driver.gravity)


@kernel
def gaining_at(driver: DriverModel, mark: Mark, squared_speed: float) -> float:
    """The acceleration that it plans with."""
    grip = driver.traction * spare_grip(driver, mark, squared_speed, mark.curvature, as_bool(False))
    pull = min(grip, allowed_pull(driver, mark, pull_at(driver, mark.way, math.sqrt(squared_speed))))
    return pull - resistance(driver, mark, squared_speed)


@entry
def limit_speeds(
    drivers: Table[DriverModel], index: int, marks: Table[Mark], start: int, start_speed: float
) -> None:
    """Lowers each mark's speed to one that it can brake from, then finds the speed that it will reach.

    The marks form a ring. Two laps of it settle what one end passes to the other.
    """
    driver, count, for_stop = drivers[index], len(marks), False
    for turn in range(2 * count - 1, -1, -1):
        mark, after = marks[turn % count], marks[(turn + 1) % count]
        for_stop |= after.wait != NO_STOP
        slowing = slowing_at(driver, mark, after.arrive) * (1.0 - STOP_RESERVE * driver.ai.pace * for_stop)
        braked = after.arrive + 2.0 * mark.length * slowing
        for_stop &= braked <= mark.leave
        mark.leave = min(mark.leave, braked)
        mark.arrive = mark.leave if mark.wait == NO_STOP else 0.0
    reached = start_speed * start_speed
    for turn in range(start, start + count):
        mark = marks[turn % count]
        mark.expected = reached = min(reached, mark.arrive)
        reached = max(reached + 2.0 * mark.length * gaining_at(driver, mark, reached), 0.0)
