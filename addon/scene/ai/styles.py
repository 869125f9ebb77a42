"""Ways of driving, each of which sets the fields of the AI that have to change together."""

from math import isclose
from typing import Any, NamedTuple

from ...sim import AiSettings


class Style(NamedTuple):
    pace: float
    max_speed: float  # m/s
    corner_speed: float  # m/s
    racing_line: float


STYLES = {
    "CALM": Style(*(getattr(AiSettings, name) for name in Style._fields)),
    "BRISK": Style(0.6, 28, 9, 0.3),
    "RACE": Style(0.9, 90, 30, 1),
}


def has_style(ai: Any, style: str) -> bool:
    return all(
        isclose(getattr(ai, name), value, abs_tol=1e-4) for name, value in STYLES[style]._asdict().items()
    )
