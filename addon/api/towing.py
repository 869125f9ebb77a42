"""Hitching trailers. A vehicle is given by any object of its rig."""

import bpy

from .arguments import checked_root

__all__ = ["hitch", "unhitch"]


def hitch(trailer: bpy.types.Object, tower: bpy.types.Object, *, move: bool = True) -> None:
    """Hitches a trailer behind a vehicle and any trailers that it has. Any other vehicle becomes a trailer.

    With `move` off the trailer stays where it is, and the tow point moves to its coupling.
    """
    from ..scene import hitching

    hitching.hitch(checked_root(trailer), checked_root(tower), bpy.context.scene, move)
    bpy.context.view_layer.update()


def unhitch(trailer: bpy.types.Object) -> None:
    from ..scene import hitching

    hitching.unhitch(checked_root(trailer))
    bpy.context.view_layer.update()
