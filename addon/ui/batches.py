"""Uploads vertices that each have a colour, for the overlays to draw."""

from functools import cache
from typing import Any


@cache
def _format(dimensions: int) -> Any:
    import gpu

    layout = gpu.types.GPUVertFormat()
    for name, size in (("pos", dimensions), ("color", 4)):
        layout.attr_add(id=name, comp_type="F32", len=size, fetch_mode="FLOAT")
    return layout


def coloured_batch(primitive: Any, points: Any, colours: Any, *, dimensions: int = 3) -> Any:
    import gpu

    vertices = gpu.types.GPUVertBuf(_format(dimensions), len(points))
    vertices.attr_fill("pos", points)
    vertices.attr_fill("color", colours)
    return gpu.types.GPUBatch(type=primitive, buf=vertices)
