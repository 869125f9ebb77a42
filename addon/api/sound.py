"""Engine, shift and tyre sound. A `vehicle` is its root or any of its parts."""

import dataclasses
import os
from pathlib import Path
from typing import Any

import bpy

from ..audio.settings import SoundSettings
from ..scene import importers, keyframes
from ..scene.properties import declared
from ..scene.sound import following, speakers
from ..scene.vehicles import read_settings, settings_of
from ..sim import SkidpadError, fields
from .arguments import checked_root

__all__ = ["add_sound", "add_sound_source", "remove_sound"]

# Cylinders, and for the direct drive the rev limit and the gears. Any other kind has the defaults.
_ENGINES = {
    "PICKUP": (8, 5500, 5),
    "DRIFT_CAR": (6, 7500, 5),
    "KART": (1, 11000, 1),
    "MONSTER_TRUCK": (8, 6500, 2),
    "TRUCK": (6, 2600, 8),
    "ROCK_CRAWLER": (8, 5500, 4),
    "TRAIL_RIG": (6, 6000, 5),
    "OVERLANDER": (6, 5000, 5),
    "BAJA_RACER": (8, 7000, 4),
    "TANK": (12, 2600, 4),
    "SPORT_BIKE": (4, 13000, 6),
    "SEMI_TRACTOR": (6, 2200, 10),
    **dict.fromkeys(("BICYCLE", "SEMI_TRAILER", "BOX_TRAILER"), (0, 6500, 1)),
}


def _clip(value: Any, name: str) -> bpy.types.Sound | None:
    if value is None or isinstance(value, bpy.types.Sound):
        return value
    if not isinstance(value, str | os.PathLike):
        raise SkidpadError(f"{name} must be a sound or a file path, not {value!r}")
    if not Path(bpy.path.abspath(os.fspath(value))).is_file():
        raise SkidpadError(f"The {name.replace('_', ' ')} {value} is missing")
    return bpy.data.sounds.load(os.fspath(value), check_existing=True)


def _settings(root: bpy.types.Object, values: dict[str, Any]) -> SoundSettings:
    """As stored, with these values. What has never been set suits the vehicle's kind."""
    stored, known = settings_of(root).sound, {entry.name for entry in dataclasses.fields(SoundSettings)}
    if unknown := sorted(values.keys() - known):
        raise SkidpadError(f"Sound has no field {unknown[0]}")
    usual: dict[str, Any] = dict(
        zip(("cylinders", "top_rpm", "gears"), _ENGINES.get(settings_of(root).kind, ()), strict=False)
    )
    usual = {name: value for name, value in usual.items() if not stored.is_property_set(name)}
    usual |= {
        r.name: getattr(SoundSettings(), r.name)
        for r in fields.row_specs(SoundSettings)
        if not getattr(stored, r.name)
    }
    return fields.checked(
        dataclasses.replace(declared.read(stored, SoundSettings), **usual | values), root.name
    )


def add_sound(vehicle: bpy.types.Object, **values: Any) -> bpy.types.Object:
    """Puts a speaker on the vehicle if it has none, and makes its sound again. Returns the speaker.

    `values` set fields of `root.skidpad.sound`. A clip may be a sound or a file's path. A vehicle with no
    bake is silent until it has one.
    """
    from ..scene.bake import drives
    from ..scene.sound import clips, making

    root, scene = checked_root(vehicle), bpy.context.scene
    stored = settings_of(root).sound
    keyframes.require_writable(root)
    read_settings(root, scene)  # which refuses a rig that has lost its chassis
    names = [f"{name}_clip" for name in following.CLIPS]
    with importers.undone_on_error():
        chosen = {name: _clip(values.pop(name, getattr(stored, name)), name) for name in names}
        settings = _settings(root, values)
        for name, clip in chosen.items():
            if clip:
                clips.read(clip, f"{root.name}: the {name.replace('_', ' ')}")
        drive = drives.drive_of(root)
    declared.write(stored, settings)
    for name, clip in chosen.items():
        setattr(stored, name, clip)
    if not any(obj.type == "SPEAKER" for obj in scene.objects):
        speakers.prepare_scene(scene)
    speaker = speakers.source_of(root, "engine") or speakers.add(root, "engine")
    if drive:
        making.make(drive)
    return speaker


def add_sound_source(vehicle: bpy.types.Object, part: str) -> bpy.types.Object:
    """Gives the "SHIFT" or the "TYRE" sound a speaker of its own, to place or to mix apart."""
    root = checked_root(vehicle)
    if part not in ("SHIFT", "TYRE"):
        raise SkidpadError(f"part must be SHIFT or TYRE, not {part!r}")
    if not speakers.source_of(root, "engine"):
        add_sound(root)
    keyframes.require_writable(root)
    with importers.undone_on_error():
        speaker = speakers.source_of(root, part.lower()) or speakers.add(root, part.lower())
        add_sound(root)
    return speaker


def remove_sound(vehicle: bpy.types.Object) -> None:
    """Deletes the speakers and the sounds that Skidpad made. The settings stay."""
    root = checked_root(vehicle)
    keyframes.require_writable(root)
    following.remove(root)
