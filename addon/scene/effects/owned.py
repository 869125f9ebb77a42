"""The objects that Skidpad makes for effects. All are below the vehicle's root, and none is ever ground."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..selection import collection_beside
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
    collection_beside(root).objects.link(obj)
    return obj


def store(mesh: Any, domain: str, **attributes: NDArray[Any]) -> None:
    for name, values in attributes.items():
        if len(values):
            kind, member = _KINDS[values[0].size]
            mesh.attributes.new(name, kind, domain).data.foreach_set(
                member, values.astype(np.float32).ravel()
            )
