"""Writes and removes Skidpad's own F-curves, and leaves every other curve alone.

An object remembers which curves were written on it, each with a checksum. A curve that no longer matches its
checksum is the user's work, so its action is copied to a backup before the curve is replaced.

The action holds a copy of that record. An undo restores only what differs between two steps, so after a Live
Update, which is no step, it can bring back an object without its action or an action without its object.
"""

import json
import zlib
from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

import bpy
import numpy as np
from numpy.typing import NDArray

from ..geometry import thinning
from ..sim import SkidpadError
from . import compat
from .formats import require_changeable
from .vehicles import settings_of

CONSTANT, LINEAR, BEZIER = 0, 1, 2  # Blender's numbers for these kinds of interpolation
STILL = 1e-6  # a channel that varies less than this gets one key

CurveName = tuple[str, int]  # data path and array index
Keys = dict[str, NDArray[Any]]  # for some properties of a keyframe, the values of all of a curve's keys

# What shapes the curve between keys that are not linear, with the type and the width that Blender stores.
_SHAPE: dict[str, tuple[type, int]] = {
    "handle_left_type": (np.uint8, 1),
    "handle_right_type": (np.uint8, 1),
    "handle_left": (np.float32, 2),
    "handle_right": (np.float32, 2),
    "easing": (np.uint8, 1),
    "back": (np.float32, 1),
    "amplitude": (np.float32, 1),
    "period": (np.float32, 1),
}


class Channel(NamedTuple):
    path: str
    array_index: int
    values: NDArray[Any]  # one for each frame; whole numbers and booleans hold until they change
    group: str
    held: bool = False  # these values do too
    tolerance: float = 0.0  # keys that a line makes up for, to within this, are left out


class Curve(NamedTuple):
    path: str
    array_index: int
    keys: Keys
    group: str


def require_writable(obj: bpy.types.Object) -> None:
    require_changeable(obj)
    if obj.animation_data and obj.animation_data.use_tweak_mode:
        raise SkidpadError(f"{obj.name} has an NLA strip in tweak mode; leave it with Tab in the NLA editor")


def is_baked(obj: bpy.types.Object) -> bool:
    return bool(settings_of(obj).bake.checksums)


def baked_channels(obj: bpy.types.Object) -> list[CurveName]:
    """The data path and index of each curve that the last bake wrote."""
    return list(stored_checksums(obj))


def stamp_of(obj: bpy.types.Object) -> str:
    """What `write` was told of the keys' origin. Empty if the object and its action disagree."""
    stamp = settings_of(obj).bake.stamp
    return stamp if _action_record(obj).get("stamp", stamp) == stamp else ""


def baked_curves(obj: bpy.types.Object) -> dict[CurveName, Any]:
    return _curves_named(obj, stored_checksums(obj))


def read_keys(curve: Any, shaped: bool = False) -> Keys:
    """A curve's keys. Their handles and easing come too if they matter, or if `shaped` asks for them."""
    points, keys = curve.keyframe_points, _plain_keys(curve)
    if shaped or (keys["interpolation"] > LINEAR).any():
        for name, (kind, width) in _SHAPE.items():
            keys[name] = np.empty((len(points), width), kind)
            points.foreach_get(name, keys[name].ravel())
    return keys


def _plain_keys(curve: Any) -> Keys:
    points = curve.keyframe_points
    return {"co": read_points(points, "co"), "interpolation": read_interpolation(points)}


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


def write(
    obj: bpy.types.Object, frames: NDArray[np.float64], channels: Sequence[Channel], stamp: str = ""
) -> str | None:
    """Replaces the object's baked curves. Returns the name of the backup, if edited keys needed one."""
    return write_curves(obj, curves_for(obj, frames, channels), stamp)


def curves_for(
    obj: bpy.types.Object,
    frames: NDArray[np.float64],
    channels: Sequence[Channel],
    kept_until: float | None = None,
) -> list[Curve]:
    """The keys that `write` would store, after those that the object has up to `kept_until`."""
    old = {} if kept_until is None else baked_curves(obj)
    curves = []
    for path, index, values, group, held, tolerance in channels:
        stepped = held or values.dtype.kind != "f"
        if (before := old.get((path, index))) and before.keyframe_points:
            curves.append(Curve(path, index, _spliced(before, frames, values, stepped, kept_until), group))
        else:
            curves.append(Curve(path, index, _keys_for(frames, values, stepped, tolerance), group))
    return curves


def write_curves(obj: Any, wanted: Sequence[Curve], stamp: str, kept_elsewhere: bool = False) -> str | None:
    """`write` for ready-made keys. `kept_elsewhere` says that the last bake's curves need no backup."""
    take_ownership(obj)
    curves = compat.ensure_fcurves(obj, f"{obj.name} Bake")
    old, backup = _claim(obj, [curve[:2] for curve in wanted], kept_elsewhere)
    checksums = []
    for path, index, keys, group in wanted:
        curve, before = old.pop((path, index), None) or (compat.new_fcurve(curves, path, index, group), {})
        _fill(curve, keys, before)
        checksums.append((path, index, checksum(keys)))
    for curve, _ in old.values():
        curves.remove(curve)
    _finish(obj, json.dumps(checksums), stamp)
    return backup


def write_all(wanted: Mapping[Any, Sequence[Curve]], stamp: str) -> list[str]:
    """`write_curves` for each object. Returns the names of the backups."""
    return [backup for obj, curves in wanted.items() if (backup := write_curves(obj, curves, stamp))]


def clear(objects: Sequence[bpy.types.Object]) -> list[str]:
    """Removes the objects' baked curves. Returns the names of the backups that edited keys needed."""
    backups, spent = [], []
    for obj in objects:
        take_ownership(obj)
        old, backup = _claim(obj, ())
        backups.append(backup)
        curves, action = compat.fcurves(obj), compat.action_of(obj)
        is_emptied = action and len(old) == len(curves) and len(getattr(action, "slots", ())) <= 1
        if is_emptied and action.users == 1:
            spent.append(action)
            continue
        for curve, _ in old.values():
            curves.remove(curve)
        _finish(obj, "", "")
        if is_emptied:
            obj.animation_data.action = None
    # Each removal searches the whole file, so they go together. It also searches Blender's queue of changes
    # that are yet to be drawn, so they go first.
    if spent:
        bpy.data.batch_remove(spent)
    for obj in objects:
        _finish(obj, "", "")
    return [name for name in backups if name]


def stored_checksums(obj: bpy.types.Object) -> dict[CurveName, int]:
    rows = json.loads(settings_of(obj).bake.checksums or "[]")
    return {(path, index): number for path, index, number in rows}


def _record_name(obj: Any) -> str:
    return f"skidpad_bake_{getattr(obj.animation_data, 'action_slot_handle', 0)}"


def _action_record(obj: Any) -> Any:
    action = compat.action_of(obj)
    return action.get(_record_name(obj), {}) if action else {}


def _curves_named(obj: Any, names: Container[CurveName]) -> dict[CurveName, Any]:
    named = (((curve.data_path, curve.array_index), curve) for curve in compat.fcurves(obj))
    return {name: curve for name, curve in named if name in names}


def make_editable(obj: Any) -> None:
    """Makes sure that changes to the object are saved."""
    require_changeable(obj)
    if obj.override_library and obj.override_library.is_system_override:
        # Blender resets a system override to its library's values.
        obj.override_library.is_system_override = False


def take_ownership(obj: Any) -> None:
    """Makes sure that new keys on the object are saved, and reach no other object."""
    make_editable(obj)
    compat.make_fcurves_private(obj)


def _own_curves(obj: Any) -> set[tuple[str, int, int]]:
    """The path, index and checksum of each curve in the object's record or in its action's."""
    records = {settings_of(obj).bake.checksums, _action_record(obj).get("checksums")}
    return {tuple(row) for record in records for row in json.loads(record or "[]")}


def is_edited(obj: bpy.types.Object) -> bool:
    own = _own_curves(obj)
    return any((*name, checksum(_plain_keys(curve))) not in own for name, curve in baked_curves(obj).items())


def _claim(
    obj: Any, wanted: Sequence[CurveName], kept_elsewhere: bool = False
) -> tuple[dict[CurveName, tuple[Any, Keys]], str | None]:
    """The last bake's curves and those in the way, with their keys, backed up if any is the user's work."""
    own = _own_curves(obj)
    baked = {row[:2] for row in own}
    claimed = {name: (c, _plain_keys(c)) for name, c in _curves_named(obj, {*baked, *wanted}).items()}
    at_risk = claimed.keys() - baked if kept_elsewhere else claimed
    if all((*name, checksum(claimed[name][1])) in own for name in at_risk):
        return claimed, None
    return claimed, back_up(obj)


def back_up(obj: Any) -> str:
    """Keeps a copy of the object's action in the file, and returns its name."""
    backup = obj.animation_data.action.copy()
    backup.name, backup.use_fake_user = f"{obj.name} Backup", True
    return backup.name


def checksum(keys: Keys) -> int:
    return zlib.crc32(keys["interpolation"].ravel().data, zlib.crc32(keys["co"].ravel().data))


def _keys_for(
    frames: NDArray[np.float64], values: NDArray[Any], stepped: bool, tolerance: float = 0.0
) -> Keys:
    kept: Any = slice(None)
    if stepped:
        kept = np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1])))
    elif abs(values[-1] - values[0]) < STILL and np.ptp(values) < STILL:  # the ends settle most, quickly
        kept = slice(1)
    elif tolerance:
        kept = thinning.needed(frames, values, tolerance)
    frames = frames[kept]
    points = np.empty((len(frames), 2), np.float32)
    points[:, 0], points[:, 1] = frames, values[kept]
    return {"co": points, "interpolation": np.full(len(frames), CONSTANT if stepped else LINEAR, np.uint8)}


def _spliced(
    curve: Any, frames: NDArray[np.float64], values: NDArray[Any], stepped: bool, until: float
) -> Keys:
    """The curve's keys up to a frame, then keys for the later values."""
    old = read_keys(curve)
    count = int(np.searchsorted(old["co"][:, 0], until, "right"))
    # A curve with few keys gets one at the join, or the new ones would bend what comes before.
    first = int(np.searchsorted(frames, until))
    values = values[first:].copy()
    values[0] = old["co"][max(count - 1, 0), 1] if stepped else np.interp(until, *old["co"].T)
    new = _keys_for(frames[first:], values, stepped)
    has_join = count and (stepped or old["co"][count - 1, 0] == until)
    new = {name: array[1 if has_join else 0 :] for name, array in new.items()}
    for name in old.keys() - new.keys():
        kind, width = _SHAPE[name]
        new[name] = new["co"] if width == 2 else np.zeros((len(new["co"]), 1), kind)
    keys = {name: np.concatenate((old[name][:count], new[name])) for name in old}
    if has_join and not stepped:
        keys["interpolation"][count - 1] = LINEAR  # it shapes only what follows
    return keys


def _fill(curve: Any, keys: Keys, before: Keys) -> None:
    """Replaces the curve's keys, and keeps its modifiers. `before` is what it holds."""
    if curve.sampled_points:
        curve.convert_to_keyframes(0, 1)
    changed = {n: v for n, v in keys.items() if n not in before or v.tobytes() != before[n].tobytes()}
    if not changed:
        return
    points, is_pose = curve.keyframe_points, not curve.data_path.startswith("[")
    # Telemetry has no handles to reset, so a re-bake can write over its keys.
    if is_pose or len(points) != len(keys["co"]):
        points.clear()
        points.add(len(keys["co"]))
        changed = keys
    for name, values in changed.items():
        points.foreach_set(name, values.ravel())
    # Linear keys play without handles, which cost more than all of the above. Poses get them for polishing.
    if is_pose and "handle_left" not in keys:
        points.handles_recalc()


def _finish(obj: Any, checksums: str, stamp: str) -> None:
    stored = settings_of(obj).bake
    stored.checksums, stored.stamp = checksums, stamp
    if action := compat.action_of(obj):
        if checksums:
            action[_record_name(obj)] = {"checksums": checksums, "stamp": stamp}
        else:
            action.pop(_record_name(obj), None)
        action.update_tag()  # writing in bulk does not tell the dependency graph
    obj.update_tag(refresh={"OBJECT", "TIME"})
