"""Finds smooth driving that passes given distances at given times.

Between two marks, the speeds that are possible lie between two envelopes, which follow from the speeds at
the marks and from how hard the driver tries. Dynamic programming picks those speeds and efforts; then one
smooth bulge in each stretch, clipped to its envelopes, is sized to take just the time that there is.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..drivers.records import DriverModel, Mark
from ..drivers.speeds import gaining_at, slowing_at
from ..errors import SkidpadError
from ..jit import entry
from ..records import Floats, Table, assign, table
from .places import eased
from .records import BEAT, Beat

SPEEDS = 28  # tried at each mark
LEAST_NODES = 32
SPARE_TIME = 0.03  # of a stretch, for which it steps up to the next effort
NEARLY = 0.9  # of the most that it could reach, for a speed that is out of reach: the time matters more
EFFORT_COST = 0.6  # (m/s²)² that each step of effort counts for
MOST_DELAY = 1200  # s; rehearsal drives all of it


class Effort(NamedTuple):
    driver: Any  # a table of one
    marks: Any  # with the speeds that this effort allows


class Due(NamedTuple):
    distance: float
    time: float
    speed: float | None
    wait: float


class Timetable(NamedTuple):
    beats: Any
    times: list[float]  # at which it plans to pass each mark


@entry
def sweep(
    drivers: Table[DriverModel],
    marks: Table[Mark],
    rows: Any,
    spacing: float,
    bounds: Floats,
    squared: Floats,
    braking: bool,
    rising: bool,
) -> None:
    """Carries on each row of squared speeds from its first, as fast as it can rise or fall within a bound."""
    driver = drivers[0]
    for line in range(len(squared)):
        value = squared[line, 0]
        for node in range(len(rows)):
            value = min(value, bounds[node]) if rising else max(value, bounds[node])
            squared[line, node], mark = value, marks[rows[node]]
            rate = slowing_at(driver, mark, value) if braking else gaining_at(driver, mark, value)
            value = max(value + 2.0 * spacing * (rate if rising else -rate), 0.0)


def _seconds(speeds: Floats, spacing: float) -> Any:
    return 2 * spacing / np.maximum(speeds[..., 1:] + speeds[..., :-1], 1e-9)


class _Stretch:
    """From one mark to the next."""

    def __init__(self, efforts: Sequence[Effort], floor: Floats, first: float, last: float) -> None:
        marks = efforts[-1].marks
        lap = marks["length"].sum()
        count = max(int((last - first) / lap * len(marks)), LEAST_NODES)
        self.nodes, self.spacing = np.linspace(first, last, count), max(last - first, 1e-6) / (count - 1)
        self._efforts, self._places = efforts, self.nodes % lap if marks["length"][-1] else self.nodes
        self._rows = (np.searchsorted(marks["distance"], self._places, "right") - 1).clip(0)
        self.floor = floor[self._rows]

    def _swept(self, effort: int, speeds: Floats, braking: bool, rising: bool) -> Floats:
        driver, marks = self._efforts[effort]
        bounds = np.interp(self._places, marks["distance"], marks["arrive"]) if rising else self.floor
        order = slice(None, None, -1 if braking == rising else 1)
        squared = np.repeat(speeds[:, None] ** 2, len(self.nodes), axis=1)
        sweep(
            driver,
            marks,
            self._rows[order].copy(),
            self.spacing,
            bounds[order].copy(),
            squared,
            braking,
            rising,
        )
        return np.sqrt(squared[:, order])

    def reachable(self, speed: float) -> float:
        return float(self._swept(-1, np.array([speed]), False, True)[0, -1])

    def envelopes(self, effort: int, entries: Floats, exits: Floats) -> tuple[Floats, Floats]:
        """The least and the most speed, by entry speed, exit speed and node."""
        most = np.minimum(
            self._swept(effort, entries, False, True)[:, None], self._swept(effort, exits, True, True)
        )
        least = np.maximum(
            self._swept(effort, entries, True, False)[:, None], self._swept(effort, exits, False, False)
        )
        return least, most

    def choices(self, entries: Floats, exits: Floats, seconds: float) -> tuple[Floats, Floats, Floats]:
        """By effort, entry and exit: the cost, how far the ends are from joining, and how late it is."""
        length, time, u, w = np.ptp(self.nodes), max(seconds, BEAT), entries[:, None], exits
        # The integral of the squared acceleration, along the cubic with these ends.
        rough = 4 * (u * u + u * w + w * w) / time + 12 * length * (length / time - u - w) / time**2
        rows = []
        for effort in range(len(self._efforts)):
            least, most = self.envelopes(effort, entries, exits)
            apart = np.maximum(u - most[..., 0], 0) + np.maximum(w - most[..., -1], 0)
            short = np.maximum((least - most).max(axis=-1), 0)
            least = np.minimum(least, most)
            quickest = _seconds(most, self.spacing).sum(axis=-1)
            slowest = np.where(least.min(axis=-1) < 1e-3, np.inf, _seconds(least, self.spacing).sum(axis=-1))
            spare = 1 + SPARE_TIME * (effort + 1 < len(self._efforts))
            late = np.clip(seconds, quickest * spare, np.maximum(slowest, quickest * spare)) - seconds
            rows.append((rough + EFFORT_COST * effort * time + 30 * short, apart, late))
        cost, apart, late = (np.array(column) for column in zip(*rows, strict=True))
        return cost, apart, late

    def profile(self, effort: int, entry: float, leaving: float, seconds: float) -> tuple[Floats, Floats]:
        """The speed at each node, and the time from each to the next."""
        least, most = (each[0, 0] for each in self.envelopes(effort, np.array([entry]), np.array([leaving])))
        shares, low, high = np.linspace(0, 1, len(self.nodes)), -18.0, 18.0
        for _ in range(48):
            bulge = np.sinh((low + high) / 2) * shares * (1 - shares)
            squared = entry**2 + shares * (leaving**2 - entry**2) + bulge
            speeds = np.minimum(np.maximum(np.sqrt(np.maximum(squared, 1e-10)), least), most)
            steps = _seconds(speeds, self.spacing)
            low, high = ((low + high) / 2, high) if steps.sum() > seconds else (low, (low + high) / 2)
        # What is over is spent standing at the slowest place.
        steps[steps.argmax()] += max(seconds - steps.sum(), -steps.max() / 2)
        return speeds, steps


def find_timetable(
    efforts: Sequence[Effort], floor: Floats, start: Due, dues: Sequence[Due], owner: str
) -> Timetable:
    """`efforts` run from calm to the limit. `floor` is the least squared speed at each point of the plan.

    A mark that is too soon is passed as early as can be, and those after it are planned from there.
    """
    stops, costs, grids = [start], np.zeros(1), [np.array([start.speed or 0.0])]
    stretches, picks = [], []
    for number, asked in enumerate(dues):
        before = stops[-1]
        due = asked._replace(distance=max(asked.distance, before.distance))
        stretch = _Stretch(efforts, floor, before.distance, due.distance)
        top = stretch.reachable(grids[-1][np.isfinite(costs)].max())
        around = [before, due, *dues[number + 1 : number + 2]]
        paces = np.diff([d.distance for d in around]) / np.diff([d.time for d in around]).clip(BEAT)
        exits = np.linspace(0, min(top, max(2 * paces.max() + 2, np.sqrt(stretch.floor[-1]))), SPEEDS)
        exits = exits if due.speed is None else np.array([due.speed if due.speed <= top else NEARLY * top])
        seconds = due.time - before.time - before.wait
        cost, apart, late = stretch.choices(grids[-1], exits, seconds)
        # Being on time for this mark comes before all that follows.
        fault = np.where(
            np.isfinite(costs)[:, None], np.abs(late) + 100 * np.maximum(apart - 0.05, 0), np.inf
        )
        total = np.where(fault <= fault.min() + 1e-6, costs[:, None] + cost, np.inf).reshape(-1, len(exits))
        picks.append(np.divmod(total.argmin(axis=0), len(costs)))
        costs = total.min(axis=0)
        delay = float(late.ravel()[fault.argmin()])
        stops.append(due._replace(time=due.time + delay))
        stretches.append(stretch)
        grids.append(exits)

    if not stops[-1].time - dues[-1].time < MOST_DELAY:
        raise SkidpadError(
            f"{owner} would reach its last mark over {MOST_DELAY // 60} minutes late; "
            "check its power and grip, or the mark's frame"
        )
    choice = int(costs.argmin())
    pieces: list[tuple[Floats, Floats, Floats]] = []
    for number in reversed(range(len(dues))):
        effort, earlier = (int(column[choice]) for column in picks[number])
        before, leaving = stops[number], grids[number + 1][choice]
        seconds = max(stops[number + 1].time - before.time - before.wait, 1e-3)
        profile, steps = stretches[number].profile(effort, grids[number][earlier], leaving, seconds)
        times = before.time + before.wait + np.append(0, steps.cumsum())
        pieces.insert(0, (times, stretches[number].nodes, profile))
        choice = earlier
    times, nodes, profile = (np.concatenate(column) for column in zip(*pieces, strict=True))
    beats = _beats(np.maximum.accumulate(times), nodes, profile, stops[-1].time + stops[-1].wait)
    return Timetable(beats, [stop.time for stop in stops[1:]])


def nudge(timetable: Timetable, waits: Sequence[float], metres: Sequence[float]) -> None:
    """Moves it on by so much at each mark. Planning afresh could jump to quite another way of driving."""
    beats, times = timetable
    knots, shifts = (
        np.append(0, np.column_stack([times, np.add(times, waits)])),
        np.append(0, np.repeat(metres, 2)),
    )
    index = np.interp(np.arange(len(beats) + 2) * BEAT, np.maximum.accumulate(knots), np.arange(len(knots)))
    shift = np.interp(np.floor(index) + eased(index % 1), np.arange(len(knots)), shifts)
    beats["distance"] += shift[:-2]
    beats["speed"] += np.diff(shift)[:-1] / BEAT
    beats["acceleration"] += np.diff(shift, 2) / BEAT**2


def _beats(times: Floats, nodes: Floats, speeds: Floats, end: float) -> Any:
    ticks = np.arange(int(end / BEAT) + 3) * BEAT
    index = (np.searchsorted(times, ticks, "right") - 1).clip(0, len(times) - 2)
    since, sampled = ticks - times[index], np.interp(ticks, times, speeds)
    distance = nodes[index] + since * (speeds[index] + sampled) / 2
    distance = np.where(ticks < times[-1], np.minimum(distance, nodes[index + 1]), nodes[-1])
    return beats_of(distance + np.maximum(ticks - times[-1], 0) * speeds[-1], sampled)


def beats_of(distances: Floats, speeds: Floats) -> Any:
    """From samples a beat apart. The last only gives the one before it its acceleration."""
    beats = table(Beat, len(distances) - 1)
    assign(beats, distance=distances[:-1], speed=speeds[:-1], acceleration=np.diff(speeds) / BEAT)
    return beats
