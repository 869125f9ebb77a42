"""Deletes what Skidpad made, so that no unused data stays behind and nothing of the user's goes or moves."""

from collections.abc import Iterable
from typing import Any

import bpy
from mathutils import Matrix

from . import compat

# Users put their own of these on Skidpad's objects. Ours have a custom property that starts with "skidpad".
_MAY_BE_THE_USERS = (
    bpy.types.Material,
    bpy.types.NodeTree,
    bpy.types.ParticleSettings,
    bpy.types.Sound,
    bpy.types.Texture,
)


def delete(objects: Iterable[Any]) -> None:
    """Removes the objects and what only they used, but for those that a library would bring back."""
    gone = {obj for obj in objects if not (obj.library or obj.override_library)}
    used = [block for obj in gone for block in used_by(obj)]
    release_children(gone)
    compat.remove_blocks(gone)
    remove_unused(used)


def remove_unused(blocks: Iterable[Any]) -> None:
    """Those that nothing uses, and in turn what only they used."""
    waiting = {block for block in blocks if block and not block.library and _may_go(block)}
    # Each removal searches the whole file, so they go together.
    while unused := {block for block in waiting if not block.users}:
        waiting |= {inner for block in unused for inner in used_by(block) if _may_go(inner)}
        waiting -= unused
        compat.remove_blocks(unused)


def release_children(gone: set[Any]) -> None:
    """What the user parented to these objects stays where it is."""
    for obj in bpy.data.objects if gone else ():
        if obj.parent in gone and obj not in gone and not obj.library:
            world = obj.matrix_world.copy()
            obj.parent = None
            obj.matrix_parent_inverse = Matrix()
            obj.matrix_basis = world


def _may_go(block: Any) -> bool:
    return not isinstance(block, _MAY_BE_THE_USERS) or any(key.startswith("skidpad") for key in block.keys())  # noqa: SIM118


def used_by(block: Any) -> list[Any]:
    used = [getattr(getattr(block, "animation_data", None), "action", None), getattr(block, "sound", None)]
    if isinstance(block, bpy.types.Object):
        used += [block.data, *(slot.material for slot in block.material_slots)]
        used += [getattr(modifier, "node_group", None) for modifier in block.modifiers]
        used += [system.settings for system in block.particle_systems]
    elif isinstance(block, bpy.types.ParticleSettings):
        used += [slot.texture for slot in block.texture_slots if slot]
    used += getattr(block, "materials", ())
    return [inner for inner in used if inner and not inner.library]
