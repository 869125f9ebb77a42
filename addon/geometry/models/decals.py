"""Lamps, grilles, stripes and shut lines: flat drawings pressed onto a body."""

import numpy as np
from numpy.typing import ArrayLike

from ...sim.polylines import unit
from .mesh import Finish, Mesh, Points, skin
from .shapes import PINHOLE, filleted

# The two axes that a drawing uses, the axis that it is seen along, and the side that it is seen from.
VIEWS = {"front": (0, 2, 1, -1), "back": (0, 2, 1, 1), "side": (1, 2, 0, 1), "top": (0, 1, 2, 1)}
SPACING = 0.06  # m between the points of a drawing, so that it follows the curves under it


def _divided(path: Points) -> Points:
    steps = np.ceil(np.linalg.norm(np.diff(path, axis=0), axis=1) / SPACING)
    marks = np.append(0, np.cumsum(steps))
    return np.stack([np.interp(np.arange(marks[-1] + 1), marks, column) for column in path.T], axis=-1)


class Canvas:
    """A body seen from the front or back (x, z), the left side (y, z) or the top (x, y)."""

    def __init__(self, body: Mesh, view: str) -> None:
        *self.axes, self.sign = VIEWS[view]
        quads = body.vertices[body.quads[body.finishes != Finish.UNDERSIDE]]
        corners = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        facing = self.sign * normals[:, self.axes[2]] > 1e-9
        self.corners, self.normals = corners[facing][..., self.axes], unit(normals[facing])
        self.low, self.high = self.corners[..., :2].min(axis=1), self.corners[..., :2].max(axis=1)

    def _pressed(self, drawing: Points, lift: ArrayLike) -> Points:
        """The points of the body under a drawing, each raised by `lift`."""
        flat = drawing.reshape(-1, 2)
        near = np.flatnonzero(((self.high >= flat.min(axis=0)) & (self.low <= flat.max(axis=0))).all(axis=1))
        u, v, low, high = flat[:, :1], flat[:, 1:], self.low[near].T, self.high[near].T
        point, triangle = np.nonzero((u >= low[0]) & (u <= high[0]) & (v >= low[1]) & (v <= high[1]))
        triangle = near[triangle]
        arms = self.corners[triangle, :, :2] - flat[point, None]
        one, other = arms[:, [1, 2, 0]], arms[:, [2, 0, 1]]
        weights = one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]
        weights /= weights.sum(axis=1, keepdims=True)
        depth = (weights * self.corners[triangle, :, 2]).sum(axis=1)
        hits = np.flatnonzero(weights.min(axis=1) > -1e-9)
        hits = hits[np.argsort(-self.sign * depth[hits])]
        reached, first = np.unique(point[hits], return_index=True)
        chosen = np.full(len(flat), -1)
        chosen[reached] = hits[first]
        # A point drawn past the edge of the body joins the nearest one that is on it.
        missed = np.flatnonzero(chosen < 0)
        apart = np.linalg.norm(flat[missed, None] - flat[reached], axis=-1)
        chosen[missed] = chosen[reached[apart.argmin(axis=1)]]
        points = np.empty((len(flat), 3))
        points[:, self.axes] = np.c_[flat[point[chosen]], depth[chosen]]
        shape = (*drawing.shape[:-1], 3)
        return points.reshape(shape) + self.normals[triangle[chosen]].reshape(shape) * np.asarray(lift)

    def patch(
        self,
        outline: ArrayLike,
        finish: Finish,
        lift: float = 0.005,
        rounding: float = 0.025,
        border: Finish | None = None,
    ) -> Mesh:
        """A raised panel. Its middle must see all of its outline."""
        edge = filleted(outline, rounding, 3, closed=True)
        edge = _divided(np.concatenate([edge, edge[:1]]))[:-1]
        centre, half = (edge.max(axis=0) + edge.min(axis=0)) / 2, np.ptp(edge, axis=0) / 2
        inside = 1 - np.minimum(0.012 / half, 0.3)
        rings = np.linspace(1, PINHOLE, 2 + int(half.max() / 0.1))[:, None] * inside
        shrink = np.concatenate([np.ones((2, 2)), rings])
        lifts = np.r_[-0.002, 0.8 * lift, np.full(len(rings), lift)][:, None, None]
        finishes = np.r_[[border or finish] * 2, [finish] * (len(rings) - 1)][:, None]
        return skin(self._pressed(centre + (edge - centre) * shrink[:, None], lifts), finishes)

    def panel(
        self,
        across: tuple[float, float],
        up: tuple[float, float],
        finish: Finish,
        lift: float = 0.005,
        rounding: float = 0.025,
        border: Finish | None = None,
    ) -> Mesh:
        """A rectangular patch between two values on each of the view's axes."""
        corners = [(across[0], up[0]), (across[1], up[0]), (across[1], up[1]), (across[0], up[1])]
        return self.patch(corners, finish, lift, rounding, border)

    def line(
        self, path: ArrayLike, width: float = 0.008, finish: Finish = Finish.UNDERSIDE, lift: float = 0.002
    ) -> Mesh:
        """A raised strip; by default, the gap between two panels."""
        points = _divided(filleted(path, 0.07, 3))
        sideways = unit(np.gradient(points, axis=0))[:, ::-1] * (1, -1)
        offsets = np.linspace(-width / 2, width / 2, 2 + int(width / SPACING))
        offsets = np.r_[offsets[0], offsets, offsets[-1]]
        lifts = np.r_[-0.002, np.full(len(offsets) - 2, lift), -0.002][:, None, None]
        return skin(self._pressed(points + sideways * offsets[:, None, None], lifts), finish, closed=False)
