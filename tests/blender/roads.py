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


def road_of(curve):
    return curve.skidpad.track.road


def vertices_of(obj):
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    return np.array([obj.matrix_world @ vertex.co for vertex in mesh.vertices])


def heights_under(ground, points):
    hits = [ground.raycast(np.add(point, (0, 0, 2)), (0, 0, -1), 10) for point in points]
    return np.array([hit.point[2] if hit else np.nan for hit in hits])


def hills(cuts=120):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts, size=260)
    for vertex in bpy.context.object.data.vertices:
        vertex.co.z = 5 * np.sin(vertex.co.x / 23) * np.cos(vertex.co.y / 31)
    return bpy.context.object
