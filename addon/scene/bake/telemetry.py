"""Telemetry as plain custom properties of the chassis, such as `speed` and `wheel_0_load`."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import fields
from .. import compat, keyframes
from ..effects import following
from ..keyframes import Channel
from ..vehicles import settings_of

if TYPE_CHECKING:
    from .motion import Rows

T = TypeVar("T")
HELD = {"impact_speed", "total_ratio"}  # they change seldom and at once, and get a key only there


class Reading(NamedTuple):
    name: str  # of the custom property
    spec: fields.Spec
    wheel: int | None


def property_name(spec: fields.Spec, wheel: int | None) -> str:
    return spec.name if wheel is None else f"wheel_{wheel}_{spec.name}"


@cache
def readings(wheel_count: int) -> list[Reading]:
    pairs: list[tuple[fields.Spec, int | None]] = [(spec, None) for spec in fields.specs(sim.DriveState)]
    pairs += [(spec, wheel) for wheel in range(wheel_count) for spec in fields.specs(sim.WheelTelemetry)]
    return [Reading(property_name(spec, wheel), spec, wheel) for spec, wheel in pairs]


@cache
def channel_count(wheel_count: int) -> int:
    return sum(np.size(reading.spec.default) for reading in readings(wheel_count))


def _plain(value: Any) -> Any:
    return int(value) if isinstance(value, fields.Choice) else value


def add_properties(root: bpy.types.Object) -> None:
    stored = settings_of(root)
    chassis = stored.chassis
    present = set(chassis.keys())
    for name, spec, _ in readings(len(stored.wheels)):
        if name not in present:
            chassis[name] = _plain(spec.default)
            unit = f" ({spec.unit.symbol})" if spec.unit.symbol else ""
            chassis.id_properties_ui(name).update(description=spec.description + unit)
            chassis.property_overridable_library_set(f'["{name}"]', True)


def is_keyed(chassis: bpy.types.Object) -> bool:
    """All of it, and not just what effects read."""
    return ('["steer_angle"]', 0) in keyframes.baked_channels(chassis)


def reset_properties(root: bpy.types.Object) -> None:
    stored = settings_of(root)
    for name, spec, _ in readings(len(stored.wheels)):
        if name in stored.chassis:
            stored.chassis[name] = _plain(spec.default)


def names_to_key(root: bpy.types.Object) -> set[str] | None:
    """None is all. Without Key Telemetry, only what its effects read."""
    if settings_of(root).bake.key_telemetry:
        return None
    return following.channels_read(root) if following.follows(root) else set()


def channels(own: sim.Recording, rows: "Rows", names: set[str] | None) -> Iterator[Channel]:
    """The curves of a recording that holds one vehicle."""
    series: dict[tuple[str, bool], NDArray[Any]] = {}  # each (vehicle or wheels, components, keys)
    for name, spec, wheel in readings(own.wheel_counts[0]):
        if names is not None and name not in names:
            continue
        if (key := (spec.name, wheel is None)) not in series:
            values = (own.drive if wheel is None else own.wheels)[spec.name]
            values = rows.held(values.astype(np.int32 if isinstance(spec.default, int) else np.float32))
            series[key] = np.ascontiguousarray(np.atleast_3d(values).transpose(1, 2, 0))
        group = "Telemetry" if wheel is None else f"Wheel {wheel}"
        for index, column in enumerate(series[key][wheel or 0]):
            yield Channel(f'["{name}"]', index, column, group, name in HELD)


def read(root: bpy.types.Object, declaration: type[T], wheel: int | None, frame: float) -> T:
    """The keyed values of `sim.DriveState`, or of one wheel's `sim.WheelTelemetry`, at any frame."""
    chassis = settings_of(root).chassis
    curves = compat.fcurves(chassis) if chassis else ()

    def keyed(spec: fields.Spec, index: int = 0) -> float:
        curve = curves.find(f'["{property_name(spec, wheel)}"]', index=index) if curves else None
        if curve is None:
            raise sim.SkidpadError(f"{root.name} has no baked {spec.name}; bake with Key Telemetry on")
        return curve.evaluate(frame)

    values: dict[str, Any] = {}
    for spec in fields.specs(declaration):
        if isinstance(spec.default, tuple):
            values[spec.name] = tuple(keyed(spec, index) for index in range(len(spec.default)))
        elif isinstance(spec.default, int):
            values[spec.name] = type(spec.default)(round(keyed(spec)))
        else:
            values[spec.name] = keyed(spec)
    return declaration(**values)
