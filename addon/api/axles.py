"""What a vehicle's axles did in its bake."""

import bpy
import numpy as np

from .. import sim
from ..scene.bake import drives
from ..scene.vehicles import require_root
from ..sim import SkidpadError
from ..sim.vehicle.axle_readings import axles_with_wheels, recorded_axle
from .arguments import checked_moment

__all__ = ["axle_telemetry"]


def axle_telemetry(vehicle: bpy.types.Object, axle: int, frame: float | None = None) -> sim.AxleTelemetry:
    """The steer, articulation, anti-roll force and slip of `root.skidpad.axles[axle]` at a frame."""
    root = require_root(vehicle)
    frame = checked_moment(frame)
    if (drive := drives.drive_of(root)) is None:
        raise SkidpadError(f"{root.name} has no telemetry; bake it first")
    known = axles_with_wheels(drive.vehicle)
    if isinstance(axle, bool | float) or axle not in known:
        raise SkidpadError(f"{root.name} has wheels on the axles {known}, not {axle!r}")
    readings = recorded_axle(drive.recording, drive.index, drive.vehicle, axle)
    values = {name: float(np.interp(frame, drive.frames, column)) for name, column in readings.items()}
    return sim.AxleTelemetry(grounded_wheels=round(values.pop("grounded_wheels")), **values)
