"""Settings of props and joints."""

import math
from typing import Any

from .. import fields
from ..errors import SkidpadError
from ..fields import (
    ANGLE,
    ANGLE_RATE,
    KILOGRAMS,
    METRES,
    NEWTONS,
    PLAIN,
    SPEED,
    TORQUE,
    Choice,
    Vec3,
    declares_fields,
    field,
)

GROUPS = 32
FULL_GRIP = 0.6  # the friction at which a prop grips a tyre as tarmac does


class PropShape(Choice):
    BOX = 0, "The box around it"
    SPHERE = 1, "A true ball"
    CAPSULE = 2, "A cylinder with round ends"
    CYLINDER = 3, "A true cylinder"
    HULL = 4, "Its convex hull, as if shrink-wrapped"
    HOLLOW = 5, "Its own faces for the props and vehicles on it, like a tipper bed; its hull for the ground"


@declares_fields
class PropSettings:
    shape: PropShape = field(PropShape.BOX, "What it collides as")
    mass: float = field(20.0, "Mass of the whole prop", KILOGRAMS, 1e-4, 1e8)
    friction: float = field(FULL_GRIP, "Friction where it rests or scrapes", PLAIN, 0, 10)
    bounce: float = field(0.1, "Share of its speed that it keeps in a light knock", PLAIN, 0, 1)
    rolling_resistance: float = field(0.03, "Slows it as it rolls, as a share of its weight", PLAIN, 0, 1)
    start_asleep: bool = field(False, "Stay exactly in place until something touches it", section="Start")
    start_velocity: Vec3 = field((0.0, 0.0, 0.0), "In world space", SPEED, -1000, 1000, "Start")
    start_spin: Vec3 = field((0.0, 0.0, 0.0), "About the world's axes", ANGLE_RATE, -1000, 1000, "Start")


class JointKind(Choice):
    HINGE = 0, "Turns about the joint's Z axis"
    SLIDER = 1, "Moves along the joint's Z axis"
    BALL = 2, "Turns every way about the joint"
    FIXED = 3, "Holds the two together"
    SWING_TWIST = 4, "Swings and twists about the joint's Y axis, like a shoulder"


class MotorMode(Choice):
    OFF = 0, "The joint moves freely"
    VELOCITY = 1, "Holds the target velocity"
    POSITION = 2, "Goes to the target position and holds it"


@declares_fields
class JointSettings:
    """A joint as a panel shows it. A slider reads the distances and forces, the others angles and torques."""

    kind: JointKind = field(JointKind.HINGE, "How the two may move against each other")
    collide: bool = field(False, "Let the two joined bodies touch each other")
    use_limits: bool = field(False, "Stop at the limits, which count from the start pose", section="Limits")
    min_angle: float = field(-math.pi / 2, "Lower limit", ANGLE, -1000, 1000, "Limits")
    max_angle: float = field(math.pi / 2, "Upper limit", ANGLE, -1000, 1000, "Limits")
    min_distance: float = field(-1.0, "Lower limit", METRES, -1e4, 1e4, "Limits")
    max_distance: float = field(1.0, "Upper limit", METRES, -1e4, 1e4, "Limits")
    friction_torque: float = field(0.0, "Resists turning while the motor is off", TORQUE, 0, 1e9, "Limits")
    friction_force: float = field(0.0, "Resists sliding while the motor is off", NEWTONS, 0, 1e9, "Limits")


@declares_fields
class MotorSettings:
    """Each of these can be keyed."""

    mode: MotorMode = field(MotorMode.OFF, "What the motor holds")
    target_angle: float = field(0.0, "From the start pose, about the joint's Z axis", ANGLE, -1e5, 1e5)
    target_spin: float = field(0.0, "About the joint's Z axis", ANGLE_RATE, -1000, 1000)
    max_torque: float = field(1000.0, "The motor stalls against more than this", TORQUE, 0, 1e12)
    target_distance: float = field(0.0, "From the start pose, along the joint's Z axis", METRES, -1e4, 1e4)
    target_speed: float = field(0.0, "Along the joint's Z axis", SPEED, -1000, 1000)
    max_force: float = field(1000.0, "The motor stalls against more than this", NEWTONS, 0, 1e12)


WITH_MOTOR = (JointKind.HINGE, JointKind.SLIDER)


def motor_fields(slides: bool) -> tuple[str, str, str]:
    """Those for its position, its velocity and its force."""
    if slides:
        return "target_distance", "target_speed", "max_force"
    return "target_angle", "target_spin", "max_torque"


def checked_motor(kind: JointKind, owner: str, position: Any, velocity: Any, force: Any) -> dict[str, Any]:
    """The mode, and the fields of `MotorSettings` for whatever is not None."""
    if kind not in WITH_MOTOR:
        raise SkidpadError(f"{owner} is neither a hinge nor a slider, and has no motor")
    if position is not None and velocity is not None:
        raise SkidpadError(f"{owner}: a motor holds a position or a velocity, not both")
    given = zip(motor_fields(kind == JointKind.SLIDER), (position, velocity, force), strict=True)
    mode = "POSITION" if position is not None else "OFF" if velocity is None else "VELOCITY"
    values = {name: value for name, value in given if value is not None}
    return fields.checked_values(MotorSettings, {"mode": mode} | values, owner)
