"""Holds simulated vehicles to motion that is already keyed: a locked bake, or all before a re-bake's frame.

A guided vehicle is simulated like any other, and put back on its keys now and then. That rebuilds all the
state that keys do not hold, such as tyre slip or a driver's memory, so none of it has to be stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Quaternion
from numpy.typing import NDArray

from ... import sim
from ...sim.bodies.frames import inverse, multiplied
from ...sim.drivers.plan import starting_mark
from ...sim.records import Floats
from ...sim.vehicle.settings import ControlSource
from .kept_props import KeptProp, KeptProps, put_back

LOOSE_SECONDS = 1.0  # between corrections, while nothing depends on the vehicle being exactly in place
CLOSE_SECONDS = 1.0  # before its release, it is corrected at every sample
SLACK = 3.0  # m by which a driver's place on its plan may trail the vehicle
SPEED_GAIN = 20.0  # m/s that two vehicles could add to their closing speed between corrections


@dataclass(frozen=True)
class Guide:
    """One vehicle's keyed motion, at each of the bake's samples up to the one that releases it."""

    vehicle: int
    position: Floats  # (samples, 3) of the vehicle's origin, in world metres
    orientation: Floats  # (samples, 4)
    drive: dict[str, Floats]  # the keyed fields of `sim.DriveState`; empty without telemetry

    @property
    def release(self) -> int:
        return len(self.position) - 1


class Guides:
    def __init__(
        self,
        guides: Sequence[Guide],
        simulation: sim.Simulation,
        times: Floats,
        props: Sequence[KeptProp] = (),
    ) -> None:
        self._guides, self._simulation, self._times = list(guides), simulation, times
        self._props, self._corrected = KeptProps(props, times), 0
        # A script's vehicle takes no intent from outside, so it is keyed until its release.
        sources = simulation.state.vehicles["source"]
        self._scripted = {guide.vehicle for guide in guides if sources[guide.vehicle] == ControlSource.SCRIPT}
        sources[list(self._scripted)] = ControlSource.KEYS
        self.due = 0 if guides or props else len(times)  # the sample at which to call `correct` next

    def replay_intent(self, step_times: Floats, intent: NDArray[Any]) -> None:
        """Gives guided vehicles the intent that they were baked with, whatever their keys say now."""
        for guide in self._guides:
            times = self._times[: guide.release + 1]
            early = step_times < times[-1]
            before = np.searchsorted(times, step_times[early] + 1e-9) - 1
            for name in guide.drive.keys() & set(intent.dtype.names):
                keyed = guide.drive[name]
                smooth = intent.dtype[name].kind == "f"
                values = np.interp(step_times[early], times, keyed) if smooth else keyed[before]
                intent[name][early, guide.vehicle] = values

    def follow(self, recording: sim.Recording, first: int) -> None:
        """Takes each slice as it is simulated, from sample `first`, and gives it the keyed poses."""
        last = first + len(recording.times) - 1
        if last == self.due:
            for guide in self._guides:
                self._correct(guide, recording, last)
            self._props.correct(self._simulation, recording.props[-1], last, self._since_corrected(last))
            self._simulation.poses_changed()
        self._props.show(recording, first)
        for guide in self._guides:
            recording.position[:, guide.vehicle] = guide.position[first : last + 1]
            recording.orientation[:, guide.vehicle] = guide.orientation[first : last + 1]
        if last == self.due:
            released = self._scripted & {guide.vehicle for guide in self._guides if guide.release <= last}
            self._simulation.state.vehicles["source"][list(released)] = ControlSource.SCRIPT
            self._guides = [guide for guide in self._guides if guide.release > last]
            self._corrected = last
            self.due = min(self._next_due(last), self._props_due(len(self._times)))

    def drop(self, index: int) -> None:
        """Sets a vehicle free at once."""
        self._guides = [guide for guide in self._guides if guide.vehicle != index]
        self.due = self.due if self._guides else self._props_due(len(self._times))

    def place(self) -> list[int]:
        """How far they have come, for `resume`."""
        return [self._corrected, int(self.due)]

    def resume(self, place: list[int]) -> None:
        """Brings fresh ones to the place that the same shot's had. These times may run on further."""
        self._corrected, due = place
        self._guides = [guide for guide in self._guides if guide.release > self._corrected]
        self.due = due if self._guides else self._props_due(len(self._times))

    def _props_due(self, never: int) -> int:
        return self._props.due_after(self._corrected, never)

    def _since_corrected(self, sample: int) -> float:
        return float(self._times[sample] - self._times[self._corrected])

    def _correct(self, guide: Guide, recording: sim.Recording, sample: int) -> None:
        index, state = guide.vehicle, self._simulation.state
        centre = self._simulation.vehicles[index].body.centre_of_mass
        wanted, reached = guide.orientation[sample], recording.orientation[-1, index]
        shift = guide.position[sample] + _rotated(wanted, centre)
        shift -= recording.position[-1, index] + _rotated(reached, centre)
        turn = multiplied(wanted, inverse(reached))
        put_back(state.bodies, index, shift, turn, self._since_corrected(sample))
        if "steer_angle" in guide.drive:
            gap = guide.drive["steer_angle"][sample] - recording.drive["steer_angle"][-1, index]
            state.vehicles["eased_angle"][index] += gap
        for owner, counter in ((state.vehicles, "impacts"), (state.vehicles["engine"], "shifts")):
            if counter in guide.drive:  # or a count that differs would read as an event
                owner[counter][index] = guide.drive[counter][sample]
        if index in self._simulation.plans:
            self._bring_driver_along(guide, sample)

    def _bring_driver_along(self, guide: Guide, sample: int) -> None:
        """The kept motion may be of another path, with other stops, than the AI has now."""
        drivers: Any = self._simulation.model.drivers
        own: Any = self._simulation.state.drivers[guide.vehicle]
        driver = drivers.models[guide.vehicle]
        marks = drivers.marks[driver["first_mark"] : driver["end_mark"]]
        mark = marks[own["mark"]]
        own["lost_time"] = own["urge"] = 0
        if own["along"] > mark["length"] + driver["length"]:  # only a stop holds its mark back
            own["waited"] = np.finfo(np.float64).max
        if sample == guide.release and np.hypot(own["along"], own["error"]) > mark["off_road"] + SLACK:
            nose = _rotated(guide.orientation[sample], (0, -1, 0))
            own["mark"], own["joining"] = starting_mark(marks, guide.position[sample], nose, driver["length"])
            own["waited"] = 0

    def _next_due(self, sample: int) -> int:
        if not self._guides:
            return len(self._times)
        now, release = self._times[sample], min(guide.release for guide in self._guides)
        wait = min(LOOSE_SECONDS, self._times[release] - CLOSE_SECONDS - now, self._time_to_touch())
        return int(np.clip(np.searchsorted(self._times, now + wait), sample + 1, release))

    def _time_to_touch(self) -> float:
        """The least time in which a guided vehicle could reach one that is free."""
        bodies, radii = self._simulation.state.bodies, self._simulation.model.bodies["radius"]
        guided = np.zeros(len(bodies), bool)
        guided[[guide.vehicle for guide in self._guides]] = True
        position, speed = bodies["position"], np.linalg.norm(bodies["velocity"], axis=1)
        gaps = np.linalg.norm(position[guided, None] - position[~guided], axis=2)
        gaps -= radii[guided, None] + radii[~guided]
        return float((gaps / (speed[guided, None] + speed[~guided] + SPEED_GAIN)).min(initial=np.inf))


def _rotated(orientation: Floats, vector: Any) -> Floats:
    """`frames.rotated` takes ten times as long for one vector, and a correction may come at every sample."""
    return np.array(Quaternion(orientation.tolist()).to_matrix(), np.float64) @ np.array(vector)
