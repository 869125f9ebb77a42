"""The Preset and Look panels."""

from typing import Any

import bpy

from .. import sim
from ..geometry.models.mesh import Finish
from ..scene.presets import files
from ..scene.properties.declared import enum_items
from ..scene.properties.styling import COLOUR_FIELDS
from ..scene.vehicles import root_of, settings_of
from .sidebar import VehiclePanel


class SKIDPAD_PT_preset_menu(bpy.types.Panel):
    """Blender's preset popover, listing JSON files in place of scripts."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "HEADER"
    bl_label = "Vehicle Presets"

    def draw(self, context: bpy.types.Context) -> None:
        layout: Any = self.layout
        layout.emboss = "PULLDOWN_MENU"
        layout.operator_context = "EXEC_DEFAULT"
        column = layout.column(align=True)
        for identifier, label, *_ in enum_items(sim.Kind):
            column.operator("skidpad.apply_preset", text=label).preset = identifier
        layout.separator()
        bpy.types.Menu.path_menu(
            self,  # type: ignore[arg-type]
            # With no folder at all it would draw "Missing Paths"; an iterator never counts as empty.
            iter(bpy.utils.preset_paths(files.SUBDIR)),  # type: ignore[arg-type]
            "skidpad.apply_preset",
            filter_ext=lambda suffix: suffix == files.SUFFIX,
            display_name=files.name_of,
            add_operator="skidpad.add_preset",
        )


class SKIDPAD_PT_preset(VehiclePanel, bpy.types.Panel):
    bl_label = "Preset"

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        self.layout.emboss = "NONE"
        self.layout.popover(SKIDPAD_PT_preset_menu.__name__, icon="PRESET", text="")

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.popover(SKIDPAD_PT_preset_menu.__name__, icon="PRESET", text="Choose or Save")
        row = self.layout.row(align=True)
        row.operator("skidpad.apply_preset", text="Load File", icon="IMPORT")
        row.operator("skidpad.export_preset", text="Export", icon="EXPORT")


class SKIDPAD_PT_look(VehiclePanel, bpy.types.Panel):
    bl_label = "Look"

    def draw(self, context: bpy.types.Context) -> None:
        style = settings_of(root_of(context.object)).style  # type: ignore[arg-type]
        layout: Any = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        layout.prop(style, "material", text="Body")
        for finish, name in COLOUR_FIELDS.items():
            row = layout.row(heading=finish.name.title())
            row.prop(style, f"use_{name}", text="")
            swatch = row.row()
            swatch.active = getattr(style, f"use_{name}") and not (finish is Finish.PAINT and style.material)
            swatch.prop(style, name, text="")
        if style.has_rider:
            layout.prop(style, "show_rider")


class SKIDPAD_PT_chassis_mesh(VehiclePanel, bpy.types.Panel):
    bl_label = "Chassis Mesh"
    bl_parent_id = "SKIDPAD_PT_look"
    bl_options: set[Any] = set()

    def draw(self, context: bpy.types.Context) -> None:
        from ..scene.chassis_mesh import holder_of

        root: Any = root_of(context.object)
        layout: Any = self.layout
        row = layout.row(align=True)
        row.operator("skidpad.set_chassis_mesh", text="Scene", icon="OBJECT_DATA")
        row.operator("skidpad.import_chassis_mesh", text="File", icon="FILE_3D")
        if holder := holder_of(root):
            column = layout.column()
            column.use_property_split, column.use_property_decorate = True, False
            column.prop(holder, "location", text="Offset")
            column.prop(holder, "rotation_euler", text="Rotation")
            column.prop(holder, "scale")
            layout.operator("skidpad.fit_chassis_mesh", icon="SHADING_BBOX")
        if settings_of(root).style.body_is_replaced:
            layout.operator("skidpad.restore_body", icon="LOOP_BACK")


CLASSES = (SKIDPAD_PT_preset_menu, SKIDPAD_PT_preset, SKIDPAD_PT_look, SKIDPAD_PT_chassis_mesh)
