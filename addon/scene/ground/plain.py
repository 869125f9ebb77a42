"""The floor that characters get in a scene that has no ground."""

import numpy as np

from ...sim.records import Floats

HALF_SIDE = 2000.0  # m


def plain_through(place: Floats) -> Floats:
    """The corners (2, 3, 3) of a level square's two triangles."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * HALF_SIDE
    return (corners + place)[[(0, 1, 2), (0, 2, 3)]]
