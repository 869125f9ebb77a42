"""Sets Blender properties from text, and refuses what Blender would silently clamp."""

import difflib
import json
import math
import re
from typing import Any

import bpy

from ..scene import compat, keyframes
from ..scene.properties import declared
from ..sim import SkidpadError, fields

_STEP = re.compile(r"(\w+)(?:\[(\d+)\])?")
_BOOLEANS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


def _property(group: Any, name: str, path: str) -> Any:
    known = {
        prop.identifier: prop for prop in group.bl_rna.properties if prop.is_runtime and not prop.is_hidden
    }
    if name not in known:
        close = difflib.get_close_matches(name, known, n=1)
        hint = f"did you mean {close[0]}?" if close else f"the choices there are {', '.join(known)}"
        raise SkidpadError(f"{path}: there is no field {name!r}; {hint}")
    return known[name]


def _holds_fields(prop: Any) -> bool:
    return isinstance(getattr(prop, "fixed_type", None), bpy.types.PropertyGroup)


def _groups_at(group: Any, step: str, path: str) -> list[Any]:
    """The groups that one step of a path leads to. A list with no index stands for all its items."""
    parsed = _STEP.fullmatch(step)
    name, index = parsed.groups() if parsed else (step, None)
    prop = _property(group, name, path)
    if not _holds_fields(prop):
        raise SkidpadError(f"{path}: {name} has no fields of its own")
    items = declared.entries(group, name) if prop.type == "COLLECTION" else [getattr(group, name)]
    if index is not None and int(index) >= len(items):
        raise SkidpadError(f"{path}: {name} are numbered 0 to {len(items) - 1}")
    return items if index is None else [items[int(index)]]


def _number(prop: Any, text: str, path: str) -> float:
    whole = prop.type == "INT"
    try:
        if whole:
            number: float = int(text)
        else:
            number = math.radians(float(text[:-3])) if text.endswith("deg") else float(text)
    except ValueError:
        raise SkidpadError(f"{path} must be a {'whole ' * whole}number, not {text!r}") from None
    slack = 0 if whole else 1e-6 * abs(number)  # the limits are 32-bit floats
    if not (math.isfinite(number) and prop.hard_min - slack <= number <= prop.hard_max + slack):
        unit = " radians (write degrees as 30deg)" if prop.subtype == "ANGLE" else ""
        raise SkidpadError(
            f"{path} is {text}, outside its range of {prop.hard_min:g} to {prop.hard_max:g}{unit}"
        )
    return number


def _choice(choices: dict[str, Any], text: str, path: str) -> Any:
    if text.lower() not in choices:
        raise SkidpadError(f"{path} must be one of {', '.join(choices).upper()}, not {text!r}")
    return choices[text.lower()]


def _value(prop: Any, text: str, path: str) -> Any:
    if _holds_fields(prop):
        raise SkidpadError(f"{path} is a group; name one of its fields")
    if prop.type == "BOOLEAN":
        return _choice(_BOOLEANS, text, path)
    if prop.type == "ENUM":
        return _choice({item.identifier.lower(): item.identifier for item in prop.enum_items}, text, path)
    if prop.type == "STRING":
        return text
    if prop.type == "POINTER":
        kind = prop.fixed_type.identifier
        named = [
            block for block in bpy.data.user_map() if block.name == text and block.id_type == kind.upper()
        ]
        if text and not named:
            raise SkidpadError(f"{path}: the file has no {kind.lower()} named {text!r}")
        return named[0] if named else None
    if not prop.array_length:
        return _number(prop, text, path)
    parts = text.split(",")
    if len(parts) != prop.array_length:
        raise SkidpadError(f"{path} must be {prop.array_length} numbers with commas between, not {text!r}")
    return [_number(prop, part.strip(), path) for part in parts]


def _rows(text: str, path: str) -> Any:
    """JSON, or numbers with commas between the rows and colons within one."""
    try:
        if text.startswith("["):
            return json.loads(text, parse_int=lambda digits: int(digits) if len(digits) < 19 else math.inf)
        return [[float(value) for value in row.split(":")] for row in text.split(",") if text]
    except (ValueError, RecursionError):
        raise SkidpadError(f"{path} must be a list such as 1000:180,4500:260 or JSON, not {text!r}") from None


def set_property(owner: Any, name: str, text: str, label: str) -> None:
    setattr(owner, name, _value(owner.bl_rna.properties[name], text, label))


def _mute_animation(owner: Any, data_path: str) -> None:
    animation = owner.animation_data
    if animation is None:
        return
    keyframes.take_ownership(owner)
    strips = [strip for track in animation.nla_tracks for strip in track.strips]
    for curves in (compat.fcurves(owner), animation.drivers, *map(compat.assigned_fcurves, strips)):
        for curve in curves:
            if curve.data_path == data_path:
                curve.mute = True


def assign(owner: Any, path: str, text: str) -> None:
    """Sets a field below `owner.skidpad`, and mutes the animation that would override it."""
    *steps, name = path.split(".")
    groups = [owner.skidpad]
    for step in steps:
        groups = [inner for group in groups for inner in _groups_at(group, step, path)]
    for group in groups:
        prop = _property(group, name, path)
        if rows := declared.rows_spec(group, name):
            declared.write_rows(group, name, fields.checked_rows(rows, _rows(text, path), path))
            continue
        set_property(group, name, text, path)
        if prop.is_animatable:
            _mute_animation(owner, group.path_from_id(name))
