"""Carries one vehicle's settings over to another of a different size or wheel count.

Both vehicles are sized as the preset's kind. A field that depends on size keeps its proportion to the sized
value: springs a fifth stiffer than standard stay a fifth stiffer. A ratio left at its standard takes the
other vehicle's standard. Every other field is copied.
"""

import dataclasses
from typing import Any

import numpy as np

from ... import sim
from ...sim import fields
from ..drivetrain import rewired

# These describe the model or say who drives it, so a preset leaves them.
KEPT = {"radius", "width", "axle", "box_centre", "box_size", "control_source"}


def groups_of(vehicle: "sim.Vehicle") -> dict[str, Any]:
    """The settings that a vehicle has one of, such as its body and its controller, but not its driver's."""
    values = {entry.name: getattr(vehicle, entry.name) for entry in dataclasses.fields(vehicle)}
    return {
        name: value
        for name, value in values.items()
        if dataclasses.is_dataclass(value) and name not in ("ai", "route")
    }


def sized_as(vehicle: "sim.Vehicle", kind: sim.Kind) -> "sim.Vehicle":
    """The standard settings of a kind for this vehicle's wheels and box."""
    return sim.sized_vehicle(vehicle.wheels, vehicle.box_points(), kind)


def _carried(own: Any, growth: float, others: list[Any]) -> Any:
    """`own` with the preset's fields. `others` are the preset's group, its standard, and our standard."""
    values = {}
    for spec in fields.specs(own.__class__):
        if spec.name in KEPT:
            continue
        new, before, after = (getattr(group, spec.name) for group in others)
        if spec.unit.size_exponent:
            gain = growth**spec.unit.size_exponent
            if before == after == spec.default:  # sizing does not set it
                new = np.multiply(new, 1 if np.allclose(new, spec.default) else gain)  # nor did the user
            elif spec.low < 0 or not np.all(before):  # a position, which has no proportion
                new = after + np.subtract(new, before) * gain
            else:
                new = np.divide(new, before) * after
            new = np.clip(new, spec.low, spec.high).tolist()
        elif spec.unit is fields.PLAIN and isinstance(new, float) and np.isclose(new, before):
            new = after  # a share that follows the layout, such as the brake bias of a tandem
        values[spec.name] = tuple(new) if isinstance(new, list) else new
    for name in {rows.name for rows in fields.row_specs(own.__class__)} - KEPT:
        values[name] = [fields.resized(row, growth) for row in getattr(others[0], name)]
    return dataclasses.replace(own, **values)


def _places(vehicle: "sim.Vehicle") -> Any:
    """Where each wheel is among the others, from 0 to 1 across and along."""
    hubs = np.array([wheel.hub[:2] for wheel in vehicle.wheels])
    return (hubs - hubs.min(axis=0)) / np.maximum(np.ptp(hubs, axis=0), 1e-6)


def fitted(preset: "sim.Vehicle", kind: sim.Kind, target: "sim.Vehicle") -> "sim.Vehicle":
    """`target` with the settings of `preset`. Each wheel and axle follows the one nearest its place."""
    standard, own_standard = sized_as(preset, kind), sized_as(target, kind)
    growth = (own_standard.body.mass / standard.body.mass) ** (1 / 3)
    groups = {
        name: _carried(own, growth, [getattr(other, name) for other in (preset, standard, own_standard)])
        for name, own in groups_of(target).items()
    }
    wheels, axles = [], list(target.axles)
    # Lengthwise distance decides. An axle midway between two follows the one behind, which does not steer.
    apart = np.abs(_places(target)[:, None] + (0, 1e-4) - _places(preset)) @ (0.01, 1)
    for index, nearest in enumerate(apart.argmin(axis=1)):
        own = target.wheels[index]
        others = ((preset, nearest), (standard, nearest), (own_standard, index))
        wheels.append(_carried(own, growth, [other.wheels[at] for other, at in others]))
        axles[own.axle] = _carried(
            axles[own.axle], growth, [other.axles[other.wheels[at].axle] for other, at in others]
        )
    # Each wheel that the preset's own network drives hands its shaft to the nearest of ours.
    heirs: dict[int, int] = {}
    for ours, theirs in zip(*np.unravel_index(apart.argsort(axis=None), apart.shape), strict=True):
        if theirs not in heirs and ours not in heirs.values():
            heirs[int(theirs)] = int(ours)
    groups["controller"].network = rewired(preset.controller.network, heirs)
    return dataclasses.replace(target, wheels=wheels, axles=axles, **groups)
