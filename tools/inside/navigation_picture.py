"""Takes the screenshot of agents for the docs. It is run as `preview_pictures.py` is."""

import math
import sys
from pathlib import Path

import bpy

from skidpad import api

sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.inside.preview_pictures import Turns, _block, _new_scene, _shoot, _viewport

STONE, BRICK, COAT = (0.35, 0.35, 0.36), (0.6, 0.4, 0.3), (0.9, 0.15, 0.1)


def _square() -> Turns:
    yield from _new_scene()
    _block("Square", (46, 34, 1), (0, 0, -0.5), (0.1, 0.1, 0.11))
    _block("Bridge", (10, 3, 0.3), (1, 8, 2.85), STONE)
    _block("Ramp", (10.5, 3, 0.3), (-8.95, 8, 1.35), STONE).rotation_euler.y = -math.atan2(3, 10)
    _block("Tower", (5, 6, 3), (8.5, 8, 1.5), BRICK)
    _block("House", (6, 5, 3), (-9, -4, 1.5), BRICK).rotation_euler.z = 0.5
    api.make_props(_block("Crate", (1.2, 1.2, 1.2), (9, -5, 0.6), BRICK))
    api.add_vehicle("PICKUP", location=(1, -4, 0))
    ways = [
        ((-17, -8), (16, -5, 0)),
        ((16, -4), (-17, -4, 0)),
        ((-4, -12), (9, 8, 3)),
        ((2, 14), (1, -12, 0)),
    ]
    agents = [api.add_agent(_block("Person", (0.6, 0.35, 1.8), (*start, 0.9), COAT), 2) for start, _ in ways]
    for agent, (_, goal) in zip(agents, ways, strict=True):
        api.move_to(agent, goal, 1)
    bpy.context.scene.frame_end = 720
    api.bake()
    with bpy.context.temp_override(**_viewport()):
        bpy.ops.skidpad.bake_navigation("INVOKE_DEFAULT")
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in agents)
    _viewport()["area"].spaces.active.show_region_ui = True
    yield from [None] * 3
    next(r for r in _viewport()["area"].regions if r.type == "UI").active_panel_category = "Skidpad"
    yield from _shoot("navigation", agents[0], 150, (4, -1, 0), 45, 0, 58)


def _play() -> Turns:
    try:
        yield from _square()
    finally:
        with bpy.context.temp_override(**_viewport()):
            bpy.ops.wm.quit_blender()


if __name__ == "__main__":
    bpy.context.preferences.view.use_save_prompt = False
    # A script cannot open a panel, so this one is registered again without being closed.
    panels = bpy.types.SKIDPAD_PT_agents, bpy.types.SKIDPAD_PT_navigation
    for panel in reversed(panels):
        bpy.utils.unregister_class(panel)
    for panel in panels:
        panel.bl_options, panel.bl_order = set(), 0
        bpy.utils.register_class(panel)
    turns = _play()
    bpy.app.timers.register(lambda: None if next(turns, "done") else 0.2, persistent=True)
