"""The Belts panel."""

from typing import Any

import bpy

from ..scene.belts import SIDES, belts_of
from ..scene.vehicles import root_of, settings_of
from .sidebar import VehiclePanel

ORDER = 1  # after the Look panel


class SKIDPAD_PT_belts(VehiclePanel, bpy.types.Panel):
    bl_label = "Belts"
    bl_parent_id = "SKIDPAD_PT_look"
    bl_options: set[Any] = set()

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        root = root_of(context.object)
        return root is not None and bool(belts_of(root) or settings_of(root).controller.form == "TRACKED")

    def draw(self, context: bpy.types.Context) -> None:
        root: Any = root_of(context.object)
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        made = belts_of(root)
        if len(made) < len(SIDES):
            layout.operator("skidpad.add_belts", icon="ADD")
        if made:
            for name in ("show", "thickness", "link_length"):
                layout.prop(settings_of(root).belts, name)
            layout.operator("skidpad.remove_belts", icon="X")


CLASSES = (SKIDPAD_PT_belts,)
