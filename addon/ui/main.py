"""The top panel of the sidebar tab: the few steps from a model to a baked drive."""

from typing import Any

import bpy

from ..ops.focus import vehicle_in_focus
from ..ops.rigging import SKIDPAD_OT_rig
from ..scene.ai.routes import is_driven_by_ai
from ..scene.bake import intent, parts
from ..scene.takes.stored import plays_take
from ..scene.tracks import curve_of
from ..scene.vehicles import root_of, settings_of, tower_of
from . import compile_status, driver, live_update, takes
from .sidebar import Sidebar, draw_intent, draw_message

ORDER = -1


def _draw_name(layout: Any, root: bpy.types.Object) -> None:
    row = layout.split(factor=0.6)
    row.label(text=root.name, icon="AUTO", translate=False)
    row = row.row(align=True)
    row.operator("skidpad.select_parts", text="", icon="RESTRICT_SELECT_OFF")
    row.operator("skidpad.unrig")


def _draw_intent(layout: Any, root: bpy.types.Object) -> None:
    if settings_of(root).controller.form == "TRAILER":
        layout.operator("skidpad.unhitch" if tower_of(root) else "skidpad.hitch", icon="LINKED")
        return
    if is_driven_by_ai(root) or plays_take(root):
        return
    draw_intent(layout, root)
    if not (intent.is_animated(root) or intent.is_scripted(root)):
        layout.operator("skidpad.add_starter_keys", icon="KEY_HLT")


def _draw_bake(layout: Any, context: Any, root: bpy.types.Object | None) -> None:
    stored = context.scene.skidpad.bake
    column = layout.column(align=True)
    column.scale_y = 1.5
    column.prop(stored, "live_update", toggle=True, icon="FILE_REFRESH")
    row = column.split(factor=0.55, align=True)
    row.operator("skidpad.bake", icon="PLAY")
    row = row.row(align=True)
    row.active = root is None or parts.is_baked(root)
    row.operator("skidpad.clear_bake", text="Clear")
    if root:
        own, lock = settings_of(root).bake, row.row(align=True)
        lock.enabled = own.locked or parts.is_baked(root)
        lock.prop(own, "locked", text="", icon="LOCKED" if own.locked else "UNLOCKED")
    row = layout.split(factor=0.55, align=True)
    row.prop(stored, "use_from_frame")
    row = row.row(align=True)
    row.active = stored.use_from_frame
    row.prop(stored, "from_frame", text="")
    row.operator("skidpad.rebake_from_here", text="", icon="TIME")


def _draw_status(layout: Any, context: Any, root: bpy.types.Object | None) -> None:
    status = live_update.shown_status(context)
    if compiling := compile_status.status():
        draw_message(layout, context, compiling, "TIME")
    if status.progress is not None:
        layout.progress(factor=status.progress, text=f"Updating {status.progress:.0%}")
    elif status.problem:
        from ..scene.bake import unburying

        draw_message(layout, context, status.problem, "ERROR")
        if unburying.is_about_burial(status.problem):
            layout.operator("skidpad.bake_placed", icon="IMPORT")
    elif status.stale:
        draw_message(layout, context, "Stale: edited since the bake", "ERROR")
    if root and parts.is_locked(root):
        draw_message(layout, context, "Locked: Bake, Clear and Live Update leave it alone", "LOCKED")


class SKIDPAD_PT_main(Sidebar, bpy.types.Panel):
    bl_label = "Skidpad"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        root = root_of(context.object)
        row = layout.row(align=True)
        button = row.row(align=True)
        button.active = SKIDPAD_OT_rig.applies(context)  # type: ignore[attr-defined]
        button.operator("skidpad.rig", icon="AUTO")
        row.operator_menu_enum("skidpad.add_vehicle", "preset", text="Add Vehicle", icon="ADD")
        takes.draw_drive_buttons(layout)
        driver.draw_drive_button(layout)
        _draw_bake(layout, context, root)

        # What comes and goes with the selection is last, so that the buttons stay where they are.
        layout.separator()
        if root:
            _draw_name(layout, root)
            _draw_intent(layout, root)
        elif not (vehicle_in_focus(context) or getattr(curve_of(context.object), "type", "") == "CURVE"):
            column = layout.column(align=True)
            column.label(text="Select a model and press Rig,")
            column.label(text="or select a vehicle to drive it")
        _draw_status(layout, context, root)
        driver.draw_drive_status(layout, context)


CLASSES = (SKIDPAD_PT_main,)
