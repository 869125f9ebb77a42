"""Finds where there is floor with headroom in each row, and where one can step from row to row.

A strip is a straight stretch of such floor. A run is a chain of strips that one can walk along the row.
A link is a range of X over which a run meets one of the next row.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ..jit import as_float, entry, kernel
from ..records import Table
from .slicing import END, HIGH, IS_FLOOR, LEVEL, LOW, RISE, ROW, START, Pieces

Integers = NDArray[np.int64]
STRAIGHT = 0.03  # m that a floor may be off its strip
CREEP = 0.05  # m that two floors may close in on each other between looks


class Strip:
    row: int
    run: int
    start: float
    end: float
    level: float  # at its start
    rise: float


class Link:
    lower: int  # a run
    upper: int
    row: int  # of the upper one
    start: float
    end: float


@kernel
def level_of(strip: Strip, x: float) -> float:
    return strip.level + strip.rise * (x - strip.start)


@kernel
def _floor_at(pieces: Pieces, index: int, x: float) -> float:
    level = pieces[index, LEVEL] + pieces[index, RISE] * (x - pieces[index, START])
    return float(min(max(level, as_float(pieces[index, LOW])), as_float(pieces[index, HIGH])))


@kernel
def _has_headroom(pieces: Pieces, active: Integers, index: int, x: float, step: float, height: float) -> bool:
    level = _floor_at(pieces, index, x)
    for other in active:
        if pieces[other, IS_FLOOR]:
            above = _floor_at(pieces, other, x) - level
            if 0.0 < above < height or (above == 0.0 and other < index):
                return False
        elif pieces[other, HIGH] > level + step and pieces[other, LOW] < level + height:
            return False
    return True


@kernel
def _next_change(pieces: Pieces, active: Integers, x: float) -> float:
    end, least, most, sloping = math.inf, math.inf, -math.inf, 0.0
    for index in active:
        end = min(end, as_float(pieces[index, END]))
        sloping = as_float(pieces[index, RISE]) if pieces[index, IS_FLOOR] else 0.0
        least, most = min(least, sloping), max(most, sloping)
    return min(end, x + max(CREEP / (most - least), 0.25)) if most > least else end


@entry
def sweep_rows(pieces: Pieces, step: float, height: float, lists: Integers, strips: Table[Strip]) -> int:
    """`pieces` are sorted by row and start. Returns the number of strips, or -1 if they did not fit."""
    active, before, now = lists[0], lists[1], lists[2]
    count = runs = waiting = live = ends = row = 0
    x = 0.0
    while waiting < len(pieces) or live:
        if not live:
            if int(pieces[waiting, ROW]) != row or pieces[waiting, START] > x:
                ends = 0
            row, x = int(pieces[waiting, ROW]), as_float(pieces[waiting, START])
        until = math.inf
        while waiting < len(pieces) and pieces[waiting, ROW] == row:
            if pieces[waiting, START] > x:
                until = as_float(pieces[waiting, START])
                break
            active[live], live, waiting = waiting, live + 1, waiting + 1
        until, found = min(until, _next_change(pieces, active[:live], x)), 0
        for index in active[:live] if until > x else active[:0]:
            if not (
                pieces[index, IS_FLOOR]
                and _has_headroom(pieces, active[:live], index, (x + until) / 2, step, height)
            ):
                continue
            first, last, joined = _floor_at(pieces, index, x), _floor_at(pieces, index, until), -1
            for open_strip in before[:ends]:
                if strips[open_strip].end == x and abs(level_of(strips[open_strip], x) - first) <= step:
                    joined = open_strip
            old = strips[max(joined, 0)]
            if joined < 0 or max(abs(level_of(old, x) - first), abs(level_of(old, until) - last)) > STRAIGHT:
                if count == len(strips):
                    return -1
                strip = strips[count]
                strip.run, runs = (runs, runs + 1) if joined < 0 else (old.run, runs)
                strip.row, strip.start, strip.level, strip.rise = row, x, first, (last - first) / (until - x)
                joined, count = count, count + 1
            strips[joined].end, now[found], found = until, joined, found + 1
        if until > x:
            before, now, ends, x = now, before, found, until
        kept = 0
        for index in active[:live]:
            if pieces[index, END] > x:
                active[kept], kept = index, kept + 1
        live = kept
    return count


@entry
def link_rows(strips: Table[Strip], step: float, links: Table[Link]) -> int:
    """Returns the number of links, or -1 if they did not fit. Those that touch may not be joined yet."""
    count = first = 0
    for index in range(len(strips)):
        lower = strips[index]
        while first < len(strips) and (strips[first].row, strips[first].end) <= (lower.row + 1, lower.start):
            first += 1
        for other in range(first, len(strips)):
            upper = strips[other]
            if upper.row != lower.row + 1 or upper.start >= lower.end:
                break
            start, end = max(lower.start, upper.start), min(lower.end, upper.end)
            gap, opening = level_of(upper, start) - level_of(lower, start), upper.rise - lower.rise
            if abs(opening) > 1e-9:
                one, two = start + (step - gap) / opening, start - (step + gap) / opening
                start, end = max(start, min(one, two)), min(end, max(one, two))
            elif abs(gap) > step:
                continue
            if start >= end:
                continue
            link = links[max(count - 1, 0)]
            if not (count and link.lower == lower.run and link.upper == upper.run and link.end == start):
                if count == len(links):
                    return -1
                link, count = links[count], count + 1
                link.lower, link.upper, link.row, link.start = lower.run, upper.run, upper.row, start
            link.end = end
    return count
