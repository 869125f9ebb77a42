"""What the telemetry overlay says of one instant, of a live drive or of a bake."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np

from ... import sim
from ...sim import fields
from .. import compat, keyframes
from ..bake import telemetry
from ..vehicles import settings_of

MOST_AXLES = 8


class AxleFigures(NamedTuple):
    steer: float  # rad, positive right
    articulation: float  # rad, positive with the left wheel up
    contacts: list[bool]  # from left to right
    compressions: list[float]
    anti_roll: float  # N


class Figures(NamedTuple):
    drive: dict[str, Any]  # the fields of `sim.DriveState`
    top_speed: float  # so far
    ratio: float | None  # of the gearbox, with the low range
    most_rpm: float
    axles: list[AxleFigures]


class Gauges:
    """What one vehicle's settings add to its telemetry."""

    def __init__(self, vehicle: sim.Vehicle) -> None:
        self._controller = controller = vehicle.controller
        self._most_rpm = controller.max_rpm or max(
            (point.rpm for point in controller.engine_curve), default=0
        )
        self._axles = []
        for number, axle in enumerate(vehicle.axles):
            own = sorted((-wheel.hub[0], n) for n, wheel in enumerate(vehicle.wheels) if wheel.axle == number)
            if own:
                self._axles.append((axle, [n for _, n in own], own[-1][0] - own[0][0]))
        # A tank's idlers and rollers have no travel.
        sprung = [entry for entry in self._axles if entry[0].travel_up + entry[0].travel_down]
        self._axles = (sprung or self._axles)[:MOST_AXLES]

    def figures(
        self,
        drive: dict[str, Any],
        top_speed: float,
        steers: Sequence[float],
        contacts: Sequence[bool],
        compressions: Sequence[float],
    ) -> Figures:
        axles = []
        for axle, wheels, track in self._axles:
            rise = (compressions[wheels[0]] - compressions[wheels[-1]]) * (axle.travel_up + axle.travel_down)
            ends = sorted({wheels[0], wheels[-1]}, key=wheels.index)
            axles.append(
                AxleFigures(
                    -sum(steers[n] for n in wheels) / len(wheels),
                    math.asin(min(max(rise / track, -1), 1)) if track else 0.0,
                    [bool(contacts[n]) for n in ends],
                    [compressions[n] for n in ends],
                    axle.anti_roll * abs(rise),
                )
            )
        return Figures(drive, top_speed, self._ratio(drive), self._most_rpm, axles)

    def _ratio(self, drive: dict[str, Any]) -> float | None:
        controller, gear = self._controller, drive["gear"]
        if not (controller.engine_curve and gear and gear <= len(controller.gears)):
            return None
        ratio = controller.gears[gear - 1].ratio if gear > 0 else controller.reverse_gear
        return ratio * (controller.low_range_multiplier if drive["low_range"] else 1)


class LiveReadout:
    def __init__(self, vehicle: sim.Vehicle, index: int, top_speed: float) -> None:
        self._gauges, self._index, self._top_speed = Gauges(vehicle), index, top_speed

    def figures(self, sample: sim.Recording) -> Figures:
        record, own = sample.drive[-1, self._index], sample.wheels_of(self._index)
        drive, wheels = dict(zip(record.dtype.names, record.item(), strict=True)), sample.wheels[-1, own]
        self._top_speed = max(self._top_speed, abs(drive["speed"]))
        columns = sample.steer[-1, own], wheels["contact"], wheels["compression"]
        return self._gauges.figures(drive, self._top_speed, *(column.tolist() for column in columns))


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
    contacts, compressions = (
        [chassis.get(telemetry.property_name(specs[name], n), 0) for n in range(len(stored.wheels))]
        for name in ("contact", "compression")
    )
    steers = [wheel.hub.rotation_euler.z if wheel.hub else 0.0 for wheel in stored.wheels]
    return gauges.figures(drive, top_speed, steers, contacts, compressions)
