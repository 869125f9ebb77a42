"""Reads objects that the viewport hides, or shows otherwise than they render, in a passing scene."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ..handlers import handlers_muted
from . import changes
from .gather import Batch, Gatherer
from .render_settings import Override
from .surfaces import ground_of


@contextmanager
def staged(scene: Any, objects: Iterable[Any], overrides: Iterable[Override]) -> Iterator[Any]:
    """A dependency graph of just these objects and what they need. All is put back afterwards."""
    with handlers_muted(), ExitStack() as undo:
        stage = bpy.data.scenes.new("Skidpad Ground")
        undo.callback(bpy.data.scenes.remove, stage)
        stage.render.fps, stage.render.fps_base = scene.render.fps, scene.render.fps_base
        stage.render.simplify_subdivision = scene.render.simplify_subdivision_render
        stage.render.use_simplify = scene.render.use_simplify
        stage.frame_start, stage.frame_end = scene.frame_start, scene.frame_end
        stage.camera = scene.camera
        for struct, name, value in overrides:
            if name and getattr(struct, name) != value:
                undo.callback(setattr, struct, name, getattr(struct, name))
                setattr(struct, name, value)
        for obj in objects:
            stage.collection.objects.link(obj)
        # Unlike `view_layer.update()`, this leaves the graph inactive: it writes nothing back to the objects.
        stage.frame_set(scene.frame_current, subframe=scene.frame_subframe)
        yield stage.view_layers[0].depsgraph


@dataclass
class _Entry:
    """What the stage gave for one object, and what that depended on."""

    batches: list[Batch]
    recipe: tuple[Any, ...]
    matrix: np.ndarray


class HiddenReader:
    """Stages an object again only when Blender has reported a change to it, or would not report one."""

    def __init__(self, gatherer: Gatherer) -> None:
        self._gatherer = gatherer
        self._entries: dict[Any, _Entry] = {}
        self.all_watched = True

    def forget(self) -> None:
        self._entries = {}

    def read(
        self,
        context: Any,
        wanted: dict[Any, list[Override]],
        vehicle_parts: set[Any],
        changed: changes.Changes,
    ) -> list[Batch]:
        scene = context.scene
        enabled = set(_enabled(context.view_layer.layer_collection)) if wanted else set()
        # The scene's pointer to the ground collection puts its objects in the graph, hidden or not.
        collection = ground_of(scene).collection
        watched = enabled | set(collection.all_objects if collection and wanted else ())
        recipes = {obj: _recipe(scene, obj, overrides) for obj, overrides in wanted.items()}
        kept = {
            obj: entry
            for obj, entry in self._entries.items()
            if obj in watched and recipes.get(obj) == entry.recipe and _follows(obj, entry, changed, enabled)
        }
        batches = [batch for entry in kept.values() for batch in entry.batches]
        if fresh := wanted.keys() - kept:
            overrides = [o for obj in fresh for o in (*wanted[obj], (obj, "hide_viewport", False))]
            instanced = {c for obj in fresh if obj.instance_type in {"VERTS", "FACES"} for c in obj.children}
            by_source = defaultdict(list)
            with staged(scene, fresh | instanced, overrides) as depsgraph:
                for batch in self._gatherer.gather(depsgraph, fresh, vehicle_parts):
                    by_source[batch.source].append(batch)
                    batches.append(batch)
            for obj in fresh & watched:
                kept[obj] = _Entry(by_source[obj], recipes[obj], np.array(obj.matrix_world))
            # Putting the settings back counts as a change to Blender, and is none.
            context.evaluated_depsgraph_get()
            changes.take()
        self._entries, self.all_watched = kept, len(kept) == len(wanted)
        return batches


def _enabled(layer: Any) -> Iterator[Any]:
    """The objects that the viewport evaluates, hidden with the eye or not."""
    if not layer.collection.hide_viewport:
        if not layer.exclude:
            yield from (obj for obj in layer.collection.objects if not obj.hide_viewport)
        for child in layer.children:
            yield from _enabled(child)


def _recipe(scene: Any, obj: Any, overrides: list[Override]) -> tuple[Any, ...]:
    return (
        {(struct.as_pointer(), name, value) for struct, name, value in overrides},
        [slot.material for slot in obj.material_slots],
        scene.render.use_simplify and scene.render.simplify_subdivision_render + 1,
    )


def _follows(obj: Any, entry: _Entry, changed: changes.Changes, enabled: set[Any]) -> bool:
    """Whether the entry is still true, after moving it to where its object now is."""
    if obj.session_uid in changed.reshaped:
        return False
    # Only geometry nodes report a change to what they instance as a change of their own.
    if obj.instance_type != "NONE" or obj.particle_systems:
        if changed.layout:
            return False
    elif obj.session_uid in changed.moved:
        # Blender leaves `matrix_world` as it was on an object that it does not evaluate.
        if obj not in enabled or any(
            b.instanced or (b.matrices[0] != entry.matrix).any() for b in entry.batches
        ):
            return False
        entry.matrix = np.array(obj.matrix_world)
        for batch in entry.batches:
            batch.matrices = entry.matrix[None].astype(np.float64)
    return all(batch.has_its_paint() for batch in entry.batches)
