"""Shaped bodies: a shell lofted through side and plan curves, and the glazed cabin that stands on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .mesh import Finish, Mesh, Points, both_sides, skin
from .shapes import PINHOLE

# Share of the height from sill to shoulder -> how far the side lies inside the full width, in m.
FLANK = ((0, 0.05), (0.14, 0.02), (0.3, 0.028), (0.5, 0.014), (0.72, 0.0), (0.86, 0.006), (1, 0.028))
ARCH_STEPS = 18


class Arch(NamedTuple):
    y: float
    z: float  # of its centre
    radius: float
    inner: float  # x of the well's inner wall
    roof: float  # z that the well reaches behind the lip
    squareness: float = 2.0  # exponent of its outline; 2 is round

    def outline(self, floor: float, grown: float = 0.0) -> tuple[Points, Points]:
        """The y and z of its edge, front to back, from the height `floor` up."""
        radius, power = self.radius + grown, self.squareness
        start = np.arcsin(np.clip((floor - self.z) / radius, 0, 1))
        angle = np.linspace(start, np.pi - start, ARCH_STEPS + 1)
        reach = radius / (np.abs(np.cos(angle)) ** power + np.sin(angle) ** power) ** (1 / power)
        return self.y - reach * np.cos(angle), self.z + reach * np.sin(angle)


class End(NamedTuple):
    """A nose or a tail, in m."""

    sweep: float  # how far its corners lie behind its middle
    rake: float  # how far its top and bottom lean away
    rounding: float
    reach: float = 0.5  # the length of body that bends with it


class Tub(NamedTuple):
    """A hollow in the top: a cockpit or a load bed."""

    front: float
    back: float
    floor: float
    finish: Finish = Finish.SEAT


@dataclass(frozen=True)
class Shell:
    # Front to back: y, half width, and the heights of the sill, the shoulder and the centre line.
    stations: Sequence[tuple[float, float, float, float, float]]
    nose: End
    tail: End
    arches: Sequence[Arch] = ()
    tubs: Sequence[Tub] = ()
    shoulder: float = 0.09  # radius
    haunch: float = 0.025  # how far the side swells around an arch
    finish: Finish = Finish.PAINT

    @cached_property
    def _curves(self) -> Points:
        table = np.array(self.stations)
        y = np.linspace(table[0, 0], table[-1, 0], 160)
        window = np.hanning(21) / np.hanning(21).sum()
        straight = [np.interp(y, table[:, 0], column) for column in table.T]
        padded = np.pad(straight, ((0, 0), (10, 10)), "reflect", reflect_type="odd")
        return np.array([np.convolve(curve, window, "valid") for curve in padded])

    def at(self, y: Any) -> list[Any]:
        """Half width, sill, shoulder and centre line."""
        return [np.interp(y, self._curves[0], curve) for curve in self._curves[1:]]

    def side(self, y: Any, z: Any) -> Points:
        """The x of the flank."""
        width, sill, shoulder, _ = self.at(y)
        heights, insets = np.transpose(FLANK)
        inset = np.interp((z - sill) / (shoulder - self.shoulder - sill), heights, insets)
        x = width - inset * np.minimum(width, 1)
        for arch in self.arches:
            beyond = np.maximum(np.hypot(y - arch.y, z - arch.z) - arch.radius, 0)
            x = x + (width + self.haunch - x) * np.exp(-((beyond / 0.17) ** 2))
        return x

    def top(self, x: Any, y: Any) -> Points:
        width, _, shoulder, crown = self.at(y)
        return shoulder + (crown - shoulder) * np.maximum(1 - (x / (width - self.shoulder)) ** 2, 0)

    def _slices(self) -> tuple[Points, Points, Points, Points]:
        """Each cross-section's y, the height of its lower edge, and its wheel well's wall and roof."""
        front, back = self.stations[0][0], self.stations[-1][0]
        y = np.linspace(front, back, max(int((back - front) / 0.09), 12))
        walls = np.array([edge + step for tub in self.tubs for edge in tub[:2] for step in (-0.004, 0.004)])
        outlines = [arch.outline(self.at(arch.y)[1]) for arch in self.arches]
        for along, _ in outlines:
            y = np.concatenate([y[(y < along[0] - 0.03) | (y > along[-1] + 0.03)], along])
            y = np.append(y, [along[0] - 0.003, along[-1] + 0.003])
        y = np.unique(np.append(y, walls))
        width, sill, shoulder, _ = self.at(y)
        edge, inner, roof = sill.copy(), 0.6 * width, sill.copy()
        for arch, (along, height) in zip(self.arches, outlines, strict=True):
            inside = (y >= along[0]) & (y <= along[-1])
            edge[inside] = np.maximum(np.interp(y[inside], along, height), sill[inside])
            inner[(y > along[0] - 0.01) & (y < along[-1] + 0.01)], roof[inside] = arch.inner, arch.roof
        return y, edge, inner, np.minimum(roof, shoulder - 0.035)

    def _sections(self) -> tuple[Points, Any]:
        """The left half of every cross-section, from the floor's middle to the top's, and its finishes."""
        y, edge, inner, roof = (column[:, None] for column in self._slices())
        _, sill, shoulder, _ = self.at(y)
        waist = np.maximum(shoulder - self.shoulder, edge + 0.01)
        flank_z = edge + (waist - edge) * np.linspace(0, 1, 11)
        flank_x = self.side(y, flank_z)
        lip = flank_x[:, :1] - 0.012
        turn = np.linspace(0, np.pi / 2, 6)[1:]
        round_x = flank_x[:, -1:] - self.shoulder * (1 - np.cos(turn))
        round_z = waist + (shoulder - waist) * np.sin(turn)
        top_x = round_x[:, -1:] * np.array([0.92, 0.9, 0.76, 0.6, 0.45, 0.3, 0.15, 0])
        top_z = shoulder + (self.top(0, y) - shoulder) * (1 - (top_x / round_x[:, -1:]) ** 2)
        well_x = np.minimum(lip, round_x[:, 1:2]) - 0.006
        under_x = np.hstack([inner * np.linspace(0, 1, 5), inner + 0.02, (inner + well_x) / 2, well_x, lip])
        under_z = np.hstack([sill + np.zeros(5), roof + np.zeros(3), edge])
        finishes = np.full((len(y) - 1, 32), self.finish)
        finishes[:, :8] = Finish.UNDERSIDE
        for tub in self.tubs:
            inside = ((y > tub.front) & (y < tub.back))[:, 0]
            over_well = np.where(top_x[:, 1:] > inner - 0.12, roof + 0.02, 0)
            top_z[inside, 1:] = np.maximum(tub.floor, over_well)[inside]
            finishes[inside[1:] | inside[:-1], -7:] = tub.finish
        x, z = np.hstack([under_x, flank_x, round_x, top_x]), np.hstack([under_z, flank_z, round_z, top_z])
        return np.stack([x, y + 0 * x, z], axis=-1), finishes

    def bent(self, points: Points) -> Points:
        """Sweeps and rakes the nose and the tail."""
        x, y, z = np.moveaxis(points, -1, 0)
        shift = np.zeros_like(y)
        for end, station, inward in ((self.nose, self.stations[0], 1), (self.tail, self.stations[-1], -1)):
            tip, width, sill, _, crown = station
            share = np.clip(1 - inward * (y - tip) / end.reach, 0, 1) ** 1.5
            across = np.minimum(np.abs(x) / width, 1.1)
            up = np.clip((z - sill) / (crown - sill), 0, 1.2)
            plan = 0.55 * across**2 + 0.45 * across**5
            shift += inward * share * (end.sweep * plan + end.rake * ((up - 0.4) / 0.6) ** 2)
        return np.stack([x, y + shift, z], axis=-1)

    @cached_property
    def mesh(self) -> Mesh:
        half, finishes = self._sections()
        nose, tail = _cap(half[0], self.nose.rounding, -1), _cap(half[-1], self.tail.rounding, 1)
        half = self.bent(np.concatenate([nose[::-1], half, tail]))
        finishes = np.pad(finishes, ((len(nose), len(tail)), (0, 0)), constant_values=self.finish)
        rings = np.concatenate([half, half[:, -2:0:-1] * (-1, 1, 1)], axis=1)
        return skin(rings, np.hstack([finishes, finishes[:, ::-1]]))

    def flares(self, width: float, proud: float, finish: Finish) -> Mesh:
        """A lip around every arch."""
        lips = []
        for arch in self.arches:
            sill, rings = self.at(arch.y)[1], []
            for grown, out in ((0, -0.01), (-0.003, proud), (0.35 * width, proud), (width, -0.002)):
                y, z = arch.outline(sill, grown)
                ends = np.minimum(self.at(y[[0, -1]])[1], z[[0, -1]]) - 0.004
                y, z = np.r_[y[0], y, y[-1]], np.r_[ends[0], z, ends[1]]
                rings.append(np.stack([self.side(y, z) + out, y, z], axis=-1))
            lips.append(skin(self.bent(np.array(rings)), finish, closed=False))
        return both_sides(*lips)


def _cap(section: Points, rounding: float, outward: int) -> Points:
    """Rings that round off a half section and close it."""
    low, high = section[:, 2].min(), section[:, 2].max()
    centre = np.array([0, section[0, 1], (low + high) / 2])
    half = np.array([section[:, 0].max(), 1, (high - low) / 2])
    turn = np.linspace(0, np.pi / 2, 5)[1:, None]
    shrink = 1 - rounding * (1 - np.cos(turn)) / half
    shrink = np.concatenate([shrink, shrink[-1] * np.linspace(0.92, PINHOLE, 7)[:, None]])
    rings = centre + (section - centre) * shrink[:, None]
    rings[..., 1] += outward * rounding * np.append(np.sin(turn), np.ones(7))[:, None]
    return rings


class Plan(NamedTuple):
    """A cabin's outline from above, in m."""

    front: float  # y of the middle of the windscreen
    back: float
    width: float  # half
    sweep: float  # how far the front corners lie behind the middle; the back ones get half

    def outline(self, pillars: Sequence[float]) -> Points:
        """The left half. `pillars` holds the y of each edge between pillar and glass on the side."""
        corner, across = 0.055, np.linspace(0, 1, 8)
        turn = np.radians([35, 65, 90])
        x = np.append((self.width - corner) * across, self.width - corner * (1 - np.sin(turn)))
        bow, rounded = (
            np.append(across**2.4, np.ones(3)),
            np.append(0 * across, corner * (1.2 - np.cos(turn))),
        )
        front, back = self.front + self.sweep * bow + rounded, self.back - self.sweep / 2 * bow - rounded
        edges = [front[-1], *pillars, back[-1]]
        side = np.interp(np.arange(1, 3 * len(edges) - 3) / 3, np.arange(len(edges)), edges)
        along = (side - front[-1]) / (back[-1] - front[-1])
        swell = self.width + 0.09 * along * (1 - along)
        return np.stack([np.r_[x, swell, x[::-1]], np.r_[front, side, back[::-1]]], axis=-1)


def cabin(
    shell: Shell,
    base: Plan,
    roof: Plan,
    height: float,
    edges: Sequence[tuple[float, float]],
    panels: Sequence[Finish],
    camber: float = 0.05,
    roof_finish: Finish = Finish.PAINT,
) -> Mesh:
    """Glass, pillars and roof. `edges` (y at the base, y at the roof) divide each side into `panels`."""
    low, high = (plan.outline([edge[level] for edge in edges]) for level, plan in enumerate((base, roof)))
    middle, half = (roof.front + roof.back) / 2, np.array([roof.width, (roof.back - roof.front) / 2])

    def under_roof(plan: Points, drop: float) -> Points:
        return np.c_[plan, height - drop - camber * ((plan[:, 1] - middle) / half[1]) ** 2]

    foot, eaves = np.c_[low, shell.top(low[:, 0], low[:, 1]) - 0.015], under_roof(high, 0.08)
    rise = np.array([0, 0.09, 0.3, 0.52, 0.74, 0.95, 1])[:, None, None]
    walls = foot + (eaves - foot) * rise
    walls[..., 2:] += 0.5 * rise * (1 - rise) * (0.25 * np.abs(eaves - foot)[:, :2].sum(axis=1))[:, None]
    # The roof leaves the eaves along the slope of the glass, and flattens towards its middle.
    slope = np.linalg.norm((eaves - foot)[:, :2], axis=1) / (eaves - foot)[:, 2]
    spokes = high - (0, middle)
    edge_rings = [
        under_roof(high - spokes / half * (inset + (0.08 - drop) * np.minimum(slope, 2))[:, None], drop)
        for inset, drop in ((0.004, 0.06), (0.025, 0.04), (0.07, 0.026))
    ]
    inner = edge_rings[-1][:, :2] - (0, middle)
    crown = [under_roof(inner * s + (0, middle), 0.026 * s**2) for s in (0.8, 0.55, 0.3, PINHOLE)]
    rings = np.concatenate([walls, edge_rings, crown])

    screen = [Finish.GLASS] * 7 + [roof_finish] * 3
    around = np.array([*screen, *np.repeat(panels, 3), *screen[::-1]])
    finishes = np.full((len(rings) - 1, len(around)), roof_finish)
    finishes[:6] = around
    finishes[[0, 5]] = np.where(around == Finish.GLASS, Finish.TRIM, around)
    whole = np.concatenate([rings, rings[:, -2:0:-1] * (-1, 1, 1)], axis=1)
    return skin(whole, np.hstack([finishes, finishes[:, ::-1]]))
