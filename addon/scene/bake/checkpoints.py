"""Finds the checkpoint of the last bake that a punch-in can start from: in memory, or else on disk.

Saving a file writes them beside the compiled simulator. They are raw states, which only that very build can
go on from with the same bits, so they stay out of the .blend.
"""

import json
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

from ... import sim
from ...sim.jit import cache_folder
from ...sim.model import State
from .. import keyframes
from ..vehicles import settings_of
from . import latest, stamps
from .reading import Shot
from .simulating import Checkpoint

MOST_FILES = 32  # those of the bakes that were saved or used last


class Found(NamedTuple):
    checkpoint: Checkpoint
    top_speeds: list[float]  # of each vehicle, up to there
    recording: sim.Recording | None  # of the whole bake, while that is in memory


def last_within(shot: Shot, samples: int, like: State) -> Found | None:
    """The last that has done no more than so many samples. `like` is any state of this shot's simulation."""
    roots = [rig.root for rig in shot.rigs]
    guided = frozenset(n for n, rig in enumerate(shot.rigs) if rig.locked or rig.kept_until is not None)
    bake, path = latest.current(), _path(roots, guided)
    in_memory = bake and bake.checkpoints and _roots_of(bake, roots) == roots and bake.guided == guided
    if not (in_memory or path.exists()) or stamps.outdated(shot, stamps.stamps_of(shot)):
        return None
    if not in_memory:
        with suppress(OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error):
            return _read(path, samples, like)
    elif earlier := [point for point in bake.checkpoints if point.done <= samples]:
        return Found(earlier[-1], _top_speeds(bake, earlier[-1:])[0], bake.recording)
    return None


def save() -> None:
    """Without room or leave to write, a punch-in only takes longer."""
    bake = latest.current()
    if not (bake and bake.checkpoints and (roots := _roots_of(bake, bpy.data.objects))):
        return
    path = _path(roots, bake.guided)
    with suppress(OSError):
        if not path.exists():
            _write(path, bake)
        path.touch()
        for old in sorted(path.parent.iterdir(), key=lambda each: each.stat().st_mtime)[:-MOST_FILES]:
            old.unlink()


def _roots_of(bake: latest.LatestBake, objects: Iterable[bpy.types.Object]) -> list[bpy.types.Object]:
    """In the bake's order, or none unless all of them still have its keys."""
    roots = [obj for obj in objects if obj.session_uid in bake.vehicles and latest.latest_bake(obj)]
    roots.sort(key=lambda root: bake.vehicles[root.session_uid])
    return roots if len(roots) == len(bake.vehicles) else []


def _path(roots: Sequence[bpy.types.Object], guided: frozenset[int]) -> Path:
    """The stamps do not tell what motion a bake kept from before, and the checksums do."""
    parts = [settings_of(root).chassis for root in roots]
    keys = [(keyframes.stamp_of(chassis), settings_of(chassis).bake.checksums) for chassis in parts]
    return cache_folder() / "checkpoints" / f"{stamps.digest(keys, sorted(guided))}.zip"


def _top_speeds(bake: latest.LatestBake, points: Sequence[Checkpoint]) -> list[list[float]]:
    so_far = np.maximum.accumulate(np.abs(bake.recording.drive["speed"]))
    return [so_far[point.done - 1].tolist() for point in points]


def _write(path: Path, bake: latest.LatestBake) -> None:
    path.parent.mkdir(exist_ok=True)
    unfinished = path.with_suffix(".part")
    with zipfile.ZipFile(unfinished, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for point, top_speeds in zip(bake.checkpoints, _top_speeds(bake, bake.checkpoints), strict=True):
            header = json.dumps([point.guides, point.replays, top_speeds]).encode()
            archive.writestr(
                str(point.done), b"".join([header, b"\n", *(part.tobytes() for part in point.state)])
            )
    unfinished.replace(path)


def _read(path: Path, samples: int, like: State) -> Found | None:
    with zipfile.ZipFile(path) as archive:
        if not (done := max((n for n in map(int, archive.namelist()) if n <= samples), default=0)):
            return None
        header, _, raw = archive.read(str(done)).partition(b"\n")
    guides, replays, top_speeds = json.loads(header)
    shapes: list[Any] = list(like)
    starts = np.cumsum([0, *(part.nbytes for part in shapes)])
    if starts[-1] != len(raw):
        return None
    path.touch()
    parts = (np.frombuffer(raw, part.dtype, len(part), at) for part, at in zip(shapes, starts, strict=False))
    return Found(Checkpoint(done, State._make(parts), guides, replays), top_speeds, None)
