"""What a driver knows of the others. Sideways distances are from its planned line, positive to the right."""

from typing import NamedTuple

from ..bodies.records import BodyModel
from ..drivers.records import DriverModel, Mark
from ..records import Floats, Table
from .settings import MannerSettings

NOBODY = -1
MOST_SEEN = 96
SLICES = 56


class Minder:
    """One for each vehicle, since those that mind nobody are still seen."""

    manners: MannerSettings
    head: int  # the vehicle that leads its train; itself unless it is a trailer
    quarry: int
    route: int  # the same for those that drive one road in one direction
    cruise: float  # m/s; its own cap, on a plan that it shares with faster drivers
    nose: float  # m from the middle of its body to the front, and to the end of its last trailer
    tail: float
    half_width: float
    hardest: float  # m/s² that it can brake at
    leans: bool  # a two-wheeler, which needs more room and changes its line slowly
    steers: bool  # whether it may leave its line


class Seen:
    """Another vehicle, or the driver's own."""

    vehicle: int
    along: float  # m along the line, from the driver's mark to its middle
    half_length: float
    aside: float
    left: float  # the strip of road that it takes up, or is moving into
    right: float
    speed: float  # along the line
    parked: bool  # standing, and not in a queue that will move on
    facing: float  # 1 with its nose along the line, and -1 against it


class Slice:
    """A short piece of the road that a driver is about to take."""

    x: float
    y: float
    z: float
    cos: float  # of its heading
    sin: float
    half_width: float


class Approach:
    """A driver's row of slices."""

    count: int
    guessed: bool  # from how it moves, since it follows no line: keys, a take or a script drive it
    start: float  # m from its middle to the first, which is behind it
    pitch: float
    span: float  # m from its middle to the last
    nearest: float  # m from its nose to the first place where it meets another's
    speed: float
    braking: float
    limit: float  # m/s that giving way leaves it


class Road(NamedTuple):
    minders: Table[Minder]
    drivers: Table[DriverModel]
    marks: Table[Mark]
    asides: Floats  # for each mark, how far it is to the right of the road's middle
    shapes: Table[BodyModel]
    walks: Floats  # (times, walkers, 3)
    walk_rate: float  # of those times in a second
    # Scratch, filled at each look.
    seen: Table[Seen]  # the driver's own vehicle, then those near it
    approaches: Table[Approach]
    slices: Table[Slice]  # (vehicles, SLICES)
