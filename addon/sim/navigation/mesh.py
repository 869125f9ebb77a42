"""A navigation mesh: baked from triangles, and asked for paths and places."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import fields
from ..errors import SkidpadError
from ..fields import Vec3
from ..ground.world import Placement
from ..numerics import transformed
from ..records import Floats, table
from . import cells, slicing
from .floors import Link, Strip, link_rows, sweep_rows
from .search import NO_ROOM, Node, Search, find_path
from .settings import NavigationSettings
from .surface import MeshArrays, drape, locate

REACH = 2500.0  # m each way from the middle of the geometry
ROWS_IN_RADIUS = (9, 5, 3, 2, 1)  # and a half; the finest that keeps the pieces few is taken
FEW_PIECES, MAX_PIECES = 3_000_000, 40_000_000
MAX_TRIANGLES = 10_000_000
DRAPE = 0.5  # m between looks at a path's height
_TOO_LARGE = (
    "The ground is too detailed for a navigation mesh; put the part that agents use in a ground collection"
)


def triangles_of(placements: Sequence[Placement]) -> Floats:
    """Of the ground that stands still, as an array (triangles, 3, 3) in the world."""
    standing = [each for each in placements if each.motion is None]
    if sum(len(each.mesh.triangles) for each in standing) > MAX_TRIANGLES:
        raise SkidpadError(_TOO_LARGE)
    parts = (transformed(each.mesh.vertices, each.matrix)[each.mesh.triangles] for each in standing)
    return np.concatenate([np.zeros((0, 3, 3)), *parts])


def _filled(record: type, room: int, fill: Callable[[Any], int]) -> Any:
    records: Any
    while (count := fill(records := table(record, room + 1))) < 0:
        room = 4 * room + 4
    return records[:count]


class NavMesh:
    def __init__(self, triangles: ArrayLike, settings: NavigationSettings | None = None) -> None:
        """`triangles` is an array (triangles, 3, 3) in metres. Which way they face does not matter."""
        self.settings = fields.checked(settings or NavigationSettings(), "Navigation")
        corners = np.asarray(triangles, np.float64).reshape(-1, 3, 3)
        if not np.isfinite(corners).all():
            raise SkidpadError("Navigation: a vertex is not at a finite position")
        self.origin = np.zeros(3)  # of the arrays, whose first stages are in 32 bits
        if len(corners):
            self.origin[:2] = np.median(corners[:: len(corners) // 5000 + 1].mean(axis=1), axis=0)[:2].round()
        self.arrays = self._baked(corners - self.origin)
        self.search = self._search(8 * len(self.arrays.doors) + 64)

    def __len__(self) -> int:
        return len(self.arrays.cells)

    @property
    def area(self) -> float:
        own = self.arrays.cells
        widths = own["south_east"] - own["south_west"] + own["north_east"] - own["north_west"]
        return float(widths @ (own["north"] - own["south"]) / 2)

    def nearest_point(self, point: ArrayLike) -> Floats | None:
        return self.random_point(point, 0.0)

    def random_point(self, point: ArrayLike, radius: float, seed: int = 0) -> Floats | None:
        """One within the radius that can be reached from the point."""
        if not len(self):
            return None
        return self.origin + locate(self.arrays, self._own(point), float(radius), int(seed))

    def path(self, start: ArrayLike, goal: ArrayLike) -> Floats | None:
        """The shortest way, with a point at each corner and each change of slope. None if there is none."""
        ends = self._own(start), self._own(goal)
        while (count := find_path(self.arrays, self.search, *ends)) == NO_ROOM:
            self.make_room()
        if not count:
            return None
        trail = self.search.trail[:count]
        legs = np.diff(trail[:, :3], axis=0, append=trail[-1:, :3])
        cuts = np.ceil(np.hypot(legs[:, 0], legs[:, 1]) / DRAPE - 1e-6).astype(np.int64)
        cuts[-1] = 1
        leg, share = _cut(cuts)
        points = trail[leg, :3] + share[:, None] * legs[leg]
        drape(self.arrays, trail[leg, 2].astype(np.int64), points)
        steps = np.diff(points, axis=0)
        steps /= np.linalg.norm(steps, axis=1, keepdims=True)
        bends = np.ones(len(points), bool)
        bends[1:-1] = np.abs(np.diff(steps, axis=0)).max(axis=1, initial=0) > 1e-5
        return np.asarray(points[bends][::-1] + self.origin)

    def quads(self, most: int = 200_000) -> Floats:
        """The mesh to look at, as an array (quads, 4, 3), cut up so that it follows the ground."""
        own = self.arrays.cells
        side = max(1.0, math.sqrt(self.area / most))
        depth = own["north"] - own["south"]
        width = np.maximum(own["south_east"] - own["south_west"], own["north_east"] - own["north_west"])
        rows, columns = (np.ceil(size / side).astype(np.int64) for size in (depth, width))
        band, low = _cut(rows)
        piece, left = _cut(columns[band])
        cell = band[piece]
        v = low[piece, None] + np.array([1e-9, 1e-9, 1 - 1e-9, 1 - 1e-9]) / rows[cell, None]
        u, each = left[:, None] + np.array([0, 1, 1, 0]) / columns[cell, None], own[cell, None]
        west, east = (each[f"south_{s}"] * (1 - v) + each[f"north_{s}"] * v for s in ("west", "east"))
        points = np.stack([west + u * (east - west), each["south"] + v * depth[cell, None], u], axis=2)
        drape(self.arrays, np.repeat(cell, 4), points.reshape(-1, 3))
        return np.asarray(points + self.origin)

    def make_room(self) -> None:
        """For a search that ran out of it."""
        self.search = self._search(4 * len(self.search.nodes))

    def _own(self, point: ArrayLike) -> Vec3:
        x, y, z = (np.asarray(point, np.float64) - self.origin).tolist()
        return x, y, z

    def _search(self, room: int) -> Search:
        heap, counts, doors = np.zeros(room, np.int64), np.zeros(3, np.int64), len(self.arrays.doors) // 2
        return Search(
            table(Node, room), heap, np.zeros(room), counts, np.zeros((doors, 2)), np.zeros((room, 4))
        )

    def _baked(self, corners: Floats) -> MeshArrays:
        settings = self.settings
        radius, flattest = settings.radius * (1 + cells.BULGE), math.cos(settings.slope) - 1e-6
        depth = np.ptp(corners[:, :, 1].clip(-REACH, REACH), axis=1).sum()
        rows = next(
            (n for n in ROWS_IN_RADIUS if depth * (n + 0.5) / radius < FEW_PIECES), ROWS_IN_RADIUS[-1]
        )
        pitch = radius / (rows + 0.5)
        pieces = _pieces(corners, pitch, flattest, min(int(depth / pitch) + 3 * len(corners), MAX_PIECES))
        # The steepest slope rises by this much from row to row.
        step = max(settings.step + 1e-4, 1.5 * pitch * math.tan(settings.slope))
        lists = np.zeros((3, len(pieces)), np.int64)
        strips = _filled(Strip, len(pieces), lambda to: sweep_rows(pieces, step, settings.height, lists, to))
        links = cells.joined_links(_filled(Link, len(strips), lambda to: link_rows(strips, step, to)))
        slabs = cells.narrowed(links, radius, rows, pitch, 4 * REACH)
        made = cells.cells_of(links, slabs, settings.radius, pitch, 4 * REACH)
        run_starts = np.append(0, np.cumsum(np.bincount(strips["run"])))
        strips = strips[np.argsort(strips["run"], kind="stable")]
        return MeshArrays(*made, run_starts, strips, np.zeros(64, np.int64))


def _pieces(corners: Floats, pitch: float, flattest: float, room: int) -> slicing.Pieces:
    while room <= MAX_PIECES:
        pieces = np.zeros((room, 8), np.float32)
        count = slicing.slice_rows(corners, pitch, flattest, REACH, pieces)
        if count <= room:
            places = (
                pieces[:count, slicing.ROW].astype(np.float64) * 4 * REACH + pieces[:count, slicing.START]
            )
            return pieces.take(np.argsort(places, kind="stable"), axis=0)
        room = count
    raise SkidpadError(_TOO_LARGE)


def _cut(counts: Any) -> tuple[Any, Floats]:
    """For things cut into so many parts each: the thing that each part is of, and the share at its start."""
    whole = np.repeat(np.arange(len(counts)), counts)
    return whole, (np.arange(len(whole)) - (np.cumsum(counts) - counts)[whole]) / counts[whole]
