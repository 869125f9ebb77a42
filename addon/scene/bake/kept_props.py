"""Holds simulated props to motion that is already keyed, as `guiding` does vehicles.

They keep their mass, so whatever meets them feels the same blow as in the bake that keyed them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.bodies.frames import Frame, inverse, multiplied, placed
from ...sim.bodies.sleeping import wake
from ...sim.records import Floats

ON_KEYS = 2e-3  # m, and half as many radians; a prop no farther off is left alone, as it may have no keys
LOOSE_SECONDS = 0.25  # between corrections while no kept prop moves


class KeptProp(NamedTuple):
    number: int  # among the props
    poses: Floats  # (samples, 7) in world metres, up to the sample that releases it


class KeptProps:
    """Changes nothing of its own, so a checkpoint can share it."""

    def __init__(self, kept: Sequence[KeptProp], times: Floats) -> None:
        self._numbers = np.array([prop.number for prop in kept], np.int64)
        self._releases = np.array([len(prop.poses) - 1 for prop in kept], np.int64)
        self._poses = np.zeros((self._releases.max(initial=0) + 1, len(kept), 7))
        for column, prop in enumerate(kept):
            self._poses[:, column] = prop.poses[-1]
            self._poses[: len(prop.poses), column] = prop.poses
        due = np.append(False, np.diff(self._poses, axis=0).any(axis=(1, 2)))
        due[1:] |= np.diff(times[: len(self._poses)] // LOOSE_SECONDS) > 0
        due[self._releases] = True
        self._due: NDArray[np.int64] = np.flatnonzero(due)

    def due_after(self, sample: int, never: int) -> int:
        """The next sample at which a slice has to end."""
        later = self._due[np.searchsorted(self._due, sample, "right") :]
        return int(later[0]) if len(later) else never

    def correct(self, simulation: sim.Simulation, poses: Floats, sample: int, elapsed: float) -> None:
        """Puts them back on their keys. `poses` are those that all props have reached at this sample."""
        columns = np.flatnonzero(self._releases >= sample)
        if not len(columns):
            return
        reached, wanted = poses[self._numbers[columns]], self._poses[sample, columns]
        turn = multiplied(wanted[:, 3:], inverse(reached[:, 3:]))
        off = np.abs(np.c_[wanted[:, :3] - reached[:, :3], 2 * turn[:, 1:]]).max(axis=1) > ON_KEYS
        if not off.any():
            return
        state, numbers = simulation.state, self._numbers[columns[off]]
        centres = Frame([simulation.prop_table.forms[number].frame.position for number in numbers])
        here, there = (placed(Frame(at[off, :3], at[off, 3:]), centres).position for at in (reached, wanted))
        rows = len(simulation.vehicles) + numbers
        for row in rows[state.bodies["asleep"][rows]]:
            wake(state.bodies.view(np.recarray), state.awake, row)
        put_back(state.bodies, rows, there - here, turn[off], elapsed)

    def show(self, recording: sim.Recording, first: int) -> None:
        """Gives a slice that starts at sample `first` the keyed poses."""
        end = first + len(recording.times)
        if len(columns := np.flatnonzero(self._releases >= end - 1)):
            recording.props[:, self._numbers[columns]] = self._poses[first:end, columns]


def put_back(bodies: Any, rows: Any, shift: Floats, turn: Floats, elapsed: float) -> None:
    """Moves bodies by their error, which has grown for `elapsed` seconds.

    A sample may fall between steps, so they move by the error and not to the pose.
    """
    bodies["position"][rows] += shift
    bodies["orientation"][rows] = multiplied(turn, bodies["orientation"][rows])
    if elapsed:  # the velocity was short by the error's rate
        bodies["velocity"][rows] += shift / elapsed
        bodies["spin"][rows] += np.copysign(2, turn[..., :1]) * turn[..., 1:] / elapsed
