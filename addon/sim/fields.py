"""Declares a field once. Properties, panel rows, kernel records, validation and docs all read it here."""

import dataclasses
import math
from collections.abc import Mapping
from enum import IntEnum
from functools import cache
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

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
    """One declared field. Its type is that of its default: bool, int, float, Vec3 or a Choice."""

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


@cache
def specs(declaration: type) -> tuple[Spec, ...]:
    return tuple(
        dataclasses.replace(entry.metadata["spec"], name=entry.name)
        for entry in dataclasses.fields(declaration)
        if "spec" in entry.metadata
    )


def _checked_number(spec: Spec, value: Any, where: str) -> float:
    whole = isinstance(spec.default, int)
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real):
        raise SkidpadError(f"{where} must be a {'whole ' * whole}number, not {value!r}")
    number = float(value)
    # Blender stores 32-bit floats, so a value at a limit can come back just beyond it.
    slack = 1e-6 * abs(number)
    if not (math.isfinite(number) and spec.low - slack <= number <= spec.high + slack):
        limits = f"{spec.low:g} to {spec.high:g} {spec.unit.symbol}".strip()
        raise SkidpadError(f"{where} is {number:g}, outside its range of {limits}")
    return int(number) if whole else number


def checked_value(spec: Spec, value: Any, owner: str) -> Any:
    """`value` as the field's own type, or an error naming the owner and the field."""
    where = f"{owner}: {spec.name}"
    if isinstance(spec.default, Choice):
        members = type(spec.default).__members__
        if isinstance(value, type(spec.default)):
            return value
        if isinstance(value, str) and value in members:
            return members[value]
        raise SkidpadError(f"{where} must be one of {', '.join(members)}, not {value!r}")
    if isinstance(spec.default, bool):
        if not isinstance(value, bool | np.bool_):
            raise SkidpadError(f"{where} must be True or False, not {value!r}")
        return bool(value)
    if isinstance(spec.default, tuple):
        if not hasattr(value, "__len__") or len(value) != len(spec.default):
            raise SkidpadError(f"{where} must be {len(spec.default)} numbers, not {value!r}")
        return tuple(_checked_number(spec, part, where) for part in value)
    return _checked_number(spec, value, where)


def specs_of(settings: object) -> tuple[Spec, ...]:
    declaration: type = type(settings)
    return specs(declaration)


def checked(settings: T, owner: str) -> T:
    """A copy with every field checked and of its declared type."""
    values = {s.name: checked_value(s, getattr(settings, s.name), owner) for s in specs_of(settings)}
    return _replaced(settings, values)


def resized(settings: T, factor: float) -> T:
    """A copy for the same vehicle made `factor` times larger: lengths, masses and forces follow."""
    values = {}
    for spec in specs_of(settings):
        if spec.unit.size_exponent:
            value, gain = getattr(settings, spec.name), factor**spec.unit.size_exponent
            values[spec.name] = tuple(v * gain for v in value) if isinstance(value, tuple) else value * gain
    return _replaced(settings, values)


def _replaced(settings: Any, values: Mapping[str, Any]) -> Any:
    return dataclasses.replace(settings, **values)
