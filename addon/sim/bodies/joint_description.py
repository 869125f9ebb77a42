"""A joint as the simulator takes it, and the constants that its kernels need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ..errors import SkidpadError
from ..fields import Vec3
from ..polylines import unit
from ..records import Floats, Table, assign, table
from .frames import Frame, axes_from, relative
from .joints import FORCE, ROWS, SLIDE, VELOCITY, JointModel
from .records import GROUND
from .settings import JointKind, MotorMode
from .tracks import CHANNELS, Key, keys_of

WORLD = GROUND  # as a joint's first body


@dataclass
class Motor:
    """Each field is one value, or one for each of `times`."""

    mode: ArrayLike = MotorMode.OFF
    # rad or m. A ball or swing-twist joint takes three angles, about X, Y and Z; see `swing_twist_angles`.
    position: ArrayLike = 0.0
    velocity: ArrayLike = 0.0  # rad/s or m/s, about or along Z
    max_force: ArrayLike = 1e12  # N·m or N
    times: ArrayLike = 0.0  # s
    stiffness: float = 60.0  # 1/s: it closes on a position at this times the distance left
    max_speed: float = math.inf  # on the way to a position
    # m along the first frame's axes, at which a joint that only turns holds the second, whatever the mode.
    slide: ArrayLike = (0.0, 0.0, 0.0)


@dataclass
class Joint:
    """Holds a frame on the second body to a frame on the first. Its angles are 0 where the two agree.

    A hinge turns about Z and a slider moves along Z. A ball's angles are yaw about the first's Z, then pitch
    about X (within 85°), then roll about the second's Y. A swing-twist joint swings its Y axis about X and
    Z, and twists about it.
    """

    kind: JointKind
    first: int  # a body: vehicles are numbered first, then props. Or WORLD
    second: int
    first_frame: Frame = field(default_factory=Frame)  # in the vehicle's or prop's own space
    second_frame: Frame = field(default_factory=Frame)
    # Limits about X, Y and Z. A hinge or slider reads Z alone. Equal ones lock the axis.
    low: Vec3 = (-math.inf, -math.inf, -math.inf)
    high: Vec3 = (math.inf, math.inf, math.inf)
    motor: Motor = field(default_factory=Motor)
    friction: float = 0.0  # N·m or N, while the motor is off
    collide: bool = False  # whether the two bodies touch each other
    name: str = "Joint"
    # m. Above 0 the frames can part, and the motor pulls them together with its torque over this length.
    tether: float = 0.0
    damping: float = 0.0  # adds to the friction, for each rad/s or m/s
    is_limb: bool = False  # the second grows out of the first, so no ground can lie between them


def swing_twist_angles(orientation: ArrayLike) -> Floats:
    """The angles about X, Y and Z that a swing-twist joint reads for its second frame in its first."""
    x, y, z = np.moveaxis(axes_from(orientation), -2, 0)
    twist = np.arctan2(z[..., 0] - x[..., 2], x[..., 0] + z[..., 2])
    swings = 2 * np.arctan2(y[..., 2], 1 + y[..., 1]), 2 * np.arctan2(-y[..., 0], 1 + y[..., 1])
    return np.stack([swings[0], twist, swings[1]], axis=-1)


def build_joints(
    joints: Sequence[Joint], centres: Sequence[Frame]
) -> tuple[Table[JointModel], list[Table[Key]]]:
    """The records and each motor's track. `centres` holds each body's frame in its owner's space."""
    records = table(JointModel, len(joints))
    for index, joint in enumerate(joints):
        _check(joint, len(centres))
        low, high = np.zeros(ROWS), np.zeros(ROWS)
        free = {JointKind.HINGE: [5], JointKind.SLIDER: [2], JointKind.FIXED: []}.get(joint.kind, [3, 4, 5])
        for number in free:
            low[number], high[number] = joint.low[number % 3], joint.high[number % 3]
        if joint.tether:
            low[:3], high[:3] = -math.inf, math.inf
        record = records[index : index + 1]
        for side, body, frame in (
            ("first", joint.first, joint.first_frame),
            ("second", joint.second, joint.second_frame),
        ):
            own = Frame(frame.position, unit(frame.orientation))
            own = own if body == WORLD else relative(centres[body], own)
            record[side], record[f"{side}_anchor"] = body, own.position
            record[f"{side}_axes"] = axes_from(own.orientation)
        assign(
            record,
            kind=joint.kind,
            low=low,
            high=high,
            order=np.argsort(low != high, kind="stable"),
            lock_count=(low == high).sum(),
            friction=joint.friction,
            damping=joint.damping,
            stiffness=joint.motor.stiffness,
            max_speed=joint.motor.max_speed,
            lever=joint.tether or 1.0,
            is_limb=joint.is_limb,
            slides=np.any(joint.motor.slide),
        )
    return records, [motor_keys(joint) for joint in joints]


def _check(joint: Joint, count: int) -> None:
    if not (WORLD <= joint.first < count and 0 <= joint.second < count) or joint.first == joint.second:
        raise SkidpadError(
            f"{joint.name} must join two different bodies, not {joint.first} and {joint.second}"
        )
    for frame in (joint.first_frame, joint.second_frame):
        if not np.isfinite(np.append(*frame)).all() or not np.any(frame.orientation):
            raise SkidpadError(f"{joint.name} is not at a finite position and rotation")
    if not np.less_equal(joint.low, joint.high).all():
        raise SkidpadError(f"{joint.name}: its lower limit is above its upper limit")
    motor = joint.motor
    amounts = joint.friction, joint.damping, joint.tether, motor.stiffness, motor.max_speed
    if not np.min([*amounts, np.min(motor.max_force)]) >= 0:
        raise SkidpadError(
            f"{joint.name}: friction, damping, tether, stiffness, top speed and force must not be negative"
        )


def motor_keys(joint: Joint) -> Table[Key]:
    motor, values = joint.motor, np.zeros((np.size(joint.motor.times), CHANNELS))
    position = np.asarray(motor.position, np.float64)
    three = joint.kind in (JointKind.BALL, JointKind.SWING_TWIST)
    try:
        values[:, :3] = position if three else position[..., None]
        values[:, VELOCITY], values[:, FORCE] = motor.velocity, motor.max_force
        values[:, SLIDE:] = motor.slide
    except ValueError:
        raise SkidpadError(f"{joint.name}: its motor needs one sample for each of its times") from None
    return keys_of(motor.times, motor.mode, values, joint.name)
