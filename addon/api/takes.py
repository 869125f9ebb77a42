"""Drive live, and keep, switch and convert takes. A `take` is a name or an index; None is the one playing."""

import math
from numbers import Real
from typing import TYPE_CHECKING

import bpy

from ..scene import keyframes
from ..scene.bake import parts
from ..scene.bake.timing import read_timing
from ..scene.live import under_way
from ..scene.takes import stored
from ..scene.vehicles import read_vehicle, require_root, roots_in, settings_of
from ..sim import SkidpadError
from .baking import bake

if TYPE_CHECKING:
    from ..scene.live.drive import LiveDrive

__all__ = [
    "begin_drive",
    "controls_holder",
    "discard_take",
    "distance_from_take",
    "end_drive",
    "playing_take",
    "release_controls",
    "rename_take",
    "simulate_take",
    "switch_take",
    "take_controls",
    "take_names",
    "take_to_keys",
    "take_to_path",
]

Which = str | int | None


def _under_way() -> "LiveDrive | None":
    return under_way[0] if under_way else None


def _changeable(vehicle: bpy.types.Object) -> bpy.types.Object:
    root = require_root(vehicle)
    if _under_way():
        raise SkidpadError("A drive is under way; stop it first")
    parts.require_unlocked(root)
    keyframes.require_writable(root)
    bpy.context.view_layer.update()
    return root


def begin_drive(vehicle: bpy.types.Object | None = None, from_frame: float | None = None) -> "LiveDrive":
    """Starts a drive that code works with `set_intent` and `advance`. `from_frame` punches in."""
    from ..scene.live.drive import LiveDrive

    if from_frame is not None and (isinstance(from_frame, bool) or not isinstance(from_frame, Real)):
        raise SkidpadError(f"from_frame must be a number, not {from_frame!r}")
    return LiveDrive(bpy.context, None if vehicle is None else require_root(vehicle), from_frame)


def end_drive(keep: bool = True) -> dict[bpy.types.Object, str]:
    """Stops the drive, and bakes it. Returns the name of each new take, by its vehicle's root."""
    if not (drive := _under_way()):
        raise SkidpadError("No drive is under way")
    if not keep:
        drive.abandon()
        return {}
    names = drive.keep()
    bake(drive.shot.scene)
    return names


def take_controls(vehicle: bpy.types.Object) -> None:
    """In a drive, moves the controls to this vehicle. Otherwise, has it get them when one starts."""
    root = require_root(vehicle)
    if drive := _under_way():
        drive.take_controls(root)
        return
    keyframes.require_writable(root)
    release_controls()
    keyframes.take_ownership(root)
    settings_of(root).drive.takes_controls = True


def release_controls() -> None:
    """In a drive, hands the vehicle back to its own driver. Otherwise, lets the active vehicle get them."""
    if drive := _under_way():
        drive.release_controls()
        return
    for root in roots_in(bpy.context.scene):
        if settings_of(root).drive.takes_controls and not root.library:
            settings_of(root).drive.takes_controls = False


def controls_holder() -> bpy.types.Object | None:
    """The root of the vehicle that has the controls, or that would get them if a drive started now."""
    from ..scene.live.drive import first_holder

    drive = _under_way()
    return drive.holder if drive else first_holder(bpy.context)


def take_names(vehicle: bpy.types.Object) -> list[str]:
    return [entry.name for entry in stored.entries(require_root(vehicle))]


def playing_take(vehicle: bpy.types.Object) -> str | None:
    index = stored.playing_index(require_root(vehicle))
    return None if index is None else take_names(vehicle)[index]


def rename_take(vehicle: bpy.types.Object, take: Which, name: str) -> None:
    root = require_root(vehicle)
    stored.rename(root, stored.find(root, take), name)


def switch_take(vehicle: bpy.types.Object, take: str | int) -> None:
    """Makes a take the vehicle's driver, and bakes. The vehicle moves as it did when it was driven."""
    from ..scene.takes import playing

    root = _changeable(vehicle)
    with playing.undone_on_error(root, bpy.context.scene):
        playing.play(root, stored.find(root, take), bpy.context.scene)
        bake()


def discard_take(vehicle: bpy.types.Object, take: Which = None) -> None:
    """If it was playing, the take before it is baked; with none left, the driver from before the takes."""
    from ..scene.takes import playing

    root, scene = _changeable(vehicle), bpy.context.scene
    index = stored.find(root, take)
    stored.require_removable(root, index)
    was_playing = index == stored.playing_index(root)
    if was_playing:
        playing.stop_playing(root, read_timing(scene))
    stored.remove(root, index)
    if not was_playing:
        return
    try:
        if stored.plays_take(root):
            playing.play(root, stored.find(root, None), scene)
        bake()
    except SkidpadError:  # the scene cannot be baked as it is, and the discarded motion must still go
        parts.clear_vehicle(root)


def simulate_take(vehicle: bpy.types.Object, take: Which = None) -> str:
    """Simulates a take's input in the scene as it is now, and bakes. Returns the name of the take that plays.

    Other motion than the take's own becomes a new take.
    """
    from ..scene.takes import playing

    root, scene = _changeable(vehicle), bpy.context.scene
    index = stored.find(root, take)
    with playing.undone_on_error(root, scene):
        playing.play(root, index, scene)
        if again := playing.simulated_again(root, bpy.context):
            stored.play(root, stored.add(root, again, f"{take_names(root)[index]} Again"))
        bake()
    return playing_take(root)


def take_to_keys(vehicle: bpy.types.Object, take: Which = None, tolerance: float = 0.0) -> str | None:
    """Replaces the intent keys with a take's input, and lets them drive. It does not bake.

    A `tolerance` of 0 keeps every change; with more, see `distance_from_take`.
    Returns the name of the action that backs up any earlier keys.
    """
    from ..scene.intent_keys import key_intent

    root, scene = _changeable(vehicle), bpy.context.scene
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not 0 <= tolerance < math.inf:
        raise SkidpadError(f"tolerance must be a number from 0 up, not {tolerance!r}")
    loaded = stored.load(root, stored.find(root, take))
    # Half a step early, so that rounding cannot move a key to the other side of its step.
    early = loaded.input_times - 0.5 / scene.skidpad.bake.solver.step_rate * (loaded.input_times > 0)
    return key_intent(root, read_timing(scene).drive_frames_at(early), loaded.inputs, float(tolerance))


def distance_from_take(vehicle: bpy.types.Object, take: Which) -> float:
    """The most metres by which the vehicle's bake is away from a take, while both last."""
    from ..scene.bake.drives import drive_of
    from ..scene.takes.replaying import farthest_from

    root = require_root(vehicle)
    loaded = stored.load(root, stored.find(root, take))
    if (drive := drive_of(root)) is None:
        raise SkidpadError(f"{root.name} has no bake; bake it first")
    return farthest_from(
        loaded, drive.vehicle, drive.recording.times, drive.recording.position[:, drive.index]
    )


def take_to_path(vehicle: bpy.types.Object, take: Which = None) -> tuple[bpy.types.Object, float]:
    """Has the AI drive a new curve along a take, with its speeds and stops. It does not bake.

    Returns the curve, and the share of the take that it covers: its longest stretch with no reversing.
    """
    from ..scene.takes import paths

    root, scene = _changeable(vehicle), bpy.context.scene
    index = stored.find(root, take)
    line = paths.line_of(stored.load(root, index), read_vehicle(root, scene))
    return paths.give_to_ai(root, line, f"{root.name} {take_names(root)[index]}", scene), line.share
