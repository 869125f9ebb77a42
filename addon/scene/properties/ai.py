"""What a root stores for its AI driver, and the scene's switches for the preview."""

from typing import Any

import bpy

from ... import sim
from .declared import Row, declares, listed, nested
from .options import HIDDEN, switch


def _may_be_path(_ai: Any, obj: Any) -> bool:
    return obj.type == "CURVE" or (obj.parent is not None and obj.parent.skidpad.track.road == obj)


class SkidpadWaypoint(bpy.types.PropertyGroup, Row):
    target: nested(bpy.types.Object, name="Waypoint", description="The driver passes through its origin")


@declares(sim.AiSettings)
class SkidpadAi(bpy.types.PropertyGroup):
    path: nested(
        bpy.types.Object,
        name="Path",
        description="The curve or track to follow. Without one, it follows the waypoints",
        poll=_may_be_path,
    )
    waypoints: listed(SkidpadWaypoint, name="Waypoints", options=set())
    active_waypoint: bpy.props.IntProperty(name="Waypoint", min=0, **HIDDEN)
    obstacles: nested(
        bpy.types.Collection,
        name="Obstacles",
        description="The rays see only the objects and vehicles in this collection; without one, all",
    )


class SkidpadPreview(bpy.types.PropertyGroup):
    show: switch("Preview", "Draw the drive in the viewport", True)
    only_active: switch("Only Active Vehicle", "Leave out the other vehicles")
    path: switch("Planned Speed", "The line that the AI means to drive, coloured by its planned speed", True)
    waypoints: switch(
        "Waypoints", "Waypoints in cyan, the current target in green, and speeds and stops", True
    )
    directions: switch("Directions", "Marks, jumps, drifts and stunts: green if met, red if not", True)
    look_ahead: switch("Look-Ahead", "The point of its line that the AI steers back to", True)
    rays: switch("Obstacle Rays", "Green where they are clear, red where they are blocked", True)
    tight_bends: switch("Tight Bends", "Where the path turns more tightly than the vehicle can", True)
    trail: switch("Trail", "Where it drove, with time ticks: orange where it slides, violet in the air", True)
    forces: switch("Wheel Forces", "Each tyre's contact, load and grip")


CLASSES = (SkidpadWaypoint, SkidpadAi, SkidpadPreview)
