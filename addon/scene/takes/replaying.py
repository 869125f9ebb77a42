"""How a bake plays takes.

A take's input drives its vehicle. While that gives the take's own motion, nothing interferes, so an unchanged
scene repeats the drive bit for bit. From the moment that it strays, the vehicle is held to the take's motion.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from mathutils import Quaternion
from numpy.typing import NDArray

from ... import sim
from ...sim.bodies.frames import multiplied
from ...sim.drivers.plan import starting_mark
from ...sim.records import Floats
from ...sim.vectors import axes_of
from ...sim.vehicle.settings import ControlSource
from ..bake.guiding import LOOSE_SECONDS, Guide, Guides
from .take import POSE, SAME_TIME, Take, columns

ON_TRACK = 1e-6  # m, or units of a quaternion
BETWEEN_SAMPLES = 0.01  # likewise, where the take has no sample and a bump may hide


class Handover(NamedTuple):
    step: int
    vehicle: int
    to_ai: bool


class _Resampled:
    """A take's motion at a bake's times, as far as it reaches, moved along with the vehicle's root."""

    def __init__(self, take: Take, vehicle: sim.Vehicle, times: Floats) -> None:
        self._motion = motion = take.motion
        times = times[: np.searchsorted(times, take.times[-1] + SAME_TIME)]
        self._before = np.searchsorted(take.times, times + SAME_TIME) - 1
        self._after = np.minimum(self._before + 1, len(take.times) - 1)
        late = times - take.times[self._before]
        between = late > SAME_TIME
        recoveries = motion["vehicle.drive.recoveries"]
        glides = between & (recoveries[self._before] == recoveries[self._after])
        self._shares = (
            glides * late / np.maximum(take.times[self._after] - take.times[self._before], SAME_TIME)
        )
        position, orientation = (self.values(name, slice(None)) for name in POSE)
        self.position, self.orientation = carried(position, orientation, take, vehicle)
        # A straight line between two samples misses the motion by less than the motion bends there.
        poses = np.pad(np.hstack([motion[name] for name in POSE]), ((1, 1), (0, 0)), "edge")
        bends = np.abs(np.diff(poses, 2, axis=0)).max(axis=1)
        self._slack = ON_TRACK + between * (BETWEEN_SAMPLES + bends[self._before] + bends[self._after])

    def values(self, name: str, rows: slice) -> NDArray[Any]:
        stored = self._motion[name]
        before = stored[self._before[rows]]
        if stored.dtype.kind != "f":
            return before
        return before + ((stored[self._after[rows]] - before).T * self._shares[rows]).T

    def matches(self, recording: sim.Recording, index: int, rows: slice) -> bool:
        errors = np.hstack(
            (
                recording.position[:, index] - self.position[rows],
                recording.orientation[:, index] - self.orientation[rows],
            )
        )
        return bool((np.abs(errors) <= self._slack[rows, None]).all())

    def lay_over(self, own: dict[str, NDArray[Any]], rows: slice) -> None:
        for name, values in own.items():
            if name in self._motion and self._motion[name].shape[1:] == values.shape[1:]:
                values[:] = self.values(name, rows)
        own[POSE[0]][:], own[POSE[1]][:] = self.position[rows], self.orientation[rows]


def carried(position: Floats, orientation: Floats, take: Take, vehicle: sim.Vehicle) -> tuple[Floats, Floats]:
    if [*vehicle.position, *vehicle.orientation] != [*take.start_position, *take.start_orientation]:
        turn = Quaternion(vehicle.orientation).normalized() @ Quaternion(take.start_orientation).inverted()
        w, x, y, z = turn.normalized()
        position = (position - take.start_position) @ np.array(axes_of((w, x, y, z))) + vehicle.position
        orientation = multiplied((w, x, y, z), orientation)
    return position, orientation / np.linalg.norm(orientation, axis=1, keepdims=True)


def farthest_from(take: Take, vehicle: sim.Vehicle, times: Floats, position: Floats) -> float:
    driven = _Resampled(take, vehicle, times).position
    return float(np.linalg.norm(position[: len(driven)] - driven, axis=1).max())


class Replays(Guides):
    def __init__(self, rigs: Sequence[Any], simulation: sim.Simulation, times: Floats) -> None:
        self.strayed: set[int] = set()  # the vehicles that are held to their takes
        self.handovers: list[Handover] = []  # in order
        self._handed_over = 0
        self._motions: dict[int, _Resampled] = {}
        self._takes = {index: rig.take for index, rig in enumerate(rigs) if rig.take}
        guides = []
        for index, take in self._takes.items():
            rig = rigs[index]
            if index in simulation.plans:
                self.handovers += [
                    Handover(
                        round(at * simulation.solver.step_rate), index, take.starts_with_ai == bool(n % 2)
                    )
                    for n, at in enumerate(take.handovers)
                ]
            if rig.holds_take:
                motion = self._motions[index] = _Resampled(take, rig.vehicle, times)
                steering = {"steer_angle": motion.values("vehicle.drive.steer_angle", slice(None))}
                guides.append(Guide(index, motion.position, motion.orientation, steering))
        self.handovers.sort(key=lambda handover: handover.step)
        super().__init__(guides, simulation, times)

    def replay_intent(self, step_times: Floats, intent: NDArray[Any]) -> None:
        for index, take in self._takes.items():
            intent[:, index] = take.intent_at(step_times)

    def simulate(self, times: Floats, drive: Callable[[Floats], sim.Recording]) -> sim.Recording:
        """`drive(times)`, with a pause for each handover on the way."""
        rate, done = self._simulation.solver.step_rate, []
        for handover in self.handovers[self._handed_over :]:
            early = int(np.searchsorted(np.round(times * rate, 6), handover.step, "right"))
            if early == len(times):
                break
            if early:
                done.append(drive(times[:early]))
            times = times[early:]
            drive(np.array([handover.step / rate]))
            _hand_over(self._simulation, handover)
            self._handed_over += 1
        return sim.Recording.joined([*done, drive(times)])

    def follow(self, recording: sim.Recording, first: int) -> None:
        last = first + len(recording.times) - 1
        rows = slice(first, last + 1)
        for guide in self._guides:
            index, motion = guide.vehicle, self._motions[guide.vehicle]
            if index not in self.strayed and motion.matches(recording, index, rows):
                continue
            self.strayed.add(index)
            if last == self.due:
                self._correct(guide, recording, last)
                self._match_wheels(index, recording, motion.values("wheel.spin", rows)[-1])
                self._simulation.poses_changed()
            motion.lay_over(columns(recording, self._simulation, index), rows)
        if last == self.due:
            self._guides = [guide for guide in self._guides if guide.release > last]
            self._corrected, self.due = last, self._next_due(last)

    def cut_short(self, index: int, sample: int, step: int) -> None:
        """Ends a vehicle's take at this sample and step, or at once if they have passed."""
        later = self.handovers[self._handed_over :]
        self.handovers[self._handed_over :] = [h for h in later if h.vehicle != index or h.step < step]
        cut = slice(sample + 1)
        self._guides = [
            replace(guide, position=guide.position[cut], orientation=guide.orientation[cut])
            if guide.vehicle == index
            else guide
            for guide in self._guides
        ]
        self.due = min([self.due, *(guide.release for guide in self._guides)])

    def queue(self, handover: Handover) -> None:
        """Adds one for the present step."""
        self.handovers.append(handover)
        self.handovers.sort(key=lambda each: each.step)

    def place(self) -> list[int]:
        return [*super().place(), self._handed_over, *self.strayed]

    def resume(self, place: list[int]) -> None:
        super().resume(place[:2])
        self._handed_over, self.strayed = place[2], set(place[3:])

    def _match_wheels(self, index: int, recording: sim.Recording, angles: Floats) -> None:
        """So that they turn on from the take's angles when it ends."""
        own, numbers = recording.wheels_of(index), self._simulation.model.wheels["number"]
        if len(angles) == own.stop - own.start:  # unless a wheel has come or gone since
            gaps = angles - recording.spin[-1, own]
            self._simulation.state.wheels["angle"][own] += gaps[numbers[own] - own.start]

    def _next_due(self, sample: int) -> int:
        if not self._guides or any(guide.vehicle in self.strayed for guide in self._guides):
            return super()._next_due(sample)
        due = int(np.searchsorted(self._times, self._times[sample] + LOOSE_SECONDS))
        return min(due, *(guide.release for guide in self._guides))


def _hand_over(simulation: sim.Simulation, handover: Handover) -> None:
    """The AI starts afresh, from the nearest point of its line that leads the way the vehicle faces."""
    index, state = handover.vehicle, simulation.state
    state.vehicles["source"][index] = ControlSource.AI if handover.to_ai else ControlSource.TAKE
    state.drivers[index] = np.zeros((), state.drivers.dtype)
    drivers: Any = simulation.model.drivers
    driver, own, body = (
        drivers.models[index],
        state.drivers[index : index + 1],
        state.bodies[index : index + 1],
    )
    marks = drivers.marks[driver["first_mark"] : driver["end_mark"]]
    own["mark"], own["joining"] = starting_mark(
        marks, body["position"][0], -body["axes"][0, 1], driver["length"]
    )
    own["obstacle"] = own["limit"] = np.inf
