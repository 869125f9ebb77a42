"""The objects that Skidpad makes for effects. All are below the vehicle's root, and none is ever ground."""

from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..vehicles import is_linked, root_of, settings_of

_KINDS = {1: ("FLOAT", "value"), 3: ("FLOAT_VECTOR", "vector")}


def effects_of(obj: bpy.types.Object) -> Any:
    return settings_of(obj).effects


def is_effect(obj: bpy.types.Object) -> bool:
    return effects_of(obj).is_effect


def is_on(obj: bpy.types.Object | None, root: bpy.types.Object) -> bool:
    """A pointer keeps a deleted object alive, and a root copied without it points at its original's."""
    return obj is not None and is_linked(obj) and root_of(obj) == root


def new_object(name: str, data: Any, parent: bpy.types.Object, root: bpy.types.Object) -> Any:
    obj = bpy.data.objects.new(f"{root.name} {name}", data)
    obj.parent = parent
    effects_of(obj).is_effect = True
    settings_of(obj).ground.collides = "NEVER"  # even once its vehicle is gone
    local = [c for c in root.users_collection if not (c.library or c.override_library)]
    (local[0] if local else bpy.context.scene.collection).objects.link(obj)
    return obj


def delete(objects: Iterable[Any]) -> None:
    """Removes the objects, and the data, materials and node groups that only they used."""
    objects = [obj for obj in objects if not (obj.library or obj.override_library)]
    data = {obj.data for obj in objects}
    groups = {getattr(modifier, "node_group", None) for obj in objects for modifier in obj.modifiers}
    materials = {material for block in data for material in getattr(block, "materials", ())}
    bpy.data.batch_remove(objects)
    for blocks in (data, groups, materials):
        remove_unused(blocks)


def remove_unused(blocks: Iterable[Any]) -> None:
    if unused := [block for block in blocks if block and not block.users]:
        bpy.data.batch_remove(unused)


def fill(mesh: Any, vertices: NDArray[Any], faces: NDArray[Any] | None = None) -> None:
    """Replaces the mesh's geometry. `faces` has a row of vertex numbers for each."""
    mesh.clear_geometry()
    mesh.vertices.add(len(vertices))
    mesh.vertices.foreach_set("co", vertices.astype(np.float32).ravel())
    if faces is not None and len(faces):
        mesh.loops.add(faces.size)
        mesh.polygons.add(len(faces))
        mesh.polygons.foreach_set("loop_start", np.arange(0, faces.size, faces.shape[1], dtype=np.int32))
        mesh.attributes[".corner_vert"].data.foreach_set("value", faces.astype(np.int32).ravel())
    mesh.update(calc_edges=True)


def store(mesh: Any, domain: str, **attributes: NDArray[Any]) -> None:
    for name, values in attributes.items():
        if len(values):
            kind, member = _KINDS[values[0].size]
            mesh.attributes.new(name, kind, domain).data.foreach_set(
                member, values.astype(np.float32).ravel()
            )
