"""What a driver knows of the others. Sideways distances are from its planned line, positive to the right."""

from .settings import MannerSettings

NOBODY = -1
MOST_SEEN = 96


class Minder:
    """One for each vehicle, since those that mind nobody are still seen."""

    manners: MannerSettings
    head: int  # the vehicle that leads its train; itself unless it is a trailer
    quarry: int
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
