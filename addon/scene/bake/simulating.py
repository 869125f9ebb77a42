"""The second stage of a bake: runs the simulator in slices, so that it can show progress and be stopped."""

import numpy as np

from ... import sim
from .reading import Shot

# The work in one slice, in steps of one vehicle. Slices give the same bits whatever their size.
RESPONSIVE_SLICE, LARGE_SLICE = 20_000, 1_000_000
STEPPED_INTENT_COST = 40  # a step whose intent Blender evaluates costs about this many plain ones


class Run:
    def __init__(self, shot: Shot, slice_steps: int = LARGE_SLICE) -> None:
        self.shot = shot
        vehicles = [rig.vehicle for rig in shot.rigs]
        self._simulation = sim.Simulation(vehicles, shot.ground, shot.solver, gravity=shot.gravity)
        self._times = shot.timing.seconds_at(shot.timing.sampled_frames())
        cost = len(vehicles) + STEPPED_INTENT_COST * bool(shot.intent.stepped)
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
        self._slices.append(self._simulation.run(self._times[self._done : stop], self.shot.intent))
        self._done = stop

    def recording(self) -> sim.Recording:
        """The whole drive, after simulating whatever is left of it."""
        while not self.finished:
            self.advance()
        self._slices = [sim.Recording.joined(self._slices)]
        return self._slices[0]
