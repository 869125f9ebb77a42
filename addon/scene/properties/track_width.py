"""An axle's Track Width, which is not stored: it is the distance between its hubs."""

import math
from typing import Any

from mathutils import Vector

from .declared import NEXT_TO_NOTHING

LEAST_BEAM = 0.1  # of the way to the nearest hub, for tyres that all but meet
SQUARE = 0.999  # the cosine within which a part's axis counts as lying along the beam


def _wheels_of(axle: Any) -> list[Any]:
    stored = axle.id_data.skidpad
    number = stored.axles[:].index(axle)
    return [wheel for wheel in stored.wheels if wheel.axle == number and wheel.hub]


def track_width(axle: Any) -> float:
    across = [wheel.hub.location.x for wheel in _wheels_of(axle)]
    return max(across) - min(across) if across else 0.0


def set_track_width(axle: Any, width: float) -> None:
    """Each side moves as one, so twin wheels keep their gap. The sides never meet, or they would be lost."""
    wheels, before = _wheels_of(axle), track_width(axle)
    if not (before and math.isfinite(width)):
        return
    middle = min(wheel.hub.location.x for wheel in wheels) + before / 2
    sides = [wheel for wheel in wheels if abs(wheel.hub.location.x - middle) > NEXT_TO_NOTHING / 2]
    if not sides:
        return
    room, reach = min(abs(wheel.hub.location.x - middle) for wheel in sides), _reach(sides, middle)
    for hub in (wheel.hub for wheel in sides):
        hub.location.x += math.copysign(1, hub.location.x - middle) * max(
            (width - before) / 2, NEXT_TO_NOTHING - room
        )
    if axle.carrier:
        _stretch(axle.carrier, _reach(sides, middle) / reach)


def _reach(wheels: list[Any], middle: float) -> float:
    """From the middle to the nearest tyre."""
    offsets = [(abs(wheel.hub.location.x - middle), wheel.width / 2) for wheel in wheels]
    return min(max(offset - half, LEAST_BEAM * offset) for offset, half in offsets)


def _stretch(beam: Any, factor: float) -> None:
    """What rides on it, such as the feet of springs, keeps its share of the way across."""
    for part in (part for part in beam.children if not part.library):
        pose = part.matrix_parent_inverse @ part.matrix_basis
        shift = Vector(((factor - 1) * pose.translation.x, 0, 0))
        part.location += part.matrix_parent_inverse.to_3x3().inverted_safe() @ shift
        for axis, direction in enumerate(pose.to_3x3().col):
            if part.type == "MESH" and abs(direction.x) > SQUARE * direction.length:
                part.scale[axis] *= factor
