"""A vehicle's and a wheel's constants and state. Vehicle number i is carried by body number i."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from ..drivetrain.records import EngineModel, EngineState
from ..records import Slot3, Slot33
from .settings import ArcadeSettings, AxleSettings, ControllerSettings, Intent, WheelSettings

UPRIGHT, BEAM, BIKE = 0, 1, 2  # how a wheel is linked to its body
NO_TOWER = NO_WHEEL = -1


class RiderModel:
    """A two-wheeler as an inverted pendulum that stands on the centre of its tyres' profile."""

    height: float  # of the centre of mass above that centre
    gyroscopic: float  # m; the height that would resist leaning as much as the spinning wheels do
    roll_gyration: float  # m², squared radius of gyration
    behind: float  # from the centre of mass to the rear axle
    gravity: float
    most_sideways: float  # m/s² at the most lean
    lock: float  # the curvature at full lock
    rake_sine: float
    rake_cosine: float
    frequency: float  # rad/s at which the rider closes an error in lean


class VehicleModel:
    controller: ControllerSettings
    arcade: ArcadeSettings
    engine: EngineModel
    first_part: int
    part_count: int
    wheelbase: float  # from the turn centre to the farthest steered axle
    standing_height: float  # of the centre of mass
    origin: Slot3  # the vehicle's own origin, in its body's space
    first_wheel: int
    wheel_count: int
    drag: float  # deceleration over speed squared, 1/m
    downforce: float
    belted: bool  # it runs on belts, which bear on the ground between its wheels
    linked: bool  # some wheel is on a beam or a fork
    tower: int  # the vehicle that tows it, or NO_TOWER
    rider: RiderModel


class VehicleState:
    source: int  # a ControlSource
    intent: Intent
    engine: EngineState
    grounded_wheels: int
    throttle: float  # as it is applied, signed by the way to go
    brake_time: float  # s for which the brake has been held at a stop
    reverse_selected: bool
    eased_angle: float  # the driver's part of the steering angle
    steer_angle: float  # rad, positive right
    last_velocity: Slot3  # of the tail, for stability
    stabilizing: bool
    traction_limited: bool
    connected: bool  # the shafts have been connected,
    two_wheel_drive: bool  # and for this intent
    braking: float  # the brake as it is applied, which a trailer follows
    parked: bool
    left_ratio: float  # of the tracks, with the steering
    right_ratio: float
    balancing: float  # the curvature that the rider steers, 1/m, positive right
    spare_grip: float  # the share of the pedals that the lean leaves
    last_speed: float
    thrown: bool  # the rider has come off
    overturned_time: float
    recover_held: bool
    placings: int  # how often it has been set down, for any reason
    recoveries: int
    last_recover: int  # a RecoverCause
    touching: bool  # its body presses on something
    impacts: int
    impact_speed: float
    impact_left: float  # s until a blow counts as a new impact


class WheelModel:
    tyre: WheelSettings
    axle: AxleSettings
    body: int
    number: int  # its place in a recording
    hub: Slot3  # at ride height, in the body's space
    partner: int  # the wheel across its anti-roll bar; itself when there is none
    front: bool
    driven: bool
    two_wheel_share: float  # of the direct drive's torque in two-wheel drive; 0 if it is not driven then
    handbraked: bool
    corner_inertia: float  # its share of the mass, at its tread
    preload: float  # N on the ground at the ride height
    spring_preload: float  # the part of that along its travel
    coupling: float  # N/m for the difference in travel from its partner: the bar, less what a beam gives
    lift: float  # m from its modelled place down to its ride height
    linkage: int
    half_track: float  # from the middle of its beam to its hub, positive left
    steer_axis: Slot3  # of a fork, and the direction of its travel
    fork_offset: Slot3  # from that axis to the hub
    crown_radius: float
    belt_ends: Annotated[NDArray[np.int64], ("i8", (2,))]  # the wheels that its belt runs to, or NO_WHEEL
    belt_reach: float  # m ahead of its hub or behind it that the belt runs
    camber_slip: float  # side slip that a unit tangent of camber is worth
    hard_stop: float  # m of compression at which the tyre, too, has no more give
    shoulder_radius: float
    # tan(angle) = steer_gain t / (1 + ackermann_gain t), where t is the tangent of the steering angle.
    steer_gain: float
    ackermann_gain: float
    has_own_feel: bool  # its axle lags, holds or reduces the steering angle
    peak_side_slip: float  # tangent of the peak slip angle
    slide_rate: float  # share of the way to a full slide for each peak slip beyond the first
    # Both wheels of an axle are solved from the same velocities, which keeps a symmetric car straight.
    # Overstating each row's response by this factor keeps that stable, and leaves the solution as it is.
    sharing: float
    forward_sharing: float  # a track drives all of its wheels at once
    ends_group: bool


class WheelState:
    compression: float  # m above the ride height
    spin: float  # rad/s
    angle: float
    axle_angle: float  # the steering angle as an axle with its own feel has it
    steer_cos: float  # of its angle to the right
    steer_sin: float
    last_compression: float  # a step ago, for samples between steps
    last_steer_cos: float
    last_steer_sin: float

    # On a beam or a fork: its axes, and its hub at no compression, in the body's space.
    frame: Slot33
    rest: Slot3
    link_force: float  # N that the links add to its load
    camber_speed: float  # m/s to the left at which a leaning tyre rolls with no side force

    # From the controller, in N·m.
    drive_torque: float
    brake_torque: float
    spin_limit: float  # rad/s, signed like the drive
    slip_target: float  # m/s that an aid holds the slip within, signed like the torque; 0 for none
    aid_strength: float
    anti_locking: bool  # the aid is anti-lock, and the drive torque is the brake
    held_back: bool

    # From the ground.
    near_ground: bool
    triangle: int  # of its patch, where it last rested
    ground_compression: float  # at which the tyre just touches
    arm: Slot3  # from the centre of mass to the contact
    normal: Slot3
    forward: Slot3
    left: Slot3
    # At a crawl: what it rests on, and what it rested on before. Each is a point and a normal, in the world.
    face_point: Slot3
    face_normal: Slot3
    former_point: Slot3
    former_normal: Slot3
    changed_at: Slot3  # where its hub was when it changed over
    lean: float  # cosine between the normal and the suspension
    bearing: float  # force along the suspension for a unit load
    grip: float
    rolling_resistance: float
    under: int  # the body that it stands on, or GROUND
    ground_velocity: Slot3  # of that body, at the contact
    ground_give: float  # how much that changes for a unit impulse, at the most
    passed_on: Slot3  # the impulse that it has given that body in this step

    # The tyre's slip at the start of the step.
    road_speed: float
    slip_ratio: float
    side_slip: float  # tangent of the slip angle, positive right
    side_force_ratio: float  # side force over load; it lags

    # Impulses over the step, N·s, kept as the first guess of the next.
    load: float
    forward_impulse: float
    side_impulse: float
    shaft_impulse: float  # N·m·s

    # Prepared for the solver.
    momentum: float  # of the spin, at the start of the step
    spring_offset: float  # the suspension's force at the end of the step is offset + slope * compression
    spring_slope: float
    next_compression: float
    normal_response: float
    forward_response: float
    side_response: float
    forward_compliance: float  # m/s of slip for a force equal to the load
    side_compliance: float
    side_lag: float  # in steps
    forward_limit: float  # over the load
    side_limit: float
    saturation: float
