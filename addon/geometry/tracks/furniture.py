"""What stands beside a road: walls, guard rails and cones."""

from collections.abc import Iterator

import numpy as np

from ...sim.polylines import lengths
from .quads import RoadMesh, Slot, sheet
from .settings import Barriers

BARRIER_DEPTH = 0.5  # m from its face to its back
_UP = np.array([0.0, 0.0, 1.0])
# Metres out from the face and up from the verge, from the front over the top to the back.
_PROFILES = {
    Barriers.WALL: np.array([(0, -0.15), (0.08, 1), (0.4, 1), (0.48, -0.15)]),
    Barriers.GUARD_RAIL: np.array([(0.07, 0.18), (0, 0.33), (0.07, 0.5), (0, 0.68), (0.07, 0.84)]),
}
# Radius and height, from the bottom.
_POST = np.array([(0.08, -0.3), (0.08, 0.8)])
_CONE = np.array(
    [(0.24, 0), (0.24, 0.04), (0.16, 0.04), (0.115, 0.28), (0.08, 0.47), (0.035, 0.7), (0.002, 0.7)]
)
_CONE_SLOTS = np.array([Slot.CONE] * 3 + [Slot.LINE] + [Slot.CONE] * 2)


def _turned(profile: np.ndarray, sides: int, feet: np.ndarray, slots: np.ndarray | Slot) -> RoadMesh:
    turns = np.linspace(0, 1, sides + 1)
    ring = np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns), 0 * turns], axis=1)
    shape = ring[:, None] * profile[:, :1] + _UP * profile[:, 1:]
    return sheet(feet[:, None, None] + shape, turns[:, None], profile[:, 1], slots, flat=True)


def cones(feet: np.ndarray) -> RoadMesh:
    return _turned(_CONE, 10, feet, _CONE_SLOTS)


def barrier(
    kind: Barriers,
    feet: np.ndarray,
    out: np.ndarray,
    v: np.ndarray,
    kept: np.ndarray,
    posts: np.ndarray,
    left: bool,
) -> Iterator[RoadMesh]:
    """Along (n, 3) `feet`, facing against `out`, between each pair of rows that is `kept`."""
    profile = _PROFILES[kind][:: -1 if left else 1]
    rails = feet + profile[:, :1, None] * out + profile[:, 1:, None] * _UP
    u = np.append(0, lengths(np.diff(profile, axis=0)).cumsum())[:, None] / 10
    yield sheet(rails, u, v, Slot.WALL if kind is Barriers.WALL else Slot.STEEL, True, kept)
    change = np.diff(kept.astype(int), prepend=0, append=0)
    if kind is Barriers.WALL:
        outline = np.array([[0, 1], [3, 2]])
        for rows, corners in ((change > 0, outline), (change < 0, outline[::-1])):
            yield sheet(rails[:, rows][corners].transpose(2, 0, 1, 3), u[corners, 0], 0, Slot.WALL, True)
    else:
        standing = (posts & np.append(kept, False)) | (change != 0)
        yield _turned(_POST, 3, (feet + 0.14 * out)[standing], Slot.STEEL)
