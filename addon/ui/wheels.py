"""The panel for correcting a rig: its wheel list, its collision shape and its kind."""

from typing import Any

import bpy

from .. import sim
from ..scene.vehicles import active_wheel, root_of, settings_of
from .sidebar import VehiclePanel, draw_fields, draw_property


class SKIDPAD_UL_wheels(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, wheel: Any, icon: int, active_data: Any, active_name: str
    ) -> None:
        is_whole = all(part and part.users_collection for part in (wheel.hub, wheel.spin))
        row = layout.split(factor=0.65)
        row.label(text=wheel.name, icon="MESH_CIRCLE" if is_whole else "ERROR")
        row.label(text=f"{wheel.radius:.2f} m" if is_whole else "Deleted")


class SKIDPAD_PT_rig(VehiclePanel, bpy.types.Panel):
    bl_label = "Rig"

    def draw(self, context: bpy.types.Context) -> None:
        root: Any = root_of(context.object)
        layout, stored = self.layout, settings_of(root)
        row = layout.row(align=True)
        row.label(icon="GIZMO")
        row.prop(stored, "gizmos", expand=True)

        row = layout.row()
        row.template_list("SKIDPAD_UL_wheels", "", stored, "wheels", stored, "active_wheel", rows=4)
        buttons = row.column(align=True)
        buttons.operator("skidpad.add_wheel", text="", icon="ADD")
        buttons.operator("skidpad.remove_wheel", text="", icon="REMOVE")
        buttons.separator()
        buttons.operator("skidpad.mirror_wheel", text="", icon="MOD_MIRROR")
        buttons.operator("skidpad.add_generated_wheel", text="", icon="MESH_TORUS")
        if wheel := active_wheel(root):
            column = layout.column()
            draw_fields(column, wheel, sim.WheelSettings)
            if wheel.hub:
                column.prop(wheel.hub, "location", text="Hub")
                column.prop(wheel.hub, "rotation_euler", index=1, text="Camber")

        column = layout.column()
        draw_property(column, stored, "steering_wheel")
        if stored.steering_wheel:
            column.prop(stored, "steering_ratio")
        layout.operator("skidpad.refit_collision", icon="MESH_CUBE")
        kind = layout.enum_item_name(stored, "kind", stored.kind)
        layout.operator_menu_enum("skidpad.size_for_kind", "kind", text=f"Sized as {kind}", icon="AUTO")


CLASSES = (SKIDPAD_UL_wheels, SKIDPAD_PT_rig)
