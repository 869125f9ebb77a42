"""A vehicle's engine, gears and shaft network. What is refused changes nothing."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import bpy

from .. import sim
from ..scene import drivetrain, keyframes
from ..scene.bake import shafts
from ..scene.drivetrain import PowerCurves
from ..scene.properties import declared
from ..scene.vehicles import require_root, settings_of, stored_vehicle
from ..sim import SkidpadError, fields
from ..sim.handle import ShaftReading
from .arguments import checked_moment

__all__ = [
    "PowerCurves",
    "apply_drivetrain_preset",
    "generated_network",
    "network_state",
    "power_curves",
    "set_engine_curve",
    "set_gears",
    "set_network",
]


def set_engine_curve(
    vehicle: bpy.types.Object, points: Sequence[Any], *, peak_torque: float = 0.0, max_rpm: float = 0.0
) -> None:
    """Takes (rpm, N·m) points, or a shape to scale to `peak_torque` and `max_rpm`. `[]` is no engine."""
    _set(require_root(vehicle), engine_curve=points, peak_torque=peak_torque, max_rpm=max_rpm)


def set_gears(vehicle: bpy.types.Object, ratios: Sequence[float]) -> None:
    """Takes the forward ratios, from first gear."""
    _set(require_root(vehicle), gears=ratios)


def set_network(
    vehicle: bpy.types.Object, parts: Sequence[Any], *, engine_curve: Sequence[Any] | None = None
) -> None:
    """Takes `sim.ShaftPart`s, or dicts of their fields. With none, the generated network drives.

    `engine_curve` gives the part named engine its (rpm, N·m) points, in place of the vehicle's present ones.
    """
    curve = {} if engine_curve is None else {"engine_curve": engine_curve, "peak_torque": 0.0, "max_rpm": 0.0}
    _set(require_root(vehicle), network=parts, **curve)


def generated_network(vehicle: bpy.types.Object) -> list[sim.ShaftPart]:
    """The network that its fields describe: a start for one's own."""
    return sim.generated_network(stored_vehicle(require_root(vehicle)))


def apply_drivetrain_preset(vehicle: bpy.types.Object, preset: str) -> None:
    """Applies one of `sim.ENGINES` or `sim.TRANSMISSIONS`. An engine brings its own shift points."""
    root = require_root(vehicle)
    controller = sim.with_preset(_controller(root), preset)
    if preset in sim.ENGINES:
        controller.shift_up_rpm = controller.shift_down_rpm = 0.0
    _store(root, controller)


def power_curves(vehicle: bpy.types.Object) -> PowerCurves:
    """Torque, power and the road speed in each gear, by engine speed."""
    return drivetrain.power_curves(stored_vehicle(require_root(vehicle)))


def network_state(vehicle: bpy.types.Object, frame: float | None = None) -> dict[str, ShaftReading]:
    """The baked rpm and torque of each part of its own network, by default at the current frame."""
    return shafts.read(require_root(vehicle), checked_moment(frame))


def _controller(root: bpy.types.Object) -> sim.ControllerSettings:
    return declared.read(settings_of(root).controller, sim.ControllerSettings)


def _set(root: bpy.types.Object, **values: Any) -> None:
    before, wheels = _controller(root), len(settings_of(root).wheels)
    after = fields.checked(dataclasses.replace(before, **values), root.name)
    # A list that was broken already must not stand in the way of mending another.
    excused = drivetrain.faults(before, wheels).keys() - values.keys()
    for broken, fault in drivetrain.faults(after, wheels).items():
        if broken not in excused:
            raise SkidpadError(f"{root.name}: {fault}")
    _store(root, after)


def _store(root: bpy.types.Object, controller: sim.ControllerSettings) -> None:
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    declared.write(settings_of(root).controller, controller)
    root.update_tag()
