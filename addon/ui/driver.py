"""The Driver and Preview panels, and the AI's part of the top panel."""

from typing import Any

import bpy

from .. import sim
from ..ops.ai import driver_in_focus
from ..scene.ai import progress
from ..scene.ai.routes import ai_of, is_driven_by_ai
from ..scene.ai.styles import STYLES, has_style
from ..scene.bake.latest import latest_bake
from ..scene.preview.switches import Switches
from ..scene.vehicles import settings_of
from ..sim.fields import specs
from .sidebar import OrderedRows, Sidebar, draw_fields, draw_message, draw_property

_SECTIONS = dict.fromkeys(spec.section for spec in specs(sim.AiSettings))
_TITLES = {"Speed": "Speeds and Stops"}


def draw_drive_button(layout: Any) -> None:
    row = layout.split(factor=0.64, align=True)
    row.scale_y = 1.5
    row.operator("skidpad.drive_along_curve", icon="CURVE_PATH")
    row.operator("skidpad.drive_along_curve", text="To the End").fit_range = True


def draw_drive_status(layout: Any, context: Any) -> None:
    """What the last bake found: tight bends, and a drive that is longer than the scene."""
    root = driver_in_focus(context)
    found = root and latest_bake(root)
    if not found or found[1] not in found[0].simulation.plans:
        return
    simulation, index = found[0].simulation, found[1]
    name = simulation.vehicles[index].name
    for sentence in progress.describe([b for b in progress.tight_bends(simulation) if b.vehicle == name]):
        draw_message(layout, context, sentence, "ERROR")
    if (share := progress.shares_driven(simulation, found[0].recording, index).max()) < 1:
        column = layout.column(align=True)
        column.label(text=f"The range covers {min(max(share, 0), 0.99):.0%} of the drive")
        column.operator("skidpad.fit_range_to_drive", icon="PREVIEW_RANGE")


class SKIDPAD_UL_waypoints(OrderedRows, bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, row: Any, icon: int, owner: Any, active: str, index: int
    ) -> None:
        split = layout.split(factor=0.2, align=True)
        split.label(text=str(index))
        if row.target and not row.target.users_collection:
            split.label(text="Deleted, so skipped", icon="GHOST_DISABLED")
        else:
            split.prop(row, "target", text="")


class DriverPanel(Sidebar):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return driver_in_focus(context) is not None


class SKIDPAD_PT_driver(DriverPanel, bpy.types.Panel):
    bl_label = "Driver"

    def draw(self, context: Any) -> None:
        layout, root = self.layout, driver_in_focus(context)
        ai = ai_of(root)
        layout.use_property_decorate = False
        row = layout.split(factor=0.5)
        row.label(text=root.name, icon="AUTO", translate=False)
        row.prop(settings_of(root).controller, "control_source", text="")
        if not is_driven_by_ai(root):
            return
        row = layout.row(align=True)
        for style in STYLES:
            button = row.operator(
                "skidpad.set_driving_style", text=style.title(), depress=has_style(ai, style)
            )
            button.style = style
        pace = layout.column()
        pace.scale_y = 1.7
        pace.prop(ai, "pace", slider=True)
        column = layout.column()
        draw_property(column, ai, "path")
        for spec in specs(sim.AiSettings):
            if spec.section == "Driver" and spec.name != "pace":
                draw_property(column, ai, spec.name)
        row = layout.row(align=True)
        row.operator("skidpad.add_cue", text="Add Speed", icon="FORWARD").kind = "SPEED"
        row.operator("skidpad.add_cue", text="Add Stop", icon="PAUSE").kind = "STOP"


class DriverSection(DriverPanel):
    bl_parent_id = "SKIDPAD_PT_driver"
    bl_options = {"DEFAULT_CLOSED"}


class SKIDPAD_PT_waypoints(DriverSection, bpy.types.Panel):
    bl_label = "Waypoints"

    def draw(self, context: Any) -> None:
        ai = ai_of(driver_in_focus(context))
        self.layout.operator("skidpad.add_waypoint", icon="ADD")
        row = self.layout.row()
        row.active = ai.path is None
        row.template_list("SKIDPAD_UL_waypoints", "", ai, "waypoints", ai, "active_waypoint", rows=3)
        buttons = row.column(align=True)
        buttons.operator("skidpad.remove_waypoint", text="", icon="REMOVE")
        buttons.operator("skidpad.move_waypoint", text="", icon="TRIA_UP").direction = "UP"
        buttons.operator("skidpad.move_waypoint", text="", icon="TRIA_DOWN").direction = "DOWN"


def _section_panel(section: str) -> type:
    def draw(self: bpy.types.Panel, context: Any) -> None:
        root, column = driver_in_focus(context), self.layout.column()
        column.context_pointer_set("object", root)  # a list's buttons edit the active vehicle
        draw_fields(column, ai_of(root), sim.AiSettings, section)
        if section == "Obstacles":
            row = column.row()
            row.active = ai_of(root).avoid_obstacles
            draw_property(row, ai_of(root), "obstacles")

    def poll(_cls: type, context: Any) -> bool:
        root = driver_in_focus(context)
        return root is not None and is_driven_by_ai(root)

    members = {"bl_label": _TITLES.get(section, section), "draw": draw, "poll": classmethod(poll)}
    return type(
        f"SKIDPAD_PT_driver_{section.lower().replace(' ', '_')}", (DriverSection, bpy.types.Panel), members
    )


class SKIDPAD_PT_preview(Sidebar, bpy.types.Panel):
    bl_label = "Preview"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_header(self, context: Any) -> None:
        self.layout.prop(context.scene.skidpad.preview, "show", text="")

    def draw(self, context: Any) -> None:
        stored, column = context.scene.skidpad.preview, self.layout.column(align=True)
        column.active = stored.show
        for name in Switches._fields:
            column.prop(stored, name)
        column.separator()
        column.prop(stored, "only_active")


CLASSES = (
    SKIDPAD_UL_waypoints,
    SKIDPAD_PT_driver,
    SKIDPAD_PT_waypoints,
    *(_section_panel(section) for section in _SECTIONS if section != "Driver"),
    SKIDPAD_PT_preview,
)
