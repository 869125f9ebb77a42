"""Ready-made engines and gearboxes. Each is a set of controller fields."""

import dataclasses
from typing import Any, TypeVar

from .. import fields
from ..errors import SkidpadError
from .settings import CurvePoint, DrivetrainSettings

T = TypeVar("T", bound=DrivetrainSettings)


def _engine(
    peak: float, limit: float, idle: float, at_idle: float, *shape: tuple[float, float]
) -> dict[str, Any]:
    """The shape's points are shares of the rev limit and of the peak torque."""
    points = [CurvePoint(idle, at_idle * peak), *(CurvePoint(x * limit, y * peak) for x, y in shape)]
    return {"engine_curve": points, "peak_torque": 0.0, "max_rpm": 0.0, "idle_rpm": idle}


ENGINES = {
    "I4": _engine(400, 7500, 850, 0.15, (0.3, 0.4), (0.7, 1), (1, 1)),
    "I6": _engine(550, 6000, 800, 0.4, (0.25, 0.85), (0.55, 1), (1, 0.85)),
    "V6": _engine(500, 6500, 800, 0.3, (0.35, 0.8), (0.6, 1), (1, 0.75)),
    "V8": _engine(650, 5500, 750, 0.6, (0.2, 1), (1, 0.65)),
    "I4_TURBO": _engine(380, 6800, 800, 0.35, (0.27, 1), (0.7, 1), (1, 0.72)),
    "I6_TURBO_DIESEL": _engine(600, 4200, 700, 0.55, (0.35, 1), (0.65, 1), (1, 0.62)),
    "V6_NATURAL": _engine(450, 6500, 750, 0.45, (0.3, 0.8), (0.65, 1), (1, 0.8)),
    "V8_TURBO_DIESEL": _engine(650, 4400, 650, 0.6, (0.32, 1), (0.7, 1), (1, 0.65)),
    "I4_HIGH_REV": _engine(500, 9000, 1000, 0.25, (0.4, 0.65), (0.8, 1), (1, 0.9)),
}
TRANSMISSIONS = {
    "FOUR_SPEED": {"gears": [4.0, 2.5, 1.7, 1.0], "final_drive": 4.1},
    "FIVE_SPEED": {"gears": [4.0, 2.5, 1.7, 1.2, 0.9], "final_drive": 4.1},
    "SIX_SPEED": {"gears": [4.0, 2.5, 1.7, 1.3, 1.0, 0.8], "final_drive": 3.9},
}


def with_preset(controller: T, name: str) -> T:
    """A copy with the fields of one of `ENGINES` or `TRANSMISSIONS`."""
    presets: dict[str, Any] = ENGINES | TRANSMISSIONS
    if name not in presets:
        raise SkidpadError(f"The preset must be one of {', '.join(presets)}, not {name!r}")
    return fields.checked(dataclasses.replace(controller, **presets[name]), name)
