"""Add > Vehicle."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.properties.declared import enum_items
from ..sim.vehicle.kinds import CHARACTERS
from .reporting import reported

FIRST_OF_A_GROUP = ("STANDARD", "TANK", "SPORT_BIKE", "SEMI_TRACTOR")


def _grouped_kinds() -> list[Any]:
    """None draws a line across a menu."""
    return [
        entry for item in enum_items(sim.Kind) for entry in [None] * (item[0] in FIRST_OF_A_GROUP) + [item]
    ]


class SKIDPAD_OT_add_vehicle(bpy.types.Operator):
    """Add a rigged vehicle at the 3D cursor, clear of what is there"""

    bl_idname = "skidpad.add_vehicle"
    bl_label = "Add Vehicle"
    bl_options = {"REGISTER", "UNDO"}

    preset: bpy.props.EnumProperty(name="Vehicle", items=_grouped_kinds())
    hitch: bpy.props.BoolProperty(
        name="Hitch", description="Hitch the trailer behind the vehicle that was active", default=True
    )

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(self, "preset")
        if CHARACTERS[sim.Kind[self.preset]].form == sim.Form.TRAILER:
            layout.prop(self, "hitch")

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        api.add_vehicle(self.preset, hitch=self.hitch)


def _draw_in_add_menu(menu: Any, context: Any = None) -> None:
    menu.layout.operator_menu_enum(SKIDPAD_OT_add_vehicle.bl_idname, "preset", text="Vehicle", icon="AUTO")


CLASSES = (SKIDPAD_OT_add_vehicle,)


def register() -> None:
    bpy.types.VIEW3D_MT_add.append(_draw_in_add_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_add.remove(_draw_in_add_menu)
