"""What the agents' kernels read and write."""

from typing import Annotated, NamedTuple

from ..records import Floats, Slot3, Table
from .floors import Integers
from .settings import NavigationSettings, OrderKind, OrderSettings

RATE = 30  # ticks in a second
TICK = 1 / RATE
GLANCE = 3  # ticks from one sample of the vehicles and props to the next
CORNERS = 16  # of its path that a walker remembers
FORESIGHT = 200  # glances of a crossing that it checks before it steps out
MOVE_TO, FOLLOW, PATH, WANDER = (int(OrderKind[name]) for name in ("MOVE_TO", "FOLLOW", "PATH", "WANDER"))


class Command:
    settings: OrderSettings
    # What it goes to or after, each -1 if it is not that: a column of `tracks`, a walker, or a footprint.
    track: int
    leader: int
    body: int
    girth: float  # m from the target's middle to its outside
    first_point: int
    end_point: int
    loops: bool


class Footprint:
    """A vehicle or a prop, as an upright box."""

    x: float
    y: float
    cos: float
    sin: float
    half_x: float
    half_y: float
    low: float
    high: float
    stands: bool  # so agents go around it
    drives: bool  # a vehicle, which makes a lane of where it goes
    yields: bool  # its driver stops for agents


class Lane:
    """A disc of road that a vehicle drives over."""

    key: float  # what the table is sorted by
    x: float
    y: float
    cos: float  # of the vehicle's heading, or of the opposite
    sin: float
    radius: float
    level: float


class Walker:
    x: float
    y: float
    level: float  # of the ground that it stands on, or of its feet as it falls
    z: float  # eases after `level`, so that a kerb is no jump
    floor: float  # it falls no lower
    vx: float
    vy: float
    fall: float
    heading: float
    cell: int  # -1 off the mesh
    command: int  # -1 for none
    busy: bool
    lost: bool  # it has no way to its goal
    pushed: bool  # off its path
    goal: Slot3
    home: Slot3
    corners: Annotated[Floats, ("f8", (CORNERS, 2))]
    corner: int  # the next
    corner_count: int
    whole: bool  # the last of them is the goal
    point: int  # the next of a PATH order, or the number of a stroll
    planned: int  # the tick
    nearest: float  # that it has been to its goal
    waited: float  # s since then
    kerbed: float  # s that it has waited to make this crossing
    rank: int  # in `Crowd.by_x`


class Step:
    position: Slot3
    heading: float
    moving: bool
    lost: bool


class Crowd(NamedTuple):
    settings: Table[NavigationSettings]  # one
    gravity: float
    walkers: Table[Walker]
    by_x: Integers  # the walkers from west to east
    commands: Table[Command]
    chosen: Integers  # (ticks, walkers): a command, or -1
    speeds: Floats  # (ticks, walkers)
    points: Floats
    tracks: Floats  # (ticks, tracks, 3)
    footprints: Table[Footprint]  # (glances, bodies)
    lanes: Table[Lane]
    near: Integers  # scratch: a walker's neighbours,
    ahead: Floats  # and (FORESIGHT, 2): where it will be
