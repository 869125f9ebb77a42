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
    dual: bool = False  # two tyres side by side share the width


class SteeringWheel(NamedTuple):
    centre: Vec3
    radius: float
    tilt: float  # degrees that the column rises from level


class Suspension(NamedTuple):
    """An arm and a coilover in plain view at each wheel. Points are (x, z) on the left, in line with it."""

    pivot: tuple[float, float]  # of the arm
    tower: tuple[float, float]  # the top of the coilover
    foot: float  # where the coilover stands on the arm, as a share of its length
    gauge: float  # radius of the arm's tubes


@dataclass(frozen=True)
class Model:
    body: Mesh
    axles: tuple[Axle, ...]
    wheel_style: WheelStyle
    steering_wheel: SteeringWheel
    paint: Vec3  # linear RGB
    rim_colour: Vec3
    suspension: Suspension | None = None
