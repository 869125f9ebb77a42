"""A built-in vehicle, in metres in vehicle space."""

from dataclasses import dataclass
from typing import NamedTuple

from .mesh import Mesh
from .wheels import WheelStyle

Vec3 = tuple[float, float, float]


class Axle(NamedTuple):
    """A pair of wheels standing on the ground."""

    y: float
    track: float  # between the middles of the two tyres
    radius: float
    width: float


class SteeringWheel(NamedTuple):
    centre: Vec3
    radius: float
    tilt: float  # degrees that the column rises from level


@dataclass(frozen=True)
class Model:
    body: Mesh
    axles: tuple[Axle, ...]
    wheel_style: WheelStyle
    steering_wheel: SteeringWheel
    paint: Vec3  # linear RGB
    rim_colour: Vec3
