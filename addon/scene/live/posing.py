"""Shows one instant of a live drive on the scene's objects, and puts them back afterwards."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.records import Floats
from ..bake import evaluation
from ..bake.motion import part_channels
from ..bake.reading import Shot
from ..effects import light_state
from ..keyframes import Channel
from ..vehicles import settings_of

LAMP_INPUTS = ("brake", "throttle", "speed", "gear", "reversing", "drifting")  # what the lights' drivers read
NUDGE = 1e-3

Parts = Iterable[tuple[bpy.types.Object, list[Channel]]]
Slot = tuple[bpy.types.Object, str, int]  # an object, a data path and an index


class _Unchanged:
    """The `Rows` of `part_channels` that are all of a recording's."""

    @staticmethod
    def held(samples: NDArray[Any]) -> NDArray[Any]:
        return samples

    moving = held


def rows_of(recording: sim.Recording, rows: Any) -> sim.Recording:
    members = {member.name: getattr(recording, member.name) for member in fields(recording)}
    return replace(recording, **{n: v[rows] for n, v in members.items() if isinstance(v, np.ndarray)})


def _inputs(recording: sim.Recording) -> Iterator[Floats]:
    """Views of all that poses follow from, each (samples, vehicles or wheels)."""
    yield from np.moveaxis(recording.position, 2, 0)
    yield from np.moveaxis(recording.orientation, 2, 0)
    yield from (recording.drive["steer_angle"], recording.travel, recording.steer, recording.spin)


def _flat(parts: Parts) -> tuple[list[Slot], Floats]:
    channels = [(part, channel) for part, own in parts for channel in own]
    return [(part, c.path, c.array_index) for part, c in channels], np.array([c.values for _, c in channels])


class _Linear:
    """One vehicle's channels as a matrix, found by nudging each input of `part_channels` once.

    Calling that for each vehicle and frame would cost several times the physics. Beams and forks are not
    linear, which `fits` tells.
    """

    def __init__(self, shot: Shot, sample: sim.Recording, index: int) -> None:
        wheels = range(*sample.wheels_of(index).indices(sample.spin.shape[1]))
        own = [(n, index) for n in range(8)] + [(n, wheel) for n in (8, 9, 10) for wheel in wheels]
        starts = np.cumsum([0, *(view.shape[1] for view in _inputs(sample))])
        self.columns = np.array([starts[n] + column for n, column in own])
        # The instant itself, then one for each nudge, then one far from it.
        probes = rows_of(sample, np.full(len(own) + 2, -1))
        nudges = np.vstack((np.zeros(len(own)), NUDGE * np.eye(len(own)), 0.2 * np.sin(np.arange(len(own)))))
        views = list(_inputs(probes))
        for (n, column), nudge in zip(own, nudges.T, strict=True):
            views[n][:, column] += nudge
        self.slots, values = _flat(part_channels(shot, probes, index, _Unchanged))
        self.matrix = (values[:, 1:-1] - values[:, :1]) / NUDGE
        self.offset = values[:, 0] - self.matrix @ np.hstack(views)[0, self.columns]
        self.fits = np.allclose(values[:, 0] + self.matrix @ nudges[-1], values[:, -1], rtol=0, atol=1e-6)


class Poser:
    def __init__(self, shot: Shot, sample: sim.Recording) -> None:
        self._shot, scene = shot, shot.scene
        self._vehicles = [_Linear(shot, sample, index) for index in range(len(shot.rigs))]
        self._slots = [slot for vehicle in self._vehicles for slot in vehicle.slots]
        self._before = [getattr(part, path)[index] for part, path, index in self._slots]
        self._shown = np.full(len(self._slots), np.nan)
        lit = [(n, rig.root) for n, rig in enumerate(shot.rigs) if light_state.NAME in rig.root]
        self._lamps = [(n, settings_of(root).chassis) for n, root in lit]
        self._lamps_before = [(c, name, c[name]) for _, c in self._lamps for name in LAMP_INPUTS if name in c]
        # Changing the frame evaluates the whole scene, so that is only done for scenery that moves.
        self._follows_frames = evaluation.stage_may_move(scene)
        self._frame_before, self._frame = (scene.frame_current, scene.frame_subframe), math.inf

    def show(self, sample: sim.Recording, frame: float) -> None:
        if self._follows_frames and math.floor(frame) != self._frame:
            self._frame, self._shown[:] = math.floor(frame), np.nan  # which plays the last bake's keys too
            evaluation.go_to_frame(self._shot.scene, self._frame)
        inputs = np.concatenate([view[-1] for view in _inputs(sample)])
        values = np.concatenate(
            [
                vehicle.matrix @ inputs[vehicle.columns] + vehicle.offset
                if vehicle.fits
                else _flat(part_channels(self._shot, sample, index, _Unchanged))[1][:, -1]
                for index, vehicle in enumerate(self._vehicles)
            ]
        )
        changed = np.flatnonzero(values != self._shown)
        for number, value in zip(changed.tolist(), values[changed].tolist(), strict=True):
            part, path, index = self._slots[number]
            getattr(part, path)[index] = value
        self._shown = values
        for index, chassis in self._lamps:
            drive = sample.drive[-1, index]
            for name in LAMP_INPUTS:
                chassis[name] = drive[name].item()
            chassis.update_tag(refresh={"OBJECT"})  # a custom property tells no driver of its change

    def restore(self) -> None:
        if self._follows_frames:
            self._shot.scene.frame_set(self._frame_before[0], subframe=self._frame_before[1])
        for (part, path, index), value in zip(self._slots, self._before, strict=True):
            getattr(part, path)[index] = value
        for chassis, name, value in self._lamps_before:
            chassis[name] = value
