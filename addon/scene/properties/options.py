"""What the properties that are written by hand share."""

from collections.abc import Callable
from typing import Any

import bpy

from ..ground import changes

# A library override can change both kinds, and neither takes keys.
FIXED: dict[str, Any] = {"options": set(), "override": {"LIBRARY_OVERRIDABLE"}}
HIDDEN: dict[str, Any] = FIXED | {"options": {"HIDDEN"}}


def switch(name: str, description: str, default: bool = False) -> Any:
    return bpy.props.BoolProperty(name=name, description=description, default=default, **FIXED)


def on_change(update: Callable[[Any, Any], None], pointers: bool = True) -> Callable[[Any], Any]:
    """Class decorator: calls `update` when any of the group's values changes.

    Without an update function, Blender tells nobody of a value that is set from Python.
    """
    skipped = [bpy.props.CollectionProperty, *([] if pointers else [bpy.props.PointerProperty])]

    def watch(group: Any) -> Any:
        for deferred in group.__annotations__.values():
            if deferred.function not in skipped:
                deferred.keywords["update"] = update
        return group

    return watch


changes_ground = on_change(lambda _group, _context: changes.note_settings())
