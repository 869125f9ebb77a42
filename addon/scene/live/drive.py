"""One live drive: who holds the controls, what the viewport shows, and the takes that it leaves."""

import math
from dataclasses import replace
from numbers import Real
from typing import Any

import bpy
import numpy as np

from ... import sim
from ...sim import SkidpadError
from ...sim.handle import checked_intent
from ...sim.records import as_settings, row
from .. import keyframes
from ..bake import parts, reading
from ..cameras.live import LiveCameras
from ..effects import light_state
from ..takes import playing, stored
from ..takes.take import SAME_TIME
from ..vehicles import require_root, root_of, settings_of
from . import under_way
from .posing import Poser
from .run import LiveRun


def can_be_driven(root: bpy.types.Object) -> bool:
    return not parts.is_locked(root) and settings_of(root).controller.form != "TRAILER"


def first_holder(context: Any) -> bpy.types.Object | None:
    """One that asks for the controls; then the active vehicle; then one that the AI does not drive."""
    active = root_of(context.object)

    def claim(root: bpy.types.Object) -> tuple[bool, bool, bool]:
        own = settings_of(root)
        return own.drive.takes_controls, root == active, own.controller.control_source != "AI"

    roots = reading.roots_to_bake(context)
    drivable = [root for root in roots if (root == active and parts.is_locked(root)) or can_be_driven(root)]
    return max(drivable or roots, key=claim, default=None)


def _require_drivable(root: bpy.types.Object) -> None:
    parts.require_unlocked(root)
    keyframes.require_writable(root)
    if not can_be_driven(root):
        raise SkidpadError(f"{root.name} is a trailer; drive the vehicle that tows it")


class LiveDrive:
    def __init__(
        self, context: Any, root: bpy.types.Object | None, from_frame: float | None, wait: bool = True
    ) -> None:
        """Without `wait`, a punch-in is left behind its frame, for `catch_up` to bring it there."""
        if under_way:
            raise SkidpadError("A drive is under way; stop it first")
        root = root or first_holder(context)
        if root is None:
            raise SkidpadError(reading.why_nothing_to_bake(context.scene))
        _require_drivable(root)
        self.shot = shot = reading.read_shot(context, driven=root if from_frame is None else None)
        self.watched = reading.index_in(shot, root)  # the vehicle that has the controls, or had them last
        self._run = run = LiveRun(shot, self.watched)
        if from_frame is not None:
            if not shot.timing.start <= from_frame < math.inf:
                raise SkidpadError(f"Frame {from_frame:g} is before the drive starts, at {shot.timing.start}")
            run.punch_in(float(shot.timing.seconds_at(np.array([from_frame], np.float64))[0]))
        self._holding = False
        self._cameras: dict[int, LiveCameras] = {}
        self._lights: dict[int, list[tuple[float, str]]] = {}
        self._lights_before: dict[int, str] = {}
        self._poser: Poser | None = None
        self.is_behind = from_frame is not None  # it then has no holder, cameras or sample yet
        if not self.is_behind:
            self._start()
        elif wait:
            self.catch_up()
        under_way.append(self)

    def catch_up(self, patience: float = math.inf) -> None:
        """Simulates towards the frame of a punch-in, for about so many seconds on the clock."""
        if self.is_behind and self._run.catch_up(patience):
            self.is_behind = False
            self._start()

    def _start(self) -> None:
        self.take_controls(self.shot.rigs[self.watched].root)
        self.sample = self._run.go_to(self.time)  # its last row is the present instant

    @property
    def simulation(self) -> sim.Simulation:
        """For reading only: stepping it would spoil the take."""
        return self._run.simulation

    @property
    def time(self) -> float:
        return self._run.seconds

    @property
    def frame(self) -> float:
        return float(self.shot.timing.frames_at(np.array([self.time]))[0])

    @property
    def caught_up(self) -> float:
        """The share of the way to the frame of a punch-in."""
        return min(self.simulation.time / self.time, 1.0) if self.time else 1.0

    @property
    def is_full(self) -> bool:
        """Whether the take has reached its greatest length."""
        return self._run.finished

    @property
    def holder(self) -> bpy.types.Object | None:
        return self.shot.rigs[self.watched].root if self._holding else None

    @property
    def cameras(self) -> LiveCameras:
        return self._cameras[self.watched]

    def top_speed(self) -> float:
        """Of the watched vehicle, so far."""
        return self._run.top_speed(self.watched)

    def take_controls(self, vehicle: bpy.types.Object) -> None:
        root = require_root(vehicle)
        index = reading.index_in(self.shot, root)
        _require_drivable(root)
        self.release_controls()
        self.intent = as_settings(sim.Intent, self._run.take(index)[0])  # what the user asks for
        self.watched, self._holding = index, True
        if index not in self._cameras:
            take = self.shot.rigs[index].take
            self._cameras[index] = LiveCameras(root, self.simulation, index, take.cameras if take else "")
            self._lights[index] = [each for each in (take.lights if take else ()) if each[0] < self.time]

    def release_controls(self) -> None:
        """The vehicle goes to the AI if it has a path, or else to its keys, or coasts."""
        self.catch_up()
        if self._holding:
            self._run.release(self.watched)
        self._holding = False

    def next_vehicle(self) -> bpy.types.Object:
        rigs = self.shot.rigs
        turns = rigs[self.watched + 1 :] + rigs[: self.watched + 1]
        return next(rig.root for rig in turns if can_be_driven(rig.root))

    def set_intent(self, **values: Any) -> None:
        """The whole intent of the vehicle that holds the controls. What is left out is neutral."""
        if not self._holding:
            raise SkidpadError("No vehicle holds the controls; take them first")
        self.ask(checked_intent(values, self.holder.name))

    def ask(self, intent: sim.Intent) -> None:
        """Unlike `set_intent`, it checks nothing."""
        if self._holding and intent != self.intent:
            self.intent = intent
            self._run.set_input(self.watched, np.array([row(sim.Intent, intent)], sim.INTENT))

    def cycle_lights(self) -> None:
        root, lights = self.shot.rigs[self.watched].root, self._lights[self.watched]
        if not lights:  # the state to go back to, keyed just before so that earlier keys stay
            lights.append((max(self.time - 2 / self.shot.timing.fps, 0.0), light_state.get(root, self.frame)))
        states = light_state.STATES
        lights.append((self.time + SAME_TIME, states[(states.index(lights[-1][1]) + 1) % len(states)]))

    def advance(self, seconds: float) -> None:
        """However the time is cut up, the simulator takes the same steps."""
        if isinstance(seconds, bool) or not isinstance(seconds, Real) or not 0 <= seconds < math.inf:
            raise SkidpadError(f"seconds must be a number from 0 up, not {seconds!r}")
        self._require_under_way()
        self.sample = self._run.go_to(self.time + float(seconds))

    def show(self, exact: bool = True) -> None:
        """Poses the objects as they are in this instant, or else to within a pixel. No key changes."""
        self._require_under_way()
        self._poser = self._poser or Poser(self.shot, self.sample)
        self._poser.show(self.sample, None if exact else self.cameras)
        for index, lights in self._lights.items():
            root = self.shot.rigs[index].root
            if lights and light_state.get(root) != lights[-1][1]:
                self._lights_before.setdefault(index, light_state.get(root))
                light_state.put(root, lights[-1][1])

    def abandon(self) -> None:
        """Ends the drive, and leaves the scene as it found it."""
        if self not in under_way:
            return
        under_way.clear()
        for index, state in self._lights_before.items():
            light_state.put(self.shot.rigs[index].root, state)
        if self._poser:
            self._poser.restore()

    def keep(self) -> dict[bpy.types.Object, str]:
        """Ends the drive, and has each vehicle that was driven play its new take. Returns their names."""
        self._require_under_way()
        try:
            self.catch_up()
            takes = self._run.takes()
        finally:
            self.abandon()
        names = {}
        for index, take in takes.items():
            root = self.shot.rigs[index].root
            number = stored.add(
                root, replace(take, lights=self._lights[index], cameras=self._cameras[index].log())
            )
            playing.play(root, number, self.shot.scene)
            names[root] = stored.entries(root)[number].name
        return names

    def _require_under_way(self) -> None:
        if self not in under_way:
            raise SkidpadError("That drive has ended")
