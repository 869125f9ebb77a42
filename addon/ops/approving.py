"""Save, switch and remove versions of a bake, and pick the frame to re-bake from."""

import math

import bpy

from .. import api
from ..scene.bake import parts
from ..scene.vehicles import root_of, settings_of
from .reporting import reported


class OnVersions(bpy.types.Operator):
    bl_options = {"UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        root = root_of(context.object)
        obstacle = cls.obstacle(root) if root else "Select a part of a vehicle"
        if obstacle:
            cls.poll_message_set(obstacle)
        return not obstacle

    @staticmethod
    def obstacle(root: bpy.types.Object) -> str:
        return "" if settings_of(root).bake.versions else "Save a version first"

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        self.act(root_of(context.object))


class SKIDPAD_OT_save_version(OnVersions):
    """Keep a copy of this vehicle's baked keys in the file, to switch back to"""

    bl_idname = "skidpad.save_version"
    bl_label = "Save Version"

    name: bpy.props.StringProperty(name="Name", description="Numbered if empty", options={"SKIP_SAVE"})

    @staticmethod
    def obstacle(root: bpy.types.Object) -> str:
        return "" if parts.is_baked(root) else "Bake first"

    def act(self, root: bpy.types.Object) -> None:
        api.save_version(root, self.name or None)


class SKIDPAD_OT_switch_version(OnVersions):
    """Play this version. Baked keys that no version holds are saved as one first"""

    bl_idname = "skidpad.switch_version"
    bl_label = "Switch to Version"

    index: bpy.props.IntProperty(name="Version", min=0, options={"SKIP_SAVE"})

    @staticmethod
    def obstacle(root: bpy.types.Object) -> str:
        return "The bake is locked" if parts.is_locked(root) else OnVersions.obstacle(root)

    def act(self, root: bpy.types.Object) -> None:
        if kept := api.switch_version(root, self.index):
            self.report({"INFO"}, f"The keys that it replaced are kept as {', '.join(kept)}")


class SKIDPAD_OT_remove_version(OnVersions):
    """Forget the version chosen in the list. The keys stay as they are"""

    bl_idname = "skidpad.remove_version"
    bl_label = "Remove Version"

    def act(self, root: bpy.types.Object) -> None:
        api.remove_version(root, settings_of(root).bake.active_version)


class SKIDPAD_OT_rebake_from_here(bpy.types.Operator):
    """Keep the keys up to the current frame in the next bakes"""

    bl_idname = "skidpad.rebake_from_here"
    bl_label = "Re-Bake From Current Frame"
    bl_options = {"UNDO"}

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        stored = context.scene.skidpad.bake
        stored.from_frame, stored.use_from_frame = math.ceil(context.scene.frame_current_final), True


CLASSES = (
    SKIDPAD_OT_save_version,
    SKIDPAD_OT_switch_version,
    SKIDPAD_OT_remove_version,
    SKIDPAD_OT_rebake_from_here,
)
