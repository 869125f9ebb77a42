"""The sidebar tab, the base of its sub-panels, and the drawing of declared fields."""

import dataclasses
import textwrap
from typing import Any

import bpy

from .. import sim
from ..ops.focus import vehicle_in_focus
from ..scene.bake import intent
from ..scene.properties import declared
from ..scene.vehicles import root_of, settings_of
from ..sim import fields
from .relevance import idle_fields

ORDER = -1
INLINE_FIELDS = 3  # as many as fit side by side in a list
# The top panels, in the order of the work.
PANELS = (
    *("Skidpad", "Driver", "Direct", "Track", "Traffic"),  # the drive
    *("Cameras", "Effects", "Sound", "Speed Ramps", "Export"),  # the shot
    *("Rig", "Preset", "Look", "Drive", "Control", "Chassis", "Start", "Other Vehicles"),  # the vehicle
    *("Ground", "Props and Joints", "Ragdoll", "Agents", "Preview"),  # the world
)


class Sidebar:
    bl_space_type: Any = "VIEW_3D"
    bl_region_type: Any = "UI"
    bl_category = "Skidpad"

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if (label := vars(cls).get("bl_label")) and not hasattr(cls, "bl_parent_id"):
            cls.bl_order = PANELS.index(label) if label in PANELS else len(PANELS)  # type: ignore[attr-defined]


class VehiclePanel(Sidebar):
    """A collapsed panel that shows while a part of a vehicle is active."""

    bl_options: Any = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return root_of(context.object) is not None


class ShotPanel(VehiclePanel):
    """One that also shows for the vehicle's cameras, its path and the places that it is directed to."""

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return vehicle_in_focus(context) is not None


class OrderedRows:
    """For a list whose order is its meaning, so it is never sorted. It hides an override's dropped rows."""

    def filter_items(self, context: Any, data: Any, name: str) -> tuple[list[int], list[int]]:
        return [0 if row.is_dropped else self.bitflag_filter_item for row in getattr(data, name)], []

    def draw_filter(self, context: Any, layout: Any) -> None:
        pass


class SKIDPAD_UL_rows(OrderedRows, bpy.types.UIList):
    """Any list field. A short row is edited in place, and a longer one below the list."""

    def draw_item(
        self, context: Any, layout: Any, data: Any, row: Any, icon: int, owner: Any, active: str, index: int
    ) -> None:
        specs = fields.specs(row.declaration)
        if len(specs) > INLINE_FIELDS:
            layout.prop(row, specs[0].name, text="", emboss=False)
            layout.label(text=_summary(row, specs[1]), translate=False)
            return
        split = layout.split(factor=0.15, align=True)
        split.label(text=str(index + 1))
        cells = split.row(align=True)
        for spec in specs:
            cells.prop(row, spec.name, text="")


def _summary(row: Any, spec: fields.Spec) -> str:
    value = getattr(row, spec.name)
    if isinstance(value, float):
        return f"{spec.label}: {value:g}"
    if isinstance(spec.default, fields.Choice):
        return declared.title(value)
    return str(value)


def draw_fields(layout: Any, group: Any, declaration: type, section: str = "") -> None:
    """A section's fields in their declared order. Those that do nothing as things stand are grey."""
    layout.use_property_split = layout.use_property_decorate = False
    specs = {spec.name: spec for spec in (*fields.specs(declaration), *fields.row_specs(declaration))}
    idle = idle_fields(group, declaration)
    for entry in dataclasses.fields(declaration):
        if (spec := specs.get(entry.name)) and spec.section == section:
            column = layout.column()
            column.active = spec.name not in idle
            if isinstance(spec, fields.RowsSpec):
                _draw_list(column, group, spec)
            else:
                _draw_field(column, group, declaration, spec.name)


def _draw_field(layout: Any, group: Any, declaration: type, name: str) -> None:
    if (declaration, name) == (sim.ShaftPart, "input"):
        layout.prop_search(group, name, settings_of(group.id_data).controller, "network", icon="LINKED")
    elif (declaration, name) == (sim.ShaftPart, "wheel"):
        layout.prop_search(group, "wheel_name", settings_of(group.id_data), "wheels", icon="MESH_CIRCLE")
    else:
        draw_property(layout, group, name)


def draw_property(layout: Any, group: Any, name: str) -> None:
    """Across the whole width. A property split leaves too little of a sidebar for a name and its unit."""
    layout.use_property_split = False
    described = group.bl_rna.properties[name]
    if described.type in {"ENUM", "POINTER", "STRING"}:
        row = layout.split(factor=0.5)
        row.label(text=described.name)
        row.prop(group, name, text="")
    else:
        layout.prop(group, name)


def _draw_list(layout: Any, group: Any, spec: fields.RowsSpec) -> None:
    active, rows = declared.active_name(spec.name), declared.entries(group, spec.name)
    columns = fields.specs(spec.row)
    is_inline = len(columns) <= INLINE_FIELDS
    titles = [column.unit.symbol or column.label.lower() for column in columns]
    layout.label(text=f"{spec.label} ({', '.join(titles)})" if is_inline else spec.label)
    beside = layout.row()
    beside.use_property_split = False
    height = min(max(len(rows), 4), 10)
    beside.template_list("SKIDPAD_UL_rows", spec.name, group, spec.name, group, active, rows=height)
    buttons = beside.column(align=True)
    for action, icon in (("ADD", "ADD"), ("REMOVE", "REMOVE"), ("UP", "TRIA_UP"), ("DOWN", "TRIA_DOWN")):
        button = buttons.row(align=True)
        button.enabled = len(rows) < spec.most if action == "ADD" else bool(rows)
        operator = button.operator("skidpad.edit_list", text="", icon=icon)
        operator.path, operator.action = group.path_from_id(spec.name), action
    if rows and not is_inline:
        draw_fields(layout.column(), rows[min(getattr(group, active), len(rows) - 1)], spec.row)
    layout.separator()


def draw_intent(layout: Any, root: bpy.types.Object, section: str = "") -> None:
    """A section's intent fields, with their keying buttons."""
    column = layout.column()
    column.use_property_split = column.use_property_decorate = True
    holders, idle = intent.holders(root), idle_fields(settings_of(root).intent, sim.Intent)
    for spec in fields.specs(sim.Intent):
        if spec.section == section:
            row = column.column()
            row.active = spec.name not in idle
            row.prop(holders[spec.name], spec.name)


def draw_message(layout: Any, context: Any, text: str, icon: str) -> None:
    column = layout.box().column(align=True)
    column.alert = icon == "ERROR"
    # Labels do not wrap. A letter is about 6 pixels wide, and the margins and the icon take about 85.
    letters = int((context.region.width / context.preferences.system.ui_scale - 85) / 6)
    for number, line in enumerate(textwrap.wrap(text, max(letters, 10))):
        column.label(text=line, icon="BLANK1" if number else icon, translate=False)


CLASSES = (SKIDPAD_UL_rows,)
