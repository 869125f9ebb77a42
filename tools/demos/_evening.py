"""Every effect on a vehicle, and a low sun to show them in."""

import math
from typing import Any

import bpy

from skidpad import api

from . import _scenery as scenery

HAZE = (0.95, 0.5, 0.27)
SKY = ((0.06, (0.62, 0.36, 0.33)), (0.16, (0.2, 0.22, 0.38)), (0.5, (0.09, 0.15, 0.33)))  # by sine of height


def add_effects(root: Any) -> None:
    api.add_lights(root)
    api.add_skid_marks(root)
    api.add_dust(root)
    api.flatten_tyres(root)
    # Beams that suit the night would take Cycles' few samples from the sun.
    for lamp in root.skidpad.effects.lights.lamps:
        if lamp.object.type == "LIGHT":
            lamp.power *= 0.02


def add_evening(bearing: float, height: float = 11) -> None:
    """The sun stands at these degrees: anticlockwise from +X, and above the horizon."""
    scenery.add_daylight()
    scene: Any = bpy.context.scene
    stops = next(node for node in scene.world.node_tree.nodes if node.type == "VALTORGB").color_ramp.elements
    stops.remove(stops[1])
    stops[0].color = (*HAZE, 1)
    for position, colour in SKY:
        stops.new(position).color = (*colour, 1)
    for node in bpy.data.materials["Outdoors"].node_tree.nodes:
        if node.type == "EMISSION":
            node.inputs["Color"].default_value = (*(0.62 * part for part in HAZE), 1)
    sun: Any = bpy.data.objects["Sun"]
    sun.data.energy, sun.data.color = 8, (1.0, 0.66, 0.38)
    sun.rotation_euler = (math.radians(90 - height), 0, math.radians(bearing + 90))
    scene.view_settings.view_transform, scene.view_settings.look = "AgX", "AgX - Punchy"
    scene.view_settings.exposure = 0.9
