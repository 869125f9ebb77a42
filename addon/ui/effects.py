"""The Effects panel, with a sub-panel for each effect that the vehicle has."""

from typing import Any

import bpy

from ..ops.focus import vehicle_in_focus
from ..scene.effects import following, light_state, owned
from ..scene.properties.effects import LAMP_LISTS
from ..sim import fields
from .sidebar import ShotPanel, draw_property

_BUTTONS = {
    "lights": ("skidpad.add_lights", "LIGHT_SPOT"),
    "marks": ("skidpad.add_skid_marks", "GP_SELECT_STROKES"),
    "dust": ("skidpad.add_dust", "VOLUME_DATA"),
}


def _has(root: Any, name: str) -> bool:
    return bool(owned.effects_of(root).lights.lamps if name == "lights" else following.wake_of(root, name))


def _draw_fields(layout: Any, group: Any, *colours: str) -> None:
    column = layout.column()
    for spec in fields.specs(group.declaration):
        draw_property(column, group, spec.name)
    for name in colours:
        column.row().prop(group, name)


class SKIDPAD_PT_effects(ShotPanel, bpy.types.Panel):
    bl_label = "Effects"

    def draw(self, context: bpy.types.Context) -> None:
        root, column = vehicle_in_focus(context), self.layout.column()
        for name, (operator, icon) in _BUTTONS.items():
            row = column.row()
            row.enabled = not _has(root, name)  # it stays, so that the next is not suddenly under the mouse
            row.operator(operator, icon=icon)  # type: ignore[arg-type]
        tyres = owned.effects_of(root).tyres
        column.prop(tyres, "flatten", text="Flatten Tyres")
        if tyres.flatten:
            column.prop(tyres, "flattening")


class _EffectPanel(ShotPanel):
    bl_parent_id = "SKIDPAD_PT_effects"
    effect: str

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and _has(vehicle_in_focus(context), cls.effect)

    def draw_header_preset(self, context: bpy.types.Context) -> None:
        button = self.layout.operator("skidpad.remove_effect", text="", icon="X", emboss=False)
        button.effect = self.effect.upper()


class SKIDPAD_PT_lights(_EffectPanel, bpy.types.Panel):
    bl_label = "Lights"
    effect = "lights"

    def draw(self, context: bpy.types.Context) -> None:
        root: Any = vehicle_in_focus(context)
        layout: Any = self.layout
        lights = owned.effects_of(root).lights
        if light_state.NAME in (holder := light_state.holder(root)):
            row = layout.row(align=True)
            row.prop(holder, light_state.PATH, text="")
            row.operator("skidpad.cycle_lights", text="", icon="FILE_REFRESH")
            row.prop_decorator(holder, light_state.PATH)
        _draw_fields(layout, lights)
        for name, label, *_ in LAMP_LISTS:
            header, body = layout.panel(f"skidpad_lamps_{name}", default_closed=True)
            header.label(text=label)
            header.operator("skidpad.add_lamps", text="", icon="ADD", emboss=False).lamp_list = name
            for index, entry in enumerate(lights.lamps if body else ()):
                if entry.list == name and owned.is_on(entry.object, root):
                    self._draw_lamp(body.column(align=True), root, entry, index)
        layout.operator("skidpad.add_lights", text="Find Lamps Again", icon="VIEWZOOM")

    @staticmethod
    def _draw_lamp(column: Any, root: Any, entry: Any, index: int) -> None:
        row, is_light = column.row(align=True), entry.object.type == "LIGHT"
        name = entry.object.name.removeprefix(f"{root.name} ")
        row.label(text=name, icon="LIGHT" if is_light else "MESH_DATA", translate=False)
        row.operator("skidpad.remove_lamp", text="", icon="X", emboss=False).index = index
        column.prop(entry, "power", text="Power (W)" if is_light else "Emission")


class SKIDPAD_PT_skid_marks(_EffectPanel, bpy.types.Panel):
    bl_label = "Skid Marks"
    effect = "marks"

    def draw(self, context: bpy.types.Context) -> None:
        marks = owned.effects_of(vehicle_in_focus(context)).marks
        _draw_fields(self.layout, marks, "rubber_colour", "track_colour")


class SKIDPAD_PT_dust(_EffectPanel, bpy.types.Panel):
    bl_label = "Dust and Smoke"
    effect = "dust"

    def draw(self, context: bpy.types.Context) -> None:
        effects = owned.effects_of(vehicle_in_focus(context))
        _draw_fields(self.layout, effects.dust, "dust_colour", "smoke_colour")
        draw_property(self.layout, effects.dust, "shape")
        draw_property(self.layout, effects.particles, "settings")


CLASSES = (SKIDPAD_PT_effects, SKIDPAD_PT_lights, SKIDPAD_PT_skid_marks, SKIDPAD_PT_dust)
