"""The AI driver's constants and state. Curvatures are as seen from above, positive to the left."""

from typing import Annotated

from ..records import Floats, Slot3
from ..vehicle.settings import AxleSettings
from .settings import AiSettings

RAY_ANGLES = (-16.0, -6.0, 0.0, 6.0, 16.0)  # degrees to the right of the nose
PULL_SAMPLES = 64
NO_STOP = -1.0
Rays = Annotated[Floats, ("f8", (len(RAY_ANGLES),))]


class Mark:
    """A point of the planned line, and the stretch from it to the next."""

    position: Slot3  # on the ground
    normal: Slot3  # of the ground
    grip: float
    tangent: Slot3  # level, unit
    length: float  # level distance to the next
    distance: float  # from the start of the plan
    control: float
    way: float  # 1 nose first, -1 backing
    off_road: float  # the vehicle has left the road when it is this far from the line
    curvature: float
    turning: float  # the curvature that the steering must give; the fixed axles trail the line
    friction: float  # the side force over load that the driver allows itself here
    crest: float  # vertical curvature, positive on a crest
    slope: float  # sine of the climb
    bank: float  # sine of the tilt, positive with the left edge up
    wait: float  # s to stand here, or NO_STOP
    arrive: float  # squared speeds: the most on reaching this mark,
    leave: float  # the most on leaving it,
    expected: float  # and what the vehicle will reach


class DriverModel:
    ai: AiSettings
    first_mark: int
    end_mark: int
    start_mark: int
    starts_far: bool
    first_seen: int  # in the flags of what its rays see: each piece of ground, then each body; -1 for all
    guide: Slot3  # the point that follows the line, in the body's space
    lead: float  # how far that is ahead of the turn centre
    cut: float  # m²; times half a curvature, how far its last trailer runs inside its fixed axles
    length: float  # from the first axle to the last
    half_width: float
    nose: float  # how far ahead of the guide the rays start, and how high
    eye_height: float
    gravity: float
    # What it allows itself, as accelerations over gravity on a surface of grip 1.
    cornering: float
    tipping: float
    traction: float
    stopping: float
    side_friction: float  # of the steered tyres
    peak_side_slip: float
    lead_axle: AxleSettings  # the one that steers most
    scrub: float  # m; times a curvature, the share of the steered tyres' grip that drags fixed axles round
    lever: float  # from the turn centre to the steered axle
    most_throttle: float
    most_brake: float
    # What the vehicle has, as accelerations.
    pull: Annotated[Floats, ("f8", (2, PULL_SAMPLES))]  # full throttle by speed: forward, then reverse
    pull_step: Annotated[Floats, ("f8", (2,))]  # m/s between those samples
    brakes: float
    front_load: float  # the front axles' share of the weight, over their share of the braking,
    front_transfer: float  # and what planned braking adds to that
    hardest_stop: float
    rolling: float
    drag: float
    downforce: float


class DriverState:
    mark: int  # counted from the driver's first
    along: float  # m past that mark
    error: float  # m to the right of the line
    correction: float  # curvature that steers it back
    look_ahead: float
    target_speed: float
    waited: float
    trim: float  # m/s² that it has learnt to add, for losses that the plan leaves out
    joining: bool  # it is still on its way to the start of its plan
    on_line: bool  # it has merged onto its line from where it started
    backing: float  # s for which it still backs away from something
    run_up: float  # s for which it still takes a run at it
    urge: float  # s for which it has been held up
    lost_time: float
    put_back: bool
    rays: Rays  # distance to what each ray found; the ray's length when clear
    obstacle: float  # the nearest of those that is in the way
    # Set by `traffic`, for a driver that minds other vehicles.
    minding: bool
    limit: float  # m/s that the vehicles ahead allow, and the rate at which that falls
    limit_slope: float
    braking: float  # m/s² that it counts on
    shift: float  # m to the right of its line: where it steers to now,
    goal: float  # where it is moving to,
    aside: float  # and where it was at its last look
