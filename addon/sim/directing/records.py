"""What the director holds while it drives: the script that rehearsal found, and its place in it."""

from enum import IntEnum
from typing import NamedTuple

from ..records import Table
from ..vehicle.settings import Intent

BEAT = 0.05  # s between the rows of a timetable


class Note:
    """How to drive from one point of the planned line to the next."""

    cruise: float  # squared speeds where no timetable holds: at this point,
    cruise_after: float  # and at the next
    pull: float  # m/s²; the most that it speeds up by
    exact: bool  # the speed matters more than the driver's caution, as before a jump
    slide: float  # rad that the nose points to the left of the line
    gear: int  # the lowest in which to slide


class Beat:
    """Where to be at one time."""

    distance: float  # along the plan, counting on from lap to lap
    speed: float
    acceleration: float


class Until(IntEnum):
    TIME = 0
    TURNED = 1
    FASTER = 2
    SLOWER = 3


class Move:
    """One step of a stunt: controls that are held until something happens."""

    start: float  # s; it waits for this time
    end: float  # s by which it is over
    opens: bool  # the stunt proper begins here, and turning is counted from here
    after: bool  # the stunt proper is over
    intent: Intent
    driver_steers: bool
    aim: float  # steer for each radian that is still to turn
    turn: float  # rad to the left
    foresight: float  # s; it counts the turning that this much longer would add
    until: Until
    speed: float  # over the ground for SLOWER; along the nose for FASTER, with the sign of its way
    longest: float  # s


class DirectorModel:
    vehicle: int
    first_note: int  # it has one for each point of its plan, or none if it only does stunts
    end_note: int
    first_beat: int
    end_beat: int
    stays: bool  # at the end of its timetable
    first_move: int
    end_move: int
    lap: float  # m round the plan
    launch: float  # the most throttle from a standstill
    easing: float  # m/s² at which it comes back down to its cruising speed


class DirectorState:
    rolling: bool  # the vehicles have settled, and the shot has begun
    laps: int
    distance: float  # along the plan, counting on from lap to lap
    last_speed: float
    expected: float  # m/s² that the last step's pedals should have given
    loss: float  # m/s² by which they fall short of late
    power: float  # throttle that holds the drift; beyond 1 it needs the boost, and below 0 the brake
    swerve: float  # m/s² to the left, of late
    pulled: float  # s for which the handbrake stays on
    sliding: float  # the side of the drift that it is in, or 0
    move: int
    move_time: float
    turned: float  # rad to the left since the stunt began
    opened: float  # s at which it began,
    closed: float  # and up to which it has gone on
    in_stunt: bool
    steer: float  # of the stunt


class Directors(NamedTuple):
    models: Table[DirectorModel]  # one for each directed vehicle
    notes: Table[Note]
    beats: Table[Beat]
    moves: Table[Move]
