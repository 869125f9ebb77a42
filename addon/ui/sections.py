"""What the controller's panels show besides their fields: presets, faults, readings and buttons."""

from typing import Any

import bpy

from .. import api, sim
from ..scene import drivetrain
from ..scene.bake.events import is_keyed
from ..scene.properties import declared
from ..scene.vehicles import root_of, settings_of
from .sidebar import VehiclePanel, draw_fields, draw_message

EVENTS_SHOWN = 12


def _draw_fault(layout: Any, context: Any, root: bpy.types.Object, name: str) -> None:
    stored = settings_of(root)
    controller = declared.read(stored.controller, sim.ControllerSettings)
    if fault := drivetrain.faults(controller, len(stored.wheels)).get(name):
        draw_message(layout, context, fault, "ERROR")


def _draw_readings(layout: Any, rows: list[tuple[str, ...]]) -> None:
    column = layout.box().column(align=True)
    for name, *values in rows:
        split = column.split(factor=0.8 / len(rows[0]) + 0.15)
        split.label(text=name, translate=False)
        cells = split.split()
        for value in values:
            cell = cells.row()
            cell.alignment = "RIGHT"
            cell.label(text=value, translate=False)


def _engine(layout: Any, context: Any, root: bpy.types.Object) -> None:
    row = layout.row()
    row.operator_menu_enum("skidpad.set_engine", "preset", text="Preset", icon="PRESET")
    row.prop(context.window_manager, "skidpad_plot", toggle=True, icon="GRAPH")
    _draw_fault(layout, context, root, "engine_curve")


def _gearbox(layout: Any, context: Any, root: bpy.types.Object) -> None:
    row = layout.row()
    row.operator_menu_enum("skidpad.set_transmission", "preset", text="Preset", icon="PRESET")
    row.prop(context.window_manager, "skidpad_plot", toggle=True, icon="GRAPH")
    _draw_fault(layout, context, root, "gears")


def _network(layout: Any, context: Any, root: bpy.types.Object) -> None:
    row = layout.row(align=True)
    row.operator("skidpad.fill_network", icon="NODETREE")
    row.operator("skidpad.clear_network", text="", icon="X")
    _draw_fault(layout, context, root, "network")


def _below_network(layout: Any, context: Any, root: bpy.types.Object) -> None:
    controller = settings_of(root).controller
    parts = declared.entries(controller, "network")
    if parts and parts[min(controller.active_network, len(parts) - 1)].name == "engine":
        box = layout.box()
        _engine(box, context, root)
        draw_fields(box.column(), controller, sim.ControllerSettings, "Engine")
    _network_state(layout, context, root)


def _network_state(layout: Any, context: Any, root: bpy.types.Object) -> None:
    try:
        state = api.network_state(root)
    except api.SkidpadError:
        if declared.entries(settings_of(root).controller, "network"):
            layout.label(text="Bake to see each part's state")
        return
    rows = [(name, f"{part.rpm:z.0f}", f"{part.torque:z.0f}") for name, part in state.items()]
    _draw_readings(layout, [(f"Frame {context.scene.frame_current}", "rpm", "N·m"), *rows])


def _turn_radii(layout: Any, context: Any, root: bpy.types.Object) -> None:
    stored = settings_of(root)
    if stored.controller.handling == "ARCADE":
        speeds = [share * stored.arcade.max_speed for share in (0.2, 0.6, 1)]
        _draw_readings(
            layout, [(f"Turn at {v:.1f} m/s", f"{api.turn_radius(root, 1, v):.1f} m") for v in speeds]
        )


def _aids(layout: Any, context: Any, root: bpy.types.Object) -> None:
    layout.operator("skidpad.key_recover", icon="KEY_HLT")


def _hitch(layout: Any, context: Any, root: bpy.types.Object) -> None:
    row = layout.row(align=True)
    row.operator("skidpad.hitch", icon="LINKED")
    row.operator("skidpad.unhitch", icon="UNLINKED")


ABOVE = {"Hitch": _hitch, "Engine": _engine, "Gearbox": _gearbox, "Shaft Network": _network, "Aids": _aids}
BELOW = {"Shaft Network": _below_network, "Arcade": _turn_radii}


class SKIDPAD_PT_events(VehiclePanel, bpy.types.Panel):
    bl_label = "Events"
    bl_parent_id = "SKIDPAD_PT_main"

    def draw(self, context: bpy.types.Context) -> None:
        root = root_of(context.object)
        self.layout.prop(settings_of(root).film, "mark_events")
        if not is_keyed(root):
            self.layout.label(text="Bake with Telemetry on to list them")
            return
        try:
            events = api.baked_events(root)
        except api.SkidpadError as error:
            draw_message(self.layout, context, str(error), "ERROR")
            return
        if not events:
            self.layout.label(text="It never shifts, drifts, flies or crashes")
            return
        passed = sum(event.frame < context.scene.frame_current for event in events)
        first = max(min(passed - 2, len(events) - EVENTS_SHOWN), 0)
        _draw_readings(
            self.layout, [(e.label, f"{e.frame:.0f}") for e in events[first : first + EVENTS_SHOWN]]
        )


CLASSES = (SKIDPAD_PT_events,)
