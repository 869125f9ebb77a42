"""Every kind of spline as one thing: a polynomial for each span, sampled at even distances."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ...sim import SkidpadError
from ...sim.polylines import distances, lengths, looped, padded
from .centreline import Centreline, check_length, stations

DOUBLED = 0.005  # m: points closer than this are one
_WEIGHT, _RADIUS, _TILT, _CONTROL = 3, 4, 5, 6


@dataclass(eq=False)
class Spline:
    # (power, channel, span). Channels: x, y and z times the weight, the weight, radius, tilt, control index.
    coefficients: np.ndarray
    closed: bool
    start: float = 0.0  # in spans: where on a closed spline its first control point is

    def _at(self, where: np.ndarray, channels: int) -> np.ndarray:
        span = np.minimum(where.astype(np.intp), self.coefficients.shape[2] - 1)
        within, values = where - span, self.coefficients[-1, :channels].take(span, axis=1)
        for power in self.coefficients[-2::-1]:
            values *= within
            values += power[:channels].take(span, axis=1)
        values[:3] /= values[_WEIGHT]
        return values

    @cached_property
    def _rough_distances(self) -> np.ndarray:
        """To the start of each span, and to the end."""
        spans = self.coefficients.shape[2]
        return (
            distances(self._at(np.arange(2 * spans + 1) / 2, 4)[:3].T, False)[::2] if spans else np.zeros(1)
        )

    @property
    def radii(self) -> np.ndarray:
        """At the start of each span."""
        return self.coefficients[0, _RADIUS]

    def divide_radii(self, by: float) -> None:
        self.coefficients[:, _RADIUS] /= by

    @property
    def rough_length(self) -> float:
        return float(self._rough_distances[-1])

    def _measured(self, step: float) -> tuple[np.ndarray, np.ndarray]:
        """Places on the spline, in spans and about `step` metres apart, and the distance to each."""
        check_length(self.rough_length)
        spans = self.coefficients.shape[2]
        counts = np.ceil(np.diff(self._rough_distances) / step).clip(4, 4096).astype(np.intp)
        where = np.interp(np.arange(counts.sum() + 1), np.append(0, counts.cumsum()), np.arange(spans + 1))
        return where, distances(self._at(where, 4)[:3].T, closed=False)

    def sampled(self, spacing: float, width: float | None = None, multiple: int = 1) -> Centreline:
        """`width` is the width at a radius of 1."""
        where, along = self._measured(min(2.0, max(0.1, 2 * spacing)))
        wanted = stations(along[-1], spacing, self.closed, multiple)
        if self.start:
            wanted = (wanted + np.interp(self.start, where, along)) % along[-1]
        values = self._at(np.interp(wanted, along, where), _CONTROL + 1)
        control = values[_CONTROL]
        if self.start:
            count = round(self.coefficients[:, _CONTROL, -1].sum() - self.coefficients[0, _CONTROL, 0])
            control = np.append(0, control[1:] % count)
        widths = None if width is None else width * values[_RADIUS]
        return Centreline(values[:3].T.copy(), self.closed, widths, values[_TILT], control)


def _channels(points: ArrayLike, radius: ArrayLike, tilt: ArrayLike) -> np.ndarray:
    given = np.asarray(points, np.float64).reshape(-1, 3)
    rows = np.ones((len(given), _CONTROL + 1))
    rows[:, :3], rows[:, _RADIUS], rows[:, _TILT], rows[:, _CONTROL] = given, radius, tilt, range(len(given))
    for index in np.flatnonzero(~np.isfinite(rows).all(axis=1)):
        raise SkidpadError(f"its point {index} is not a finite number")
    if len(rows) < 2:
        raise SkidpadError(f"it has {'one point' if len(rows) else 'no points'}; a path needs at least two")
    return rows


def _around(rows: np.ndarray, extra: int) -> np.ndarray:
    """With the first rows again at the end, their control index counting on."""
    more = rows[np.arange(len(rows) + extra) % len(rows)]
    more[:, _CONTROL] = np.arange(len(more))
    return more


def _spans(rows: np.ndarray, closed: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The two ends of each span, and whether they are apart."""
    rows = _around(rows, closed)
    return rows[:-1], rows[1:], lengths(np.diff(rows[:, :3], axis=0)) > DOUBLED


def _cubics(
    first: np.ndarray, last: np.ndarray, leaving: np.ndarray, arriving: np.ndarray, closed: bool
) -> Spline:
    """Spans with these (n, 3) end velocities. Radius and tilt ease along them and never overshoot."""
    change = last - first
    out, into = change.copy(), change.copy()
    out[:, :3], into[:, :3] = leaving, arriving
    if len(change):
        size = lengths(change[:, :3])[:, None].clip(DOUBLED)
        rates = np.pad(change[:, _RADIUS:_CONTROL] / size, [(1, 1), (0, 0)], "wrap" if closed else "edge")
        product, total = rates[:-1] * rates[1:], rates[:-1] + rates[1:]
        slopes = np.divide(2 * product, total, out=np.zeros_like(total), where=product > 0)
        out[:, _RADIUS:_CONTROL], into[:, _RADIUS:_CONTROL] = slopes[:-1] * size, slopes[1:] * size
    powers = [first, out, 3 * change - 2 * out - into, out + into - 2 * change]
    return Spline(np.array([power.T for power in powers]), closed)


def straight(points: ArrayLike, closed: bool, radius: ArrayLike = 1.0, tilt: ArrayLike = 0.0) -> Spline:
    first, last, apart = _spans(_channels(points, radius, tilt), closed)
    first, last = first[apart], last[apart]
    chords = (last - first)[:, :3]
    return _cubics(first, last, chords, chords, closed and len(first) > 2)


def bezier(
    points: np.ndarray, left: np.ndarray, right: np.ndarray, closed: bool, radius: ArrayLike, tilt: ArrayLike
) -> Spline:
    first, last, apart = _spans(_channels(points, radius, tilt), closed)
    leaving = 3 * (_channels(right, 1, 0)[: len(first), :3] - first[:, :3])
    arriving = 3 * (last[:, :3] - looped(_channels(left, 1, 0), closed)[1:, :3])
    # A span that leaves one way and comes back the other is a loop, and no doubled point.
    kept = apart | ((leaving * arriving).sum(axis=1) < 0)
    return _cubics(first[kept], last[kept], leaving[kept], arriving[kept], closed)


def through(points: ArrayLike, closed: bool, radius: ArrayLike = 1.0, tilt: ArrayLike = 0.0) -> Spline:
    """The centripetal Catmull-Rom spline, which makes no loop or cusp between points."""
    first, last, apart = _spans(_channels(points, radius, tilt), closed)
    if apart.sum() < 2 + closed:
        return straight(points, False, radius, tilt)
    first, last = first[apart], last[apart]
    knots = first[:, :3] if closed else np.concatenate([first[:, :3], last[-1:, :3]])
    chords = np.diff(padded(knots, 1, closed), axis=0)
    times = np.sqrt(lengths(chords))[:, None]
    before, after = times[:-1], times[1:]
    velocity = looped((chords[:-1] * after / before + chords[1:] * before / after) / (before + after), closed)
    own = times[1 : len(first) + 1]
    return _cubics(first, last, velocity[:-1] * own, velocity[1:] * own, closed)


def _knots(count: int, order: int, closed: bool, endpoint: bool, as_bezier: bool) -> np.ndarray:
    """The knot vector that Blender gives a NURBS spline with these switches."""
    repeats = order - 1 if as_bezier else 1
    head = order - closed if endpoint else min(2, repeats)
    tail = 2 * order - 1 if closed else order * endpoint
    shift = int(endpoint and closed)
    body = count + order + closed * (order - 1) - tail
    knots = np.maximum((np.arange(body + tail + 1) - shift - head) // repeats + 1, 0) + shift
    knots[:shift] = 0
    for index in range(tail):  # in turn: a short spline repeats knots that are themselves repeats
        knots[body + index] = knots[body] + knots[index]
    return knots[:-1].astype(np.float64)


def nurbs(
    points: np.ndarray,
    closed: bool,
    radius: ArrayLike = 1.0,
    tilt: ArrayLike = 0.0,
    weights: ArrayLike = 1.0,
    order: int = 4,
    endpoint: bool = False,
    as_bezier: bool = False,
) -> Spline:
    rows = _channels(points, radius, tilt)
    if not (np.isfinite(weights).all() and np.min(weights) >= 0):
        raise SkidpadError("one of its points has a weight that is negative or not a finite number")
    rows[:, :4] *= np.maximum(weights, 1e-6).reshape(-1, 1)
    count, order = len(rows), min(order, len(rows))
    knots = _knots(count, order, closed, endpoint, as_bezier)
    rows = _around(rows, closed * (order - 1))
    spans = np.arange(order - 1, len(rows))
    spans = spans[knots[spans + 1] > knots[spans]]
    # De Boor's recurrence, on polynomials in the position within each span.
    parts = [rows[spans - order + 1 + index].T[None] for index in range(order)]
    for level in range(1, order):
        for index in range(order - 1, level - 1, -1):
            low = knots[spans - order + 1 + index]
            change = (parts[index] - parts[index - 1]) / (knots[spans + 1 + index - level] - low)
            raised = np.zeros((level + 1, *change.shape[1:]))
            raised[:-1] = parts[index - 1] + change * (knots[spans] - low)
            raised[1:] += change
            parts[index] = raised
    spline = Spline(parts[-1], closed)
    if closed:
        where = np.linspace(0, len(spans), 2 * len(spans) + 1)[-2 * order - 1 :]
        spline.start = float(np.interp(count, spline._at(where, _CONTROL + 1)[_CONTROL], where))
    return spline


def catmull_rom(points: ArrayLike, closed: bool, spacing: float) -> Centreline:
    """A smooth path through (n, 3) points. With fewer than three apart, it is an open straight line."""
    return through(points, closed).sampled(spacing)


def polyline(points: ArrayLike, closed: bool, spacing: float) -> Centreline:
    """Straight lines through (n, 3) points."""
    return straight(points, closed).sampled(spacing)
