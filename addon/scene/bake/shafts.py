"""The state of an own shaft network, keyed on the chassis as `shaft_NAME_rpm` and `shaft_NAME_torque`."""

import zlib
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...sim import SkidpadError
from ...sim.handle import ShaftReading
from .. import compat
from ..keyframes import Channel
from ..properties import declared
from ..vehicles import settings_of

_LONGEST = 48  # bytes of a part's name that fit in a custom property's


def _property_name(part: str, reading: str) -> str:
    if len(encoded := part.encode()) > _LONGEST:
        part = f"{zlib.crc32(encoded):08x}"
    return f"shaft_{part}_{reading}"


def _path(name: str) -> str:
    return f'["{bpy.utils.escape_identifier(name)}"]'


def _readings(columns: dict[str, int]) -> list[tuple[str, int, int]]:
    """The name of each property, with its place in a sample of `Recording.shafts`."""
    return [
        (_property_name(part, reading), column, number)
        for part, column in columns.items()
        for number, reading in enumerate(ShaftReading._fields)
    ]


def add_properties(chassis: Any, columns: dict[str, int]) -> None:
    for name, *_ in _readings(columns):
        chassis[name] = 0.0


def channels(columns: dict[str, int], samples: NDArray[Any]) -> list[Channel]:
    """One vehicle's curves, from keyed rows of `Recording.shafts`."""
    return [
        Channel(_path(name), 0, samples[:, column, number].astype(np.float32), "Shafts")
        for name, column, number in _readings(columns)
    ]


def read(root: bpy.types.Object, frame: float) -> dict[str, ShaftReading]:
    stored, state = settings_of(root), {}
    parts = declared.entries(stored.controller, "network")
    if not parts:
        raise SkidpadError(f"{root.name} has no shaft network of its own; fill one from its fields, and bake")
    curves = compat.fcurves(stored.chassis) if stored.chassis else ()
    for part in parts:
        paths = [_path(_property_name(part.name, reading)) for reading in ShaftReading._fields]
        found = [curves.find(path) if curves else None for path in paths]
        if None in found:
            raise SkidpadError(f"{root.name} has no baked shaft {part.name!r}; bake with Key Telemetry on")
        state[part.name] = ShaftReading(*(curve.evaluate(frame) for curve in found))
    return state
