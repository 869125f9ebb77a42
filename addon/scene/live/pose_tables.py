"""A vehicle's channels for one instant, from a matrix and tables that `part_channels` fills once.

Calling that for each vehicle and displayed frame would cost many times the physics. Channels are linear in
the recording but for the tilt of a beam and the steer of a fork, and each of those adds a curve of its own.
"""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.records import Floats
from ...sim.vehicle.link_assembly import beams_of
from ..bake.motion import part_channels, set_rotation_modes
from ..bake.reading import Shot
from ..keyframes import Channel

NUDGE = 1e-6
KNOTS = 257
MOST_STEER = 1.5  # rad
OWN_INPUTS = 8  # of a vehicle, ahead of those of its wheels: position, orientation and steering angle

Slot = tuple[bpy.types.Object, str, int]  # an object, a data path and an index


class AllRows:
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
    yield from recording.position.transpose(2, 0, 1)
    yield from recording.orientation.transpose(2, 0, 1)
    yield from (recording.drive["steer_angle"], recording.travel, recording.steer, recording.spin)


def last_inputs(recording: sim.Recording) -> Floats:
    return np.concatenate([view[-1] for view in _inputs(recording)])


def flattened(parts: Iterable[tuple[bpy.types.Object, list[Channel]]]) -> tuple[list[Slot], Floats]:
    channels = [(part, channel) for part, own in parts for channel in own]
    return [(part, c.path, c.array_index) for part, c in channels], np.array([c.values for _, c in channels])


class _Bend(NamedTuple):
    weights: Floats  # of the vehicle's inputs, in the one number that the curve is of
    reach: float  # that number stays within this of 0


def _bends(vehicle: sim.Vehicle) -> Iterator[_Bend]:
    count = len(vehicle.wheels)
    each = np.eye(OWN_INPUTS + 3 * count)[OWN_INPUTS:]  # travels, then steers, then spins
    for left, right in beams_of(vehicle):
        yield _Bend(each[left] - each[right], vehicle.wheels[left].hub[0] - vehicle.wheels[right].hub[0])
    if vehicle.controller.form == sim.Form.TWO_WHEELER:
        yield from (_Bend(weights, MOST_STEER) for weights in each[count : 2 * count])


class PoseTable:
    def __init__(self, shot: Shot, sample: sim.Recording, index: int) -> None:
        wheels = range(sample.spin.shape[1])[sample.wheels_of(index)]
        own = [(n, index) for n in range(OWN_INPUTS)]
        own += [(n, wheel) for n in range(OWN_INPUTS, OWN_INPUTS + 3) for wheel in wheels]
        starts = np.cumsum([0, *(view.shape[1] for view in _inputs(sample))])
        self._columns = np.array([starts[n] + column for n, column in own])
        self._bends = list(_bends(shot.rigs[index].vehicle))

        sweeps = [np.outer(np.linspace(-r, r, KNOTS), w / (w @ w)) for w, r in self._bends]
        given = np.vstack((np.zeros(len(own)), NUDGE * np.eye(len(own)), *sweeps))
        probes = rows_of(sample, np.full(len(given), -1))
        views = list(_inputs(probes))
        for (n, column), values in zip(own, given.T, strict=True):
            views[n][:, column] = values
        set_rotation_modes(shot.rigs[index].root)
        self.slots, found = flattened(part_channels(shot, probes, index, AllRows))
        self._offset, self._matrix = found[:, 0], (found[:, 1 : len(own) + 1] - found[:, :1]) / NUDGE
        left_over = found.T - given @ self._matrix.T - self._offset
        self._curves = left_over[len(own) + 1 :].reshape(len(sweeps), KNOTS, len(self.slots))
        self._slopes = np.diff(self._curves, axis=1, append=self._curves[:, -1:])

    def values(self, inputs: Floats) -> Floats:
        """One for each of `slots`, given `last_inputs`."""
        own = inputs[self._columns]
        values = self._matrix @ own + self._offset
        for number, (weights, reach) in enumerate(self._bends):
            place = (min(max(float(weights @ own) / reach, -1.0), 1.0) + 1) / 2 * (KNOTS - 1)
            knot = int(place)
            values += self._curves[number, knot] + (place - knot) * self._slopes[number, knot]
        return values
