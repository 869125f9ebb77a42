"""Make Prop, joints, motor keys and collision groups."""

from typing import Any

import bpy

from .. import api, sim
from ..scene.hierarchy import topmost
from ..scene.properties.declared import enum_items
from ..scene.props import is_joint, prop_of
from ..scene.selection import select_only
from ..scene.vehicles import root_of, settings_of
from ..sim.bodies.settings import motor_fields
from .redoing import keeps_redo_panel
from .reporting import Reporting, report_backups


def selected_things(context: Any) -> list[Any]:
    unfit = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
    return [obj for obj in context.selected_objects if obj.type not in unfit and not is_joint(obj)]


class SKIDPAD_OT_make_props(Reporting):
    """Let the selected objects fall, stack and be knocked about in the bake, each with its children"""

    bl_idname = "skidpad.make_props"
    bl_label = "Make Prop"

    shape: bpy.props.EnumProperty(
        name="Shape",
        items=[("AUTO", "Auto", "Whichever fits each object best", 99), *enum_items(sim.PropShape)],
        default="AUTO",
        options={"SKIP_SAVE"},
    )
    mass: bpy.props.FloatProperty(
        name="Mass (kg)",
        description="Of each; 0 takes it from the volume",
        min=0,
        max=1e8,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the objects to make props of")
        return bool(selected_things(context))

    def work(self, context: Any) -> None:
        values = {"mass": self.mass} if self.mass else {}
        props = api.make_props(topmost(selected_things(context)), self.shape, **values)
        self.report({"INFO"}, f"{props[0].name} is a prop" if len(props) == 1 else f"Made {len(props)} props")


class SKIDPAD_OT_remove_props(Reporting):
    """Make the selected props plain objects again, without their baked keys and their joints"""

    bl_idname = "skidpad.remove_props"
    bl_label = "Remove Prop"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a prop")
        return any(map(prop_of, context.selected_objects))

    def work(self, context: Any) -> None:
        report_backups(self, api.remove_props(filter(None, map(prop_of, context.selected_objects))))


@keeps_redo_panel
class SKIDPAD_OT_add_joint(Reporting):
    """Join the active object to the other selected one, or else to its vehicle or the world"""

    bl_idname = "skidpad.add_joint"
    bl_label = "Add Joint"

    kind: bpy.props.EnumProperty(name="Kind", items=enum_items(sim.JointKind))
    axis: bpy.props.EnumProperty(
        name="Axis",
        description="Of the active object",
        items=[("AUTO", "Auto", "The one that suits its shape"), *((name, name, "") for name in "XYZ")],
        options={"SKIP_SAVE"},
    )
    at_cursor: bpy.props.BoolProperty(name="At 3D Cursor", description="And not at the object's origin")

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select what it holds on to, if anything, and then the object that moves")
        return context.object in selected_things(context)

    def work(self, context: Any) -> None:
        obj = context.object
        own = {obj, *obj.children_recursive}
        others = topmost([other for other in selected_things(context) if other not in own])
        if len(others) > 1:
            raise api.SkidpadError("Select at most two objects: the anchor, and then the one that moves")
        root, anchor = root_of(obj), prop_of(obj.parent)
        if anchor is None and root and obj not in (root, settings_of(root).chassis):
            anchor = root
        location = context.scene.cursor.location if self.at_cursor else None
        select_only(
            [
                api.add_joint(
                    obj, others[0] if others else anchor, self.kind, axis=self.axis, location=location
                )
            ]
        )


class SKIDPAD_OT_key_motor(Reporting):
    """Key the mode and the target at this frame. A motor that is off and unkeyed is set to Position"""

    bl_idname = "skidpad.key_motor"
    bl_label = "Key Target"

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select a hinge or a slider")
        obj = context.object
        return bool(obj and is_joint(obj) and settings_of(obj).joint.kind in ("HINGE", "SLIDER"))

    def work(self, context: Any) -> None:
        from ..scene.props import animation, joints

        obj, stored = context.object, settings_of(context.object).joint
        position, velocity, _ = (getattr(stored.motor, n) for n in motor_fields(stored.kind == "SLIDER"))
        if stored.motor.mode == "VELOCITY":
            api.key_motor(obj, velocity=velocity)
        elif stored.motor.mode == "OFF" and animation.curves_of(obj, joints.MOTOR):
            api.key_motor(obj)
        else:
            api.key_motor(obj, position=position)


class SKIDPAD_OT_add_group_pair(Reporting):
    """Add a pair of collision groups that pass through each other"""

    bl_idname = "skidpad.add_group_pair"
    bl_label = "Switch Off a Pair"
    bl_options = {"UNDO", "INTERNAL"}

    def work(self, context: Any) -> None:
        pair = context.scene.skidpad.collisions.apart.add()
        pair.first = pair.second = 1


class SKIDPAD_OT_remove_group_pair(Reporting):
    """Let these two groups collide again"""

    bl_idname = "skidpad.remove_group_pair"
    bl_label = "Switch the Pair On"
    bl_options = {"UNDO", "INTERNAL"}

    index: bpy.props.IntProperty(min=0)

    def work(self, context: Any) -> None:
        context.scene.skidpad.collisions.apart.remove(self.index)


CLASSES = (
    SKIDPAD_OT_make_props,
    SKIDPAD_OT_remove_props,
    SKIDPAD_OT_add_joint,
    SKIDPAD_OT_key_motor,
    SKIDPAD_OT_add_group_pair,
    SKIDPAD_OT_remove_group_pair,
)
