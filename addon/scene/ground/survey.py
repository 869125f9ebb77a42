"""Reads the ground, doing again only as much as the changes since the last read call for."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from . import changes, rules
from .gather import Batch, Gatherer
from .render_settings import Override, RenderSettings
from .result import Survey, judge
from .stage import staged
from .surfaces import ground_of, paint_key


@dataclass
class _Staged:
    """What the stage gave for one object, and what that depended on."""

    batches: list[Batch]
    recipe: tuple[Any, ...]
    matrix: np.ndarray


class _Reader:
    def __init__(self) -> None:
        self.latest: Survey | None = None
        self._gatherer = Gatherer()
        self._staged: dict[Any, _Staged] = {}
        self._setting: tuple[Any, ...] = ()
        self._roots: list[Any] = []
        self._watched = False  # whether Blender reports changes to everything that was read

    def outdated(self, context: Any) -> bool:
        if self.latest is None or changes.pending.anything or self._setting != _setting(context):
            return True
        seen_from = self.latest.viewpoints
        return seen_from is not None and not np.array_equal(
            seen_from, _viewpoints(context.scene, self._roots)
        )

    def read(self, context: Any) -> Survey:
        changes.watch()
        with _out_of_sculpt_mode(context):
            depsgraph = context.evaluated_depsgraph_get()
            if self.latest is None or not self._watched or self.outdated(context):
                try:
                    self.latest = self._read(context, depsgraph)
                except BaseException:
                    changes.pending.anything = changes.pending.everything = True
                    raise
        return self.latest

    def _read(self, context: Any, depsgraph: Any) -> Survey:
        scene, changed = context.scene, changes.take()
        if changed.everything or self._setting[:2] != _setting(context)[:2]:
            self._stale, self._staged = self._staged, {}  # keeps the shapes alive until they are found again
        selection = rules.select(scene, context.view_layer)
        changes.ignored = {part.session_uid for part in selection.vehicle_parts}
        settings = RenderSettings(scene, selection.vehicle_parts)
        apart = {}
        for obj in selection.sources:
            overrides = settings.needed_by(obj)
            if overrides or not obj.visible_get(view_layer=context.view_layer):
                apart[obj] = overrides

        self._gatherer.restart()
        batches = self._gatherer.gather(depsgraph, selection.sources.keys() - apart, selection.vehicle_parts)
        batches += self._gather_apart(context, apart, selection, changed)
        # The order must not depend on how each object was read, or hiding one would change the bake's bits.
        order = {obj: index for index, obj in enumerate(selection.sources)}
        batches.sort(key=lambda batch: order[batch.source])
        self._setting, self._roots = _setting(context), selection.roots
        self._watched = all(obj in self._staged for obj in apart)
        return judge(scene, selection, batches, _viewpoints(scene, selection.roots))

    def _gather_apart(
        self,
        context: Any,
        apart: dict[Any, list[Override]],
        selection: rules.Selection,
        changed: changes.Changes,
    ) -> list[Batch]:
        recipes = {obj: _recipe(context.scene, obj, overrides) for obj, overrides in apart.items()}
        watched = _watched_objects(context) if apart else set()
        kept = {
            obj: entry
            for obj, entry in self._staged.items()
            if obj in watched and recipes.get(obj) == entry.recipe and _follows(obj, entry, changed)
        }
        batches = [batch for entry in kept.values() for batch in entry.batches]
        if fresh := apart.keys() - kept:
            overrides = [o for obj in fresh for o in (*apart[obj], (obj, "hide_viewport", False))]
            instanced = {c for obj in fresh if obj.instance_type in {"VERTS", "FACES"} for c in obj.children}
            by_source = defaultdict(list)
            with staged(context.scene, fresh | instanced, overrides) as depsgraph:
                for batch in self._gatherer.gather(depsgraph, fresh, selection.vehicle_parts):
                    by_source[batch.source].append(batch)
                    batches.append(batch)
            for obj in fresh & watched:
                kept[obj] = _Staged(by_source[obj], recipes[obj], np.array(obj.matrix_world))
            # Putting the settings back counts as a change to Blender, and is none.
            context.evaluated_depsgraph_get()
            changes.take()
        self._staged, self._stale = kept, {}
        return batches


def _watched_objects(context: Any) -> set[Any]:
    """The objects that the viewport evaluates, hidden with the eye or not."""

    def enabled(layer: Any) -> Iterator[Any]:
        if not layer.collection.hide_viewport:
            if not layer.exclude:
                yield from (obj for obj in layer.collection.objects if not obj.hide_viewport)
            for child in layer.children:
                yield from enabled(child)

    return set(enabled(context.view_layer.layer_collection))


def _recipe(scene: Any, obj: Any, overrides: list[Override]) -> tuple[Any, ...]:
    return (
        {(struct.as_pointer(), name, value) for struct, name, value in overrides},
        [paint_key(layer) for layer in ground_of(obj).paint],
        [slot.material for slot in obj.material_slots],
        scene.render.use_simplify and scene.render.simplify_subdivision_render + 1,
    )


def _follows(obj: Any, entry: _Staged, changed: changes.Changes) -> bool:
    """Whether the entry is still true, after moving it to where its object now is."""
    if obj.session_uid in changed.reshaped:
        return False
    if (obj.is_instancer and obj.type != "CURVE") or any(batch.instanced for batch in entry.batches):
        return not changed.layout
    matrix = np.array(obj.matrix_world)
    if np.array_equal(matrix, entry.matrix):
        return True
    if not all(np.array_equal(batch.matrices[0], entry.matrix) for batch in entry.batches):
        return False
    entry.matrix = matrix
    for batch in entry.batches:
        batch.matrices = matrix[None].astype(np.float64)
    return True


def _setting(context: Any) -> tuple[Any, ...]:
    scene = context.scene
    return scene.session_uid, context.view_layer.name, scene.frame_float, scene.unit_settings.scale_length


def _viewpoints(scene: Any, roots: list[Any]) -> np.ndarray:
    """Where the scene is seen from, in metres: each vehicle's start, or the origin if there is none."""
    spots = [root.matrix_world.translation[:] for root in roots] or [(0.0, 0.0, 0.0)]
    return np.array(spots) * scene.unit_settings.scale_length


@contextmanager
def _out_of_sculpt_mode(context: Any) -> Iterator[None]:
    """Strokes reach the evaluated mesh only on leaving Sculpt Mode."""
    sculpting = context.mode == "SCULPT"
    if sculpting:
        bpy.ops.object.mode_set(mode="OBJECT")
    try:
        yield
    finally:
        if sculpting:
            bpy.ops.object.mode_set(mode="SCULPT")


reader = _Reader()
survey = reader.read
