"""The collision shape of a prop, from its meshes and those of its children."""

import functools
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import sim
from ...sim.bodies import forms
from ...sim.bodies.frames import Frame, relative
from ...sim.bodies.hulls import THINNEST
from ...sim.bodies.props import form_of
from ..arrays import transformed
from ..hierarchy import matrix_in

if TYPE_CHECKING:
    from ..ground.gather import Batch
    from ..ground.shapes import Shape

# Each shape with the bytes of its matrices in the owner's space, so that props that are alike are equal.
Meshes = tuple[tuple["Shape", bytes], ...]
_OWN = np.eye(4).tobytes()
FILLS = 0.88  # share of a simple shape's volume that the hull must have for that shape to be chosen


def meshes_of(batches: Iterable["Batch"], owner: Any) -> Meshes:
    meshes = []
    for batch in batches:
        if batch.source == owner and not batch.instanced:
            meshes.append((batch.shape, _OWN))
            continue
        matrices = np.array(matrix_in(batch.source, owner), np.float64)
        if batch.instanced:
            back = np.array(batch.source.matrix_world.inverted_safe(), np.float64)
            matrices = matrices @ (np.round(back @ batch.matrices, 3) + 0.0)
        meshes.append((batch.shape, matrices.tobytes()))
    return tuple(meshes)


@functools.lru_cache(maxsize=1024)
def joined(meshes: Meshes, scale: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Vertices in metres, and triangles."""
    points, triangles, count = [], [], 0
    for shape, packed in meshes:
        for matrix in np.frombuffer(packed).reshape(-1, 4, 4):
            points.append(transformed(shape.vertices, matrix) * scale)
            triangles.append(shape.triangles + count)
            count += len(shape.vertices)
    return np.concatenate(points), np.concatenate(triangles)


@functools.lru_cache(maxsize=4096)
def fitted(meshes: Meshes, scale: tuple[float, ...], shape: sim.PropShape) -> dict[str, Any]:
    """The fields of `sim.Prop` that give it this shape around the meshes."""
    points, triangles = joined(meshes, scale)
    if shape == sim.PropShape.HOLLOW:
        return {"points": points, "triangles": triangles}
    if shape == sim.PropShape.HULL:
        return {"points": forms.hull(points).skin.points}
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(high - low, THINNEST * (high - low).max())
    axis = int(size.argmax())
    if shape == sim.PropShape.CYLINDER:
        # About its own axis, the farthest point is no farther than the box's nearer side.
        squares = (points - (low + high) / 2) ** 2
        reach = np.sqrt((squares.sum(axis=1, keepdims=True) - squares).max(axis=0))
        sides = np.minimum(np.roll(size, 1), np.roll(size, 2))
        axis = 2 - int(np.round(reach / sides, 2)[::-1].argmin())
    return {"size": tuple(size.tolist()), "centre": tuple(((low + high) / 2).tolist()), "axis": axis}


def form_around(meshes: Meshes, scale: tuple[float, ...], shape: sim.PropShape, name: str) -> forms.Form:
    return form_of(sim.Prop(shape=shape, name=name, **fitted(meshes, scale, shape)))


@functools.lru_cache(maxsize=1024)
def best_shape(meshes: Meshes, scale: tuple[float, ...]) -> sim.PropShape:
    """The simple shape that holds the meshes most snugly, or the hull if none comes close."""
    hull = forms.hull(joined(meshes, scale)[0])
    best, least = sim.PropShape.HULL, hull.volume / FILLS
    for shape in (sim.PropShape.BOX, sim.PropShape.SPHERE, sim.PropShape.CYLINDER, sim.PropShape.CAPSULE):
        form = form_around(meshes, scale, shape, "Prop")
        # A hull of few points falls short of a round shape.
        volume = form.volume * (0.93 if form.rounding else 1)
        if volume < 0.99 * least and _holds(form, hull.skin.points):
            best, least = shape, volume
    return best


def _holds(form: forms.Form, points: np.ndarray) -> bool:
    x, y, z = np.asarray(relative(form.frame, Frame(points)).position).T
    beyond = np.maximum(np.abs(z) - form.points[:, 2].max(), 0) if form.rounding else 0
    radius = form.rounding + form.disc
    return bool(not radius or np.sqrt(x * x + y * y + beyond**2).max() < 1.05 * radius)
