"""Vector maths on 3-tuples, which compile to registers. A matrix is a tuple of its three rows."""

import math
from typing import Any

from .fields import Vec3
from .jit import as_float, kernel
from .records import Floats

Mat3 = tuple[Vec3, Vec3, Vec3]
Quat = tuple[float, float, float, float]
ZERO = (0.0, 0.0, 0.0)


@kernel
def load(slot: Any) -> Vec3:
    return slot[0], slot[1], slot[2]


@kernel
def store(slot: Any, value: Vec3) -> None:
    slot[0], slot[1], slot[2] = value


@kernel
def load_row(rows: Any, index: int) -> Vec3:
    return as_float(rows[index, 0]), as_float(rows[index, 1]), as_float(rows[index, 2])


@kernel
def store_row(rows: Floats, index: int, value: Vec3) -> None:
    rows[index, 0], rows[index, 1], rows[index, 2] = value


@kernel
def load_matrix(slot: Floats) -> Mat3:
    return (
        (slot[0, 0], slot[0, 1], slot[0, 2]),
        (slot[1, 0], slot[1, 1], slot[1, 2]),
        (slot[2, 0], slot[2, 1], slot[2, 2]),
    )


@kernel
def store_matrix(slot: Floats, value: Mat3) -> None:
    slot[0, 0], slot[0, 1], slot[0, 2] = value[0]
    slot[1, 0], slot[1, 1], slot[1, 2] = value[1]
    slot[2, 0], slot[2, 1], slot[2, 2] = value[2]


@kernel
def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


@kernel
def add(a: Vec3, b: Vec3) -> Vec3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def sub(a: Vec3, b: Vec3) -> Vec3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def scale(a: Vec3, factor: float) -> Vec3:
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel
def add_scaled(a: Vec3, b: Vec3, factor: float) -> Vec3:
    return a[0] + b[0] * factor, a[1] + b[1] * factor, a[2] + b[2] * factor


@kernel
def product(a: Vec3, b: Vec3) -> Vec3:
    return a[0] * b[0], a[1] * b[1], a[2] * b[2]


@kernel
def absolute(a: Vec3) -> Vec3:
    return abs(a[0]), abs(a[1]), abs(a[2])


@kernel
def dot(a: Vec3, b: Vec3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vec3, b: Vec3) -> Vec3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(a: Vec3) -> float:
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@kernel
def unit(a: Vec3) -> Vec3:
    """`a` at length one; the zero vector stays zero."""
    return scale(a, 1.0 / (length(a) + 1e-300))


@kernel
def times(rows: Mat3, a: Vec3) -> Vec3:
    """Matrix times vector. With a frame's axes as the rows, this takes a world vector into the frame."""
    return dot(rows[0], a), dot(rows[1], a), dot(rows[2], a)


@kernel
def combine(rows: Mat3, a: Vec3) -> Vec3:
    """The rows weighted by `a`. With a frame's axes as the rows, this takes a vector out to the world."""
    return add_scaled(add_scaled(scale(rows[0], a[0]), rows[1], a[1]), rows[2], a[2])


@kernel
def box_reach(axes: Mat3, half_size: Vec3, direction: Vec3) -> float:
    """How far a box extends from its centre along a direction."""
    return dot(absolute(times(axes, direction)), half_size)


@kernel
def axes_of(q: Quat) -> Mat3:
    """The X, Y and Z axes of a unit quaternion's frame."""
    w, x, y, z = q
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)),
        (2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)),
        (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)),
    )


@kernel
def turned(q: Quat, turn: Vec3) -> Quat:
    """A quaternion turned by a small world-space rotation vector."""
    half, axis = scale(turn, 0.5), (q[1], q[2], q[3])
    w = q[0] - dot(half, axis)
    axis = add(add_scaled(axis, half, q[0]), cross(half, axis))
    gain = 1.0 / math.sqrt(w * w + dot(axis, axis))
    return w * gain, axis[0] * gain, axis[1] * gain, axis[2] * gain
