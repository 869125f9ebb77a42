"""How a driver treats the other vehicles, and how a road is filled."""

from ..drivers.settings import DISTANCE
from ..fields import PLAIN, SECONDS, SPEED, Choice, declares_fields, field

MAX_COUNT = 2000


class Manner(Choice):
    ALONE = 0, "Takes no notice of other vehicles, but for what Avoid Obstacles finds"
    TRAFFIC = 1, "Keeps its lane and its distance, gives way, and passes in a free lane"
    RACE = 2, "Follows closely, and passes wherever the road has room"
    CHASE = 3, "Stays on the tail of its quarry"
    AUTOMATIC = 4, "Joins the traffic in a scene that has some, unless it is directed; otherwise drives alone"


@declares_fields
class MannerSettings:
    manner: Manner = field(Manner.AUTOMATIC, "How the AI treats other vehicles")
    time_gap: float = field(1.5, "How long after the vehicle ahead it passes a spot", SECONDS, 0.2, 10)
    least_gap: float = field(2.5, "How far behind a standing vehicle it stops", DISTANCE, 0.05, 100)
    overtake: bool = field(True, "Leave its line to pass slower vehicles")
    lanes_left: int = field(0, "Lanes to the left of its own that it may use in traffic", PLAIN, 0, 16)
    lanes_right: int = field(0, "Lanes to the right of its own that it may use in traffic", PLAIN, 0, 16)
    lane_width: float = field(3.5, "From the middle of one lane to the next", DISTANCE, 0.05, 50)
    oncoming: bool = field(False, "Drive the path from its end to its start")


@declares_fields
class Manners(MannerSettings):
    quarry: str = ""  # the name of the vehicle that it chases


class Formation(Choice):
    TRAFFIC = 0, "Spread along the road in lanes, already moving"
    GRID = 1, "A staggered grid at the start, which races"


@declares_fields
class FillSettings:
    formation: Formation = field(Formation.TRAFFIC, "How the vehicles start and drive")
    count: int = field(20, "How many vehicles; one with its trailers counts once", PLAIN, 1, MAX_COUNT)
    seed: int = field(0, "Each number gives other vehicles, places and speeds", PLAIN, 0, 1e9)
    speed: float = field(14.0, "The average speed that traffic wants to drive at", SPEED, 0.1, 100)
    spread: float = field(0.15, "The most by which a driver's speed or racing pace differs", PLAIN, 0, 0.9)
    lanes: int = field(1, "Lanes in each direction", PLAIN, 1, 16)
    two_way: bool = field(True, "Half of the lanes carry oncoming traffic")
    keep_left: bool = field(False, "Drive on the left")
    lane_width: float = field(0.0, "0 shares out the road's width, or is 3.5 m on a curve", DISTANCE, 0, 50)
    time_gap: float = field(1.5, "Traffic's following distance, as a time", SECONDS, 0.2, 10)
    overtake: bool = field(True, "Pass slower vehicles")
