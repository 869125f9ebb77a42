"""Draws the navigation mesh, and the baked walks of the selected agents, in the viewport."""

from itertools import islice
from typing import Any

import bpy

from ..scene.agents import agent_of, preview
from . import ground_refresh
from .lines import draw_lines

_MOST = 200  # selected objects whose walks are drawn
_MESH, _TRAIL = (0.1, 0.6, 1.0, 0.35), (1.0, 0.8, 0.15, 1.0)


def _draw() -> None:
    context: Any = bpy.context
    if not (context.window_manager.skidpad_show_navigation and context.space_data.overlay.show_overlays):
        return
    agents = {*map(agent_of, islice(context.view_layer.objects.selected, _MOST))} - {None}
    shown = preview.shown_in(context.scene)
    if not (agents or shown):
        return
    import gpu
    from gpu_extras.batch import batch_for_shader

    gpu.state.blend_set("ALPHA")
    gpu.state.depth_test_set("LESS_EQUAL")
    if shown and len(shown.triangles):
        shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
        if not shown.batches:
            content: Any = {"pos": shown.triangles}
            shown.batches.append(batch_for_shader(shader, "TRIS", content))
        shader.uniform_float("color", _MESH)
        shown.batches[0].draw(shader)
    trails = [preview.trail_of(agent, context.scene.unit_settings.scale_length) for agent in agents]
    if sum(map(len, trails)):
        draw_lines(trails, _TRAIL, 2)
    gpu.state.depth_test_set("NONE")
    gpu.state.blend_set("NONE")


OVERLAYS = {"POST_VIEW": _draw}


def register() -> None:
    bpy.types.WindowManager.skidpad_show_navigation = bpy.props.BoolProperty(
        name="Show Navigation",
        description="Show the navigation mesh as it was last baked, and where the selected agents walk",
        default=True,
        options={"SKIP_SAVE"},
        update=lambda _self, context: ground_refresh.redraw(context),
    )


def unregister() -> None:
    del bpy.types.WindowManager.skidpad_show_navigation
