"""Finds the empty wheel arches of a bare body, as games ship their cars."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, Ints
from .discs import Disc
from .model import Model
from .stance import Stance

SAMPLES = 60_000
STATIONS = 120
SKIN = 0.09  # of the width; a wheel well is deeper than this, and a tucked-in sill is not
LEVELS = np.array([0.3, 0.55, 0.8])  # of an arch's rise, at which its length is taken
FILL = 0.9  # of its arch, by a tyre
CLEARANCE = 0.3  # radii, at least, under the body


class Arch(NamedTuple):
    middle: float
    half_length: float
    top: float
    side: float  # of the skin around it, from the centre line


def wheels_for_arches(model: Model, chosen: Ints, stance: Stance) -> list[Disc]:
    """Four wheels that fill an arch in each half of the body, or none. They have no vertices."""
    samples = stance.local(model.pieces.scatter(chosen, SAMPLES)[0])
    centre = (samples[:, 0].min() + samples[:, 0].max()) / 2
    if np.ptp(samples, axis=0).min() < 0.05 * np.ptp(samples[:, 1]):
        return []
    pair = _arches(np.abs(samples[:, 0] - centre), samples[:, 1], samples[:, 2])
    if len(pair) < 2:
        return []
    radius = FILL * min(min(arch.half_length, 1.15 * arch.top) for arch in pair)
    height = min(min(arch.top for arch in pair) - radius / FILL, (1 - CLEARANCE) * radius)
    width = 0.68 * radius
    places = [(centre + side * (a.side - width / 2), a.middle, height) for a in pair for side in (1, -1)]
    hubs = np.array(places) @ stance.frame + stance.origin
    return [Disc(hub, stance.frame[0], radius, width, 1.0, chosen[:0]) for hub in hubs]


def _arches(side: Floats, y: Floats, z: Floats) -> list[Arch]:
    """Towards each end, where the lower edge of the flank rises above the sill and comes down again."""
    step = np.ptp(y) / STATIONS
    station = np.minimum(((y - y.min()) / step).astype(int), STATIONS - 1)
    flank, hem = np.zeros(STATIONS), np.full(STATIONS, z.max())
    is_low = z < 0.62 * z.max()  # mirrors are above this
    np.maximum.at(flank, station[is_low], side[is_low])
    flank = np.median(np.lib.stride_tricks.sliding_window_view(np.pad(flank, 8, "edge"), 17), axis=1)
    is_skin = side > flank[station] - 2 * SKIN * flank.max()
    np.minimum.at(hem, station[is_skin], z[is_skin])
    sill = np.quantile(hem, 0.25)
    rises, arches = hem - sill, []
    for first, last in np.array([(0.1, 0.4), (0.6, 0.9)]) * STATIONS:
        peak = int(first) + int(np.argmax(rises[int(first) : int(last)]))
        # A raised nose or tail leaves the foot of an arch open, so it is measured at several heights.
        lows = [np.flatnonzero(np.r_[True, rises <= level * rises[peak], True]) - 1 for level in LEVELS]
        starts, ends = np.array([(low[low < peak].max() + 1, low[low > peak].min()) for low in lows]).T
        half_length = float(((ends - starts) / np.sqrt(1 - LEVELS**2)).min() * step / 2)
        is_round = 0.45 * rises[peak] < half_length < 2.2 * rises[peak]
        if is_round and 0.04 < half_length / np.ptp(y) < 0.18 and starts[-1] > 0 and ends[-1] < STATIONS:
            middle = y.min() + step * (starts[-1] + ends[-1]) / 2
            arches.append(Arch(middle, half_length, hem[peak], flank[peak]))
    return arches
