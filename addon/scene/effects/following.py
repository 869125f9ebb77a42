"""Keeps a vehicle's effects in step with its bake and their settings. See `bake.followers`."""

from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, Any

import bpy

from ...sim import SkidpadError
from .. import deleting
from ..vehicles import is_root, settings_of
from . import owned

if TYPE_CHECKING:
    from ..bake.drives import Drive

# Each names a group of settings, and the module that makes its object.
WAKES = ("marks", "dust", "particles")


def _module(name: str) -> Any:
    """Imported late, so that a bake without effects does not pay for them."""
    return import_module(f".{name}", __package__)


def follows(root: bpy.types.Object) -> bool:
    stored = owned.effects_of(root)
    return bool(
        any(getattr(stored, name).object for name in WAKES) or stored.lights.lamps or stored.tyres.flatten
    )


def channels_read(root: bpy.types.Object) -> set[str]:
    """The chassis' telemetry properties that must be keyed for the vehicle's effects to play."""
    names = _module("lights").channels_read(root)
    if owned.effects_of(root).tyres.flatten:
        wheels = range(len(settings_of(root).wheels))
        names |= {f"wheel_{number}_{name}" for number in wheels for name in _module("tyres").CHANNELS}
    return names


def wake_of(root: bpy.types.Object, name: str) -> Any:
    obj = getattr(owned.effects_of(root), name).object
    return obj if owned.is_on(obj, root) else None


def add_wake(root: bpy.types.Object, name: str) -> Any:
    if wake_of(root, name) is None:
        remove_wake(root, name)
        getattr(owned.effects_of(root), name).object = _module(name).new_object(root)
    if not ((obj := wake_of(root, name)).library or obj.override_library):
        _module(name).dress(obj)
    return obj


def remove_wake(root: bpy.types.Object, name: str) -> None:
    stored = getattr(owned.effects_of(root), name)
    obj, own = stored.object, wake_of(root, name)
    stored.object = None
    if obj and (own or not obj.users):
        deleting.delete([obj])


def write_wake(drive: "Drive", name: str) -> None:
    root = drive.root
    if obj := wake_of(root, name):
        if obj.library or obj.override_library:
            raise SkidpadError(f"{obj.name} comes from a library; remove that effect here and add it again")
        _module(name).dress(obj)
        _module(name).write(obj, drive)
    elif (obj := getattr(owned.effects_of(root), name).object) and not obj.users_collection:
        remove_wake(root, name)  # the user deleted it


def update(drive: "Drive") -> None:
    root, stored = drive.root, owned.effects_of(drive.root)
    if stored.lights.lamps:
        _module("lights").prune(root)
        _module("lights").update(root)
    if stored.tyres.flatten:
        _module("tyres").update(root)
    for name in WAKES:
        write_wake(drive, name)


def refresh(root: bpy.types.Object, effect: str) -> None:
    """Makes one effect again, after a change to its settings. The next bake reports what prevents that."""
    from ..bake import drives

    name = effect.lower()
    with suppress(SkidpadError):
        if is_root(root) and name not in WAKES:
            _module(name).update(root)
        elif is_root(root) and wake_of(root, name) and (drive := drives.drive_of(root)):
            write_wake(drive, name)


def refresh_particles(root: bpy.types.Object) -> None:
    """The emitter is there while particle settings are chosen."""
    if is_root(root):
        (add_wake if owned.effects_of(root).particles.settings else remove_wake)(root, "particles")
        refresh(root, "PARTICLES")


def clear(root: bpy.types.Object) -> None:
    for name in WAKES:
        if (obj := wake_of(root, name)) and not (obj.library or obj.override_library):
            _module("wakes").own_mesh(obj).clear_geometry()


def remove(root: bpy.types.Object) -> None:
    for name in WAKES:
        remove_wake(root, name)
    _module("lights").remove(root)
    _module("tyres").update(root, wanted=False)
