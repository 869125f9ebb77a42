"""Lights, skid marks, dust and flattened tyres. Their settings are in `root.skidpad.effects`."""

import math
from numbers import Real
from typing import Any

import bpy

from ..scene import keyframes
from ..scene.bake import drives, parts, telemetry
from ..scene.effects import following, owned
from ..scene.effects import light_state as states
from ..scene.properties.effects import LAMP_LISTS
from ..scene.vehicles import read_settings, require_root, settings_of
from ..sim import SkidpadError
from .arguments import checked_choice, checked_moment, checked_objects, checked_root

__all__ = [
    "add_dust",
    "add_lamp",
    "add_lights",
    "add_skid_marks",
    "cycle_lights",
    "flatten_tyres",
    "lamps",
    "light_state",
    "remove_dust",
    "remove_lamp",
    "remove_lights",
    "remove_skid_marks",
    "set_lights",
]


def _editable(vehicle: bpy.types.Object) -> bpy.types.Object:
    root = checked_root(vehicle)
    keyframes.require_writable(root)
    read_settings(root, bpy.context.scene)  # refuses a rig with a deleted part
    return root


def _require_telemetry(root: bpy.types.Object) -> None:
    """The next bake keys what the effect reads, but a locked one has no next bake."""
    if parts.is_locked(root) and not telemetry.is_keyed(settings_of(root).chassis):
        raise SkidpadError(f"This effect reads telemetry that {root.name} has not keyed; unlock its bake")


def _checked_list(name: Any) -> str:
    return checked_choice("The list", name, [item[0] for item in LAMP_LISTS])


def _checked_frame(frame: Any) -> float | None:
    """Here None is no frame at all."""
    return None if frame is None else checked_moment(frame)


def add_lights(vehicle: bpy.types.Object) -> list[str]:
    """Fills the six lists with beams and glows, in place of any that it made before.

    Returns which of "head", "accessory", "tail" and "reverse" lamps it found on the model; it makes the rest.
    The state becomes MAIN, unless the vehicle already has one.
    """
    from ..scene.effects import fitting  # late, as are the others, to keep Blender's start quick

    root = _editable(vehicle)
    _require_telemetry(root)
    had_state = states.NAME in states.holder(root)
    found = fitting.add_lights(root)
    if not had_state:
        states.put(root, "MAIN")
    bpy.context.view_layer.update()
    return found


def remove_lights(vehicle: bpy.types.Object) -> None:
    """Empties the lists. Lamps that Skidpad made are deleted, and your own are as they were."""
    from ..scene.effects import lights

    lights.remove(_editable(vehicle))


def add_lamp(
    vehicle: bpy.types.Object, lamp_list: str, lamp: bpy.types.Object, power: float | None = None
) -> None:
    """Puts a light or an emissive part of the vehicle in a list, such as "BRAKE_LIGHTS".

    `power` is a light's watts while that list is on, or what multiplies a part's emission.
    """
    from ..scene.effects import lights

    root, (obj,) = _editable(vehicle), checked_objects([lamp])
    if power is not None and not (isinstance(power, Real) and 0 <= power < math.inf):
        raise SkidpadError(f"power must be a number from 0 up, not {power!r}")
    lights.enlist(root, obj, _checked_list(lamp_list), power)
    lights.update(root)


def remove_lamp(vehicle: bpy.types.Object, lamp: bpy.types.Object, lamp_list: str | None = None) -> None:
    """Takes a lamp out of one list, or out of all."""
    from ..scene.effects import lights

    root = _editable(vehicle)
    lights.delist(root, lamp, None if lamp_list is None else _checked_list(lamp_list))
    lights.update(root)


def lamps(vehicle: bpy.types.Object, lamp_list: str) -> list[bpy.types.Object]:
    from ..scene.effects import lights

    name = _checked_list(lamp_list)
    return [entry.object for entry in lights.entries(require_root(vehicle)) if entry.list == name]


def light_state(vehicle: bpy.types.Object, frame: float | None = None) -> str:
    """OFF, MAIN, HIGH_BEAM or ACCESSORIES: now, or as it is keyed at a frame."""
    return states.get(require_root(vehicle), _checked_frame(frame))


def set_lights(vehicle: bpy.types.Object, state: str, frame: float | None = None) -> None:
    """Sets the state, and with a frame keys it there."""
    states.put(require_root(vehicle), state, _checked_frame(frame))


def cycle_lights(vehicle: bpy.types.Object, frame: float | None = None) -> str:
    """`set_lights` to the next state, which it returns."""
    return states.cycle(require_root(vehicle), _checked_frame(frame))


def _add_wake(vehicle: bpy.types.Object, name: str) -> bpy.types.Object:
    root = _editable(vehicle)
    drive = drives.drive_of(root)
    obj = following.add_wake(root, name)
    if drive:
        following.write_wake(drive, name)
    bpy.context.view_layer.update()
    return obj


def add_skid_marks(vehicle: bpy.types.Object) -> bpy.types.Object:
    """Returns the object that holds the vehicle's marks and tracks. Every bake fills it again."""
    return _add_wake(vehicle, "marks")


def add_dust(vehicle: bpy.types.Object) -> bpy.types.Object:
    """Returns the object that holds its dust and tyre smoke. Raises Cycles' transparent bounces to 256."""
    return _add_wake(vehicle, "dust")


def remove_skid_marks(vehicle: bpy.types.Object) -> None:
    following.remove_wake(_editable(vehicle), "marks")


def remove_dust(vehicle: bpy.types.Object) -> None:
    """Its particles go too."""
    root = _editable(vehicle)
    following.remove_wake(root, "dust")
    owned.effects_of(root).particles.settings = None


def flatten_tyres(vehicle: bpy.types.Object, flatten: bool = True) -> None:
    root = _editable(vehicle)
    if flatten:
        _require_telemetry(root)
    owned.effects_of(root).tyres.flatten = bool(flatten)
