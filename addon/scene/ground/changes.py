"""Keeps track of what has changed since the ground was last read."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ..handlers import Listeners

# Their effect on the ground, if they have any, shows as an update of an object.
_INDIRECT = (bpy.types.Action, bpy.types.Camera, bpy.types.Light, bpy.types.World, bpy.types.Image)
# Updates between two reads. Past these, as when hundreds of vehicles play, it is cheaper to read all again.
MOST_NOTED = 100_000


@dataclass
class Changes:
    anything: bool = False
    everything: bool = False  # references to Blender data may be dangling
    layout: bool = False  # something moved, changed shape, came or went: instances of it may have too
    node_trees: bool = False
    reshaped: set[int] = field(default_factory=set)  # session_uid of each object with new geometry
    moved: set[int] = field(default_factory=set)
    noted: int = 0


pending = Changes(anything=True, everything=True)
# The parts of vehicles: every bake updates them, and they are never ground.
ignored: set[int] = set()


def take() -> Changes:
    global pending
    taken, pending = pending, Changes()
    return taken


def note_settings() -> None:
    pending.anything = True


@contextmanager
def unheeded() -> Iterator[None]:
    """While only a stand-in scene is evaluated. Its many updates change no ground."""
    before, pending.everything = pending.everything, True  # so that none is read
    try:
        yield
    finally:
        pending.everything = before


@bpy.app.handlers.persistent
def _note_reload(*_: Any) -> None:
    pending.anything = pending.everything = True


@bpy.app.handlers.persistent
def _note_updates(_scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if pending.everything or depsgraph.mode != "VIEWPORT":
        return
    for update in depsgraph.updates:
        pending.noted += 1
        if pending.noted > MOST_NOTED:
            _note_reload()
            return
        block = update.id.original
        if isinstance(block, _INDIRECT) or (block.session_uid in ignored and _still_ignored(block)):
            continue
        pending.anything = True
        if isinstance(block, bpy.types.Collection):
            pending.layout = True
        elif isinstance(block, bpy.types.GeometryNodeTree):
            pending.node_trees |= update.is_updated_transform  # how a deletion shows, and no plain edit
        elif isinstance(block, bpy.types.Object) and block.type not in {"CAMERA", "LIGHT"}:
            pending.layout |= update.is_updated_geometry or update.is_updated_transform
            if update.is_updated_geometry:
                pending.reshaped.add(block.session_uid)
            if update.is_updated_transform:
                pending.moved.add(block.session_uid)


def _still_ignored(block: Any) -> bool:
    """False for a part that has been taken off its vehicle."""
    while block is not None and block.skidpad.format_version == 0:
        block = block.parent
    return block is not None


_listeners = Listeners(
    depsgraph_update_post=_note_updates,
    frame_change_post=_note_updates,
    load_post=_note_reload,
    undo_post=_note_reload,
    redo_post=_note_reload,
)


def watch() -> None:
    """Starts listening, or starts again after a script has cleared Blender's handlers."""
    if _listeners.start():
        _note_reload()


def unwatch() -> None:
    _listeners.stop()
