"""Correcting a rig: its wheels, its collision shape and its kind."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.properties.declared import enum_items
from ..scene.selection import leave_edit_mode
from ..scene.vehicles import active_wheel, root_of, roots_in, settings_of
from .focus import vehicle_in_focus
from .reporting import reported


def edited_root(context: Any) -> Any:
    """The vehicle in focus, else that of any selected object, else the scene's only one."""
    if root := vehicle_in_focus(context) or next(filter(None, map(root_of, context.selected_objects)), None):
        return root
    roots = roots_in(context.scene)
    return roots[0] if len(roots) == 1 else None


class RigEdit:
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a rigged vehicle")
        return edited_root(context) is not None

    @reported
    def execute(self, context: Any) -> None:
        self.was_editing, active = context.mode == "EDIT_MESH", context.object
        self.picked = list(context.objects_in_mode if self.was_editing else context.selected_objects)
        root = edited_root(context)
        leave_edit_mode()
        try:
            self.edit(root)
        except api.SkidpadError:
            if self.was_editing:
                context.view_layer.objects.active = active  # an importer changes it
                bpy.ops.object.mode_set(mode="EDIT")
            raise


class SKIDPAD_OT_add_wheel(RigEdit, bpy.types.Operator):
    """Make a wheel of the selected objects or Edit Mode faces. Parts that lie within a wheel join it"""

    bl_idname = "skidpad.add_wheel"
    bl_label = "Add Wheel"

    def edit(self, root: bpy.types.Object) -> None:
        api.add_wheel(root, self.picked, selected_faces=self.was_editing)


class SKIDPAD_OT_add_generated_wheel(RigEdit, bpy.types.Operator):
    """Add a wheel with a generated tyre and rim, at first behind the one chosen in the list"""

    bl_idname = "skidpad.add_generated_wheel"
    bl_label = "Add Generated Wheel"

    hub: bpy.props.FloatVectorProperty(
        name="Hub (m)", description="In the vehicle's space", subtype="XYZ", options={"SKIP_SAVE"}
    )
    radius: bpy.props.FloatProperty(name="Radius (m)", default=0.35, min=0.001, options={"SKIP_SAVE"})
    width: bpy.props.FloatProperty(name="Width (m)", default=0.22, min=0.001, options={"SKIP_SAVE"})

    def edit(self, root: bpy.types.Object) -> None:
        if (like := active_wheel(root)) and like.hub:
            x, y, z = like.hub.location
            defaults = {"hub": (x, y + 2.2 * like.radius, z), "radius": like.radius, "width": like.width}
            for name, value in defaults.items():
                if not self.properties.is_property_set(name):
                    setattr(self, name, value)
        api.add_generated_wheel(root, self.hub[:], self.radius, self.width)


class SKIDPAD_OT_mirror_wheel(RigEdit, bpy.types.Operator):
    """Add the twin of the wheel chosen in the list, on the other side"""

    bl_idname = "skidpad.mirror_wheel"
    bl_label = "Mirror Wheel"

    def edit(self, root: bpy.types.Object) -> None:
        api.mirror_wheel(root, settings_of(root).active_wheel)


class SKIDPAD_OT_remove_wheel(RigEdit, bpy.types.Operator):
    """Give the meshes of the wheel chosen in the list back to the body"""

    bl_idname = "skidpad.remove_wheel"
    bl_label = "Remove Wheel"

    def edit(self, root: bpy.types.Object) -> None:
        api.remove_wheel(root, settings_of(root).active_wheel)
        objects = bpy.context.view_layer.objects
        objects.active = objects.active or root  # it may have gone with the wheel


class SKIDPAD_OT_refit_collision(RigEdit, bpy.types.Operator):
    """Fit the collision shape to the body's meshes as they are now"""

    bl_idname = "skidpad.refit_collision"
    bl_label = "Refit Collision Shape"

    def edit(self, root: bpy.types.Object) -> None:
        api.refit_collision(root)


class SKIDPAD_OT_size_for_kind(RigEdit, bpy.types.Operator):
    """Size mass, suspension, brakes and drive afresh. Wheels and the collision shape stay as they are"""

    bl_idname = "skidpad.size_for_kind"
    bl_label = "Size for Kind"

    kind: bpy.props.EnumProperty(name="Kind", items=enum_items(sim.Kind))

    def edit(self, root: bpy.types.Object) -> None:
        api.size_for_kind(root, self.kind)


CLASSES = (
    SKIDPAD_OT_add_wheel,
    SKIDPAD_OT_add_generated_wheel,
    SKIDPAD_OT_mirror_wheel,
    SKIDPAD_OT_remove_wheel,
    SKIDPAD_OT_refit_collision,
    SKIDPAD_OT_size_for_kind,
)
