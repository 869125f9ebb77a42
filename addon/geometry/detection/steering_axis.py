"""Finds a two-wheeler's steering axis: from the legs of its fork, its head tube, or a turned wheel."""

import numpy as np

from ..detected import DetectedWheel
from .arrays import Floats, Ints
from .view import View

RAKES = np.radians(np.arange(4, 52, 1.5))
OFFSETS = np.arange(-0.15, 0.4, 0.04)  # radii by which the legs pass behind the hub
STATIONS = np.linspace(0.35, 1.7, 16)  # radii up the legs
USUAL_RAKE = np.radians(25)
TURNED = np.sin(np.radians(6))  # a wheel steered by more than this shows the steering axis itself


def find_axis(view: View, front: DetectedWheel, carried: Ints) -> tuple[float, float]:
    """Its rake, and how many radii behind the hub it passes. Short legs are among the `carried` pieces."""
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
    rake, offset = _along_a_tube(view, hub, radius, axle, rake, offset)
    if len(rakes) == 1:
        rake = rakes[0]
        shown = -hub[0] / radius / steered_frame(axle, rake)[1, 0]  # the hub swung out of the frame's plane
        offset = shown if abs(shown - offset) < 0.3 else offset
    return rake, offset


def _along_a_tube(
    view: View, hub: Floats, radius: float, axle: Floats, rake: float, offset: float
) -> tuple[float, float]:
    """The line of a head tube, stem or upper leg near this one. Lower legs may be bent or carry brakes."""
    pieces, frame = view.model.pieces, steered_frame(axle, rake)
    chosen = np.flatnonzero(view.free)
    side, back, up = frame @ (view.stance.local(pieces.centre[chosen]) - hub).T / radius
    close = (np.abs(side) < 0.8) & (np.abs(back - offset) < 0.35) & (up > 1) & (up < 2.6)
    chosen, side, back, up = (values[close] for values in (chosen, side, back, up))
    spreads, axes = np.linalg.eigh(pieces.spread[chosen])
    _, lean, rise = frame @ view.stance.frame @ axes[:, :, 2].T
    is_tube = (spreads[:, 0] > 0.7 * spreads[:, 1]) & (spreads[:, 2] > 2.5 * spreads[:, 1])
    is_tube &= (np.abs(rise) > 0.975) & (spreads[:, 2] > (0.07 * radius) ** 2)
    if not is_tube.any():
        return rake, offset
    best = np.argmax(is_tube * spreads[:, 2] * np.where(np.abs(side) < 0.05, 100, 1))
    turn = np.arctan(lean[best] / rise[best])
    return float(rake + turn), float(back[best] * np.cos(turn) - up[best] * np.sin(turn))


def steered_frame(axle: Floats, rake: float) -> Floats:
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
        _, back, up = steered_frame(axle, rake) @ samples.T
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
        side, back, up = steered_frame(axle, rake) @ samples.T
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
