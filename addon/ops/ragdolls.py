"""Add and remove ragdolls, and override a bone's limits."""

from typing import Any

import bpy

from .. import api
from ..scene.properties.ragdolls import MODES
from ..scene.ragdolls import armature_in
from ..scene.selection import select_only
from .reporting import Reporting


class _OnObject(Reporting):
    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a character")
        return context.object is not None


class SKIDPAD_OT_add_ragdoll(Reporting):
    """Simulate the active character's skeleton in the bake. With none, import one from a file"""

    bl_idname = "skidpad.add_ragdoll"
    bl_label = "Add Ragdoll"

    mode: bpy.props.EnumProperty(name="Mode", items=MODES, default="DYNAMIC")
    filepath: bpy.props.StringProperty(name="File", subtype="FILE_PATH", options={"HIDDEN", "SKIP_SAVE"})
    filter_glob: bpy.props.StringProperty(default="*.glb;*.gltf;*.fbx", options={"HIDDEN"})
    from_file: bpy.props.BoolProperty(options={"HIDDEN", "SKIP_SAVE"})

    @classmethod
    def description(cls, context: Any, properties: Any) -> str:
        return "Import a skinned GLB, glTF or FBX file as a ragdoll" if properties.from_file else ""

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        if self.filepath or (context.object and not self.from_file):
            return self.execute(context)
        context.window_manager.fileselect_add(self)
        return {"RUNNING_MODAL"}

    def work(self, context: Any) -> None:
        if self.filepath:
            select_only([api.add_ragdoll(self.filepath, self.mode)])
        elif context.object and not self.from_file:
            api.add_ragdoll(context.object, self.mode)
        else:
            raise api.SkidpadError("Select a character, or choose a file")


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
        armature = armature_in(context.object)
        if not (armature and armature.data.bones.active):
            raise api.SkidpadError("Select a bone in Pose Mode")
        api.set_ragdoll_limits(armature, armature.data.bones.active.name)


class SKIDPAD_OT_remove_bone_limits(_OnObject):
    """Let this bone take the ragdoll's limits again"""

    bl_idname = "skidpad.remove_bone_limits"
    bl_label = "Remove Override"

    bone: bpy.props.StringProperty(options={"HIDDEN"})

    def work(self, context: Any) -> None:
        armature = armature_in(context.object)
        if not (armature and self.bone in armature.skidpad.ragdoll.overrides):
            raise api.SkidpadError(f'There is no override for a bone named "{self.bone}"')
        overrides = armature.skidpad.ragdoll.overrides
        overrides.remove(overrides.find(self.bone))
        armature.update_tag()


CLASSES = (
    SKIDPAD_OT_add_ragdoll,
    SKIDPAD_OT_remove_ragdoll,
    SKIDPAD_OT_override_bone_limits,
    SKIDPAD_OT_remove_bone_limits,
)
