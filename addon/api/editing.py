"""Correcting a rig: its wheels, its collision shape and its kind. `vehicle` is any object of the rig."""

from collections.abc import Iterable, Sequence

import bpy

from .. import sim
from ..scene.rigging import resizing, wheel_list
from ..sim import SkidpadError
from .arguments import checked_kind, checked_objects, checked_root, checked_wheel

__all__ = [
    "add_generated_wheel",
    "add_wheel",
    "mirror_wheel",
    "refit_collision",
    "remove_wheel",
    "size_for_kind",
]


def add_wheel(
    vehicle: bpy.types.Object,
    objects: bpy.types.Object | Iterable[bpy.types.Object],
    *,
    selected_faces: bool = False,
) -> list[int]:
    """Makes wheels of these objects, or of their selected faces. Returns the wheels' indices.

    What lies apart becomes separate wheels, and what lies within a wheel of the rig joins that one.
    """
    return wheel_list.add(checked_root(vehicle), checked_objects(objects), selected_faces)


def add_generated_wheel(vehicle: bpy.types.Object, hub: Sequence[float], radius: float, width: float) -> int:
    """Adds a wheel with a generated tyre and rim, in metres in vehicle space. Returns its index."""
    if len(hub) != 3:
        raise SkidpadError(f"hub must be 3 numbers, not {hub!r}")
    wheel = sim.Wheel(radius=radius, width=width, hub=(hub[0], hub[1], hub[2]))
    return wheel_list.add_generated(checked_root(vehicle), wheel)


def mirror_wheel(vehicle: bpy.types.Object, index: int) -> int:
    """Adds this wheel's twin on the other side, from the body's meshes there or else a mirrored copy."""
    root = checked_root(vehicle)
    return wheel_list.mirror(root, checked_wheel(root, index))


def remove_wheel(vehicle: bpy.types.Object, index: int) -> None:
    """Gives a wheel's meshes back to the body. A generated or mirrored mesh is deleted."""
    root = checked_root(vehicle)
    wheel_list.remove(root, checked_wheel(root, index))


def refit_collision(vehicle: bpy.types.Object) -> None:
    """Fits the collision shape to the body's meshes as they are now."""
    resizing.refit_collision(checked_root(vehicle))


def size_for_kind(vehicle: bpy.types.Object, kind: str | sim.Kind) -> None:
    """Sizes mass, suspension, brakes and drive afresh. Wheels and the collision shape stay as they are."""
    resizing.size_for_kind(checked_root(vehicle), checked_kind(kind))
