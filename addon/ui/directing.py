"""The Direct panel: marks, jumps, drifts, stunts and the target to follow."""

from typing import Any

import bpy

from ..ops.ai import driver_in_focus
from ..ops.directing import chosen_row
from ..scene.ai.routes import is_driven_by_ai
from ..scene.directing import rows
from .sidebar import OrderedRows, Sidebar, draw_message, draw_property

_ICONS: Any = {"MARK": "MARKER_HLT", "JUMP": "SPHERECURVE", "DRIFT": "FORCE_CURVE", "PARK": "PINNED"}
FIELDS = {
    "MARK": ("place", "frame", "arrival"),
    "JUMP": ("place",),
    "DRIFT": ("place", "end", "drift_angle"),
    "BURNOUT": ("frame", "duration", "drive_on"),
    "DOUGHNUT": ("frame", "side", "circles", "drive_on"),
    "HANDBRAKE_TURN": ("frame", "side", "turn", "speed", "drive_on"),
    "J_TURN": ("frame", "side", "speed", "drive_on"),
    "EMERGENCY_STOP": ("frame", "duration", "drive_on"),
    "PARK": ("place", "back_in"),
}
_ARRIVAL_FIELDS = {"ANY": (), "SPEED": ("speed",), "STOP": ("duration", "drive_on")}


class SKIDPAD_UL_directions(OrderedRows, bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, row: Any, icon: int, owner: Any, active: str, index: int
    ) -> None:
        line, lost = layout.row(align=True), rows.is_lost(row)
        line.prop(row, "use", text="")
        split = line.split(factor=0.68, align=True)
        split.active, split.alert = row.use and not lost, bool(row.problem and row.use)
        name = "Deleted" if lost else rows.kind_name(row.kind) if rows.is_stunt(row) else row.place.name
        split.label(text=name, icon="ERROR" if split.alert else _ICONS.get(row.kind, "AUTO"), translate=False)
        if "frame" in FIELDS[row.kind]:
            split.prop(row, "frame", text="")


def _draw_row(layout: Any, context: Any, row: Any) -> None:
    column = layout.column()
    for name in (*FIELDS[row.kind], *(_ARRIVAL_FIELDS[row.arrival] if row.kind == "MARK" else ())):
        draw_property(column, row, name)
    if row.use and (row.problem or row.result):
        draw_message(layout, context, row.problem or row.result, "ERROR" if row.problem else "CHECKMARK")
    if row.use and row.problem and row.earliest_frame > row.frame:
        layout.operator("skidpad.use_earliest_frame", text=f"Move to Frame {row.earliest_frame}", icon="TIME")


class SKIDPAD_PT_direct(Sidebar, bpy.types.Panel):
    bl_label = "Direct"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return driver_in_focus(context) is not None

    def draw(self, context: Any) -> None:
        layout, root = self.layout, driver_in_focus(context)
        director = rows.director_of(root)
        grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
        for name, kind in (("mark", "MARK"), ("jump", "JUMP"), ("drift", "DRIFT"), ("parking", "PARK")):
            grid.operator(f"skidpad.add_{name}", text=rows.kind_name(kind), icon=_ICONS[kind])
        grid.operator_menu_enum("skidpad.add_stunt", "kind", text="Stunt", icon="AUTO")
        grid.operator("skidpad.remove_direction", text="Remove", icon="REMOVE")
        if listed := rows.rows_of(root):
            layout.template_list(
                "SKIDPAD_UL_directions", "", director, "directions", director, "active_direction", rows=3
            )
            if row := chosen_row(root):
                _draw_row(layout, context, row)
        if not is_driven_by_ai(root) and (director.target or not all(map(rows.is_stunt, listed))):
            draw_message(layout, context, "Only stunts count while the AI is not driving", "INFO")
        layout.separator()
        draw_property(layout, director, "target")
        layout.operator("skidpad.follow_target", icon="CON_FOLLOWPATH")
        if director.problem and rows.target_of(root):
            draw_message(layout, context, director.problem, "ERROR")
        layout.operator("skidpad.convert_to_keys", icon="KEY_HLT")


CLASSES = (SKIDPAD_UL_directions, SKIDPAD_PT_direct)
