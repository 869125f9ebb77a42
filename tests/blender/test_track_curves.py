"""Curves read as Blender draws them."""

import itertools

import bpy
import numpy as np
import pytest
from roads import curve_object, gaps

from skidpad.scene.tracks import read_centreline
from skidpad.sim import SkidpadError

POINTS = np.array([(0, 0, 0), (30, 4, 1), (55, 30, 3), (40, 60, 0), (5, 50, 2), (-25, 55, 1), (-30, 20, 0)])


def drawn(obj):
    obj.data.splines[0].resolution_u = 256
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).to_mesh()
    return np.array([obj.matrix_world @ vertex.co for vertex in mesh.vertices])


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("kind", ["BEZIER", "POLY", "NURBS"])
def test_a_moved_curve_in_centimetres_is_read_in_world_metres(scene, kind, closed):
    scene.unit_settings.scale_length = 0.01
    obj = curve_object(POINTS, kind, closed)
    obj.location, obj.rotation_euler, obj.scale = (500, -200, 30), (0.1, 0, 2), (100, 150, 80)
    line = read_centreline(obj, scene, 0.1)
    assert line.closed == closed and line.width is None
    assert gaps(drawn(obj) / 100, line.points).max() < 0.06
    assert np.median(np.linalg.norm(np.diff(line.points, axis=0), axis=1)) == pytest.approx(0.1, rel=0.01)
    assert (np.diff(line.control) > 0).all() and 0 <= line.control[0] < line.control[-1] < len(POINTS)


def test_every_kind_of_nurbs_knot(scene):
    switches = [False, True]
    for order, closed, endpoint, bezier in itertools.product((2, 3, 4, 5), switches, switches, switches):
        count = 13 - closed
        angles = np.arange(count) * 0.45
        points = (
            np.stack([np.cos(angles), np.sin(angles), angles * 0], 1)
            * (20 + np.arange(count) % 3 * 4)[:, None]
        )
        obj = curve_object(points, "NURBS", closed)
        spline = obj.data.splines[0]
        spline.points[2].co.w = 3
        spline.order_u, spline.use_endpoint_u, spline.use_bezier_u = order, endpoint, bezier
        line, expected = read_centreline(obj, scene, 0.1), drawn(obj)
        assert gaps(expected, line.points).max() < 0.06, (order, closed, endpoint, bezier)
        assert gaps(line.points[::20], expected).max() < 0.5, (order, closed, endpoint, bezier)
        assert (np.diff(line.control) > 0).all(), (order, closed, endpoint, bezier)


@pytest.mark.parametrize("kind", ["BEZIER", "POLY"])
def test_doubled_points_make_no_kink_and_keep_their_numbers(scene, kind):
    obj = curve_object([(0, 0, 0), (0, 0, 0), (20, 0, 0), (20, 0, 0), (50, 0, 0), (50, 0, 0)], kind)
    line = read_centreline(obj, scene, 1)
    assert line.points[:, 0] == pytest.approx(np.arange(51), abs=0.1)
    assert 1 < line.control[10] < 2 and 3 < line.control[30] < 4


def test_a_hook_moves_the_path(scene):
    obj = curve_object(POINTS, "POLY")
    hook = obj.modifiers.new("Hook", "HOOK")
    hook.object = bpy.data.objects.new("Handle", None)
    scene.collection.objects.link(hook.object)
    hook.vertex_indices_set([0])
    hook.object.location.z = 7
    assert read_centreline(obj, scene, 1).points[0] == pytest.approx((0, 0, 7))


@pytest.mark.parametrize("kind", ["BEZIER", "POLY", "NURBS"])
@pytest.mark.parametrize(
    ("points", "message"),
    [([], "no points"), ([(1, 2, 3)], "one point"), ([(1, 2, 3)] * 4, "one place"), (POINTS * 1e4, "limit")],
)
def test_a_curve_that_is_no_path_is_named(scene, kind, points, message):
    obj = curve_object(points, kind)
    if kind == "BEZIER" and message == "one place":
        for point in obj.data.splines[0].bezier_points:
            point.handle_left = point.handle_right = point.co
    with pytest.raises(SkidpadError, match=f"Path: .*{message}"):
        read_centreline(obj, scene, 1)


def test_other_things_are_refused(scene):
    with pytest.raises(SkidpadError, match="No curve"):
        read_centreline(None, scene, 1)
    with pytest.raises(SkidpadError, match="Marker is not a"):
        read_centreline(bpy.data.objects.new("Marker", None), scene, 1)
