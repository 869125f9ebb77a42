"""Recognises a tracked vehicle that was modelled without wheels, and lays out wheels to fill its belts."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...sim.polylines import unit
from .arrays import Floats, Ints, families, snapped
from .discs import Disc
from .model import Model
from .stance import Stance

MOST_TRIED = 6  # families of like pieces, largest first
FEWEST_LINKS = 20
AROUND = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(72) * np.pi / 36])


class BareBelts(NamedTuple):
    stance: Stance  # without wheels; its origin is under the middle of the belts
    pieces: Ints
    gauge: float
    width: float


def find_bare_belts(model: Model, chosen: Ints) -> BareBelts | None:
    """Two like pieces, or many like links, that form two long loops with the rest between and above them."""
    pieces = model.pieces
    family = families(np.log([pieces.area[chosen], pieces.size()[chosen] + 1e-300]), 0.02)
    count = np.bincount(family)
    weight = np.bincount(family, pieces.area[chosen]) * ((count == 2) | (count >= FEWEST_LINKS))
    for number in np.argsort(-weight, kind="stable")[:MOST_TRIED]:
        belts, rest = chosen[family == number], chosen[family != number]
        is_large = weight[number] > 0.08 * pieces.area[chosen].sum()
        if is_large and len(rest) and (found := _as_belts(model, belts, pieces.scatter(rest, 3000)[0])):
            return found
    return None


def _as_belts(model: Model, belts: Ints, hull: Floats) -> BareBelts | None:
    pieces = model.pieces
    area, points = pieces.area[belts], pieces.points[pieces.vertices_of(belts)]
    centre = area @ pieces.centre[belts] / area.sum()
    offsets = pieces.centre[belts] - centre
    spread = np.einsum("k,kij->ij", area, pieces.spread[belts] + offsets[:, :, None] * offsets[:, None])
    up, *others = np.linalg.eigh(spread)[1].T
    side, along = sorted(others, key=lambda axis: -np.abs(offsets @ axis).min())
    if np.abs(offsets @ side).min() < 0.9 * np.abs(offsets @ side).max():
        return None
    up = up * np.sign((hull.mean(axis=0) - centre) @ up)
    # It rests on the side of its outline that is nearest under its middle.
    tilts = np.radians(np.arange(-8, 8.01, 0.1))
    ups = np.outer(np.cos(tilts), up) + np.outer(np.sin(tilts), along)
    corners = points[:: len(points) // 4000 + 1] - centre
    up = snapped(ups[np.argmax((corners @ ups.T).min(axis=0))], np.radians(0.4))
    side = snapped(unit(side - up * (side @ up)), np.radians(0.4))
    frame = np.array([side, np.cross(up, side), up])
    x, y, z = frame @ (points - centre).T
    inner, outer, length, height = np.abs(x).min(), np.abs(x).max(), np.ptp(y), np.ptp(z)
    hull_x, hull_y, hull_z = frame @ (hull - centre).T
    is_loop = 0.08 * length < height < 0.5 * length and 0.25 * outer < inner < 0.9 * outer
    is_loop &= 0.9 * outer < length < 10 * outer and np.ptp(y[z < z.min() + 0.1 * height]) < 0.97 * length
    # A blade or a spade may be lowered beyond their ends.
    is_beneath = (hull_z < z.min() + 0.05 * height) & (hull_y > y.min()) & (hull_y < y.max())
    carries = np.mean(is_beneath) < 0.01 and np.mean(np.abs(hull_x) < inner) > 0.25
    if not (is_loop and carries):
        return None
    origin = centre + np.array([0, (y.min() + y.max()) / 2, z.min()]) @ frame
    return BareBelts(Stance([], [], frame, origin, 0.0), belts, float(inner + outer), float(outer - inner))


def wheels_within(model: Model, belts: BareBelts) -> tuple[list[Disc], list[Disc], float]:
    """Road wheels along the bottom run, a raised wheel in each end, and the belt's thickness."""
    outline = belts.stance.local(model.pieces.points[model.pieces.vertices_of(belts.pieces)])[:, 1:]
    length, height = np.ptp(outline, axis=0)
    reach = np.array([(outline @ direction).max() for direction in AROUND])
    thickness = 0.07 * height

    def farthest(sign: int, z: float, radius: float) -> float:
        """How far towards an end a wheel at this height can go."""
        facing = sign * AROUND[:, 0] > 0.3
        room = reach - radius - thickness - AROUND[:, 1] * z
        return sign * float((room[facing] / np.abs(AROUND[facing, 0])).min())

    radius = min(0.3 * height, 0.08 * length)
    ends, limits = [], []
    for sign in (-1, 1):  # the largest wheel under the top run that reaches well into the end
        top = max(outline[sign * outline[:, 0] > 0.3 * length, 1].max(), 0.6 * height)
        levels = np.linspace(0.55, 0.8, 12) * top
        sizes = top - thickness - levels
        hubs = np.array([sign * farthest(sign, *wheel) for wheel in zip(levels, sizes, strict=True)])
        best = np.argmax(hubs + sizes > (hubs + sizes).max() - 0.03 * height)
        ends.append((sign * hubs[best], levels[best], sizes[best]))
        clear = np.sqrt(max((radius + sizes[best]) ** 2 - (levels[best] - radius - thickness) ** 2, 0))
        limits.append(sign * min(sign * farthest(sign, radius + thickness, radius), hubs[best] - clear))
    first, last = limits
    if last - first < 2 * radius:
        first, last = -0.25 * length, 0.25 * length
    places = np.linspace(first, last, int(np.clip((last - first) / (2.15 * radius) + 1, 2, 8)))
    blank = Disc(np.zeros(3), belts.stance.frame[0], radius, 0.7 * belts.width, 1.0, belts.pieces[:0])

    def pairs(axles: list[tuple[float, float, float]]) -> list[Disc]:
        frame, origin = belts.stance.frame, belts.stance.origin
        return [
            replace(blank, centre=np.array([side * belts.gauge / 2, y, z]) @ frame + origin, radius=size)
            for y, z, size in axles
            for side in (1, -1)
        ]

    return pairs([(y, radius + thickness, radius) for y in places]), pairs(ends), float(thickness)
