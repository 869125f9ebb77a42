"""The state of an own shaft network, keyed on the chassis as `shaft_NAME_rpm` and `shaft_NAME_torque`."""

import zlib
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import SkidpadError
from ...sim.handle import ShaftReading
from .. import compat
from ..keyframes import Channel
from ..properties import declared
from ..vehicles import settings_of
from .reading import Shot

_LONGEST = 48  # bytes of a part's name that fit in a custom property's


def _property_name(part: str, reading: str) -> str:
    if len(encoded := part.encode()) > _LONGEST:
        part = f"{zlib.crc32(encoded):08x}"
    return f"shaft_{part}_{reading}"


def _path(name: str) -> str:
    return f'["{bpy.utils.escape_identifier(name)}"]'


class ShaftLog:
    """A recording holds no shafts, so a bake that keys them stops at each sample to read them."""

    def __init__(self, shot: Shot, simulation: sim.Simulation) -> None:
        self._vehicles = {
            index: simulation.vehicle(index)
            for index, rig in enumerate(shot.rigs)
            if rig.vehicle.controller.network and settings_of(rig.root).bake.key_telemetry and not rig.locked
        }
        self._states: dict[int, list[dict[str, ShaftReading]]] = {index: [] for index in self._vehicles}

    def __bool__(self) -> bool:
        return bool(self._vehicles)

    def note(self) -> None:
        for index, vehicle in self._vehicles.items():
            self._states[index].append(vehicle.network_state())

    def channels(self, index: int, chassis: Any, keyed: Callable[[NDArray[Any]], Any]) -> list[Channel]:
        """One vehicle's curves at its `keyed` samples. The chassis gets a property for each."""
        states, channels = self._states.get(index, [{}]), []
        for part in states[0]:
            samples = keyed(np.array([state[part] for state in states], np.float32))
            for reading, values in zip(ShaftReading._fields, samples.T, strict=True):
                chassis[name := _property_name(part, reading)] = 0.0
                channels.append(Channel(_path(name), 0, values, "Shafts"))
        return channels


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
