"""Named copies of a vehicle's bake, stored on its root.

A version is a string and not an action: it takes a twentieth of the memory, nothing can edit it by accident,
and a duplicated rig gets a copy of its own. The string is a compressed NumPy archive in Base64.
"""

import itertools
from typing import Any

import bpy

from ...sim import SkidpadError
from .. import archives, keyframes
from ..hierarchy import Hierarchy
from ..keyframes import Curve
from ..vehicles import settings_of
from . import parts, stamps, telemetry
from .reading import keyed_parts, require_own_parts

FORMAT_VERSION = 1


def _stored(root: bpy.types.Object) -> Any:
    return settings_of(root).bake


def find(root: bpy.types.Object, version: str | int) -> int:
    """The index of a version that is given by name or by index."""
    names = [entry.name for entry in _stored(root).versions]
    if version in names:
        return names.index(version)
    if type(version) is int and 0 <= version < len(names):
        return version
    raise SkidpadError(f"{root.name} has no version {version!r}; it has {', '.join(names) or 'none'}")


def summary_of_last_write(root: bpy.types.Object) -> str:
    """Equals the `summary` of the version that is playing. It reads no keys, so a panel can ask."""
    return _summary([keyframes.stored_checksums(part) for part in keyed_parts(root) if part])


def _summary(checksums: list[dict[keyframes.CurveName, int]]) -> str:
    return stamps.digest([part for part in checksums if part])


def _read(root: bpy.types.Object) -> tuple[list[list[Curve]], str]:
    """Each keyed part's baked curves as they are now, edits included, and their summary."""
    curves = [
        [
            Curve(*name, keyframes.read_keys(curve), curve.group.name if curve.group else "Drive")
            for name, curve in keyframes.baked_curves(part).items()
        ]
        for part in keyed_parts(root)
    ]
    return curves, _summary(
        [{curve[:2]: keyframes.checksum(curve.keys) for curve in part} for part in curves]
    )


def _require_whole(root: bpy.types.Object) -> None:
    keyframes.require_writable(root)
    if not all(keyed_parts(root)):
        raise SkidpadError(f"{root.name} has lost a part; undo its deletion, or rig the vehicle again")
    require_own_parts(root)


def _require_free_name(root: bpy.types.Object, name: Any) -> None:
    if not (isinstance(name, str) and name.strip()):
        raise SkidpadError(f"A version of {root.name} needs a name, not {name!r}")
    if name in _stored(root).versions:
        raise SkidpadError(f"{root.name} already has a version named {name}")


def _numbered(root: bpy.types.Object, word: str) -> str:
    names = (f"{word} {number}" for number in itertools.count(1))
    return next(name for name in names if name not in _stored(root).versions)


def save(root: bpy.types.Object, name: str | None = None) -> str:
    if not parts.is_baked(root):
        raise SkidpadError(f"{root.name} has no bake to save; bake it first")
    _require_whole(root)
    name = _numbered(root, "Version") if name is None else name
    _require_free_name(root, name)
    curves, summary = _read(root)
    packed = _packed(curves, len(settings_of(root).wheels))
    keyframes.take_ownership(root)
    stored, chassis = _stored(root), settings_of(root).chassis
    entry = stored.versions.add()
    entry.name, entry.format_version, entry.summary, entry.packed = name, FORMAT_VERSION, summary, packed
    entry.stamp, entry.last_frame = keyframes.stamp_of(chassis), _stored(chassis).last_frame
    stored.active_version = len(stored.versions) - 1
    return name


def switch(root: bpy.types.Object, index: int) -> list[str]:
    """Keys a version. Returns the names of what now holds the keys that it replaced, if nothing did."""
    parts.require_unlocked(root)
    _require_whole(root)
    stored, keyed = _stored(root), keyed_parts(root)
    curves = _unpacked(root, stored.versions[index])
    kept = []
    if parts.is_baked(root) and _read(root)[1] not in [entry.summary for entry in stored.versions]:
        kept.append(save(root, _numbered(root, "Unsaved")))
    entry = stored.versions[index]
    # Only the steering wheel, which comes last, can have come or gone since.
    wanted = {part: own for part, own in zip(keyed, curves, strict=False) if own}
    kept += parts.clear_parts([p for p in parts.baked_parts(root, Hierarchy()) if p not in wanted])
    parts.prepare_vehicle(root)
    telemetry.reset_properties(root)
    for part, own in wanted.items():
        if backup := keyframes.write_curves(part, own, entry.stamp, kept_elsewhere=True):
            kept.append(backup)
    _stored(keyed[0]).last_frame, stored.active_version = entry.last_frame, index
    return kept


def rename(root: bpy.types.Object, index: int, name: str) -> None:
    keyframes.require_writable(root)
    entry = _stored(root).versions[index]
    if name != entry.name:
        _require_free_name(root, name)
        entry.name = name


def remove(root: bpy.types.Object, index: int) -> None:
    keyframes.require_writable(root)
    stored = _stored(root)
    try:
        stored.versions.remove(index)
    except TypeError as error:
        raise SkidpadError(f"{root.name}: that version comes from its library; remove it there") from error
    stored.active_version = min(stored.active_version, max(len(stored.versions) - 1, 0))


def _packed(curves: list[list[Curve]], wheels: int) -> str:
    contents = [[(c.path, c.array_index, list(c.keys), c.group) for c in part] for part in curves]
    arrays = [values for part in curves for curve in part for values in curve.keys.values()]
    return archives.pack({"wheels": wheels, "parts": contents}, arrays)


def _unpacked(root: bpy.types.Object, entry: Any) -> list[list[Curve]]:
    label = f"{root.name}, version {entry.name}"
    if entry.format_version > FORMAT_VERSION:
        raise SkidpadError(f"{label} was saved by a newer Skidpad; update the add-on")
    header, listed = archives.unpack(entry.packed, label)
    arrays = (array.copy() for array in listed)
    if header["wheels"] != (wheels := len(settings_of(root).wheels)):
        raise SkidpadError(f"{label} is of {header['wheels']} wheels, and the vehicle now has {wheels}")
    return [
        [
            Curve(path, index, {name: next(arrays) for name in names}, group)
            for path, index, names, group in part
        ]
        for part in header["parts"]
    ]
