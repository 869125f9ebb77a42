"""Add > Vehicle."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.properties.declared import enum_items


class SKIDPAD_OT_add_vehicle(bpy.types.Operator):
    """Add a rigged vehicle at the 3D cursor, clear of what is there"""

    bl_idname = "skidpad.add_vehicle"
    bl_label = "Add Vehicle"
    bl_options = {"REGISTER", "UNDO"}

    preset: bpy.props.EnumProperty(name="Vehicle", items=enum_items(sim.Kind))

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            api.add_vehicle(self.preset)
        except api.SkidpadError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


def _draw_in_add_menu(menu: Any, context: Any = None) -> None:
    menu.layout.operator_menu_enum(SKIDPAD_OT_add_vehicle.bl_idname, "preset", text="Vehicle", icon="AUTO")


CLASSES = (SKIDPAD_OT_add_vehicle,)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_in_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_draw_in_add_menu)
