"""Recognises a trailer that came alone: its wheels are bunched, and one end waits for a tractor."""

from typing import NamedTuple

import numpy as np

from ...sim.polylines import unit
from .arrays import Floats, Ints, Mask, across
from .body import piece_boxes
from .discs import WIDEST, Disc
from .model import Model
from .stance import MOST_DISCS, Axles, Stance, axles_among

MOST_TRIED = 4  # axles
TIPPED = np.cos(np.radians(10))
BUNCHED = 0.36  # of the length, at most, from the first axle to the last


class Trailer(NamedTuple):
    stance: Stance  # its frame's second row points at the coupling
    coupling: Floats  # in that frame
    is_fifth_wheel: bool


def find_trailer(model: Model, discs: list[Disc], stance: Stance | None, insist: bool) -> Trailer | None:
    """`stance` is the best on two axles or more. With `insist`, a model of any shape is a trailer."""
    if stance and stance.pairs() >= 2:
        places = stance.local(np.array([wheel.centre for wheel in stance.wheels]))[:, 1]
        reach = np.ptp(stance.local(model.pieces.centre)[:, 1]) + 4 * model.pieces.size().max()
        if np.ptp(places) > BUNCHED * reach and not insist:
            return None
        found = _towed_end(model, stance, insist)
        # If that tips its deck, one of the two axles is a pair of drums or reels that it carries.
        level = found and _on_one_axle(model, discs, 0, True)
        return level if level and TIPPED > level.stance.frame[2] @ stance.frame[2] > 0.5 else found
    # A third wheel is a trike's, unless it is as small as a jockey wheel.
    least = 1.5 * min(wheel.radius for wheel in stance.wheels) if stance and not insist else 0
    return _on_one_axle(model, discs, least, insist)


def _on_one_axle(model: Model, discs: list[Disc], least: float, insist: bool) -> Trailer | None:
    """A trailer on wheels of more than the `least` radius, and on any like them."""
    discs = [disc for disc in discs if disc.width < WIDEST * disc.radius][:MOST_DISCS]
    if len(discs) < 2:
        return None
    axles = axles_among(model, discs)
    for axle in np.flatnonzero((axles.half_track > axles.radius) & (axles.radius > least))[:MOST_TRIED]:
        if (own := _stance_on(model, discs, axles, axle)) and (found := _towed_end(model, own, insist)):
            return found
    return None


def over_the_axles(stance: Stance, low: Floats, high: Floats) -> Mask:
    """The pieces that the wheels carry for sure, however far they reach beyond them."""
    hubs = stance.local(np.array([wheel.centre for wheel in stance.wheels]))
    half, radius = np.abs(hubs[:, 0]).max(), stance.wheels[0].radius
    over = (low[:, 1] < hubs[:, 1].max() + radius) & (high[:, 1] > hubs[:, 1].min() - radius)
    return (
        over
        & (low[:, 0] > -2 * half)
        & (high[:, 0] < 2 * half)
        & (high[:, 2] > radius)
        & (low[:, 2] > -radius)
    )


def _carried(model: Model, wheels: list[Disc], middle: Floats, side: Floats, half: float) -> Ints:
    """The pieces that are no wheel, and lie between the wheels or little beyond, as a floor does not."""
    pieces = model.pieces
    reach = np.abs((pieces.centre - middle) @ side) + np.sqrt(np.abs(pieces.spread @ side @ side))
    kept = (reach < 1.6 * half) & (pieces.area > 0)
    kept[pieces.owning(np.concatenate([wheel.vertices for wheel in wheels]))] = False
    return np.flatnonzero(kept)


def _stance_on(model: Model, discs: list[Disc], axles: Axles, axle: int) -> Stance | None:
    """Floors and walls show the level. The ground is on the side with nothing beyond the tyres."""
    side, middle, radius, half = (
        axles.direction[axle],
        axles.middle[axle],
        axles.radius[axle],
        axles.half_track[axle],
    )
    wheels = [discs[index] for index in axles.ends[axle]]
    chosen = _carried(model, wheels, middle, side, half)
    if not len(chosen):
        return None
    samples, triangles = model.pieces.scatter(chosen, 4000)
    a, b, c = model.pieces.points[model.pieces.triangles[triangles].T]
    first, second = across(side)
    normals = unit(np.cross(b - a, c - a)) @ (first + 1j * second)
    quarters = normals**4
    mean = quarters.sum()
    for width in (0.8, 0.3, 0.05):  # closes in on the commonest direction, past sloping panels
        mean = quarters[np.abs(np.angle(quarters * np.conj(mean))) < width].sum() or mean
    best, best_score = None, 0.0
    for angle in (np.angle(mean) + 2 * np.pi * np.arange(4)) / 4:
        up = np.cos(angle) * first + np.sin(angle) * second
        frame = np.array([side, np.cross(up, side), up])
        _, y, z = frame @ (samples - middle).T
        if np.mean(z < -1.1 * radius) < 0.005 and np.ptp(y) > 4 * radius and radius > 0.12 * half:
            score = (1 + np.clip(z.mean() / radius, -0.9, 1)) * (1 + 0.1 * up[2])
            if score > best_score:
                best, best_score = frame, score
    if best is None:
        return None
    offsets = (axles.middle - middle) @ best.T
    alike = (np.abs(offsets[:, [0, 2]]) < 0.2 * radius).all(axis=1) & (np.abs(axles.direction @ side) > 0.99)
    alike &= (np.abs(axles.radius / radius - 1) < 0.1) & (np.abs(axles.half_track / half - 1) < 0.15)
    members = [axle]
    for other in np.flatnonzero(alike):
        if np.abs(offsets[members, 1] - offsets[other, 1]).min() > 1.7 * radius:
            members.append(int(other))
    wheels = [discs[index] for index in axles.ends[members].ravel()]
    origin = axles.middle[members].mean(axis=0) - best[2] * radius
    return Stance(wheels, np.arange(len(wheels)).reshape(-1, 2).tolist(), best, origin, 0.0)


def _towed_end(model: Model, stance: Stance, insist: bool) -> Trailer | None:
    hubs = stance.local(np.array([wheel.centre for wheel in stance.wheels]))
    radius, half = stance.wheels[0].radius, np.abs(hubs[:, 0]).max()
    low, high = piece_boxes(model, stance)
    chosen = _joined(
        low, high, _carried(model, stance.wheels, stance.origin, stance.frame[0], half), hubs, radius
    )
    if not len(chosen):
        return None
    ends = np.array([low[chosen, 1].min(), high[chosen, 1].max()])
    length = ends[1] - ends[0]
    if np.ptp(hubs[:, 1]) > BUNCHED * length and not insist:
        return None
    samples = stance.local(model.pieces.scatter(chosen, 8000)[0])
    found = []
    for sign, end in zip((-1, 1), ends, strict=True):
        depth, overhang = sign * (end - samples[:, 1]), (sign * (end - hubs[:, 1])).min()
        tip = samples[depth < depth.min() + min(0.08 * length, 1.2 * radius)]
        is_drawbar = np.abs(tip[:, 0]).max() < 0.45 * half and np.median(tip[:, 2]) < 3 * radius
        is_drawbar &= overhang > 0.33 * length
        nose = samples[depth < depth.min() + min(0.15 * length, 2 * half), 2]
        deck = float(np.quantile(nose, 0.03))
        is_semi = overhang > 0.5 * length and 1.6 * radius < deck < 4.5 * radius and length > 5 * half
        if is_drawbar or not is_semi:
            point = (0, sign * end - 0.15 * radius, np.median(tip[np.argsort(-sign * tip[:, 1])[:6], 2]))
        else:
            point = (0, sign * _kingpin(low[chosen], high[chosen], end, sign, deck, half), deck)
        turned = Stance(stance.wheels, stance.axles, stance.frame * [[sign], [sign], [1]], stance.origin, 0.0)
        rank = 2 * is_drawbar + is_semi + 0.5 * overhang / length
        found.append((rank, Trailer(turned, np.array(point), bool(is_semi and not is_drawbar))))
    rank, trailer = max(found, key=lambda entry: entry[0])
    return trailer if rank >= 1 or insist else None


def _joined(low: Floats, high: Floats, chosen: Ints, hubs: Floats, radius: float) -> Ints:
    """Those off the ground that follow on from the wheels, lengthwise, with no gap."""
    chosen = chosen[(high[chosen, 2] > 0.5 * radius) & (low[chosen, 2] > -radius)]
    chosen = chosen[np.argsort(low[chosen, 1], kind="stable")]
    reach = np.maximum.accumulate(high[chosen, 1])
    run = np.cumsum(np.r_[False, low[chosen[1:], 1] > reach[:-1] + 0.5 * radius])[: len(chosen)]
    at_wheels = (low[chosen, 1] < hubs[:, 1].max() + radius) & (high[chosen, 1] > hubs[:, 1].min() - radius)
    return chosen[np.isin(run, run[at_wheels])]


def _kingpin(low: Floats, high: Floats, end: float, sign: int, deck: float, half: float) -> float:
    """A stud under the nose, or else the usual place for one."""
    middle = (low + high) / 2
    is_pin = ((high - low)[:, :2] < 0.3 * half).all(axis=1) & (np.abs(middle[:, 0]) < 0.05 * half)
    depth = sign * (end - middle[:, 1])
    is_pin &= (low[:, 2] < deck) & (low[:, 2] > 0.7 * deck) & (depth > 0.2 * half) & (depth < 2.2 * half)
    return float(middle[np.argmax(is_pin), 1]) if is_pin.any() else end - sign * half
