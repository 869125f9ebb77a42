"""Takes the screenshot of agents for the docs: see `screenshots`."""

import math
import sys
from pathlib import Path

import bpy

from skidpad import api

sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.inside.screenshots import (
    Turns,
    add_block,
    look,
    new_scene,
    open_only,
    play,
    shoot,
    show_sidebar,
    viewport,
)

STONE, BRICK, COAT = (0.35, 0.35, 0.36), (0.6, 0.4, 0.3), (0.9, 0.15, 0.1)


def _square() -> Turns:
    yield from new_scene()
    add_block("Square", (46, 34, 1), (0, 0, -0.5), (0.1, 0.1, 0.11))
    add_block("Bridge", (10, 3, 0.3), (1, 8, 2.85), STONE)
    add_block("Ramp", (10.5, 3, 0.3), (-8.95, 8, 1.35), STONE).rotation_euler.y = -math.atan2(3, 10)
    add_block("Tower", (5, 6, 3), (8.5, 8, 1.5), BRICK)
    add_block("House", (6, 5, 3), (-9, -4, 1.5), BRICK).rotation_euler.z = 0.5
    api.make_props(add_block("Crate", (1.2, 1.2, 1.2), (9, -5, 0.6), BRICK))
    api.add_vehicle("PICKUP", location=(1, -4, 0))
    ways = [
        ((-17, -8), (16, -5, 0)),
        ((16, -4), (-17, -4, 0)),
        ((-4, -12), (9, 8, 3)),
        ((2, 14), (1, -12, 0)),
    ]
    agents = [
        api.add_agent(add_block("Person", (0.6, 0.35, 1.8), (*start, 0.9), COAT), 2) for start, _ in ways
    ]
    for agent, (_, goal) in zip(agents, ways, strict=True):
        api.move_to(agent, goal, 1)
    bpy.context.scene.frame_end = 720
    api.bake()
    with bpy.context.temp_override(**viewport()):
        bpy.ops.skidpad.bake_navigation("INVOKE_DEFAULT")
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in agents)
    yield from show_sidebar()
    bpy.context.scene.frame_set(150)
    bpy.context.view_layer.objects.active = agents[0]
    look((4, -1, 0), 45, 0, 58)
    yield from shoot("navigation")


if __name__ == "__main__":
    open_only(("Agents", bpy.types.SKIDPAD_PT_navigation.bl_label))
    play(_square)
