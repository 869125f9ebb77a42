"""Keeps a camera above the ground and on the vehicle's side of walls and ceilings."""

from typing import Any, NamedTuple

import numpy as np

from ... import sim
from ...sim.ground.rays import cast_rays
from ...sim.records import Floats
from .samples import maths_for, per_row, plain
from .smoothing import Lag
from .subject import UP, cross, norm, unit

SLOPE = 0.3  # the least upward part of the normal of what a camera rises over; anything steeper is a wall
RELEASE = 0.5  # s in which it settles back


class Scenery(NamedTuple):
    ground: sim.Ground | None = None
    floor: float = -np.inf  # the height of the flat floor of a vehicle with no ground

    def cast(self, origins: Floats, spans: Floats) -> tuple[Floats, Floats]:
        """The share of each span that is free, and the upward part of the normal that faces the ray there."""
        if self.ground is None or not self.ground.placements:
            return np.ones(len(origins)), np.zeros(len(origins))
        rays, lengths = np.zeros((len(origins), 8)), norm(spans)
        rays[:, :3], rays[:, 6] = origins, np.maximum(lengths, 1e-9)
        ways = np.divide(spans, rays[:, 6:7], out=rays[:, 3:6])
        if min(lengths.tolist(), default=1) <= 1e-9:
            ways[lengths <= 1e-9] = UP
        hits = cast_rays(self.ground.arrays, rays)
        if min(hits[:, 0].tolist(), default=0) == np.inf:  # as nearly always in a live frame
            return np.ones(len(origins)), np.zeros(len(origins))
        facing = -np.sign((hits[:, 1:4] * ways).sum(axis=1))
        return np.minimum(hits[:, 0] / rays[:, 6], 1), hits[:, 3] * facing

    def shortfall(self, eyes: Floats, points: Floats, clearance: float) -> Floats:
        """How far each point must rise to be clear of the ground. Its eye is a place known to be above it.

        Only a point that the ground hides from its eye looks for a surface overhead: a bridge is no ground.
        """
        count = len(points)
        down = np.zeros(points.shape) - clearance * UP
        free, upward = self.cast(np.concatenate((points, eyes)), np.concatenate((down, points - eyes)))
        rise = clearance * (1 - free[:count])
        if (hidden := ((free[count:] < 1) & (upward[count:] > SLOPE)).nonzero()[0]).size:
            reach = 3 * norm(points - eyes)[hidden]
            above, _ = self.cast(points[hidden], reach[:, None] * UP)
            rise[hidden] = np.where(above < 1, above * reach + clearance, rise[hidden])
        return np.maximum(rise, self.floor + clearance - points[:, 2])


class Boom:
    """Gives way at once, and comes back gently."""

    def __init__(self, scenery: Scenery, clearance: float, girth: float) -> None:
        """Something thinner than `girth`, such as a post, may pass in front of the camera."""
        self._scenery, self._clearance, self._girth = scenery, clearance, girth
        self._rise, self._pull = Lag(RELEASE), Lag(RELEASE)

    def __call__(self, eyes: Floats, wanted: Floats, elapsed: Any) -> Floats:
        scenery, maths = self._scenery, maths_for(elapsed)
        rise = plain(scenery.shortfall(eyes, wanted, self._clearance))
        spans = wanted - eyes + per_row(maths.maximum(rise, self._rise.smoothed(rise, elapsed))) * UP
        # The rays go on past the camera, to keep it off the wall.
        probes = spans + unit(spans) * (self._clearance / 2)
        free, upward = scenery.cast(eyes, probes)
        if (walled := ((free < 1) & (np.abs(upward) <= SLOPE)).nonzero()[0]).size:
            aside = unit(cross(spans[walled], UP)) * self._girth
            beside = [scenery.cast(eyes[walled] + way * aside, probes[walled])[0] for way in (1, -1)]
            free[walled[np.minimum(*beside) == 1]] = 1
        pull = 1 - plain(free)
        points = eyes + spans * per_row(1 - maths.maximum(pull, self._pull.smoothed(pull, elapsed)))
        if (pulled := (norm(eyes + spans - points) > 1e-6).nonzero()[0]).size:
            points[pulled, 2] += scenery.shortfall(eyes[pulled], points[pulled], self._clearance)
        return points
