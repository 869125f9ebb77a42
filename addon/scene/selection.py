"""The mode that an operation works in, and what is selected after it."""

from typing import Any

import bpy


def leave_edit_mode() -> None:
    if bpy.context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")


def select_only(objects: list[bpy.types.Object]) -> None:
    """Selects those that are visible, and makes the first of them active."""
    layer = bpy.context.view_layer
    layer.update()  # so that it knows of new objects
    for obj in list(layer.objects.selected):
        obj.select_set(False)
    visible = [obj for obj in objects if obj.visible_get()]
    for obj in visible:
        obj.select_set(True)
    layer.objects.active = visible[0] if visible else None


def scene_of(obj: bpy.types.Object) -> Any:
    """The current scene if the object is in it, or else one that it is in."""
    scenes = obj.users_scene
    return bpy.context.scene if bpy.context.scene in scenes or not scenes else scenes[0]
