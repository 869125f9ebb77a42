"""Bake, clear, polish, and read the telemetry of a bake."""

from dataclasses import replace
from numbers import Integral

import bpy
from mathutils import Matrix

from .. import sim
from ..scene import keyframes, props
from ..scene.bake import evaluation, live, offsets, parts, reading, starter, telemetry
from ..scene.bake.simulating import Run
from ..scene.bake.writing import Baked, finish
from ..scene.props import keying
from ..scene.vehicles import require_root, root_of, settings_of
from ..sim import SkidpadError
from ..sim.listening import OnEvent
from ..sim.simulation import Driver
from .arguments import checked_moment, checked_wheel

__all__ = ["Baked", "add_offset", "add_starter_keys", "bake", "clear_bake", "drive_state", "wheel_telemetry"]


def bake(
    scene: bpy.types.Scene | None = None,
    *,
    from_frame: int | None = None,
    driver: Driver | None = None,
    on_event: OnEvent | None = None,
    every: str = "STEP",
) -> Baked:
    """Simulates all vehicles of the scene together, up to its last frame, and keys the result.

    Keys up to `from_frame` stay as they are, and so do those of locked vehicles.
    `driver(simulation)` is called before `every` "STEP" or "FRAME", after `on_event(simulation, event)`
    for each new event.
    Raises `SkidpadError` if the scene cannot be baked. That, or an error in the driver, changes nothing.
    """
    if from_frame is not None and (isinstance(from_frame, bool) or not isinstance(from_frame, Integral)):
        raise SkidpadError(f"from_frame must be a whole number, not {from_frame!r}")
    for name, function in (("driver", driver), ("on_event", on_event)):
        if function is not None and not callable(function):
            raise SkidpadError(f"{name} must be a function, not {function!r}")
    if every not in ("STEP", "FRAME"):
        raise SkidpadError(f"every must be STEP or FRAME, not {every!r}")
    with evaluation.in_scene(scene) as context:
        shot = reading.read_shot_to_bake(context, from_frame)
        driver = sim.Listener(on_event, driver) if on_event else driver
        interval = 1 / shot.timing.fps if every == "FRAME" else None
        baked = finish(Run(replace(shot, driver=driver, every=interval)))
        context.view_layer.update()
    return baked


def clear_bake(vehicle: bpy.types.Object | None = None) -> list[str]:
    """Removes the bake of one vehicle, or of all that `bake` would key.

    Returns the names of the actions that now hold any baked keys which had been edited.
    """
    bpy.context.view_layer.update()
    roots = reading.roots_to_bake(bpy.context) if vehicle is None else [require_root(vehicle)]
    unlocked = [root for root in roots if not parts.is_locked(root)]
    others = props.keyed_in(bpy.context) if vehicle is None else []
    backups = parts.clear_vehicles(unlocked if unlocked or others else roots)  # which refuses a locked one
    backups += keying.clear([obj for obj in others if not props.is_locked_prop(obj)])
    live.leave_alone(bpy.context)
    bpy.context.view_layer.update()
    return backups


def add_starter_keys(vehicle: bpy.types.Object) -> None:
    """Keys a short drive on those of throttle, steer and brake that have no keys yet."""
    starter.add_starter_keys(require_root(vehicle), bpy.context.scene)


def add_offset(vehicle: bpy.types.Object, wheel: int | None = None) -> bpy.types.Object:
    """The empty that offsets the chassis, or one wheel's hub, from its baked pose. Made on first use."""
    root = require_root(vehicle)
    stored = settings_of(root)
    part = stored.chassis if wheel is None else stored.wheels[checked_wheel(root, wheel)].hub
    if part is None or root_of(part) != root or not part.users_collection:
        raise SkidpadError(f"{root.name} has lost that part; undo its deletion, or rig the vehicle again")
    keyframes.require_writable(part)
    keyframes.take_ownership(part)
    place = Matrix() if wheel is None else Matrix.Translation(part.location)
    return offsets.ensure_offset(part, part.matrix_parent_inverse @ place)


def drive_state(vehicle: bpy.types.Object, frame: float | None = None) -> sim.DriveState:
    """The vehicle's baked telemetry at a frame, by default the current one. The scene's frame stays."""
    return telemetry.read(require_root(vehicle), sim.DriveState, None, checked_moment(frame))


def wheel_telemetry(vehicle: bpy.types.Object, wheel: int, frame: float | None = None) -> sim.WheelTelemetry:
    """The baked telemetry of `root.skidpad.wheels[wheel]` at a frame, by default the current one."""
    root = require_root(vehicle)
    return telemetry.read(root, sim.WheelTelemetry, checked_wheel(root, wheel), checked_moment(frame))
