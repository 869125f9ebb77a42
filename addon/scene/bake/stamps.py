"""Whether a bake is stale. Keys carry a stamp: a digest of all that their bake read from the scene.

The digest walks whatever the shot holds, so a field that is added to `sim.Vehicle` counts by itself.
"""

import dataclasses
import hashlib
import weakref
import zlib
from typing import Any

import bpy
import numpy as np

from ...sim.work import Progress, Work, stepwise
from .. import keyframes
from ..ground.result import Survey
from ..props import is_locked_prop
from ..vehicles import settings_of
from . import telemetry
from .reading import Rig, Shot, keyed_parts

_SIMPLE = (int, str, type(None))
_patches: "weakref.WeakKeyDictionary[Any, str]" = weakref.WeakKeyDictionary()


def _plain(value: Any) -> Any:
    """The value as nested lists whose `repr` is the same in every run of Blender."""
    if isinstance(value, float):
        return float(value) + 0.0  # -0.0 becomes 0.0
    if isinstance(value, _SIMPLE):
        return value
    if isinstance(value, np.ndarray):
        if value.dtype.names:
            return [_plain(value[name]) for name in value.dtype.names]  # the padding holds anything
        return value.shape, zlib.crc32(
            np.ascontiguousarray(value + 0 if value.dtype.kind == "f" else value).data
        )
    if isinstance(value, np.generic):
        return _plain(value.item())
    if isinstance(value, dict):
        return sorted((key, _plain(item)) for key, item in value.items())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    names = [f.name for f in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else vars(value)
    return [_plain(getattr(value, name)) for name in names if name != "name"]  # renaming changes no motion


def digest(*values: Any) -> str:
    return hashlib.blake2b(repr(_plain(values)).encode(), digest_size=10).hexdigest()


def _ground(survey: Survey) -> list[str]:
    for patch in survey.patches:
        if patch not in _patches:
            _patches[patch] = digest(patch.shape.checksums, patch.matrices, patch.surfaces, patch.paint)
    return sorted(_patches[patch] for patch in survey.patches)


def _own_digest(shot: Shot, index: int) -> str:
    rig = shot.rigs[index]
    stored = settings_of(rig.root)
    if rig.locked:  # the others meet the motion that it was baked with
        return keyframes.stamp_of(stored.chassis).partition(" ")[0]
    names = telemetry.names_to_key(rig.root)
    keyed = (
        names is None or sorted(names),
        stored.bake.thin_keys,
        stored.steering_ratio,
        len(keyed_parts(rig.root)),
    )
    return digest(rig.vehicle, rig.take.key if rig.take else shot.intent.signature(index), keyed)


@stepwise
def stamps_of(shot: Shot) -> Work[list[str]]:
    """For each vehicle, what a bake of this shot stamps on it: its own digest, then the whole shot's.

    Props, joints and agents share one more, at the end.
    """
    own = []
    for index in range(len(shot.rigs)):
        yield Progress("Noting the settings", index / len(shot.rigs))
        own.append(_own_digest(shot, index))
    places = [
        (mine, rig.vehicle.position, rig.vehicle.orientation)
        for mine, rig in zip(own, shot.rigs, strict=True)
    ]
    conditions = shot.timing, shot.solver, shot.gravity, shot.metres
    whole = digest(sorted(places), conditions, _ground(shot.survey), *shot.stage.signature())
    return [f"{mine} {whole}" for mine in own + ["props"] * bool(shot.stage.keyed)]


def shot_digest(stamps: list[str]) -> str:
    return stamps[0].partition(" ")[2]


def outdated(shot: Shot, stamps: list[str]) -> list[bpy.types.Object]:
    """The roots, props and joints that a bake would change: not locked, and stale or not baked."""
    roots = [rig.root for rig, stamp in zip(shot.rigs, stamps, strict=False) if not _is_current(rig, stamp)]
    others = [obj for obj in shot.stage.keyed if keyframes.stamp_of(obj) != stamps[-1]]
    return roots + [obj for obj in others if not is_locked_prop(obj)]


def _is_current(rig: Rig, stamp: str) -> bool:
    return rig.locked or all(keyframes.stamp_of(part) == stamp for part in keyed_parts(rig.root))
