"""Finds places along a line, and bends the line to pass through them. Level points are complex numbers."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..drivers.line import Line
from ..polylines import distances, looped
from ..records import Floats

FADE = 8.0  # wheelbases over which a bent line comes back, at least


class Passage(NamedTuple):
    distance: float  # along the line, counting on from lap to lap
    aside: complex  # from the line to the place


def flat(points: Any) -> Any:
    points = np.asarray(points)
    return points[..., 0] + 1j * points[..., 1]


def eased(shares: Any) -> Any:
    return 0.5 - 0.5 * np.cos(np.pi * np.clip(shares, 0, 1))


def passage(points: Floats, closed: bool, place: Any, after: float, slack: float) -> Passage:
    """Where the line next passes a place. Passes that are within `slack` of the nearest count as well.

    If an open line passes it only before `after`, that is the answer.
    """
    ends, along = looped(points, closed), distances(points[:, :2], closed)
    steps, offsets = np.diff(flat(ends)), flat(place) - flat(ends[:-1])
    shares = np.clip((offsets * steps.conj()).real / np.maximum(np.abs(steps) ** 2, 1e-18), 0, 1)
    aside = offsets - shares * steps
    # Height tells a bridge from the road under it, but a place may well float a little.
    gaps = np.hypot(np.abs(aside), 0.5 * np.maximum(np.abs(place[2] - ends[:-1, 2]) - 2 * slack, 0))
    near = np.flatnonzero(gaps <= gaps.min() + slack)
    around = np.pad(gaps, 1, "wrap" if closed else "edge")
    near = near[(gaps[near] <= around[near]) & (gaps[near] <= around[near + 2])]
    found = along[near] + shares[near] * np.abs(steps[near])
    if closed:
        found += along[-1] * np.ceil((after - slack - found) / along[-1])
    best = np.where(found >= after - slack, found, np.inf).argmin() if found.max() >= after - slack else -1
    return Passage(float(found[best]), complex(aside[near[best]]))


def passages(
    points: Floats, closed: bool, places: Sequence[Any], start: float, slack: float
) -> list[Passage]:
    """Of places that are visited in order."""
    found = []
    for place in places:
        found.append(passage(points, closed, place, start, slack))
        start = max(start, found[-1].distance)
    return found


def _moved(line: Line, shifts: Any) -> Line:
    return line._replace(points=line.points + np.column_stack([shifts.real, shifts.imag, 0 * shifts.real]))


def bent_through(line: Line, wanted: Sequence[Passage], wheelbase: float) -> Line:
    """Shifts the line aside at each passage, easing from one to the next, or back if that is far."""
    along = distances(line.points[:, :2], line.closed)
    lap = along[-1] if line.closed else np.inf
    ordered = sorted((Passage(each.distance % lap, each.aside) for each in wanted), key=lambda each: each[0])
    if line.closed:
        ordered = [Passage(at + turn * lap, aside) for turn in (-1, 0, 1) for at, aside in ordered]
    knots = [(-1e9, 0j)]
    last_reach = 0.0
    for at, aside in [*ordered, Passage(1e9, 0j)]:
        reach, before = wheelbase * (FADE + 6 * np.sqrt(abs(aside) / wheelbase)), knots[-1][0]
        if at - before > reach + last_reach:
            knots += [(before + last_reach, 0j), (at - reach, 0j)]
        if at - before > wheelbase:
            knots.append((at, aside))
            last_reach = reach
    places, shifts = (np.array(column) for column in zip(*knots, strict=True))
    index = np.interp(along[: len(line.points)], places, np.arange(len(knots)))
    return _moved(line, np.interp(np.floor(index) + eased(index % 1), np.arange(len(knots)), shifts))


def straightened(
    line: Line, first: float, last: float, through: complex, to: complex, wheelbase: float
) -> Line:
    """Lays the stretch between two distances on the straight through two points."""
    along = distances(line.points[:, :2], line.closed)
    apart = along[: len(line.points)] - (first + last) / 2
    if line.closed:
        apart = (apart + along[-1] / 2) % along[-1] - along[-1] / 2
    weights = eased(1 - (np.abs(apart) - (last - first) / 2) / (FADE * wheelbase))
    way = (to - through) / abs(to - through)
    return _moved(line, -1j * way * ((flat(line.points) - through) / way).imag * weights)
