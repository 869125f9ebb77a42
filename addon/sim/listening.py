"""Tells a function of each event while the simulation runs."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .events import CAUSES, Event, events_of
from .records import concatenated

if TYPE_CHECKING:
    from .simulation import Driver, Simulation

OnEvent = Callable[["Simulation", Event], None]


class Listener:
    """A driver function that calls `on_event(simulation, event)` for what is new, and then another driver.

    It starts over when it is given another simulation, or an earlier time.
    """

    def __init__(self, on_event: OnEvent, driver: "Driver | None" = None) -> None:
        self._on_event, self._driver = on_event, driver
        self._simulation: Simulation | None = None
        self._time = 0.0
        self._watches: list[_Watch] = []

    def __call__(self, simulation: "Simulation") -> None:
        time, drives = simulation.time, simulation.now().drive[0]
        if simulation is not self._simulation or time <= self._time:
            self._watches = [_Watch(at_start=time == 0) for _ in drives]
        self._simulation, self._time = simulation, time
        for vehicle, watch in enumerate(self._watches):
            for when, name, value in watch.news(time, drives[vehicle : vehicle + 1]):
                self._on_event(simulation, Event(when, vehicle, name, value))
        if self._driver:
            self._driver(simulation)


class _Watch:
    """Keeps as few of one vehicle's samples as its next event needs: those at which something changed."""

    def __init__(self, at_start: bool) -> None:
        self._times: list[float] = []
        self._samples: list[Any] = []
        self._told: Counter[tuple[float, str, float]] = Counter()
        self._causes: tuple[Any, ...] = ()
        self._first = 0 if at_start else 1  # a later first sample only says how things stood

    def news(self, time: float, sample: Any) -> list[tuple[float, str, float]]:
        causes, airborne = tuple(sample[name][0] for name in CAUSES), sample["airborne"][0]
        changed, self._causes = causes != self._causes, causes
        if not (changed or airborne):
            return []
        times, samples = [*self._times, time], [*self._samples, sample.copy()]
        events = events_of(np.array(times), concatenated(samples))
        found = Counter((times[row], name, value) for row, name, value in events if row >= self._first)
        new, self._told = sorted((found - self._told).elements()), found
        if not airborne:
            self._times, self._samples, self._first = times[-1:], samples[-1:], 1
        elif changed:
            self._times, self._samples = times, samples
        return new
