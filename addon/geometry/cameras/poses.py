"""What an operator gives back."""

from typing import Any, NamedTuple

import numpy as np

from ...sim.records import Floats
from .samples import components
from .subject import cross, unit

_NUDGE = np.array((1e-11, 2e-11, 3e-11))


class Poses(NamedTuple):
    position: Floats  # in world metres
    orientation: Floats  # quaternions with no flips of sign; a camera looks along its -Z
    cuts: Any  # a count that rises where the camera jumps
    lens: Floats | None = None  # in widths of the sensor, if the operator zooms


def looking(forward: Floats, up: Floats) -> Floats:
    """The orientations of cameras that look along `forward`."""
    # The nudges settle a sight of no length, and one straight along `up`.
    back = unit(_NUDGE - forward)
    right = unit(cross(up, back + _NUDGE))
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = map(components, (right, cross(back, right), back))
    # Each row is the quaternion times one of its own parts. The one with the largest part is the most exact.
    rows = np.array(
        [
            (1 + xx + yy + zz, yz - zy, zx - xz, xy - yx),
            (yz - zy, 1 + xx - yy - zz, xy + yx, zx + xz),
            (zx - xz, xy + yx, 1 - xx + yy - zz, yz + zy),
            (xy - yx, zx + xz, yz + zy, 1 - xx - yy + zz),
        ]
    )
    if rows.ndim == 2:  # of a single sample
        return unit(rows[None, rows.diagonal().argmax()])
    turns = unit(rows[rows.diagonal().argmax(axis=1), :, np.arange(len(back))])
    turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(axis=1) < 0, -1, 1))[:, None]
    return turns
