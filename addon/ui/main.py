"""The top panel of the sidebar tab: the few steps from a model to a baked drive."""

import textwrap
from typing import Any

import bpy

from .. import sim
from ..scene import keyframes
from ..scene.bake import intent
from ..scene.vehicles import root_of, settings_of
from ..sim.fields import specs
from . import compile_status
from .sidebar import Sidebar

ORDER = -1


def _draw_intent(layout: Any, root: bpy.types.Object) -> None:
    column = layout.column()
    column.use_property_split = column.use_property_decorate = True
    for spec in specs(sim.Intent):
        column.prop(settings_of(root).intent, spec.name)
    if not intent.is_animated(root):
        layout.operator("skidpad.add_starter_keys", icon="KEY_HLT")


class SKIDPAD_PT_main(Sidebar, bpy.types.Panel):
    bl_label = "Skidpad"
    bl_order = -1

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        root = root_of(context.object)
        row = layout.row(align=True)
        row.operator("skidpad.unrig" if root else "skidpad.rig", icon="X" if root else "AUTO")
        row.operator_menu_enum("skidpad.add_vehicle", "preset", text="Add Vehicle", icon="ADD")
        if root:
            layout.label(text=root.name, icon="AUTO", translate=False)
            _draw_intent(layout, root)
        else:
            column = layout.column(align=True)
            column.label(text="Select a model and press Rig,")
            column.label(text="or select a vehicle to drive it")

        row = layout.split(factor=0.65, align=True)
        row.scale_y = 1.5
        row.operator("skidpad.bake", icon="PLAY")
        clear = row.row(align=True)
        chassis = settings_of(root).chassis if root else None
        clear.active = chassis is None or keyframes.is_baked(chassis)
        clear.operator("skidpad.clear_bake", text="Clear")
        if status := compile_status.status():
            column = layout.box().column(align=True)
            # Labels do not wrap. A letter is about 7 pixels wide, and the margins take about 50.
            letters = int((context.region.width / context.preferences.system.ui_scale - 50) / 7)
            for line in textwrap.wrap(status, max(letters, 10)):
                column.label(text=line)


CLASSES = (SKIDPAD_PT_main,)
