"""Keys and removes speed ramps on the scene's Time Scale. What the keys mean is `timing`'s business."""

import math
from typing import Any

import bpy

from ...sim import SkidpadError
from .. import compat, keyframes
from ..properties.bake import FRAME_LIMIT
from .timing import TIME_SCALE, read_timing, time_scale_curve, time_stretch


def add_ramp(scene: Any, frame: int, length: int, scale: float, ease: int) -> tuple[int, int]:
    """Returns the frames between which the moment now plays at `scale`."""
    curve = time_scale_curve(scene)
    around = curve.evaluate(frame) if curve else scene.skidpad.time_scale
    ratio, ease = scale / around, max(ease, 1)
    eased = ease * (1 + ratio) / 2  # frames of the shot, as it is now, that each ease uses up
    first, held = round(frame - eased), max(round(length / ratio), 1)
    added = round(2 * ease + held - 2 * eased - held * ratio)
    last = first + 2 * ease + held
    if curve and any(first <= key.co.x <= last - added for key in curve.keyframe_points):
        raise SkidpadError(
            f"Time Scale has a key between frames {first} and {last - added}; move it, or ramp another moment"
        )
    end = scene.frame_end * max(time_stretch(scene), 1)
    if max(last, end + added) > FRAME_LIMIT:
        raise SkidpadError(f"The ramp would end at frame {last:,}, beyond Blender's last")
    if (muted := compat.fcurves(scene) and compat.fcurves(scene).find(TIME_SCALE)) and not (
        curve or muted.is_empty
    ):
        raise SkidpadError("The keys of Time Scale are muted; unmute or remove them first")
    keyframes.take_ownership(scene)
    curves = compat.ensure_fcurves(scene, f"{scene.name} Speed Ramps")
    curve = curves.find(TIME_SCALE) or compat.new_fcurve(curves, TIME_SCALE, 0, "Skidpad")
    for key in curve.keyframe_points:
        if key.co.x > first:  # a later ramp stays on its own moment
            key.co.x, key.handle_left.x, key.handle_right.x = (
                point.x + added for point in (key.co, key.handle_left, key.handle_right)
            )
    for at, value in ((first, around), (first + ease, scale), (last - ease, scale), (last, around)):
        key = curve.keyframe_points.insert(at, value)
        key.interpolation, key.handle_left_type, key.handle_right_type = (
            "BEZIER",
            "AUTO_CLAMPED",
            "AUTO_CLAMPED",
        )
    curve.update()
    if first < end:
        scene.frame_end = max(scene.frame_end + round(added / max(time_stretch(scene), 1)), scene.frame_start)
    return first + ease, last - ease


def clear_ramps(scene: Any) -> None:
    timing = read_timing(scene)
    end = timing.drive_frame(timing.end)
    keyframes.take_ownership(scene)
    curves = compat.fcurves(scene)
    if curve := curves and curves.find(TIME_SCALE):
        curves.remove(curve)
        action = scene.animation_data.action
        if not curves and action.users == 1 and len(getattr(action, "slots", ())) <= 1:
            bpy.data.actions.remove(action)
    scene.skidpad.time_scale = 1
    if timing.ramp is not None:
        scene.frame_end = max(math.floor(end / max(time_stretch(scene), 1) + 0.5), scene.frame_start)
