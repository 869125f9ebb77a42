"""Keeps the settings of library overrides when a file is saved."""

from typing import Any

import bpy


@bpy.app.handlers.persistent
def before_save(*_: Any) -> None:
    """Blender 5.2 drops an override's values in any group that its library has never used."""
    for blocks in (bpy.data.objects, bpy.data.materials, bpy.data.cameras, bpy.data.scenes):
        for block in blocks:
            if block.override_library and block.override_library.reference:
                _add_groups(block, block.override_library.reference, "skidpad")


def _add_groups(own: Any, reference: Any, name: str) -> None:
    """Reading a group adds it, also to linked data."""
    if own.is_property_set(name):
        own, reference = getattr(own, name), getattr(reference, name)
        for prop in own.bl_rna.properties:
            if prop.type == "POINTER" and isinstance(prop.fixed_type, bpy.types.PropertyGroup):
                _add_groups(own, reference, prop.identifier)
