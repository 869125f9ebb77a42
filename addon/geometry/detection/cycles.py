"""Tells a bicycle from a motorcycle, and finds a motorcycle's swing arm."""

import numpy as np

from ...sim.polylines import unit
from ..detected import DetectedSwingArm, DetectedWheel
from .arrays import Floats, cylindrical
from .links import find_links
from .view import View

CELLS = 10


def is_bicycle(view: View, front: DetectedWheel, rear: DetectedWheel) -> bool:
    """Thin tyres, and daylight where an engine would be."""
    if max(front.width, rear.width) > 0.36 * rear.radius:
        return False
    ahead, behind = view.local(np.array([front.hub, rear.hub]))[:, 1]
    bay = [
        (ahead + 0.3 * (behind - ahead), ahead + 0.65 * (behind - ahead)),
        rear.radius * np.array([0.8, 1.9]),
    ]
    central = (view.low[:, 0] < 0) & (view.high[:, 0] > 0)  # a rider's legs are to the sides
    _, y, z = view.samples[central[view.owners]].T
    filled = np.histogram2d(y, z, CELLS, bay)[0] > 0
    return bool(filled.mean() < 0.6)


def find_swing_arm(view: View, front: DetectedWheel, rear: DetectedWheel) -> DetectedSwingArm | None:
    """Low pieces that end at the rear hub and reach ahead of the tyre, with the chain between their ends."""
    hub, radius = view.local(rear.hub), rear.radius
    wheelbase, side = hub[1] - view.local(front.hub)[1], rear.width / 2 + 0.55 * radius
    inside = view.within(
        hub - (side, 0.6 * wheelbase, 0.6 * radius), hub + np.array([side, 0.55 * radius, 0.95 * radius])
    )
    arms = []
    for piece in np.flatnonzero(inside & (view.low[:, 1] < hub[1] - radius) & (view.high[:, 1] > hub[1]))[
        :20
    ]:
        offsets = view.scatter(np.array([piece]), 400) - hub
        at_hub = offsets[np.abs(offsets[:, 1]) < 0.15 * radius, 2]
        if len(at_hub) and at_hub.min() < 0.05 * radius and at_hub.max() > -0.05 * radius:
            arms.append(piece)
    if not arms:
        return None
    points = view.points(np.array([max(arms, key=view.model.pieces.area.__getitem__)]))
    nose = points[points[:, 1] < points[:, 1].min() + 0.25 * radius]
    pivot = np.array([hub[0], nose[:, 1].min() + 0.08 * radius, (nose[:, 2].min() + nose[:, 2].max()) / 2])
    low, high = view.low[arms].min(axis=0), view.high[arms].max(axis=0)
    swinging = view.take(np.flatnonzero(view.within(low - 0.08 * radius, high + 0.08 * radius)))

    def gap(ends: Floats) -> Floats:
        flat = ends * (0, 1, 1) + (hub[0], 0, 0)
        radial, along = cylindrical(flat, pivot, unit(hub - pivot))
        return np.where(along > 0.2 * radius, np.maximum(radial - 0.15 * radius, 0), radius + radial)

    near = view.within(
        low - (0.3 * radius, 0.5 * radius, 0.2 * radius), high + np.array([0.3, 0, 2]) * radius
    )
    near &= view.size[:, 2] > 0.5 * view.size[:, 1]  # dampers stand up, and silencers lie down
    return DetectedSwingArm(view.world(pivot), swinging, find_links(view, near, gap, radius))
