"""The motion and telemetry of a simulation at the times that were asked for."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .events import Event, events_of
from .records import Floats, opaque


@dataclass
class Recording:
    """Every array is indexed by sample first, then by vehicle or by wheel. Wheels run on across vehicles."""

    times: Floats  # s since the start
    vehicle_samples: NDArray[Any]
    wheel_samples: NDArray[Any]
    shafts: Floats  # rpm and torque of each part of each network; `VehicleHandle.shaft_columns` names them
    wheel_counts: Sequence[int]
    joints: Floats  # each joint's angles about X, Y and Z; a hinge's angle or a slider's distance is the last
    props: Floats  # each prop's pose: the position of its origin, then a quaternion

    @property
    def position(self) -> Floats:
        """Of the vehicle's origin, in world metres."""
        return self.vehicle_samples["position"]

    @property
    def orientation(self) -> Floats:
        """Quaternions, w first, with no flips of sign."""
        return self.vehicle_samples["orientation"]

    @property
    def drive(self) -> NDArray[Any]:
        """The fields of `DriveState`."""
        return self.vehicle_samples["drive"]

    @property
    def wheels(self) -> NDArray[Any]:
        """The fields of `WheelTelemetry`."""
        return self.wheel_samples["telemetry"]

    @property
    def forces(self) -> Floats:
        """The whole force of the ground on each tyre, in newtons in world space."""
        return self.wheel_samples["force"]

    @property
    def travel(self) -> Floats:
        """Of each hub along the vehicle's +Z, in metres."""
        return self.wheel_samples["travel"]

    @property
    def steer(self) -> Floats:
        """Of each hub about the vehicle's +Z, so positive is left."""
        return self.wheel_samples["steer"]

    @property
    def spin(self) -> Floats:
        """Of each wheel about its +X, in radians that keep counting."""
        return self.wheel_samples["spin"]

    @property
    def rays(self) -> Floats:
        """How far each of the AI's five obstacle rays reached, from left to right; 0 when they are off."""
        return self.vehicle_samples["rays"]

    def wheels_of(self, vehicle: int) -> slice:
        return slice(self._first_wheels[vehicle], self._first_wheels[vehicle + 1])

    @cached_property
    def _first_wheels(self) -> list[int]:
        return list(itertools.accumulate(self.wheel_counts, initial=0))

    def of(self, vehicle: int) -> "Recording":
        """With that vehicle alone, whose samples then lie together and are several times quicker to read."""
        return replace(
            self,
            vehicle_samples=_packed(self.vehicle_samples[:, vehicle : vehicle + 1]),
            wheel_samples=_packed(self.wheel_samples[:, self.wheels_of(vehicle)]),
            wheel_counts=[self.wheel_counts[vehicle]],
        )

    def events(self) -> list[Event]:
        return sorted(
            Event(float(self.times[sample]), vehicle, name, value)
            for vehicle in range(len(self.wheel_counts))
            for sample, name, value in events_of(self.times, self.drive[:, vehicle])
        )

    def _arrays(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def blank(self, samples: int) -> "Recording":
        """Room for this many samples of the same simulation, for `put` to fill."""
        arrays = self._arrays().items()
        rooms: dict[str, Any] = {name: np.empty((samples, *a.shape[1:]), a.dtype) for name, a in arrays}
        return replace(self, **rooms)

    def put(self, first: int, part: "Recording") -> None:
        for name, array in part._arrays().items():
            opaque(getattr(self, name))[first : first + len(array)] = opaque(array)

    @staticmethod
    def joined(parts: Sequence["Recording"]) -> "Recording":
        if len(parts) == 1:
            return parts[0]
        *firsts, count = itertools.accumulate((len(part.times) for part in parts), initial=0)
        whole = parts[0].blank(count)
        for first, part in zip(firsts, parts, strict=True):
            whole.put(first, part)
        return whole


def _packed(records: Any) -> Any:
    return np.ascontiguousarray(opaque(records)).view(records.dtype)
