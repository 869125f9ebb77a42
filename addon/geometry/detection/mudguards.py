"""Finds mudguards that ride on the hub, as on a motorcycle or a cycle-winged car."""

import numpy as np

from .arrays import Ints, cylindrical
from .body import Body
from .discs import Disc
from .model import Model
from .stance import Stance


def find_mudguards(model: Model, stance: Stance, body: Body, wheel: Disc) -> Ints:
    """Pieces that hug the top of the tyre and stand clear of the body, unlike a wheel arch or its trim."""
    hub, radius = stance.local(wheel.centre), wheel.radius
    low, high = body.low - hub, body.high - hub
    reach = np.array([wheel.width / 2 + 0.55 * radius, 1.5 * radius, 1.5 * radius])
    is_over = (low > -reach).all(axis=1) & (high < reach).all(axis=1) & (high[:, 2] > radius)
    is_over &= (low[:, 0] < 0) & (high[:, 0] > 0) & (high[:, 1] - low[:, 1] > 0.8 * radius)
    guards = []
    for piece in body.pieces[is_over][:8]:
        points = model.pieces.points[model.pieces.vertices_of(np.array([piece]))]
        radial = cylindrical(points, wheel.centre, wheel.axis)[0] / radius
        if np.quantile(radial, 0.2) > 0.9 and radial.max() < 1.5:
            guards.append(piece)
    chosen = np.array(guards, dtype=np.int64)
    if not guards:
        return chosen
    offsets = body.samples[~np.isin(body.sample_triangles, model.pieces.triangles_of(chosen))] - hub
    crowding = (np.abs(offsets[:, 0]) < wheel.width / 2 + 0.15 * radius) & (offsets[:, 2] > 0.7 * radius)
    crowding &= np.hypot(offsets[:, 1], offsets[:, 2]) < 1.7 * radius
    own = len(body.samples) - len(offsets)
    return chosen if np.count_nonzero(crowding) <= 0.25 * own else chosen[:0]
