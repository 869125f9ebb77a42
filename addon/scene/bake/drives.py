"""One vehicle's baked drive as its followers see it: fresh from a bake, or found again from its keys."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from .. import keyframes
from ..selection import scene_of
from ..vehicles import settings_of
from . import evaluation, followers, latest, parts, reading, telemetry
from .simulating import Run
from .timing import Timing

# One at most, so that dragging a camera's field simulates once. It holds no Blender data.
_last_replay: dict[tuple[int, str], tuple[int, Timing, sim.Recording, sim.Simulation]] = {}


@dataclass(frozen=True)
class Drive:
    scene: bpy.types.Scene
    root: bpy.types.Object
    index: int  # of the vehicle in the recording and the simulation
    timing: Timing
    recording: sim.Recording  # of every vehicle, at `frames`
    simulation: sim.Simulation  # for its ground and its vehicles' settings; it must not be stepped

    @property
    def frames(self) -> NDArray[np.float64]:
        """Of the recording's samples, from the pre-roll to one frame past the end."""
        return self.timing.sampled_frames()

    @property
    def vehicle(self) -> sim.Vehicle:
        return self.simulation.vehicles[self.index]

    @property
    def metres(self) -> float:
        """In a unit of the scene."""
        return self.scene.unit_settings.scale_length


def followed(shot: reading.Shot, recording: sim.Recording, simulation: sim.Simulation) -> Iterator[Drive]:
    """The drives that a bake has just keyed, and that something follows."""
    for index, rig in enumerate(shot.rigs):
        if not rig.locked and followers.is_followed(rig.root):
            drive = Drive(shot.scene, rig.root, index, shot.timing, recording, simulation)
            yield drive if rig.kept_until is None else _with_keyed_telemetry(drive)


def drive_of(root: bpy.types.Object) -> Drive | None:
    """The vehicle's drive as it is keyed, or None if it has no bake. It changes no key."""
    if not parts.is_baked(root):
        return None
    scene, chassis = scene_of(root), settings_of(root).chassis
    edited = keyframes.is_edited(chassis)
    if (found := latest.latest_bake(root)) and not edited:
        bake, index = found
        drive = Drive(scene, root, index, bake.timing, bake.recording, bake.simulation)
        return _with_keyed_telemetry(drive) if index in bake.guided else drive
    if edited:
        return _with_keyed_telemetry(_replayed(root, scene))
    keys = root.session_uid, settings_of(chassis).bake.checksums
    if keys not in _last_replay:
        drive = _with_keyed_telemetry(_replayed(root, scene))
        _last_replay.clear()
        _last_replay[keys] = drive.index, drive.timing, drive.recording, drive.simulation
    return Drive(scene, root, *_last_replay[keys])


def refresh(root: bpy.types.Object) -> list[str]:
    """Brings all of a vehicle's followers up to date with its keys. Returns their warnings."""
    drive = drive_of(root) if followers.is_followed(root) else None
    return followers.update([drive] if drive else [])


def _replayed(root: bpy.types.Object, scene: bpy.types.Scene) -> Drive:
    """Simulates again with every baked vehicle held to its keys, so a stale or edited bake counts too."""
    with evaluation.in_scene(scene) as context:
        shot = reading.read_shot(context, replay=True)
        index = reading.index_in(shot, root)
        end = max(settings_of(settings_of(root).chassis).bake.last_frame, shot.timing.start)
        run = Run(replace(shot, timing=replace(shot.timing, end=end)))
        return Drive(scene, root, index, run.shot.timing, run.recording(), run.simulation)


def _with_keyed_telemetry(drive: Drive) -> Drive:
    """A vehicle that is held to its keys slips a little differently, so the keyed values count."""
    recording, keyed = drive.recording, drive.frames >= drive.timing.start
    frames, wheels = drive.frames[keyed], recording.wheels[:, recording.wheels_of(drive.index)]
    curves = keyframes.baked_curves(settings_of(drive.root).chassis)
    for name, spec, wheel in telemetry.readings(wheels.shape[1]):
        values: Any = (
            recording.drive[spec.name][:, drive.index] if wheel is None else wheels[spec.name][:, wheel]
        )
        for index, column in enumerate(values.T if values.ndim > 1 else [values]):
            if (curve := curves.get((f'["{name}"]', index))) and curve.keyframe_points:
                at, keys = keyframes.read_points(curve.keyframe_points, "co").T
                if column.dtype.kind == "f" and name not in telemetry.HELD:
                    column[keyed] = np.interp(frames, at, keys)
                else:
                    column[keyed] = keys[(np.searchsorted(at, frames + 1e-3) - 1).clip(0)]
    return drive
