"""What each wheel carries at rest, with the weight that trailers hang on their towers."""

from collections.abc import Sequence

import numpy as np

from ..errors import SkidpadError
from ..fields import Vec3
from ..records import Floats
from .description import Vehicle
from .records import NO_TOWER
from .settings import Form


def towers_of(vehicles: Sequence[Vehicle]) -> list[int]:
    """For each vehicle the index of the one that tows it, or `NO_TOWER`."""
    indices = {vehicle.name: index for index, vehicle in enumerate(vehicles)}
    towers = []
    for vehicle in vehicles:
        if vehicle.towed_by and vehicle.controller.form != Form.TRAILER:
            raise SkidpadError(
                f"{vehicle.name} is hitched to {vehicle.towed_by}, but its form is not TRAILER"
            )
        if vehicle.towed_by and vehicle.towed_by not in indices:
            raise SkidpadError(f"{vehicle.name} is hitched to {vehicle.towed_by}, which is not simulated")
        towers.append(indices[vehicle.towed_by] if vehicle.towed_by else NO_TOWER)
    return towers


def towing_order(vehicles: Sequence[Vehicle], towers: Sequence[int]) -> list[int]:
    """The hitched trailers, each after whatever tows it."""
    depths = {}
    for index in (index for index, tower in enumerate(towers) if tower != NO_TOWER):
        ahead, depths[index] = index, 0
        while (ahead := towers[ahead]) != NO_TOWER:
            depths[index] += 1
            if depths[index] > len(towers):
                raise SkidpadError(f"{vehicles[index].name} is hitched in a ring, with nothing to tow it")
    return sorted(depths, key=depths.__getitem__)


def is_raised(vehicle: Vehicle) -> Floats:
    """For each wheel, whether it hangs clear of level ground, as a track's sprocket and idler do."""
    bottoms = np.array([wheel.hub[2] - wheel.radius for wheel in vehicle.wheels])
    rigid = np.array([vehicle.axles[wheel.axle].travel_down == 0 for wheel in vehicle.wheels])
    return np.asarray(rigid & (bottoms - bottoms.min() > 0.1 * max(wheel.radius for wheel in vehicle.wheels)))


def resting_loads(vehicles: Sequence[Vehicle], towers: Sequence[int], gravity: float) -> list[Floats]:
    """Newtons on each wheel of each vehicle."""
    weights = [[(vehicle.body.mass * gravity, vehicle.body.centre_of_mass)] for vehicle in vehicles]
    loads = {}
    for index in towing_order(vehicles, towers)[::-1]:
        loads[index] = _shared(vehicles[index], weights[index])
        weights[towers[index]].append((loads[index][-1], vehicles[towers[index]].controller.tow_point))
    return [
        (loads[index] if index in loads else _shared(vehicle, weights[index]))[: len(vehicle.wheels)]
        for index, vehicle in enumerate(vehicles)
    ]


def _shared(vehicle: Vehicle, weights: Sequence[tuple[float, Vec3]]) -> Floats:
    """Loads that balance the weights, on the wheels and then on a trailer's coupling.

    Beyond three supports, they share as their springs would.
    """
    places = [wheel.hub for wheel in vehicle.wheels]
    rates = np.array([vehicle.axles[wheel.axle].spring_rate for wheel in vehicle.wheels])
    stiffness = np.sqrt(rates + 1e-6 * rates.max() + 1e-9) * np.logical_not(is_raised(vehicle))
    if vehicle.controller.form == Form.TRAILER:
        places, stiffness = (
            [*places, vehicle.controller.coupling],
            np.append(stiffness, 100 * stiffness.max()),
        )
    total = sum(weight for weight, _ in weights)
    middle = np.average([place for _, place in weights], 0, [weight + 1e-300 for weight, _ in weights])
    x, y, _ = np.subtract(places, middle if len(weights) > 1 else weights[0][1]).T
    # Carrying the weight matters most when the moments cannot balance too, as on one axle.
    priority = np.array([1e3, 1, 1])
    balance = np.stack([np.ones(len(x)), x, y]) * stiffness * priority[:, None]
    loads = np.maximum(np.linalg.lstsq(balance, priority * (1, 0, 0), rcond=1e-9)[0] * stiffness, 0)
    return np.asarray(total * loads / loads.sum())
