"""The panels of props, joints and collision groups."""

import math
from typing import Any

import bpy

from .. import sim
from ..scene.props import VALUE, grouped_with, is_joint, prop_of
from ..scene.vehicles import root_of, settings_of
from ..sim.bodies.settings import motor_fields
from .sidebar import Sidebar, draw_fields, draw_property

ORDER = 11
PARENT = "SKIDPAD_PT_props"


def _draw_prop(layout: Any, prop: Any) -> None:
    stored = settings_of(prop).prop
    row, bake = layout.row(), settings_of(prop).bake
    row.label(text=prop.name, icon="RIGID_BODY", translate=False)
    lock = row.row()
    lock.enabled = bool(bake.locked or bake.stamp)
    lock.prop(bake, "locked", text="", icon="LOCKED" if bake.locked else "UNLOCKED")
    draw_fields(layout.column(), stored, sim.PropSettings)
    header, body = layout.panel("skidpad_prop_start", default_closed=True)
    header.label(text="Start")
    if body:
        draw_fields(body.column(), stored, sim.PropSettings, "Start")


def _draw_joint(layout: Any, joint: Any) -> None:
    stored = settings_of(joint).joint
    slides = stored.kind == "SLIDER"
    layout.label(text=joint.name, icon="RIGID_BODY_CONSTRAINT", translate=False)
    for name in ("kind", "anchor", "collide"):
        draw_property(layout, stored, name)
    if stored.kind == "FIXED":
        return
    layout.prop(stored, "use_limits")
    column = layout.column(align=True)
    column.active = stored.use_limits
    for name in ("min_distance", "max_distance") if slides else ("min_angle", "max_angle"):
        column.prop(stored, name)
    layout.prop(stored, "friction_force" if slides else "friction_torque")
    if stored.kind in ("HINGE", "SLIDER"):
        _draw_motor(layout, stored.motor, slides)
        if settings_of(joint).bake.stamp:
            value = joint.get(VALUE, 0.0)
            layout.label(text=f"Now: {value:z.3f} m" if slides else f"Now: {math.degrees(value):z.1f}°")


def _draw_motor(layout: Any, motor: Any, slides: bool) -> None:
    layout.label(text="Motor")
    layout.row().prop(motor, "mode", expand=True)
    position, velocity, force = motor_fields(slides)
    column = layout.column(align=True)
    column.active = motor.mode != "OFF"
    column.prop(motor, velocity if motor.mode == "VELOCITY" else position)
    column.prop(motor, force)
    layout.operator("skidpad.key_motor", icon="KEY_HLT")


class SKIDPAD_PT_props(Sidebar, bpy.types.Panel):
    bl_label = "Props and Joints"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, obj = self.layout, context.object
        row = layout.row(align=True)
        row.operator("skidpad.make_props", icon="RIGID_BODY")
        row.operator("skidpad.remove_props", text="", icon="X")
        row.prop(context.window_manager, "skidpad_show_props", text="", icon="OVERLAY")
        row = layout.row(align=True)
        row.operator("skidpad.add_joint", text="Hinge", icon="ADD").kind = "HINGE"
        row.operator("skidpad.add_joint", text="Slider", icon="ADD").kind = "SLIDER"
        if obj and is_joint(obj):
            _draw_joint(layout, obj)
        elif prop := prop_of(obj):
            _draw_prop(layout, prop)
        elif obj and not root_of(obj) and (obj.animation_data or obj.constraints or obj.parent):
            layout.prop(settings_of(obj).prop, "collides_moving")


class SKIDPAD_PT_collision_groups(Sidebar, bpy.types.Panel):
    bl_label = "Collision Groups"
    bl_parent_id = PARENT
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        layout, obj = self.layout, context.object
        if obj:
            layout.prop(settings_of(grouped_with(obj)).prop, "group")
        for index, pair in enumerate(context.scene.skidpad.collisions.apart):
            row = layout.row(align=True)
            row.prop(pair, "first", text="")
            row.label(text="ignores")
            row.prop(pair, "second", text="")
            row.operator("skidpad.remove_group_pair", text="", icon="X").index = index
        layout.operator("skidpad.add_group_pair", icon="ADD")


CLASSES = (SKIDPAD_PT_props, SKIDPAD_PT_collision_groups)
