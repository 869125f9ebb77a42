"""What is selected after an operation."""

import bpy


def select_only(objects: list[bpy.types.Object]) -> None:
    """Selects those that are visible, and makes the first of them active."""
    layer = bpy.context.view_layer
    for obj in list(layer.objects.selected):
        obj.select_set(False)
    visible = [obj for obj in objects if obj.visible_get()]
    for obj in visible:
        obj.select_set(True)
    layer.objects.active = visible[0] if visible else None
