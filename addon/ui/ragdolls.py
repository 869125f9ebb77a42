"""The Ragdoll panel."""

from typing import Any

import bpy

from ..scene.ragdolls import LIMITS, armature_of, is_ragdoll
from .sidebar import Sidebar

ORDER = 12


class SKIDPAD_PT_ragdoll(Sidebar, bpy.types.Panel):
    bl_label = "Ragdoll"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return armature_of(context.object) is not None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        armature = armature_of(context.object)
        if not is_ragdoll(armature):
            layout.operator("skidpad.add_ragdoll", icon="ARMATURE_DATA")
            return
        stored = armature.skidpad.ragdoll
        for name in ("mode", "mass", "radius_scale", "strength", "speed", "loop", "limp_when_hit"):
            layout.prop(stored, name)
        if stored.covered:
            layout.prop(stored, "source")
        for given in (stored.limits, *stored.overrides):
            layout.label(text=given.name or "Limits of All Joints", translate=False)
            for name in LIMITS:
                row = layout.row(align=True)
                row.prop(given, f"use_{name}", text="")
                row.prop(given, name)
        layout.operator("skidpad.override_bone_limits", icon="BONE_DATA")
        layout.operator("skidpad.remove_ragdoll", icon="X")


CLASSES = (SKIDPAD_PT_ragdoll,)
