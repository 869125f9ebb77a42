"""A take's input and motion, and the string that stores them.

Arrays are stored under the names of their fields. A release with other fields reads those that it knows.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.records import Floats, row
from .. import archives

FORMAT_VERSION = 1
SAME_TIME = 1e-7  # s
POSE = ("vehicle.position", "vehicle.orientation")  # kept in full; keys hold no more of the rest than 32 bits
_LEVERS = ("gear", "low_range", "two_wheel_drive")  # they stay where they are when the driver lets go
_PLAIN = (
    "seconds",
    "start_position",
    "start_orientation",
    "starts_with_ai",
    "handovers",
    "lights",
    "cameras",
)


@dataclass(eq=False)
class Take:
    seconds: float  # its length, from the start of the pre-roll
    input_times: Floats  # s from which each input holds; the first is 0
    inputs: NDArray[Any]  # of `sim.INTENT`; while the AI drove, roughly what it did
    times: Floats  # of the motion's samples
    motion: dict[str, NDArray[Any]]  # see `columns`
    start_position: list[float]  # of the root
    start_orientation: list[float]
    starts_with_ai: bool = False
    handovers: list[float] = field(default_factory=list)  # s at which the AI took over or gave way, by turns
    lights: list[tuple[float, str]] = field(default_factory=list)  # s, and the state from then on
    cameras: str = ""  # the live cameras' log
    key: str = ""  # a digest of all the rest

    @property
    def uses_ai(self) -> bool:
        return self.starts_with_ai or bool(self.handovers)

    def intent_at(self, seconds: Floats) -> NDArray[Any]:
        return self.inputs.take(np.searchsorted(self.input_times, seconds + SAME_TIME) - 1)


def hands_off(intent: Any) -> NDArray[Any]:
    """One record of what is left of an intent when nobody touches the controls."""
    released = np.array([row(sim.Intent, sim.Intent())], sim.INTENT)
    for name in _LEVERS:
        released[name] = intent[name]
    return released


def _leaves(prefix: str, records: NDArray[Any]) -> Iterator[tuple[str, NDArray[Any]]]:
    if records.dtype.names is None:
        yield prefix, records
    for name in records.dtype.names or ():
        yield from _leaves(f"{prefix}.{name}", records[name])


def columns(recording: "sim.Recording", simulation: "sim.Simulation", index: int) -> dict[str, NDArray[Any]]:
    """Views of all that a recording holds of one vehicle, by names such as `wheel.telemetry.load`."""
    shafts = simulation.vehicle(index).shaft_columns()
    return {
        **dict(_leaves("vehicle", recording.vehicle_samples[:, index])),
        **dict(_leaves("wheel", recording.wheel_samples[:, recording.wheels_of(index)])),
        **{f"shaft.{name}": recording.shafts[:, column] for name, column in shafts.items()},
    }


def motion_of(
    recording: "sim.Recording", simulation: "sim.Simulation", index: int
) -> dict[str, NDArray[Any]]:
    return {
        name: values.astype(np.float32 if values.dtype.kind == "f" and name not in POSE else values.dtype)
        for name, values in columns(recording, simulation, index).items()
    }


def packed(take: Take) -> str:
    arrays = {"input_times": take.input_times, "times": take.times}
    arrays |= dict(_leaves("input", take.inputs)) | take.motion
    header = {name: getattr(take, name) for name in _PLAIN} | {"arrays": list(arrays)}
    return archives.pack(header, arrays.values())


def unpacked(text: str, label: str) -> Take:
    header, listed = archives.unpack(text, label)
    arrays = dict(zip(header["arrays"], listed, strict=True))
    input_times, times = arrays.pop("input_times"), arrays.pop("times")
    plain = {name: header[name] for name in _PLAIN}
    inputs = np.array([row(sim.Intent, sim.Intent())], sim.INTENT).repeat(len(input_times))
    for name, values in _leaves("input", inputs):
        values[:] = arrays.get(name, values)
    motion = {name: values for name, values in arrays.items() if not name.startswith("input.")}
    return Take(input_times=input_times, inputs=inputs, times=times, motion=motion, **plain)
