"""Add and remove ragdolls, and override a bone's limits."""

from typing import Any

import bpy

from .. import api
from ..scene.properties.ragdolls import MODES
from ..scene.ragdolls import armature_of
from .props import Reporting


class _OnObject(Reporting):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a character")
        return context.object is not None


class SKIDPAD_OT_add_ragdoll(_OnObject):
    """Simulate the active character's skeleton in the bake"""

    bl_idname = "skidpad.add_ragdoll"
    bl_label = "Add Ragdoll"

    mode: bpy.props.EnumProperty(name="Mode", items=MODES, default="DYNAMIC")

    def work(self, context: Any) -> None:
        api.add_ragdoll(context.object, self.mode)


class SKIDPAD_OT_remove_ragdoll(_OnObject):
    """Stop simulating the character, and give it its own action back"""

    bl_idname = "skidpad.remove_ragdoll"
    bl_label = "Remove Ragdoll"

    def work(self, context: Any) -> None:
        if kept := api.remove_ragdoll(context.object):
            self.report({"WARNING"}, f"Your edits are kept in the action {kept[0]}")


class SKIDPAD_OT_override_bone_limits(_OnObject):
    """Give the active bone limits of its own"""

    bl_idname = "skidpad.override_bone_limits"
    bl_label = "Override Active Bone"

    def work(self, context: Any) -> None:
        armature = armature_of(context.object)
        if not (armature and armature.data.bones.active):
            raise api.SkidpadError("Select a bone in Pose Mode")
        api.set_ragdoll_limits(armature, armature.data.bones.active.name)


CLASSES = (SKIDPAD_OT_add_ragdoll, SKIDPAD_OT_remove_ragdoll, SKIDPAD_OT_override_bone_limits)
