"""A tracked vehicle's belt: the order in which it meets the wheels, and its links at rest.

Everything here is in the side view: y runs to the back, and z up. The belt's own direction is that of
driving forwards, which is backwards along the ground and so anticlockwise.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .models import tracked
from .models.mesh import Mesh, Points

FEWEST_LINKS, MOST_LINKS = 12, 400
LINKS_ROUND_A_WHEEL = 14  # of the smaller end wheel, when no length is asked for
DIRECTIONS = 720


class Loop(NamedTuple):
    order: list[int]  # of the wheels, from the first road wheel; one that both runs touch comes twice
    ground_run: float  # m from the first road wheel to the last
    pitch: float  # m from pin to pin
    pins: Points  # (links, 2), evenly round the wheels


class Links(NamedTuple):
    mesh: Mesh  # about x = 0
    number: NDArray[np.int32]  # of each vertex's link
    local: Points  # each vertex in its link's own space


def _taut(centres: Points, radii: Points) -> Points:
    """A string drawn tight round the circles, as a closed line from its front end."""
    angle = np.linspace(-np.pi, np.pi, DIRECTIONS + 1)
    outward = np.c_[np.cos(angle), np.sin(angle)]
    farthest = (outward @ centres.T + radii).argmax(axis=1)
    return centres[farthest] + radii[farthest, None] * outward


def loop(centres: Points, radii: Points, link_length: float = 0.0) -> Loop:
    """The belt round wheels at `centres` (n, 2). `radii` reach its pins."""
    string = _taut(centres, radii)
    lower, upper = string[: DIRECTIONS // 2 + 1], string[: DIRECTIONS // 2 - 1 : -1]
    (y, z), along = centres.T, np.argsort(centres[:, 0], kind="stable")
    # A wheel nearer to a run than this carries it: the ground lifts the one, and the other sags.
    near = 0.6 * np.maximum(radii, 0.5 * radii.max())
    below = z - radii - np.interp(y, *lower.T) < near
    above = np.interp(y, *upper.T) - z - radii < near
    ends = [np.argmin(y - radii), np.argmax(y + radii)]
    below[ends] = above[ends] = True
    order = [*along[below[along]], *along[above[along]][::-1]]
    order = [int(wheel) for at, wheel in enumerate(order) if wheel != order[at - 1]]
    on_ground = along[(below & (z - radii < (z - radii).min() + 0.3 * radii))[along]]
    first = order.index(on_ground[0])

    lengths = np.r_[0, np.cumsum(np.linalg.norm(np.diff(string, axis=0), axis=1))]
    wanted = link_length or 2 * np.pi * radii[ends].min() / LINKS_ROUND_A_WHEEL
    count = int(np.clip(round(lengths[-1] / wanted), FEWEST_LINKS, MOST_LINKS))
    even = lengths[-1] / count
    # The length asked for is kept, for a sprocket's sake, if the upper run can take up what is left over.
    pitch = link_length if abs(link_length - even) < 0.01 * even else even
    pins = np.stack([np.interp(even * np.arange(count), lengths, part) for part in string.T], axis=1)
    return Loop(order[first:] + order[:first], float(np.ptp(y[on_ground])), float(pitch), pins)


def links(belt: Loop, width: float, thickness: float) -> Links:
    """A link between each pin and the next."""
    link, count = tracked.link(belt.pitch, width, thickness), len(belt.pins)
    number = np.repeat(np.arange(count, dtype=np.int32), len(link.vertices))
    local = np.tile(link.vertices, (count, 1))
    pins = belt.pins @ (1, 1j)
    span = np.roll(pins, -1) - pins
    side = (pins + span / 2)[number] + (span / np.abs(span))[number] * (local[:, 1:] @ (1, 1j))
    quads = link.quads + len(link.vertices) * np.arange(count, dtype=np.int32)[:, None, None]
    mesh = Mesh(np.c_[local[:, 0], side.real, side.imag], quads.reshape(-1, 4), np.tile(link.finishes, count))
    return Links(mesh, number, local)
