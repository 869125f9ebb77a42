"""The Track panel."""

from typing import Any

import bpy

from ..geometry.tracks.settings import RoadSettings
from ..scene.tracks import curve_of, following, is_track, track_of
from .sidebar import Sidebar, draw_fields, draw_message, draw_property


class SKIDPAD_PT_track(Sidebar, bpy.types.Panel):
    bl_label = "Track"

    def draw(self, context: Any) -> None:
        layout, curve = self.layout, curve_of(context.object)
        if not is_track(curve):
            layout.operator("skidpad.make_track", icon="CURVE_PATH")
            row = layout.row(align=True)
            row.operator_menu_enum("skidpad.add_track", "preset", text="Add", icon="ADD")
            row.operator("skidpad.import_track", text="Import", icon="IMPORT")
            return
        if problem := following.problems.get(curve.session_uid):
            draw_message(layout, context, problem, "ERROR")
        draw_property(layout, track_of(curve), "terrain")
        draw_fields(layout.column(), track_of(curve), RoadSettings)
        if curve.mode == "EDIT":
            row = layout.row(align=True)
            row.operator("transform.transform", text="Point Width").mode = "CURVE_SHRINKFATTEN"
            row.operator("transform.tilt", text="Point Bank")
        row = layout.row(align=True)
        row.operator("skidpad.remove_road", text="Make Mesh").keep_mesh = True
        row.operator("skidpad.remove_road", text="Remove")


CLASSES = (SKIDPAD_PT_track,)
