"""Gives a vehicle keys of its own for a control, and takes them away."""

import bpy

from .. import api
from ..scene.live.bindings import CONTROL_ITEMS
from .controller import ControllerEdit


class SKIDPAD_OT_bind_control(ControllerEdit, bpy.types.Operator):
    """Give this vehicle its own keys and buttons for a control, in place of those in the preferences"""

    bl_idname = "skidpad.bind_control"
    bl_label = "Add Own Keys"

    control: bpy.props.EnumProperty(name="Control", items=CONTROL_ITEMS)

    def edit(self, root: bpy.types.Object) -> None:
        api.bind_control(root, self.control)


class SKIDPAD_OT_unbind_control(ControllerEdit, bpy.types.Operator):
    """Use the preferences' keys and buttons for this control again"""

    bl_idname = "skidpad.unbind_control"
    bl_label = "Remove Own Keys"

    control: bpy.props.EnumProperty(name="Control", items=CONTROL_ITEMS)

    def edit(self, root: bpy.types.Object) -> None:
        api.unbind_control(root, self.control)


CLASSES = (SKIDPAD_OT_bind_control, SKIDPAD_OT_unbind_control)
