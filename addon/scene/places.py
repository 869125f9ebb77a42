"""The empties that stand for a vehicle's waypoints and directions, and go when their rows do."""

from typing import Any

import bpy

from . import deleting

_OURS = "skidpad_place"


def add_place(root: Any, name: str, location: Any, shape: str, widths: float, scene: Any) -> Any:
    """An empty of this shape, drawn at `widths` of the vehicle."""
    empty: Any = bpy.data.objects.new(name, None)
    empty.location, empty.empty_display_type, empty[_OURS] = location, shape, True
    empty.empty_display_size = widths * root.skidpad.body.box_size[0] * root.matrix_world.to_scale().z
    scene.collection.objects.link(empty)
    return empty


def delete_if_unused(obj: Any) -> None:
    """One that the user made, or that anything still refers to, stays."""
    if obj and obj.get(_OURS) and not obj.children and obj.users <= len(obj.users_collection):
        deleting.delete([obj])
