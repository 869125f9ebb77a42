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


def collection_beside(obj: bpy.types.Object) -> Any:
    """Where to put a new object that belongs with this one. A linked or overriding collection takes none."""
    local = [entry for entry in obj.users_collection if not (entry.library or entry.override_library)]
    return local[0] if local else scene_of(obj).collection


def scene_of(obj: bpy.types.Object) -> Any:
    """The current scene if the object is in it, or else one that it is in."""
    if obj.visible_get(view_layer=bpy.context.view_layer):  # which needs no search of the file
        return bpy.context.scene
    scenes = obj.users_scene
    return bpy.context.scene if bpy.context.scene in scenes or not scenes else scenes[0]
