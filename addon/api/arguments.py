"""Checks of the arguments that several of the API's functions take."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

import bpy

from .. import sim
from ..scene.properties.bake import FRAME_LIMIT
from ..scene.vehicles import require_root, settings_of
from ..sim import SkidpadError, fields


def checked_choice(what: str, value: Any, choices: Collection[str]) -> str:
    if not (isinstance(value, str) and value in choices):
        raise SkidpadError(f"{what} must be one of {', '.join(choices)}, not {value!r}")
    return value


def checked_kind(kind: str | sim.Kind) -> sim.Kind:
    if isinstance(kind, sim.Kind):
        return kind
    return sim.Kind[checked_choice("kind", kind, sim.Kind.__members__)]


def checked_frame(frame: Any) -> int:
    """None is the current frame."""
    frame = bpy.context.scene.frame_current if frame is None else frame
    if isinstance(frame, bool) or not isinstance(frame, Integral) or abs(int(frame)) > FRAME_LIMIT:
        raise SkidpadError(f"frame must be a whole number within Blender's range, not {frame!r}")
    return int(frame)


def checked_moment(frame: Any) -> float:
    """A frame that may have a fraction. None is the current one."""
    frame = bpy.context.scene.frame_current_final if frame is None else frame
    if isinstance(frame, bool) or not are_numbers([frame], 1):
        raise SkidpadError(f"frame must be a finite number, not {frame!r}")
    return float(frame)


def are_numbers(values: Any, count: int) -> bool:
    sized = hasattr(values, "__len__") and len(values) == count
    return sized and all(isinstance(value, Real) and math.isfinite(value) for value in values)


def checked_wheel(root: bpy.types.Object, wheel: Any) -> int:
    return fields.checked_index(wheel, len(settings_of(root).wheels), root.name, "wheels")


def checked_objects(objects: Any) -> list[bpy.types.Object]:
    listed = list(objects) if isinstance(objects, Iterable) and not isinstance(objects, str) else [objects]
    bpy.context.view_layer.update()
    present = set(bpy.context.view_layer.objects)
    for obj in listed:
        if not isinstance(obj, bpy.types.Object):
            raise SkidpadError(f"Expected objects, not {obj!r}")
        if obj not in present:
            raise SkidpadError(f"{obj.name} is not in the current view layer")
    return listed


def checked_root(vehicle: Any) -> bpy.types.Object:
    (obj,) = checked_objects([vehicle])
    return require_root(obj)
