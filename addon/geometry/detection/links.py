"""Finds the springs, dampers, rods and shafts that join a moving part to the body."""

from collections.abc import Callable

import numpy as np

from ..detected import DetectedLink
from .arrays import Floats, Ints, Mask, cylindrical
from .discs import odd_axes
from .view import View

MOST_TRIED = 60  # pieces, largest first


def find_links(view: View, near: Mask, gap: Callable[[Floats], Floats], radius: float) -> list[DetectedLink]:
    """Of the `near` pieces, rods with one end on the moving part. `gap` gives points' distances from it."""
    pieces = view.model.pieces
    chosen = np.flatnonzero(near)
    chosen = chosen[np.argsort(-pieces.area[chosen], kind="stable")[:MOST_TRIED]]
    axes = odd_axes(pieces.spread[chosen])[0] @ view.stance.frame.T
    longest = np.linalg.eigh(pieces.spread[chosen])[1][:, :, 2] @ view.stance.frame.T
    links = []
    for piece, odd, long in zip(chosen, axes, longest, strict=True):
        # A coil may be no taller than it is wide, and a flat rod has no axis of symmetry.
        is_coil = abs(odd[2]) > 0.8 and view.size[piece, 2] > 0.7 * view.size[piece, :2].max()
        axis = odd if is_coil else long
        ends, girth = _rod(view, np.array([piece]), axis)
        length = np.linalg.norm(ends[1] - ends[0])
        is_slim = girth < 0.45 * radius and length > max(0.4 * radius, (1.2 if is_coil else 5) * girth)
        if not view.free[piece] or not is_slim:
            continue
        members = _in_line(view, chosen[view.free[chosen]], ends, girth, radius)
        ends = _rod(view, np.union1d(members, [piece]), axis)[0]
        gaps = gap(ends)
        if gaps.min() < 0.15 * radius + 0.5 * girth and gaps.max() > gaps.min() + 0.3 * radius:
            moving, fixed = view.world(ends[np.argsort(gaps)])
            links.append(DetectedLink(fixed, moving, view.take(np.union1d(members, [piece]))))
    return links


def _rod(view: View, chosen: Ints, axis: Floats) -> tuple[Floats, float]:
    """The two ends of these pieces along an axis, and their radius about it."""
    centre = view.stance.local(view.model.pieces.centre[chosen]).mean(axis=0)
    radial, along = cylindrical(view.points(chosen), centre, axis)
    return centre + np.outer([along.min(), along.max()], axis), float(radial.max())


def _in_line(view: View, chosen: Ints, ends: Floats, girth: float, radius: float) -> Ints:
    """The pieces on a rod's own line that touch it: a damper in its coil, its piston rod, its eyes."""
    length = np.linalg.norm(ends[1] - ends[0])
    centre, axis = ends.mean(axis=0), (ends[1] - ends[0]) / length
    centres = view.stance.local(view.model.pieces.centre[chosen])
    members = []
    for piece in chosen[cylindrical(centres, centre, axis)[0] < 0.5 * girth + 0.01 * radius]:
        radial, along = cylindrical(view.points(np.array([piece])), centre, axis)
        touches = along.min() < 0.55 * length and along.max() > -0.55 * length
        if touches and radial.max() < min(3 * girth, 0.45 * radius):
            members.append(piece)
    return np.array(members, dtype=np.int64)
