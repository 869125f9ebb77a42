"""The events of a bake, read from its keyed flags, and the keyed action that recovers a vehicle."""

from typing import Any, NamedTuple

import bpy
import numpy as np

from ...sim import SkidpadError
from ...sim.recording import events_of
from .. import compat, keyframes
from ..vehicles import settings_of
from .intent import PATH


class BakedEvent(NamedTuple):
    frame: float  # the first that shows it
    name: str  # DRIFT_STARTED, DRIFT_ENDED or REVERSING_CHANGED
    value: float  # the side speed of a drift in m/s; 1 or 0 for reversing

    @property
    def label(self) -> str:
        if self.name == "REVERSING_CHANGED":
            return "Reversing Started" if self.value else "Reversing Ended"
        return self.name.replace("_", " ").title()


def read(root: bpy.types.Object) -> list[BakedEvent]:
    chassis = settings_of(root).chassis
    curves = compat.fcurves(chassis) if chassis else ()
    found = [
        curves.find(f'["{name}"]') if curves else None for name in ("drifting", "side_speed", "reversing")
    ]
    if None in found:
        raise SkidpadError(f"{root.name} has no baked events; bake with Key Telemetry on")
    # A flag has a key only where it changes.
    frames = np.union1d(*(keyframes.read_points(flag.keyframe_points, "co")[:, 0] for flag in found[::2]))
    drifting, side_speed, reversing = (np.array([c.evaluate(f) for f in frames])[:, None] for c in found)
    events = events_of(frames, drifting > 0.5, side_speed, reversing > 0.5)
    return [BakedEvent(event.time, event.name, event.value) for event in events]


def mark(root: bpy.types.Object, scene: Any) -> int:
    """Replaces the timeline markers of this vehicle's events. Returns how many there are now."""
    events, markers = read(root), scene.timeline_markers
    # A marker holds nothing but its name, so that is how ours are known.
    ours = {f"{root.name}: {what} {way}" for what in ("Drift", "Reversing") for way in ("Started", "Ended")}
    for marker in [marker for marker in markers if marker.name in ours and not marker.camera]:
        markers.remove(marker)
    for event in events:
        markers.new(f"{root.name}: {event.label}", frame=round(event.frame))
    return len(events)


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
