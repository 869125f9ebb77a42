"""Blender properties generated from the simulator's field declarations, and values in and out of them."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import bpy

from ...sim import fields
from ...sim.fields import Choice, RowsSpec, Spec

T = TypeVar("T")
NEXT_TO_NOTHING = 0.001  # m or kg
ROW_GROUPS: dict[type, type] = {}  # the generated group for each kind of row; register these first


def title(name: str) -> str:
    return name if name == "AI" else name.replace("_", " ").title()


def enum_items(choices: type[Choice]) -> list[tuple[str, str, str, int]]:
    return [(item.name, title(item.name), item.description, item.value) for item in choices]


def _property(spec: Spec, animatable: bool, update: Any = None) -> Any:
    angular = spec.unit.symbol.startswith("rad")
    # Blender's length, speed and mass units rescale with the scene, so the label carries the unit instead.
    symbol = spec.unit.symbol.removeprefix("rad").replace("/", "per ") if angular else spec.unit.symbol
    common: dict[str, Any] = {
        "name": f"{spec.label} ({symbol})"
        if symbol and symbol.upper() not in spec.label.split()
        else spec.label,
        "description": spec.description,
        "options": {"ANIMATABLE"} if animatable else set(),
        "override": {"LIBRARY_OVERRIDABLE"},
        "default": spec.default,
    } | ({"update": update} if update else {})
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
    if spec.unit.symbol in ("m", "kg") and 0 < spec.low <= NEXT_TO_NOTHING:
        # Clamped, a size or a mass of 0 would bake as a speck. Kept, it is refused by name.
        common |= {"min": 0.0, "soft_min": spec.low}
    if kind is int:
        return bpy.props.IntProperty(**common)
    if isinstance(spec.default, tuple):
        return bpy.props.FloatVectorProperty(size=len(spec.default), subtype="XYZ", precision=3, **common)
    share = spec.unit == fields.PLAIN and spec.low >= -1 and spec.high <= 1
    subtype: Any = "ANGLE" if angular else "FACTOR" if share else "NONE"
    return bpy.props.FloatProperty(
        subtype=subtype,
        precision=1 if angular or spec.default >= 100 or spec.unit == fields.RPM else 3,
        **common,
    )


class Row:
    """The base of a list field's entries."""

    # A library override cannot remove the rows that its library has, so it marks them.
    is_dropped: bpy.props.BoolProperty(options={"HIDDEN"}, override={"LIBRARY_OVERRIDABLE"})


def _row_group(row: type) -> type:
    if row not in ROW_GROUPS:
        ROW_GROUPS[row] = declares(row)(type(f"Skidpad{row.__name__}", (bpy.types.PropertyGroup, Row), {}))
    return ROW_GROUPS[row]


def declares(declaration: type, animatable: bool = False, update: Any = None) -> Callable[[type[T]], type[T]]:
    """Class decorator: gives a PropertyGroup one property for each field of a settings dataclass."""

    def add_properties(group: type[T]) -> type[T]:
        generated = {spec.name: _property(spec, animatable, update) for spec in fields.specs(declaration)}
        for rows in fields.row_specs(declaration):
            generated[rows.name] = listed(
                _row_group(rows.row), name=rows.label, description=rows.description, options=set()
            )
            generated[active_name(rows.name)] = bpy.props.IntProperty(
                name=rows.label, min=0, options={"HIDDEN"}, override={"LIBRARY_OVERRIDABLE"}
            )
        group.__annotations__ = generated | group.__annotations__
        group.declaration = declaration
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
        values[rows.name] = read_rows(group, rows)
    return declaration(**values, **extra)


def write(group: Any, settings: object) -> None:
    """Writes every field: Blender does not save an untouched one, so a later default would change it."""
    for spec in fields.specs(type(settings)):
        value = getattr(settings, spec.name)
        setattr(group, spec.name, value.name if isinstance(value, Choice) else value)
    for rows in fields.row_specs(type(settings)):
        write_rows(group, rows.name, getattr(settings, rows.name))


def active_name(list_name: str) -> str:
    """The property that holds the index of the row chosen in a list field's panel."""
    return f"active_{list_name}"


def rows_spec(group: Any, name: str) -> RowsSpec | None:
    lists = fields.row_specs(group.declaration) if hasattr(group, "declaration") else ()
    return next((rows for rows in lists if rows.name == name), None)


def entries(group: Any, name: str) -> list[Any]:
    """The entries of a list that count."""
    return [entry for entry in getattr(group, name) if not getattr(entry, "is_dropped", False)]


def read_rows(group: Any, rows: RowsSpec) -> list[Any]:
    return [read(entry, rows.row) for entry in entries(group, rows.name)]


def write_rows(group: Any, name: str, values: list[Any]) -> None:
    for index, entry in enumerate(sized(getattr(group, name), len(values))):
        entry.is_dropped = index >= len(values)
        if not entry.is_dropped:
            write(entry, values[index])


def drop(rows: Any, index: int) -> None:
    rows[index].is_dropped = True
    with suppress(TypeError):  # which an override raises at a row of its library's
        rows.remove(index)


def sized(groups: Any, count: int) -> Any:
    """With `count` entries, or more in a library override, which cannot remove those of its library."""
    with suppress(TypeError):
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
    # An override that matches rows by name loses those that are renamed or have none.
    override: Any = {"LIBRARY_OVERRIDABLE", "USE_INSERTION", "NO_PROPERTY_NAME"}
    return bpy.props.CollectionProperty(type=group, override=override, **options)
