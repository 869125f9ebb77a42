"""Declares a field once. Properties, panel rows, kernel records, validation and docs all read it here."""

import dataclasses
import math
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar, dataclass_transform

import numpy as np

from .errors import SkidpadError

T = TypeVar("T")
Vec3 = tuple[float, float, float]


class Unit(NamedTuple):
    symbol: str
    # A vehicle made s times larger at the same density has this value times s ** size_exponent.
    size_exponent: float = 0.0


PLAIN = Unit("")
METRES = Unit("m", 1)
AREA = Unit("m²", 2)
KILOGRAMS = Unit("kg", 3)
INERTIA = Unit("kg·m²", 5)
NEWTONS = Unit("N", 3)
TORQUE = Unit("N·m", 4)
STIFFNESS = Unit("N/m", 2)
DAMPING = Unit("N·s/m", 2.5)
SPEED = Unit("m/s")
SECONDS = Unit("s")
HERTZ = Unit("Hz")
RPM = Unit("rpm")
ANGLE = Unit("rad")
ANGLE_RATE = Unit("rad/s")
ANGLE_ACCELERATION = Unit("rad/s²")
ACCELERATION = Unit("m/s²")
RATE = Unit("1/s")
RPM_PER_RADIAN = 60 / (2 * math.pi)


class Choice(IntEnum):
    """An enum whose members are written `NAME = number, "tooltip"`. Files store the number."""

    description: str

    def __new__(cls, number: int, description: str = "") -> "Choice":
        member = int.__new__(cls, number)
        member._value_ = number
        member.description = description
        return member


@dataclasses.dataclass(frozen=True)
class Spec:
    """One declared field. Its type is that of its default: bool, int, float, str, Vec3 or a Choice."""

    default: Any
    description: str
    unit: Unit
    low: float
    high: float
    section: str  # the sub-panel that draws it
    name: str = ""

    @property
    def label(self) -> str:
        words = self.name.replace("_", " ").title().split()
        special = {"Of": "of", "At": "at", "Rpm": "RPM"}
        return " ".join(special.get(word, word) for word in words)


@dataclass_transform()
def declares_fields(cls: type[T]) -> type[T]:
    """`dataclass`, but its methods are generated for the first instance, and not while Blender starts."""

    def first_init(self: Any, *values: Any, **named: Any) -> None:
        whole: Any = dataclasses.dataclass(type(cls.__name__, (cls,), {"__doc__": cls.__doc__}))
        for name in ("__init__", "__repr__", "__eq__"):
            setattr(cls, name, vars(whole)[name])
        cls.__init__(self, *values, **named)

    # Without a docstring, `dataclass` spends as long again on making one up.
    for name, value in ("__init__", first_init), ("__hash__", None), ("__doc__", cls.__doc__ or cls.__name__):
        setattr(cls, name, value)
    return dataclasses.dataclass(cls, init=False, repr=False, eq=False)


def field(
    default: T,
    description: str,
    unit: Unit = PLAIN,
    low: float = -math.inf,
    high: float = math.inf,
    section: str = "",
) -> T:
    return dataclasses.field(
        default=default, metadata={"spec": Spec(default, description, unit, low, high, section)}
    )


@dataclasses.dataclass(frozen=True)
class RowsSpec:
    """A field that is a list of rows, such as the points of a curve. Each row is a settings dataclass."""

    row: type
    description: str
    most: int
    section: str
    name: str = ""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").title()


def rows(row: type[T], default: list[Any], description: str, most: int, section: str) -> list[T]:
    return dataclasses.field(
        default_factory=lambda: [_as_row(row, entry, row.__name__) for entry in default],
        metadata={"rows": RowsSpec(row, description, most, section)},
    )


def row_specs(declaration: type) -> tuple[RowsSpec, ...]:
    return _declared(declaration, "rows")


def specs(declaration: type) -> tuple[Spec, ...]:
    """The fields that hold one value. `row_specs` has the others."""
    return _declared(declaration, "spec")


@cache
def _declared(declaration: type, kind: str) -> tuple[Any, ...]:
    return tuple(
        dataclasses.replace(entry.metadata[kind], name=entry.name)
        for entry in dataclasses.fields(declaration)
        if kind in entry.metadata
    )


def _checked_number(spec: Spec, value: Any, where: str, clamped: bool = False) -> float:
    whole = isinstance(spec.default, int)
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        raise SkidpadError(f"{where} must be a {'whole ' * whole}number, not {value!r}")
    number = float(value)
    if clamped and not math.isnan(number):
        number = min(max(number, spec.low), spec.high)
    # Blender stores 32-bit floats, so a value at a limit can come back just beyond it.
    slack = 1e-6 * abs(number)
    if not (math.isfinite(number) and spec.low - slack <= number <= spec.high + slack):
        limits = f"{spec.low:g} to {spec.high:g} {spec.unit.symbol}".strip()
        raise SkidpadError(f"{where} is {number:g}, outside its range of {limits}")
    return int(number) if whole else number


def checked_value(spec: Spec, value: Any, owner: str, clamped: bool = False) -> Any:
    """`value` as the field's own type, or an error naming the owner and the field."""
    if type(value) is type(spec.default) is float and spec.low <= value <= spec.high and math.isfinite(value):
        return value  # the usual case, ahead of the slow tests of abstract types
    if type(value) is type(spec.default) and isinstance(value, (bool, Choice)):
        return value
    where = f"{owner}: {spec.name}"
    if isinstance(spec.default, Choice):
        members = type(spec.default).__members__
        if isinstance(value, str) and value in members:
            return members[value]
        raise SkidpadError(f"{where} must be one of {', '.join(members)}, not {value!r}")
    if isinstance(spec.default, bool):
        if not isinstance(value, bool | np.bool_):
            raise SkidpadError(f"{where} must be True or False, not {value!r}")
        return bool(value)
    if isinstance(spec.default, str):
        if not isinstance(value, str):
            raise SkidpadError(f"{where} must be text, not {value!r}")
        return value
    if isinstance(spec.default, tuple):
        if not hasattr(value, "__len__") or len(value) != len(spec.default):
            raise SkidpadError(f"{where} must be {len(spec.default)} numbers, not {value!r}")
        return tuple(_checked_number(spec, part, where) for part in value)
    return _checked_number(spec, value, where, clamped)


def checked_values(
    declaration: type, values: Mapping[str, Any], owner: str, clamped: bool = False
) -> dict[str, Any]:
    """Some of a declaration's fields, by name."""
    known = {spec.name: spec for spec in specs(declaration)}
    for name in values.keys() - known:
        raise SkidpadError(f"{owner} has no field {name!r}; it takes {', '.join(known)}")
    return {name: checked_value(known[name], value, owner, clamped) for name, value in values.items()}


def checked_index(index: Any, count: int, owner: str, things: str) -> int:
    if isinstance(index, bool) or not isinstance(index, Integral) or not 0 <= int(index) < count:
        listed = f"{things} 0 to {count - 1}" if count else f"no {things}"
        raise SkidpadError(f"{owner} has {listed}, not {index!r}")
    return int(index)


def _as_row(row: type[T], entry: Any, where: str) -> T:
    """A checked row, given as itself, as a dict, as its values in order or as its only value."""
    if isinstance(entry, row):
        return checked(entry, where)
    names = [spec.name for spec in specs(row)]
    if not isinstance(entry, Mapping):
        values = entry if isinstance(entry, list | tuple | np.ndarray) else [entry]
        if len(values) != len(names):
            raise SkidpadError(f"{where} must give {', '.join(names)}, not {entry!r}")
        entry = dict(zip(names, values, strict=True))
    if unknown := entry.keys() - set(names):
        raise SkidpadError(f"{where} has no field {unknown.pop()!r}")
    return checked(row(**entry), where)


def checked_rows(spec: RowsSpec, entries: Any, owner: str) -> list[Any]:
    if not isinstance(entries, list | tuple | np.ndarray) or len(entries) > spec.most:
        raise SkidpadError(f"{owner}: {spec.name} must be a list of at most {spec.most} entries")
    return [_as_row(spec.row, entry, f"{owner}: {spec.name}[{index}]") for index, entry in enumerate(entries)]


def checked(settings: T, owner: str) -> T:
    """A copy with every field checked and of its declared type."""
    values = {s.name: checked_value(s, getattr(settings, s.name), owner) for s in specs(type(settings))}
    values |= {s.name: checked_rows(s, getattr(settings, s.name), owner) for s in row_specs(type(settings))}
    return _replaced(settings, values)


def resized(settings: T, factor: float) -> T:
    """A copy for the same vehicle made `factor` times larger: lengths, masses and forces follow."""
    values: dict[str, Any] = {
        spec.name: [resized(row, factor) for row in getattr(settings, spec.name)]
        for spec in row_specs(type(settings))
    }
    for spec in specs(type(settings)):
        if spec.unit.size_exponent and factor != 1:
            value, gain = getattr(settings, spec.name), factor**spec.unit.size_exponent
            values[spec.name] = tuple(v * gain for v in value) if isinstance(value, tuple) else value * gain
    return _replaced(settings, values)


def _replaced(settings: Any, values: Mapping[str, Any]) -> Any:
    """Several times quicker than `dataclasses.replace`."""
    twin = object.__new__(type(settings))
    vars(twin).update(vars(settings), **values)
    return twin
