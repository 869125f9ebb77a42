"""Registers the properties, then every module of `ops` and `ui`.

A module lists its Blender classes in `CLASSES`, and what it draws in the viewport, by stage, in `OVERLAYS`.
It may add `register()` and `unregister()` for menus, handlers and timers.
"""

import importlib
import pkgutil
from types import ModuleType

import bpy

from . import ops, ui
from .scene import properties

_overlays: list[object] = []


def _modules() -> list[ModuleType]:
    found = [
        importlib.import_module(entry.name)
        for package in (ops, ui)
        for entry in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")
    ]
    # A sub-panel can only be registered after its parent, which sets a lower ORDER.
    return [properties, *sorted(found, key=lambda module: getattr(module, "ORDER", 0))]


def register() -> None:
    for module in _modules():
        for cls in getattr(module, "CLASSES", ()):
            bpy.utils.register_class(cls)
        if hasattr(module, "register"):
            module.register()
        for stage, draw in getattr(module, "OVERLAYS", {}).items():
            _overlays.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _overlays:
        bpy.types.SpaceView3D.draw_handler_remove(_overlays.pop(), "WINDOW")
    for module in reversed(_modules()):
        if hasattr(module, "unregister"):
            module.unregister()
        for cls in reversed(getattr(module, "CLASSES", ())):
            bpy.utils.unregister_class(cls)
