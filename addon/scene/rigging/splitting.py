"""Splits an object into pieces that can move apart. The object's own mesh is never changed."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from .. import arrays
from ..arrays import Indices
from . import cutting, modifiers

BODY = 0
_ORIGIN = "skidpad_origin"


def split(obj: Any, labels: Indices) -> dict[int, bpy.types.Object]:
    """One object for each label, given one label for each vertex of `obj` as it is seen.

    `obj` itself gets a new mesh and becomes the piece with the lowest label; the others are copies of it.
    The piece labelled BODY is taken to stay where it is, and gets any face between two labels. Modifiers
    stay live wherever they give the same result. The others are applied, and on `obj` switched off.
    """
    seen = _face_labels(obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data, labels)
    mesh, stack = obj.data, modifiers.enabled(obj)
    depth = max((index + 1 for index, entry in enumerate(stack) if not modifiers.is_local(entry)), default=0)
    applied = {entry.name for entry in stack[:depth]}
    live_body = _live_body(obj, stack, seen) if applied else None
    frozen = _frozen(obj, applied) if applied else mesh
    try:
        faces = np.full(len(frozen.polygons), seen.min())
        origins = face_origins(obj, frozen, stack[depth:])
        faces[origins] = seen
        first, *others = np.unique(faces).tolist()
        pieces, source = {first: obj}, cutting.Source(frozen)
        for label in others:
            pieces[label] = _copy_without(obj, applied)
            for collection in editable_collections(obj):
                collection.objects.link(pieces[label])
            cutting.cut(pieces[label], source, faces == label, with_loose=False)
        if live_body is not None:
            cutting.cut(obj, cutting.Source(mesh), live_body, with_loose=True)
        else:
            cutting.cut(obj, source, faces == first, with_loose=True)
            for entry in stack[:depth]:
                entry.show_viewport = entry.show_render = False
    finally:
        if applied:
            bpy.data.meshes.remove(frozen)
    return pieces


def editable_collections(obj: bpy.types.Object) -> list[bpy.types.Collection]:
    """Where to put something that belongs beside `obj`."""
    scene = bpy.context.scene
    shown = {scene.collection, *scene.collection.children_recursive}
    found = [c for c in obj.users_collection if c in shown and not (c.library or c.override_library)]
    return found or [scene.collection]


def local_copy(obj: bpy.types.Object) -> Any:
    copy = obj.copy()
    return copy.make_local() if copy.override_library else copy


def _face_labels(mesh: bpy.types.Mesh, labels: Indices) -> Indices:
    corners, starts = labels[arrays.corner_vertices(mesh)], arrays.face_starts(mesh)
    lowest = np.minimum.reduceat(corners, starts)
    return np.where(lowest == np.maximum.reduceat(corners, starts), lowest, BODY)


def _copy_without(obj: bpy.types.Object, names: set[str]) -> Any:
    copy = local_copy(obj)
    for name in names:
        copy.modifiers.remove(copy.modifiers[name])
    return copy


@contextmanager
def _stand_in(obj: bpy.types.Object, mesh: bpy.types.Mesh, kept: set[str]) -> Iterator[Any]:
    """A passing copy of `obj` with a copy of `mesh`, at its basis shape, and only the modifiers named."""
    copy = _copy_without(obj, {entry.name for entry in obj.modifiers} - kept)
    copy.data = scratch = mesh.copy()
    cutting.clear_shape_keys(copy)
    bpy.context.scene.collection.objects.link(copy)
    try:
        yield copy
    finally:
        bpy.data.batch_remove([copy, scratch])


def _evaluated(obj: bpy.types.Object) -> Any:
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def face_origins(obj: bpy.types.Object, mesh: bpy.types.Mesh, stack: Sequence[Any]) -> Indices:
    """For each face that these modifiers make of `mesh`, the face that it came from."""
    faces = np.arange(len(mesh.polygons), dtype=np.int32)
    if not stack:
        return faces
    with _stand_in(obj, mesh, {entry.name for entry in stack}) as copy:
        if mesh.shape_keys:
            copy.data.vertices.foreach_set("co", _mixed_shape(obj, mesh).ravel())
        copy.data.attributes.new(_ORIGIN, "INT", "FACE").data.foreach_set("value", faces)
        return arrays.read(_evaluated(copy).data.attributes[_ORIGIN].data, "value")


def _mixed_shape(obj: bpy.types.Object, mesh: bpy.types.Mesh) -> Any:
    """The vertices with the shape keys at their present values, on which a Bevel or a Weld depends."""
    with _stand_in(obj, mesh, set()) as copy:
        copy.data = mesh
        return arrays.positions(_evaluated(copy).data)


def _live_body(obj: Any, stack: Sequence[Any], seen: Indices) -> Any:
    """Which of the object's own faces give just the body under all its modifiers, or None if none do."""
    if BODY not in seen or not all(modifiers.suits_body(entry) for entry in stack):
        return None
    origins = face_origins(obj, obj.data, stack)
    body = np.ones(len(obj.data.polygons), bool)
    body[origins[seen != BODY]] = False
    return body if body[origins[seen == BODY]].all() else None


def _frozen(obj: Any, applied: set[str]) -> bpy.types.Mesh:
    """A new mesh with these modifiers applied to it and to each of its shape keys."""
    keys = obj.data.shape_keys
    with _stand_in(obj, obj.data, applied) as copy:
        depsgraph = bpy.context.evaluated_depsgraph_get()
        frozen = bpy.data.meshes.new_from_object(
            copy.evaluated_get(depsgraph), preserve_all_data_layers=True, depsgraph=depsgraph
        )
        frozen.name = obj.data.name
        if not keys:
            return frozen
        corners, shapes = arrays.corner_vertices(frozen), []
        for key in keys.key_blocks:
            copy.data.vertices.foreach_set("co", cutting.shape_of(key).ravel())
            copy.data.update()
            shaped = _evaluated(copy).data
            if len(shaped.loops) != len(corners):
                bpy.data.meshes.remove(frozen)
                raise SkidpadError(
                    f"{obj.name} cannot be split: its modifiers make other faces for shape key {key.name}"
                )
            # By corner, because a mirror may merge other vertices in this shape.
            shapes.append(arrays.positions(frozen))
            shapes[-1][corners] = arrays.positions(shaped)[arrays.corner_vertices(shaped)]
        copy.data = frozen
        cutting.add_shape_keys(copy, keys, shapes)
    return frozen
