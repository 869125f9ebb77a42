"""Draws line segments of one colour in the viewport."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np


def draw_lines(pieces: Sequence[Any], colour: Sequence[float], width: float) -> None:
    """Each piece holds the ends of its segments, two by two. `width` is in pixels before the UI's scale."""
    import gpu
    from gpu_extras.batch import batch_for_shader

    shader: Any = gpu.shader.from_builtin("POLYLINE_UNIFORM_COLOR")
    content: Any = {"pos": np.concatenate(pieces).astype(np.float32)}
    batch = batch_for_shader(shader, "LINES", content)
    shader.uniform_float("viewportSize", gpu.state.viewport_get()[2:])
    shader.uniform_float("lineWidth", width * bpy.context.preferences.system.pixel_size)
    shader.uniform_float("color", colour)
    gpu.state.blend_set("ALPHA")
    batch.draw(shader)
    gpu.state.blend_set("NONE")
