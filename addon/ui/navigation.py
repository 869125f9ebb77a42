"""The panels of agents and of the navigation mesh."""

from typing import Any

import bpy

from ..scene.agents import MOVING, SPEED, agent_of, preview
from ..scene.properties import declared
from ..sim.navigation.settings import NavigationSettings
from .sidebar import OrderedRows, Sidebar, draw_fields, draw_message, draw_property

ORDER = 11
_FIELDS = {"FOLLOW": ("target", "distance"), "PATH": ("target",), "WANDER": ("radius", "seed")}


class SKIDPAD_UL_orders(OrderedRows, bpy.types.UIList):
    def draw_item(
        self, context: Any, layout: Any, data: Any, row: Any, icon: int, owner: Any, active: str, index: int
    ) -> None:
        number = sum(not each.is_dropped for each in data.orders[: index + 1])
        aim = row.target.name if row.target and row.kind not in ("STOP", "WANDER") else ""
        layout.label(
            text=f"{number}  {declared.title(row.kind)} {aim}",
            icon="PLAY" if number == data.order else "BLANK1",
            translate=False,
        )


def _draw_agent(layout: Any, agent: Any) -> None:
    stored = agent.skidpad.agent
    layout.label(text=agent.name, icon="ARMATURE_DATA", translate=False)
    column = layout.column(align=True)
    column.prop(stored, "speed")
    column.prop(stored, "order")
    column = layout.column()
    for name in ("walk", "idle", "stride") if stored.walk else ("walk",):
        draw_property(column, stored, name)
    row = layout.row()
    row.template_list("SKIDPAD_UL_orders", "", stored, "orders", stored, "active_order", rows=3)
    buttons = row.column(align=True)
    buttons.operator_menu_enum("skidpad.add_order", "kind", text="", icon="ADD")
    if stored.active_order < len(stored.orders):
        buttons.operator("skidpad.remove_order", text="", icon="REMOVE")
        order = stored.orders[stored.active_order]
        moving = ("target",) if order.target else ("target", "point")
        for name in ("kind", *(moving if order.kind == "MOVE_TO" else _FIELDS.get(order.kind, ()))):
            draw_property(layout.column(), order, name)
        if order.kind != "STOP":
            draw_property(layout.column(), order, "mind_traffic")
    if agent.skidpad.bake.stamp:
        layout.label(
            text=f"Now: moving at {agent.get(SPEED, 0):.1f} m/s" if agent.get(MOVING) else "Now: standing"
        )


class SKIDPAD_PT_agents(Sidebar, bpy.types.Panel):
    bl_label = "Agents"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        row = self.layout.row(align=True)
        row.operator("skidpad.add_agent", icon="ARMATURE_DATA")
        row.operator("skidpad.remove_agent", text="", icon="X")
        if agent := agent_of(context.object):
            _draw_agent(self.layout, agent)


class SKIDPAD_PT_navigation(Sidebar, bpy.types.Panel):
    bl_label = "Navigation Mesh"
    bl_parent_id = "SKIDPAD_PT_agents"
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        draw_fields(self.layout.column(), context.scene.skidpad.navigation, NavigationSettings)
        row = self.layout.row(align=True)
        row.operator("skidpad.bake_navigation", icon="MESH_GRID")
        row.prop(context.window_manager, "skidpad_show_navigation", text="", icon="OVERLAY")
        if shown := preview.shown_in(context.scene):
            draw_message(self.layout, context, shown.summary, "INFO")


CLASSES = (SKIDPAD_UL_orders, SKIDPAD_PT_agents, SKIDPAD_PT_navigation)
