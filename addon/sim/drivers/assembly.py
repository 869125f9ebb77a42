"""Gives each vehicle that the AI drives its plan."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..directing.script import course_of
from ..drivetrain.shafts import gearing_of
from ..errors import SkidpadError
from ..ground.world import Ground
from ..records import Table, assign, concatenated, table
from ..vehicle.description import Vehicle
from ..vehicle.settings import ControlSource
from ..vehicle.towing import trailers_behind
from ..work import Progress, Work
from . import sharing
from .ability import fill_driver
from .plan import Plan, plan_marks, starting_mark
from .records import DriverModel, Mark
from .speeds import limit_speeds


class Drivers(NamedTuple):
    models: Table[DriverModel]  # one for each vehicle
    marks: Table[Mark]
    seen: NDArray[np.bool_]


def driver_of(
    vehicle: Vehicle,
    trailers: Sequence[Vehicle],
    index: int,
    models: Any,
    wheels: Any,
    parts: Any,
    gravity: float,
) -> Table[DriverModel]:
    """A table of one: the driver of vehicle number `index` of a model, still without a plan."""
    model, driver = models[index], table(DriverModel, 1)
    own, gearing = (
        wheels[model["first_wheel"] :][: model["wheel_count"]],
        gearing_of(models, index, parts, wheels),
    )
    fill_driver(vehicle, trailers, model, own, gearing, max(gravity, 1e-3), np.asarray(driver)[0])
    return driver


def build_drivers(
    vehicles: Sequence[Vehicle],
    models: Any,
    wheels: Any,
    parts: Any,
    ground: Ground,
    gravity: float,
    props: Sequence[Any] = (),
) -> Work[tuple[Drivers, dict[int, Plan]]]:
    """The drivers' arrays, and the plan of each vehicle that has one."""
    drivers, plans = table(DriverModel, len(vehicles)), {}
    trains = trailers_behind(vehicles)
    rings, seen = [table(Mark, 0)], [np.zeros(0, bool)]
    shared: dict[Any, tuple[Any, Plan, int]] = {}
    end, top_speed = 0, sharing.top_speed(vehicles)
    for index, vehicle in enumerate(vehicles):
        if vehicle.controller.control_source != ControlSource.AI:
            continue
        yield Progress("Planning drives", index / len(vehicles))
        drivers[index] = driver_of(vehicle, trains.get(index, ()), index, models, wheels, parts, gravity)[0]
        driver = np.asarray(drivers)[index]
        first = end
        if course := course_of(vehicle):
            marks, plans[index], start, driver["starts_far"] = (
                course.marks,
                course.plan,
                course.start,
                course.starts_far,
            )
        elif vehicle.route is None:
            raise SkidpadError(f"{vehicle.name} is driven by the AI, but has no path and no waypoints")
        else:
            shares = sharing.may_share(vehicle)
            key = sharing.plan_key(vehicle, drivers[index : index + 1]) if shares else index
            if key not in shared:
                planned = sharing.at_speed(vehicle, top_speed) if shares else vehicle
                shared[key] = *plan_marks(planned, driver, ground.arrays), end
            marks, plans[index], first = shared[key]
            place, nose = np.array(vehicle.position), -np.array(vehicle.axes()[1])
            start, driver["starts_far"] = starting_mark(marks, place, nose, driver["length"])
            if first == end:
                limit_speeds(drivers, index, marks, start, float(vehicle.start.start_speed))
                plans[index].speeds = np.sqrt(marks["expected"])

        assign(driver, first_mark=first, end_mark=first + len(marks), start_mark=start, first_seen=-1)
        if first == end:
            rings.append(marks)
            end += len(marks)
        if vehicle.ai.avoid_obstacles and vehicle.route and vehicle.route.obstacles is not None:
            names = [
                *map(ground.name_of, range(len(ground.placements))),
                *(other.name for other in (*vehicles, *props)),
            ]
            driver["first_seen"] = sum(map(len, seen))
            seen.append(np.array([name in vehicle.route.obstacles for name in names]))
    return Drivers(drivers, concatenated(rings), np.concatenate(seen)), plans
