"""Which frames a bake keys, and how frames map to the simulator's seconds."""

import math
from dataclasses import dataclass

import bpy
import numpy as np
from numpy.typing import NDArray

from ...sim import SkidpadError

MAX_SECONDS = 4 * 3600  # beyond this a 32-bit key is too coarse for the angle of a fast wheel


@dataclass(frozen=True)
class Timing:
    start: int
    end: int
    pre_roll: int
    subframes: int
    fps: float

    @property
    def sample_count(self) -> int:
        return self.pre_roll + (self.end + 1 - self.start) * (self.subframes + 1) + 1

    def sampled_frames(self) -> NDArray[np.float64]:
        """Each frame of the pre-roll, then each frame and subframe up to one frame past the end."""
        keyed = self.start + np.arange(self.sample_count - self.pre_roll) / (self.subframes + 1)
        return np.concatenate((np.arange(self.start - self.pre_roll, self.start), keyed))

    def seconds_at(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        return (frames - (self.start - self.pre_roll)) / self.fps

    def frames_at(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.start - self.pre_roll + seconds * self.fps

    def drive_seconds_at(self, frames: NDArray[np.float64]) -> NDArray[np.float64]:
        """For the frames of what makes the drive, such as intent keys and marks, which no ramp moves."""
        return (frames - (self.start - self.pre_roll)) / self.fps

    def drive_frames_at(self, seconds: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.start - self.pre_roll + seconds * self.fps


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
    timing = Timing(stored.start_frame, end, stored.pre_roll, stored.subframes, frames_per_second(scene))
    hours = (timing.pre_roll + end - timing.start) / timing.fps / 3600
    if hours * 3600 > MAX_SECONDS:
        raise SkidpadError(f"The bake is {hours:.1f} hours long; the limit is {MAX_SECONDS // 3600} hours")
    return timing
