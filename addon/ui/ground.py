"""The ground's panels: in the sidebar, and in the object and material properties."""

import textwrap
from itertools import islice
from typing import Any

import bpy

from .. import sim
from ..scene.ground.rules import Reason, can_have_faces
from ..scene.ground.surfaces import ground_of
from ..scene.vehicles import root_of
from . import ground_refresh
from .sidebar import Sidebar, draw_fields, draw_property

ORDER = 10
_LISTED = 30


def _draw_surface(layout: Any, group: Any) -> None:
    draw_property(layout, group, "surface")
    if group.surface == "CUSTOM":
        draw_fields(layout, group, sim.Surface)


def _draw_object(layout: Any, context: Any) -> None:
    obj, found = context.object, ground_refresh.shown_survey(context)
    settings, name = ground_of(obj), obj.name_full
    if found and name in found.left_out:
        layout.label(text=f"Left out: {found.left_out[name].lower()}", icon="GHOST_DISABLED")
    elif found and name in found.colliding:
        layout.label(text=f"Collides: {found.colliding[name]:,} triangles", icon="CHECKMARK")
        if name in found.partly_left_out:
            layout.label(text=f"Left out: {found.partly_left_out[name].lower()}", icon="GHOST_DISABLED")
    draw_property(layout, settings, "collides")
    if obj.is_instancer or obj.modifiers:
        draw_property(layout, settings, "instances")
    _draw_surface(layout, settings)
    for index, layer in enumerate(settings.paint):
        box = layout.box().column()
        row = box.row(align=True)
        row.prop(layer, "attribute", text="Paint")
        row.operator("skidpad.remove_paint_layer", text="", icon="X").index = index
        attribute = getattr(obj.data, "attributes", {}).get(layer.attribute)
        is_number = layer.attribute in obj.vertex_groups or (attribute and "COLOR" not in attribute.data_type)
        if not is_number:
            draw_property(box, layer, "channel")
        box.prop(layer, "invert")
        _draw_surface(box, layer)
    layout.operator("skidpad.add_paint_layer", icon="ADD")


def _may_be_ground(obj: Any) -> bool:
    return obj is not None and can_have_faces(obj) and root_of(obj) is None


class SKIDPAD_PT_ground(Sidebar, bpy.types.Panel):
    bl_label = "Ground"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        from ..scene.ground.survey import reader

        layout, settings = self.layout, ground_of(context.scene)
        layout.operator("skidpad.place_on_ground", icon="SNAP_NORMAL")
        layout.prop(context.window_manager, "skidpad_show_ground", toggle=True, icon="OVERLAY")
        found = ground_refresh.shown_survey(context)
        for line in textwrap.wrap(reader.problem, 32):
            layout.label(text=line)
        if found:
            layout.label(text=f"{sum(found.colliding.values()):,} triangles collide")
        draw_property(layout, settings, "collection")
        _draw_surface(layout, settings)


class SKIDPAD_PT_ground_active(Sidebar, bpy.types.Panel):
    bl_label = "Active Object"
    bl_parent_id = "SKIDPAD_PT_ground"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _may_be_ground(context.object)

    def draw(self, context: Any) -> None:
        _draw_object(self.layout, context)


class SKIDPAD_PT_ground_left_out(Sidebar, bpy.types.Panel):
    bl_label = "Left Out"
    bl_parent_id = "SKIDPAD_PT_ground"

    def draw(self, context: Any) -> None:
        found = ground_refresh.shown_survey(context)
        if found is None:
            return
        rows = [
            (name, reason)
            for name, reason in (found.partly_left_out | found.left_out).items()
            if reason != Reason.VEHICLE.value
        ]
        column = self.layout.column(align=True)
        for name, reason in islice(rows, _LISTED):
            row = column.split(factor=0.35)
            row.label(text=name, translate=False)
            row.label(text=reason)
        if not 0 < len(rows) <= _LISTED:
            column.label(text=f"and {len(rows) - _LISTED:,} more" if rows else "Nothing")


class _PropertiesPanel:
    bl_space_type: Any = "PROPERTIES"
    bl_region_type: Any = "WINDOW"
    bl_label = "Skidpad Ground"
    bl_options: Any = {"DEFAULT_CLOSED"}


class SKIDPAD_PT_ground_object(_PropertiesPanel, bpy.types.Panel):
    bl_context = "object"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return _may_be_ground(context.object)

    def draw(self, context: Any) -> None:
        _draw_object(self.layout, context)


class SKIDPAD_PT_ground_material(_PropertiesPanel, bpy.types.Panel):
    bl_context = "material"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return context.material is not None and _may_be_ground(context.object)

    def draw(self, context: Any) -> None:
        _draw_surface(self.layout, ground_of(context.material))


CLASSES = (
    SKIDPAD_PT_ground,
    SKIDPAD_PT_ground_active,
    SKIDPAD_PT_ground_left_out,
    SKIDPAD_PT_ground_object,
    SKIDPAD_PT_ground_material,
)
