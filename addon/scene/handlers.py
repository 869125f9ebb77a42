"""Adds and removes Blender's handlers, and keeps them from the scenes that Skidpad makes in passing."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

import bpy

_LISTS = ("frame_change_pre", "frame_change_post", "depsgraph_update_pre", "depsgraph_update_post")


class Listeners:
    """Functions, each by the name of its list in `bpy.app.handlers`."""

    def __init__(self, **handlers: Callable[..., None]) -> None:
        self._pairs = [(getattr(bpy.app.handlers, name), handler) for name, handler in handlers.items()]

    def start(self, first: bool = False) -> bool:
        """Returns whether any was missing, as all are after a script has cleared Blender's handlers."""
        missing = [(handlers, handler) for handlers, handler in self._pairs if handler not in handlers]
        for handlers, handler in missing:
            handlers.insert(0 if first else len(handlers), handler)
        return bool(missing)

    def stop(self) -> None:
        for handlers, handler in self._pairs:
            if handler in handlers:
                handlers.remove(handler)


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
