"""Changes a vehicle's settings while it drives."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from .errors import SkidpadError
from .model import fill_rows
from .prop_assembly import reach_to_wheels
from .records import assign
from .vehicle import assembly
from .vehicle.description import Vehicle
from .vehicle.loads import resting_loads

if TYPE_CHECKING:
    from .simulation import Simulation

TUNABLE = ("controller", "body", "arcade", "axles", "wheels")
# What the rig, the hitches and the state are laid out by.
LAYOUT = {
    *("control_source", "form", "centre_of_mass", "solid", "axle", "hub", "lift", "name", "rake", "trail"),
    *("tow_point", "coupling", "hitch", "max_yaw", "max_pitch", "max_roll"),
}


@contextmanager
def tuning(simulation: "Simulation", index: int) -> Iterator[Vehicle]:
    before = simulation.vehicles[index]
    edited = replace(
        before, **{name: copy.deepcopy(getattr(before, name)) for name in (*TUNABLE, "ai", "start")}
    )
    yield edited
    for name, value in vars(edited).items():
        _require_tunable(before.name, name, value, getattr(before, name, None), name in TUNABLE)
    _retune(simulation, index, edited.checked().at_ride_height())


def _require_tunable(owner: str, path: str, value: Any, before: Any, tunable: bool) -> None:
    if tunable and isinstance(before, list) and isinstance(value, list) and len(value) == len(before):
        for number, entries in enumerate(zip(value, before, strict=True)):
            _require_tunable(owner, f"{path}[{number}]", *entries, tunable)
    elif tunable and not isinstance(before, list) and type(value) is type(before):
        if unknown := vars(value).keys() - vars(before).keys():
            raise SkidpadError(f"{owner}: {path} has no field {unknown.pop()!r}")
        for name in sorted(LAYOUT & vars(value).keys()):
            _require_tunable(owner, f"{path}.{name}", getattr(value, name), getattr(before, name), False)
    elif not (value is before or _same(value, before)):
        raise SkidpadError(f"{owner}: {path} cannot change during a drive")


def _same(value: Any, before: Any) -> bool:
    return (
        value == before.name
        if isinstance(value, str) and hasattr(before, "name")
        else np.array_equal(value, before)
    )


def _retune(simulation: "Simulation", index: int, vehicle: Vehicle) -> None:
    model, state, before = simulation.model, simulation.state, simulation.vehicles[index]
    first_part, end = np.append(model.vehicles["first_part"], len(model.parts))[index : index + 2]
    room, parts = end - first_part, assembly.driven_network(vehicle)
    if len(parts) > room:
        raise SkidpadError(
            f"{vehicle.name} cannot gain shafts during a drive; start it with all that it needs"
        )
    vehicles = [*simulation.vehicles[:index], vehicle, *simulation.vehicles[index + 1 :]]
    gravity = float(np.linalg.norm(model.world["gravity"]))
    loads = resting_loads(vehicles, model.vehicles["tower"].tolist(), gravity)[index]
    model, simulation.vehicles = simulation.editable_model(), vehicles
    floor = model.bodies["floor"][index]
    fill_rows(model, index, vehicle, assembly.shape_points(vehicle), parts, loads)
    mine = model.wheels["body"] == index
    assign(
        model.bodies[index], floor=floor, reach=max(model.bodies[name][index] for name in ("reach", "radius"))
    )
    reach_to_wheels(model.bodies, model.wheels[mine])

    own: Any = state.vehicles[index]
    gears = model.vehicles["engine"]["gear_count"][index]
    own["connected"], own["engine"]["gear"] = False, min(own["engine"]["gear"], max(gears, 1))
    if [part.name for part in parts] != [part.name for part in assembly.driven_network(before)]:
        state.parts[first_part:end], state.wheels["shaft_impulse"][mine] = 0, 0
    straight = mine & (model.wheels["steer_gain"] == 0)
    state.wheels["steer_cos"][straight], state.wheels["steer_sin"][straight] = 1, 0
    simulation.forget_sample()
