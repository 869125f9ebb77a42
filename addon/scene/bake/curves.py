"""Works out the keys of one vehicle from a recording, and changes nothing in the scene."""

from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from .. import keyframes
from ..keyframes import Channel, Curve
from ..vehicles import settings_of
from . import approved, cuts, shafts, telemetry
from .motion import part_channels, thinned
from .reading import Rig, Shot
from .timing import Timing

LARGEST_KEY = float(np.finfo(np.float32).max)


class KeyedRows:
    """Picks a recording's keyed samples, and makes up the one before the start if there is no pre-roll."""

    def __init__(self, timing: Timing) -> None:
        sampled = timing.sampled_frames()
        self._rows = np.arange(timing.pre_roll - 1, len(sampled)).clip(0)
        self._lead_in = 0 if timing.pre_roll else timing.subframes + 1  # samples in the frame to make up
        self.frames = sampled[self._rows]
        self.frames[0] = timing.start - 1

    def held(self, samples: NDArray[Any]) -> NDArray[Any]:
        return samples.take(self._rows, axis=0)

    def moving(self, samples: NDArray[np.float64]) -> NDArray[np.float64]:
        """As if it had come in at its starting speed, so that the first frame blurs like the others."""
        values = self.held(samples)
        values[0] -= (samples[1] - samples[0]) * self._lead_in
        return values


class VehicleCurves(NamedTuple):
    parts: dict[bpy.types.Object, list[Curve]]
    unlinked: list[bpy.types.Object]  # hubs that are no longer on a beam or a fork, and start from rest
    shaft_columns: dict[str, int]  # of the shafts that are keyed
    shutter_turn: float  # the most that a wheel turns in one exposure, in radians


def vehicle_curves(
    shot: Shot, recording: sim.Recording, simulation: sim.Simulation, index: int, rows: KeyedRows
) -> VehicleCurves:
    rig, own = shot.rigs[index], recording.of(index)
    require_finite(rig, own, shot.timing)
    stored = settings_of(rig.root)
    keys_shafts = rig.vehicle.controller.network and stored.bake.key_telemetry
    columns = simulation.vehicle(index).shaft_columns() if keys_shafts else {}
    found = VehicleCurves({}, [], columns, _shutter_turn(shot, own))
    for part, channels in part_channels(replace(shot, rigs=[rig]), own, 0, rows):
        frames, until = rows.frames, rig.kept_until
        fitted = thinned(channels) if stored.bake.thin_keys else channels
        if part == stored.chassis:
            fitted += _telemetry(rig, own, rows)
            fitted += shafts.channels(columns, rows.held(own.shafts)) if columns else []
            frames, fitted = cuts.cut(frames, fitted, rows.held(own.drive["recoveries"][:, 0]), shot.scene)
        elif len(channels) == 2 and any(part.delta_rotation_euler):
            found.unlinked.append(part)
            until = None
        if until is not None:
            fitted = approved.joined(part, frames, fitted, until, shot.timing.fps)
        found.parts[part] = keyframes.curves_for(part, frames, fitted, until)
    return found


def _telemetry(rig: Rig, own: sim.Recording, rows: KeyedRows) -> list[Channel]:
    names = telemetry.names_to_key(rig.root)
    if names is not None and not names:
        return []
    return list(telemetry.channels(own, rows, names))


def require_finite(rig: Rig, own: sim.Recording, timing: Timing) -> None:
    """`own` is the recording of that vehicle alone."""
    records = (own.drive, own.wheels)
    for values in (
        *(own.position, own.orientation, own.travel, own.steer, own.spin),
        *(record[name] for record in records for name in record.dtype.names),
    ):
        if values.dtype.kind == "f" and not (fits := np.abs(values) < LARGEST_KEY).all():
            frame = timing.sampled_frames()[np.argwhere(~fits)[0, 0]]
            raise sim.SkidpadError(
                f"{rig.root.name}: the simulation broke down at frame {frame:g}; "
                "look for an extreme setting, or raise the Step Rate"
            )


def _shutter_turn(shot: Shot, own: sim.Recording) -> float:
    """The shutter is at least Blender's default."""
    rpm = np.abs(own.wheels["rpm"]).max()
    return float(rpm) * np.pi / 30 * max(shot.scene.render.motion_blur_shutter, 0.5) / shot.timing.fps
