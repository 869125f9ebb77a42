"""Settings of props and joints."""

from ..fields import Choice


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
