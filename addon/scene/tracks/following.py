"""Keeps every road on its curve. Blender calls this before anything can read the edited scene."""

from itertools import islice
from typing import Any

import bpy

from ...sim import SkidpadError
from ..handlers import Listeners
from ..vehicles import is_linked
from . import is_track, memory, track_of

CHECK_COST = 1000  # of a track, in updates that could be read meanwhile

problems: dict[int, str] = {}  # why a road could not follow its curve, by the curve's session_uid
_seen: dict[int, Any] = {}  # what each track was last checked against, beyond what Blender reports


def _tracks(scene: Any) -> list[Any]:
    # Most files have few curves, and many objects.
    return [obj for obj in scene.objects if obj.type == "CURVE" and is_track(obj)] if bpy.data.curves else []


def _watch_hidden(scene: Any, curves: list[Any], view_layer: Any) -> None:
    hidden = [curve for curve in curves if not track_of(curve).road.visible_get(view_layer=view_layer)]
    watched = scene.skidpad.hidden_tracks
    if hidden != [entry.curve for entry in watched] and not scene.library:
        watched.clear()
        for curve in hidden:
            watched.add().curve = curve


def _updated(depsgraph: Any, most: int) -> set[int] | None:
    """None if there are as many as that."""
    uids = [update.id.original.session_uid for update in islice(depsgraph.updates, most)]
    return set(uids) if len(uids) < most else None


def refresh_tracks(scene: Any, depsgraph: Any, only_updated: bool = False) -> None:
    """Checks the tracks that the graph's updates may touch, or all of them."""
    curves = _tracks(scene)
    updated = _updated(depsgraph, CHECK_COST * len(curves)) if only_updated else None
    _watch_hidden(scene, curves, depsgraph.view_layer)
    for curve in curves:
        from . import road

        track, uid = track_of(curve), curve.session_uid
        sources = {block.session_uid for block in (curve, curve.data, track.road, track.terrain) if block}
        state = (
            scene.unit_settings.scale_length,
            sources,
            bool(track.terrain and is_linked(track.terrain)),
        )
        if updated is None or sources & updated or _seen.get(uid) != state:
            _seen[uid] = state
            try:
                road.refresh(curve, scene, depsgraph)
                problems.pop(uid, None)
            except SkidpadError as error:
                problems[uid] = str(error)
                road.empty(curve)


@bpy.app.handlers.persistent
def _follow(scene: Any, depsgraph: Any) -> None:
    if depsgraph.mode == "VIEWPORT" and bpy.data.curves:
        for update in depsgraph.updates if memory.terrains else ():
            if update.is_updated_geometry and (uid := update.id.original.session_uid) in memory.terrains:
                memory.reshaped_terrains.add(uid)
        refresh_tracks(scene, depsgraph, only_updated=True)


@bpy.app.handlers.persistent
def _after_undo(*_: Any) -> None:
    memory.reshaped_terrains.update(memory.terrains)
    _seen.clear()


@bpy.app.handlers.persistent
def _after_load(*_: Any) -> None:
    """The file may have been edited where Skidpad is not installed."""
    memory.forget()
    problems.clear()
    _seen.clear()
    if _tracks(bpy.context.scene):
        refresh_tracks(bpy.context.scene, bpy.context.evaluated_depsgraph_get())


_listeners = Listeners(
    depsgraph_update_post=_follow,
    frame_change_post=_follow,
    undo_post=_after_undo,
    redo_post=_after_undo,
    load_post=_after_load,
)


def follow() -> None:
    _listeners.start(first=True)


def stop_following() -> None:
    _listeners.stop()
    memory.forget()
