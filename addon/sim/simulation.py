"""Runs vehicles on a ground from Python."""

import math
from collections.abc import Callable, Sequence
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import fields, start
from .bodies.joint_description import Joint
from .bodies.pairs import pair_of
from .bodies.props import Collisions, Prop, PropTable
from .bodies.records import FIRM, YIELDING
from .errors import SkidpadError
from .fields import Vec3
from .ground.patches import STALE
from .ground.world import Ground, Motion
from .handle import VehicleHandle, checked_intent
from .joint_handle import JointHandle
from .model import Model, Snapshot, State, build_cache, build_model, build_state
from .prop_assembly import with_props
from .recording import Recording
from .records import Floats, dtype_of, row, table
from .settings import SolverSettings
from .step import Samples, advance
from .vehicle.description import Vehicle
from .vehicle.report import VehicleSample, WheelSample
from .vehicle.settings import Intent
from .vehicle.towing import coupled, hitch_joints
from .work import Progress, Work, completed

INTENT = dtype_of(Intent)
IntentSource = Intent | Callable[[Floats], NDArray[Any]] | None
Driver = Callable[["Simulation"], None]
MAX_VEHICLES = 10_000
MAX_INTENTS = 1 << 20  # asked for at once; longer runs go in slices
EDITABLE = ("bodies", "hull_points", "vehicles", "wheels", "parts", "joints", "keys")  # of the model


def _index_of(which: int | str, things: Sequence[Any], what: str) -> int:
    names: Sequence[Any] = [thing.name for thing in things] if isinstance(which, str) else range(len(things))
    if which not in names:
        raise SkidpadError(f"The simulation has no {what} {which!r}")
    return names.index(which)


def _as_record(intent: Intent) -> NDArray[Any]:
    return np.array([row(Intent, intent)], INTENT)


_NEUTRAL = _as_record(Intent())


class Simulation:
    trusts_intent = False  # for a caller whose functions give only what has been through `within_limits`

    def __init__(
        self,
        vehicles: Sequence[Vehicle],
        ground: Ground | None = None,
        solver: SolverSettings | None = None,
        gravity: Vec3 = (0.0, 0.0, -9.81),
        joints: Sequence[Joint] = (),
        props: Sequence[Prop] = (),
        collisions: Collisions | None = None,
    ) -> None:
        completed(self._build(vehicles, ground, solver, gravity, joints, props, collisions))

    @classmethod
    def building(cls, *arguments: Any, **keywords: Any) -> Work[Self]:
        """Makes one as `Simulation(...)` does, in steps."""
        simulation = cls.__new__(cls)
        yield from simulation._build(*arguments, **keywords)
        return simulation

    def _build(
        self,
        vehicles: Sequence[Vehicle],
        ground: Ground | None,
        solver: SolverSettings | None,
        gravity: Vec3,
        joints: Sequence[Joint],
        props: Sequence[Prop],
        collisions: Collisions | None,
    ) -> Work[None]:
        if not (0 if props else 1) <= len(vehicles) <= MAX_VEHICLES:
            raise SkidpadError(f"A simulation takes 1 to {MAX_VEHICLES:,} vehicles, not {len(vehicles):,}")
        if np.shape(gravity) != (3,) or not np.linalg.norm(gravity) <= 1e4:
            raise SkidpadError(
                f"Gravity must be three numbers, at most 10,000 m/s² in all, not {tuple(gravity)}"
            )
        self.vehicles = coupled([vehicle.checked().at_ride_height() for vehicle in vehicles])
        self.ground = ground or Ground()
        self.solver = fields.checked(solver or SolverSettings(), "Solver")
        if any(vehicle.brief for vehicle in self.vehicles):
            from .directing.rehearsal import rehearsed  # late, to keep Blender's start quick

            self.vehicles = yield from rehearsed(
                self.vehicles, lambda few: Simulation(few, self.ground, self.solver, gravity)
            )
        self.joints = [*joints, *hitch_joints(self.vehicles)]
        self.prop_table = PropTable(props, [self.ground.placements[number] for number in self.ground.movers])
        self.props = self.prop_table.props[: len(props)]
        model, self.plans = yield from build_model(
            self.vehicles, self.ground, self.solver, gravity, self.prop_table
        )
        self.model = with_props(
            model, self.vehicles, self.prop_table, self.joints, collisions or Collisions()
        )
        self.state = build_state(self.model, self.vehicles)
        self._cache = build_cache(self.model)
        self._now: Recording | None = None
        self._flow: Any = None
        self._origin, self._shares_model = object(), False
        yield Progress("Settling")
        start.prepare(self)
        if any(self.vehicles[index].manners for index in self.plans):
            from .traffic.flow import Flow

            self._flow = Flow(self.vehicles, self.model, self.plans)
        self.state.directors["rolling"] = True
        self.poses_changed()

    def vehicle(self, which: int | str = 0) -> VehicleHandle:
        """A vehicle by its index or its name."""
        return VehicleHandle(self, _index_of(which, self.vehicles, "vehicle"))

    def joint(self, which: int | str) -> JointHandle:
        """A joint by its index or its name."""
        return JointHandle(self, _index_of(which, self.joints, "joint"))

    @property
    def time(self) -> float:
        """Seconds simulated so far."""
        return self._steps / self.solver.step_rate

    def snapshot(self) -> Snapshot:
        taken = Snapshot(*self.state.copy())
        taken.origin, taken.model, taken.descriptions = self._origin, self.model, self.vehicles
        self._shares_model = True
        return taken

    def restore(self, snapshot: State) -> None:
        if [len(part) for part in snapshot] != [len(part) for part in self.state]:
            raise SkidpadError("The snapshot is of a simulation with other vehicles")
        self.state = snapshot.copy()
        if isinstance(snapshot, Snapshot) and snapshot.origin is self._origin:
            self.model, self.vehicles, self._shares_model = snapshot.model, snapshot.descriptions, True
        self._cache.spans["count"] = STALE
        self._now = None

    def editable_model(self) -> Model:
        """`model`, copied first if a snapshot holds it. Changing it is how a script retunes anything."""
        if self._shares_model:
            self.model = self.model._replace(**{name: getattr(self.model, name).copy() for name in EDITABLE})
            self._shares_model = False
        return self.model

    def set_motion(self, prop: int | str, motion: Motion, first: int | None = None) -> None:
        """Replaces a prop's motion with one of as many samples, or only its samples from number `first` on.

        Where such a stretch meets the rest, its outermost sample only gives the slope of its neighbour.
        """
        number = _index_of(prop, self.props, "prop")
        track: Any = self.prop_table.track(number, motion)
        body: Any = self.model.bodies[len(self.vehicles) + number]
        keys: Any = self.editable_model().keys[body["first_key"] : body["end_key"]]
        start, end = first or 0, (first or 0) + len(track)
        if not (0 <= start < end <= len(keys) and (first is not None or end == len(keys))):
            name = self.props[number].name
            raise SkidpadError(f"{name} has a motion of {len(keys)} samples, not {start} to {end}")
        if start and track["values"][0, 3:7] @ keys["values"][start, 3:7] < 0:  # the same turn, the long way
            track["values"][:, 3:7] *= -1
            track["slopes"][:, 3:7] *= -1
        inner = slice(int(start > 0), len(track) - (end < len(keys)))
        keys[start:end][inner] = track[inner]

    def let_go(self, bodies: range) -> None:
        """Frees these from their motions and their joints' motors, and lets vehicles meet them."""
        model = self.editable_model()
        joints = model.joints[np.isin(model.joints["second"], bodies)]
        for each in (*model.bodies[bodies], *joints):
            model.keys["mode"][each["first_key"] : each["end_key"]] = 0
        one, other = pair_of(cast(Any, model.apart))
        self.model = model._replace(apart=model.apart[(one >= len(self.vehicles)) | ~np.isin(other, bodies)])

    def give_way_to(self, walks: Floats, rate: float) -> None:
        """Traffic stops for these walkers: an array (times, walkers, 3), with `rate` rows a second."""
        if self._flow:
            self._flow.give_way_to(walks, rate)

    def poses_changed(self) -> None:
        """Call this after editing `state`, so that contacts are found again."""
        self.state.clock["sensed"], self.state.bodies["leeway"] = False, 0
        self._now = None

    def make_firm(self, vehicles: Sequence[int]) -> None:
        """From now on, no other vehicle can push these."""
        self.state.bodies["firmness"][: len(self.vehicles)] = YIELDING
        self.state.bodies["firmness"][list(vehicles)] = FIRM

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

    def run(self, times: ArrayLike, intent: IntentSource = None) -> Recording:
        """Steps on to the last of `times`, in seconds since the start, and records each of them.

        `intent` holds for every vehicle throughout, or is a function from step times to an array of
        `INTENT` with a row for each time and a column for each vehicle.
        """
        return self.drive(times, None, None, intent)

    def drive(
        self, times: ArrayLike, driver: Driver | None, every: float | None = None, intent: IntentSource = None
    ) -> Recording:
        """Like `run`, but calls `driver(simulation)` before each step, or `every` so many seconds."""
        seconds, rate = np.array(times, np.float64, ndmin=1), self.solver.step_rate
        # Rounded, so that a frame that falls on a step is not sampled from the next one.
        samples = self._blank(steps := (seconds * rate).round(6))
        due = np.ceil(steps)
        if len(due) and not (self._steps <= due[0] <= due[-1] < math.inf and (steps[:-1] <= steps[1:]).all()):
            raise SkidpadError(f"Times must be finite and rising, from {self.time:g} s on")
        if every is not None and not every > 0:
            raise SkidpadError(f"The driver's interval must be above 0 s, not {every!r}")
        done = first = end = 0  # `intents` holds the steps from `first` up to `end`
        while done < len(due):
            now = self._steps
            if now >= end - 1:
                first, end = now, min(int(due[-1]), now + MAX_INTENTS // max(len(self.vehicles), 1)) + 2
                intents = self._intents(np.minimum(np.arange(first, end), due[-1]) / rate, intent)
            stop = (
                end - 1 if driver is None else min(self._call(driver, max((every or 0) * rate, 1)), end - 1)
            )
            if self._flow:
                stop = min(stop, self._flow.look(self.state))
            if due[done] < stop:
                reached = len(due) if due[-1] < stop else int(due.searchsorted(stop))
                whole = reached - done == len(due)
                self._advance(
                    samples if whole else Samples._make(p[done:reached] for p in samples), intents, first
                )
                done = reached
            if done < len(due):
                pause = self._blank(np.array([stop], np.float64))
                self._advance(pause, intents, first)
                self._now = self._recording(pause.steps / rate, pause)
        self._refuse_non_finite()
        self._now = None
        return self._recording(seconds, samples)

    @property
    def _steps(self) -> int:
        return int(self.state.clock["steps"][0])

    def _call(self, driver: Driver, interval: float) -> int:
        """Calls the driver if it is due, and returns the step of its next call.

        Calls fall on the same steps however the run is cut into slices.
        """
        now, driven = self._steps, self.state.clock["driven"]
        calls = math.floor(now / interval + 1e-6)
        if now == math.ceil(calls * interval - 1e-6) and driven[0] != now + 1:
            driver(self)
            if self._steps != now:
                raise SkidpadError("A driver function must not step or restore the simulation that calls it")
            driven[0] = now + 1
        return max(math.ceil((calls + 1) * interval - 1e-6), now + 1)

    def _blank(self, steps: Floats) -> Samples:
        model, count = self.model, len(steps)
        vehicles, wheels = (
            table(VehicleSample, (count, len(model.vehicles))),
            table(WheelSample, (count, len(model.wheels))),
        )
        shafts, joints = np.zeros((count, len(model.parts), 2)), np.zeros((count, len(model.joints), 3))
        return Samples(steps, vehicles, wheels, shafts, joints, np.zeros((count, len(self.props), 7)))

    def _recording(self, times: Floats, samples: Samples) -> Recording:
        counts = self.model.vehicles["wheel_count"].tolist()
        return Recording(
            times,
            np.asarray(samples.vehicles),
            np.asarray(samples.wheels),
            samples.shafts,
            counts,
            samples.joints,
            samples.props,
        )

    def _advance(self, samples: Samples, intents: Any, first: int) -> None:
        while (
            done := advance(self.model, self.state, self._cache, intents[self._steps - first :], samples)
        ) < len(samples.steps):
            samples = Samples._make(part[done:] for part in samples)
            self._cache = build_cache(self.model, self._cache)

    def _intents(self, times: Floats, source: IntentSource) -> Any:
        if not self.vehicles:
            return np.zeros((len(times), 0), INTENT)
        if not callable(source):
            held = _NEUTRAL if source is None else _as_record(checked_intent(vars(source), "Intent"))
            return np.tile(held.view(np.uint8), (len(times), len(self.vehicles))).view(INTENT)
        intents = np.require(source(times), INTENT, ["C", "W"])
        if intents.shape != (len(times), len(self.vehicles)):
            intents = np.array(np.broadcast_to(intents, (len(times), len(self.vehicles))), order="C")
        return intents if self.trusts_intent else self.within_limits(intents, times)

    def within_limits(self, intents: Any, times: Floats) -> Any:
        """Clips each field to its range, and refuses what is not a number."""
        for spec in fields.specs(Intent):
            column = intents[spec.name]
            if isinstance(spec.default, bool) or spec.low <= column.min() <= column.max() <= spec.high:
                continue
            for step, vehicle in np.argwhere(np.isnan(column))[:1]:
                name = self.vehicles[vehicle].name
                raise SkidpadError(f"{name}: {spec.name} is not a number at {times[step]:g} s")
            intents = intents.copy()  # the array is the caller's
            intents[spec.name] = np.clip(column, spec.low, spec.high)
        return intents

    def _refuse_non_finite(self) -> None:
        if math.isfinite(self.state.bodies["position"].sum()):  # as nearly always, and quicker to tell
            return
        for index in np.flatnonzero(~np.isfinite(self.state.bodies["position"]).all(axis=1)):
            bodies: list[Any] = [*self.vehicles, *self.prop_table.props]
            raise SkidpadError(f"{bodies[index].name}: its settings are too extreme to simulate")
