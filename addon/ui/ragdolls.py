"""The Ragdoll panel."""

from typing import Any

import bpy

from ..scene.ragdolls import LIMITS, armature_in, armature_of, is_ragdoll
from ..scene.vehicles import root_of
from .sidebar import Sidebar, draw_property

ORDER = 12


def _draw_limits(layout: Any, given: Any) -> None:
    column = layout.column(align=True)
    for name in LIMITS:
        row = column.row()
        row.prop(given, f"use_{name}", text="")
        value = row.row()
        value.active = getattr(given, f"use_{name}")
        value.prop(given, name)


class SKIDPAD_PT_ragdoll(Sidebar, bpy.types.Panel):
    bl_label = "Ragdoll"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return armature_of(context.object) is not None or root_of(context.object) is None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        armature = armature_in(context.object)
        if not (armature and is_ragdoll(armature)):
            if armature:
                layout.operator("skidpad.add_ragdoll", icon="ARMATURE_DATA")
            layout.operator("skidpad.add_ragdoll", text="Ragdoll from File", icon="IMPORT").from_file = True
            return
        stored = armature.skidpad.ragdoll
        row = layout.row()
        row.use_property_split = row.use_property_decorate = True
        row.prop(stored, "mode")
        for name in ("mass", "radius_scale", "strength", "limp_when_hit"):
            draw_property(layout, stored, name)
        layout.label(text="Tracked Animation")
        if stored.covered:
            layout.prop(stored, "source", text="")
        elif armature.animation_data:
            layout.prop(armature.animation_data, "action", text="")
        row = layout.row()
        row.prop(stored, "speed")
        row.prop(stored, "loop")
        layout.label(text="Limits of All Joints")
        _draw_limits(layout, stored.limits)
        for given in stored.overrides:
            row = layout.row()
            row.alert = given.name not in armature.data.bones
            row.prop_search(given, "name", armature.data, "bones", text="")
            row.operator("skidpad.remove_bone_limits", text="", icon="X").bone = given.name
            _draw_limits(layout, given)
        layout.operator("skidpad.override_bone_limits", icon="BONE_DATA")
        layout.operator("skidpad.remove_ragdoll", icon="X")


CLASSES = (SKIDPAD_PT_ragdoll,)
