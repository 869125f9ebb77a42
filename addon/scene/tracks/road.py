"""The road of a track: an ordinary mesh, parented to the curve, that is written again when that changes."""

import hashlib
from dataclasses import astuple
from functools import partial
from math import isclose
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.tracks import Centreline
from ...geometry.tracks.quads import RoadMesh
from ...geometry.tracks.settings import RoadSettings
from ...geometry.tracks.spine import Heights, spine
from ...geometry.tracks.splines import Spline
from ...geometry.tracks.sweep import sweep
from ...sim import SkidpadError
from .. import arrays
from ..formats import FORMAT_VERSION
from ..ground import changes
from ..properties import declared
from ..selection import collection_beside
from . import curve_of, is_track, memory, track_of
from .curves import naming, read_splines, to_metres
from .materials import fill_slots
from .terrain import Terrain

_MADE_FROM = "skidpad_made_from"  # on the mesh, so that it is saved, copied and undone with it
_SIZE = "skidpad_radius_and_scale"


def _terrain(curve: Any, scene: Any, depsgraph: Any) -> tuple[Heights | None, Any]:
    """Its heights around the curve's origin, and a value that changes when they do."""
    obj = track_of(curve).terrain
    if obj is None or not obj.users_collection:
        return None, None
    if obj.type != "MESH" or obj == track_of(curve).road:
        raise SkidpadError(f"its terrain must be a mesh other than its road, and {obj.name} is not")
    uid = obj.session_uid
    # Each stroke of a brush would wait for the terrain to be indexed again.
    if uid not in memory.terrains or (uid in memory.reshaped_terrains and obj.mode in {"OBJECT", "EDIT"}):
        memory.terrains[uid] = Terrain(obj, scene, depsgraph, memory.terrains.get(uid))
        memory.reshaped_terrains.discard(uid)
    matrix = to_metres(obj, scene, depsgraph)
    matrix[:3, 3] -= to_metres(curve, scene, depsgraph)[:3, 3]
    if not np.isfinite(matrix).all():
        raise SkidpadError(f"its terrain, {obj.name}, has a transform that is not a finite number")
    return partial(memory.terrains[uid].heights, matrix), (memory.terrains[uid].content, matrix.tolist())


def _discount_applied_scale(curve: Any, splines: list[Spline]) -> tuple[float, float]:
    """Applying a scale multiplies every point's radius, and is not meant to widen the road.

    Returns the radius and the scale, by which the next call tells that from an edit.
    """
    track, radii = track_of(curve), splines[0].radii
    radius, scale = float(np.median(radii)) if len(radii) else 0.0, curve.matrix_basis.median_scale
    if radius > 0 and not is_track(curve):
        track.unit_radius = 1 if 1 / 3 <= radius <= 3 else radius
    elif radius > 0 and _needs_writing(curve, made_from=""):
        radius_was, scale_was = track.road.data.get(_SIZE, (0, scale))
        if not isclose(scale, scale_was, rel_tol=1e-3) and isclose(
            radius * scale, radius_was * scale_was, rel_tol=1e-3
        ):
            track.unit_radius *= radius / radius_was
    for spline in splines:
        spline.divide_radii(track.unit_radius)
    return radius, scale


def refresh(curve: Any, scene: Any, depsgraph: Any) -> Centreline:
    """Brings a track's road up to date. Returns the middle of it, in metres from the curve's origin."""
    track = track_of(curve)
    with naming(curve):
        if track.format_version > FORMAT_VERSION:
            raise SkidpadError("its track was made by a newer Skidpad")
        # Leaving the position out means that a track is moved without being made again.
        matrix = to_metres(curve, scene, depsgraph)
        matrix[:3, 3] *= 0
        splines = read_splines(curve, matrix, depsgraph)
        if np.linalg.cond(matrix[:3, :3]) > 1e6:
            raise SkidpadError("it is scaled to nothing along one axis; apply its scale")
        settings = declared.read(track, RoadSettings)
        size = _discount_applied_scale(curve, splines)
        heights, terrain_state = _terrain(curve, scene, depsgraph)
        digest = hashlib.sha1(repr((astuple(settings), terrain_state, [s.closed for s in splines])).encode())
        for part in (matrix, *(spline.coefficients for spline in splines)):
            digest.update(part.tobytes())
        made_from = digest.hexdigest()

        laid = memory.roads.get(curve.session_uid)
        if laid is None or laid.made_from != made_from:
            laid = memory.roads[curve.session_uid] = memory.Laid(
                made_from, [spine(s, settings, heights) for s in splines]
            )
        if _needs_writing(curve, made_from):
            _write(curve, sweep(laid.spines, settings, heights), matrix[:3, :3], scene)
            track.road.data[_MADE_FROM], track.road.data[_SIZE] = made_from, size
    return laid.spines[0]


def _needs_writing(curve: Any, made_from: str) -> bool:
    road = track_of(curve).road
    if not is_track(curve):
        return True
    if curve.library or road.mode != "OBJECT":
        return False
    moved = road.matrix_basis != Matrix() or road.matrix_parent_inverse != Matrix()
    moved |= getattr(pin_of(road), "target", None) != curve
    return road.parent != curve or moved or road.data.get(_MADE_FROM) != made_from


def pin_of(road: Any) -> Any:
    return next((each for each in road.constraints if each.type == "COPY_TRANSFORMS"), None)


def _own_road(curve: Any) -> Any:
    """The curve's road, with a mesh that nothing else shows. A duplicated curve starts with another's."""
    track = track_of(curve)
    road = track.road
    if not is_track(curve) or (road.parent != curve and curve_of(road) != road) or road.library:
        name = f"{curve.name} Road"
        road = road.copy() if is_track(curve) else bpy.data.objects.new(name, bpy.data.meshes.new(name))
        road.name = name
        road.lock_location = road.lock_rotation = road.lock_scale = (True, True, True)
        collection_beside(curve).objects.link(road)
        track.road = road
    if road.data.users > 1 or road.data.library or road.data.override_library:
        road.data = road.data.copy()
    if road.parent != curve:
        road.parent = curve
    # Parenting alone would send the road along the path of a curve that has Path Animation on.
    pin = pin_of(road) or road.constraints.new("COPY_TRANSFORMS")
    if pin.target != curve:
        pin.target = curve
    road.matrix_parent_inverse = road.matrix_basis = Matrix()
    return road


def _write(curve: Any, made: RoadMesh, axes: np.ndarray, scene: Any) -> None:
    road = _own_road(curve)
    mesh = road.data
    quads = made.quads[:, ::-1] if np.linalg.det(axes) < 0 else made.quads
    arrays.fill(mesh, made.vertices @ np.linalg.inv(axes).T, quads)
    for name, kind, values in (
        ("material_index", "INT", made.slots.astype(np.int32)),
        ("sharp_face", "BOOLEAN", made.flat),
    ):
        attribute = mesh.attributes.get(name) or mesh.attributes.new(name, kind, "FACE")
        attribute.data.foreach_set("value", values.ravel())
    uvs = made.uvs.astype(np.float32).take(quads.ravel(), axis=0)
    mesh.uv_layers.new(name="UVMap", do_init=False).uv.foreach_set("vector", uvs.ravel())
    fill_slots(mesh, scene)
    _report(road)


def empty(curve: Any) -> None:
    """Leaves no road on a curve that can have none, so that nothing drives on an old one."""
    track = track_of(curve)
    if track.format_version <= FORMAT_VERSION and _needs_writing(curve, made_from=""):
        road = _own_road(curve)
        road.data.clear_geometry()
        road.data[_MADE_FROM] = ""
        _report(road)


def _report(road: Any) -> None:
    """Tells the ground. Blender reports no change that is made while it is reporting changes."""
    changes.pending.anything = changes.pending.layout = True
    changes.pending.reshaped.add(road.session_uid)
