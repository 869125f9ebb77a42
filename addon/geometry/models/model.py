"""A built-in vehicle, in metres in vehicle space."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .mesh import Mesh, Points
from .wheels import WheelStyle

Vec3 = tuple[float, float, float]


class Axle(NamedTuple):
    """A pair of wheels, or with no track a single one."""

    y: float
    track: float  # between the middles of the two tyres
    radius: float
    width: float
    dual: bool = False  # two tyres side by side share the width
    lift: float = 0.0  # off the ground, as a tank's sprocket is

    def hubs(self) -> list[Vec3]:
        sides = (1, -1) if self.track else (0,)
        return [(side * self.track / 2, self.y, self.radius + self.lift) for side in sides]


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


class Anchor(NamedTuple):
    """A point that moves with "Chassis", "Axle 0" (a beam or fork), "Hub 0" or an earlier part."""

    carrier: str
    point: Vec3


class Part(NamedTuple):
    """A piece that moves apart from the body. Its mesh is in vehicle space, as it stands."""

    name: str
    mesh: Mesh | None  # None for a joint between other parts
    origin: Anchor
    tip: Anchor | None = None  # it swings about its origin, and stretches, to keep this point on its carrier
    gearing: float = 0.0  # its turns about X for each of the last wheel's
    orbit: Points | None = None  # (n, 2): the y and z that it moves through in one such turn, not turning
    rider: bool = False


class Belts(NamedTuple):
    thickness: float
    link_length: float


@dataclass(frozen=True)
class Model:
    body: Mesh
    axles: tuple[Axle, ...]
    wheel_style: WheelStyle | tuple[Mesh, ...]  # or each axle's own left wheel
    steering_wheel: SteeringWheel | None
    paint: Vec3  # linear RGB
    rim_colour: Vec3
    suspension: Suspension | None = None
    parts: tuple[Part, ...] = ()
    belts: Belts | None = None
    matt: bool = False  # its paint and rims
    # The controller's fields that are facts of the model, such as its rake or where it tows from.
    controller: dict[str, Any] = field(default_factory=dict)
