"""Preset files: JSON with a format version. Reading one runs no code."""

import dataclasses
import json
import re
from pathlib import Path
from typing import Any

import bpy

from ... import sim
from ...sim import SkidpadError, fields
from .fitting import groups_of

FORMAT_VERSION = 1
SUBDIR = "skidpad"
SUFFIX = ".json"
MAX_BYTES = 1_000_000  # a vehicle with the most wheels that Skidpad takes needs a third of this
MAX_NAME_BYTES = 200
# What some system refuses in a file name, what hides a file, and the names of Windows' devices.
_UNSAFE = re.compile(
    r'[<>:"/\\|?*%\x00-\x1f]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)).', re.IGNORECASE
)
_HUB = fields.Spec((0.0, 0.0, 0.0), "", fields.METRES, -1000, 1000, "", "hub")


def path_for(name: str) -> Path:
    """Where the user's preset of this name is saved."""
    stem = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name.strip())
    if not 0 < len(stem.encode()) <= MAX_NAME_BYTES:
        raise SkidpadError(f"A preset's name must be 1 to {MAX_NAME_BYTES} bytes long")
    return Path(bpy.utils.user_resource("SCRIPTS", path="presets"), SUBDIR, stem + SUFFIX)


def name_of(path: str | Path) -> str:
    from urllib.parse import unquote  # late, to keep Blender's start quick

    return unquote(Path(path).stem)


def installed() -> dict[str, Path]:
    """The presets in all of Blender's preset folders, by name."""
    folders = bpy.utils.preset_paths(SUBDIR)
    return {name_of(path): path for folder in folders for path in sorted(Path(folder).glob(f"*{SUFFIX}"))}


def _values(settings: Any) -> dict[str, Any]:
    values = {spec.name: getattr(settings, spec.name) for spec in fields.specs(settings.__class__)}
    for rows in fields.row_specs(settings.__class__):
        values[rows.name] = [_values(row) for row in getattr(settings, rows.name)]
    return {name: value.name if isinstance(value, fields.Choice) else value for name, value in values.items()}


def write(path: Path, vehicle: "sim.Vehicle", kind: sim.Kind, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise SkidpadError(f"The preset {name_of(path)} exists already; remove it, or choose another name")
    content = {
        "format_version": FORMAT_VERSION,
        "kind": kind.name,
        **{name: _values(group) for name, group in groups_of(vehicle).items()},
        "axles": [_values(axle) for axle in vehicle.axles],
        "wheels": [{"hub": wheel.hub, **_values(wheel)} for wheel in vehicle.wheels],
    }
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise SkidpadError(f"{path} could not be written: {error.strerror}") from error


def _settings(blank: Any, values: Any, owner: str, *more: fields.Spec) -> Any:
    """`blank` with these values, checked. A field that is left out keeps its default."""
    specs = {spec.name: spec for spec in (*fields.specs(blank.__class__), *more)}
    lists = {rows.name: rows for rows in fields.row_specs(blank.__class__)}
    if not isinstance(values, dict):
        raise SkidpadError(f"{owner} must be a table of fields")
    if unknown := sorted(values.keys() - specs.keys() - lists.keys()):
        raise SkidpadError(f"{owner}: {unknown[0]} is no field of this version of Skidpad")
    checked = {
        name: fields.checked_rows(lists[name], value, owner)
        if name in lists
        else fields.checked_value(specs[name], value, owner)
        for name, value in values.items()
    }
    return dataclasses.replace(blank, **checked)


def _listed(blank: Any, entries: Any, owner: str, *more: fields.Spec) -> list[Any]:
    if not isinstance(entries, list):
        raise SkidpadError(f"{owner} must be a list")
    return [_settings(blank, entry, f"{owner}[{index}]", *more) for index, entry in enumerate(entries)]


def read(path: Path) -> "tuple[sim.Vehicle, sim.Kind]":
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SkidpadError(f"{path.name} is too large to be a preset")
        # No field is near the range of a float, and a longer whole number would overflow one.
        content = json.loads(
            path.read_bytes(), parse_int=lambda text: int(text) if len(text) < 19 else float(text)
        )
    except SkidpadError:
        raise
    except (OSError, ValueError, RecursionError) as error:
        raise SkidpadError(f"{path.name} could not be read: {error}") from error
    if not isinstance(content, dict) or not isinstance(content.get("format_version"), int):
        raise SkidpadError(f"{path.name} is not a Skidpad preset")
    if content.pop("format_version") > FORMAT_VERSION:
        raise SkidpadError(f"{path.name} was saved by a newer Skidpad; update the add-on")
    kind_field = dataclasses.replace(_HUB, default=sim.Kind.ROAD_CAR, name="kind")
    kind = fields.checked_value(kind_field, content.pop("kind", None), path.name)
    vehicle = sim.Vehicle(
        _listed(sim.Wheel(), content.pop("wheels", None), f"{path.name}, wheels", _HUB),
        _listed(sim.AxleSettings(), content.pop("axles", None), f"{path.name}, axles"),
        name=path.name,
    )
    for name, blank in groups_of(vehicle).items():
        setattr(vehicle, name, _settings(blank, content.pop(name, {}), f"{path.name}, {name}"))
    if content:
        raise SkidpadError(f"{path.name}: {min(content)} is no part of a preset in this version of Skidpad")
    return vehicle.checked(), kind
