"""Direct a drive: marks, a target to follow, jumps, drifts, stunts and parking."""

import math
from numbers import Integral, Real
from typing import Any

import bpy
import numpy as np

from .. import sim
from ..scene.bake.writing import Baked
from ..scene.directing import rows
from ..scene.directing.results import Directed
from ..scene.vehicles import root_of
from ..sim import SkidpadError, fields
from ..sim.directing.settings import STUNTS, DirectionKind
from .arguments import are_numbers, checked_frame, checked_objects, checked_root
from .baking import bake

__all__ = [
    "Directed",
    "add_drift",
    "add_jump",
    "add_mark",
    "add_parking",
    "add_stunt",
    "convert_to_keys",
    "follow",
    "remove_direction",
]

_STUNT_OPTIONS = {"speed", "duration", "turn", "circles", "side", "drive_on"}
_STAYING = {DirectionKind.HANDBRAKE_TURN, DirectionKind.EMERGENCY_STOP}


def _checked_place(where: Any) -> Any:
    if isinstance(where, bpy.types.Object):
        if root_of(checked_objects([where])[0]):
            raise SkidpadError(f"{where.name} is a part of a vehicle, and cannot be a place")
        return where
    numbers = list(where) if hasattr(where, "__len__") else []
    if len(numbers) != 3 or not all(isinstance(n, Real) and abs(float(n)) < 1e9 for n in numbers):
        raise SkidpadError(f"A place is an object or three finite numbers, not {where!r}")
    return numbers


def _add(vehicle: Any, kind: DirectionKind, frame: Any, places: dict[str, Any], **values: Any) -> Any:
    """`places` has the name that each would get as a new empty."""
    root, scene = checked_root(vehicle), bpy.context.scene
    frame = checked_frame(frame)
    direction = fields.checked(sim.Direction(kind, **values), root.name)
    checked = {name: _checked_place(where) for name, where in places.items()}
    rows.require_room(root)
    objects = [
        where if isinstance(where, bpy.types.Object) else rows.new_place(root, kind.name, name, where, scene)
        for name, where in checked.items()
    ]
    return rows.append(root, direction, int(frame), objects)


def add_mark(
    vehicle: bpy.types.Object,
    location: Any,
    frame: int | None = None,
    *,
    speed: float | None = None,
    stop: bool = False,
    wait: float = 0.0,
) -> Any:
    """Has it be at a place on a frame: at any speed, at `speed` m/s, or stopped for `wait` seconds.

    A place is an object, or a location for a new empty. Like the other functions that add a direction, it
    returns the new row of `root.skidpad.director.directions`.
    """
    stop = stop or speed == 0
    how: dict[str, Any] = (
        {"arrival": "STOP"} if stop else {} if speed is None else {"arrival": "SPEED", "speed": speed}
    )
    return _add(vehicle, DirectionKind.MARK, frame, {"Mark": location}, duration=wait, drive_on=False, **how)


def add_jump(vehicle: bpy.types.Object, landing: Any) -> Any:
    """Has it come down on a place, from the ramp or the crest that its path crosses before."""
    return _add(vehicle, DirectionKind.JUMP, None, {"Landing": landing})


def add_drift(vehicle: bpy.types.Object, start: Any, end: Any, angle: float = math.radians(30)) -> Any:
    """Has it slide through the bends of its path between two places, at an angle in radians."""
    return _add(
        vehicle, DirectionKind.DRIFT, None, {"Drift Start": start, "Drift End": end}, drift_angle=angle
    )


def add_stunt(vehicle: bpy.types.Object, kind: str, frame: int | None = None, **options: Any) -> Any:
    """A BURNOUT, DOUGHNUT, HANDBRAKE_TURN, J_TURN or EMERGENCY_STOP that begins on a frame.

    The options are `speed`, `duration`, `turn`, `circles`, `side` and `drive_on`.
    """
    found = DirectionKind.__members__.get(kind) if isinstance(kind, str) else None
    if found is None or found not in STUNTS:
        raise SkidpadError(
            f"A stunt is one of {', '.join(each.name for each in sorted(STUNTS))}, not {kind!r}"
        )
    if unknown := options.keys() - _STUNT_OPTIONS:
        raise SkidpadError(
            f"A stunt has no option {unknown.pop()!r}; it takes {', '.join(sorted(_STUNT_OPTIONS))}"
        )
    return _add(vehicle, found, frame, {}, **{"drive_on": found not in _STAYING} | options)


def add_parking(
    vehicle: bpy.types.Object, location: Any, heading: float = 0.0, *, back_in: bool = False
) -> Any:
    """Ends the drive at a pose. An object gives its own; a new empty is turned by `heading` about Z."""
    if not are_numbers([heading], 1):
        raise SkidpadError(f"heading must be a finite number of radians, not {heading!r}")
    row = _add(vehicle, DirectionKind.PARK, None, {"Parking Place": location}, back_in=back_in)
    if row.place != location:
        row.place.rotation_euler.z = heading
    return row


def remove_direction(vehicle: bpy.types.Object, index: int) -> None:
    """Removes a row, with the empties that were made for it unless something else uses them."""
    root = checked_root(vehicle)
    listed = rows.rows_of(root)
    if isinstance(index, bool) or not isinstance(index, Integral) or not 0 <= int(index) < len(listed):
        raise SkidpadError(f"{root.name} has {len(listed)} directions, numbered from 0, and no row {index!r}")
    rows.remove(root, listed[index])


def start_following(vehicle: bpy.types.Object, target: bpy.types.Object) -> Any:
    from ..scene.directing.following import FollowStart

    return FollowStart(bpy.context, checked_root(vehicle), checked_objects([target])[0])


def follow(vehicle: bpy.types.Object, target: bpy.types.Object) -> Baked:
    """Starts the vehicle where and as fast as an animated object starts, has it keep up, and bakes."""
    start = start_following(vehicle, target)
    try:
        return bake()
    except SkidpadError:
        start.take_back(bpy.context)
        raise


def convert_to_keys(vehicle: bpy.types.Object, tolerance: float = 0.0) -> float:
    """Keys the intent that the AI and the director give, hands the vehicle to those keys, and bakes.

    Keys cannot correct themselves, so it returns the most metres by which the new drive leaves the old.
    """
    from ..scene.directing import converting

    root = checked_root(vehicle)
    if not (isinstance(tolerance, Real) and 0 <= float(tolerance) <= 1):
        raise SkidpadError(f"tolerance must be from 0 to 1, not {tolerance!r}")
    times, places, _ = converting.convert_to_keys(bpy.context, root, tolerance)
    baked = bake()
    before = np.stack([np.interp(baked.recording.times[:-1], times, axis) for axis in places.T], axis=1)
    return float(
        np.linalg.norm(baked.recording.position[:-1, baked.roots.index(root)] - before, axis=1).max()
    )
