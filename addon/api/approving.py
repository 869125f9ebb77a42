"""Keep approved motion: ask whether a bake is stale, lock it, and keep named versions of it."""

import bpy

from ..scene import keyframes
from ..scene.bake import drives, evaluation, followers, latest, live, parts, reading, stamps, versions
from ..scene.props import prop_of
from ..scene.vehicles import require_root, settings_of
from ..sim import SkidpadError

__all__ = [
    "bake_versions",
    "is_stale",
    "lock_bake",
    "remove_version",
    "rename_version",
    "save_version",
    "switch_version",
]


def is_stale(vehicle: bpy.types.Object | None = None, scene: bpy.types.Scene | None = None) -> bool:
    """Whether the vehicle, or any of the scene, lacks a bake or has one from before an edit that matters.

    A locked vehicle is never stale. Raises `SkidpadError` if the scene cannot be read for a bake.
    """
    root = None if vehicle is None else require_root(vehicle)
    with evaluation.in_scene(scene) as context:
        shot = reading.read_shot(context)
        outdated = stamps.outdated(shot, stamps.stamps_of(shot))
    if root and root not in [rig.root for rig in shot.rigs]:
        raise SkidpadError(f"{root.name} is not among the vehicles that {shot.scene.name} bakes")
    return root in outdated if root else bool(outdated)


def lock_bake(vehicle: bpy.types.Object, locked: bool = True) -> None:
    """Bake, Clear and Live Update leave the keys of a locked vehicle or prop alone. Others still hit it."""
    prop = prop_of(vehicle) if isinstance(vehicle, bpy.types.Object) else None
    root = prop or require_root(vehicle)
    keyframes.require_writable(root)
    if locked and not (settings_of(prop).bake.stamp if prop else parts.is_baked(root)):
        raise SkidpadError(f"{root.name} has no bake to lock; bake it first")
    keyframes.take_ownership(root)
    settings_of(root).bake.locked = bool(locked)


def bake_versions(vehicle: bpy.types.Object) -> list[str]:
    """The names of the vehicle's saved versions, oldest first."""
    return [entry.name for entry in settings_of(require_root(vehicle)).bake.versions]


def save_version(vehicle: bpy.types.Object, name: str | None = None) -> str:
    """Stores a copy of the vehicle's baked keys, edits included, and returns its name."""
    return versions.save(require_root(vehicle), name)


def switch_version(vehicle: bpy.types.Object, version: str | int) -> list[str]:
    """Replaces the baked keys with a version's, given by name or index.

    Keys that no version holds are saved first. Returns the names that they were saved under.
    """
    root = require_root(vehicle)
    kept = versions.switch(root, versions.find(root, version))
    if followers.is_followed(root):
        latest.forget()  # two versions that scripts drove have the same stamp
        drives.refresh(root)
    live.leave_alone(bpy.context)
    bpy.context.view_layer.update()
    return kept


def rename_version(vehicle: bpy.types.Object, version: str | int, name: str) -> None:
    root = require_root(vehicle)
    versions.rename(root, versions.find(root, version), name)


def remove_version(vehicle: bpy.types.Object, version: str | int) -> None:
    """Forgets a version. The keys stay as they are."""
    root = require_root(vehicle)
    versions.remove(root, versions.find(root, version))
