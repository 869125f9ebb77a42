"""Finds solid axles: a beam from hub to hub, what is bolted to it, and what links it to the body."""

from functools import partial

import numpy as np

from ..detected import DetectedBeam, DetectedWheel
from .arrays import Floats, Ints, Mask
from .links import find_links
from .view import View

STATIONS = 24


def find_beams(view: View, wheels: list[DetectedWheel]) -> list[DetectedBeam]:
    found = []
    for row in view.axles(wheels):
        if len(row) != 2:
            continue
        left, right = (wheels[index] for index in row)
        hubs, radius = view.local(np.array([left.hub, right.hub])), left.radius
        centre, half = hubs.mean(axis=0), abs(hubs[0, 0] - hubs[1, 0]) / 2
        reach = np.array([half + left.width, 0.65 * radius, 0.75 * radius])
        inside = view.within(centre - reach, centre + reach)
        span = max(half - left.width / 2 - 0.3 * radius, 0.3 * half)  # knuckles and drums fill the rest
        core = _core(view, inside, centre, span, radius)
        if not len(core) or _is_over_a_floor(view, centre, span, radius):
            continue
        slack = 0.1 * radius
        bolted = inside & (_gaps(view.low[core], view.high[core], view.low, view.high) < slack)
        reach = np.array([half, radius, 0.4 * radius])
        rods = view.within(centre - reach, centre + reach) & (view.size[:, 0] > 1.8 * span)  # track rods
        rods &= view.size[:, 1:].max(axis=1) < 0.25 * radius
        carried = np.flatnonzero(bolted | rods | _leaf_springs(view, centre, half, radius))
        found.append((row, view.take(carried), np.flatnonzero(bolted), centre, half, radius))
    beams = []
    for row, selection, members, centre, half, radius in found:  # after all, as a tandem's shaft joins two
        low, high = view.low[members], view.high[members]
        reach = np.array([half, 12 * radius, 4 * radius])
        near = view.within(centre - reach, centre + reach)
        near &= view.reaching(low.min(axis=0) - 0.3 * radius, high.max(axis=0) + radius)
        links = find_links(view, near, partial(_point_gaps, low, high), radius)
        beams.append(DetectedBeam((row[0], row[1]), selection, links))
    return beams


def _core(view: View, inside: Mask, centre: Floats, span: float, radius: float) -> Ints:
    """One piece from hub to hub, or a row of stout ones. Half shafts are thinner, and come in two."""
    low, high = view.low - centre, view.high - centre
    on_axis = inside & (low[:, 1:] < 0.1 * radius).all(axis=1) & (high[:, 1:] > -0.1 * radius).all(axis=1)
    whole = on_axis & (low[:, 0] < -span) & (high[:, 0] > span)
    if whole.any():
        return np.flatnonzero(whole)
    is_centred = np.abs(view.middle - centre)[:, 1:].max(axis=1) < 0.2 * radius
    stout = np.flatnonzero(on_axis & is_centred & (view.size[:, 1:].min(axis=1) > 0.17 * radius))
    stations = np.linspace(-span, span, STATIONS)
    covered = (low[stout, :1] - 0.02 * radius < stations) & (high[stout, :1] + 0.02 * radius > stations)
    return stout if covered.any(axis=0).all() else stout[:0]


def _is_over_a_floor(view: View, centre: Floats, span: float, radius: float) -> bool:
    """A rod that runs through the body only holds a toy's wheels on, and has no room to move."""
    x, y, z = (view.samples - centre).T
    below = (np.abs(x) < span) & (np.abs(y) < radius) & (z < -0.1 * radius)
    below &= view.size[view.owners, 1] > 2 * radius
    below &= view.size[view.owners, 0] > span
    each = view.model.pieces.area[view.free].sum() / len(view.samples)
    return bool(np.count_nonzero(below) * each > 0.4 * 4 * span * radius)


def _leaf_springs(view: View, centre: Floats, half: float, radius: float) -> Mask:
    """Narrow strips that lie across the beam and reach about as far each way."""
    reach = np.array([half, 2.6 * radius, 0.8 * radius])
    leaves = view.within(centre - reach, centre + reach) & (view.size[:, 0] < 0.35 * radius)
    leaves &= np.abs(view.middle[:, 1] - centre[1]) < 0.2 * view.size[:, 1]
    leaves &= (view.low[:, 2] < centre[2] + 0.35 * radius) & (view.size[:, 1] > 3 * view.size[:, 2])
    return leaves & (np.abs(view.middle[:, 0] - centre[0]) > 0.3 * half)


def _gaps(low: Floats, high: Floats, other_low: Floats, other_high: Floats) -> Floats:
    """How far each of the other boxes is from the nearest of these."""
    nearest = np.full(len(other_low), np.inf)
    for index in np.argsort(low[:, 0] - high[:, 0])[:STATIONS]:
        apart = np.maximum(np.maximum(low[index] - other_high, other_low - high[index]), 0)
        nearest = np.minimum(nearest, np.linalg.norm(apart, axis=1))
    return nearest


def _point_gaps(low: Floats, high: Floats, points: Floats) -> Floats:
    return _gaps(low, high, points, points)
