"""Runs one vehicle alone through a script, and keeps the little that rehearsal judges it by."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..model import State
from ..recording import Recording
from ..records import Floats, Slot3, assign, concatenated, table
from ..vehicle.description import Vehicle
from .script import Script
from .settings import Brief

if TYPE_CHECKING:
    from ..simulation import Simulation

RATE = 60.0  # samples a second
SLICE = 1.0  # s that it runs before it looks whether it is done


class Studio(NamedTuple):
    simulate: Callable[[list[Vehicle]], "Simulation"]
    trailers: list[Vehicle]
    keys: Any  # the vehicle's own intent, as `Simulation.run` takes it

    def alone(self, vehicle: Vehicle) -> "Simulation":
        return self.simulate([vehicle, *self.trailers])


class Moment:
    time: float
    place: Slot3  # of the vehicle's origin
    heading: float  # rad about Z
    distance: float  # along the plan, counting on from lap to lap
    error: float  # m to the right of the line
    slide: float
    speed: float  # along the nose
    grounded: int
    overturned: bool
    wheelspin: float  # m/s at which the tread of its most slipping tyre slides


class Trial:
    def __init__(self, studio: Studio, vehicle: Vehicle, script: Script, since: State | None = None) -> None:
        """With `since`, it goes on from that state of an earlier trial."""
        self._keys = studio.keys
        start = replace(vehicle.start, settle=vehicle.start.settle and since is None)
        self.simulation = studio.alone(replace(vehicle, start=start, brief=Brief(script=script)))
        self._lap = script.course.marks["length"].sum() if script.course else 1.0
        self._parts: list[Any] = []
        if since is not None:
            self.restore(since)

    def restore(self, state: State) -> None:
        self.simulation.restore(state)
        self._parts = []

    @property
    def director(self) -> Any:
        return self.simulation.state.directors[0]

    @property
    def trace(self) -> Any:
        """A `Moment` for each sample so far."""
        self._parts = [concatenated(self._parts)]
        return self._parts[0]

    def run_to(self, time: float, rate: float = RATE) -> "Trial":
        now = self.simulation.time
        while not self._parts or now < time:
            count = max(int(np.ceil(min(time - now, 30.0) * rate)), 1)
            recording = self.simulation.run(now + np.arange(bool(self._parts), count + 1) / rate, self._keys)
            self._parts.append(self._moments(recording))
            now = self.simulation.time
        return self

    def run_until(self, done: Callable[["Trial"], Any], patience: float, rate: float = RATE) -> "Trial":
        """Gives up when it has got no farther for `patience` seconds."""
        farthest, since = -np.inf, self.simulation.time
        while not self._parts or not (done(self) or self.simulation.time > since + patience):
            self.run_to(self.simulation.time + SLICE, rate)
            if self.director["distance"] > farthest + 0.1:
                farthest, since = float(self.director["distance"]), self.simulation.time
        return self

    def run_past(self, distance: float, patience: float, rate: float = RATE) -> "Trial":
        return self.run_until(lambda trial: trial.director["distance"] >= distance, patience, rate)

    def _moments(self, recording: Recording) -> Any:
        moments, drive = table(Moment, len(recording.times)), recording.drive[:, 0]
        w, x, y, z = recording.orientation[:, 0].T
        along: Floats = np.unwrap(drive["path_distance"], period=self._lap)
        assign(
            moments,
            time=recording.times,
            place=recording.position[:, 0],
            heading=np.arctan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z)),
            distance=along + self._lap * np.round((self.director["distance"] - along[-1]) / self._lap),
            error=drive["path_error"],
            slide=drive["slide_angle"],
            speed=drive["speed"],
            grounded=drive["grounded_wheels"],
            overturned=drive["overturned"],
            wheelspin=recording.wheel_samples["slide_speed"][:, recording.wheels_of(0)].max(axis=1),
        )
        return moments
