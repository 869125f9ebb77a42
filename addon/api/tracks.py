"""Roads along curves: making them, importing them and reading their paths."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ..geometry.tracks import Centreline, layouts, read_track
from ..geometry.tracks.settings import Markings, RoadSettings
from ..scene import tracks
from ..scene.properties import declared
from ..scene.selection import leave_edit_mode, select_only
from ..scene.tracks import making, track_of
from ..scene.tracks.curves import check_curve
from ..sim import SkidpadError, fields
from .arguments import checked_choice

__all__ = ["Centreline", "add_track", "import_track", "make_track", "remove_road", "track_path"]

_IMPORT_SPACING = 4.0  # m between control points: close enough to hold a bend of 8 m radius


def _with(settings: RoadSettings, changed: dict[str, Any]) -> RoadSettings:
    changed = fields.checked_values(RoadSettings, changed, "Track")
    return fields.checked(replace(settings, **changed), "Track")


def _added(name: str, plan: layouts.Plan, location: Any) -> bpy.types.Object:
    leave_edit_mode()
    curve = making.new_track(name, plan, location, bpy.context)
    select_only([curve])
    return curve


def make_track(
    curve: bpy.types.Object, terrain: bpy.types.Object | None = None, **settings: Any
) -> bpy.types.Object:
    """Lays a road along a curve, or changes the one it has. Returns the road's mesh object."""
    curve = tracks.curve_of(curve)
    check_curve(curve)
    if curve.library:
        raise SkidpadError(f"{curve.name} is linked; make a library override to give it a road")
    if not (terrain is None or isinstance(terrain, bpy.types.Object)):
        raise SkidpadError(f"{curve.name}: terrain must be a mesh object, not {terrain!r}")
    wanted = _with(declared.read(track_of(curve), RoadSettings), settings)
    return making.lay_road(curve, wanted, terrain or track_of(curve).terrain, bpy.context)


def remove_road(track: bpy.types.Object, keep_mesh: bool = False) -> None:
    """Leaves the bare curve. With `keep_mesh`, the road stays as a mesh of the user's own."""
    curve = tracks.curve_of(track)
    check_curve(curve)
    if not tracks.is_track(curve) or curve.library:
        raise SkidpadError(f"{curve.name} is linked" if curve.library else f"{curve.name} has no road")
    making.remove_road(curve, keep_mesh)


def add_track(layout: str = "CIRCUIT", seed: int = 0, **settings: Any) -> bpy.types.Object:
    """Adds a starter layout that starts at the 3D cursor. Returns its curve, which is left active."""
    checked_choice("layout", layout, layouts.Layout.__members__)
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise SkidpadError(f"seed must be a whole number from 0 up, not {seed!r}")
    plan = layouts.plan(layouts.Layout[layout], seed)
    plan.settings = _with(plan.settings, settings)
    return _added(layout.replace("_", " ").title(), plan, bpy.context.scene.cursor.location)


def import_track(
    filepath: str | os.PathLike[str], closed: bool | None = None, **settings: Any
) -> bpy.types.Object:
    """Adds the track in a CSV, GeoJSON or GPX file. Returns its curve, which is left active."""
    if not isinstance(filepath, str | os.PathLike) or not os.fspath(filepath):
        raise SkidpadError("Choose a CSV, GeoJSON or GPX file")
    path = Path(bpy.path.abspath(os.fspath(filepath)))
    line = read_track(path, closed=None if closed is None else bool(closed))
    usual = RoadSettings(
        width=max(round(float(np.median(line.widths)), 1), 0.5),
        markings=Markings.CIRCUIT if line.closed else Markings.ROAD,
        kerbs=line.closed,
    )
    plan = layouts.fitted(line, _IMPORT_SPACING, usual)
    plan.settings = _with(usual, settings)
    return _added(path.stem, plan, (0, 0, 0))


def track_path(track: bpy.types.Object, spacing: float = 5.0) -> Centreline:
    """The middle of a track's road as it is now, in world metres. A bare curve has a `width` of None."""
    if not isinstance(spacing, int | float | np.number):
        raise SkidpadError(f"spacing must be a distance in metres, not {spacing!r}")
    return tracks.read_centreline(track, bpy.context.scene, float(spacing))
