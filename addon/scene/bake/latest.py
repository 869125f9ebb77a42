"""The simulation behind the last bake, kept in memory for overlays. It is not saved with the file."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from .. import keyframes
from ..vehicles import settings_of
from .timing import Timing


@dataclass(frozen=True)
class LatestBake:
    """It holds no Blender data, so it outlives an undo safely."""

    simulation: "sim.Simulation"  # as it stood at the last frame
    recording: "sim.Recording"
    frames: NDArray[np.float64]  # of the recording's samples, pre-roll included
    vehicles: dict[int, tuple[int, str]]  # by the root's `session_uid`: its index, and the stamp of its keys
    timing: Timing
    guided: frozenset[int]  # the vehicles that were held to earlier keys, for all or a part of it
    strayed: frozenset[int]  # those that were held to their takes
    checkpoints: list[Any]  # see `simulating.Checkpoint`


_latest: list[LatestBake] = []  # one at most


def latest_bake(root: bpy.types.Object) -> tuple[LatestBake, int] | None:
    """The last bake and the vehicle's index in it, while the vehicle's keys are still those of that bake."""
    chassis = settings_of(root).chassis
    if not (_latest and chassis and root.session_uid in _latest[0].vehicles):
        return None
    index, stamp = _latest[0].vehicles[root.session_uid]
    return (_latest[0], index) if keyframes.stamp_of(chassis) == stamp else None


def current() -> LatestBake | None:
    """The last bake, whatever has become of its keys."""
    return _latest[0] if _latest else None


def remember(bake: LatestBake) -> None:
    _latest[:] = [bake]


def forget() -> None:
    _latest.clear()
