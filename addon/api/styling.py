"""Built-in vehicles, chassis meshes and presets. A `vehicle` is its root or any of its parts."""

import dataclasses
import math
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from .. import sim
from ..scene import chassis_mesh, generated, importers, placement
from ..scene.importers import import_model
from ..scene.presets import files, fitting
from ..scene.selection import leave_edit_mode, select_only
from ..scene.vehicles import read_settings, root_of, settings_of, write_settings
from ..sim import SkidpadError
from .arguments import checked_kind, checked_root

__all__ = [
    "add_vehicle",
    "apply_preset",
    "fit_chassis_mesh",
    "import_model",
    "presets",
    "remove_preset",
    "restore_body",
    "save_preset",
    "set_chassis_mesh",
]


def add_vehicle(
    preset: str | sim.Kind = "ROAD_CAR", location: Sequence[float] | None = None, hitch: bool = True
) -> bpy.types.Object:
    """Adds a built-in vehicle at a clear spot near `location` or the 3D cursor. Returns its root, active.

    With `hitch`, a trailer that is given no `location` goes behind the active vehicle, if there is one.
    """
    from ..scene import hitching

    kind = checked_kind(preset)
    context: Any = bpy.context
    point = Vector(context.scene.cursor.location if location is None else location)
    if len(point) != 3 or not all(map(math.isfinite, point[:])):
        raise SkidpadError(f"location must be three finite numbers, not {location!r}")
    leave_edit_mode()
    with importers.undone_on_error():
        root = generated.build_vehicle(kind, context.scene, importers.open_collection())
        tower = root_of(context.view_layer.objects.active) if hitch and location is None else None
        if tower and settings_of(root).controller.form == "TRAILER":
            hitching.hitch(root, tower, context.scene)
        else:
            placement.place(root, point, context)
    select_only([root])
    return root


def set_chassis_mesh(
    vehicle: bpy.types.Object,
    source: bpy.types.Object | bpy.types.Collection | str | os.PathLike[str],
    remove_wheels: bool = True,
) -> bpy.types.Object:
    """Replaces the body with a copy of an object and its children, a collection or a model file.

    Returns the empty whose location, rotation and scale place the new body. Without `remove_wheels` the
    model is taken whole, facing as it does in the world.
    """
    root = checked_root(vehicle)
    if not isinstance(source, bpy.types.Object | bpy.types.Collection | str | os.PathLike):
        raise SkidpadError(f"source must be an object, a collection or a file path, not {source!r}")
    leave_edit_mode()
    try:
        return chassis_mesh.replace_body(root, source, remove_wheels, bpy.context.scene)
    finally:
        select_only([root])


def fit_chassis_mesh(vehicle: bpy.types.Object, stretch: bool = False) -> None:
    """Centres the chassis mesh in the chassis box and sizes it to fit, or with `stretch` to fill it."""
    chassis_mesh.fit(checked_root(vehicle), stretch)
    bpy.context.view_layer.update()


def restore_body(vehicle: bpy.types.Object) -> None:
    """Deletes the chassis mesh, and brings back the body that it replaced."""
    root = checked_root(vehicle)
    leave_edit_mode()
    chassis_mesh.restore_body(root)
    select_only([root])


def presets() -> list[str]:
    """The names that `apply_preset` takes: the built-in kinds, then the saved presets."""
    return [*sim.Kind.__members__, *files.installed()]


def _file(path: str | os.PathLike[str]) -> Path:
    return Path(bpy.path.abspath(os.fspath(path)))


def apply_preset(vehicle: bpy.types.Object, preset: str | sim.Kind | os.PathLike[str]) -> None:
    """Applies a built-in kind, a saved preset by name, or a preset file, sized to this vehicle."""
    from ..scene.rigging.resizing import keep_what_is_modelled

    root = checked_root(vehicle)
    own = read_settings(root, bpy.context.scene).checked()
    kind = sim.Kind.__members__.get(preset) if isinstance(preset, str) else preset
    if isinstance(kind, sim.Kind):
        source = dataclasses.replace(fitting.sized_as(own, kind), start=own.start)
    elif (path := files.installed().get(str(preset)) or _file(str(preset))).suffix.lower() == files.SUFFIX:
        source, kind = files.read(path)
    else:
        raise SkidpadError(
            f"preset must be a {files.SUFFIX} file or one of {', '.join(presets())}, not {preset!r}"
        )
    fitted = fitting.fitted(source, kind, own)
    keep_what_is_modelled(root, own, fitted)
    write_settings(root, fitted.checked())
    settings_of(root).kind = kind.name


def save_preset(
    vehicle: bpy.types.Object,
    name: str = "",
    filepath: str | os.PathLike[str] = "",
    overwrite: bool = False,
) -> Path:
    """Saves the vehicle's settings under a name in the preset menu, or to a file. Returns the file's path."""
    root = checked_root(vehicle)
    if name.strip() in sim.Kind.__members__:
        raise SkidpadError(f"{name} is a built-in preset; choose another name")
    path = _file(bpy.path.ensure_ext(os.fspath(filepath), files.SUFFIX)) if filepath else files.path_for(name)
    kind = sim.Kind[settings_of(root).kind]
    files.write(path, read_settings(root, bpy.context.scene).checked(), kind, overwrite)
    return path


def remove_preset(name: str) -> None:
    """Deletes the file of a saved preset."""
    path = files.installed().get(name)
    if path is None:
        raise SkidpadError(f"There is no saved preset named {name}")
    try:
        path.unlink()
    except OSError as error:
        raise SkidpadError(f"{path} could not be deleted: {error.strerror}") from error
