"""Place on Ground, and the paint layers of an object."""

from typing import Any

import bpy

from .. import api
from ..scene.ground import changes
from ..scene.ground.surfaces import ground_of
from ..scene.vehicles import root_of
from .reporting import reported


def _chosen_roots(context: bpy.types.Context) -> list[Any]:
    roots = dict.fromkeys(root_of(obj) for obj in (context.object, *context.selected_objects))
    return [root for root in roots if root is not None]


class SKIDPAD_OT_place_on_ground(bpy.types.Operator):
    """Move the selected vehicles straight down or up to the nearest ground, and out of anything in the way"""

    bl_idname = "skidpad.place_on_ground"
    bl_label = "Place on Ground"
    bl_options = {"REGISTER", "UNDO"}

    align: bpy.props.BoolProperty(
        name="Align to Slope", description="Tilt each vehicle so that its wheels touch", default=True
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a vehicle")
        return any(root_of(obj) for obj in (context.object, *context.selected_objects))

    @reported
    def execute(self, context: bpy.types.Context) -> Any:
        failures = []
        roots = _chosen_roots(context)
        for root in roots:
            try:
                api.place_on_ground(root, self.align)
            except api.SkidpadError as error:
                failures.append(str(error))
        placed = len(failures) < len(roots)
        for message in dict.fromkeys(failures):
            self.report({"WARNING"} if placed else {"ERROR"}, message)
        return {"FINISHED"} if placed else {"CANCELLED"}


class _PaintOperator:
    bl_options: Any = {"UNDO", "INTERNAL"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select an object that is not linked")
        return context.object is not None and context.object.library is None


class SKIDPAD_OT_add_paint_layer(_PaintOperator, bpy.types.Operator):
    """Lay a surface where a colour attribute, a float attribute or a vertex group is painted"""

    bl_idname = "skidpad.add_paint_layer"
    bl_label = "Add Painted Surface"

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        ground_of(context.object).paint.add().surface = "DIRT"


class SKIDPAD_OT_remove_paint_layer(_PaintOperator, bpy.types.Operator):
    """Remove this painted surface. The paint itself stays"""

    bl_idname = "skidpad.remove_paint_layer"
    bl_label = "Remove Painted Surface"

    index: bpy.props.IntProperty(min=0)

    @reported
    def execute(self, context: bpy.types.Context) -> Any:
        api.remove_paint_layer(context.object, self.index)
        return {"FINISHED"}


CLASSES = (
    SKIDPAD_OT_place_on_ground,
    SKIDPAD_OT_add_paint_layer,
    SKIDPAD_OT_remove_paint_layer,
)


def unregister() -> None:
    changes.unwatch()
