"""A tracked vehicle's belts: one mesh of links a side, moved by that side's hubs and spin.

This module is also a follower of the bake, which is when the belts catch up with edits to the wheels.
"""

from typing import Any

import bpy

from .. import deleting, mending
from ..vehicles import is_linked, root_of, settings_of

NAME = "Belt"
MODIFIER = f"Skidpad {NAME}"
SIDES = {"left": 1, "right": -1}


def belts_of(root: bpy.types.Object) -> dict[str, Any]:
    """By side, without any that was deleted, or that is another vehicle's after a partial duplicate."""
    found = {side: getattr(settings_of(root).belts, side) for side in SIDES}
    return {side: obj for side, obj in found.items() if obj and is_linked(obj) and root_of(obj) == root}


def add_belts(
    root: bpy.types.Object,
    thickness: float | None = None,
    link_length: float = 0.0,
    material: bpy.types.Material | None = None,
) -> list[bpy.types.Object]:
    """Wraps each side's wheels, whose radii include `thickness`, in a belt as wide as they are.

    Lengths are in metres. Those left out are chosen to suit the wheels. Returns the two belts.
    """
    from . import making

    return making.make(root, thickness, link_length, material)


def refit(root: bpy.types.Object) -> None:
    """Rebuilds each belt whose wheels or settings have changed, or whose nodes or material were deleted."""
    from . import making

    for side, belt in belts_of(root).items():
        if not belt.library and not belt.override_library:
            making.fit(belt, root, side)


def show(root: bpy.types.Object) -> None:
    for belt in belts_of(root).values():
        belt.hide_viewport = belt.hide_render = not settings_of(root).belts.show


def follows(root: bpy.types.Object) -> bool:
    stored = settings_of(root).belts
    return bool(stored.left or stored.right)


def update(drive: Any) -> None:
    refit(drive.root)


def stop(belt: Any) -> None:
    """Takes the modifier off, with its driver, and leaves the links at rest."""
    mending.remove_modifier(belt, NAME)


def delete(root: bpy.types.Object) -> None:
    for belt in belts_of(root).values():
        stop(belt)
        deleting.delete([belt])
    settings_of(root).belts.left = settings_of(root).belts.right = None


def remove(root: bpy.types.Object) -> None:
    for belt in belts_of(root).values():
        stop(belt)
        settings_of(belt).belts.fitted_to = ""
