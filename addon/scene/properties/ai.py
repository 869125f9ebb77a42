"""What a root stores for its AI driver, and the scene's switches for the preview."""

from typing import Any

import bpy

from ... import sim
from .declared import Row, declares, listed, nested
from .options import FIXED, HIDDEN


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


def _switch(name: str, description: str, default: bool = True) -> Any:
    return bpy.props.BoolProperty(name=name, description=description, default=default, **FIXED)


class SkidpadPreview(bpy.types.PropertyGroup):
    show: _switch("Preview", "Draw the drive in the viewport")
    only_active: _switch("Only Active Vehicle", "Leave out the other vehicles", False)
    path: _switch("Planned Speed", "The line that the AI means to drive, coloured by its planned speed")
    waypoints: _switch("Waypoints", "Waypoints in cyan, the current target in green, and speeds and stops")
    directions: _switch("Directions", "Marks, jumps, drifts and stunts: green if met, red if not")
    look_ahead: _switch("Look-Ahead", "The point of its line that the AI steers back to")
    rays: _switch("Obstacle Rays", "Green where they are clear, red where they are blocked")
    tight_bends: _switch("Tight Bends", "Where the path turns more tightly than the vehicle can")
    trail: _switch("Trail", "Where it drove, with time ticks: orange where it slides, violet in the air")
    forces: _switch("Wheel Forces", "Each tyre's contact, load and grip", False)


CLASSES = (SkidpadWaypoint, SkidpadAi, SkidpadPreview)
