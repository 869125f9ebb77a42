"""Reads what only Blender can evaluate, such as drivers and constraints, by stepping through the frames."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..ground import changes
from . import evaluation


def sources_of(objects: Sequence[bpy.types.Object]) -> Iterator[Any]:
    """The objects, and each data-block that they follow through parents, constraints and drivers."""
    pending: list[Any] = list(objects)
    seen = set()
    while pending:
        owner = pending.pop()
        if owner is None or owner in seen:
            continue
        seen.add(owner)
        yield owner
        if isinstance(owner, bpy.types.Object):
            pending += [owner.parent, owner.data, *(getattr(c, "target", None) for c in owner.constraints)]
        for curve in _drivers(owner):
            pending += [target.id for variable in curve.driver.variables for target in variable.targets]


def _drivers(owner: Any) -> Any:
    return getattr(getattr(owner, "animation_data", None), "drivers", ())


def _read_the_scene(objects: Sequence[bpy.types.Object]) -> bool:
    """Whether a driver that the objects depend on could tell a stand-in scene from the real one."""
    for owner in sources_of(objects):
        if isinstance(owner, bpy.types.Scene):
            return True
        for driver in (curve.driver for curve in _drivers(owner)):
            runs_python = driver.type == "SCRIPTED" and not driver.is_simple_expression
            if runs_python or any(variable.type == "CONTEXT_PROP" for variable in driver.variables):
                return True
    return False


def stepped(
    scene: Any, objects: Sequence[Any], frames: NDArray[np.float64], read: Callable[[Any], Any]
) -> NDArray[np.float64]:
    """What `read` gives for each object as Blender evaluates it, as an array (objects, frames, ...)."""
    with ExitStack() as stack:
        if _read_the_scene(objects) or any(getattr(each, "rigid_body", None) for each in sources_of(objects)):
            stack.enter_context(evaluation.frame_restored(scene))
        else:
            # An empty scene evaluates only what the objects depend on, however heavy the real one is.
            real, scene = scene, bpy.data.scenes.new("Skidpad Stand-In")
            stack.callback(bpy.data.scenes.remove, scene)
            stack.enter_context(changes.unheeded())
            scene.render.fps, scene.render.fps_base = real.render.fps, real.render.fps_base
            for obj in objects:
                scene.collection.objects.link(obj)
        stack.enter_context(evaluation.kept_evaluated(scene, objects))
        layer, rows = scene.view_layers[0], []
        for frame in frames.tolist():
            evaluation.go_to_frame(scene, frame)
            rows.append([read(obj.evaluated_get(layer.depsgraph)) for obj in objects])
    return np.array(rows, np.float64).swapaxes(0, 1)
