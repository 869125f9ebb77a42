"""Reads the ground, doing again only as much as the changes since the last read call for."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from . import changes, rules
from .gather import Batch, Gatherer
from .hidden import HiddenReader
from .render_settings import RenderSettings
from .result import Survey, judge
from .routes import followed
from .surfaces import paint_keys


class _Reader:
    def __init__(self) -> None:
        self.latest: Survey | None = None
        self.problem = ""  # why the last read failed
        self._gatherer = Gatherer()
        self._hidden = HiddenReader(self._gatherer)
        self._setting: tuple[Any, ...] = ()
        self._roots: list[Any] = []
        self._followed = followed(())
        self._painted: dict[Any, list[Any]] = {}
        self._shown: tuple[set[Any], list[Batch]] | None = None  # what the viewport's own graph gave

    def last_seen(self, context: Any) -> Survey | None:
        """The latest survey if it is of this scene, up to date or not."""
        return self.latest if self._setting[:2] == _setting(context)[:2] else None

    def outdated(self, context: Any) -> bool:
        if changes.pending.anything or self._setting != _setting(context):
            return True
        # Removing a layer from Python is the one edit of a setting that calls no update function.
        if any(paint_keys(obj) != keys for obj, keys in self._painted.items()):
            return True
        if followed(self._roots) != self._followed:
            return True
        seen_from = self.latest.viewpoints if self.latest else None
        return seen_from is not None and not np.array_equal(
            seen_from, _viewpoints(context.scene, self._roots)
        )

    def read(self, context: Any) -> Survey:
        changes.watch()
        with _out_of_sculpt_mode(context):
            depsgraph = context.evaluated_depsgraph_get()
            if changes.pending.node_trees or changes.pending.everything:
                _drop_deleted_instances(depsgraph)
            if self.latest is None or not self._hidden.all_watched or self.outdated(context):
                # `previous` keeps the shapes alive until they are found again.
                previous, self.latest = self.latest, None
                try:
                    self.latest, self.problem = self._read(context, depsgraph, previous), ""
                except SkidpadError as error:
                    self.problem = str(error)
                    context.evaluated_depsgraph_get()  # what the stage put back is no reason to try again
                    changes.take()
                    raise
        return self.latest

    def _read(self, context: Any, depsgraph: Any, previous: Survey | None) -> Survey:
        scene, view_layer, changed = context.scene, context.view_layer, changes.take()
        before, self._setting, self._painted = self._setting, _setting(context), {}
        if previous is None or changed.everything or before[:2] != self._setting[:2]:
            self._hidden.forget()
            self._shown = None
        selection = rules.select(scene, view_layer)
        parts, self._roots = selection.vehicle_parts, selection.roots
        self._followed = selection.paths, selection.waypoints
        changes.ignored = {part.session_uid for part in parts}

        settings = RenderSettings(scene, parts)
        hidden = {}
        for obj in selection.sources:
            overrides = settings.needed_by(obj)
            if overrides or obj in selection.in_background_set or not obj.visible_get(view_layer=view_layer):
                hidden[obj] = overrides
        shown = selection.sources.keys() - hidden
        if (
            self._shown is None
            or changed.layout
            or shown != self._shown[0]
            or not all(batch.has_its_paint() for batch in self._shown[1])
        ):
            self._gatherer.restart()
            self._shown = shown, self._gatherer.gather(depsgraph, shown, parts)
        batches = self._shown[1] + self._hidden.read(context, hidden, parts, changed)

        # The order must not depend on how each object was read, or hiding one would change the bake's bits.
        order = {obj: index for index, obj in enumerate(selection.sources)}
        batches.sort(key=lambda batch: order[batch.source])
        self._painted = {obj: paint_keys(obj) for b in batches if b.weights for obj in (b.owner, b.source)}
        found = judge(scene, selection, batches, _viewpoints(scene, selection.roots))
        if previous is not None:
            found.reuse(previous)
        return found


def _setting(context: Any) -> tuple[Any, ...]:
    scene = context.scene
    return scene.session_uid, context.view_layer.name, scene.frame_float, scene.unit_settings.scale_length


def _viewpoints(scene: Any, roots: list[Any]) -> np.ndarray:
    """Where the scene is seen from, in metres: each vehicle's start, or the origin if there is none."""
    spots = [root.matrix_world.translation[:] for root in roots] or [(0.0, 0.0, 0.0)]
    return np.array(spots) * scene.unit_settings.scale_length


def _drop_deleted_instances(depsgraph: Any) -> None:
    """Evaluates again the node trees that may have lost an object or a collection.

    Removing one from Python empties its socket but leaves its instances, and walking those crashes Blender.
    """
    for tree in bpy.data.node_groups:
        for node in tree.nodes if tree.type == "GEOMETRY" else ():
            for socket in node.inputs if node.type in {"OBJECT_INFO", "COLLECTION_INFO", "GROUP"} else ():
                if socket.type in {"OBJECT", "COLLECTION"} and not (socket.is_linked or socket.default_value):
                    socket.default_value = None
    depsgraph.update()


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
