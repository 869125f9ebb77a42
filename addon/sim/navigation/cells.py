"""Narrows the floor by the agents' radius, and covers what is left with trapezoids.

A slab is a range of X, one row thick, in which an agent's centre may be. Slabs that lie one on one make a
cell for as long as both sides stay straight, so a slanting street needs about as few as one along an axis.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..jit import entry, kernel
from ..records import Floats, Table, assign, table
from .floors import Integers

BULGE = (
    0.02  # of the radius, by which a cell's side may stand out from its slabs; the narrowing allows for it
)
SHORTFALL = 0.25  # of the radius, by which it may stand back


class Cell:
    south: float
    north: float
    south_west: float  # X of each corner
    south_east: float
    north_west: float
    north_east: float
    first_slab: int
    slabs: int
    first_door: int
    end_door: int
    island: int  # the same for cells that can be reached from each other


class Door:
    """Leads out of a cell, through its northern or southern edge."""

    into: int
    number: int  # shared with the door that leads back
    way: float  # 1 to the north, -1 to the south
    y: float
    west: float
    east: float


class Slabs(NamedTuple):
    link: Integers
    start: Floats
    end: Floats


def joined_links(links: Any) -> Any:
    """Sorted by their lower run and their start, with those that touch made one."""
    links = links[np.lexsort((links["start"], links["upper"], links["lower"]))]
    fresh = np.ones(len(links), bool)
    fresh[1:] = (np.diff(links["lower"]) != 0) | (np.diff(links["upper"]) != 0)
    fresh[1:] |= links["start"][1:] > links["end"][:-1] + 1e-6
    joined = links[fresh]
    joined["end"] = links["end"][np.roll(fresh, -1)]
    return joined[np.lexsort((joined["start"], joined["lower"]))]


def _overlaps(own: Slabs, others: Slabs, span: float) -> tuple[Integers, Integers]:
    """The pairs of ranges that overlap and have the same first member. `others` are sorted and apart."""
    base, other_base = own.link * span, others.link * span
    first = np.searchsorted(other_base + others.end, base + own.start, "right")
    counts = np.maximum(np.searchsorted(other_base + others.start, base + own.end) - first, 0)
    mine = np.repeat(np.arange(len(counts)), counts)
    return mine, np.arange(len(mine)) + (first - np.cumsum(counts) + counts)[mine]


def narrowed(links: Any, radius: float, rows: int, pitch: float, span: float) -> Slabs:
    """Slides a disc over the links: each of the `rows` to either side must hold its own chord of it."""
    lower, upper, starts, ends = (np.ascontiguousarray(links[n]) for n in ("lower", "upper", "start", "end"))
    near = np.maximum(np.abs(np.arange(-rows, rows + 1)) - 0.5, 0) * pitch
    chords = np.sqrt(np.maximum(radius**2 - near**2, 0))
    last = middle = np.arange(len(links))
    start, end = starts + chords[0], ends - chords[0]
    for turn in range(1, len(chords)):
        mine, last = _overlaps(Slabs(upper[last], start, end), Slabs(lower, starts, ends), span)
        start = np.maximum(start[mine], starts[last] + chords[turn])
        end = np.minimum(end[mine], ends[last] - chords[turn])
        middle, left = last if turn <= rows else middle[mine], start < end
        last, middle, start, end = last[left], middle[left], start[left], end[left]
    order = np.lexsort((start, lower[middle]))
    return Slabs(middle[order], start[order], end[order])


@kernel
def _narrow(cone: tuple[float, float], inward: float, depth: float, radius: float) -> tuple[float, float]:
    """To the angles of the sides that pass near enough to a point."""
    angle, share = math.atan2(inward, depth), radius / math.hypot(inward, depth)
    out, back = math.asin(min(BULGE * share, 1.0)), math.asin(min(SHORTFALL * share, 1.0))
    return max(cone[0], angle - out), min(cone[1], angle + back)


@entry
def stack_slabs(
    slabs: Slabs,
    above: Integers,
    feet: Integers,
    radius: float,
    pitch: float,
    cells: Table[Cell],
    stacked: Integers,
) -> int:
    """Climbs from each foot through the slabs `above`. Lists them cell by cell, and counts the cells."""
    count = done = 0
    for foot in feet:
        slab, west, east = foot, slabs.start[foot], slabs.end[foot]
        while slab >= 0:
            cell, count = cells[count], count + 1
            cell.south_west, cell.south_east, cell.first_slab, rows = west, east, done, 0
            west_cone = east_cone = -math.inf, math.inf  # the angles of sides that would fit all so far
            while slab >= 0:
                over = slab if above[slab] < 0 else above[slab]
                start, end = max(slabs.start[slab], slabs.start[over]), min(slabs.end[slab], slabs.end[over])
                inward, rows = (start - cell.south_west, cell.south_east - end), rows + 1
                if not (
                    west_cone[0] <= math.atan2(inward[0], rows * pitch) <= west_cone[1]
                    and east_cone[0] <= math.atan2(inward[1], rows * pitch) <= east_cone[1]
                ):
                    break
                west_cone = _narrow(west_cone, inward[0], rows * pitch, radius)
                east_cone = _narrow(east_cone, inward[1], rows * pitch, radius)
                stacked[done], done, slab, west, east = slab, done + 1, above[slab], start, end
            cell.north_west, cell.north_east, cell.slabs = west, east, done - cell.first_slab
    return count


@entry
def number_islands(cells: Table[Cell], doors: Table[Door], stack: Integers) -> None:
    for seed in range(len(cells)):
        if cells[seed].island >= 0:
            continue
        cells[seed].island, stack[0], size = seed, seed, 1
        while size:
            size -= 1
            cell = cells[stack[size]]
            for door in range(cell.first_door, cell.end_door):
                if cells[doors[door].into].island < 0:
                    cells[doors[door].into].island, stack[size], size = seed, doors[door].into, size + 1


def cells_of(links: Any, slabs: Slabs, radius: float, pitch: float, span: float) -> tuple[Any, Any, Integers]:
    """The cells, their doors, and the run under each of their slabs."""
    count, lower, upper = len(slabs.link), links["lower"][slabs.link], links["upper"][slabs.link]
    under, over = _overlaps(slabs._replace(link=upper), slabs._replace(link=lower), span)
    alone = (np.bincount(under, minlength=count)[under] == 1) & (
        np.bincount(over, minlength=count)[over] == 1
    )
    above, is_foot = np.full(count, -1, np.int64), np.ones(count, bool)
    above[under[alone]], is_foot[over[alone]] = over[alone], False
    room, stacked = table(Cell, count), np.zeros(count, np.int64)
    cells = room[: stack_slabs(slabs, above, np.flatnonzero(is_foot), radius, pitch, room, stacked)].copy()
    rows, owner = links["row"][slabs.link], np.zeros(count, np.int64)
    owner[stacked] = np.repeat(np.arange(len(cells)), cells["slabs"])
    first_row = rows[stacked[cells["first_slab"]]]
    assign(
        cells, south=(first_row - 0.5) * pitch, north=(first_row + cells["slabs"] - 0.5) * pitch, island=-1
    )

    parted = owner[under] != owner[over]
    under, over = under[parted], over[parted]
    doors: Any = table(Door, (2, len(under)))
    assign(
        doors,
        into=owner[np.stack([over, under])],
        number=np.arange(len(under)),
        way=[[1], [-1]],
        y=cells["south"][owner[over]],
        west=np.maximum(slabs.start[under], slabs.start[over]),
        east=np.minimum(slabs.end[under], slabs.end[over]),
    )
    out_of = owner[np.concatenate([under, over])]
    doors, counts = (
        doors.reshape(-1)[np.argsort(out_of, kind="stable")],
        np.bincount(out_of, minlength=len(cells)),
    )
    assign(cells, first_door=np.cumsum(counts) - counts, end_door=np.cumsum(counts))
    number_islands(cells, doors, np.zeros(len(cells), np.int64))
    return cells, doors, upper[stacked]
