"""What vehicle detection takes and gives."""

from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from numpy.typing import NDArray

# Which vertices of which parts: index of the part -> its vertex indices, or None for the whole part.
Selection = dict[int, NDArray[np.int32] | None]


@dataclass
class Part:
    """One mesh of the model, as it is seen: modifiers applied, in world space and Blender units."""

    name: str
    vertices: NDArray[np.float64]  # (n, 3)
    triangles: NDArray[np.int32]  # (m, 3)
    material_names: list[str] = field(default_factory=list)
    material_index: NDArray[np.int32] | None = None  # (m,)
    material_colours: list[tuple[float, float, float]] = field(default_factory=list)  # linear; may be empty


class Layout(Enum):
    WHEELED = "wheeled"
    TRACKED = "tracked"
    TWO_WHEELER = "two-wheeler"
    TRAILER = "trailer"


@dataclass
class DetectedWheel:
    """Positions and sizes are in the parts' own space and units."""

    hub: NDArray[np.float64]
    axis: NDArray[np.float64]  # unit, as modelled, pointing to the vehicle's left
    radius: float
    width: float
    spinning: Selection  # tyres, rims, discs, nuts
    carried: Selection  # calipers and mudguards: they steer and bounce, and never spin


@dataclass
class DetectedSteeringWheel:
    centre: NDArray[np.float64]
    axis: NDArray[np.float64]  # unit, along the column, pointing at the driver
    turning: Selection


@dataclass
class DetectedBelts:
    static: Selection  # the modelled belts of both sides
    gauge: float  # between their middles
    width: float
    thickness: float  # from the bottom of the road wheels to the ground


@dataclass
class DetectedLink:
    """A spring, damper, rod or shaft between the body and something that moves."""

    fixed: NDArray[np.float64]
    moving: NDArray[np.float64]
    stretching: Selection


@dataclass
class DetectedBeam:
    wheels: tuple[int, int]
    carried: Selection
    links: list[DetectedLink]


@dataclass
class DetectedFork:
    head: NDArray[np.float64]  # on the steering axis
    axis: NDArray[np.float64]  # unit, upwards
    steer: float  # radians about the axis, as modelled
    turning: Selection  # legs, yokes, handlebars, lamp


@dataclass
class DetectedSwingArm:
    pivot: NDArray[np.float64]
    swinging: Selection
    links: list[DetectedLink]


@dataclass
class DetectedCoupling:
    point: NDArray[np.float64]
    is_fifth_wheel: bool  # else a ball


@dataclass
class DetectedTrailer:
    """A unit that the one before it tows. It holds all that is behind its coupling, later trailers too."""

    first_wheel: int
    body: Selection
    coupling: DetectedCoupling
    shared: Selection  # rails or a drawbar that run through both units, and must be cut
    parting: NDArray[np.float64]  # where to cut them


@dataclass
class Detection:
    up: NDArray[np.float64]
    forward: NDArray[np.float64]
    metres_per_unit: float  # of the parts' space, to make the model a plausible size
    unit_name: str  # "" when the size is kept, else "centimetres", "inches", "arbitrary units", ...
    layout: Layout
    wheels: list[DetectedWheel]  # front to back, left before right; empty when none is found
    steering_wheel: DetectedSteeringWheel | None
    scenery: Selection  # came with the model and is no part of the vehicle
    idlers: list[DetectedWheel] = field(default_factory=list)  # a tank's raised end wheels
    # What each cue says for `forward` (positive) or against it, as log odds. A sum under 1 is a guess.
    forward_cues: dict[str, float] = field(default_factory=dict)
    belts: DetectedBelts | None = None
    beams: list[DetectedBeam] = field(default_factory=list)
    fork: DetectedFork | None = None
    swing_arm: DetectedSwingArm | None = None
    is_bicycle: bool = False
    coupling: DetectedCoupling | None = None  # of a trailer that came alone
    trailers: list[DetectedTrailer] = field(default_factory=list)
    arches: list[DetectedWheel] = field(default_factory=list)  # of a bare body: wheels that would fill them
