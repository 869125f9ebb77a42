"""Rig and Unrig."""

from typing import Any

import bpy

from .. import api, sim
from ..api.rigging import LONGEST
from ..scene.properties.declared import enum_items
from ..scene.selection import leave_edit_mode
from ..scene.vehicles import root_of

_KINDS = [("AUTO", "Automatic", "Guess from the size and the wheels", 1000), *enum_items(sim.Kind)]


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

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        selected = context.selected_objects
        cls.poll_message_set(
            "The selection is rigged already" if selected else "Select a vehicle model, or just its body"
        )
        return not all(map(root_of, selected))

    def draw(self, context: bpy.types.Context) -> None:
        column = self.layout.column(align=True)
        for note in self.notes.splitlines():
            column.label(text=note, translate=False)
        self.layout.use_property_split = True
        for name in (
            "flip_forward",
            "real_length",
            "kind",
            "generate_wheels",
            "split_trailers",
            "solid_axles",
        ):
            self.layout.prop(self, name)

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        return self._rig(context, offer_wheels=not bpy.app.background)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        return self._rig(context, offer_wheels=False)

    def _rig(self, context: bpy.types.Context, offer_wheels: bool) -> set[Any]:
        leave_edit_mode()
        notes: list[str] = []
        try:
            api.rig(
                context.selected_objects,
                flip_forward=self.flip_forward,
                real_length=self.real_length or None,
                kind=None if self.kind == "AUTO" else self.kind,
                generate_wheels=self.generate_wheels,
                split_trailers=self.split_trailers,
                solid_axles=self.solid_axles,
                report=notes.append,
            )
        except api.SkidpadError as error:
            if offer_wheels and isinstance(error, api.NoWheelsError):
                self.generate_wheels, self.notes = True, "No wheels were found. Rig it on generated ones?"
                return context.window_manager.invoke_props_dialog(self, confirm_text="Rig")
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        self.notes = "\n".join(notes)
        self.report({"INFO"}, ". ".join(notes))
        return {"FINISHED"}


class SKIDPAD_OT_unrig(bpy.types.Operator):
    """Remove the active vehicle's rig and bake, and put its model back as it was"""

    bl_idname = "skidpad.unrig"
    bl_label = "Unrig"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a rigged vehicle")
        return root_of(context.object) is not None

    def execute(self, context: bpy.types.Context) -> set[Any]:
        leave_edit_mode()
        try:
            api.unrig(context.object)
        except api.SkidpadError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}


CLASSES = (SKIDPAD_OT_rig, SKIDPAD_OT_unrig)
