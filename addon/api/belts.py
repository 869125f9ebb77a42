"""The belts of a tracked vehicle. A `vehicle` is its root or any of its parts."""

import bpy

from ..scene import belts
from ..scene.selection import leave_edit_mode
from .arguments import checked_root

__all__ = ["add_belts", "remove_belts"]


def _editable(vehicle: bpy.types.Object) -> bpy.types.Object:
    from ..scene.rigging.assembling import require_local

    root = checked_root(vehicle)
    require_local(root)
    leave_edit_mode()
    return root


def add_belts(
    vehicle: bpy.types.Object,
    thickness: float | None = None,
    link_length: float = 0.0,
    material: bpy.types.Material | None = None,
) -> list[bpy.types.Object]:
    """Wraps each side's wheels in a moving belt, or rebuilds the belts that are there. Returns the two.

    Lengths are in metres, and suit the wheels if left out. Each wheel's radius includes `thickness`.
    """
    return belts.add_belts(_editable(vehicle), thickness, link_length, material)


def remove_belts(vehicle: bpy.types.Object) -> None:
    """Deletes the belts. The vehicle drives as before."""
    belts.delete(_editable(vehicle))
