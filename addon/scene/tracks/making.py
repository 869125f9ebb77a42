"""Adds and removes tracks."""

from typing import Any

import bpy
import numpy as np

from ...geometry.tracks.layouts import Plan
from ...geometry.tracks.settings import RoadSettings
from ...sim import SkidpadError
from ...sim.polylines import padded
from .. import deleting
from ..formats import FORMAT_VERSION, require_changeable
from ..properties import declared
from . import following, is_track, track_of
from .road import pin_of, refresh

# Blender's time to evaluate a NURBS spline grows with the square of its points.
_MOST_NURBS_POINTS = 2500


def lay_road(curve: Any, settings: RoadSettings, terrain: Any, context: Any) -> Any:
    """Returns the road. A failure leaves the curve as it was."""
    following.follow()  # a script may have cleared Blender's handlers
    track, had_road = track_of(curve), is_track(curve)
    before = declared.read(track, RoadSettings), track.terrain
    if not curve.users_collection:
        raise SkidpadError(f"{curve.name} is in no collection; link it to the scene first")
    declared.write(track, settings)
    track.terrain = terrain
    try:
        refresh(curve, context.scene, context.evaluated_depsgraph_get())
    except SkidpadError:
        declared.write(track, before[0])
        track.terrain = before[1]
        raise
    if not had_road:
        track.format_version = FORMAT_VERSION
        curve.show_in_front = True  # the road would hide it
    return track.road


def _add_spline(data: Any, plan: Plan, metres: float) -> None:
    rows = np.column_stack(np.broadcast_arrays(*plan.points.T / metres, plan.radius, plan.tilt))
    spline = data.splines.new("NURBS" if len(rows) <= _MOST_NURBS_POINTS else "BEZIER")
    if spline.type == "NURBS":
        points, places = spline.points, {"co": np.column_stack([rows[:, :3], np.ones(len(rows))])}
    else:  # the same curve. An open one needs no extra point near each end
        wide = padded(rows if plan.closed else np.delete(rows, [1, -2], axis=0), 1, plan.closed)
        left, right = (2 * wide[1:-1] + wide[:-2]) / 3, (2 * wide[1:-1] + wide[2:]) / 3
        points, rows = spline.bezier_points, (left + right) / 2
        places = {"co": rows[:, :3], "handle_left": left[:, :3], "handle_right": right[:, :3]}
    points.add(len(rows) - 1)
    for key, values in (places | {"radius": rows[:, 3], "tilt": rows[:, 4]}).items():
        points.foreach_set(key, values.astype(np.float32).ravel())
    spline.use_cyclic_u, spline.use_endpoint_u, spline.order_u = plan.closed, not plan.closed, 4
    spline.resolution_u = 8 if len(rows) < 200 else 1


def new_track(name: str, plan: Plan, location: Any, context: Any) -> Any:
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions, data.twist_mode = "3D", "Z_UP"  # so that Blender draws tilt as the road banks
    _add_spline(data, plan, context.scene.unit_settings.scale_length)
    curve = bpy.data.objects.new(name, data)
    curve.location = location
    context.collection.objects.link(curve)
    try:
        lay_road(curve, plan.settings, None, context)
    except SkidpadError:
        bpy.data.curves.remove(data)
        raise
    return curve


def remove_road(curve: Any, keep_mesh: bool) -> None:
    require_changeable(curve)
    track = track_of(curve)
    road, track.road = track.road, None
    if keep_mesh:
        road.lock_location = road.lock_rotation = road.lock_scale = (False, False, False)
        if pin := pin_of(road):
            road.constraints.remove(pin)
        road.parent, road.matrix_basis = None, curve.matrix_world
    elif road.parent == curve:
        deleting.delete([road])
