"""Lines that show what a prop collides as, and how a joint may move. Each is an array (2 n, 3) of ends."""

import functools
from typing import Any

import numpy as np
from mathutils import Vector

from ... import sim
from ...sim.bodies.forms import Form
from ...sim.bodies.frames import Frame, placed
from ...sim.polylines import unit
from ..arrays import transformed
from . import VALUE, shapes

_TURN = np.linspace(0, 2 * np.pi, 49)


def _strip(points: np.ndarray) -> np.ndarray:
    return np.repeat(points, 2, axis=0)[1:-1]


def _arc(angles: np.ndarray, radius: float) -> np.ndarray:
    return radius * np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])


def _round(form: Form) -> np.ndarray:
    half, ring = form.points[:, 2].max(), _arc(_TURN, form.rounding + form.disc)
    lines = [_strip(np.add(ring, (0, 0, z))) for z in {-half, half}]
    side = (
        ring[:, [0, 2, 1]]
        if form.rounding
        else form.disc * np.array([(1, 0, 0), (-1, 0, 0)])[[0, 1, 1, 0, 0]]
    )
    up = np.sign(side[:, 2] + 1e-9) if form.rounding else np.array([1, 1, -1, -1, 1])
    side = side + np.outer(up, (0, 0, half))
    side = np.vstack([side, side[:1]])
    return np.vstack([*lines, _strip(side), _strip(side[:, [1, 0, 2]])])


def _creases(points: np.ndarray, faces: np.ndarray) -> np.ndarray:
    """The edges whose two faces are not in one plane."""
    a, b, c = points[faces].transpose(1, 0, 2)
    normals = np.cross(b - a, c - a)
    normals = unit(normals)
    edges = np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    unique, which = np.unique(edges, axis=0, return_inverse=True)
    sums = np.zeros((len(unique), 3))
    np.add.at(sums, which.ravel(), normals.repeat(3, axis=0))
    return points[unique[np.linalg.norm(sums, axis=1) < 1.9999].ravel()]


@functools.lru_cache(maxsize=256)
def of_prop(meshes: shapes.Meshes, scale: tuple[float, ...], shape: sim.PropShape) -> np.ndarray:
    """In metres, in the prop's space without its scale."""
    if shape == sim.PropShape.HOLLOW:
        return _creases(*shapes.joined(meshes, scale))
    form = shapes.form_around(meshes, scale, shape, "Prop")
    if form.rounding or form.disc:
        lines = _round(form)
    else:
        lines = _creases(transformed(form.skin.points, form.matrix), form.skin.faces)
    return np.asarray(placed(form.frame, Frame(lines)).position)


def of_joint(joint: Any, metres: float) -> np.ndarray:
    """In scene units and its own space, which moves with its body, so limits are drawn back from it."""
    stored, size, value = joint.skidpad.joint, joint.empty_display_size, joint.get(VALUE, 0.0)
    if stored.kind == "SLIDER":
        limits = (stored.min_distance - value, stored.max_distance - value)
        ends = np.outer(np.divide(limits, metres) if stored.use_limits else (-size, size), (0, 0, 1))
        stops = [_strip(_arc(_TURN, size / 8) + end) for end in ends] if stored.use_limits else []
        return np.vstack([ends, *stops])
    if stored.kind == "HINGE" and stored.use_limits:
        # The fan starts towards the middle of the body, which is what the eye follows.
        middle = joint.parent.matrix_world @ _middle(joint.parent) if joint.parent else joint.location
        x, y, _ = joint.matrix_world.inverted_safe() @ middle
        angles = np.linspace(stored.min_angle, stored.max_angle, 49) - value + np.arctan2(y, x)
        return _strip(np.vstack([np.zeros(3), _arc(angles, size), np.zeros(3)]))
    ring = _strip(_arc(_TURN, size / 3))
    return ring if stored.kind == "HINGE" else np.vstack([ring, ring[:, [0, 2, 1]], ring[:, [2, 0, 1]]])


def _middle(obj: Any) -> Vector:
    return (Vector(obj.bound_box[0]) + Vector(obj.bound_box[6])) / 2
