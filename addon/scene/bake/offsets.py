"""Polish offsets: an empty whose own transform is added to a baked part, in that part's space."""

from typing import Any

import bpy
from mathutils import Matrix

from .. import deleting
from ..selection import collection_beside
from ..vehicles import settings_of


def _constraints(part: Any) -> list[Any]:
    offset = settings_of(part).bake.offset
    return [entry for entry in part.constraints if entry.type == "COPY_TRANSFORMS" and entry.target == offset]


def offset_of(part: bpy.types.Object) -> bpy.types.Object | None:
    offset = settings_of(part).bake.offset
    # A pointer keeps a deleted object alive, but in no collection.
    return offset if offset and offset.users_collection and _constraints(part) else None


def ensure_offset(part: Any, rest: Matrix) -> bpy.types.Object:
    """The part's offset, made if it has none and shown at `rest` in the space of the part's parent."""
    if existing := offset_of(part):
        return existing
    stored = settings_of(part).bake
    if stored.offset and not stored.offset.users_collection:
        remove_offset(part)
    offset = stored.offset = bpy.data.objects.new(f"{part.name} Offset", None)
    offset.empty_display_type = "CUBE"
    offset.empty_display_size = part.empty_display_size
    # As the part's child it would depend on the part that depends on it.
    offset.parent = part.parent
    offset.matrix_parent_inverse = rest
    collection_beside(part).objects.link(offset)
    constraint = part.constraints.new("COPY_TRANSFORMS")
    constraint.name = "Skidpad Offset"
    constraint.target = offset
    constraint.target_space = "LOCAL"
    constraint.mix_mode = "AFTER_FULL"
    return offset


def remove_offset(part: Any) -> None:
    offset = settings_of(part).bake.offset
    if offset:
        for constraint in _constraints(part):
            part.constraints.remove(constraint)
        deleting.delete([offset])
