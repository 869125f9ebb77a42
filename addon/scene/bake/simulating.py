"""The second stage of a bake: runs the simulator in slices, so that it can show progress and be stopped."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.simulation import Driver
from ...sim.vehicle.settings import ControlSource
from . import approved
from .guiding import Guides
from .reading import Shot

# The work in one slice, in steps of one vehicle. Slices give the same bits whatever their size.
RESPONSIVE_SLICE, LARGE_SLICE = 8_000, 1_000_000
STEPPED_INTENT_COST = 40  # a step whose intent Blender evaluates costs about this many plain ones


def simulation_of(shot: Shot) -> sim.Simulation:
    sim.compiler.wait()
    vehicles = [rig.vehicle for rig in shot.rigs]
    simulation = sim.Simulation(vehicles, shot.ground, shot.solver, gravity=shot.gravity)
    for index, vehicle in enumerate(vehicles):
        if vehicle.controller.control_source == ControlSource.SCRIPT:
            simulation.vehicle(index).set_intent(**shot.intent.held(index))
    return simulation


class Run:
    def __init__(
        self,
        shot: Shot,
        slice_steps: int = LARGE_SLICE,
        driver: Driver | None = None,
        every: float | None = None,
    ) -> None:
        """`driver` is called before each step, or `every` so many seconds."""
        self.shot, self._driver, self._every = shot, driver, every
        self.simulation = simulation_of(shot)
        self._times = shot.timing.seconds_at(shot.timing.sampled_frames())
        self._guides = Guides(approved.guides(shot), self.simulation, self._times)
        cost = len(shot.rigs) + STEPPED_INTENT_COST * bool(shot.intent.stepped)
        self._slice_seconds = slice_steps / cost / shot.solver.step_rate
        self._slices: list[sim.Recording] = []
        self._done = 0

    @property
    def progress(self) -> float:
        return self._done / len(self._times)

    @property
    def finished(self) -> bool:
        return self._done == len(self._times)

    def advance(self) -> None:
        stop = int(np.searchsorted(self._times, self._times[self._done] + self._slice_seconds, "right"))
        stop = min(stop, self._guides.due + 1)
        self._slices.append(self._simulate(self._times[self._done : stop]))
        self._guides.follow(self._slices[-1], self._done)
        self._done = stop

    def recording(self) -> sim.Recording:
        """The whole drive, after simulating whatever is left of it."""
        while not self.finished:
            self.advance()
        self._slices = [sim.Recording.joined(self._slices)]
        return self._slices[0]

    def _simulate(self, times: NDArray[np.float64]) -> sim.Recording:
        """The one place that steps the simulator."""
        return self.simulation.drive(times, self._driver, self._every, self._intent)

    def _intent(self, step_times: NDArray[np.float64]) -> NDArray[Any]:
        """What every vehicle is asked to do at these steps, as an array (steps, vehicles) of `sim.INTENT`."""
        intent = self.shot.intent(step_times)
        self._guides.replay_intent(step_times, intent)
        return intent
