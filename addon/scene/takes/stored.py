"""The list of takes on a vehicle's root. A duplicated rig gets copies, and a deleted one leaves none."""

import hashlib
import itertools
from typing import Any

import bpy

from ...sim import SkidpadError
from .. import keyframes
from ..vehicles import settings_of
from .take import FORMAT_VERSION, Take, packed, unpacked

_MOST_UNPACKED = 16
_unpacked: dict[str, Take] = {}  # by key, so an undo or another file cannot outdate them


def entries(root: bpy.types.Object) -> Any:
    return settings_of(root).takes


def plays_take(root: bpy.types.Object) -> bool:
    return settings_of(root).controller.control_source == "TAKE"


def playing_index(root: bpy.types.Object) -> int | None:
    """Of the take that drives the vehicle, if one does."""
    index = settings_of(root).drive.playing
    return index if plays_take(root) and 0 <= index < len(entries(root)) else None


def playing(root: bpy.types.Object) -> Take | None:
    """None if the vehicle has another kind of driver."""
    if not plays_take(root):
        return None
    if (index := playing_index(root)) is None:
        raise SkidpadError(f"{root.name} is set to play a take, but has none; press Drive to record one")
    return load(root, index)


def find(root: bpy.types.Object, take: str | int | None) -> int:
    """The index of a take that is given by name or by index. None stands for the one that is playing."""
    names = [entry.name for entry in entries(root)]
    if take is None and (index := playing_index(root)) is not None:
        return index
    if take in names:
        return names.index(take)
    if type(take) is int and 0 <= take < len(names):
        return take
    wanted = "that is playing" if take is None else repr(take)
    raise SkidpadError(f"{root.name} has no take {wanted}; it has {', '.join(names) or 'none'}")


def load(root: bpy.types.Object, index: int) -> Take:
    entry = entries(root)[index]
    label = f"{root.name}, take {entry.name}"
    if entry.format_version > FORMAT_VERSION:
        raise SkidpadError(f"{label} was saved by a newer Skidpad; update the add-on")
    if entry.key not in _unpacked:
        _remember(unpacked(entry.packed, label), entry.key)
    return _unpacked[entry.key]


def load_if_sound(root: bpy.types.Object, index: int) -> Take | None:
    """A take that cannot be read must still be possible to leave and to discard."""
    try:
        return load(root, index)
    except SkidpadError:
        return None


def _remember(take: Take, key: str) -> None:
    if len(_unpacked) >= _MOST_UNPACKED:
        del _unpacked[next(iter(_unpacked))]
    take.key, _unpacked[key] = key, take


def forget() -> None:
    _unpacked.clear()


def add(root: bpy.types.Object, take: Take, stem: str = "Take") -> int:
    """Stores a take under the first free name, and returns its index."""
    keyframes.take_ownership(root)
    text, listed = packed(take), entries(root)
    name = next(name for number in itertools.count(1) if (name := f"{stem} {number}") not in listed)
    entry = listed.add()
    entry.name, entry.format_version, entry.seconds, entry.packed = name, FORMAT_VERSION, take.seconds, text
    entry.key = hashlib.blake2b(text.encode(), digest_size=10).hexdigest()
    _remember(take, entry.key)
    return len(listed) - 1


def play(root: bpy.types.Object, index: int) -> None:
    """Makes a take the vehicle's driver."""
    keyframes.take_ownership(root)
    own = settings_of(root)
    if not plays_take(root):
        own.drive.driver_before = own.controller.control_source
    own.controller.control_source, own.drive.playing, own.drive.active_take = "TAKE", index, index
    root.update_tag()


def rename(root: bpy.types.Object, index: int, name: Any) -> None:
    keyframes.require_writable(root)
    if not (isinstance(name, str) and name.strip()):
        raise SkidpadError(f"A take of {root.name} needs a name, not {name!r}")
    if entries(root).find(name) not in (-1, index):
        raise SkidpadError(f"{root.name} already has a take named {name}")
    entries(root)[index].name = name


def require_removable(root: Any, index: int) -> None:
    keyframes.require_writable(root)
    if root.override_library and index < len(entries(root.override_library.reference)):
        raise SkidpadError(f"{root.name}: that take comes from its library; remove it there")


def remove(root: bpy.types.Object, index: int) -> None:
    """If it was playing, the take before it drives; with none left, the driver from before the takes."""
    require_removable(root, index)
    own = settings_of(root)
    own.takes.remove(index)
    own.drive.playing = own.drive.active_take = max(own.drive.playing - (index <= own.drive.playing), 0)
    if plays_take(root) and not own.takes:
        own.controller.control_source = own.drive.driver_before
    root.update_tag()
