"""The vehicles' channels for one instant, from a matrix and tables that `part_channels` fills once.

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
from ..bake.motion import part_channels
from ..bake.reading import Shot
from ..keyframes import Channel

NUDGE = 1e-6
KNOTS = 257
STRAIGHT = 1e-7  # a channel that strays less from the matrix needs no curve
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


class _Table(NamedTuple):
    """One vehicle's channels."""

    slots: list[Slot]
    columns: NDArray[np.int64]  # its own among all of `_inputs`, end to end
    offset: Floats
    matrix: Floats  # (slots, columns)
    bends: list[_Bend]
    curves: Floats  # (bends, KNOTS, slots)


def _table(shot: Shot, sample: sim.Recording, index: int) -> _Table:
    wheels = range(sample.spin.shape[1])[sample.wheels_of(index)]
    own = [(n, index) for n in range(OWN_INPUTS)]
    own += [(n, wheel) for n in range(OWN_INPUTS, OWN_INPUTS + 3) for wheel in wheels]
    starts = np.cumsum([0, *(view.shape[1] for view in _inputs(sample))])
    bends = list(_bends(shot.rigs[index].vehicle))

    sweeps = [np.outer(np.linspace(-r, r, KNOTS), w / (w @ w)) for w, r in bends]
    given = np.vstack((np.zeros(len(own)), NUDGE * np.eye(len(own)), *sweeps))
    probes = rows_of(sample, np.full(len(given), -1))
    views = list(_inputs(probes))
    for (n, column), values in zip(own, given.T, strict=True):
        views[n][:, column] = values
    slots, found = flattened(part_channels(shot, probes, index, AllRows))
    offset, matrix = found[:, 0], (found[:, 1 : len(own) + 1] - found[:, :1]) / NUDGE
    curves = (found.T - given @ matrix.T - offset)[len(own) + 1 :].reshape(len(bends), KNOTS, len(slots))
    return _Table(slots, np.array([starts[n] + column for n, column in own]), offset, matrix, bends, curves)


class PoseTable:
    """All vehicles as one sparse matrix, so that a frame takes the same few calls however many there are.

    Its rows are the slots, and then one for each curve, which gives the place on it in knots.
    """

    def __init__(self, shot: Shot, sample: sim.Recording) -> None:
        tables = [_table(shot, sample, index) for index in range(len(shot.rigs))]
        self.slots = [slot for table in tables for slot in table.slots]
        self.vehicles = [index for index, table in enumerate(tables) for _ in table.slots]  # of each slot
        terms: list[tuple[int, int, float]] = []
        bent, curves, first = list[int](), list[Floats](), 0
        for table in tables:
            terms += [(first + r, table.columns[c], table.matrix[r, c]) for r, c in np.argwhere(table.matrix)]
            for (weights, reach), own in zip(table.bends, table.curves, strict=True):
                for slot in np.flatnonzero(np.abs(own).max(axis=0) > STRAIGHT):
                    row, gains = len(self.slots) + len(curves), weights / reach * (KNOTS - 1) / 2
                    terms += [(row, table.columns[c], gains[c]) for c in np.flatnonzero(weights)]
                    bent.append(first + slot)
                    curves.append(own[:, slot])
            first += len(table.slots)
        self._rows, self._columns, self._weights = map(np.array, zip(*terms, strict=True))
        middles = np.full(len(curves), (KNOTS - 1) / 2)
        self._offset = np.concatenate([*(table.offset for table in tables), middles])
        self._bent, self._curves = np.array(bent, int), np.ravel(curves)
        self._starts = KNOTS * np.arange(len(curves))

    def values(self, sample: sim.Recording) -> Floats:
        """One for each of `slots`, at the last of the samples."""
        inputs, count = np.concatenate([view[-1] for view in _inputs(sample)]), len(self.slots)
        sums = self._offset + np.bincount(
            self._rows, self._weights * inputs[self._columns], len(self._offset)
        )
        if not len(self._bent):
            return sums
        places = self._starts + sums[count:].clip(0, KNOTS - 1.001)
        knots = places.astype(int)
        before = self._curves[knots]
        added = before + (places - knots) * (self._curves[knots + 1] - before)
        return sums[:count] + np.bincount(self._bent, added, count)
