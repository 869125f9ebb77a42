"""An axle's telemetry, which follows from that of its wheels and so is never recorded."""

from typing import Any

import numpy as np

from ..recording import Recording
from .description import Vehicle


def axles_with_wheels(vehicle: Vehicle) -> list[int]:
    return sorted({wheel.axle for wheel in vehicle.wheels})


def wheels_across(vehicle: Vehicle, axle: int) -> list[int]:
    """The axle's wheels, from left to right."""
    own = [index for index, wheel in enumerate(vehicle.wheels) if wheel.axle == axle]
    return sorted(own, key=lambda index: -vehicle.wheels[index].hub[0])


def _total(values: Any, wheels: list[int]) -> Any:
    """For the one sample of a live overlay, NumPy's own sums and means take several times as long."""
    return sum(values.T[wheel] for wheel in wheels)


def axle_readings(vehicle: Vehicle, axle: int, steer: Any, wheels: Any) -> dict[str, Any]:
    """The fields of `AxleTelemetry`, for an axle that has wheels.

    `steer` and `wheels` are this vehicle's, as a `Recording` has them: with the wheel as the last index,
    after any one for the sample.
    """
    settings, own = vehicle.axles[axle], wheels_across(vehicle, axle)
    track = vehicle.wheels[own[0]].hub[0] - vehicle.wheels[own[-1]].hub[0]
    compression = wheels["compression"]
    rise = (compression[..., own[0]] - compression[..., own[-1]]) * (
        settings.travel_up + settings.travel_down
    )
    return {
        "steer_angle": -_total(steer, own) / len(own),
        "articulation": np.arcsin(np.minimum(np.maximum(rise / (track or np.inf), -1), 1)),
        "anti_roll_force": settings.anti_roll * rise,
        "slip_ratio": _total(wheels["slip_ratio"], own) / len(own),
        "grounded_wheels": _total(wheels["contact"] != 0, own),
    }


def recorded_axle(recording: Recording, index: int, vehicle: Vehicle, axle: int) -> dict[str, Any]:
    """`axle_readings` at every sample, for the vehicle at this index of the recording."""
    own = recording.wheels_of(index)
    return axle_readings(vehicle, axle, recording.steer[:, own], recording.wheels[:, own])
