"""Reads the splines of a curve object into world metres."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...geometry.tracks import splines
from ...sim import SkidpadError
from .. import arrays


@contextmanager
def naming(obj: Any) -> Iterator[None]:
    """Puts the object's name before a message from the geometry, which knows no names."""
    try:
        yield
    except SkidpadError as error:
        raise SkidpadError(f"{obj.name}: {error}") from None


def check_curve(obj: Any) -> None:
    if not isinstance(obj, bpy.types.Object):
        raise SkidpadError("No curve is chosen" if obj is None else f"{obj!r} is not a curve object")
    if obj.type != "CURVE":
        raise SkidpadError(f"{obj.name} is not a Bézier, NURBS or poly curve; try Object > Convert > Curve")


def to_metres(obj: Any, scene: Any, depsgraph: Any) -> np.ndarray:
    """The 4x4 matrix from the object's space to world metres."""
    if obj.visible_get(view_layer=depsgraph.view_layer) or obj.constraints or obj.parent_type != "OBJECT":
        matrix = np.array(obj.matrix_world, np.float64)
    else:  # Blender leaves `matrix_world` as it was on an object that is disabled in viewports
        matrix = np.array(obj.matrix_basis, np.float64)
        if obj.parent is not None:
            return to_metres(obj.parent, scene, depsgraph) @ np.array(obj.matrix_parent_inverse) @ matrix
    matrix[:3] *= scene.unit_settings.scale_length
    return matrix


def _spline(spline: Any, matrix: np.ndarray) -> splines.Spline:
    points = spline.bezier_points if spline.type == "BEZIER" else spline.points
    radius, tilt = arrays.read(points, "radius", np.float32), arrays.read(points, "tilt", np.float32)
    tilt *= -1 if np.linalg.det(matrix) < 0 else 1

    def placed(local: np.ndarray) -> np.ndarray:
        return arrays.transformed(local[:, :3], matrix)

    closed = spline.use_cyclic_u
    if spline.type == "BEZIER":
        at, left, right = (
            placed(arrays.read(points, name, np.float32, 3)) for name in ("co", "handle_left", "handle_right")
        )
        return splines.bezier(at, left, right, closed, radius, tilt)
    local = arrays.read(points, "co", np.float32, 4)
    if spline.type == "POLY":
        return splines.straight(placed(local), closed, radius, tilt)
    switches = spline.order_u, spline.use_endpoint_u, spline.use_bezier_u
    return splines.nurbs(placed(local), closed, radius, tilt, local[:, 3], *switches)


def read_splines(obj: Any, matrix: np.ndarray, depsgraph: Any) -> list[splines.Spline]:
    """The longest comes first. Stray points are left out, unless there is nothing else."""
    if not np.isfinite(matrix).all():
        raise SkidpadError("its transform is not a finite number")
    deformed = obj.evaluated_get(depsgraph) if obj.modifiers or obj.data.shape_keys else None
    curve = deformed.to_curve(depsgraph, apply_modifiers=True) if deformed else obj.data
    try:
        usable = [spline for spline in curve.splines if spline.point_count_u > 1] or curve.splines[:1]
        with np.errstate(invalid="ignore"):
            found = [_spline(spline, matrix) for spline in usable]
    finally:
        if deformed:
            deformed.to_curve_clear()
    if not found:
        raise SkidpadError("it has no points; draw the path in Edit Mode")
    if len(found) > 1:
        found.sort(key=lambda spline: -spline.rough_length)
    return found[:1] + [spline for spline in found[1:] if spline.rough_length > 1]
