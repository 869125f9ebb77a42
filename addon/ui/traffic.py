"""The Traffic panel of a road, and the Other Vehicles panel of a driver."""

from typing import Any

import bpy

from ..ops.traffic import path_in_focus
from ..scene.traffic import manners_of, traffic_of
from ..scene.vehicles import root_of, settings_of
from .sidebar import Sidebar, VehiclePanel, draw_property

_FILL = {
    "TRAFFIC": ("speed", "spread", "lanes", "two_way", "keep_left", "lane_width", "time_gap", "overtake"),
    "GRID": ("spread", "overtake"),
}
_FOLLOWING = ("time_gap", "least_gap", "overtake", "oncoming")
_MANNERS = {
    "ALONE": (),
    "AUTOMATIC": ("time_gap", "least_gap"),
    "TRAFFIC": (*_FOLLOWING, "lanes_left", "lanes_right", "lane_width"),
    "RACE": _FOLLOWING,
    "CHASE": ("quarry", *_FOLLOWING),
}


class SKIDPAD_PT_traffic(Sidebar, bpy.types.Panel):
    bl_label = "Traffic"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return path_in_focus(context) is not None

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        stored, column = traffic_of(path_in_focus(context)), layout.column()
        for name in ("vehicles", "formation", "count", "seed", *_FILL[stored.formation]):
            draw_property(column, stored, name)
        row = layout.row(align=True)
        row.operator("skidpad.fill_road", text="Line Up Grid" if stored.formation == "GRID" else "Fill Road")
        row.operator("skidpad.remove_traffic", text="", icon="X")


class SKIDPAD_PT_manners(VehiclePanel, bpy.types.Panel):
    bl_label = "Other Vehicles"

    def draw(self, context: Any) -> None:
        layout: Any = self.layout
        root: Any = root_of(context.object)
        layout.operator("skidpad.chase_vehicle", icon="TRACKING")
        column = layout.column()
        column.active = settings_of(root).controller.control_source == "AI"
        for name in ("manner", *_MANNERS[manners_of(root).manner]):
            draw_property(column, manners_of(root), name)


CLASSES = (SKIDPAD_PT_traffic, SKIDPAD_PT_manners)
