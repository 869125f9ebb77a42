"""Finds a body's lamps: small patches at its ends, in pairs, that glow, or have a lamp's colour or relief."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...sim.records import Floats
from ..detection.arrays import components
from .elevations import Elevation, elevation

Mask = NDArray[np.bool_]
ALIKE = 0.1  # between the sRGB colours of one patch
BRIGHT, GREY = 0.7, 0.45  # sRGB; a lens has one channel above the first, or all above the second
END = 0.3  # of the length, within which a lamp lies from its end
SMALLEST, LARGEST = 0.00025, 0.04  # of a lamp, over the square of the body's size
USUAL = 0.007  # likewise
LONE = 2.5  # times as large is a two-wheeler's one lamp
PAINT = 0.15  # a colour that covers more of an end than this is the body's
ROOF = 0.3  # sizes above the headlamps, from which a lamp is an accessory
SLIMMEST = 5  # a patch that is more times as tall as wide is a pillar or a trim
MUDGUARD = 0.33  # of a two-wheeler's height, below which it has no lamps
HIGH = 0.3  # of its height, by which a two-wheeler's lamps are higher than a car's


class Looks(NamedTuple):
    """Of some points on the body."""

    material: NDArray[np.intp]
    colour: Floats  # sRGB; what it emits, if it does
    glows: Mask
    clear: Mask  # glass or chrome
    hint: Floats  # from names: 1 for a lamp, -1 for something else


# Takes triangles and the weights of their corners.
Sampler = Callable[[NDArray[np.intp], Floats], Looks]


@dataclass
class Lamp:
    centre: Floats  # level with its outermost point
    triangles: Floats  # (n, 3, 3): its lens
    material: int | None = None  # None for one that was made up
    glows: bool = False


class _Patch(NamedTuple):
    cells: NDArray[np.intp]
    centre: Floats
    colour: Floats
    material: int
    evidence: float  # that it is a lamp, apart from its colour
    clear: bool
    glints: bool = False  # a photograph of a reflector, which is dark but for its highlights


class _Form(NamedTuple):
    outward: float  # of half the body's width
    depth: float  # of its length, from the end
    rise: float  # of its height
    across: float  # m
    tall: float  # m
    filled: float  # of the box around it
    area: float  # in the unit of `USUAL`


def _red(colour: Floats) -> Mask:
    return (colour[..., 0] > 0.25) & (colour[..., 1:].max(axis=-1) < 0.52 * colour[..., 0])


def _pale(colour: Floats) -> Mask:
    """White, or the yellow or blue that lamps are drawn in."""
    red, green, blue = np.moveaxis(colour, -1, 0)
    white = (colour.min(axis=-1) > 0.68 * colour.max(axis=-1)) & (green > 0.6)
    return white | ((red > 0.7) & (green > 0.68 * red) & (blue < green))


class _End:
    def __init__(self, corners: Floats, way: int, sample: Sampler, narrow: bool) -> None:
        self.corners, self.sample, self.view = corners, sample, elevation(corners, way)
        view: Elevation = self.view
        self.points, self.seen = view.point.reshape(-1, 3), view.triangle.ravel() >= 0
        self.looks = sample(view.triangle.ravel().clip(0), view.weights.reshape(-1, 3))
        if self.looks.glows[self.seen].sum() > 2 * PAINT * self.seen.sum():  # an unlit model glows all over
            self.looks.glows[:] = False
        low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
        self.width, self.length, self.height = high - low
        self.bottom, self.tip = low[2], high[1] if way > 0 else low[1]
        self.narrow, self.size = narrow, self.height if narrow else self.width
        self.lamp_area = (self.size / view.cell) ** 2 * (LONE if narrow else 1)  # cells in the unit of areas
        self.patches = [patch for cells in self._regions() if (patch := self._judged(cells))]

    def _neighbours(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        grid = np.arange(len(self.seen)).reshape(self.view.triangle.shape)
        return np.append(grid[:, :-1], grid[:-1]), np.append(grid[:, 1:], grid[1:])

    def _lamp_sized(self, a: NDArray[np.intp], b: NDArray[np.intp]) -> list[NDArray[np.intp]]:
        """The cells of each region that these pairs join, if it is of a lamp's size."""
        labels = components(len(self.seen), a, b)
        shares = np.bincount(labels) / self.lamp_area
        sized = np.flatnonzero((shares > SMALLEST) & (shares < LARGEST))
        return [cells for label in sized if self.seen[(cells := np.flatnonzero(labels == label))[0]]]

    def _regions(self) -> list[NDArray[np.intp]]:
        """Neighbouring cells of one look. A photograph's lamp has many shades, so hues are tried too."""
        (a, b), looks = self._neighbours(), self.looks
        joined = self.seen[a] & self.seen[b] & (looks.material[a] == looks.material[b])
        joined &= np.abs(self.points[a, 1] - self.points[b, 1]) < 0.08 * self.size
        joined &= looks.glows[a] == looks.glows[b]
        hue = _red(looks.colour) + 2 * _pale(looks.colour)
        regions = {}
        for same in (np.abs(looks.colour[a] - looks.colour[b]).max(axis=1) < ALIKE / 2, hue[a] == hue[b]):
            for cells in self._lamp_sized(a[joined & same], b[joined & same]):
                regions[cells[0], len(cells)] = cells
        return list(regions.values())

    def moulded(self) -> list[_Patch]:
        """A pair of lamps that have the body's colour, and that only their rims set apart."""
        depth = np.pad(np.where(self.view.triangle >= 0, self.view.point[..., 1], np.nan), 1, "edge")
        bend = np.abs(np.diff(depth, 2, axis=0))[:, 1:-1] + np.abs(np.diff(depth, 2, axis=1))[1:-1]
        smooth, (a, b) = (bend < self.view.cell).ravel(), self._neighbours()
        patches = []
        for cells in self._lamp_sized(a[smooth[a] & smooth[b]], b[smooth[a] & smooth[b]]):
            centre, form = self.points[cells].mean(axis=0), self._form(cells)
            is_lens = form.filled > 0.7 and 0.3 < form.tall / form.across < 3 and len(cells) > 30
            is_inset = 0.45 < form.outward < 0.96 - form.across / self.width  # a mudguard reaches the side
            if is_lens and is_inset and form.depth < END / 3 and 0.2 < form.rise < 0.6:
                colour, material = self.looks.colour[cells].mean(axis=0), self.looks.material[cells[0]]
                patches.append(_Patch(cells, centre, colour, int(material), self._likeness(form), False))
        pairs = [[patch, twin] for patch in patches if (twin := self._twin(patch, patches))]
        return max(pairs, key=lambda pair: pair[0].evidence, default=[])

    def _form(self, cells: NDArray[np.intp]) -> _Form:
        points = self.points[cells]
        (x, y, z), (across, _, tall) = points.mean(axis=0), np.ptp(points, axis=0) + self.view.cell
        outward, depth = 2 * abs(x) / self.width, abs(y - self.tip) / self.length
        filled, area = len(cells) * self.view.cell**2 / (across * tall), len(cells) / self.lamp_area
        return _Form(outward, depth, (z - self.bottom) / self.height, across, tall, filled, area)

    def _likeness(self, form: _Form) -> float:
        """How like a lamp's its place, size and outline are."""
        misplaced = max(abs(form.rise - 0.42 - HIGH * self.narrow) - 0.2, 0)
        placed = (0.5 if self.narrow else min(form.outward, 0.7)) - 3 * form.depth - 1.5 * misplaced
        return float(placed + 0.5 * form.filled - 0.25 * abs(np.log(form.area / USUAL)))

    def _twin(self, patch: _Patch, others: list[_Patch]) -> _Patch | None:
        """The one that is most nearly its mirror image. Letters and decals have none."""
        columns = self.view.triangle.shape[1]
        mirrored = patch.cells + columns - 1 - 2 * (patch.cells % columns)

        def overlap(other: _Patch) -> float:
            if other is patch or np.abs(other.centre * (-1, 1, 1) - patch.centre).max() > 0.1 * self.size:
                return 0
            alike = np.abs(other.colour - patch.colour).max() < 2 * ALIKE
            return float(alike * np.isin(mirrored, other.cells).sum() / max(len(mirrored), len(other.cells)))

        twin = max(others, key=overlap)
        return twin if overlap(twin) > 0.7 else None

    def _like(self, material: int, colour: Floats) -> Mask:
        near = np.abs(self.looks.colour - colour).max(axis=1) < 1.5 * ALIKE
        return self.seen & near & (self.looks.material == material)

    def _judged(self, cells: NDArray[np.intp]) -> _Patch | None:
        looks, points, first = self.looks, self.points[cells], cells[0]
        centre, colour, material = (
            points.mean(axis=0),
            looks.colour[cells].mean(axis=0),
            looks.material[first],
        )
        glows, hint, like = bool(looks.glows[first]), float(looks.hint[first]), self._like(material, colour)
        lit = colour.max() > BRIGHT or colour.min() > GREY
        shades = looks.colour[cells].min(axis=1)
        glints = bool(shades.std() > ALIKE and shades.max() > GREY)
        if not (glows or looks.clear[first] or _red(colour) or lit or glints):
            hint = min(hint, 0)  # "light" also names a shade of paint
        vouched = glows or hint > 0
        form = self._form(cells)
        twins = like.reshape(self.view.triangle.shape)[:, ::-1].ravel()[cells].sum() / max(
            like[cells].sum(), 1
        )
        # A lens may be of the windscreen's glass. Side windows are too, but higher and farther back.
        is_lens = looks.clear[first] and form.rise < 0.55 and form.depth < END / 2
        if not vouched and (
            form.depth > END
            or twins < 0.5
            or (like.sum() > PAINT * self.seen.sum() and not is_lens)
            or form.tall > min(0.3 * self.size, SLIMMEST * form.across)
            or min(form.across, form.tall) < 0.018 * self.size
            or form.filled < 0.3
            or (form.outward > 0.3 or form.rise < MUDGUARD if self.narrow else form.outward < 0.35)
        ):
            return None
        evidence = 2 * glows + 1.5 * hint + self._likeness(form)
        return _Patch(cells, centre, colour, int(material), evidence, bool(looks.clear[first]), glints)

    def best(self, suits: Callable[[_Patch], float], least: float) -> list[_Patch]:
        """The likeliest patch and all that look like it, none of them within another."""
        twins = [patch if self.narrow else self._twin(patch, self.patches) for patch in self.patches]
        scores = [
            suits(patch) + patch.evidence - 0.6 * (twin is None)
            for patch, twin in zip(self.patches, twins, strict=True)
        ]
        if not scores or max(scores) < least:
            return []
        top, paired = self.patches[first := int(np.argmax(scores))], twins[first] is not None
        found, taken = [], np.zeros(len(self.seen), bool)
        for index in np.argsort(scores, kind="stable")[::-1]:
            patch = self.patches[index]
            alike = patch.material == top.material and np.abs(patch.colour - top.colour).max() < ALIKE
            level = abs(patch.centre[2] - top.centre[2]) < 0.1 * self.size or patch.evidence > 1
            stray = paired and twins[index] is None and patch.evidence < 2
            if alike and level and not stray and scores[index] > -5 and not taken[patch.cells].any():
                for each in filter(None, (patch, twins[index])):
                    if not taken[each.cells].any():
                        found.append(each)
                        taken[each.cells] = True
        return found

    def _tiles(self, points: Floats) -> Floats:
        square = np.array([[(-1, 0, -1), (1, 0, -1), (1, 0, 1)], [(-1, 0, -1), (1, 0, 1), (-1, 0, 1)]])
        return (points[:, None, None] + square * self.view.cell / 2).reshape(-1, 3, 3)

    def lamp(self, patch: _Patch) -> Lamp:
        """Its lens is the body's own triangles, or tiles if it is only painted on larger ones."""
        points, owners = self.points[patch.cells], self.view.triangle.ravel()
        margin = np.array([1, 0, 1]) * 2 * self.view.cell + (0, 0.05 * self.size, 0)
        low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
        middles = self.corners.mean(axis=1)
        near = np.flatnonzero(((middles > low) & (middles < high)).all(axis=1))
        looks = self.sample(near, np.full((len(near), 3), 1 / 3))
        shades = np.abs(self.looks.colour[patch.cells] - patch.colour).max() + ALIKE / 2
        near = near[
            (looks.material == patch.material) & (np.abs(looks.colour - patch.colour).max(axis=1) < shades)
        ]
        covered = np.isin(owners, near)
        is_modelled = (
            covered[patch.cells].mean() > 0.85
            and self._like(patch.material, patch.colour)[covered].mean() > 0.85
        )
        centre = patch.centre.copy()
        centre[1] = self.view.way * (self.view.way * points[:, 1]).max()
        lens = (
            self.corners[near]
            if is_modelled
            else self._tiles(points + np.array([0, self.view.way * self.view.cell, 0]))
        )
        return Lamp(centre, lens, patch.material, bool(self.looks.glows[patch.cells[0]]))

    def made_up(self, outward: float, rise: float, half_size: tuple[float, float]) -> list[Lamp]:
        """Oval lamps pressed onto the end, as near to a usual place as it has room."""
        lamps, rise = [], rise + HIGH * self.narrow
        # A bus's windscreen reaches down to where a car has its lamps.
        rise *= 0.6 if not self.narrow and self.width > 2.45 and self.height > 0.85 * self.width else 1
        depth = np.abs(self.points[:, 1] - self.tip)
        for side in (0,) if self.narrow else (1, -1):
            wanted = side * outward * self.width / 2, self.bottom + rise * min(self.height, self.size)
            cost = (
                np.linalg.norm(self.points[:, ::2] - wanted, axis=1) + (0.1 if self.narrow else 0.3) * depth
            )
            centre = self.points[np.argmin(np.where(self.seen, cost, np.inf))].copy()
            radii = np.array(half_size) * self.size
            under = self.seen & (np.linalg.norm((self.points - centre)[:, ::2] / radii, axis=1) <= 1)
            under &= np.abs(self.points[:, 1] - centre[1]) < 0.15 * self.size
            offsets = self.points[under] - centre
            slope = np.linalg.lstsq(offsets[:, ::2], offsets[:, 1], rcond=None)[0].clip(-1.5, 1.5)
            centre[1] += self.view.way * (self.view.way * (offsets[:, 1] - offsets[:, ::2] @ slope)).max(
                initial=0
            )
            turn = np.linspace(0, 2 * np.pi, 25)
            x, z = (
                np.sign([np.cos(turn), np.sin(turn)])
                * np.abs([np.cos(turn), np.sin(turn)]) ** 0.6
                * radii[:, None]
            )
            rim = centre + np.stack([x, slope[0] * x + slope[1] * z, z], axis=1)
            fan = np.stack([np.broadcast_to(centre, rim[1:].shape), rim[:-1], rim[1:]], axis=1)
            centre = np.array([centre[0], self.view.way * (self.view.way * rim[:, 1]).max(), centre[2]])
            lamps.append(Lamp(centre, fan))
        return lamps


class Lamps(NamedTuple):
    head: list[Lamp]
    accessory: list[Lamp]  # empty if it has none
    tail: list[Lamp]
    reverse: list[Lamp]
    size: float  # m; the body's width, or a narrow one's height


def _headlamp(patch: _Patch) -> float:
    if _red(patch.colour):
        return -10
    if _pale(patch.colour):
        return 0.4 + 0.7 * patch.colour.max()
    return 0.6 if patch.clear else 0.3 if patch.glints else -0.8


def _tail_lamp(patch: _Patch) -> float:
    """Red before amber, which may be an indicator."""
    return 1.2 - 0.7 * patch.colour[1] / patch.colour[0] if _red(patch.colour) else -1.2


def find_lamps(corners: Floats, sample: Sampler, narrow: bool) -> Lamps:
    """`corners` is the body's triangles, (n, 3, 3), with the nose along -Y. Missing lamps are made up.

    A `narrow` vehicle, such as a motorcycle, has its lamps on its centre line.
    """
    nose, tail = _End(corners, -1, sample, narrow), _End(corners, 1, sample, narrow)
    front = nose.best(_headlamp, 0.9) or nose.moulded()
    roof = front[0].centre[2] + ROOF * nose.size if front else 0
    rear = tail.best(_tail_lamp, 0.8) or tail.moulded()
    if rear and (largest := max(len(red.cells) for red in rear)) < USUAL / 4 * tail.lamp_area:  # reflectors
        rear = tail.best(lambda red: _tail_lamp(red) if len(red.cells) > 3 * largest else -10, 1.5) + rear

    def reversing(patch: _Patch) -> float:
        beside = any(np.linalg.norm(patch.centre - red.centre) < 0.25 * tail.size for red in rear)
        is_white = _pale(patch.colour) and patch.colour[2] > 0.7 * patch.colour[0]
        is_tail = any(np.isin(patch.cells[0], red.cells) for red in rear)
        is_panel = all(len(patch.cells) > 1.1 * len(red.cells) for red in rear)
        return 1.0 if beside and is_white and not is_tail and not is_panel else -10

    return Lamps(
        head=[nose.lamp(p) for p in front if p.centre[2] <= roof] or nose.made_up(0.68, 0.36, (0.065, 0.035)),
        accessory=[nose.lamp(patch) for patch in front if patch.centre[2] > roof],
        tail=[tail.lamp(patch) for patch in rear] or tail.made_up(0.72, 0.42, (0.06, 0.028)),
        reverse=[tail.lamp(p) for p in tail.best(reversing, 0.9)] or tail.made_up(0.45, 0.3, (0.028, 0.016)),
        size=float(nose.size),
    )
