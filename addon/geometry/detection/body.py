"""Tells the vehicle's body from the scenery, and describes its shape in the stance's frame."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, Mask, spans
from .model import Model
from .stance import Stance

SAMPLES = 12000


@dataclass
class Body:
    """Coordinates are across, along and up from the ground."""

    pieces: Ints
    low: Floats  # (pieces, 3): the box of each
    high: Floats
    samples: Floats  # points spread evenly over the surface
    sample_triangles: Ints
    bounds: Floats  # (2, 3), wheels included

    @property
    def size(self) -> Floats:
        return self.bounds[1] - self.bounds[0]

    def lengthwise(self, y: Floats) -> Floats:
        """-1 at one end of the vehicle and 1 at the other."""
        return (2 * y - self.bounds[:, 1].sum()) / self.size[1]


def piece_boxes(model: Model, stance: Stance) -> tuple[Floats, Floats]:
    low, high = spans(stance.frame @ model.pieces.points.T, model.pieces.vertex_starts[:-1])
    origin = stance.frame @ stance.origin
    return low.T - origin, high.T - origin


def wheel_bounds(stance: Stance) -> Floats:
    hubs = stance.local(np.array([wheel.centre for wheel in stance.wheels]))
    halves = np.array([(wheel.width / 2, wheel.radius, wheel.radius) for wheel in stance.wheels])
    return np.array([(hubs - halves).min(axis=0), (hubs + halves).max(axis=0)])


def find_scenery(stance: Stance, low: Floats, high: Floats, belts: Mask) -> Mask:
    """Floors, backdrops, and whatever does not touch the vehicle or something that touches it."""
    bounds = _enclosing(wheel_bounds(stance), low[belts], high[belts])
    width, length, _ = bounds[1] - bounds[0]
    radius = min(wheel.radius for wheel in stance.wheels)
    breadth = max(width, 0.4 * length)  # a two-wheeler is wider than its wheels
    size = high - low
    is_floor = (high[:, 2] < 0.15 * radius) & ((size[:, 0] > 0.7 * width) | (low[:, 2] < -1.5 * radius))
    is_backdrop = (size[:, 0] > 3 * breadth) | (size[:, 1] > 4 * length) | (size[:, 2] > 4 * length)
    grounded = low[:, 2] < 0.08 * radius
    is_backdrop |= grounded & (size[:, 0] > 1.6 * breadth)
    is_buried = low[:, 2] < bounds[0, 2] - 0.6 * radius
    is_blade = (low[:, 2] + high[:, 2] > 0) & ((low[:, 1] > bounds[1, 1]) | (high[:, 1] < bounds[0, 1]))
    is_buried &= ~(is_blade & belts.any())  # dug in, beyond the belts
    waiting = ~is_floor & ~is_backdrop & ~is_buried
    # What stands on the ground by itself must reach into the vehicle; the rest may float a little.
    gap = np.where(grounded[:, None], 0, np.array([0.08, 0.15, 0.6]) * breadth)
    near_low, near_high = np.ascontiguousarray((low - gap).T), np.ascontiguousarray((high + gap).T)
    scenery = np.ones(len(low), dtype=bool)
    for _ in range(30):
        joining = waiting & ((near_low <= bounds[1, :, None]) & (near_high >= bounds[0, :, None])).all(axis=0)
        if not joining.any():
            break
        scenery[joining] = waiting[joining] = False
        bounds = _enclosing(bounds, low[joining], high[joining])
    return scenery


def describe(model: Model, stance: Stance, low: Floats, high: Floats, pieces: Ints) -> Body:
    bounds = wheel_bounds(stance) if stance.wheels else np.array([low[pieces[0]], high[pieces[0]]])
    bounds = _enclosing(bounds, low[pieces], high[pieces])
    samples, triangles = model.pieces.scatter(pieces, SAMPLES) if len(pieces) else (low[:0], pieces)
    return Body(pieces, low[pieces], high[pieces], stance.local(samples), triangles, bounds)


def _enclosing(bounds: Floats, low: Floats, high: Floats) -> Floats:
    return np.array([np.r_[bounds[:1], low].min(axis=0), np.r_[bounds[1:], high].max(axis=0)])
