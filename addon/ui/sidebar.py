"""The sidebar tab, and the base of its sub-panels."""

from typing import Any

import bpy

from ..scene.vehicles import root_of
from ..sim.fields import specs

ORDER = -1


class Sidebar:
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "Skidpad"


class VehiclePanel(Sidebar):
    """A collapsed panel that shows while a part of a vehicle is active."""

    bl_options: Any = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return root_of(context.object) is not None


def draw_fields(layout: bpy.types.UILayout, group: Any, declaration: type, section: str = "") -> None:
    layout.use_property_split = True
    layout.use_property_decorate = False
    for spec in specs(declaration):
        if spec.section == section:
            layout.prop(group, spec.name)
