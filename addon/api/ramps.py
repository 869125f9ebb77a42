"""Speed ramps: the scene's keyframeable `skidpad.time_scale` retimes a drive, and does not change it."""

from dataclasses import replace

import bpy

from ..scene.bake import timing
from ..scene.properties.cameras import FASTEST, SLOWEST
from ..sim import fields
from .arguments import checked_frame

__all__ = ["add_speed_ramp", "clear_speed_ramps", "drive_frame", "scene_frame"]

_FRAMES = fields.Spec(1, "", fields.PLAIN, 1, 100_000, "")
_FRAME = fields.Spec(0.0, "", fields.PLAIN, -1e7, 1e7, "", "frame")
_SCALE = fields.Spec(1.0, "", fields.PLAIN, SLOWEST, FASTEST, "", "scale")


def add_speed_ramp(
    frame: int | None = None,
    length: int = 12,
    scale: float = 0.25,
    ease: int = 6,
    scene: bpy.types.Scene | None = None,
) -> tuple[int, int]:
    """Keys the time scale so that the `length` frames from `frame` on play at `scale` times real speed.

    It takes `ease` frames to get there and back. The scene's end and later ramps move to stay on their
    moments. Returns the frames between which it plays at that speed from the next bake on.
    """
    from ..scene.bake import ramps

    length, ease = (
        fields.checked_value(replace(_FRAMES, name=name), value, "Speed ramp")
        for name, value in (("length", length), ("ease", ease))
    )
    scale = fields.checked_value(_SCALE, scale, "Speed ramp")
    return ramps.add_ramp(scene or bpy.context.scene, checked_frame(frame), length, scale, ease)


def clear_speed_ramps(scene: bpy.types.Scene | None = None) -> None:
    """Goes back to real time, and moves the scene's end to stay on its moment of the drive."""
    from ..scene.bake import ramps

    ramps.clear_ramps(scene or bpy.context.scene)


def drive_frame(frame: float, scene: bpy.types.Scene | None = None) -> float:
    """The frame of the intent keys that a frame of the scene shows."""
    return timing.read_timing(scene or bpy.context.scene).drive_frame(_checked(frame))


def scene_frame(frame: float, scene: bpy.types.Scene | None = None) -> float:
    """The frame of the scene that shows a frame of the intent keys."""
    return timing.read_timing(scene or bpy.context.scene).scene_frame(_checked(frame))


def _checked(frame: float) -> float:
    return fields.checked_value(_FRAME, frame, "Speed ramp")
