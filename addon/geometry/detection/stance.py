"""Chooses the discs that the vehicle stands on, which also gives its ground plane.

Any two axles with one plane of symmetry rest on a ground plane, either way up. Every such plane is tried,
and the best has large wheels on it, a body over them and nothing beneath.
"""

from dataclasses import dataclass, replace

import numpy as np

from ...sim.polylines import unit
from .arrays import Floats, Ints, cylindrical, dots, snapped
from .discs import WIDEST, Disc, paired
from .model import Model
from .support import UPRIGHT, Support

MOST_DISCS = 150
MOST_PAIRS = 80
MOST_SINGLES = 16
MOST_TRIED = 120
FULL_LOCK = np.cos(np.radians(50))
LIFT = 0.3  # radii by which a road wheel may miss the ground
CREDIBLE = 0.12  # the least plausibility of a real stance; thrice this on fewer than four wheels


@dataclass
class Stance:
    wheels: list[Disc]
    axles: list[list[int]]  # indices of `wheels`, one or two each
    frame: Floats  # rows: across, along and up. Which end is the front is still open
    origin: Floats  # on the ground, under the middle of the wheels
    score: float

    def local(self, points: Floats) -> Floats:
        return (points - self.origin) @ self.frame.T

    def pairs(self) -> int:
        return sum(len(axle) == 2 for axle in self.axles)


@dataclass
class Axles:
    """Mirrored pairs of discs, then single discs, which have the same index at both ends."""

    ends: Ints
    middle: Floats
    direction: Floats
    radius: Floats
    half_track: Floats
    quality: Floats  # 0 to 1: how much like road wheels


def find_stance(model: Model, discs: list[Disc]) -> Stance | None:
    discs = [disc for disc in discs if disc.width < WIDEST * disc.radius][:MOST_DISCS]
    if len(discs) < 2:
        return None
    axles = axles_among(model, discs)
    support = Support(model.pieces, discs)
    best = None
    tried: list[tuple[set[int], Floats]] = []
    for first, second, sideways in _seeds(axles):
        for frame in _ground_frames(axles, first, second, sideways):
            if any({first, second} <= members and up @ frame[2] > 0.995 for members, up in tried):
                continue
            members = _on_ground(axles, first, second, frame)
            tried.append((set(members), frame[2]))
            best = _judged(discs, axles, members, frame, support, best.score if best else 0.0) or best
        if len(tried) > MOST_TRIED:
            break
    return best


def with_twins(stance: Stance, discs: list[Disc]) -> Stance:
    """Each wheel with its like on the other side of a strut or a belt's guide horns."""
    centres, radii = np.array([disc.centre for disc in discs]), np.array([disc.radius for disc in discs])
    sides, wheels = stance.local(centres)[:, 0], []
    for wheel in stance.wheels:
        radial, along = cylindrical(centres, wheel.centre, wheel.axis)
        side = stance.local(wheel.centre)[0]
        is_twin = (radial < 0.05 * wheel.radius) & (np.abs(radii / wheel.radius - 1) < 0.03)
        is_twin &= (np.abs(along) > wheel.width) & (np.abs(along) < wheel.width + wheel.radius)
        is_twin &= (sides * side > 0) & (np.abs(along) < abs(side))
        wheels.append(paired(wheel, discs[np.argmax(is_twin)]) if is_twin.any() else wheel)
    return replace(stance, wheels=wheels)


def levelled(stance: Stance, wheels: list[Disc]) -> Stance:
    """The stance again, fitted to all its wheels once they are measured exactly."""
    hubs, radii = np.array([wheel.centre for wheel in wheels]), np.array([wheel.radius for wheel in wheels])
    sideways, along, up = stance.frame
    tracks = [hubs[axle[0]] - hubs[axle[1]] for axle in stance.axles if len(axle) == 2]
    if tracks:
        sideways = unit(np.sign(np.array(tracks) @ sideways) @ np.array(tracks))
    along = unit(along - sideways * (along @ sideways))
    up = np.cross(sideways, along)
    if len(stance.axles) > 1:
        up = unit(up - along * np.polyfit(hubs @ along, hubs @ up - radii, 1)[0])
    # Less than this is the modeller's rounding, not a pose.
    up = snapped(up, np.radians(0.4))
    sideways = snapped(unit(sideways - up * (sideways @ up)), np.radians(0.4))
    sideways = unit(sideways - up * (sideways @ up))
    origin = hubs.mean(axis=0) - up * radii.mean()
    if not tracks:  # turned bars swing the front hub out of the frame's plane
        unsteered = hubs[np.argmax([abs(wheel.axis @ sideways) for wheel in wheels])]
        origin = origin + sideways * ((unsteered - origin) @ sideways)
    return Stance(
        wheels, stance.axles, np.array([sideways, np.cross(up, sideways), up]), origin, stance.score
    )


def axles_among(model: Model, discs: list[Disc]) -> Axles:
    centres, axes = np.array([disc.centre for disc in discs]), np.array([disc.axis for disc in discs])
    radii, widths, roundness = np.array([(disc.radius, disc.width, disc.roundness) for disc in discs]).T
    shape = np.interp(widths / radii, (0, 0.1, 1.8, 3.6), (0.5, 1, 1, 0.3))
    shape *= np.interp(roundness, (0.82, 0.92), (0.6, 1))
    owners = np.searchsorted(model.pieces.vertex_starts, [disc.vertices[0] for disc in discs], "right") - 1
    shape *= np.where(model.named(r"wheel|tyre|tire|\brim", owners), 1, 0.85)

    i, j = np.triu_indices(len(discs), 1)
    direction = unit(centres[i] - centres[j])
    half_track = np.linalg.norm(centres[i] - centres[j], axis=1) / 2
    radius = (radii[i] + radii[j]) / 2
    square_i, square_j = np.abs(dots(axes[i], direction)), np.abs(dots(axes[j], direction))
    square = np.minimum(square_i, square_j)
    quality = np.sqrt(shape[i] * shape[j]) * np.interp(square, (FULL_LOCK, 0.99), (0.6, 1))
    pairs = np.flatnonzero(
        (np.abs(radii[i] - radii[j]) < 0.1 * radius)
        & (np.abs(widths[i] - widths[j]) < 0.35 * radius + 0.2 * widths[i])
        & (square > FULL_LOCK)
        & (np.abs(square_i - square_j) < 0.2)  # Ackermann steering turns the inner wheel further
        & (half_track > np.maximum(0.25 * (widths[i] + widths[j]), 0.3 * radius))
        & (half_track < 14 * radius)
    )
    pairs = pairs[np.argsort(-(radius * quality**3)[pairs], kind="stable")[:MOST_PAIRS]]
    singles = np.argsort(-radii * shape, kind="stable")
    singles = singles[(widths < 2.2 * radii)[singles]][:MOST_SINGLES]  # two barrels make no motorcycle
    return Axles(
        np.r_[np.c_[i, j][pairs], np.c_[singles, singles]],
        np.r_[(centres[i] + centres[j])[pairs] / 2, centres[singles]],
        np.r_[direction[pairs], axes[singles]],
        np.r_[radius[pairs], radii[singles]],
        np.r_[half_track[pairs], np.zeros(len(singles))],
        np.r_[quality[pairs], shape[singles]],
    )


def _seeds(axles: Axles) -> list[tuple[int, int, Floats]]:
    """Every two axles that could be one vehicle's, likeliest first, with the direction across it."""
    i, j = np.triu_indices(len(axles.radius), 1)
    offset = axles.middle[j] - axles.middle[i]
    distance = np.linalg.norm(offset, axis=1)
    paired_i, paired_j = axles.half_track[i] > 0, axles.half_track[j] > 0
    # Of two single wheels, the one that is not steered shows the direction across.
    swap = ~paired_i & (np.abs(dots(offset, axles.direction[j])) < np.abs(dots(offset, axles.direction[i])))
    sideways = axles.direction[np.where(swap, j, i)]
    aside = np.abs(dots(offset, sideways))
    slack = 0.05 * distance + 0.1 * axles.half_track[i]
    lacks_twin = paired_i & ~paired_j & (np.abs(aside - axles.half_track[i]) < slack)
    lacks_twin &= np.abs(np.log(axles.radius[i] / axles.radius[j])) < 0.08
    smaller, larger = np.sort([axles.radius[i], axles.radius[j]], axis=0)
    wheelbase = np.sqrt(np.maximum(distance**2 - aside**2, 0))
    fits = np.flatnonzero(
        ((aside < slack) | lacks_twin)
        & (np.abs(dots(axles.direction[i], axles.direction[j])) > np.where(paired_j, 0.99, FULL_LOCK))
        & (wheelbase > 0.85 * (smaller + larger))
        & (wheelbase < np.where(paired_i, 50, 10) * larger)
        & (smaller > 0.2 * larger)
        & (axles.ends[i][:, :, None] != axles.ends[j][:, None]).all(axis=(1, 2))
    )
    weight = axles.radius * axles.quality**2 * np.where(axles.half_track > 0, 2, 1)
    promise = weight[i] * weight[j] * distance**0.1
    return [(int(i[k]), int(j[k]), sideways[k]) for k in fits[np.argsort(-promise[fits], kind="stable")]]


def _ground_frames(axles: Axles, first: int, second: int, sideways: Floats) -> list[Floats]:
    """The frames of the two planes that touch the wheels of both axles."""
    offset = axles.middle[second] - axles.middle[first]
    offset = offset - sideways * (offset @ sideways)
    rise = (axles.radius[second] - axles.radius[first]) / np.linalg.norm(offset)
    line = unit(offset)
    normal = np.cross(sideways, line) * np.sqrt(1 - rise**2)
    ups = np.array([line * rise + normal, line * rise - normal])
    return [np.array([sideways, along, up]) for along, up in zip(np.cross(ups, sideways), ups, strict=True)]


def _on_ground(axles: Axles, first: int, second: int, frame: Floats) -> list[int]:
    """The two axles, and every other pair that stands in line with them, or caster between them."""
    x, y, z = frame @ (axles.middle - axles.middle[first]).T
    track, radius = axles.half_track[[first, second]], axles.radius[[first, second]]
    in_line = np.flatnonzero(
        (axles.half_track > 0.6 * track.max())
        & (axles.half_track < 1.5 * track.max())
        & (np.abs(axles.direction @ frame[0]) > 0.99)
        & (np.abs(x) < 0.15 * track.max() + 0.01 * np.abs(y))
        & (np.abs(z + radius[0] - axles.radius) < LIFT * axles.radius)
        & (axles.radius > 0.55 * radius.min())
    )
    members = [first, second]
    for axle in in_line.tolist():
        if (np.abs(y[members] - y[axle]) > 0.45 * (axles.radius[members] + axles.radius[axle])).all():
            members.append(axle)
    if len(members) > 2 and not track.all():
        members.remove(second)  # a lone disc among two full axles is a sprocket or a flywheel
    casters = np.flatnonzero(
        (axles.half_track == 0)
        & (np.abs(axles.direction @ frame[0]) > 0.99)
        & (np.abs(x) < 0.15 * track.max())
        & (np.abs(z + radius[0] - axles.radius) < 0.15 * axles.radius)
        & (axles.radius > 0.55 * radius.min())
    )
    for axle in casters.tolist() if axles.half_track[members].all() else []:
        gaps = np.abs(y[members] - y[axle])
        if (gaps > axles.radius[members] + axles.radius[axle]).all() and gaps.min() < 2 * track.max():
            members.append(axle)
    return members


def _judged(
    discs: list[Disc], axles: Axles, members: list[int], frame: Floats, support: Support, to_beat: float
) -> Stance | None:
    groups = [sorted(set(ends)) for ends in axles.ends[members].tolist()]
    used = [index for group in groups for index in group]
    if len(set(used)) < len(used):
        return None
    wheels = [discs[index] for index in used]
    radii, widths = np.array([(wheel.radius, wheel.width) for wheel in wheels]).T
    x, y, z = frame @ np.array([wheel.centre for wheel in wheels]).T
    origin = np.array([(x.min() + x.max()) / 2, (y.min() + y.max()) / 2, (z - radii).mean()]) @ frame
    half = np.array([max(np.ptp(x) + widths.max(), radii.max()) / 2, np.ptp(y) / 2 + radii.mean()])
    # Large wheels, many of them and far apart: road wheels enclose the drums and rollers that they carry.
    weight = sum(axles.radius[k] * axles.quality[k] * len(g) for k, g in zip(members, groups, strict=True))
    weight *= np.prod(half) ** 0.25
    if weight * (1 + UPRIGHT) < to_beat:
        return None
    plausibility = support.plausibility(np.array(used), frame, origin, half, radii.mean())
    if plausibility < CREDIBLE * (1 if len(used) > 3 else 3) or weight * plausibility <= to_beat:
        return None
    numbers = [[used.index(index) for index in group] for group in groups]
    return Stance(wheels, numbers, frame, origin, float(weight * plausibility))
