"""The Drive buttons of the top panel, and its Takes and Live Driving sub-panels."""

from typing import Any

import bpy

from ..scene.bake.latest import latest_bake
from ..scene.live.bindings import SLOTS
from ..scene.properties.preferences import ADD_ON
from ..scene.takes import stored
from ..scene.vehicles import root_of, settings_of
from .sidebar import Sidebar, VehiclePanel, draw_message


def draw_drive_buttons(layout: Any) -> None:
    row = layout.split(factor=0.55, align=True)
    row.scale_y = 1.5
    row.operator("skidpad.drive", icon="REC")
    row.operator("skidpad.drive", text="Punch In").punch_in = True


class SKIDPAD_UL_takes(bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, entry: Any, icon: int, owner: Any, active: str, index: int
    ) -> None:
        mark = "RADIOBUT_ON" if index == stored.playing_index(data.id_data) else "RADIOBUT_OFF"
        split = layout.split(factor=0.72, align=True)
        row = split.row(align=True)
        row.operator("skidpad.switch_take", text="", icon=mark, emboss=False).index = index
        row.prop(entry, "name", text="", emboss=False)
        split.label(text="{}:{:02}".format(*divmod(round(entry.seconds), 60)))


class SKIDPAD_PT_takes(VehiclePanel, bpy.types.Panel):
    bl_label = "Takes"
    bl_parent_id = "SKIDPAD_PT_main"
    bl_options: Any = set()  # it only shows once there is a take, and then it is what the user looks for

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return super().poll(context) and bool(stored.entries(root_of(context.object)))

    def draw(self, context: bpy.types.Context) -> None:
        layout, root = self.layout, root_of(context.object)
        own, row = settings_of(root), layout.row()
        row.template_list("SKIDPAD_UL_takes", "", own, "takes", own.drive, "active_take", rows=3)
        row.column().operator("skidpad.discard_take", text="", icon="TRASH")
        if (found := latest_bake(root)) and found[1] in found[0].strayed:
            draw_message(layout, context, "The scene has changed; the take moves as it was driven", "INFO")
        layout.operator("skidpad.simulate_take", icon="PHYSICS")
        row = layout.row(align=True)
        row.operator("skidpad.take_to_keys", text="To Keys", icon="KEY_HLT")
        row.operator("skidpad.take_to_path", text="To Path", icon="CURVE_PATH")


class SKIDPAD_PT_live_driving(Sidebar, bpy.types.Panel):
    bl_label = "Live Driving"
    bl_parent_id = "SKIDPAD_PT_main"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return root_of(context.object) is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, switches = self.layout, context.scene.skidpad.drive
        layout.prop(settings_of(root_of(context.object)).drive, "takes_controls")
        layout.prop(switches, "on_screen")
        row = layout.row(align=True)
        row.prop(switches, "slow_motion")
        row.prop(switches, "slow_speed", text="")
        column = layout.column(align=True)
        column.label(text="Telemetry Overlay")
        column.prop(switches, "live_telemetry")
        column.prop(switches, "baked_telemetry")
        layout.operator("preferences.addon_show", text="Keys and Gamepad", icon="PREFERENCES").module = ADD_ON
        layout.operator_menu_enum("skidpad.bind_control", "control", icon="ADD")
        for binding in settings_of(root_of(context.object)).drive.bindings:
            _draw_binding(layout.box(), binding)


def _draw_binding(layout: Any, binding: Any) -> None:
    row = layout.row()
    row.label(text=layout.enum_item_name(binding, "control", binding.control))
    row.operator("skidpad.unbind_control", text="", icon="X", emboss=False).control = binding.control
    grid = layout.grid_flow(row_major=True, columns=2, even_columns=True, align=True)
    for slot in SLOTS:
        grid.prop(binding, slot, text="Wheel" if slot == "wheel" else "", event=slot.endswith("key"))


CLASSES = (SKIDPAD_UL_takes, SKIDPAD_PT_takes, SKIDPAD_PT_live_driving)
