"""Poses and quaternions as NumPy arrays, for building a model. Each function takes one or many."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..polylines import unit
from ..records import Floats

# Multiplying by a quaternion is multiplying by the matrix of these of its parts, with these signs.
_PARTS = np.array([(0, 1, 2, 3), (1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0)])
_SIGNS = np.array([(1, -1, -1, -1), (1, 1, -1, 1), (1, 1, 1, -1), (1, -1, 1, 1)])


class Frame(NamedTuple):
    position: Any = (0.0, 0.0, 0.0)  # m
    orientation: Any = (1.0, 0.0, 0.0, 0.0)  # quaternion, w first


def inverse(quaternion: ArrayLike) -> Floats:
    return np.asarray(np.multiply(quaternion, (1.0, -1.0, -1.0, -1.0)))


def multiplied(first: ArrayLike, second: ArrayLike) -> Floats:
    as_matrix = np.asarray(first, np.float64)[..., _PARTS] * _SIGNS
    return np.asarray((as_matrix @ np.asarray(second, np.float64)[..., None])[..., 0])


def rotated(quaternion: ArrayLike, vector: ArrayLike) -> Floats:
    turn, points = np.asarray(quaternion, np.float64), np.asarray(vector, np.float64)
    twice = 2 * np.cross(turn[..., 1:], points)
    return np.asarray(points + turn[..., :1] * twice + np.cross(turn[..., 1:], twice))


def axes_from(quaternion: ArrayLike) -> Floats:
    """The frame's X, Y and Z axes as rows."""
    return rotated(np.asarray(quaternion)[..., None, :], np.eye(3))


def quaternion_from(axes: Floats) -> Floats:
    """The inverse of `axes_from`."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = np.moveaxis(axes, (-2, -1), (0, 1))
    # Each row is the quaternion times four of one of its parts. The largest is the most precise.
    rows = np.array(
        [
            [1 + xx + yy + zz, yz - zy, zx - xz, xy - yx],
            [yz - zy, 1 + xx - yy - zz, xy + yx, zx + xz],
            [zx - xz, xy + yx, 1 - xx + yy - zz, yz + zy],
            [xy - yx, zx + xz, yz + zy, 1 - xx - yy + zz],
        ]
    )
    rows = np.moveaxis(rows, (0, 1), (-2, -1))
    best = np.diagonal(rows, axis1=-2, axis2=-1).argmax(axis=-1)
    return unit(np.take_along_axis(rows, best[..., None, None], axis=-2)[..., 0, :])


def without_flips(quaternions: Floats) -> Floats:
    """The same rotations, each on the side of the one before."""
    flips = np.where((quaternions[1:] * quaternions[:-1]).sum(axis=-1) < 0, -1.0, 1.0)
    return np.concatenate([quaternions[:1], quaternions[1:] * np.cumprod(flips, axis=0)[..., None]])


def placed(parent: Frame, child: Frame) -> Frame:
    """A frame given in the parent's space, in the space that the parent is given in."""
    return Frame(
        np.add(parent.position, rotated(parent.orientation, child.position)),
        multiplied(parent.orientation, child.orientation),
    )


def relative(parent: Frame, frame: Frame) -> Frame:
    """The inverse of `placed`: a frame in the parent's space."""
    back = inverse(parent.orientation)
    return Frame(
        rotated(back, np.subtract(frame.position, parent.position)), multiplied(back, frame.orientation)
    )
