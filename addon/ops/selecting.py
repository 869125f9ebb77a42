"""Selects whole vehicles, by a button and ahead of Blender's shortcuts for copying."""

from typing import Any

import bpy

from ..scene.hierarchy import Hierarchy
from ..scene.vehicles import is_root, root_of

# Blender copies only what is selected, and a root without its parts is no vehicle.
_COPYING = (("Object Mode", "D", "shift"), ("Object Mode", "D", "alt"), ("3D View", "C", "ctrl"))
_shortcuts: list[tuple[Any, Any]] = []


def _select_below(roots: list[Any]) -> None:
    for obj in Hierarchy().with_descendants(roots):
        if obj.visible_get():
            obj.select_set(True)


class SKIDPAD_OT_select_parts(bpy.types.Operator):
    """Select the active vehicle's root and all its visible parts, to duplicate, delete or export it"""

    bl_idname = "skidpad.select_parts"
    bl_label = "Select Whole Vehicle"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a vehicle, in Object Mode")
        return context.mode == "OBJECT" and root_of(context.object) is not None

    def execute(self, context: Any) -> set[Any]:
        root = root_of(context.object)
        bpy.ops.object.select_all(action="DESELECT")
        _select_below([root])
        context.view_layer.objects.active = root
        return {"FINISHED"}


class SKIDPAD_OT_include_parts(bpy.types.Operator):
    """Add the parts of each selected vehicle root to the selection, and let the shortcut go on"""

    bl_idname = "skidpad.include_parts"
    bl_label = "Include Vehicle Parts"
    bl_options = {"INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.mode == "OBJECT" and any(map(is_root, context.selected_objects))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        _select_below(list(filter(is_root, context.selected_objects)))
        return {"PASS_THROUGH"}


CLASSES = (SKIDPAD_OT_select_parts, SKIDPAD_OT_include_parts)


def register() -> None:
    config: Any = bpy.context.window_manager.keyconfigs.addon
    for name, key, modifier in _COPYING if config else ():  # there is none without a window
        keymap = config.keymaps.new(name=name, space_type="VIEW_3D" if name == "3D View" else "EMPTY")
        item = keymap.keymap_items.new("skidpad.include_parts", key, "PRESS", **{modifier: True})
        _shortcuts.append((keymap, item))


def unregister() -> None:
    while _shortcuts:
        keymap, item = _shortcuts.pop()
        keymap.keymap_items.remove(item)
