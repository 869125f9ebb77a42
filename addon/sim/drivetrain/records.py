"""The drivetrain's constants and state. Speeds are in rad/s."""

from typing import Annotated

from ..records import Floats
from .settings import MAX_CURVE_POINTS, MAX_GEARS

NONE = -1


class EngineModel:
    point_count: int  # 0 under the direct drive
    spins: Annotated[Floats, ("f8", (MAX_CURVE_POINTS + 1,))]  # the curve, which ends at no torque
    torques: Annotated[Floats, ("f8", (MAX_CURVE_POINTS + 1,))]
    peak_torque: float
    idle: float
    bite: float  # the clutch starts to take up here,
    take_up: float  # and is in this much higher
    launch: float  # full throttle moves both up by this, to where a peaky engine pulls
    stall: float
    shift_up: float
    shift_down: float
    has_clutch: bool
    gear_count: int  # 0 with no gearbox
    ratios: Annotated[Floats, ("f8", (MAX_GEARS,))]


class EngineState:
    spin: float
    torque: float  # N·m that it makes, before friction
    gear: int  # 1 is first, 0 neutral, -1 reverse
    ratio: float  # of the gearbox, signed, with the low range
    road_spin: float  # the speed that the road calls for in this gear
    shifts: int
    time_in_gear: float
    shift_left: float  # s
    stalled: bool
    clutch_locked: bool
    # Prepared for the solver.
    free_spin: float  # at the end of the step, with the clutch out
    response: float  # change of speed for a unit impulse
    capacity: float  # impulse that the clutch can carry to the wheels,
    back_capacity: float  # and back to the engine
    asked: float  # impulse that the driver's throttle would give


class PartModel:
    """A vehicle's parts are stored with each before those that it drives."""

    first: int  # the parts that it drives, or NONE
    second: int
    wheel: int
    ratio: float
    is_gearbox: bool
    split: float  # share of the torque for the first
    lock: float  # share of its torque that it can move from one side to the other
    locked: bool
    steers: bool  # it turns its sides at the ratios of the tracks


class PartState:
    """Everything is at the part's input."""

    connected: bool  # some wheel that it leads to is driven
    gearing: float  # its speed over the road speed, without the gearbox
    spin: float
    impulse: float
    transfer: float  # impulse that a differential moves to its first side
    # What it leads to, as a line: spin = free_spin + response * impulse.
    free_spin: float
    response: float
    room: float  # the largest impulse that spins none of its wheels past their grip
    direct: float  # impulse that the direct drive puts on its wheels
