"""The way from a line to a parking place: a turn, a straight and a turn, nose first or backing."""

import itertools

import numpy as np

from ..drivers.line import Line, Size, resampled
from ..polylines import distances, looped, smoothed
from ..records import Floats
from .places import flat

WIDE = 1.3  # turning radii, so that some steering is left to correct with
RUN_IN = 0.8, 0.5  # wheelbases of straight before the place: nose first, and backing
RUN_PAST = 4.0  # turning radii beyond the end of the line from which it may still turn off


def _way_there(
    starts: Floats, headings: Floats, goal: complex, into: complex, radius: float
) -> tuple[int, Floats]:
    """The start from which the goal is the easiest to reach, and the points of the way from it."""
    ways = []
    for out, back in itertools.product((1, -1), repeat=2):
        first, second = starts + 1j * out * radius * headings, goal + 1j * back * radius * into
        across = (back - out) * radius
        squared = np.abs(second - first) ** 2 - across**2
        straight = np.sqrt(np.maximum(squared, 0))
        course = (second - first + 1e-12) / (straight + 1e-12 + 1j * across)
        turns = [
            (side * np.angle(r) + 1e-6) % (2 * np.pi)
            for side, r in ((out, course / headings), (back, into / course))
        ]
        cost = np.where(squared < 0, np.inf, straight + 2 * radius * (turns[0] + turns[1]))
        at = int(cost.argmin())
        swings = [np.linspace(0, turn[at], 40) for turn in turns]
        leaving = first[at] + (starts[at] - first[at]) * np.exp(1j * out * swings[0])
        arriving = second + (goal - second) * np.exp(-1j * back * swings[1][::-1])
        ways.append((cost[at], at, np.concatenate([leaving, arriving])))
    return min(ways, key=lambda way: way[0])[1:]


def parking_lines(
    line: Line, start: float, after: float, place: Floats, heading: float, back_in: bool, size: Size
) -> list[tuple[Line, float]]:
    """The line from `start` to where it is best left, beyond `after`, and on to the place."""
    columns = looped(np.column_stack([line.points, line.off_road, line.control]), line.closed)
    along = distances(columns[:, :2], False)
    spacing, radius = float(along[1]), WIDE * size.turning_radius
    if line.closed:
        first = int(start / spacing) - 1
        columns, after = np.roll(columns[:-1], -first, axis=0), after - first * spacing
    else:
        beyond = np.tile(columns[-1], (int(RUN_PAST * radius / spacing), 1))
        beyond[:, :2] += np.arange(1, len(beyond) + 1)[:, None] * (columns[-1, :2] - columns[-2, :2])
        columns = np.concatenate([columns, beyond])
    least = min(int(after / spacing) + 2, len(columns) - 1)
    way, points = -1.0 if back_in else 1.0, flat(columns)
    headings = np.exp(1j * np.angle(np.gradient(points))) * way
    into, run_in = -1j * np.exp(1j * heading) * way, RUN_IN[back_in] * size.wheelbase
    at, path = _way_there(points[least:], headings[least:], flat(place) - run_in * into, into, radius)
    kept, path = columns[: least + at + 1], np.append(path, flat(place))
    added = np.tile(kept[-1], (len(path), 1))
    added[:, 0], added[:, 1], added[:, 2] = (
        path.real,
        path.imag,
        np.linspace(kept[-1, 2], place[2], len(path)),
    )
    legs = [(kept, 1.0), (added, way)] if back_in else [(np.concatenate([kept, added]), way)]
    lines = []
    for rows, each in legs:
        even = resampled(rows, False, spacing)
        even[:, :2] = smoothed(even[:, :2], 0.6, False)
        lines.append((Line(even[:, :3], False, even[:, 3], even[:, 4], line.tight_bends), each))
    return lines
