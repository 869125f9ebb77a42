"""The AI driver's fields, and the route that it is given."""

from collections.abc import Collection
from dataclasses import dataclass

from numpy.typing import ArrayLike

from ..fields import PLAIN, RATE, SECONDS, SPEED, Choice, Unit, field, rows

MAX_CUES = 1000
DISTANCE = Unit("m")  # along the road, so it does not grow with the vehicle


class EndMode(Choice):
    AUTO = 3, "Loop on a closed path, and stop at the end of an open one"
    LOOP = 0, "Go round again; an open path is joined back to its start"
    STOP = 1, "Stop at the end, or after one lap"
    REVERSE = 2, "Stop at the end, back up to the start, and so on"
    TURN_ROUND = 4, "Turn in a loop beyond each end, and drive back nose first"


class CueKind(Choice):
    SPEED = 0, "From this point on, drive at up to this speed in place of Max Speed"
    STOP = 1, "Stop at this point and wait"


@dataclass
class Cue:
    point: int = field(0, "The index of the path's control point or waypoint", PLAIN, 0, 1e6)
    kind: CueKind = field(CueKind.STOP, "What happens there")
    speed: float = field(8.0, "The speed from there on", SPEED, 0.1, 400)
    wait: float = field(2.0, "How long it stands there", SECONDS, 0, 1e4)


@dataclass
class AiSettings:
    pace: float = field(
        0.2, "0 is a calm commute, 1 the limit of grip, power and brakes", PLAIN, 0, 1, "Driver"
    )
    max_speed: float = field(12.0, "Speed on the straights", SPEED, 0.1, 400, "Driver")
    end_mode: EndMode = field(EndMode.AUTO, "What it does at the end of the path", section="Driver")

    racing_line: float = field(
        0.0, "Share of the road's width that it uses to straighten bends", PLAIN, 0, 1, "Line"
    )
    lane_offset: float = field(0.0, "How far to the right of the path it drives", DISTANCE, -100, 100, "Line")
    backward: bool = field(False, "Back up along the path", section="Line")
    reach_distance: float = field(
        4.0,
        "How near counts as reaching a waypoint, and how far it may round a bend",
        DISTANCE,
        0,
        100,
        "Line",
    )
    smooth_path: bool = field(True, "Join the waypoints with a Catmull-Rom curve", section="Line")
    spacing: float = field(
        3.0, "Between the points that waypoints are smoothed to", DISTANCE, 0.05, 50, "Line"
    )
    return_after: float = field(
        0.0,
        "Time off the road, overturned or stuck before it is put back; 0 is never",
        SECONDS,
        0,
        600,
        "Line",
    )

    corner_speed: float = field(5.0, "Most speed in a bend of 10 m radius or less", SPEED, 0.1, 400, "Speed")
    acceleration: float = field(
        0.5, "Most throttle at the calm pace; Pace raises it", PLAIN, 0.01, 1, "Speed"
    )
    braking: float = field(0.5, "Most brake at the calm pace; Pace raises it", PLAIN, 0.01, 1, "Speed")
    slow_for_crests: bool = field(True, "Keep the wheels on the ground; turn it off to jump", section="Speed")
    cues: list[Cue] = rows(Cue, [], "Speeds and timed stops at points of the path", MAX_CUES, "Speed")

    steer_gain: float = field(0.55, "How sharply it steers back to its line", PLAIN, 0.05, 2, "Controls")
    steer_smooth_speed: float = field(4.0, "How fast that correction builds", RATE, 0.5, 100, "Controls")
    four_wheel_drive: bool = field(True, "Keep the axles whose drive toggles connected", section="Controls")
    low_range: bool = field(False, "Drive in low range", section="Controls")
    handbrake: bool = field(False, "Pull the handbrake into the tightest bends", section="Controls")

    avoid_obstacles: bool = field(False, "Slow for what five rays ahead find in its way", section="Obstacles")
    detect_distance: float = field(20.0, "Length of the rays", DISTANCE, 0.1, 500, "Obstacles")
    stop_distance: float = field(6.0, "How far from an obstacle it stops", DISTANCE, 0, 500, "Obstacles")


@dataclass(eq=False)
class Route:
    """A path as points about a metre apart. `geometry.tracks.Centreline` has the first four members too."""

    points: ArrayLike  # (n, 3) world metres; a closed route does not repeat its first
    closed: bool = False
    width: ArrayLike | None = None  # of the road, at each point
    control: ArrayLike | None = None  # at each point, the fractional index that cues refer to
    name: str = "the path"
    obstacles: Collection[str] | None = (
        None  # names of the placements and vehicles that rays see; None is all
    )
