"""Runs vehicles on a ground from Python."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import fields, start
from .errors import SkidpadError
from .fields import Vec3
from .ground.patches import STALE
from .ground.world import Ground
from .handle import VehicleHandle, checked_intent
from .model import State, build_cache, build_model, build_state
from .recording import Recording
from .records import Floats, dtype_of, row, table
from .settings import SolverSettings
from .step import Samples, advance
from .vehicle.description import Vehicle
from .vehicle.report import VehicleSample, WheelSample
from .vehicle.settings import Intent

INTENT = dtype_of(Intent)
IntentSource = Intent | Callable[[Floats], NDArray[Any]] | None
Driver = Callable[["Simulation"], None]
MAX_VEHICLES = 10_000
MAX_INTENTS = 1 << 20  # asked for at once; longer runs go in slices


def _as_record(intent: Intent) -> NDArray[Any]:
    return np.array([row(Intent, intent)], INTENT)


_NEUTRAL = _as_record(Intent())


class Simulation:
    def __init__(
        self,
        vehicles: Sequence[Vehicle],
        ground: Ground | None = None,
        solver: SolverSettings | None = None,
        gravity: Vec3 = (0.0, 0.0, -9.81),
    ) -> None:
        if not 1 <= len(vehicles) <= MAX_VEHICLES:
            raise SkidpadError(f"A simulation takes 1 to {MAX_VEHICLES:,} vehicles, not {len(vehicles):,}")
        if np.shape(gravity) != (3,) or not np.linalg.norm(gravity) <= 1e4:
            raise SkidpadError(
                f"Gravity must be three numbers, at most 10,000 m/s² in all, not {tuple(gravity)}"
            )
        self.vehicles = [vehicle.checked() for vehicle in vehicles]
        self.ground = ground or Ground()
        self.solver = fields.checked(solver or SolverSettings(), "Solver")
        self.model, self.plans = build_model(self.vehicles, self.ground, self.solver, gravity)
        self.state = build_state(self.model, self.vehicles)
        self._cache = build_cache(self.model)
        self._now: Recording | None = None
        start.prepare(self)
        self.poses_changed()

    def vehicle(self, which: int | str = 0) -> VehicleHandle:
        """A vehicle by its index or its name."""
        names = (
            [vehicle.name for vehicle in self.vehicles]
            if isinstance(which, str)
            else range(len(self.vehicles))
        )
        if which not in names:
            raise SkidpadError(f"The simulation has no vehicle {which!r}")
        return VehicleHandle(self, names.index(which))  # type: ignore[arg-type]

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return int(self.state.clock["steps"][0]) / self.solver.step_rate

    def snapshot(self) -> State:
        return self.state.copy()

    def restore(self, snapshot: State) -> None:
        if [len(part) for part in snapshot] != [len(part) for part in self.state]:
            raise SkidpadError("The snapshot is of a simulation with other vehicles")
        self.state = snapshot.copy()
        self._cache.spans["count"] = STALE
        self._now = None

    def poses_changed(self) -> None:
        """Call this after editing `state`, so that contacts are found again."""
        self.state.clock["sensed"] = False
        self._now = None

    def forget_sample(self) -> None:
        self._now = None

    def now(self) -> Recording:
        """One sample of this instant."""
        if self._now is None:
            self._now = self.run([self.time], lambda _: self.state.vehicles["intent"][None])
        return self._now

    def step(self, count: int = 1, intent: IntentSource = None) -> Recording:
        """Takes this many steps, and returns one sample of the end."""
        self._now = self.run([self.time + count / self.solver.step_rate], intent)
        return self._now

    def drive(
        self, times: ArrayLike, driver: Driver, every: float | None = None, intent: IntentSource = None
    ) -> Recording:
        """Like `run`, but calls `driver(simulation)` before each step, or `every` so many seconds."""
        seconds, rate = np.array(times, np.float64, ndmin=1), self.solver.step_rate
        if every is not None and not every > 0:
            raise SkidpadError(f"The driver's interval must be above 0 s, not {every!r}")
        interval = max((every or 0) * rate, 1)
        due, parts, done = np.ceil(np.round(seconds * rate, 6)), [], 0
        while done < len(seconds):
            # Calls fall on the same steps however the run is cut into slices.
            now = int(self.state.clock["steps"][0])
            calls = math.floor(now / interval + 1e-6)
            if now == math.ceil(calls * interval - 1e-6) and now != self.state.clock["driven"][0] - 1:
                driver(self)
                self.state.clock["driven"] = now + 1
            stop = max(math.ceil((calls + 1) * interval - 1e-6), now + 1)
            end = int(np.searchsorted(due, stop))
            if end > done:
                parts.append(self.run(seconds[done:end], intent))
            if (done := end) < len(seconds):
                self.step(stop - int(self.state.clock["steps"][0]), intent)
        return Recording.joined(parts)

    def run(self, times: ArrayLike, intent: IntentSource = None) -> Recording:
        """Steps on to the last of `times`, in seconds since the start, and records each of them.

        `intent` holds for every vehicle throughout, or is a function from step times to an array of
        `INTENT` with a row for each time and a column for each vehicle.
        """
        seconds = np.array(times, np.float64, ndmin=1)
        # Rounded, so that a frame that falls on a step is not sampled from the next one.
        steps = np.round(seconds * self.solver.step_rate, 6)
        now = int(self.state.clock["steps"][0])
        if not (np.isfinite(steps).all() and (np.diff(steps) >= 0).all() and (steps > now - 1).all()):
            raise SkidpadError(f"Times must be finite and rising, from {self.time:g} s on")
        vehicles = table(VehicleSample, (len(steps), len(self.vehicles)))
        wheels = table(WheelSample, (len(steps), len(self.model.wheels)))
        done = 0
        while done < len(steps):
            horizon = int(self.state.clock["steps"][0]) + MAX_INTENTS // len(self.vehicles)
            end = int(np.searchsorted(steps, horizon, "right"))
            if end == done:
                self.run([horizon / self.solver.step_rate], intent)
            else:
                done += self._advance(Samples(steps[done:end], vehicles[done:end], wheels[done:end]), intent)
        self._refuse_non_finite()
        self._now = None
        counts = [len(vehicle.wheels) for vehicle in self.vehicles]
        return Recording(seconds, np.asarray(vehicles), np.asarray(wheels), counts)

    def _advance(self, samples: Samples, intent: IntentSource) -> int:
        first = int(self.state.clock["steps"][0])
        intents = self._intents(
            np.arange(first, np.ceil(samples.steps[-1]) + 1) / self.solver.step_rate, intent
        )
        done = 0
        while True:
            rest = Samples._make(part[done:] for part in samples)
            done += advance(
                self.model, self.state, self._cache, intents[self.state.clock["steps"][0] - first :], rest
            )
            if done == len(samples.steps):
                return done
            self._cache = build_cache(self.model, self._cache)

    def _intents(self, times: Floats, source: IntentSource) -> Any:
        if not callable(source):
            held = _NEUTRAL if source is None else _as_record(checked_intent(vars(source), "Intent"))
            return np.tile(held.view(np.uint8), (len(times), len(self.vehicles))).view(INTENT)
        intents, given = table(Intent, (len(times), len(self.vehicles))), source(times)
        for spec in fields.specs(Intent):
            column = intents[spec.name]
            column[...] = given[spec.name]
            if isinstance(spec.default, float):
                for step, vehicle in np.argwhere(np.isnan(column))[:1]:
                    raise SkidpadError(
                        f"{self.vehicles[vehicle].name}: {spec.name} is not a number at {times[step]:g} s"
                    )
            if not isinstance(spec.default, bool):
                column[...] = np.minimum(np.maximum(column, spec.low), spec.high)
        return intents

    def _refuse_non_finite(self) -> None:
        for index in np.flatnonzero(~np.isfinite(self.state.bodies["position"]).all(axis=1)):
            raise SkidpadError(f"{self.vehicles[index].name}: its settings are too extreme to simulate")
