"""Runs vehicles on a ground from Python."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import fields, start
from .errors import SkidpadError
from .fields import Vec3
from .ground.patches import STALE
from .ground.world import Ground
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
MAX_VEHICLES = 10_000
MAX_INTENTS = 1 << 20  # asked for at once; longer runs go in slices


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
        self.model = build_model(self.vehicles, self.ground.arrays, self.solver, gravity)
        self.state = build_state(self.model, self.vehicles)
        self._cache = build_cache(self.model)
        start.prepare(self)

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
        intents = table(Intent, (len(times), len(self.vehicles)))
        if source is None:
            return intents
        given = source(times) if callable(source) else np.array(row(Intent, source), INTENT)
        for spec in fields.specs(Intent):
            column = intents[spec.name]
            column[...] = given[spec.name]
            if isinstance(spec.default, float):
                for step, vehicle in np.argwhere(np.isnan(column))[:1]:
                    raise SkidpadError(
                        f"{self.vehicles[vehicle].name}: {spec.name} is not a number at {times[step]:g} s"
                    )
                np.clip(column, spec.low, spec.high, out=column)
        return intents

    def _refuse_non_finite(self) -> None:
        for index in np.flatnonzero(~np.isfinite(self.state.bodies["position"]).all(axis=1)):
            raise SkidpadError(f"{self.vehicles[index].name}: its settings are too extreme to simulate")
