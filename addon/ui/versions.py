"""The sub-panel that lists a vehicle's saved versions."""

from typing import Any

import bpy

from ..scene.vehicles import root_of, settings_of
from .sidebar import VehiclePanel


class SKIDPAD_UL_versions(bpy.types.UIList):
    def draw_item(
        self,
        _context: Any,
        layout: Any,
        stored: Any,
        entry: Any,
        _icon: int,
        _owner: Any,
        _active: str,
        index: int,
    ) -> None:
        from ..scene.bake import versions

        playing = entry.summary == versions.summary_of_last_write(stored.id_data)
        row = layout.row(align=True)
        icon = "RADIOBUT_ON" if playing else "RADIOBUT_OFF"
        row.operator("skidpad.switch_version", text="", icon=icon, emboss=False).index = index
        row.prop(entry, "name", text="", emboss=False)


class SKIDPAD_PT_versions(VehiclePanel, bpy.types.Panel):
    bl_label = "Versions"
    bl_parent_id = "SKIDPAD_PT_main"

    def draw(self, context: bpy.types.Context) -> None:
        stored = settings_of(root_of(context.object)).bake
        row = self.layout.row()
        row.template_list("SKIDPAD_UL_versions", "", stored, "versions", stored, "active_version", rows=3)
        column = row.column(align=True)
        column.operator("skidpad.save_version", text="", icon="ADD")
        column.operator("skidpad.remove_version", text="", icon="REMOVE")


CLASSES = (SKIDPAD_UL_versions, SKIDPAD_PT_versions)
