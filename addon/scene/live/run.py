"""A bake that goes at the pace of the clock, with the user at the controls of any of its vehicles.

It steps exactly as the bake of its takes will, so that this repeats it bit for bit.
"""

import itertools
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import SkidpadError
from ...sim.records import Floats, concatenated
from ...sim.vehicle.settings import ControlSource
from ..ai.routes import RouteReader, has_route
from ..bake import checkpoints
from ..bake.guiding import CLOSE_SECONDS, LOOSE_SECONDS
from ..bake.reading import Shot
from ..bake.simulating import Run, simulation_of
from ..takes.replaying import Handover
from ..takes.take import SAME_TIME, Take, hands_off, motion_of
from .knocking import Knocks
from .pose_tables import rows_of

MOST_SECONDS = 1800  # of a take
READ_AHEAD = 120  # steps of the other vehicles' intent that are read at once
CHUNK = 1 << 15  # steps, likewise, at the end
FEW_SAMPLES = 8
STRIDE = 2 * LOOSE_SECONDS  # s at once; no less, or it would move the checks of a take that plays


class LiveRun(Run):
    def __init__(self, shot: Shot, first_holder: int) -> None:
        self._first_holder = first_holder
        for doll in shot.stage.dolls:
            doll.passable = doll.waits_for_hit  # or it would stop the vehicle like a post
        super().__init__(shot)
        self.simulation.trusts_intent = True  # it is checked as it is read ahead, and not in each frame
        self._knocks = Knocks(self.simulation)
        self._rate = shot.solver.step_rate
        # For each vehicle that has been taken: from which step, which input. None is its own driver's.
        self._inputs: dict[int, list[tuple[int, NDArray[Any] | None]]] = {}
        self._starts_with_ai = self.simulation.state.vehicles["source"] == ControlSource.AI
        self._ahead, self._ahead_from = np.zeros(0), 0
        self.seconds = 0.0
        # Of the samples before the checkpoint that it started from: their count, and what is known of them.
        self._skipped, self._top_speeds = 0, [0.0] * len(shot.rigs)
        self._baked: sim.Recording | None = None

    def _sample_times(self) -> Floats:
        timing = self.shot.timing
        end = max(timing.end, int(timing.frames_at(np.array([float(MOST_SECONDS)]))[0]))
        return timing.seconds_at(replace(timing, end=min(end, timing.start + 500_000)).sampled_frames())

    def _build(self) -> sim.Simulation:
        """With a plan for the first vehicle if it has a path, so that the AI can take over."""
        rigs, index = list(self.shot.rigs), self._first_holder
        vehicle, root = rigs[index].vehicle, rigs[index].root
        source = vehicle.controller.control_source
        if source in (ControlSource.KEYS, ControlSource.TAKE) and has_route(root):
            with suppress(SkidpadError):  # a path that the AI cannot drive does not stop the user
                routed = replace(
                    vehicle, controller=replace(vehicle.controller, control_source=ControlSource.AI)
                )
                routed = RouteReader(self.shot.scene).with_driver(routed, root)
                rigs[index] = replace(rigs[index], vehicle=routed)
                simulation = simulation_of(replace(self.shot, rigs=rigs))
                simulation.state.vehicles["source"][index] = source
                return simulation
        return super()._build()

    @property
    def step(self) -> int:
        return int(self.simulation.state.clock["steps"][0])

    @property
    def taken(self) -> list[int]:
        return list(self._inputs)

    def punch_in(self, seconds: float) -> None:
        """Has `catch_up` go to the last sample up to this time, from the last bake's nearest checkpoint."""
        sample = int(np.searchsorted(self._times, seconds + SAME_TIME)) - 1
        if sample > len(self._times) - 3:
            raise SkidpadError(f"A take is at most {MOST_SECONDS // 60} minutes long; punch in earlier")
        # A bake's snapshot does not say which ragdolls have been let go.
        if self._knocks.due == np.inf:
            # Early enough that the take's new end moves none of the corrections of a vehicle that is held.
            early = int(np.searchsorted(self._times, self._times[sample] - CLOSE_SECONDS - LOOSE_SECONDS))
            if found := checkpoints.last_within(self.shot, early, self.simulation.state):
                self._resume(found.checkpoint)
                self._skipped, self._top_speeds, self._baked = self._done, found.top_speeds, found.recording
        step = int(np.ceil(np.round(self._times[sample] * self._rate, 6)))
        self._replays.cut_short(self._first_holder, sample, step)
        self.seconds = float(self._times[sample])

    def catch_up(self, patience: float = np.inf) -> bool:
        """Records the frames up to `seconds`, and says whether `patience`, in s on the clock, was enough."""
        goal, deadline = self._samples_due(), time.perf_counter() + patience
        while self._done < goal:
            if self._knocks.due <= self.seconds:
                self.advance(max(int(np.searchsorted(self._times, self._knocks.due)), self._done + 1))
                self._knocks.look(2 / self.shot.timing.fps)
            else:
                stride = np.searchsorted(self._times, self._times[self._done] + STRIDE, "right")
                self.advance(min(int(stride), goal))
            if time.perf_counter() >= deadline:
                break
        return self._done >= goal

    def _samples_due(self) -> int:
        return int(self._times.searchsorted(self.seconds, "right"))

    def go_to(self, seconds: float) -> sim.Recording:
        """Steps on to this time, recording the frames on the way. Its last sample is of this time."""
        self.seconds = min(max(seconds, self.seconds), self._times[-1])
        goal, before = self._samples_due(), self._done
        if (
            before < goal <= min(self._guides.due, self._replays.due, before + FEW_SAMPLES - 1)
            and self._knocks.due > self.seconds
        ):
            # Nothing is corrected on the way, so one call serves the frames and this instant.
            both = self._simulate(np.array([*self._times[before:goal], self.seconds]))
            self._accept(rows_of(both, slice(-1)))
            return both
        if before < goal:
            self.catch_up()
            if self._times[goal - 1] == self.seconds:
                return self._slices[-1]
        return self._simulate(np.array([self.seconds]))

    def _checkpoint(self) -> None:
        """The bake that follows makes them."""

    def top_speed(self, index: int) -> float:
        since = (float(np.abs(part.drive["speed"][:, index]).max()) for part in self._slices)
        return max([self._top_speeds[index], *since])

    def is_ai_driving(self, index: int) -> bool:
        last = [handover for handover in self._handovers(index) if handover.step <= self.step][-1:]
        return last[0].to_ai if last else bool(self._starts_with_ai[index])

    def take(self, index: int) -> NDArray[Any]:
        """Takes a vehicle from its driver. Returns one record of the intent that it is left with."""
        step, own = self.step, self.simulation.state.vehicles[index : index + 1]
        self._replays.cut_short(index, self._done - 1, step + 1)
        self._guides.drop(index)
        self._replays.drop(index)
        if step == 0 and not self._handovers(index) and not self._done:
            self._starts_with_ai[index] = False
        intent = hands_off(own["intent"] if self._done else self._own_intent(np.zeros(1))[:, index])
        if self.is_ai_driving(index):
            intent["gear"] = own["engine"]["gear"]  # the AI shifts by itself
            self._replays.queue(Handover(step, index, False))
        else:
            own["source"] = ControlSource.TAKE
        self._inputs.setdefault(index, [(0, None)])
        self.set_input(index, intent)
        return intent

    def release(self, index: int) -> None:
        """To the AI if it has a path, or else to its keys. After a take there is nobody, and it coasts."""
        self.set_input(index, hands_off(self._inputs[index][-1][1]))
        if index in self.simulation.plans:
            self._replays.queue(Handover(self.step, index, True))
        elif self.shot.rigs[index].vehicle.controller.control_source != ControlSource.TAKE:
            self.set_input(index, None)

    def set_input(self, index: int, intent: NDArray[Any] | None) -> None:
        """One record of `sim.INTENT` within its limits, which holds from this step on."""
        inputs, step = self._inputs[index], self.step
        if inputs[-1][0] == step:
            inputs.pop()
        if not inputs or intent is None or inputs[-1][1] is None or inputs[-1][1].item() != intent.item():
            inputs.append((step, intent))

    def _own_intent(self, step_times: Floats) -> NDArray[Any]:
        return super()._intent(step_times)

    def _intent(self, step_times: Floats) -> NDArray[Any]:
        first, last = round(step_times[0] * self._rate), round(step_times[-1] * self._rate)
        if not (self._ahead_from <= first and first + len(step_times) <= self._ahead_from + len(self._ahead)):
            self._ahead_from = first
            times = np.arange(first, last + READ_AHEAD) / self._rate
            ahead = self.simulation.within_limits(self._own_intent(times), times)
            self._ahead = ahead[..., None].view(np.uint8)  # NumPy would copy records a member at a time
        # The simulator reads no row past the last step's, so their times do not matter.
        rows = self._ahead[first - self._ahead_from :][: len(step_times)].copy()
        for index, inputs in self._inputs.items():
            if inputs[-1][1] is not None:
                rows[:, index] = np.frombuffer(inputs[-1][1].tobytes(), np.uint8)
        return np.ndarray(rows.shape[:2], sim.INTENT, rows)

    def _handovers(self, index: int) -> list[Handover]:
        return [handover for handover in self._replays.handovers if handover.vehicle == index]

    def takes(self) -> dict[int, Take]:
        """Drives on to the next sample, and returns a take of each vehicle that has been taken."""
        if not self.finished:
            self.go_to(float(self._times[max(self._done - (self._times[self._done - 1] == self.seconds), 1)]))
        recording = sim.Recording.joined([*self._skipped_slices(), *self._slices])
        return {index: self._take_of(index, recording) for index in self._inputs}

    def _skipped_slices(self) -> list[sim.Recording]:
        """A checkpoint from the disk comes with no recording, so that is simulated once the drive is over."""
        if not self._skipped:
            return []
        if self._baked:
            return [rows_of(self._baked, slice(self._skipped))]
        earlier = LiveRun(self.shot, self._first_holder)
        earlier.seconds = float(self._times[self._skipped - 1])
        earlier.catch_up()
        return earlier._slices

    def _take_of(self, index: int, recording: sim.Recording) -> Take:
        end, vehicle = self.step + 1, self.shot.rigs[index].vehicle
        spans = [*self._inputs[index], (end, None)]
        parts = [
            intent.repeat(stop - start) if intent is not None else self._own_between(index, start, stop)
            for (start, intent), (stop, _) in itertools.pairwise(spans)
        ]
        inputs = concatenated([*parts, hands_off(concatenated(parts[-1:])[-1])])
        handovers = [handover.step for handover in self._handovers(index)]
        turns = [-1] * bool(self._starts_with_ai[index]) + handovers + [end]
        for start, stop in zip(turns[::2], turns[1::2], strict=False):
            samples = np.searchsorted(recording.times, np.arange(start + 1, stop) / self._rate - SAME_TIME)
            for name in sim.INTENT.names:
                inputs[name][start + 1 : stop] = recording.drive[name][:, index].take(samples, mode="clip")
        changes = np.flatnonzero(np.append(True, inputs[1:] != inputs[:-1]))
        return Take(
            seconds=float(recording.times[-1]),
            input_times=changes / self._rate,
            inputs=inputs[changes],
            times=recording.times,
            motion=motion_of(recording, self.simulation, index),
            start_position=list(vehicle.position),
            start_orientation=list(vehicle.orientation),
            starts_with_ai=bool(self._starts_with_ai[index]),
            handovers=[step / self._rate for step in handovers],
        )

    def _own_between(self, index: int, start: int, stop: int) -> NDArray[Any]:
        chunks = (np.arange(first, min(first + CHUNK, stop)) for first in range(start, stop, CHUNK))
        return concatenated([self._own_intent(steps / self._rate)[:, index].copy() for steps in chunks])
