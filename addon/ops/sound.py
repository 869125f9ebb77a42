"""Add, update and remove a vehicle's sound."""

from typing import Any

import bpy

from .. import api
from ..scene.bake import parts
from ..scene.sound import following
from ..scene.vehicles import root_of
from .editing import RigEdit


class SKIDPAD_OT_add_sound(RigEdit, bpy.types.Operator):
    """Make engine, shift, impact and tyre sound for each selected vehicle. Every bake renews it"""

    bl_idname = "skidpad.add_sound"
    bl_label = "Add Sound"

    def edit(self, root: bpy.types.Object) -> None:
        for each in filter(None, dict.fromkeys([root, *map(root_of, self.picked)])):
            api.add_sound(each)
            if not parts.is_baked(each):
                self.report({"INFO"}, f"{each.name} will be heard once it is baked")


class SKIDPAD_OT_add_sound_source(RigEdit, bpy.types.Operator):
    """Give this sound a speaker of its own, to place or to mix apart from the engine"""

    bl_idname = "skidpad.add_sound_source"
    bl_label = "Add Sound Source"
    bl_options: set[Any] = {"UNDO", "INTERNAL"}

    part: bpy.props.EnumProperty(name="Sound", items=[("SHIFT", "Shift", ""), ("TYRE", "Tyres", "")])

    def edit(self, root: bpy.types.Object) -> None:
        api.add_sound_source(root, self.part)


class SKIDPAD_OT_remove_sound(RigEdit, bpy.types.Operator):
    """Delete this vehicle's speakers and their sound. The settings stay"""

    bl_idname = "skidpad.remove_sound"
    bl_label = "Remove Sound"

    def edit(self, root: bpy.types.Object) -> None:
        api.remove_sound(root)


def unregister() -> None:
    following.stop_waiting()


CLASSES = (SKIDPAD_OT_add_sound, SKIDPAD_OT_add_sound_source, SKIDPAD_OT_remove_sound)
