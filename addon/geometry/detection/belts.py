"""Recognises a tracked vehicle by the belts around its wheels."""

import numpy as np

from .arrays import Floats, Mask, cylindrical, families
from .discs import Disc, paired
from .stance import LIFT, Stance

STATIONS = 48


def find_belts(stance: Stance, low: Floats, high: Floats) -> Mask:
    """The pieces that run under the wheels for most of the wheelbase, if both sides have such."""
    hubs = stance.local(np.array([wheel.centre for wheel in stance.wheels]))
    radius = float(np.median([wheel.radius for wheel in stance.wheels]))
    width = max(wheel.width for wheel in stance.wheels)
    belts = np.zeros(len(low), dtype=bool)
    if stance.pairs() < 2:
        return belts
    # A belt spans the wheel's width and little more. A floor spans both sides, and a tread block one wheel.
    offset = np.abs(low[:, 0] + high[:, 0]) / 2 - np.abs(hubs[:, 0]).mean()
    in_lane = (np.abs(offset) < width) & (low[:, 0] * high[:, 0] > 0) & (low[:, 2] > -1.5 * radius)
    under = in_lane & (low[:, 2] < 0.02 * radius) & (high[:, 2] > -0.8 * radius)
    under &= (high[:, 2] > 0.02 * radius) | (high[:, 1] - low[:, 1] < 2 * radius)  # not a road marking
    stations = np.linspace(hubs[:, 1].min(), hubs[:, 1].max(), STATIONS)
    stations = stations[np.abs(stations[:, None] - hubs[:, 1]).min(axis=1) > 0.7 * radius]
    axles = np.sort([hubs[axle, 1].mean() for axle in stance.axles])
    stations = np.r_[stations, (axles[1:] + axles[:-1]) / 2]  # close-set wheels leave no others
    slack = 0.25 * radius  # between links
    for side in (low[:, 0] > 0, low[:, 0] < 0):
        run = np.flatnonzero(under & side)
        run = run[~_within_wheels(low[run], high[run], hubs, stance)]
        covered = (low[run, 1, None] - slack < stations) & (high[run, 1, None] + slack > stations)
        if covered.any(axis=0).mean() < 0.7:
            return np.zeros(len(low), dtype=bool)
        belts[run] = True
    return belts


def whole_belts(area: Floats, low: Floats, high: Floats, runs: Mask, hub_height: float) -> Mask:
    """The bottom runs with the rest of their loops: like links, horns, pins, and a band inside the links."""
    belts = runs.copy()
    for side in (low[:, 0] > 0, high[:, 0] < 0):
        run = runs & side
        inner, outer = low[run, 0].min(), high[run, 0].max()
        width, length = outer - inner, high[run, 1].max() - low[run, 1].min()
        lane = np.flatnonzero(side & (low[:, 0] > inner - 0.1 * width) & (high[:, 0] < outer + 0.1 * width))
        lane = lane[(area[lane] > 0) & (high[lane, 2] > low[run, 2].min())]
        size = high[lane] - low[lane]
        # A link that is bent along a curve changes its area a little, and its place across not at all.
        edges = np.array([low[lane, 0], high[lane, 0]]) / (0.01 * width)
        family = families(np.r_[edges, np.log(area[lane])[None] / 0.2], 1)
        is_low = high[lane, 2] < 0.5 * hub_height
        is_many = np.bincount(family, is_low)[family] >= 12
        belts[lane] |= np.isin(family, family[run[lane] | is_many]) & (size[:, 1] < 0.3 * length)
        is_band = (size[:, 0] > 0.7 * width) & (size[:, 1] > 0.8 * length)
        belts[lane] |= is_band & (low[lane, 2] < 0.15 * hub_height) & (high[lane, 2] > hub_height)
        if not (belts & side & (high[:, 2] > 1.5 * hub_height)).any():  # a loop of unlike strips
            belts[lane] |= np.abs(edges.T - np.array([inner, outer]) / (0.01 * width)).max(axis=1) < 1
    return belts


def _within_wheels(low: Floats, high: Floats, hubs: Floats, stance: Stance) -> Mask:
    """Boxes that are a tyre, or lie under one hub as its tread would."""
    radii = np.array([wheel.radius for wheel in stance.wheels])
    reach = np.where(high[:, 2, None] > hubs[:, 2], 1.3, 0.5) * radii
    return ((low[:, 1, None] > hubs[:, 1] - reach) & (high[:, 1, None] < hubs[:, 1] + reach)).any(axis=1)


def raised_wheels(stance: Stance, discs: list[Disc]) -> list[Disc]:
    """Sprockets, idlers and return rollers: in the road wheels' lanes, and off the ground."""
    lane = np.abs(stance.local(np.array([wheel.centre for wheel in stance.wheels]))[:, 0]).mean()
    radius, width = np.mean([(wheel.radius, wheel.width) for wheel in stance.wheels], axis=0)
    raised: list[Disc] = []
    for disc in discs:
        x, _, z = stance.local(disc.centre)
        is_in_lane = abs(abs(x) - lane) < width and abs(disc.axis @ stance.frame[0]) > 0.98
        if is_in_lane and LIFT * disc.radius < z - disc.radius < 3 * radius and disc.radius > 0.22 * radius:
            twins = [k for k, other in enumerate(raised) if _is_twin(disc, other, width)]
            raised.append(paired(raised.pop(twins[0]), disc) if twins else disc)
    return raised


def _is_twin(disc: Disc, other: Disc, width: float) -> bool:
    """A roller is often two discs, for the belt's guide horns to pass between."""
    radial, along = cylindrical(other.centre, disc.centre, disc.axis)
    return bool(radial < 0.2 * disc.radius and abs(along) < 1.5 * width)
