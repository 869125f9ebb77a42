"""How much room a road has on each side before it meets itself or another road.

A ray from the middle of the road, along its normal n, belongs to that road until it is as near to the edge
of another stretch as to its own. For a sample of that stretch at offset d, whose half width is greater by e,
this is where |t n - d| = t + e, so t = (d·d - e²) / (2 (n·d + e)). For the neighbours round a bend the same
formula gives the bend's radius. Whatever stays within the least t can neither fold nor cover other road.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...sim import SkidpadError
from ...sim.polylines import lefts
from .centreline import Centreline
from .spine import STEP

HEADROOM = 4.0  # m: a stretch this far above another is a bridge
_EVERY = 4  # the samples that stand for a stretch
_PAIRS_AT_ONCE = 200_000
_MAX_PAIRS = 100_000_000
_MAX_LAYERS = 5
_AHEAD, _BEHIND, _END = range(3)  # what the inside of a bend runs into
SIDES = np.array([[1.0], [-1.0]])  # left, right


@dataclass
class Clearance:
    """For each row. Distances are level, from the middle, to the left and to the right."""

    room: np.ndarray  # (2, n) m that verges, kerbs and barriers may take
    unfolded: np.ndarray  # (2, n) m that the road itself may take
    crossed: np.ndarray  # (n,) whether other road covers its middle
    bridge: np.ndarray  # (n,) whether other road passes beneath it or close by, with headroom
    layer: np.ndarray  # (n,) how many earlier stretches it has to pass under


@dataclass
class _Samples:
    x: np.ndarray
    y: np.ndarray
    z: np.ndarray
    half: np.ndarray
    along: np.ndarray  # m, with roads so far apart that none is local to another
    lap: np.ndarray  # m round a closed road; infinite for an open one
    end: np.ndarray  # 1 near the two ends of an open road


def _samples(lines: list[Centreline], chosen: list[np.ndarray]) -> _Samples:
    columns = [
        [
            *line.points.take(rows, axis=0, mode="wrap").T,
            line.widths.take(rows, mode="wrap") / 2 * np.cos(line.bank.take(rows, mode="wrap")),
            rows * STEP + 1e6 * number,
            np.full(len(rows), len(line.points) * STEP if line.closed else np.inf),
            (np.minimum(rows, len(line.points) - rows) < 2 * _EVERY) & (not line.closed),
        ]
        for number, (line, rows) in enumerate(zip(lines, chosen, strict=True))
    ]
    return _Samples(*np.concatenate(columns, axis=1))


def _near_pairs(rows: _Samples, others: _Samples, reach: float) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Indices into both, sorted by the first, of all pairs within `reach` and some beyond."""

    def cells(samples: _Samples) -> np.ndarray:
        return (samples.x // reach).astype(np.int64) * 2**31 + (samples.y // reach).astype(np.int64)

    keys = cells(others)
    order = np.argsort(keys, kind="stable")
    columns = cells(rows)[:, None] + np.array([-1, 0, 1]) * 2**31
    starts = np.searchsorted(keys[order], columns - 1)
    counts = np.searchsorted(keys[order], columns + 1, side="right") - starts
    totals = counts.sum(axis=1)
    if totals.sum() > _MAX_PAIRS:
        raise SkidpadError("it runs over the same ground too many times; keep one lap")
    cuts = np.flatnonzero(np.diff(totals.cumsum() // _PAIRS_AT_ONCE)) + 1
    for some in np.split(np.arange(len(totals)), cuts):
        sizes = counts[some].ravel()
        firsts = np.repeat(starts[some].ravel() - sizes.cumsum() + sizes, sizes)
        yield np.repeat(some, totals[some]), order[firsts + np.arange(len(firsts))]


def _lower(least: np.ndarray, row: np.ndarray, values: np.ndarray) -> None:
    """`np.minimum.at` for sorted rows, which in NumPy 1.24 is ten times slower."""
    if len(row):
        starts = np.flatnonzero(np.diff(row, prepend=-1))
        least[row[starts]] = np.minimum(least[row[starts]], np.minimum.reduceat(values, starts))


def _until_next_row(line: Centreline, rows: np.ndarray, left: np.ndarray) -> np.ndarray:
    """(2, n) how far each row's normal goes before it crosses that of a neighbour."""
    steps = np.diff(line.points[rows % len(line.points), :2], axis=0)
    turn = left[:-1, 0] * left[1:, 1] - left[:-1, 1] * left[1:, 0]
    until = np.full((2, len(rows)), np.inf)
    for own, other in ((slice(-1), left[1:]), (slice(1, None), left[:-1])):
        ahead = np.abs(steps[:, 0] * other[:, 1] - steps[:, 1] * other[:, 0])
        reach = np.where(SIDES * turn > 0, 0.999 * ahead / np.maximum(np.abs(turn), 1e-12), np.inf)
        until[:, own] = np.minimum(until[:, own], reach)
    if line.closed:
        until[:, 0] = until[:, -1] = np.minimum(until[:, 0], until[:, -1])
    return until


def clearances(
    lines: list[Centreline], chosen: list[np.ndarray], beside: float, headroom: float
) -> list[Clearance]:
    """For the chosen samples of each line. Room is measured up to `beside` metres past the edge."""
    rows = _samples(lines, chosen)
    others = _samples(
        lines, [np.append(np.arange(0, len(ln.points) - 1, _EVERY), len(ln.points) - 1) for ln in lines]
    )
    normals = [
        lefts(line.points, line.closed)[some % len(line.points)]
        for line, some in zip(lines, chosen, strict=True)
    ]
    left_x, left_y = np.concatenate(normals).T
    unfolded = np.concatenate(
        [_until_next_row(*each) for each in zip(lines, chosen, normals, strict=True)], 1
    )
    room, (crossed, bridge) = unfolded.copy(), np.zeros((2, len(rows.x)), bool)
    beneath, folds = [], np.full((2, 3, len(rows.x)), np.inf)
    for pairs in _near_pairs(rows, others, 2 * (others.half.max() + beside)):
        row, other = pairs
        x, y = others.x[other] - rows.x[row], others.y[other] - rows.y[row]
        squared, both = x * x + y * y, rows.half[row] + others.half[other]
        near, above = squared < (both + 2 * beside) ** 2, rows.z[row] - others.z[other]
        bridge[row[(squared < (both + beside) ** 2) & (above >= headroom)]] = True
        kept = near & (np.abs(above) < headroom)
        row, other, x, y, squared, both = (part[kept] for part in (row, other, x, y, squared, both))
        chord, ahead = np.sqrt(squared), others.along[other] - rows.along[row]
        arc = np.minimum(np.abs(ahead), np.abs(rows.lap[row] - np.abs(ahead)))
        behind = (ahead < 0) == (arc == np.abs(ahead))
        local = arc < 1.6 * both + 2
        # A road that widens is not in its own way, so widths count only once it has turned.
        extra = (others.half[other] - rows.half[row]) * (2 * (arc - chord) / both - 0.1).clip(0, 1)
        sideways = x * left_x[row] + y * left_y[row]
        for side, sign in enumerate((1, -1)):
            closing = 2 * (sign * sideways + extra)
            until = np.where(closing > 1e-6, (squared - extra**2) / np.maximum(closing, 1e-6), np.inf)
            until[chord < extra] = 0
            _lower(room[side], row, until.clip(0))
            folding = np.flatnonzero(local & (until < rows.half[row] + 0.3))
            cause = np.where(others.end[other[folding]], _END, behind[folding])
            np.minimum.at(folds[side], (cause, row[folding]), until[folding])
        crossed[row[~local & (chord < others.half[other] + 1.5)]] = True
        under = ~local & (ahead < 0) & (chord < both + 1.5)
        beneath.append((row[under], other[under]))

    # Past an open end there is no road to give way to.
    fold = folds[:, :_END].min(axis=1)
    unfolded = np.where(fold < folds[:, _END], np.minimum(unfolded, fold), unfolded)
    # The two halves of a tight bend meet on its inside, and overlap there by a sliver.
    tucked = 0.5 * (folds[:, _BEHIND] < folds[:, _AHEAD]).any(axis=0)
    row, earlier = np.concatenate(beneath, axis=1)
    earlier = np.searchsorted(rows.along, others.along[earlier], side="right") - 1
    depth = np.zeros(len(rows.x))
    for _ in range(_MAX_LAYERS):
        _lower(depth, row, depth[earlier] - 1)
    cuts = np.cumsum([len(some) for some in chosen])[:-1]
    return [
        Clearance(*parts)
        for parts in zip(
            *(np.split(a, cuts, -1) for a in (room, unfolded, crossed, bridge, tucked - depth)), strict=True
        )
    ]
