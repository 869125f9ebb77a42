"""Keeps whatever is made from a bake, such as cameras, effects and sound, in step with it.

A follower is a module named in `FOLLOWERS`. It is imported at the first bake, so it keeps its imports light.
It has `follows(root) -> bool`, which only reads a setting, and any of these, called only if that is true:

- `update(drive)`: the vehicle has new keys. A `SkidpadError` becomes a warning, and the bake stands.
- `clear(root)`: its keys are gone.
- `remove(root)`: it is about to be unrigged, and `clear` has been called.
- `keyed(root)`: the objects that `update` may give a new action, which Live Update has to make safe to undo.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

import bpy

from ...sim import SkidpadError

if TYPE_CHECKING:
    from .drives import Drive

# Below `scene`, in the order of their updates.
FOLLOWERS: list[str] = [
    # one a line
    "belts",
    "moving_parts",
    "directing.tidying",
    "effects.following",
    "cameras",
    "bake.cues",
    "bake.events",
    "sound.following",
]


@cache
def _module(name: str) -> ModuleType:
    return import_module(f"..{name}", __package__)


def _hooks(root: bpy.types.Object, name: str) -> list[Any]:
    modules = map(_module, FOLLOWERS)
    return [getattr(module, name) for module in modules if hasattr(module, name) and module.follows(root)]


_live: list[None] = []


@contextmanager
def updating_live() -> Iterator[None]:
    _live.append(None)
    try:
        yield
    finally:
        _live.pop()


def is_live() -> bool:
    """Whether this update is Live Update's, which follows the mouse. A slow follower can catch up later."""
    return bool(_live)


def is_followed(root: bpy.types.Object) -> bool:
    return bool(_hooks(root, "update"))


def update(drives: Iterable["Drive"]) -> list[str]:
    """Returns a sentence for each follower that could not be brought up to date."""
    warnings = []
    for drive in drives:
        for hook in _hooks(drive.root, "update"):
            try:
                hook(drive)
            except SkidpadError as error:
                warnings.append(str(error))
    return warnings


def clear(roots: Sequence[bpy.types.Object]) -> None:
    for root in roots:
        for hook in _hooks(root, "clear"):
            hook(root)


def remove(root: bpy.types.Object) -> None:
    for hook in _hooks(root, "remove"):
        hook(root)


def keyed(root: bpy.types.Object) -> list[bpy.types.Object]:
    return [obj for hook in _hooks(root, "keyed") for obj in hook(root)]
