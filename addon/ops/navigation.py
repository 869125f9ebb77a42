"""Make Agent, orders, and baking the navigation mesh to look at."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.agents import agent_of
from ..scene.hierarchy import topmost
from ..scene.properties import declared
from ..scene.selection import select_only
from ..sim.navigation.settings import OrderKind
from .props import selected_things
from .redoing import keeps_redo_panel
from .reporting import Reporting, report_backups


class _OnAgents(Reporting):
    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an agent")
        return agent_of(context.object) is not None


@keeps_redo_panel
class SKIDPAD_OT_add_agent(Reporting):
    """Let the selected characters walk in the bake. A walk cycle is kept in step with the ground"""

    bl_idname = "skidpad.add_agent"
    bl_label = "Make Agent"

    speed: bpy.props.FloatProperty(
        name="Speed (m/s)", description="How fast it walks", default=1.4, min=0, max=30
    )
    facing: bpy.props.EnumProperty(
        name="Facing",
        description="The axis that the character looks along",
        items=[(name, name, "") for name in api.navigation.FACINGS],
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a character that is not an agent yet")
        return not all(map(agent_of, selected_things(context)))

    def work(self, context: Any) -> None:
        from ..scene.agents import making

        chosen = map(making.character_of, selected_things(context))
        characters = topmost([obj for obj in dict.fromkeys(chosen) if not agent_of(obj)])
        facing = api.navigation.FACINGS[self.facing]
        select_only(making.add_agents(context, characters, sim.AgentSettings(self.speed), facing))
        sim.compiler.include_navigation()
        if not bpy.app.background:
            sim.compiler.start()


class SKIDPAD_OT_remove_agent(_OnAgents):
    """Make the selected agents plain characters again, at their start poses"""

    bl_idname = "skidpad.remove_agent"
    bl_label = "Remove Agent"

    def work(self, context: Any) -> None:
        agents = dict.fromkeys(map(agent_of, (context.object, *context.selected_objects)))
        report_backups(self, api.remove_agent(filter(None, agents)))


class SKIDPAD_OT_add_order(_OnAgents):
    """Key an order for the selected agents at this frame, aimed at another selected object or the cursor"""

    bl_idname = "skidpad.add_order"
    bl_label = "Add Order"

    kind: bpy.props.EnumProperty(name="Order", items=declared.enum_items(OrderKind), default="MOVE_TO")

    def work(self, context: Any) -> None:
        active = agent_of(context.object)
        others = [obj for obj in context.selected_objects if not agent_of(obj)]
        agents = [active, *({*map(agent_of, context.selected_objects)} - {active, None})]
        if self.kind == "FOLLOW" and not others:
            agents, others = [active], agents[1:]
        targets = topmost(others) if self.kind in ("MOVE_TO", "FOLLOW", "PATH") else []
        if len(targets) > 1 or (self.kind in ("FOLLOW", "PATH") and not targets):
            what = "curve" if self.kind == "PATH" else "target"
            raise api.SkidpadError(f"Select one {what}, and then the agent")
        target = targets[0] if targets else context.scene.cursor.location
        aimed: Any = {"MOVE_TO": api.move_to, "FOLLOW": api.chase, "PATH": api.follow_path}
        if self.kind in aimed:
            aimed[self.kind](agents, target)
        elif self.kind == "WANDER":
            api.wander(agents)
        else:
            api.stop_agent(agents)


class SKIDPAD_OT_remove_order(_OnAgents):
    """Remove the chosen order, and its keys"""

    bl_idname = "skidpad.remove_order"
    bl_label = "Remove Order"

    def work(self, context: Any) -> None:
        agent = agent_of(context.object)
        stored = agent.skidpad.agent
        api.remove_order(agent, sum(not row.is_dropped for row in stored.orders[: stored.active_order + 1]))


class SKIDPAD_OT_bake_navigation(Reporting):
    """Bake the navigation mesh and show it. A bake of the agents makes its own"""

    bl_idname = "skidpad.bake_navigation"
    bl_label = "Bake and Show"
    bl_options = {"REGISTER"}

    def invoke(self, context: Any, _event: bpy.types.Event) -> set[Any]:
        sim.compiler.include_navigation()
        sim.compiler.start()
        if sim.compiler.is_ready():
            return self.execute(context)
        self._timer = context.window_manager.event_timer_add(0.25, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        """Waits for the compiler, while the user works on."""
        if event.type == "ESC" or sim.compiler.has_failed():
            self.cancel(context)
            self.report({"WARNING"}, sim.compiler.status())
            return {"CANCELLED"}
        if event.type == "TIMER" and sim.compiler.is_ready():
            self.cancel(context)
            return self.execute(context)
        if event.type == "TIMER":
            sim.compiler.start()
            context.workspace.status_text_set(f"{sim.compiler.status()}    Esc to cancel")
        return {"PASS_THROUGH"}

    def cancel(self, context: Any) -> None:
        context.window_manager.event_timer_remove(self._timer)
        context.workspace.status_text_set(None)

    def work(self, context: Any) -> None:
        from ..scene.agents import preview

        baked = api.bake_navigation()
        preview.show(context.scene, baked)
        context.window_manager.skidpad_show_navigation = True
        self.report({"INFO"} if len(baked.mesh) else {"WARNING"}, baked.summary)


CLASSES = (
    SKIDPAD_OT_add_agent,
    SKIDPAD_OT_remove_agent,
    SKIDPAD_OT_add_order,
    SKIDPAD_OT_remove_order,
    SKIDPAD_OT_bake_navigation,
)
