"""The events of a bake, their markers, which follow it, and the keyed action that recovers a vehicle."""

import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import bpy
import numpy as np

from ...sim import SkidpadError
from ...sim.events import CAUSES, VALUES, events_of
from ...sim.records import Floats
from .. import compat, keyframes, markers
from ..selection import scene_of
from ..vehicles import settings_of
from .intent import PATH
from .timing import read_timing

if TYPE_CHECKING:
    from .drives import Drive


class BakedEvent(NamedTuple):
    frame: float  # the first that shows it
    name: str
    value: float  # see docs/events.md

    @property
    def label(self) -> str:
        if self.name == "REVERSING_CHANGED":
            return "Reversing Started" if self.value else "Reversing Ended"
        if self.name == "SHIFT":
            return f"Shift to { {-1: 'Reverse', 0: 'Neutral'}.get(round(self.value), round(self.value)) }"
        return self.name.replace("_OFF", "-Off").replace("_", " ").title()


def is_keyed(root: bpy.types.Object) -> bool:
    chassis = settings_of(root).chassis
    return bool(chassis) and ('["impacts"]', 0) in keyframes.baked_channels(chassis)


def read(root: bpy.types.Object) -> list[BakedEvent]:
    """From the keyed telemetry. Without that, from the drive, which may have to be simulated again."""
    curves = keyframes.baked_curves(settings_of(root).chassis) if is_keyed(root) else {}
    found: dict[str, Any] = {name: curves.get((f'["{name}"]', 0)) for name in (*CAUSES, *VALUES)}
    if not all(found.values()):
        from .drives import drive_of

        if (drive := drive_of(root)) is None:
            raise SkidpadError(f"{root.name} has no baked events; bake it first")
        return _of_drive(drive)
    # A flag or a counter has a key only where it changes.
    timing, last = read_timing(scene_of(root)), settings_of(settings_of(root).chassis).bake.last_frame
    changes = [keyframes.read_points(found[name].keyframe_points, "co")[:, 0] for name in CAUSES]
    frames = np.unique(np.concatenate((*changes, [last + 1]), dtype=np.float64).clip(timing.start))
    samples = {
        name: np.array([curve.evaluate(at) for at in frames.tolist()]) for name, curve in found.items()
    }
    samples |= {name: samples[name].round().astype(int) for name in CAUSES}
    return _listed(frames, timing.seconds_at(frames), samples)


def _of_drive(drive: "Drive") -> list[BakedEvent]:
    keyed = slice(drive.timing.pre_roll, None)
    return _listed(
        drive.frames[keyed], drive.recording.times[keyed], drive.recording.drive[keyed, drive.index]
    )


def _listed(frames: Floats, times: Floats, samples: Any) -> list[BakedEvent]:
    return sorted(
        BakedEvent(float(frames[row]), name, value) for row, name, value in events_of(times, samples)
    )


def follows(root: bpy.types.Object) -> bool:
    return settings_of(root).film.mark_events


def update(drive: "Drive") -> None:
    _mark(drive.root, read(drive.root) if is_keyed(drive.root) else _of_drive(drive))


def clear(root: bpy.types.Object) -> None:
    markers.remove(scene_of(root), root, [markers.EVENT])


def after_switch(root: bpy.types.Object) -> None:
    """For a property's update function, which can raise to nobody."""
    clear(root)
    if follows(root):
        with suppress(SkidpadError):
            _mark(root, read(root))


def _mark(root: bpy.types.Object, events: list[BakedEvent]) -> None:
    clear(root)
    wanted = [
        markers.Wanted(f"{event.label}: {root.name}", math.ceil(event.frame - 1e-3)) for event in events
    ]
    markers.add(scene_of(root), root, markers.EVENT, wanted)


def key_recover(root: Any, frame: int) -> None:
    """On for this one frame. Keys that the neighbouring frames have already stay."""
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    curves, path = compat.ensure_fcurves(root, f"{root.name} Intent"), PATH + "recover"
    points = (curves.find(path) or compat.new_fcurve(curves, path, 0, "Intent")).keyframe_points
    keyed = {round(key.co.x) for key in points}
    for at in (frame - 1, frame, frame + 1):
        if at == frame or at not in keyed:
            points.insert(at, at == frame).interpolation = "CONSTANT"
    root.update_tag(refresh={"TIME"})
