"""The AI driver: send vehicles along a path, edit waypoints and cues, and fit the frame range."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import bpy

from .. import sim
from ..scene import keyframes
from ..scene.ai import fitting, starting, waypoints
from ..scene.ai.progress import TightBend
from ..scene.ai.routes import ai_of, waypoints_of
from ..scene.ai.styles import STYLES
from ..scene.bake.writing import Baked
from ..scene.tracks import curve_of
from ..scene.tracks.curves import check_curve
from ..scene.vehicles import require_root, root_of, settings_of
from ..sim import SkidpadError
from ..sim.drivers.settings import CueKind
from .arguments import are_numbers, checked_choice
from .baking import bake

__all__ = [
    "TightBend",
    "add_speed",
    "add_stop",
    "add_waypoint",
    "drive_along_curve",
    "fit_range_to_drive",
    "move_waypoint",
    "put_on_start",
    "remove_waypoint",
    "set_driving_style",
]

Vehicles = bpy.types.Object | Sequence[bpy.types.Object] | None


def start_drive(vehicle: Vehicles, path: bpy.types.Object | None) -> starting.Start:
    context = bpy.context
    given: Any = vehicle if isinstance(vehicle, list | tuple) else [vehicle]
    roots = starting.chosen_vehicles(context) if vehicle is None else [require_root(obj) for obj in given]
    if path is not None:
        check_curve(curve_of(path))
    return starting.Start(
        context, {root: path or starting.chosen_path(context, root) for root in starting.leaders(roots)}
    )


def put_on_start(vehicle: Vehicles = None, path: bpy.types.Object | None = None) -> None:
    """`drive_along_curve` without the bake."""
    start_drive(vehicle, path)


def drive_along_curve(
    vehicle: Vehicles = None, path: bpy.types.Object | None = None, *, fit_range: bool = False
) -> Baked:
    """Has the AI drive one vehicle or several along a curve or a track, from its start, and bakes.

    What is left out is taken from the selection, or is the only one in the scene. With `fit_range`, the
    scene ends where the drive does. Raises `SkidpadError` and changes nothing if it cannot be baked.
    """
    start = start_drive(vehicle, path)
    try:
        return fit_range_to_drive() if fit_range else bake()
    except SkidpadError:
        start.take_back(bpy.context)
        raise


def fit_range_to_drive() -> Baked:
    """Ends the scene when every AI vehicle has done one lap, or reached its end, and bakes."""
    scene = bpy.context.scene
    before = scene.frame_end
    fitting.fit_range(bpy.context)
    try:
        return bake()
    except SkidpadError:
        scene.frame_end = before
        raise


def _writable_root(vehicle: bpy.types.Object) -> bpy.types.Object:
    root = require_root(vehicle)
    keyframes.require_writable(root)
    return root


def _row(root: bpy.types.Object, index: Any, spare: int = 0) -> int:
    count = len(waypoints_of(root))
    if isinstance(index, bool) or not isinstance(index, Integral) or not 0 <= int(index) < count + spare:
        raise SkidpadError(f"{root.name} has {count} waypoints, numbered from 0, and no row {index!r}")
    return int(index)


def add_waypoint(vehicle: bpy.types.Object, where: Any = None, index: int | None = None) -> bpy.types.Object:
    """Adds a waypoint, by default the last, and has the AI follow the waypoints. Returns its object.

    `where` is an object to use, or a location for a new empty: by default where the vehicle is now.
    """
    root = _writable_root(vehicle)
    index = len(waypoints_of(root)) if index is None else _row(root, index, spare=1)
    if where is None:
        bpy.context.view_layer.update()
        where = (settings_of(root).chassis or root).matrix_world.translation
    if not isinstance(where, bpy.types.Object):
        numbers = list(where) if hasattr(where, "__len__") else []
        if not are_numbers(numbers, 3):
            raise SkidpadError(f"A waypoint is an object or three finite numbers, not {where!r}")
        where = waypoints.new_waypoint(root, numbers, bpy.context)
    elif root_of(where):
        raise SkidpadError(f"{where.name} is a part of a vehicle, and cannot be a waypoint")
    waypoints.insert(root, where, index)
    return where


def remove_waypoint(vehicle: bpy.types.Object, index: int) -> None:
    """Takes it off the list, with its cues. An empty that `add_waypoint` made is deleted if unused."""
    root = _writable_root(vehicle)
    waypoints.remove(root, _row(root, index))


def move_waypoint(vehicle: bpy.types.Object, index: int, to: int) -> None:
    """Gives it another place in the list. Its cues go with it."""
    root = _writable_root(vehicle)
    waypoints.move(root, _row(root, index), _row(root, to))


def add_speed(vehicle: bpy.types.Object, point: int, speed: float) -> None:
    """From this control point or waypoint on, it drives at up to `speed` m/s in place of `max_speed`."""
    waypoints.add_cue(_writable_root(vehicle), sim.Cue(point, CueKind.SPEED, speed=speed))


def add_stop(vehicle: bpy.types.Object, point: int, wait: float = 2.0) -> None:
    """It stops at this control point or waypoint for `wait` seconds."""
    waypoints.add_cue(_writable_root(vehicle), sim.Cue(point, CueKind.STOP, wait=wait))


def set_driving_style(vehicle: bpy.types.Object, style: str) -> None:
    """Sets the pace, both speed caps and the racing line together: `CALM`, `BRISK` or `RACE`."""
    checked_choice("style", style, STYLES)
    keyframes.make_editable(root := require_root(vehicle))
    for name, value in STYLES[style]._asdict().items():
        setattr(ai_of(root), name, value)
