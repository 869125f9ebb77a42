"""Finds all that turns about a two-wheeler's steering axis."""

from dataclasses import replace

import numpy as np

from ..detected import DetectedFork, DetectedWheel
from .arrays import Floats, Ints, Mask, runs, spans
from .steering_axis import find_axis, steered_frame
from .view import View, united


def find_fork(view: View, front: DetectedWheel, carried: Ints) -> DetectedFork:
    """Also gives the wheel the sliders of a telescopic fork, unless they are among the `carried` pieces."""
    hub, radius = view.local(front.hub), front.radius
    half = front.width / radius / 2
    rake, offset = find_axis(view, front, carried)
    frame = steered_frame(view.stance.frame @ front.axis, rake)

    chosen = np.flatnonzero(view.free & (view.low[:, 1] < hub[1] + 0.7 * np.ptp(view.samples[:, 1])))
    begins = runs(view.model.pieces.vertex_starts, chosen)[1]
    places = frame @ (view.points(chosen) - hub).T / radius - np.array([[0], [offset], [0]])
    low, high = (ends.T for ends in spans(places, begins)) if len(chosen) else np.empty((2, 0, 3))
    turning = _turning(view, chosen, low, high, half, radius)
    sliders = turning & (high[:, 2] < 1.45) & ((low[:, 2] < 0.4) | (low[:, 1] < -0.3))
    if (turning & ~sliders & (low[:, 2] < 0.95)).any():
        front.carried = united(front.carried, view.take(chosen[sliders]))
        turning &= ~sliders

    axis = frame[2]
    head = hub + radius * (offset * frame[1] + 1.5 * axis)
    steer = float(np.arctan2(np.cross([1, 0, 0], frame[0]) @ axis, frame[0, 0]))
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


def _turning(view: View, chosen: Ints, low: Floats, high: Floats, half: float, radius: float) -> Mask:
    """The boxes are in wheel radii: across, behind the steering axis, and up it from the hub."""
    side = np.maximum(high[:, 0], -low[:, 0])
    along_legs = (high[:, 1] < 0.6) & (low[:, 1] > -0.6) & (low[:, 2] > -0.5) & (low[:, 1] < 0.15)
    about_wheel = (np.maximum(high, -low)[:, 1:] < 1.75).all(axis=1) & (side < half + 0.6)
    mudguard = about_wheel & (low[:, 1] < -0.3) & (low[:, 2] < 1.15)
    frame = (high[:, 1] > 1.7) & (low[:, 1] < 0.6)
    top = high[along_legs & (low[:, 2] < 1.5), 2].max(initial=2.0)
    # Bars are wider than the tank, and sweep back over it.
    bars = (low[:, 2] > 0.7 * top) & (high[:, 2] > 0.9 * top) & (high[:, 1] < 1.7) & (low[:, 1] > -0.9)
    off_frame = np.maximum(view.high[chosen, 0], -view.low[chosen, 0]) / radius  # turned bars skew `side`
    bars &= (np.minimum(side, off_frame) > half + 0.45) | ((low[:, 2] > 0.95 * top) & (high[:, 1] < 0.9))
    size = high - low
    has_rider = ((high[:, 1] > 0) & (high[:, 2] > top + 1) & (size.min(axis=1) > 0.4)).any()
    if has_rider:  # whose hands go with the bars, and whose arms stay
        bars &= (size[:, 1] < 0.6) & (high[:, 1] < 0.8)
    ahead = (high[:, 1] < 0.3) & (low[:, 2] > 0.8)
    # A fairing is fixed to the frame, and so are the lamps, screen and mirrors on it.
    is_cowl = (low[:, 2] > 0.9) & (size > (1.05, 0.9, 0.6)).all(axis=1)
    if ((frame | is_cowl) & (low[:, 1] < -0.6) & (high[:, 2] > 1.5)).any():
        ahead[:] = False
        bars &= (high[:, 1] > 0) & ~is_cowl
        mudguard &= ~is_cowl
        along_legs &= high[:, 1] > -0.15
    turning = (along_legs | mudguard | bars | ahead) & ((high[:, 2] < top + 0.7) | ~has_rider)
    turning |= _over_a_hidden_stem(low, high, top)
    # An object that is mostly fork, and holds nothing of the frame, is all fork.
    parts, area = view.model.piece_part, view.model.pieces.area
    share = np.bincount(parts[chosen[turning]], area[chosen[turning]], parts.max() + 1)
    is_fork = share > 0.7 * np.bincount(parts, area * view.free)
    is_fork[parts[chosen[frame]]] = False
    return turning | is_fork[parts[chosen]]


def _over_a_hidden_stem(low: Floats, high: Floats, top: float) -> Mask:
    """A scooter's bars and all on them, which bodywork parts from the `top` of its fork."""
    size, middle = high - low, (high + low) / 2
    near_axis = (low[:, 1] > -0.9) & (high[:, 1] < 0.9)
    grips = near_axis & (high[:, 0] > 1.1) & (size[:, 0] > 2 * size[:, 2]) & (low[:, 2] > top + 0.7)
    level = middle[grips, 2].min(initial=np.inf)
    bars = near_axis & (middle[:, 2] > level - 0.6) & (low[:, 2] > level - 0.8)
    bars &= (size.min(axis=1) < 0.6) | (low[:, 2] < level)  # not a rider's head
    # Grips would come adrift from a cowl that is welded to the body.
    stations = np.linspace(0, 1.1, 12)
    is_whole = ((low[bars, :1] < stations + 0.05) & (high[bars, :1] > stations - 0.05)).any(axis=0).all()
    return bars & is_whole
