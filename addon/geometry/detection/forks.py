"""Finds a two-wheeler's steering axis, and all that turns about it."""

from dataclasses import replace

import numpy as np

from ..detected import DetectedFork, DetectedWheel
from .arrays import Floats, Ints, Mask, runs, spans
from .view import View, united

RAKES = np.radians(np.arange(4, 52, 1.5))
OFFSETS = np.arange(-0.15, 0.4, 0.04)  # radii by which the legs pass behind the hub
STATIONS = np.linspace(0.35, 1.7, 16)  # radii up the legs
USUAL_RAKE = np.radians(25)
TURNED = np.sin(np.radians(6))  # a wheel steered by more than this shows the steering axis itself


def find_fork(view: View, front: DetectedWheel, carried: Ints) -> DetectedFork:
    """Also gives the wheel the sliders of a telescopic fork, unless they are among the `carried` pieces."""
    hub, radius = view.local(front.hub), front.radius
    axle = view.stance.frame @ front.axis
    half = front.width / radius / 2
    rakes = RAKES
    if np.hypot(*axle[1:]) > TURNED and 0 < (exact := np.arctan(-axle[2] / (axle[1] or 1e-9))) < RAKES[-1]:
        rakes = np.array([exact])
    legs, pieces = None, view.model.pieces
    is_close = np.linalg.norm(view.stance.local(pieces.centre[carried]) - hub, axis=1) < radius
    carried = carried[is_close & (pieces.size()[carried] > 0.2 * radius)]
    for reach in (0.15, 1.2):  # pieces that come down to the hub, and failing those all about the wheel
        corner = radius * np.array([half + 0.6, reach, reach])
        near = np.r_[carried, np.flatnonzero(view.reaching(hub - corner, hub + corner))]
        if not legs and len(near):
            legs = _legs((view.scatter(near, 20000) - hub) / radius, axle, half, rakes)
    rake, offset = legs or (_towards_the_bars(view, hub, rakes), 0.0)
    frame = _steered_frame(axle, rake)

    chosen = np.flatnonzero(view.free & (view.low[:, 1] < hub[1] + 0.7 * np.ptp(view.samples[:, 1])))
    begins = runs(view.model.pieces.vertex_starts, chosen)[1]
    places = frame @ (view.points(chosen) - hub).T / radius - np.array([[0], [offset], [0]])
    low, high = (ends.T for ends in spans(places, begins)) if len(chosen) else np.empty((2, 0, 3))
    turning = _turning(view, chosen, low, high, half)
    offset += _head_offset(low, high)
    sliders = turning & (high[:, 2] < 1.45) & ((low[:, 2] < 0.4) | (low[:, 1] < -0.3))
    if (turning & ~sliders & (low[:, 2] < 0.95)).any():
        front.carried = united(front.carried, view.take(chosen[sliders]))
        turning &= ~sliders

    axis = frame[2]
    head = hub + radius * (offset * frame[1] + 1.5 * axis)
    steer = float(np.arctan2(np.cross([1, 0, 0], frame[0]) @ axis, frame[0, 0]))
    if abs(steer) > 0.1 and abs(offset - (shown := -hub[0] / radius / frame[1, 0])) < 0.3:
        head += radius * (shown - offset) * frame[1]  # the hub has swung out of the frame's plane by this
    steer *= abs(steer) > np.radians(0.3)
    return DetectedFork(view.world(head), axis @ view.stance.frame, steer, view.take(chosen[turning]))


def straightened(wheel: DetectedWheel, fork: DetectedFork) -> DetectedWheel:
    """The front wheel as it would be with the bars straight."""

    def turned(vector: Floats) -> Floats:
        along = fork.axis * (vector @ fork.axis)
        return (
            along + (vector - along) * np.cos(fork.steer) - np.cross(fork.axis, vector) * np.sin(fork.steer)
        )

    return replace(wheel, hub=fork.head + turned(wheel.hub - fork.head), axis=turned(wheel.axis))


def _steered_frame(axle: Floats, rake: float) -> Floats:
    """Rows: along the front axle, back from the steering axis, and up it."""
    axis = np.array([0, np.sin(rake), np.cos(rake)])
    side = axle - axis * (axle @ axis)
    side /= np.linalg.norm(side)
    return np.array([side, np.cross(axis, side), axis])


def _legs(samples: Floats, axle: Floats, half: float, rakes: Floats) -> tuple[float, float] | None:
    """The rake and offset of the line that has surface all along it, beside the wheel and above it."""
    samples = samples[(np.abs(samples @ axle) < half + 0.6) & (np.linalg.norm(samples, axis=1) < 2)]
    best = (0.0, 0.0, 0.0)
    for rake in rakes:
        _, back, up = _steered_frame(axle, rake) @ samples.T
        counts = np.histogramdd(np.c_[back, up], [np.r_[OFFSETS, 0.41] - 0.02, STATIONS])[0]
        counts = counts + np.roll(counts, 1, axis=0) + np.roll(counts, -1, axis=0)
        lower = STATIONS[1:] < 1  # bodywork may hide the rest
        scores = (
            (counts[:, lower] > 0).mean(axis=1)
            + 0.05 * np.log1p(counts).mean(axis=1)
            - 0.02 * np.abs(OFFSETS)
        )
        best = max(best, (float(scores.max()), float(rake), float(OFFSETS[scores.argmax()])))
    score, rake, offset = best
    if score < 0.75:
        return None
    # The middle of the legs at each station where nothing else widens them.
    for _ in range(4):
        side, back, up = _steered_frame(axle, rake) @ samples.T
        on_leg = (np.abs(back - offset) < 0.3) & ((np.abs(side) > half) | (up < 0.9))
        rows = [back[on_leg & (np.abs(up - station) < 0.05)] for station in STATIONS]
        cuts = np.array(
            [(at, row.min(), row.max()) for at, row in zip(STATIONS, rows, strict=True) if len(row) > 3]
        )
        if len(cuts) < 4:
            break
        at, fore, aft = cuts[cuts[:, 2] - cuts[:, 1] <= 1.25 * np.median(cuts[:, 2] - cuts[:, 1])].T
        first, second = np.triu_indices(len(at), 1)
        middle = (fore + aft) / 2
        slope = np.median((middle[second] - middle[first]) / (at[second] - at[first])) * (len(rakes) > 1)
        rake, offset = rake + float(np.arctan(slope)), float(np.median(middle - slope * at))
    return (rake, offset) if 0 <= rake < RAKES[-1] + 0.1 else None


def _towards_the_bars(view: View, hub: Floats, rakes: Floats) -> float:
    """The rake of a scooter, whose fork is hidden."""
    if len(rakes) == 1:
        return float(rakes[0])
    x, y, z = (view.samples - hub).T
    high = (z > 0.7 * z.max(initial=0)) & (y < 0.5 * y.max(initial=0))
    if not high.any():
        return float(USUAL_RAKE)
    bars = high & (np.abs(x) >= 0.7 * np.abs(x[high]).max())
    return float(np.clip(np.arctan2(y[bars].mean(), z[bars].mean()), np.radians(12), np.radians(35)))


def _turning(view: View, chosen: Ints, low: Floats, high: Floats, half: float) -> Mask:
    """The boxes are in wheel radii: across, behind the legs, and up them from the hub."""
    side = np.maximum(high[:, 0], -low[:, 0])
    along_legs = (high[:, 1] < 0.6) & (low[:, 1] > -0.6) & (low[:, 2] > -0.5) & (low[:, 1] < 0.15)
    about_wheel = (np.maximum(high, -low)[:, 1:] < 1.75).all(axis=1) & (side < half + 0.6)
    mudguard = about_wheel & (low[:, 1] < -0.3) & (low[:, 2] < 1.15)
    frame = (high[:, 1] > 1.7) & (low[:, 1] < 0.6)
    top = high[along_legs & (low[:, 2] < 1.5), 2].max(initial=2.0)
    # Bars are wider than the tank, and sweep back over it.
    bars = (low[:, 2] > 0.7 * top) & (high[:, 2] > 0.9 * top) & (high[:, 1] < 1.7) & (low[:, 1] > -0.9)
    bars &= (side > half + 0.45) | (low[:, 2] > 0.95 * top)
    ahead = (high[:, 1] < 0.3) & (low[:, 2] > 0.8)
    # A fairing is fixed to the frame, and so are the lamps, screen and mirrors on it.
    if (frame & (low[:, 1] < -0.6) & (high[:, 2] > 1.5)).any():
        ahead[:] = False
        bars &= high[:, 1] > 0
        along_legs &= high[:, 1] > -0.15
    turning = along_legs | mudguard | bars | ahead
    # An object that is mostly fork, and holds nothing of the frame, is all fork.
    parts, area = view.model.piece_part, view.model.pieces.area
    share = np.bincount(parts[chosen[turning]], area[chosen[turning]], parts.max() + 1)
    is_fork = share > 0.7 * np.bincount(parts, area * view.free)
    is_fork[parts[chosen[frame]]] = False
    return turning | is_fork[parts[chosen]]


def _head_offset(low: Floats, high: Floats) -> float:
    """How far behind the legs a head tube or stem stands, if it is a piece of its own."""
    size, middle = high - low, (high + low) / 2
    is_tube = (size[:, 2] > 1.5 * size[:, :2].max(axis=1)) & (np.abs(size[:, 0] - size[:, 1]) < 0.05)
    is_tube &= (np.abs(middle[:, 0]) < 0.1) & (np.abs(middle[:, 1]) < 0.3) & (low[:, 2] > 1)
    return float(middle[np.argmax(size[:, 2] * is_tube), 1]) if is_tube.any() else 0.0
