"""Shows where a live drive has knocked the props. One that lies still costs nothing."""

import numpy as np
from mathutils import Quaternion

from ... import sim
from ...sim.records import Floats
from ..props import keying
from ..props.bodies import Thing

_PATHS = ("delta_location", "delta_rotation_quaternion", "delta_rotation_euler")
_AT_REST = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0]


class PropPoser:
    def __init__(self, things: list[Thing]) -> None:
        self._things = things
        self._before = [[getattr(thing.obj, path)[:] for path in _PATHS] for thing in things]
        self._starts = np.array([(*t.prop.position, *t.prop.orientation) for t in things]).reshape(-1, 7)
        self._shown = np.full(self._starts.shape, np.nan)
        self._maps: dict[int, tuple[Floats, Floats]] = {}

    def forget(self) -> None:
        """Something else has posed them."""
        self._shown = np.full(self._starts.shape, np.nan)

    def show(self, sample: sim.Recording) -> None:
        if not self._things:
            return
        poses = sample.props[-1, : len(self._things)]
        changed = np.flatnonzero((poses != self._shown).any(axis=1))
        moved = (np.abs(poses[changed] - self._starts[changed]) > keying.UNMOVED).any(axis=1)
        for number, has_moved in zip(changed.tolist(), moved.tolist(), strict=True):
            deltas = self._deltas(number, poses[number], sample.times[-1:]) if has_moved else _AT_REST
            obj = self._things[number].obj
            obj.delta_location = deltas[:3]
            if (mode := obj.rotation_mode) == "QUATERNION":
                obj.delta_rotation_quaternion = deltas[3:]
            else:
                obj.delta_rotation_euler = Quaternion(deltas[3:]).to_euler(mode)
        self._shown = poses.copy()

    def restore(self) -> None:
        for thing, values in zip(self._things, self._before, strict=True):
            for path, value in zip(_PATHS, values, strict=True):
                setattr(thing.obj, path, value)

    def _deltas(self, number: int, pose: Floats, time: Floats) -> list[float]:
        """Those of a prop without keys are linear in its pose, and a matrix is far quicker."""
        thing = self._things[number]
        if thing.keyed:
            return np.hstack(keying.deltas(thing, pose[None], time))[0].tolist()
        if number not in self._maps:
            found = np.hstack(keying.deltas(thing, np.eye(8, 7, -1), np.zeros(8)))
            self._maps[number] = found[1:] - found[0], found[0]
        matrix, offset = self._maps[number]
        return (pose @ matrix + offset).tolist()
