"""Like vehicles in one lane share a plan, or a long road full of them would need gigabytes."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from ..vehicle.description import Vehicle
from .ability import size_of

DIGITS = 3  # copies differ by the rounding of their roots' matrices


def may_share(vehicle: Vehicle) -> bool:
    """A driver that minds others keeps to its own Max Speed, whatever its plan allows."""
    return bool(vehicle.manners and vehicle.route and not (vehicle.ai.cues or vehicle.brief))


def top_speed(vehicles: Sequence[Vehicle]) -> float:
    return max((vehicle.ai.max_speed for vehicle in vehicles if may_share(vehicle)), default=0.0)


def at_speed(vehicle: Vehicle, speed: float) -> Vehicle:
    return replace(vehicle, ai=replace(vehicle.ai, max_speed=speed))


def plan_key(vehicle: Vehicle, driver: Any) -> Hashable:
    """All that its plan follows from, but for its Max Speed. `driver` is a table of one."""
    assert vehicle.route is not None
    driver = driver.copy()
    driver["ai"]["max_speed"] = 0
    numbers = np.append(structured_to_unstructured(driver, np.float64), size_of(vehicle))
    own = vehicle.controller
    steering = own.max_steer_angle, own.steer_at_top_speed, own.narrow_lock_speed, own.full_lock_speed
    speeds = own.top_speed, own.reverse_top_speed, *vars(vehicle.arcade).values()
    route = id(vehicle.route.points), id(vehicle.route.width), vehicle.route.closed
    return route, (numbers.round(DIGITS) + 0.0).tobytes(), own.form, own.handling, steering, speeds
