"""Curves and measures for the tests of tracks."""

import bpy
import numpy as np


def curve_object(points, kind="BEZIER", closed=False):
    curve = bpy.data.curves.new("Path", "CURVE")
    curve.dimensions = "3D"
    if len(points):
        spline = curve.splines.new(kind)
        controls = spline.bezier_points if kind == "BEZIER" else spline.points
        controls.add(len(points) - 1)
        spline.use_cyclic_u, spline.order_u = closed, 4
        for control, point in zip(controls, points, strict=True):
            if kind == "BEZIER":
                control.handle_left_type = control.handle_right_type = "AUTO"
            control.co = point if kind == "BEZIER" else (*point, 1)
    obj = bpy.data.objects.new("Path", curve)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def gaps(points, others):
    """How far each point is from the nearest of the others."""
    return np.array([np.linalg.norm(others - point, axis=1).min() for point in points])
