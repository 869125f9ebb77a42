"""Switch, discard, simulate again and convert the active vehicle's takes."""

from typing import Any

import bpy

from .. import api
from ..scene.bake import parts
from ..scene.takes import stored
from ..scene.vehicles import root_of, settings_of
from ..sim import SkidpadError
from .reporting import report_conversion, reported


class OnTake(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}

    index: bpy.props.IntProperty(
        name="Take",
        description="-1 is the one chosen in the list",
        default=-1,
        options={"SKIP_SAVE", "HIDDEN"},
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        root = root_of(context.object)
        if not (root and stored.entries(root)):
            cls.poll_message_set("Select a vehicle that has a take")
            return False
        cls.poll_message_set("The vehicle is locked")
        return not parts.is_locked(root)

    def act(self, root: bpy.types.Object, index: int) -> None:
        raise NotImplementedError

    @reported
    def execute(self, context: Any) -> None:
        root = root_of(context.object)
        chosen = min(settings_of(root).drive.active_take, len(stored.entries(root)) - 1)
        self.act(root, chosen if self.index < 0 else self.index)

    def bake(self) -> bool:
        """The conversion stands, and needs its undo step, even if the scene cannot be baked."""
        try:
            api.bake()
        except SkidpadError as error:
            self.report({"WARNING"}, f"Converted, but could not bake: {error}")
            return False
        return True


class SKIDPAD_OT_switch_take(OnTake):
    """Play this take"""

    bl_idname = "skidpad.switch_take"
    bl_label = "Switch Take"
    bl_options = {"UNDO"}

    def act(self, root: bpy.types.Object, index: int) -> None:
        api.switch_take(root, index)


class SKIDPAD_OT_discard_take(OnTake):
    """Delete the chosen take. Undo brings it back"""

    bl_idname = "skidpad.discard_take"
    bl_label = "Discard Take"
    bl_options = {"UNDO"}

    def act(self, root: bpy.types.Object, index: int) -> None:
        api.discard_take(root, index)


class SKIDPAD_OT_simulate_take(OnTake):
    """Simulate the chosen take's input in the scene as it is now. Different motion becomes a new take"""

    bl_idname = "skidpad.simulate_take"
    bl_label = "Simulate Again"
    bl_options = {"UNDO"}

    def act(self, root: bpy.types.Object, index: int) -> None:
        before = api.take_names(root)
        name = api.simulate_take(root, index)
        self.report(
            {"INFO"}, "The motion is exactly the same" if name in before else f"The new motion is {name}"
        )


class SKIDPAD_OT_take_to_keys(OnTake):
    """Replace the intent keys with the chosen take's input, to edit it. Earlier keys are backed up"""

    bl_idname = "skidpad.take_to_keys"
    bl_label = "Take to Keys"

    tolerance: bpy.props.FloatProperty(
        name="Tolerance",
        description="How far the keys may be from the input, for fewer keys. The drive strays with it",
        min=0,
        max=0.5,
        step=1,
        precision=3,
    )

    def act(self, root: bpy.types.Object, index: int) -> None:
        if backup := api.take_to_keys(root, index, self.tolerance):
            self.report({"WARNING"}, f"The earlier intent keys are kept in the action {backup}")
        if self.bake():
            report_conversion(self, root, api.distance_from_take(root, index), "the take")


class SKIDPAD_OT_take_to_path(OnTake):
    """Make a curve with speeds and stops from the chosen take, and have the AI drive it"""

    bl_idname = "skidpad.take_to_path"
    bl_label = "Take to Path"
    bl_options = {"UNDO"}

    def act(self, root: bpy.types.Object, index: int) -> None:
        curve, share = api.take_to_path(root, index)
        if share < 0.98:
            self.report(
                {"WARNING"}, f"{curve.name} is the {share:.0%} of the take with no reversing or recovery"
            )
        self.bake()


CLASSES = (
    SKIDPAD_OT_switch_take,
    SKIDPAD_OT_discard_take,
    SKIDPAD_OT_simulate_take,
    SKIDPAD_OT_take_to_keys,
    SKIDPAD_OT_take_to_path,
)
