"""Blender properties generated from the simulator's field declarations, and values in and out of them."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import bpy

from ...sim import fields
from ...sim.fields import Choice, Spec

T = TypeVar("T")
ROW_GROUPS: dict[type, type] = {}  # the generated group for each kind of row; register these first


def enum_items(choices: type[Choice]) -> list[tuple[str, str, str, int]]:
    return [
        (item.name, item.name.replace("_", " ").title(), item.description, item.value) for item in choices
    ]


def _property(spec: Spec, animatable: bool) -> Any:
    angular = spec.unit.symbol.startswith("rad")
    # Blender's length, speed and mass units rescale with the scene, so the label carries the unit instead.
    symbol = spec.unit.symbol.removeprefix("rad").replace("/", "per ") if angular else spec.unit.symbol
    common: dict[str, Any] = {
        "name": f"{spec.label} ({symbol})" if symbol else spec.label,
        "description": spec.description,
        "options": {"ANIMATABLE"} if animatable else set(),
        "override": {"LIBRARY_OVERRIDABLE"},
        "default": spec.default,
    }
    if isinstance(spec.default, Choice):
        common["default"] = spec.default.name
        return bpy.props.EnumProperty(items=enum_items(type(spec.default)), **common)
    if isinstance(spec.default, bool):
        return bpy.props.BoolProperty(**common)
    if isinstance(spec.default, str):
        return bpy.props.StringProperty(**common)
    kind = int if isinstance(spec.default, int) else float
    common |= {
        key: kind(limit) for key, limit in (("min", spec.low), ("max", spec.high)) if math.isfinite(limit)
    }
    if kind is int:
        return bpy.props.IntProperty(**common)
    if isinstance(spec.default, tuple):
        return bpy.props.FloatVectorProperty(size=len(spec.default), subtype="XYZ", precision=3, **common)
    share = spec.unit == fields.PLAIN and spec.low >= -1 and spec.high <= 1
    subtype: Any = "ANGLE" if angular else "FACTOR" if share else "NONE"
    return bpy.props.FloatProperty(
        subtype=subtype, precision=1 if angular or spec.default >= 100 else 3, **common
    )


def _row_group(row: type) -> type:
    return declares(row)(type(f"Skidpad{row.__name__}", (bpy.types.PropertyGroup,), {}))


def declares(declaration: type, animatable: bool = False) -> Callable[[type[T]], type[T]]:
    """Class decorator: gives a PropertyGroup one property for each field of a settings dataclass."""

    def add_properties(group: type[T]) -> type[T]:
        generated = {spec.name: _property(spec, animatable) for spec in fields.specs(declaration)}
        for rows in fields.row_specs(declaration):
            row_group = ROW_GROUPS.setdefault(rows.row, _row_group(rows.row))
            generated[rows.name] = listed(
                row_group, name=rows.label, description=rows.description, options=set()
            )
        group.__annotations__ = generated | group.__annotations__
        return group

    return add_properties


def read(group: Any, declaration: type[T], **extra: Any) -> T:
    values = {}
    for spec in fields.specs(declaration):
        value = getattr(group, spec.name)
        if isinstance(spec.default, Choice):
            value = type(spec.default).__members__.get(value, value)
        values[spec.name] = tuple(value) if isinstance(spec.default, tuple) else value
    for rows in fields.row_specs(declaration):
        values[rows.name] = [read(entry, rows.row) for entry in getattr(group, rows.name)]
    return declaration(**values, **extra)


def write(group: Any, settings: object) -> None:
    """Writes every field: Blender does not save an untouched one, so a later default would change it."""
    for spec in fields.specs(type(settings)):
        value = getattr(settings, spec.name)
        setattr(group, spec.name, value.name if isinstance(value, Choice) else value)
    for rows in fields.row_specs(type(settings)):
        values = getattr(settings, rows.name)
        for entry, value in zip(sized(getattr(group, rows.name), len(values)), values, strict=True):
            write(entry, value)


def sized(groups: Any, count: int) -> Any:
    # Entries are reused, because a library override cannot remove those of its reference.
    while len(groups) > count:
        groups.remove(len(groups) - 1)
    while len(groups) < count:
        groups.add()
    return groups


def nested(group: Any, **options: Any) -> Any:
    """A pointer to a group or a data-block that a library override can change."""
    return bpy.props.PointerProperty(type=group, override={"LIBRARY_OVERRIDABLE"}, **options)


def listed(group: Any, **options: Any) -> Any:
    """A list of groups that a library override can change."""
    return bpy.props.CollectionProperty(
        type=group, override={"LIBRARY_OVERRIDABLE", "USE_INSERTION"}, **options
    )
