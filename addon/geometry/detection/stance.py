"""Chooses the discs that the vehicle stands on, which also gives its ground plane.

Any two axles with one plane of symmetry rest on a ground plane, either way up. Every such plane is tried,
and the best has large wheels on it, a body over them and nothing beneath.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints, dots, snapped, unit
from .discs import Disc
from .model import Model

MOST_DISCS = 150
MOST_PAIRS = 80
MOST_SINGLES = 16
MOST_TRIED = 120
MOST_PIECES = 1500  # the largest stand for the body
FULL_LOCK = np.cos(np.radians(50))
LIFT = 0.3  # radii by which a road wheel may miss the ground
CREDIBLE = 0.12  # the least plausibility of a real stance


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
    discs = [disc for disc in discs if disc.width < 3.6 * disc.radius][:MOST_DISCS]
    if len(discs) < 2:
        return None
    axles = _axles(model, discs)
    body = _Body(model, discs)
    best = None
    tried: list[tuple[set[int], Floats]] = []
    for first, second, sideways in _seeds(axles):
        for frame in _ground_frames(axles, first, second, sideways):
            if any({first, second} <= members and up @ frame[2] > 0.995 for members, up in tried):
                continue
            members = _on_ground(axles, first, second, frame)
            tried.append((set(members), frame[2]))
            stance = _judged(discs, axles, members, frame, body)
            if stance and (best is None or stance.score > best.score):
                best = stance
        if len(tried) > MOST_TRIED:
            break
    return best


def levelled(stance: Stance, wheels: list[Disc]) -> Stance:
    """The stance again, fitted to all its wheels once they are measured exactly."""
    hubs, radii = np.array([wheel.centre for wheel in wheels]), np.array([wheel.radius for wheel in wheels])
    sideways, along, up = stance.frame
    tracks = [hubs[axle[0]] - hubs[axle[1]] for axle in stance.axles if len(axle) == 2]
    if tracks:
        sideways = unit(sum(track * np.sign(track @ sideways) for track in tracks))
    along = unit(along - sideways * (along @ sideways))
    up = np.cross(sideways, along)
    up = unit(up - along * np.polyfit(hubs @ along, hubs @ up - radii, 1)[0])
    # Less than this is the modeller's rounding, not a pose.
    up = snapped(up, np.radians(0.4))
    sideways = snapped(unit(sideways - up * (sideways @ up)), np.radians(0.4))
    sideways = unit(sideways - up * (sideways @ up))
    origin = hubs.mean(axis=0) - up * radii.mean()
    return Stance(
        wheels, stance.axles, np.array([sideways, np.cross(up, sideways), up]), origin, stance.score
    )


def _axles(model: Model, discs: list[Disc]) -> Axles:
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
    singles = np.argsort(-radii * shape, kind="stable")[:MOST_SINGLES]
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
    lacks_twin &= np.abs(np.log(axles.radius[i] / axles.radius[j])) < 0.2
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
    """The two axles, and every other pair that stands in line with them."""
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
    return members


class _Body:
    """The largest pieces, each taken as a box with its moments, to judge many stances quickly."""

    def __init__(self, model: Model, discs: list[Disc]) -> None:
        pieces = model.pieces
        largest = np.argsort(-pieces.area, kind="stable")[:MOST_PIECES]
        self.area, self.centre = pieces.area[largest], pieces.centre[largest]
        self.spread = pieces.spread[largest].reshape(-1, 9)
        size = pieces.size()[largest]
        self.in_disc = np.array(
            [
                np.linalg.norm(self.centre - d.centre, axis=1) + size < 1.1 * d.radius + d.width / 2
                for d in discs
            ]
        )

    def plausibility(self, used: Ints, frame: Floats, origin: Floats, half: Floats, radius: float) -> float:
        """0 to 1. `half` is half the width and length of the wheels' footprint."""
        x, y, z = frame @ (self.centre - origin).T
        outer = (frame[:, :, None] * frame[:, None]).reshape(3, 9)
        dx, dy, dz = np.sqrt(3 * np.maximum(outer @ self.spread.T, 0)) + 1e-6 * radius
        reach = max(half[0], 0.4 * half[1])
        is_floor = (
            (z + dz < 0.3 * radius) & (dx > 1.15 * half[0]) & (np.abs(z + dz) < 0.3 * radius + 0.4 * dz)
        )
        near = (np.abs(x) < 1.3 * reach) & (np.abs(y) < 2 * half[1] + dy) & (np.abs(z) < 4 * half.max() + dz)
        area = self.area * (near & ~is_floor & (dx < 3 * reach) & ~self.in_disc[used].any(axis=0))
        total = area.sum()
        if total < 0.02 * half[0] * half[1]:
            return 0.15 + 0.01 * frame[2, 2]
        allowed = np.where(np.abs(x) - dx > 0.3 * half[0], 1.0, 0.1) * radius  # a belt runs under its wheels
        beneath = area @ np.clip((dz - z - allowed) / (2 * dz), 0, 1) / total
        height = area @ z / total
        length = np.sqrt(area @ (3 * y**2 + dy**2) / total)
        spanning = area @ (np.abs(x) < dx + 0.3 * half[0]) / (4 * half[0] * half[1])
        return float(
            np.exp(-7 * beneath)
            * np.interp(height / radius, (0, 1, 2), (0.4, 0.75, 1))  # bodies ride above their hubs
            * np.interp(height / half[1], (1.3, 3), (1, 0.1))
            * np.interp(abs(area @ x) / total / half[0], (0.4, 1.2), (1, 0.05))
            * np.interp(half[1] / length, (0.2, 0.65), (0.05, 1))
            * np.interp(radius / length, (0.015, 0.04), (0.05, 1))
            * np.interp(spanning, (0, 0.3), (0.3, 1))
            * (1 + 0.08 * frame[2, 2])  # most models arrive upright
        )


def _judged(discs: list[Disc], axles: Axles, members: list[int], frame: Floats, body: _Body) -> Stance | None:
    groups = [sorted(set(ends)) for ends in axles.ends[members].tolist()]
    used = [index for group in groups for index in group]
    if len(set(used)) < len(used):
        return None
    wheels = [discs[index] for index in used]
    radii, widths = np.array([(wheel.radius, wheel.width) for wheel in wheels]).T
    x, y, z = frame @ np.array([wheel.centre for wheel in wheels]).T
    origin = np.array([(x.min() + x.max()) / 2, (y.min() + y.max()) / 2, (z - radii).mean()]) @ frame
    half = np.array([max(np.ptp(x) + widths.max(), radii.max()) / 2, np.ptp(y) / 2 + radii.mean()])
    plausibility = body.plausibility(np.array(used), frame, origin, half, radii.mean())
    plausibility *= np.interp(half[0] / half[1], (1.1, 2), (1, 0.1))
    if plausibility < CREDIBLE:
        return None
    weight = sum(axles.radius[k] * axles.quality[k] * len(g) for k, g in zip(members, groups, strict=True))
    numbers = [[used.index(index) for index in group] for group in groups]
    return Stance(wheels, numbers, frame, origin, float(weight * plausibility))
