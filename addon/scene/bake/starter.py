"""Starter keys: a short drive to edit, for a vehicle that has no intent keys yet."""

from typing import Any

from ...sim import SkidpadError
from .. import compat, keyframes
from .intent import PATH
from .timing import frames_per_second

# Seconds and values: pull away, swing left and right, and stop within Blender's default 250 frames.
DRIVE = {
    "throttle": ((0, 0), (1, 0.6), (3, 0.6), (4, 0.15), (7, 0.15), (7.5, 0)),
    "steer": ((2, 0), (3.25, -0.25), (5.5, 0.25), (6.75, 0)),
    "brake": ((7.5, 0), (8.25, 0.6)),
}


def add_starter_keys(root: Any, scene: Any) -> None:
    """Keys each of throttle, steer and brake that has no keys or driver of its own."""
    keyframes.require_writable(root)
    drivers = root.animation_data.drivers if root.animation_data else ()
    taken = {curve.data_path for curve in (*compat.fcurves(root), *drivers)}
    free = {PATH + name: keys for name, keys in DRIVE.items() if PATH + name not in taken}
    if not free:
        raise SkidpadError(f"{root.name} already has keys on its throttle, steer and brake")
    keyframes.take_ownership(root)
    curves = compat.ensure_fcurves(root, f"{root.name} Intent")
    start, fps = scene.skidpad.bake.start_frame, frames_per_second(scene)
    for path, keys in free.items():
        curve = compat.new_fcurve(curves, path, 0, "Intent")
        for seconds, value in keys:
            curve.keyframe_points.insert(start + round(seconds * fps), value)
    root.update_tag(refresh={"TIME"})
