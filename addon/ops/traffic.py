"""Fill Road, Remove Traffic and Chase."""

from typing import Any

import bpy

from .. import api
from ..scene.tracks import curve_of
from ..scene.traffic import traffic_of
from ..scene.vehicles import root_of
from .reporting import Reporting


def path_in_focus(context: Any) -> Any:
    """The active curve or track, or the one that the active copy fills."""
    if root := root_of(context.object):
        path = traffic_of(root).filled
        return path if path and path.users_collection else None
    curve = curve_of(context.object)
    return curve if curve and curve.type == "CURVE" else None


class SKIDPAD_OT_fill_road(Reporting):
    """Fill the active curve or track with copies of a collection's vehicles, in place of the last ones"""

    bl_idname = "skidpad.fill_road"
    bl_label = "Fill Road"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        path = path_in_focus(context)
        cls.poll_message_set(
            "Choose a collection of rigged vehicles" if path else "Select a curve or a track"
        )
        return bool(path and traffic_of(path).vehicles)

    def work(self, context: Any) -> None:
        path = path_in_focus(context)
        roots = api.fill_road(path)
        context.view_layer.objects.active = path
        self.report({"INFO"}, f"Put {len(roots)} vehicles on {path.name}; Bake drives them")


class SKIDPAD_OT_remove_traffic(Reporting):
    """Delete the copies that fill this road, but for those that are locked"""

    bl_idname = "skidpad.remove_traffic"
    bl_label = "Remove Traffic"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a road that has been filled")
        path = path_in_focus(context)
        return bool(path and traffic_of(path).made)

    def work(self, context: Any) -> None:
        path = path_in_focus(context)
        self.report({"INFO"}, f"Removed {api.remove_traffic(path)} vehicles")
        context.view_layer.objects.active = path


def _chasers(context: Any) -> list[Any]:
    roots = {root_of(obj) for obj in context.selected_objects} - {None, root_of(context.object)}
    return [root for root in roots if root and root.skidpad.controller.form != "TRAILER"]


class SKIDPAD_OT_chase_vehicle(Reporting):
    """Have the AI drive the selected vehicles on the tail of the active one"""

    bl_idname = "skidpad.chase_vehicle"
    bl_label = "Chase Active Vehicle"

    time_gap: bpy.props.FloatProperty(
        name="Time Gap (s)", description="How far behind it stays", default=0.6, min=0.2, max=10
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select the chasers, then the vehicle to chase")
        return bool(root_of(context.object) and _chasers(context))

    def work(self, context: Any) -> None:
        for chaser in _chasers(context):
            api.chase_vehicle(chaser, context.object, self.time_gap)


CLASSES = (SKIDPAD_OT_fill_road, SKIDPAD_OT_remove_traffic, SKIDPAD_OT_chase_vehicle)
