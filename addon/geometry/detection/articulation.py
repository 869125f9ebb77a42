"""Parts a model into a tractor and the trailers that it tows."""

from typing import NamedTuple

import numpy as np

from ..detected import DetectedCoupling, DetectedTrailer, DetectedWheel
from .arrays import Floats, Mask
from .view import View

TANDEM = 3.6  # radii; axles closer than this belong together
DECKS = np.arange(1.7, 3.7, 0.05)  # radii; heights at which a fifth wheel is sought
NECK = 0.25  # a drawbar's share of the vehicle's width


class Joint(NamedTuple):
    towed: Mask  # of pieces
    shared: Mask
    coupling: Floats
    parting: float
    is_fifth_wheel: bool


def find_trailers(view: View, wheels: list[DetectedWheel]) -> list[DetectedTrailer]:
    rows = view.axles(wheels)
    places = [float(view.local(wheels[row[0]].hub)[1]) for row in rows]
    radius = float(np.median([wheel.radius for wheel in wheels]))
    half_width = max(abs(view.local(wheel.hub)[0]) + wheel.width / 2 for wheel in wheels)
    trailers: list[DetectedTrailer] = []
    rest, first = view.free.copy(), 0
    for last in range(len(rows) - 1):
        own, behind = np.array(places[first : last + 1]), places[last + 1]
        stands = bool(trailers) or own[-1] - own[0] > 4.5 * radius
        if not stands or behind - own[-1] < 4.5 * radius:
            continue
        ahead = view.local(trailers[-1].coupling.point)[1] if trailers else own[0]
        joint = _drawbar(view, rest, own[-1], behind, radius, half_width)
        joint = joint or _fifth_wheel(view, rest, ahead, own, behind, radius)
        if joint:
            trailers.append(
                DetectedTrailer(
                    rows[last + 1][0],
                    view.selection(np.flatnonzero(joint.towed)),
                    DetectedCoupling(view.world(joint.coupling), joint.is_fifth_wheel),
                    view.selection(np.flatnonzero(joint.shared)),
                    view.world(np.array([0, joint.parting, 0])),
                )
            )
            rest, first = joint.towed | joint.shared, last + 1
    return trailers


def _drawbar(view: View, rest: Mask, last: float, behind: float, radius: float, half: float) -> Joint | None:
    """Between the two axles, a stretch where there is only something narrow and low."""
    x, y, z = view.samples[rest[view.owners]].T
    stations = np.arange(last + radius, behind - radius, 0.1 * radius)
    bulk = y[(np.abs(x) > NECK * half) | (z > 3.5 * radius)]
    clear = np.histogram(bulk, stations)[0] == 0
    clear = np.convolve(clear, np.ones(4), "valid") == 4
    if not clear.any():
        return None
    start = stations[np.argmax(clear)]
    end = stations[np.argmax(clear) + np.argmin(np.r_[clear[np.argmax(clear) :], False]) + 3]
    bars = rest & (view.low[:, 1] < end) & (view.high[:, 1] > start)
    along = np.linspace(start, end, 12)
    slack = 0.3 * radius
    if not ((view.low[bars, 1:2] - slack < along) & (view.high[bars, 1:2] + slack > along)).any(axis=0).all():
        return None  # two vehicles in a queue
    if np.count_nonzero(y > end) < 0.03 * len(y):
        return None
    tip = view.low[bars & (view.high[:, 1] > end) & (view.low[:, 1] > last), 1].min(initial=np.inf)
    at = min(tip + 0.15 * radius, start + 0.6 * radius, end)
    close = view.scatter(np.flatnonzero(bars), 4000)
    close = close[np.abs(close[:, 0]) < NECK * half]
    if not len(close):
        return None
    height = np.median(close[np.argsort(np.abs(close[:, 1] - max(at, start + 0.2 * radius)))[:8], 2])
    shared = rest & (view.low[:, 1] < last) & (view.high[:, 1] > end + radius)
    return Joint(rest & ~shared & (view.middle[:, 1] > at), shared, np.array([0, at, height]), at, False)


def _fifth_wheel(
    view: View, rest: Mask, ahead: float, own: Floats, behind: float, radius: float
) -> Joint | None:
    """The cut that parts fewest pieces: down behind the cab, back over the drive axles, and down again."""
    driven = own[own > own[-1] - 1.6 * TANDEM * radius]
    driven = driven[driven > ahead + 4 * radius] if driven[-1] > ahead + 4 * radius else driven[-1:]
    seat, tail = float(driven.mean()), own[-1] + 1.5 * radius
    if behind - seat < 0.7 * (seat - ahead):
        return None
    kept = rest[view.owners]
    (_, y, z), (names, owners) = view.samples[kept].T, np.unique(view.owners[kept], return_inverse=True)
    totals = np.bincount(owners)
    through = rest & (view.low[:, 1] < own[-1] - radius) & (view.high[:, 1] > behind - radius)
    noses = np.arange(max(ahead, seat - 7 * radius), seat - 0.8 * radius, 0.05 * radius)
    x = view.samples[kept, 0]
    bulk = names[np.bincount(owners, (np.abs(x) < radius) & (z > DECKS[-1] * radius)) > 0]
    bulk = bulk[view.size[bulk, 0] > 0.8 * radius]  # hoses and exhaust stacks stand in the gap
    noses = noses[~((view.low[bulk, 1:2] < noses) & (view.high[bulk, 1:2] > noses)).any(axis=0)][::-1]
    best = (np.inf, 0.0, 0.0)
    over = rest & (view.low[:, 1] < seat) & (view.high[:, 1] > tail)
    floors = view.low[over, 2] / radius - 0.002  # a fifth wheel may leave less room under one than a step
    floors = np.unique(floors[(floors > DECKS[0]) & (floors < DECKS[-1])])[:8]
    for deck in np.r_[DECKS, floors] * radius:
        rails = (through & (view.high[:, 2] < deck))[names]
        for nose in noses[:: len(noses) // 12 + 1]:
            towed = np.bincount(owners, ((y > nose) & (z > deck)) | (y > tail))
            parted = np.minimum(towed, totals - towed)[~rails].sum() + 0.1 * totals[rails].sum()
            best = min(best, (parted - 10 * deck / radius, -deck, -nose))  # a kingpin alone does not lower it
    cost, deck, nose = best[0], -best[1], -best[2]
    overhead = np.count_nonzero((y > nose) & (y < tail) & (z > deck))
    if cost > 0.025 * len(y) or overhead < 0.02 * len(y):
        return None
    shared = through & (view.high[:, 2] < deck)
    towed = rest & (((view.middle[:, 1] > nose) & (view.middle[:, 2] > deck)) | (view.middle[:, 1] > tail))
    voted = np.bincount(owners, ((y > nose) & (z > deck)) | (y > tail)) > totals / 2
    towed[names[totals > 8]] = voted[totals > 8]
    size, middle = view.size / radius, view.middle
    plates = rest & (size[:, :2] > 1).all(axis=1) & (size[:, :2] < 3.2).all(axis=1) & (size[:, 2] < 0.8)
    plates &= (np.abs(middle - (0, seat, deck)) < np.array([0.2, 2, 0.6]) * radius).all(axis=1)
    if plates.any():
        plate = np.argmax(plates * view.model.pieces.area)
        seat, deck, towed[plate] = middle[plate, 1], view.high[plate, 2], False
    return Joint(towed & ~shared, shared, np.array([0, seat, deck]), tail, True)
