"""What the user asks of a drive."""

from dataclasses import dataclass
from dataclasses import field as plain
from math import radians
from typing import TYPE_CHECKING, Any

from ..fields import ANGLE, PLAIN, SECONDS, SPEED, Choice, Vec3, declares_fields, field
from ..records import Floats

if TYPE_CHECKING:
    from .script import Script

MAX_DIRECTIONS = 200


class DirectionKind(Choice):
    MARK = 0, "Be at a place on a frame"
    JUMP = 1, "Come down on a place, from the ramp or crest before it"
    DRIFT = 2, "Slide through a stretch of the path at an angle"
    BURNOUT = 3, "Stand on the brakes and spin the driven wheels"
    DOUGHNUT = 4, "Spin round on the spot"
    HANDBRAKE_TURN = 5, "Pull the handbrake and swing the tail round"
    J_TURN = 6, "Back up fast, and whip the nose round to face the way that it goes"
    EMERGENCY_STOP = 7, "Stop as short as the brakes allow"
    PARK = 8, "End the drive standing at a pose"


class Arrival(Choice):
    ANY = 0, "Pass at whatever speed is smoothest"
    SPEED = 1, "Pass at a given speed"
    STOP = 2, "Come to a full stop"


class Side(Choice):
    LEFT = 0, "Turn to the left"
    RIGHT = 1, "Turn to the right"


STUNTS = frozenset(DirectionKind) - {
    DirectionKind.MARK,
    DirectionKind.JUMP,
    DirectionKind.DRIFT,
    DirectionKind.PARK,
}


@declares_fields
class DirectionSettings:
    kind: DirectionKind = field(DirectionKind.MARK, "What the vehicle is to do")
    arrival: Arrival = field(Arrival.ANY, "How it passes a mark")
    speed: float = field(12.0, "At a mark, or the least for a handbrake turn or a J-turn", SPEED, 0.1, 400)
    duration: float = field(3.0, "How long it burns its tyres, or stands after a stop", SECONDS, 0, 600)
    drift_angle: float = field(radians(30), "From the nose to the line", ANGLE, radians(10), radians(60))
    turn: float = field(radians(180), "How far a handbrake turn swings", ANGLE, radians(45), radians(360))
    circles: float = field(2.0, "How often a doughnut goes round", PLAIN, 0.5, 100)
    side: Side = field(Side.LEFT, "The way that it turns")
    back_in: bool = field(False, "Drive past, and reverse into the place")
    drive_on: bool = field(True, "Hand back to the driver afterwards; otherwise it stays where it is")


@declares_fields
class Direction(DirectionSettings):
    time: float = 0.0  # s; when it is at a mark, or starts a stunt
    place: Vec3 = (0.0, 0.0, 0.0)  # world metres: a mark, a landing point, a drift's start or a parking place
    end: Vec3 = (0.0, 0.0, 0.0)  # of a drift
    heading: float = 0.0  # of a parking place, in radians about Z; 0 faces -Y
    name: str = "the direction"


@dataclass(eq=False)
class Target:
    """An animation to drive in time."""

    times: Floats  # s, rising
    points: Floats  # (n, 3) world metres
    name: str = "the target"


@dataclass(eq=False)
class Brief:
    """All that one vehicle is asked to do. A target takes the place of its path and of its marks."""

    directions: list[Direction] = plain(default_factory=list)
    target: Target | None = None
    keys: Any = None  # the intent of a keyed vehicle, as `Simulation.run` takes it, to rehearse its stunts
    script: "Script | None" = None  # how to do it; a simulation finds that by rehearsal
