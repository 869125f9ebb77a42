"""What the telemetry overlay says of one instant, of a live drive or of a bake."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ... import sim
from ...sim import fields
from ...sim.vehicle.axle_readings import axle_readings, axles_with_wheels, wheels_across
from ...sim.vehicle.telemetry import AxleTelemetry
from .. import compat, keyframes
from ..bake import telemetry
from ..vehicles import settings_of

MOST_AXLES = 8


class AxleFigures(NamedTuple):
    readings: AxleTelemetry
    contacts: list[bool]  # of its left and its right wheel
    compressions: list[float]


class Figures(NamedTuple):
    drive: dict[str, Any]  # the fields of `sim.DriveState`
    top_speed: float  # so far
    most_rpm: float
    axles: list[AxleFigures]


class Gauges:
    """What one vehicle's settings add to its telemetry."""

    def __init__(self, vehicle: sim.Vehicle) -> None:
        self._vehicle, controller = vehicle, vehicle.controller
        self._most_rpm = controller.max_rpm or max(
            (point.rpm for point in controller.engine_curve), default=0
        )
        numbers = [number for number in axles_with_wheels(vehicle) if number < len(vehicle.axles)]
        # A tank's idlers and rollers have no travel.
        sprung = [n for n in numbers if vehicle.axles[n].travel_up + vehicle.axles[n].travel_down]
        self._axles = (sprung or numbers)[:MOST_AXLES]

    def figures(self, drive: dict[str, Any], top_speed: float, steer: Any, wheels: Any) -> Figures:
        axles = []
        for number in self._axles:
            across = wheels_across(self._vehicle, number)
            ends = across if len(across) == 1 else [across[0], across[-1]]
            readings = AxleTelemetry(**axle_readings(self._vehicle, number, steer, wheels))
            axles.append(
                AxleFigures(readings, wheels["contact"][ends].tolist(), wheels["compression"][ends].tolist())
            )
        return Figures(drive, top_speed, self._most_rpm, axles)


class LiveReadout:
    def __init__(self, vehicle: sim.Vehicle, index: int, top_speed: float) -> None:
        self._gauges, self._index, self._top_speed = Gauges(vehicle), index, top_speed

    def figures(self, sample: sim.Recording) -> Figures:
        record, own = sample.drive[-1, self._index], sample.wheels_of(self._index)
        drive, wheels = dict(zip(record.dtype.names, record.item(), strict=True)), sample.wheels[-1, own]
        self._top_speed = max(self._top_speed, abs(drive["speed"]))
        return self._gauges.figures(drive, self._top_speed, sample.steer[-1, own], wheels)


def baked_figures(root: bpy.types.Object, gauges: Gauges, frame: float) -> Figures | None:
    """Of the frame that the scene shows. None without keyed telemetry."""
    stored = settings_of(root)
    chassis = stored.chassis
    curves = compat.fcurves(chassis) if chassis else ()
    if not (curves and (speeds := curves.find('["speed"]'))):
        return None
    drive = {spec.name: chassis.get(spec.name, spec.default) for spec in fields.specs(sim.DriveState)}
    at, keys = keyframes.read_points(speeds.keyframe_points, "co").T
    top_speed = float(np.abs(keys[at <= frame]).max(initial=abs(drive["speed"])))
    specs = {spec.name: spec for spec in fields.specs(sim.WheelTelemetry)}
    numbers = range(len(stored.wheels))
    wheels = {
        name: np.array([chassis.get(telemetry.property_name(specs[name], n), 0) for n in numbers])
        for name in ("contact", "compression", "slip_ratio")
    }
    steers = [wheel.hub.rotation_euler.z if wheel.hub else 0.0 for wheel in stored.wheels]
    return gauges.figures(drive, top_speed, np.array(steers), wheels)
