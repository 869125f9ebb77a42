"""Evaluates objects that the viewport hides, or shows otherwise than they render, in a passing scene."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from .render_settings import Override


@contextmanager
def staged(scene: Any, objects: Iterable[Any], overrides: Iterable[Override] = ()) -> Iterator[Any]:
    """A dependency graph of just these objects and what they need. All is put back afterwards."""
    with ExitStack() as undo:
        stage = bpy.data.scenes.new("Skidpad Ground")
        undo.callback(bpy.data.scenes.remove, stage)
        stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
        stage.render.simplify_subdivision = scene.render.simplify_subdivision_render
        stage.render.use_simplify = scene.render.use_simplify
        stage.frame_start, stage.frame_end = scene.frame_start, scene.frame_end
        # This makes a graph that is not active, and so writes nothing back to the user's objects.
        stage.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        stage.camera = scene.camera
        for struct, name, value in overrides:
            if name and getattr(struct, name) != value:
                undo.callback(setattr, struct, name, getattr(struct, name))
                setattr(struct, name, value)
        for obj in objects:
            stage.collection.objects.link(obj)
        depsgraph: Any = stage.view_layers[0].depsgraph
        depsgraph.update()
        yield depsgraph
