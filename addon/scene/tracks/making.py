"""Adds and removes tracks."""

from typing import Any

import bpy
import numpy as np

from ...geometry.tracks.layouts import Plan
from ...geometry.tracks.settings import RoadSettings
from ...sim import SkidpadError
from ..properties import declared
from ..properties.tracks import FORMAT_VERSION
from . import following
from .road import is_track, refresh, track_of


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


def new_track(name: str, plan: Plan, location: Any, context: Any) -> Any:
    data = bpy.data.curves.new(name, "CURVE")
    data.dimensions, data.twist_mode = "3D", "Z_UP"  # so that Blender draws tilt as the road banks
    spline = data.splines.new("NURBS")
    count = len(plan.points)
    spline.points.add(count - 1)
    weighted = np.column_stack([plan.points / context.scene.unit_settings.scale_length, np.ones(count)])
    spline.points.foreach_set("co", weighted.astype(np.float32).ravel())
    for key, values in (("radius", plan.radius), ("tilt", plan.tilt)):
        spline.points.foreach_set(key, np.full(count, values, np.float32))
    spline.use_cyclic_u, spline.use_endpoint_u, spline.order_u = plan.closed, not plan.closed, 4
    # Blender's time to draw a NURBS spline grows with the square of its points.
    spline.resolution_u = 8 if count < 200 else 1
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
    track = track_of(curve)
    road, track.road = track.road, None
    if keep_mesh:
        road.lock_location = road.lock_rotation = road.lock_scale = (False, False, False)
    elif road.parent == curve:
        bpy.data.batch_remove([road, road.data] if road.data.users == 1 else [road])
