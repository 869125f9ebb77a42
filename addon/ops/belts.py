"""Add Belts and Remove Belts."""

from typing import Any

import bpy

from .. import api
from ..scene.vehicles import root_of
from .reporting import reported


class _BeltOperator:
    bl_options: Any = {"REGISTER", "UNDO"}
    action: Any

    @classmethod
    def poll(cls: Any, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a rigged vehicle")
        return root_of(context.object) is not None

    @reported
    def execute(self: Any, context: bpy.types.Context) -> None:
        type(self).action(context.object)


class SKIDPAD_OT_add_belts(_BeltOperator, bpy.types.Operator):
    """Wrap each side's wheels in a belt of links that runs with them"""

    bl_idname = "skidpad.add_belts"
    bl_label = "Add Belts"

    @staticmethod
    def action(root: Any) -> None:
        api.add_belts(root)


class SKIDPAD_OT_remove_belts(_BeltOperator, bpy.types.Operator):
    """Delete the belts. The vehicle drives as before"""

    bl_idname = "skidpad.remove_belts"
    bl_label = "Remove Belts"

    @staticmethod
    def action(root: Any) -> None:
        api.remove_belts(root)


CLASSES = (SKIDPAD_OT_add_belts, SKIDPAD_OT_remove_belts)
