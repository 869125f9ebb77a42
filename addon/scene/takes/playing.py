"""Makes a take a vehicle's driver, with its lights and cameras, and simulates it again."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from ..bake import reading
from ..bake.simulating import Run
from ..bake.timing import Timing, read_timing, time_stretch
from ..cameras.live import use_log
from ..effects import light_state
from ..vehicles import settings_of
from . import stored
from .take import POSE, SAME_TIME, Take, motion_of


def last_frame(take: Take, timing: Timing) -> int:
    return math.ceil(timing.frames_at(np.array([take.seconds]))[0] - 1e-4)


def play(root: bpy.types.Object, index: int, scene: Any) -> None:
    """The scene grows to hold the whole take. It is never shortened."""
    take, timing = stored.load(root, index), read_timing(scene)
    stop_playing(root, timing)
    stored.play(root, index)
    _key_lights(root, take, take.lights, timing)
    use_log(root, take.cameras)
    scene.frame_end = max(scene.frame_end, math.ceil(last_frame(take, timing) / max(time_stretch(scene), 1)))


@contextmanager
def undone_on_error(root: bpy.types.Object, scene: Any) -> Iterator[None]:
    """Gives the vehicle back the driver that it had, if the block is refused."""
    controller = settings_of(root).controller
    source, index, end = controller.control_source, stored.playing_index(root), scene.frame_end
    try:
        yield
    except SkidpadError:
        if index is not None and stored.load_if_sound(root, index):
            play(root, index, scene)
        else:
            stop_playing(root, read_timing(scene))
        controller.control_source, scene.frame_end = source, end
        raise


def stop_playing(root: bpy.types.Object, timing: Timing) -> None:
    """Puts the lights as they were before the playing take switched them."""
    if (index := stored.playing_index(root)) is not None and (take := stored.load_if_sound(root, index)):
        _key_lights(root, take, take.lights[:1], timing)
        use_log(root, "")


def _key_lights(root: bpy.types.Object, take: Take, lights: list[tuple[float, str]], timing: Timing) -> None:
    if lights:
        frames = timing.frames_at(np.array([seconds for seconds, _ in lights])).tolist()
        keys = [(round(frame), state) for frame, (_, state) in zip(frames, lights, strict=True)]
        light_state.replace_keys(root, list(dict(keys).items()), keys[0][0], last_frame(take, timing))


def simulated_again(root: bpy.types.Object, context: Any) -> Take | None:
    """What the playing take's input does in the scene as it is now. None if that is the take itself."""
    shot = reading.read_shot(context)
    index = reading.index_in(shot, root)
    rig = shot.rigs[index]
    take, rigs = rig.take, list(shot.rigs)
    rigs[index] = replace(rig, holds_take=False)
    timing = replace(shot.timing, end=max(shot.timing.end, last_frame(take, shot.timing)))
    run = Run(replace(shot, rigs=rigs, timing=timing))
    recording = run.recording()
    count = int(np.searchsorted(recording.times, take.seconds + SAME_TIME))
    motion = {name: values[:count] for name, values in motion_of(recording, run.simulation, index).items()}
    if all(np.array_equal(motion[name], take.motion[name]) for name in POSE):
        return None
    place: dict[str, Any] = {
        "start_position": list(rig.vehicle.position),
        "start_orientation": list(rig.vehicle.orientation),
    }
    return replace(take, times=recording.times[:count], motion=motion, **place)
