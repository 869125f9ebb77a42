"""Baked telemetry as CSV: a row for each vehicle at each frame."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError, fields
from ...sim.vehicle.axle_readings import axles_with_wheels, recorded_axle
from ...sim.vehicle.telemetry import AxleTelemetry
from ..bake import drives, telemetry
from ..bake.timing import time_stretch

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")  # a spreadsheet would run such a cell


def _as_text(name: str) -> str:
    return f"'{name}" if name.startswith(_FORMULA_STARTS) else name


def _unit(spec: fields.Spec) -> str:
    return f" [{spec.unit.symbol}]" if spec.unit.symbol else ""


def _cells(values: Any, spec: fields.Spec | None = None) -> list[str]:
    if spec and isinstance(spec.default, fields.Choice):
        names = {int(member): member.name for member in type(spec.default)}
        return [names[number] for number in values.tolist()]
    return [f"{value:.8g}" for value in (values + 0.0).tolist()]


def _columns(root: bpy.types.Object) -> dict[str, list[str]]:
    drive = drives.drive_of(root)
    if drive is None:
        raise SkidpadError(f"{root.name} has no telemetry; bake it first")
    recording, scene, shown = drive.recording, drive.scene, drive.frames / time_stretch(drive.scene)
    rows = np.flatnonzero(shown[:-1] >= max(scene.frame_start, drive.timing.start / time_stretch(scene)))
    rows = rows[shown[rows] <= scene.frame_end]
    columns = {
        "vehicle": [_as_text(root.name)] * len(rows),
        "frame": _cells(shown[rows]),
        "time [s]": _cells(recording.times[rows]),
    }
    for axis, values in zip("xyz", recording.position[rows, drive.index].T, strict=True):
        columns[f"{axis} [m]"] = _cells(values)
    for axis, values in zip("wxyz", recording.orientation[rows, drive.index].T, strict=True):
        columns[f"quaternion_{axis}"] = _cells(values)
    state, wheels = (
        recording.drive[rows, drive.index],
        recording.wheels[rows, recording.wheels_of(drive.index)],
    )
    for name, spec, wheel in telemetry.readings(wheels.shape[1]):
        values = state[spec.name] if wheel is None else wheels[spec.name][:, wheel]
        parts = zip(("_x", "_y", "_z"), values.T, strict=True) if values.ndim > 1 else [("", values)]
        columns |= {f"{name}{axis}{_unit(spec)}": _cells(column, spec) for axis, column in parts}
    for axle in axles_with_wheels(drive.vehicle):
        readings = recorded_axle(recording, drive.index, drive.vehicle, axle)
        for spec in fields.specs(AxleTelemetry):
            columns[f"axle_{axle}_{spec.name}{_unit(spec)}"] = _cells(readings[spec.name][rows])
    return columns


def write(path: Path, roots: Sequence[bpy.types.Object]) -> None:
    tables = [_columns(root) for root in roots]
    header = list(dict.fromkeys(name for table in tables for name in table))
    # Without the mark at its start, Excel does not take the file for UTF-8.
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        for table in tables:
            blank = [""] * len(table["frame"])  # for the wheels that only other vehicles have
            writer.writerows(zip(*(table.get(name, blank) for name in header), strict=True))
