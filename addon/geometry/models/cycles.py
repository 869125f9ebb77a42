"""What the two-wheelers share: round tyres, and the line of the fork."""

import math

import numpy as np

from .mesh import Finish, Mesh
from .model import Axle, Vec3
from .shapes import lathe


def tyre(axle: Axle, rim: float) -> Mesh:
    """Its section is round, so that it meets the road at any lean. `rim` is a radius."""
    crown = min(axle.width / 2, 0.8 * (axle.radius - rim))
    angle = np.linspace(-np.pi / 2, np.pi / 2, 13)
    section = np.c_[axle.width / 2 * np.sin(angle), axle.radius - crown * (1 - np.cos(angle))]
    return lathe([(-0.4 * axle.width, rim), *section, (0.4 * axle.width, rim)], Finish.TYRE, 56)


def ring(half_width: float, inner: float, outer: float, finish: Finish, sides: int = 48) -> Mesh:
    """About the X axis, narrowing towards the inside."""
    edge = [(0.4 * half_width, inner), (half_width, (inner + 3 * outer) / 4), (half_width, outer)]
    return lathe([*edge, *((-x, radius) for x, radius in edge[::-1]), edge[0]], finish, sides)


def up_the_fork(axle: Axle, rake: float, x: float, height: float, behind: float = 0.0) -> Vec3:
    """A point `height` from the front hub, along a line `rake` degrees from upright."""
    sin, cos = math.sin(math.radians(rake)), math.cos(math.radians(rake))
    return x, axle.y + height * sin + behind * cos, axle.radius + height * cos - behind * sin


def steering(axle: Axle, rake: float, offset: float) -> dict[str, float]:
    """The controller's fields for a hub that is `offset` ahead of the steering axis."""
    angle = math.radians(rake)
    return {"rake": angle, "trail": (axle.radius * math.sin(angle) - offset) / math.cos(angle)}
