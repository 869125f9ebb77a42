"""Which frames a bake keys, and how frames map to the simulator's seconds.

There are two clocks, which differ under a speed ramp. The drive's runs at the frame rate, and the scene's at
the frame rate times the Time Scale. They agree up to the start frame.
"""

import math
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...sim import SkidpadError
from .. import compat
from ..properties.cameras import FASTEST, SLOWEST
from .sampling import CurveSampler

MAX_SECONDS = 4 * 3600  # beyond this a 32-bit key is too coarse for the angle of a fast wheel
TIME_SCALE = "skidpad.time_scale"
RAMP_STEPS = 16  # in a frame
RAMP_LEAD = 20_000  # frames past the end within which keys of the Time Scale count, for whoever extends it


@dataclass(frozen=True)
class Timing:
    start: int
    end: int
    pre_roll: int
    subframes: int
    fps: float
    # The drive's frames since the start, at each step of the scene's; None in real time.
    ramp: NDArray[np.float64] | None = field(default=None, compare=False)

    @property
    def sample_count(self) -> int:
        return self.pre_roll + (self.end + 1 - self.start) * (self.subframes + 1) + 1

    def sampled_frames(self) -> NDArray[np.float64]:
        """Each frame of the pre-roll, then each frame and subframe up to one frame past the end."""
        keyed = self.start + np.arange(self.sample_count - self.pre_roll) / (self.subframes + 1)
        return np.concatenate((np.arange(self.start - self.pre_roll, self.start), keyed))

    def seconds_at(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        """For the frames of what is seen: baked keys, markers, sound, and the user's animated objects."""
        if self.ramp is not None:
            frames = self.start + _bent(frames - self.start, _ramp_frames(self.ramp), self.ramp)
        return self.drive_seconds_at(frames)

    def frames_at(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        frames = self.drive_frames_at(seconds)
        if self.ramp is None:
            return frames
        return self.start + _bent(frames - self.start, self.ramp, _ramp_frames(self.ramp))

    def drive_seconds_at(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        """For the frames of what makes the drive, such as intent keys and marks, which no ramp moves."""
        return (frames - (self.start - self.pre_roll)) / self.fps

    def drive_frames_at(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.start - self.pre_roll + seconds * self.fps

    def drive_frame(self, frame: float) -> float:
        return float(self.drive_frames_at(self.seconds_at(np.array(frame, np.float64))))

    def scene_frame(self, drive_frame: float) -> float:
        return float(self.frames_at(self.drive_seconds_at(np.array(drive_frame, np.float64))))


def _ramp_frames(ramp: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.arange(len(ramp)) / RAMP_STEPS


def _bent(values: NDArray[np.float64], known: NDArray[np.float64], images: NDArray[np.float64]) -> Any:
    """Interpolates. Below 0 a value stays as it is, and past the last it goes on at the last slope."""
    slope = (images[-1] - images[-2]) / (known[-1] - known[-2])
    return (
        np.interp(values, known, images) + np.minimum(values, 0) + slope * np.maximum(values - known[-1], 0)
    )


def time_scale_curve(scene: Any) -> Any:
    """The F-curve of the Time Scale, if one plays."""
    animation = scene.animation_data
    if animation is None:
        return None
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    others = (*animation.drivers, *(curve for strip in strips for curve in compat.assigned_fcurves(strip)))
    if any(curve.data_path == TIME_SCALE and not curve.mute for curve in others):
        raise SkidpadError("Time Scale follows plain keys only; remove its driver or its NLA strip")
    curve = compat.fcurves(scene) and compat.fcurves(scene).find(TIME_SCALE)
    return (
        curve if curve and not (curve.is_empty or curve.mute or (curve.group and curve.group.mute)) else None
    )


def _read_ramp(scene: Any, start: int, end: int) -> NDArray[np.float64] | None:
    if curve := time_scale_curve(scene):
        last = min(max(end, math.ceil(curve.range()[1])), end + RAMP_LEAD) + 2
        middles = start + (np.arange((last - start) * RAMP_STEPS, dtype=np.float64) + 0.5) / RAMP_STEPS
        scales = CurveSampler(curve)(np.asarray(middles, np.float64))
        if not np.isfinite(scales).all():
            raise SkidpadError("Time Scale has a value that is not a number")
    else:
        scales = np.full(1, scene.skidpad.time_scale)
    if (scales == 1).all():
        return None
    return np.cumsum(np.concatenate(([0], scales.clip(SLOWEST, FASTEST)))) / RAMP_STEPS


def frames_per_second(scene: bpy.types.Scene) -> float:
    return scene.render.fps / scene.render.fps_base


def time_stretch(scene: bpy.types.Scene) -> float:
    """Frames of animation in a frame of the scene: 1 unless Time Stretching is in use."""
    return scene.render.frame_map_old / scene.render.frame_map_new


def read_timing(scene: bpy.types.Scene) -> Timing:
    stored = scene.skidpad.bake
    end = math.ceil(scene.frame_end * max(time_stretch(scene), 1))
    if end < stored.start_frame:
        raise SkidpadError(
            f"The bake's Start Frame, {stored.start_frame}, is after the scene's end, {scene.frame_end}"
        )
    start, ramp = stored.start_frame, _read_ramp(scene, stored.start_frame, end)
    timing = Timing(start, end, stored.pre_roll, stored.subframes, frames_per_second(scene), ramp)
    hours = float(timing.seconds_at(np.array(end, np.float64))) / 3600
    if hours * 3600 > MAX_SECONDS:
        raise SkidpadError(f"The bake is {hours:.1f} hours long; the limit is {MAX_SECONDS // 3600} hours")
    return timing
