"""Keeps Blender's handlers away from the scenes that Skidpad makes in passing."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import bpy

_LISTS = ("frame_change_pre", "frame_change_post", "depsgraph_update_pre", "depsgraph_update_post")


@contextmanager
def handlers_muted() -> Iterator[None]:
    """Add-ons' handlers would take a passing scene for the user's. Any that is added meanwhile is dropped."""
    with ExitStack() as undo:
        for name in _LISTS:
            handlers = getattr(bpy.app.handlers, name)
            undo.callback(handlers.extend, list(handlers))
            undo.callback(handlers.clear)
            handlers.clear()
        yield
