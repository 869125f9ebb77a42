"""Writes and removes Skidpad's own F-curves, and leaves every other curve alone.

An object remembers which curves were written on it, each with a checksum. A curve that no longer matches its
checksum is the user's work, so its action is copied to a backup before the curve is replaced.
"""

import json
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ..sim import SkidpadError
from . import compat
from .vehicles import settings_of

CONSTANT, LINEAR, BEZIER = 0, 1, 2  # Blender's numbers for these kinds of interpolation
STILL = 1e-6  # a channel that varies less than this gets one key

CurveName = tuple[str, int]  # data path and array index


class Channel(NamedTuple):
    path: str
    array_index: int
    values: NDArray[Any]  # one for each frame; whole numbers and booleans hold until they change
    group: str


def require_writable(obj: bpy.types.Object) -> None:
    if obj.library:
        raise SkidpadError(f"{obj.name} is linked from another file; make a library override of it")
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise SkidpadError(f"{obj.name} has an NLA strip in tweak mode; leave it with Tab in the NLA editor")


def is_baked(obj: bpy.types.Object) -> bool:
    return bool(settings_of(obj).bake.checksums)


def baked_channels(obj: bpy.types.Object) -> list[CurveName]:
    """The data path and index of each curve that the last bake wrote."""
    return list(_stored_checksums(obj))


def read_points(keys: Any, name: str) -> NDArray[np.float32]:
    """The keys' `co`, `handle_left` or `handle_right`, as an array (keys, 2)."""
    points = np.empty(2 * len(keys), np.float32)
    keys.foreach_get(name, points)
    return points.reshape(-1, 2)


def read_interpolation(keys: Any) -> NDArray[np.uint8]:
    # Blender copies a buffer directly only when it has the stored type; any other is ten times slower.
    interpolation = np.empty(len(keys), np.uint8)
    keys.foreach_get("interpolation", interpolation)
    return interpolation


def write(obj: bpy.types.Object, frames: NDArray[np.float64], channels: Sequence[Channel]) -> str | None:
    """Replaces the object's baked curves. Returns the name of the backup, if edited keys needed one."""
    take_ownership(obj)
    curves = compat.ensure_fcurves(obj, f"{obj.name} Bake")
    names = [(channel.path, channel.array_index) for channel in channels]
    old, backup = _claim(obj, names)
    checksums = {}
    for name, channel in zip(names, channels, strict=True):
        curve = old.pop(name, None) or compat.new_fcurve(
            curves, channel.path, channel.array_index, channel.group
        )
        checksums[name] = _fill(curve, frames, channel.values)
    for curve in old.values():
        curves.remove(curve)
    _finish(obj, json.dumps([(*name, checksum) for name, checksum in checksums.items()]))
    return backup


def clear(objects: Sequence[bpy.types.Object]) -> list[str]:
    """Removes the objects' baked curves. Returns the names of the backups that edited keys needed."""
    backups, emptied = [], []
    for obj in objects:
        take_ownership(obj)
        old, backup = _claim(obj, ())
        backups.append(backup)
        curves = compat.fcurves(obj)
        for curve in old.values():
            curves.remove(curve)
        _finish(obj, "")
        action: Any = obj.animation_data and obj.animation_data.action
        if action and not curves and len(getattr(action, "slots", ())) <= 1:
            obj.animation_data.action = None
            emptied.append(action)
    # Each removal searches the whole file, so they go together.
    if unused := [action for action in emptied if not action.users]:
        bpy.data.batch_remove(unused)
    return [name for name in backups if name]


def _stored_checksums(obj: bpy.types.Object) -> dict[CurveName, int]:
    rows = json.loads(settings_of(obj).bake.checksums or "[]")
    return {(path, index): checksum for path, index, checksum in rows}


def take_ownership(obj: Any) -> None:
    """Makes sure that new keys on the object are saved, and reach no other object."""
    if obj.override_library and obj.override_library.is_system_override:
        # Blender resets a system override to its library's values.
        obj.override_library.is_system_override = False
    compat.make_fcurves_private(obj)


def _claim(obj: Any, wanted: Sequence[CurveName]) -> tuple[dict[CurveName, Any], str | None]:
    """The curves of the last bake and those in the way of this one, backed up if any is the user's work."""
    checksums = _stored_checksums(obj)
    names = {*checksums, *wanted}
    named = (((curve.data_path, curve.array_index), curve) for curve in compat.fcurves(obj))
    claimed = {name: curve for name, curve in named if name in names}
    if all(_checksum_of(curve) == checksums.get(name) for name, curve in claimed.items()):
        return claimed, None
    backup = obj.animation_data.action.copy()
    backup.name = f"{obj.name} Backup"
    backup.use_fake_user = True
    return claimed, backup.name


def _checksum(points: NDArray[np.float32], interpolation: NDArray[np.uint8]) -> int:
    return zlib.crc32(interpolation.tobytes(), zlib.crc32(points.tobytes()))


def _checksum_of(curve: Any) -> int:
    keys = curve.keyframe_points
    return _checksum(read_points(keys, "co"), read_interpolation(keys))


def _fill(curve: Any, frames: NDArray[np.float64], values: NDArray[Any]) -> int:
    """Replaces the curve's keys, and keeps its modifiers. Returns its checksum."""
    stepped = values.dtype.kind != "f"
    kept: Any = slice(None)
    if stepped:
        kept = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1])))
    elif values.max() - values.min() < STILL:
        kept = slice(1)
    frames = frames[kept]
    points = np.empty(2 * len(frames), np.float32)
    points[0::2], points[1::2] = frames, values[kept]
    interpolation = np.full(len(frames), CONSTANT if stepped else LINEAR, np.uint8)
    if curve.sampled_points:
        curve.convert_to_keyframes(0, 1)
    keys = curve.keyframe_points
    keys.clear()
    keys.add(len(frames))
    keys.foreach_set("co", points)
    keys.foreach_set("interpolation", interpolation)
    # Linear keys play without handles, which cost more than all of the above. Poses get them for polishing.
    if not curve.data_path.startswith("["):
        keys.handles_recalc()
    return _checksum(points, interpolation)


def _finish(obj: Any, checksums: str) -> None:
    settings_of(obj).bake.checksums = checksums
    # Writing in bulk does not tell the dependency graph.
    if obj.animation_data and obj.animation_data.action:
        obj.animation_data.action.update_tag()
    obj.update_tag(refresh={"OBJECT", "TIME"})
