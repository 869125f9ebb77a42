"""Rig and Unrig."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.hierarchy import Hierarchy
from ..scene.properties.declared import enum_items
from ..scene.rigging.choices import LONGEST
from ..scene.selection import leave_edit_mode
from ..scene.tracks import curve_of, is_track
from ..scene.vehicles import root_of
from .redoing import keeps_redo_panel
from .reporting import reported

_KINDS = [("AUTO", "Automatic", "Guess from the size and the wheels", 1000), *enum_items(sim.Kind)]
_SWITCHES = ("generate_wheels", "split_trailers", "solid_axles")
MANY_FACES = 300_000  # a model with more takes about a second or longer, so Rig shows its progress


@keeps_redo_panel
class SKIDPAD_OT_rig(bpy.types.Operator):
    """Find the wheels of the selected model and make it a vehicle that drives"""

    bl_idname = "skidpad.rig"
    bl_label = "Rig"
    bl_options = {"REGISTER", "UNDO"}

    flip_forward: bpy.props.BoolProperty(
        name="Flip Forward", description="Take the other end for the nose", options={"SKIP_SAVE"}
    )
    real_length: bpy.props.FloatProperty(
        name="Real Length (m)",
        description="Resize the vehicle to this length; 0 keeps a plausible size and guesses any other",
        min=0,
        max=LONGEST,
        options={"SKIP_SAVE"},
    )
    kind: bpy.props.EnumProperty(
        name="Kind",
        description="What to rig it and size its physics as",
        items=_KINDS,
        default="AUTO",
        options={"SKIP_SAVE"},
    )
    generate_wheels: bpy.props.BoolProperty(
        name="Generate Wheels", description="Give the model wheels if none are found", options={"SKIP_SAVE"}
    )
    split_trailers: bpy.props.BoolProperty(
        name="Split Trailers",
        description="Give a trailer that came with the model a rig of its own, and hitch it",
        default=True,
        options={"SKIP_SAVE"},
    )
    solid_axles: bpy.props.BoolProperty(
        name="Solid Axles",
        description="Take a beam from hub to hub for a solid axle, and move it with its springs and shafts",
        default=True,
        options={"SKIP_SAVE"},
    )
    notes: bpy.props.StringProperty(options={"HIDDEN", "SKIP_SAVE"})  # for the redo panel, one a line

    _stages: Any = None
    _timer: Any = None
    _notes: Any = None

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        selected = [obj for obj in context.selected_objects if not is_track(curve_of(obj))]
        cls.poll_message_set(
            "The selection is rigged already" if selected else "Select a vehicle model, or just its body"
        )
        return not all(map(root_of, selected))

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        for note in self.notes.splitlines():
            column.label(text=note, translate=False)
        self.layout.use_property_split = True
        for name in ("flip_forward", "real_length", "kind", *_SWITCHES):
            self.layout.prop(self, name)

    def invoke(self, context: Any, event: bpy.types.Event) -> set[Any]:
        if self.notes:  # a run in stages found no wheels, and could not open the dialog itself
            return self._offer_wheels(context)
        leave_edit_mode()
        model: Any = Hierarchy().with_descendants(context.selected_objects)
        if (
            bpy.app.background
            or sum(len(obj.data.polygons) for obj in model if obj.type == "MESH") < MANY_FACES
        ):
            return self._rig(context, offer_wheels=not bpy.app.background)
        self._timer = context.window_manager.event_timer_add(0.05, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def execute(self, context: bpy.types.Context) -> set[Any]:
        leave_edit_mode()
        return self._rig(context, offer_wheels=False)

    def modal(self, context: Any, event: bpy.types.Event) -> set[Any]:
        """No other input gets through, as the scene is half made between stages."""
        if event.type != "TIMER" and (event.type, event.value) != ("ESC", "PRESS"):
            return {"RUNNING_MODAL"}
        result: set[Any] = {"CANCELLED"}
        try:
            if event.type == "TIMER":
                result = self._step(context, offer_wheels=True)
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        return result

    def cancel(self, context: Any) -> None:
        if self._stages:
            self._stages.close()
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
            context.workspace.status_text_set(None)
        self._stages = self._timer = None

    def _rig(self, context: Any, offer_wheels: bool) -> set[Any]:
        self._stages = None
        result = self._step(context, offer_wheels)
        while result == {"RUNNING_MODAL"} and self._stages:
            result = self._step(context, offer_wheels)
        return result

    def _step(self, context: Any, offer_wheels: bool) -> set[Any]:
        from ..api.rigging import checked_choices, rig_in_stages

        try:
            if self._stages is None:
                kind = None if self.kind == "AUTO" else self.kind
                switches = [getattr(self, name) for name in _SWITCHES]
                choices = checked_choices(self.flip_forward, self.real_length or None, kind, *switches)
                self._notes = []
                self._stages = rig_in_stages(context.selected_objects, choices, self._notes.append)
            stage = next(self._stages, None)
        except api.SkidpadError as error:
            self._stages = None
            if not (offer_wheels and isinstance(error, api.NoWheelsError)):
                self.report({"ERROR"}, str(error))
            elif self._timer:
                bpy.ops.skidpad.rig("INVOKE_DEFAULT", notes=str(error))  # type: ignore[attr-defined]
            else:
                return self._offer_wheels(context)
            return {"CANCELLED"}
        if stage is None:
            self.notes = "\n".join(self._notes)
            self.report({"INFO"}, ". ".join(self._notes))
            return {"FINISHED"}
        if self._timer:
            context.workspace.status_text_set(f"Rig: {stage}    Esc to cancel")
        return {"RUNNING_MODAL"}

    def _offer_wheels(self, context: Any) -> set[Any]:
        self.generate_wheels, self.notes = True, "No wheels were found. Rig it on generated ones?"
        return context.window_manager.invoke_props_dialog(self, confirm_text="Rig")


class SKIDPAD_OT_unrig(bpy.types.Operator):
    """Remove the active vehicle's rig and bake, and put its model back as it was"""

    bl_idname = "skidpad.unrig"
    bl_label = "Unrig"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a rigged vehicle")
        return root_of(context.object) is not None

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        leave_edit_mode()
        api.unrig(context.object)


CLASSES = (SKIDPAD_OT_rig, SKIDPAD_OT_unrig)
