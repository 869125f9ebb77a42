"""Sweeps a road's cross-section along its spines."""

from collections.abc import Iterator

import numpy as np

from ...sim.polylines import curvatures, distances, lefts, lengths, padded, smoothed
from . import furniture
from .centreline import Centreline, widened
from .clearance import HEADROOM, SIDES, Clearance, clearances
from .quads import RoadMesh, Slot, joined, sheet
from .settings import Barriers, Markings, Paving, RoadSettings
from .spine import KERB_WIDTH, STEP, Heights

LAYER_GAP = 0.002  # m: a stretch sinks this far under an earlier one, since Cycles shades shared planes black
_BLOCK = 8  # samples: the most between two rows, a dash, and the spacing of posts
_STRIPE = 4  # samples in a kerb's stripe
_SIDEWAYS_ERROR, _HEIGHT_ERROR, _WARP = 0.015, 0.002, 0.005  # m that a quad may be off the true surface
_KERBED_RADIUS = 110.0  # m: a tighter bend has kerbs
_KERB_HEIGHT = 0.035
_MAX_EMBANKMENT = 6.0  # m across; a higher one is steeper
_FOOTING = 0.3  # m that an embankment reaches into a terrain, which may dip between two probes
_SHOULDER = 1.5  # m: the least verge of a draped road, which has to meet the ground
_LINE_WIDTH, _LINE_MARGIN = 0.18, 0.2


def sweep(lines: list[Centreline], settings: RoadSettings, terrain: Heights | None = None) -> RoadMesh:
    """One mesh for all the spines, each of which gives way to the others."""
    bends = [_bends(line) for line in lines]
    chosen = [_rows(line, settings.kerbs & (bend != 0)) for line, bend in zip(lines, bends, strict=True)]
    beside = max(settings.verge_width, _SHOULDER) + furniture.BARRIER_DEPTH + 0.5
    beside += _MAX_EMBANKMENT * _is_embanked(settings, terrain)
    headroom = np.inf if terrain else HEADROOM  # a draped road bridges nothing
    rooms = clearances(lines, chosen, beside, headroom)
    roads = (_Road(*each, settings, terrain) for each in zip(lines, chosen, bends, rooms, strict=True))
    return joined([part for road in roads for part in road.parts()])


def _is_embanked(settings: RoadSettings, terrain: Heights | None) -> bool:
    return not settings.lean if terrain else settings.embankment


def _bends(line: Centreline) -> np.ndarray:
    """Curvature through each bend and a little beyond, and 0 along the straights."""
    bend = smoothed(curvatures(line.points, line.closed), 4 / STEP, line.closed)
    tight = smoothed((np.abs(bend) > 1 / _KERBED_RADIUS).astype(np.float64), 5 / STEP, line.closed)
    return np.where(tight > 0.15, bend, 0)


def _rows(line: Centreline, kerbed: np.ndarray) -> np.ndarray:
    """The samples that get a row of vertices: few on a straight, many where the surface bends."""
    count, half = len(line.points), line.widths / 2

    def change(values: np.ndarray, order: int) -> np.ndarray:
        return np.abs(np.diff(padded(values, 1, line.closed), order)[:count])

    bend = np.abs(curvatures(line.points, line.closed))
    sideways = bend * STEP**2 * (1 + np.minimum(bend * half, 1)) + change(half, 2)
    height = change(line.points[:, 2], 2) + change(half * np.sin(line.bank), 2)
    warp = (change(line.bank, 1) + change(line.points[:, 2], 1) * bend) * half / 4
    # A chord over k samples is off by the second difference times k² / 8.
    density = np.sqrt(np.maximum(sideways / _SIDEWAYS_ERROR, height / _HEIGHT_ERROR) / 8)
    if (folding := bend * half > 0.9).any():  # the inner edge has a corner, which wide rows would cut
        density += widened(folding, round(3 * half.max() / STEP), line.closed)
    density = np.maximum.reduce([density, warp / _WARP, kerbed / _STRIPE]).clip(1 / _BLOCK, 1)
    steps = 2 ** np.floor(-np.log2(np.maximum.reduceat(density, np.arange(0, count, _BLOCK)))).astype(int)
    index = np.arange(count)
    kept = (index % steps[index // _BLOCK] == 0) | (index == 2)  # the start line ends at the second sample
    kept[-1] |= not line.closed
    return np.append(index[kept], count) if line.closed else index[kept]


class _Road:
    """One spine's rows. Arrays of shape (2, n) hold level distances from the middle: left, then right."""

    def __init__(
        self,
        line: Centreline,
        index: np.ndarray,
        bend: np.ndarray,
        clear: Clearance,
        settings: RoadSettings,
        terrain: Heights | None,
    ) -> None:
        self.line, self.index, self.bend, self.clear, self.settings = line, index, bend, clear, settings
        self.terrain = terrain
        rows = index % len(line.points)
        self.middle = line.points[rows]
        self.middle[:, 2] -= LAYER_GAP * widened(clear.layer, 1, closed=False)
        self.left = np.pad(lefts(line.points, line.closed)[rows], [(0, 0), (0, 1)])
        self.slope = np.tan(line.bank[rows])
        self.half = line.widths[rows] / 2 * np.cos(line.bank[rows])
        self.v = index * STEP / settings.width

        self.edge = np.minimum(self.half, clear.unfolded)
        self.shared = clear.room < self.half + 0.1  # the edge is on other road, or about to be
        cramped = np.array([self._widened(side, 1) for side in clear.room < self.half + KERB_WIDTH + 0.1])
        self.kerbed = settings.kerbs & (bend[rows] != 0) & ~cramped
        self.kerb = self.edge + KERB_WIDTH * self.kerbed
        self.depth = furniture.BARRIER_DEPTH * (settings.barriers is not Barriers.NONE)
        self.embanked = _is_embanked(settings, terrain)
        self._lay_verges()

    def _lay_verges(self) -> None:
        """A verge is level, or meets the terrain. It falls a little, so that two that meet do not flicker."""
        settings = self.settings
        verge = max(settings.verge_width, _SHOULDER if self.terrain else 0)
        if verge or self.depth:
            verge = max(verge, KERB_WIDTH * settings.kerbs) + self.depth
        self.outer = np.maximum(np.minimum(self.half + verge, self.clear.room), self.kerb)
        self.verge_start, self.verge_end = self._at(SIDES * self.kerb), self._at(SIDES * self.outer)
        level = self.verge_start[..., 2] - min(settings.lift / 2, 0.01) * (self.outer > self.kerb)
        self.ground = np.array([self._floor(side) for side in self.verge_end])
        if self.terrain:
            share = (self.outer - self.kerb) / np.maximum(self.half + verge - self.kerb, 0.1)
            rise = np.nan_to_num(self.ground + min(settings.lift, 0.02) - level)
            level += share.clip(0, 1) * (rise.clip(0) if self.embanked else rise)
        self.verge_end[..., 2] = level

    def _floor(self, rail: np.ndarray) -> np.ndarray:
        """The height under a point of each row: the terrain's, NaN where there is none, or else 0."""
        if self.terrain is None:
            return np.zeros(len(rail))
        probed = self._every(_BLOCK)
        return np.interp(self.index, self.index[probed], self.terrain(rail[probed, :2]))

    def _every(self, samples: int) -> np.ndarray:
        """Rows at least this far apart, and the last."""
        return np.append(np.flatnonzero(self.index[:-1] % samples == 0), len(self.index) - 1)

    def _widened(self, values: np.ndarray, reach: int) -> np.ndarray:
        if not self.line.closed:
            return widened(values, reach, False)
        wide = widened(values[:-1], reach, True)
        return np.append(wide, wide[0])

    def _at(self, offsets: np.ndarray) -> np.ndarray:
        """Points on the road's plane, at level distances to the left."""
        points = self.middle + offsets[..., None] * self.left
        points[..., 2] += offsets * self.slope
        return points

    def _u(self, offsets: np.ndarray) -> np.ndarray:
        return 0.5 - offsets / (2 * self.half)

    def parts(self) -> Iterator[RoadMesh]:
        yield self._carriageway()
        if self.embanked:
            yield from self._embankment()
        for side in range(2):
            yield from self._roadside(side)
            if self.depth:
                yield from self._barrier(side)
        if self.settings.cones:
            yield self._cones()

    def _carriageway(self) -> RoadMesh:
        """Lines are strips of the surface itself, so they cannot flicker and need no texture."""
        surface, starts = self.settings.surface, self.index[:-1]
        markings = self.settings.markings if surface is Paving.TARMAC else Markings.NONE
        scale = np.minimum(self.half / 2, 1)  # a footpath has finer lines
        side = [self.half]
        if markings is not Markings.NONE:
            side += [self.half - scale * _LINE_MARGIN, self.half - scale * (_LINE_MARGIN + _LINE_WIDTH)]
        middle = (
            [scale * _LINE_WIDTH / 2 * sign for sign in (1, -1)] if markings is Markings.ROAD else [0 * scale]
        )
        offsets = np.array([*side, *middle, *(-rail for rail in side[::-1])]).clip(
            -self.edge[1], self.edge[0]
        )
        slots = np.full((len(offsets) - 1, len(starts)), int(surface))
        if markings is not Markings.NONE:
            covered = self.clear.room < self.half
            slots[1, ~_either(covered[0])] = slots[-2, ~_either(covered[1])] = Slot.LINE
        if markings is Markings.ROAD:
            slots[3, (starts // _BLOCK % 3 == 0) & ~_either(self.clear.crossed)] = Slot.LINE
        if markings is Markings.CIRCUIT and self.line.closed and not self.shared[:, 0].any():
            slots[1:-1, starts < 2] = Slot.LINE
        return sheet(self._at(offsets), self._u(offsets), self.v, slots, False, _wide(offsets))

    def _roadside(self, side: int) -> Iterator[RoadMesh]:
        sign, outwards = SIDES[side, 0], slice(None, None, 1 if side else -1)
        edge, kerb, kerbed = self.edge[side], self.kerb[side], self.kerbed[side]
        offsets = sign * np.array([edge, 0.3 * edge + 0.7 * kerb, kerb])
        rails = self._at(offsets)
        rails[1, :, 2] += _KERB_HEIGHT * kerbed
        stripes = np.where(self.index[:-1] // _STRIPE % 2, Slot.LINE, Slot.KERB)
        yield sheet(rails[outwards], self._u(offsets)[outwards], self.v, stripes, True, _either(kerbed))

        offsets = sign * np.array([kerb, self.outer[side]])
        rails = np.array([self.verge_start[side], self.verge_end[side]])
        rails[:, self.shared[side], 2] -= 0.012  # its last corner may reach under the other road
        surface = int(self.settings.verge_surface)
        yield sheet(rails[outwards], self._u(offsets)[outwards], self.v, surface, False, _wide(offsets))

    def _embankment(self) -> Iterator[RoadMesh]:
        """Slopes from the verges down to the floor, and a face across each end that stands above it."""
        surface, toes = int(self.settings.verge_surface), []
        for side, (top, outer) in enumerate(zip(self.verge_end, self.outer, strict=True)):
            height = np.nan_to_num(top[:, 2] - self.ground[side])
            toe = np.minimum(outer + (1.5 * height).clip(0, _MAX_EMBANKMENT), self.clear.room[side])
            offsets = SIDES[side] * np.array([outer, np.maximum(toe, outer)])
            rails = np.array([top, self._at(offsets[1])])
            rails[1, :, 2] = np.fmin(top[:, 2], self._floor(rails[1]) - _FOOTING * bool(self.terrain))
            toes.append(rails[1])
            kept = _either(height > 0.05) & ~_either(self.shared[side] | self.clear.bridge)
            outwards = slice(None, None, 1 if side else -1)
            yield sheet(rails[outwards], self._u(offsets)[outwards], self.v, surface, False, kept)
        profile = np.array([toes[0], self.verge_end[0], *self.verge_start, self.verge_end[1], toes[1]])
        for row, upwards in () if self.line.closed else ((0, 1), (-1, -1)):
            face = profile[:, row, None].repeat(2, axis=1)
            face[:, 0, 2] = face[..., 2].min()
            kept = _either(np.ptp(face[..., 2], axis=1) > 0.05)[:, None] & ~self.clear.crossed[row]
            yield sheet(face[:, ::upwards], np.linspace(0, 1, 6)[:, None], self.v[row], surface, True, kept)

    def _barrier(self, side: int) -> Iterator[RoadMesh]:
        face = self.outer[side] - self.depth
        fits = (face >= np.maximum(self.half, self.kerb[side]) - 1e-6) & ~self.shared[side]
        share = ((face - self.kerb[side]) / np.maximum(self.outer[side] - self.kerb[side], 1e-6))[:, None]
        feet = self.verge_start[side] + share * (self.verge_end[side] - self.verge_start[side])
        rows = self._every(_STRIPE)
        # Where room runs out quickly, two roads are meeting: the barrier stops, and points at neither.
        steady = np.abs(np.diff(face - self.half)) < 0.4 * lengths(np.diff(self.middle, axis=0))
        kept = np.logical_and.reduceat(fits[:-1] & fits[1:] & steady, rows[:-1])
        ends = np.flatnonzero(np.diff(kept, prepend=False, append=False)).reshape(-1, 2)
        along = distances(feet[rows], closed=False)
        for start, end in ends[np.diff(along[ends])[:, 0] < 2].tolist():
            kept[start:end] = False
        out, posts = SIDES[side] * self.left[rows], self.index[rows] % _BLOCK == 0
        return furniture.barrier(self.settings.barriers, feet[rows], out, self.v[rows], kept, posts, not side)

    def _cones(self) -> RoadMesh:
        """One at the sharpest place of each bend."""
        bend = self.bend[self.index[:-1] % len(self.line.points)]
        runs = np.split(np.arange(len(bend)), np.flatnonzero(np.diff(np.sign(bend))) + 1)
        rows = np.array([run[np.abs(bend[run]).argmax()] for run in runs if bend[run[0]]], int)
        sides = (bend[rows] < 0).astype(int)
        feet = self._at(SIDES * (self.edge + 0.25))[sides, rows]
        return furniture.cones(feet[self.clear.room[sides, rows] > self.half[rows] + 0.5])


def _either(rows: np.ndarray) -> np.ndarray:
    """For each quad, whether it holds for one of its two rows."""
    return rows[..., :-1] | rows[..., 1:]


def _wide(offsets: np.ndarray) -> np.ndarray:
    return _either(np.abs(np.diff(offsets, axis=0)) > 1e-4)
