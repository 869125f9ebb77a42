"""The second stage of a bake: runs the simulator in slices, so that it can show progress and be stopped."""

import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.model import State
from ...sim.vehicle.settings import ControlSource
from ...sim.work import Progress, Work, stepwise
from ..takes.replaying import Replays
from ..traffic.chasing import on_trails
from . import approved
from .guiding import Guides
from .reading import Shot
from .scripting import SceneSimulation

# The work in one slice, in steps of one vehicle. Slices give the same bits whatever their size.
RESPONSIVE_SLICE, LARGE_SLICE = 8_000, 500_000
SLICE_TIME = 0.1  # s on the clock that a slice should take while a window waits
PROPS_PER_VEHICLE = 4  # in cost, with most of them asleep
STEPPED_INTENT_COST = 40  # a step whose intent Blender evaluates costs about this many plain ones
CHECKPOINT_SECONDS, MOST_CHECKPOINTS = 5.0, 128  # a long bake keeps them further apart


class Checkpoint(NamedTuple):
    """All that a run needs to go on after `done` samples. Punching in starts from one."""

    done: int
    state: State
    guides: list[int]  # see `Guides.place`
    replays: list[int]


def _with_keys(shot: Shot, index: int) -> sim.Vehicle:
    """Its stunts are rehearsed from the drive that its keys give."""
    vehicle = shot.rigs[index].vehicle
    if vehicle.brief is None or vehicle.controller.control_source == ControlSource.AI:
        return vehicle
    return replace(vehicle, brief=replace(vehicle.brief, keys=lambda times: shot.intent(times)[:, [index]]))


@stepwise
def simulation_of(shot: Shot) -> Work[SceneSimulation]:
    if any(rig.vehicle.manners for rig in shot.rigs):
        sim.compiler.include("traffic")
    sim.compiler.wait()
    yield Progress("Indexing the ground")
    ground = shot.ground
    shot = yield from on_trails(shot, lambda rehearsal: _rehearsed(rehearsal, "the chase"))
    if shot.stage.crowd and not shot.stage.planning:
        shot.stage.planning = True
        try:
            yield from shot.stage.crowd.make_plan(shot, lambda: _rehearsed(shot, "for the agents"))
        finally:
            shot.stage.planning = False
    if shot.stage.dolls and not shot.stage.planning:
        from ..ragdolls.hits import find_hits

        yield from find_hits(shot, lambda: simulated(shot, "Rehearsing for the ragdolls"))
    if shot.stage.crowd and shot.driver:
        from ..agents.scripting import forget_orders

        forget_orders(shot.stage.crowd)
    vehicles = [_with_keys(shot, index) for index in range(len(shot.rigs))]
    simulation = yield from SceneSimulation.building(
        vehicles, ground, shot.solver, gravity=shot.gravity, **shot.stage.arguments(len(vehicles))
    )
    simulation.attach(shot)
    if locked := [index for index, rig in enumerate(shot.rigs) if rig.locked]:
        simulation.make_firm(locked)
    for index, vehicle in enumerate(vehicles):
        if vehicle.controller.control_source == ControlSource.SCRIPT:
            simulation.vehicle(index).set_intent(**shot.intent.held(index))
        elif (take := shot.rigs[index].take) and not take.starts_with_ai:
            simulation.state.vehicles["source"][index] = ControlSource.TAKE
    return simulation


def simulated(shot: Shot, doing: str) -> Work["Run"]:
    """A finished run, made in slices that are short enough for a window to stay alive."""
    run = Run(shot, RESPONSIVE_SLICE, simulation=(yield from simulation_of.steps(shot)))
    while not run.finished:
        yield Progress(doing, run.progress)
        started, before = time.perf_counter(), run.simulation.time
        run.advance()
        run.gather()
        # Dense ground or a crash can make a step a hundred times dearer.
        gain = min(SLICE_TIME / max(time.perf_counter() - started, 1e-6), 2.0)
        run.slice_seconds = gain * (run.simulation.time - before) or run.slice_seconds
    return run


def _rehearsed(shot: Shot, what: str) -> Work[sim.Recording]:
    return (yield from simulated(shot, f"Rehearsing {what}")).recording()


class Run:
    def __init__(
        self,
        shot: Shot,
        slice_steps: int = LARGE_SLICE,
        simulation: SceneSimulation | None = None,
    ) -> None:
        """`simulation` is a fresh one."""
        self.shot = shot
        self.simulation = simulation or self._build()
        self._times = self._sample_times()
        self._guides = Guides(approved.guides(shot), self.simulation, self._times, approved.props(shot))
        self._replays = Replays(shot.rigs, self.simulation, self._times)
        self.checkpoints: list[Checkpoint] = []
        cost = (
            len(shot.rigs)
            + len(self.simulation.props) / PROPS_PER_VEHICLE
            + STEPPED_INTENT_COST * bool(shot.intent.stepped)
        )
        self.slice_seconds = slice_steps / cost / shot.solver.step_rate
        self._slices: list[sim.Recording] = []
        self._done = 0
        self._whole: sim.Recording | None = None  # the slices that have been gathered

    @property
    def progress(self) -> float:
        return self._done / len(self._times)

    @property
    def finished(self) -> bool:
        return self._done == len(self._times)

    @property
    def strayed(self) -> frozenset[int]:
        """The vehicles whose takes no longer follow from their input, and are held to their motion."""
        return frozenset(self._replays.strayed)

    def advance(self, until: int | None = None) -> None:
        """One slice, which ends before the sample `until` at the latest."""
        stop = int(np.searchsorted(self._times, self._times[self._done] + self.slice_seconds, "right"))
        stop = min(stop, self._guides.due + 1, self._replays.due + 1, until or stop)
        self._accept(self._simulate(self._times[self._done : stop]))

    def _accept(self, samples: sim.Recording) -> None:
        self._slices.append(samples)
        self._guides.follow(samples, self._done)
        self._replays.follow(samples, self._done)
        self._done += len(samples.times)
        self._checkpoint()

    def recording(self) -> sim.Recording:
        """The whole drive, after simulating whatever is left of it."""
        while not self.finished:
            self.advance()
            self.gather()
        self.gather()
        return self._whole or self._slices[0]

    def gather(self) -> None:
        """Moves the slices into one recording. Joining them at the end would need twice the memory."""
        if self._whole is None:
            if self.finished and len(self._slices) == 1:
                return
            self._whole = self._slices[0].blank(len(self._times))
        end = self._done
        while self._slices:
            end -= len(self._slices[-1].times)
            self._whole.put(end, self._slices.pop())

    def _build(self) -> SceneSimulation:
        return simulation_of(self.shot)

    def _sample_times(self) -> NDArray[np.float64]:
        return self.shot.timing.seconds_at(self.shot.timing.sampled_frames())

    def _checkpoint(self) -> None:
        """Only while a take plays, so that no other bake pays for them."""
        if self._replays.due >= len(self._times) or self.shot.driver:
            return
        last = self._times[self.checkpoints[-1].done] if self.checkpoints else 0.0
        if self._times[self._done] >= last + max(CHECKPOINT_SECONDS, self._times[-1] / MOST_CHECKPOINTS):
            places = self._guides.place(), self._replays.place()
            self.checkpoints.append(Checkpoint(self._done, self.simulation.snapshot(), *places))

    def _resume(self, checkpoint: Checkpoint) -> None:
        """For a fresh run. The samples before the checkpoint are then missing from its slices."""
        self.simulation.restore(checkpoint.state)
        self._guides.resume(checkpoint.guides)
        self._replays.resume(checkpoint.replays)
        self._done = checkpoint.done

    def _simulate(self, times: NDArray[np.float64]) -> sim.Recording:
        """The one place that steps the simulator."""
        return self._replays.simulate(
            times, lambda due: self.simulation.drive(due, self.shot.driver, self.shot.every, self._intent)
        )

    def _intent(self, step_times: NDArray[np.float64]) -> NDArray[Any]:
        """What every vehicle is asked to do at these steps, as an array (steps, vehicles) of `sim.INTENT`."""
        intent = self.shot.intent(step_times)
        self._guides.replay_intent(step_times, intent)
        self._replays.replay_intent(step_times, intent)
        return intent
