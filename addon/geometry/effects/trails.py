"""Where and how each tyre met the ground, taken from a recording."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.bodies.frames import rotated
from ...sim.numerics import ramp
from ...sim.records import Floats

SOFT = 0.02  # the rolling resistance that dirt adds; such ground is wholly soft
RUBBER_GRIP = (0.15, 0.6)  # from ice, on which a sliding tyre loses no rubber, to a road


@dataclass(frozen=True)
class Trail:
    """One tyre, with a row for each sample. Positions are world metres."""

    radius: float
    width: float
    sharing: float  # how many wheels press one belt on the ground; 1 for a tyre
    frames: Floats
    times: Floats
    touching: NDArray[np.bool_]
    jumped: NDArray[np.bool_]  # a recovery moved it since the sample before
    point: Floats
    normal: Floats
    forward: Floats
    slip: Floats
    slide_speed: Floats
    tread_speed: Floats
    pressure: Floats  # its load, over an even share of the weight
    soft: Floats  # 0 to 1
    abrasive: Floats  # 0 to 1: hard ground that takes rubber off


def between(values: Floats, places: Floats) -> Floats:
    """The rows at fractional indices."""
    first = np.clip(places.astype(int), 0, max(len(values) - 2, 0))
    share = (places - first).reshape(-1, *[1] * (values.ndim - 1))
    return values[first] + share * (values[np.minimum(first + 1, len(values) - 1)] - values[first])


def resting_load(vehicle: sim.Vehicle) -> float:
    return vehicle.body.mass * 9.81 / len(vehicle.wheels)


def trails_of(
    recording: sim.Recording, index: int, vehicle: sim.Vehicle, frames: Floats, belted: bool
) -> list[Trail]:
    offset = rotated(recording.orientation[:, index], vehicle.body.centre_of_mass)
    centre = recording.position[:, index] + offset
    jumped = np.diff(recording.drive["recoveries"][:, index], prepend=0) > 0
    touched = recording.wheels["contact"][:, recording.wheels_of(index)].mean(axis=0).sum()
    trails = []
    for wheel, samples in zip(
        vehicle.wheels, recording.wheel_samples[:, recording.wheels_of(index)].T, strict=True
    ):
        telemetry, soft = samples["telemetry"], ramp(samples["softness"], 0, SOFT)
        trail = Trail(
            radius=wheel.radius,
            width=wheel.width,
            sharing=max(touched / 2, 1) if belted else 1,
            frames=frames,
            times=recording.times,
            touching=telemetry["contact"].astype(bool),
            jumped=jumped,
            point=centre + samples["arm"],
            normal=telemetry["normal"],
            forward=samples["forward"],
            slip=telemetry["slip"],
            slide_speed=samples["slide_speed"],
            tread_speed=telemetry["rpm"] * (np.pi / 30 * wheel.radius),
            pressure=telemetry["load"] / resting_load(vehicle),
            soft=soft,
            abrasive=(1 - soft) * ramp(samples["grip"], *RUBBER_GRIP),
        )
        trails.append(trail)
    return trails
