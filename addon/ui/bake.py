"""The sub-panels of the top panel: bake settings, telemetry and polish offsets."""

import math
from typing import Any

import bpy

from .. import sim
from ..scene.bake import offsets, telemetry
from ..scene.properties.declared import title
from ..scene.vehicles import root_of
from ..sim import fields
from .sidebar import Sidebar, VehiclePanel, draw_fields

PARENT = "SKIDPAD_PT_main"


def _active_settings(context: bpy.types.Context) -> Any:
    return root_of(context.object).skidpad


def _shown(spec: fields.Spec, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(spec.default, fields.Choice):
        return title(type(spec.default)(value).name)
    if isinstance(spec.default, bool):
        return "Yes" if value else "No"
    if isinstance(spec.default, tuple):
        return ", ".join(f"{part:z.2f}" for part in value)
    if spec.unit == fields.ANGLE:
        return f"{math.degrees(value):z.1f}°"
    digits = 0 if isinstance(spec.default, int) or abs(value) >= 100 else 2
    return f"{value:z.{digits}f} {spec.unit.symbol}".rstrip()


def _draw_readings(layout: Any, chassis: bpy.types.Object, declaration: type, wheel: int | None) -> None:
    column = layout.column(align=True)
    for spec in fields.specs(declaration):
        row = column.split(factor=0.5)
        name = row.row()
        name.alignment = "RIGHT"
        name.label(text=spec.label)
        row.label(text=_shown(spec, chassis.get(telemetry.property_name(spec, wheel))))


class SKIDPAD_PT_bake_settings(Sidebar, bpy.types.Panel):
    bl_label = "Bake Settings"
    bl_parent_id = PARENT
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: bpy.types.Context) -> None:
        stored = context.scene.skidpad.bake
        column = self.layout.column(align=True)
        column.prop(stored, "start_frame")
        column.prop(context.scene, "frame_end", text="End")
        column = self.layout.column()
        column.prop(stored, "pre_roll")
        column.prop(stored, "subframes")
        draw_fields(self.layout.column(), stored.solver, sim.SolverSettings)
        if root := root_of(context.object):
            column = self.layout.column()
            column.label(text=root.name, icon="AUTO", translate=False)
            column.prop(root.skidpad.bake, "key_telemetry")
            column.prop(root.skidpad.bake, "thin_keys")


class SKIDPAD_PT_telemetry(VehiclePanel, bpy.types.Panel):
    bl_label = "Telemetry"
    bl_parent_id = PARENT

    def draw_header(self, context: bpy.types.Context) -> None:
        self.layout.prop(_active_settings(context).bake, "key_telemetry", text="")

    def draw(self, context: bpy.types.Context) -> None:
        stored = _active_settings(context)
        if not (stored.chassis and telemetry.is_keyed(stored.chassis)):
            self.layout.label(text="Bake with Telemetry on to see it")
            return
        _draw_readings(self.layout, stored.chassis, sim.DriveState, None)
        for index, wheel in enumerate(stored.wheels):
            header, body = self.layout.panel(f"skidpad_telemetry_{index}", default_closed=True)
            header.label(text=f"Wheel {index}: {wheel.name}", translate=False)
            if body:
                _draw_readings(body, stored.chassis, sim.WheelTelemetry, index)


class SKIDPAD_PT_offsets(VehiclePanel, bpy.types.Panel):
    bl_label = "Polish Offsets"
    bl_parent_id = PARENT

    def draw(self, context: bpy.types.Context) -> None:
        stored = _active_settings(context)
        parts = [("Chassis", stored.chassis), *((wheel.name, wheel.hub) for wheel in stored.wheels)]
        for index, (name, part) in enumerate(parts, start=-1):
            offset = offsets.offset_of(part) if part else None
            if offset is None:
                self.layout.operator("skidpad.add_offset", text=name, icon="ADD").wheel = index
                continue
            header, body = self.layout.panel(f"skidpad_offset_{index}")
            header.label(text=name, translate=False)
            if body:
                body.use_property_split = body.use_property_decorate = True
                body.prop(offset, "location")
                body.prop(offset, "rotation_euler", text="Rotation")


CLASSES = (SKIDPAD_PT_bake_settings, SKIDPAD_PT_telemetry, SKIDPAD_PT_offsets)
