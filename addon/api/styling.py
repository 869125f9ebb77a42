"""Built-in vehicles, and how a vehicle looks."""

from collections.abc import Sequence
from typing import Any

import bpy
from mathutils import Vector

from .. import sim
from ..scene import generated, placement
from ..scene.importers import import_model
from ..sim import SkidpadError

__all__ = ["add_vehicle", "import_model"]


def add_vehicle(
    preset: str | sim.Kind = "ROAD_CAR", location: Sequence[float] | None = None
) -> bpy.types.Object:
    """Adds a built-in vehicle at a clear spot near `location` or the 3D cursor. Returns its root, active."""
    kind = sim.Kind.__members__.get(preset) if isinstance(preset, str) else preset
    if not isinstance(kind, sim.Kind):
        raise SkidpadError(f"preset must be one of {', '.join(sim.Kind.__members__)}, not {preset!r}")
    context: Any = bpy.context
    if context.mode != "OBJECT":
        bpy.ops.object.mode_set(mode="OBJECT")
    scene = context.scene
    point = Vector(scene.cursor.location if location is None else location)
    root = generated.build_vehicle(kind, scene, context.collection)
    placement.place(root, point, scene, context.evaluated_depsgraph_get())
    for obj in context.selected_objects:
        obj.select_set(False)
    root.select_set(True)
    context.view_layer.objects.active = root
    context.view_layer.update()
    return root
