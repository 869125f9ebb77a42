"""Write motion, telemetry and settings to files."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import bpy

from ..scene.export.settings import ExportSettings
from ..scene.selection import leave_edit_mode
from ..scene.vehicles import root_of
from ..sim import SkidpadError, fields
from ..sim.work import Work, stepwise
from .arguments import checked_objects
from .styling import save_preset

__all__ = ["Exported", "export"]

TELEMETRY, SETTINGS = ".csv", ".json"


@dataclass
class Exported:
    """What an export did."""

    files: list[Path] = field(default_factory=list)  # the one that was asked for, then its companions
    sample_rate: float = 0.0  # of the motion, in Hz
    warnings: list[str] = field(default_factory=list)


@stepwise
def export(
    filepath: str | os.PathLike[str],
    objects: bpy.types.Object | Iterable[bpy.types.Object] | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> Work[Exported]:
    """Writes the scene's range in the format that the file's name ends with.

    That is motion for .glb, .gltf, .fbx, .abc and .usd, telemetry for .csv, and one vehicle's settings for
    .json. `objects` are by default all vehicles and whatever else is baked. `options` are `preset`,
    `structure`, `root_motion`, `cameras`, `scenery`, `skid_marks`, `belt_links` and `samples_per_frame`.
    """
    from ..scene.export import choosing, destination, shot, table

    path = checked_path(filepath)
    if unknown := sorted(options.keys() - {spec.name for spec in fields.specs(ExportSettings)}):
        raise SkidpadError(f"export has no option {unknown[0]}")
    settings = fields.checked(ExportSettings(**options), "export")
    bpy.context.view_layer.update()
    chosen = None if objects is None else checked_objects(objects)
    result, suffix = Exported(), path.suffix.lower()
    with destination.written_aside(path, overwrite, result.files) as folder:
        if suffix not in (TELEMETRY, SETTINGS):
            leave_edit_mode()
            result.sample_rate, result.warnings = yield from shot.write(folder / path.name, chosen, settings)
        elif not (roots := [g.root for g in choosing.groups_of(bpy.context.view_layer, chosen) if g.root]):
            raise SkidpadError("There is no vehicle to export; rig a model or add one")
        elif suffix == TELEMETRY:
            table.write(folder / path.name, roots)
        else:
            save_preset(_only_vehicle(roots, chosen), filepath=folder / path.name)
    return result


def checked_path(filepath: str | os.PathLike[str]) -> Path:
    """The absolute path, if this Blender can write its format."""
    from ..scene.export.formats import FORMATS

    if not isinstance(filepath, str | os.PathLike) or not os.fspath(filepath):
        raise SkidpadError(f"filepath must name a file, not {filepath!r}")
    if os.fspath(filepath).startswith("//") and not bpy.data.filepath:
        raise SkidpadError(f"{filepath} is relative to the .blend, which has not been saved")
    path = Path(bpy.path.abspath(os.fspath(filepath))).absolute()
    kind = FORMATS.get(path.suffix.lower())
    if kind is None and path.suffix.lower() not in (TELEMETRY, SETTINGS):
        raise SkidpadError(f"{path.name} must end with one of {', '.join([*FORMATS, TELEMETRY, SETTINGS])}")
    if kind and not kind.is_available:
        raise SkidpadError(f"{path.name}: this Blender has no {kind.name} exporter, or it is turned off")
    return path


def _only_vehicle(roots: list[bpy.types.Object], chosen: list[bpy.types.Object] | None) -> bpy.types.Object:
    """Settings are those of one vehicle: the only one, or else the active one."""
    named = [root for root in roots if chosen is None or root in map(root_of, chosen)]
    root = named[0] if len(named) == 1 else root_of(bpy.context.object)
    if root not in named:
        raise SkidpadError(f"A settings file holds one vehicle; choose one of the {len(named)}")
    return root
