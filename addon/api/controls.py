"""Keys and buttons that one vehicle has of its own, in place of those in the add-on's preferences."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import bpy

from ..scene import keyframes
from ..scene.live.bindings import CONTROLS, PAD_BUTTONS, SLOTS, STOP_KEYS, Control
from ..scene.live.input_map import InputMap
from ..scene.vehicles import require_root, settings_of
from ..sim import SkidpadError
from .arguments import checked_choice

__all__ = ["bind_control", "control_bindings", "unbind_control"]


def control_bindings(vehicle: bpy.types.Object) -> dict[str, Control]:
    """What works each control while this vehicle is driven: its `keys`, `pad` button and `wheel` button."""
    bound, found = InputMap(require_root(vehicle)), {}
    for name, label, *_ in CONTROLS:
        key, other_key, pad, wheel = (getattr(bound, f"{name}_{slot}") for slot in SLOTS)
        found[name] = Control(name, label, (key, other_key), pad, wheel)
    return found


def bind_control(
    vehicle: bpy.types.Object,
    control: str,
    keys: str | Sequence[str] | None = None,
    *,
    pad: str | None = None,
    wheel: int | None = None,
) -> None:
    """Binds a control to up to two of Blender's event types, and to buttons. What is left out stays."""
    root, now = require_root(vehicle), control_bindings(vehicle)[_checked_control(control)]
    pad, wheel = now.pad if pad is None else pad, now.wheel if wheel is None else wheel
    values = *(now.keys if keys is None else _checked_keys(keys)), pad, wheel
    checked_choice("pad", pad, PAD_BUTTONS)
    if isinstance(wheel, bool) or not (isinstance(wheel, Integral) and -1 <= int(wheel) <= 255):
        raise SkidpadError(f"wheel must be a button's number up to 255, or -1 for none, not {wheel!r}")
    rows = _rows_to_change(root)
    row = next((row for row in rows if row.control == control), None) or rows.add()
    row.control = control
    for slot, value in zip(SLOTS, values, strict=True):
        setattr(row, slot, value)


def unbind_control(vehicle: bpy.types.Object, control: str) -> None:
    """Gives a control back to the preferences."""
    root = require_root(vehicle)
    own = [row.control for row in settings_of(root).drive.bindings]
    if _checked_control(control) in own:
        try:
            _rows_to_change(root).remove(own.index(control))
        except TypeError as error:
            raise SkidpadError(f"{root.name} binds {control} in its library; remove that there") from error


def _rows_to_change(root: bpy.types.Object) -> Any:
    keyframes.require_writable(root)
    keyframes.take_ownership(root)
    return settings_of(root).drive.bindings


def _checked_control(control: Any) -> str:
    return checked_choice("control", control, [each.name for each in CONTROLS])


def _checked_keys(keys: Any) -> list[str]:
    listed = list(keys) if isinstance(keys, list | tuple) else [keys]
    if len(listed) > 2:
        raise SkidpadError(f"A control takes at most two keys, not {keys!r}")
    for key in listed:
        if not isinstance(key, str) or key not in bpy.types.Event.bl_rna.properties["type"].enum_items:
            raise SkidpadError(f"{key!r} is none of Blender's event types, such as 'W' or 'LEFT_SHIFT'")
        if key in STOP_KEYS:
            raise SkidpadError(f"{key} always stops the drive, and cannot be bound")
    return [*listed, "NONE", "NONE"][:2]
