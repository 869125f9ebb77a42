"""Tells cheaply whether the scene may have been edited. Only `stamps` can tell whether that matters."""

from functools import cache
from typing import Any

import bpy

from ...sim.work import Progress, Work
from .. import compat
from ..vehicles import settings_of

_NOT_SETTINGS = {"rna_type", "versions", "takes", "changes", "film", "markers"}


def is_edit(update: Any) -> bool:
    """False for the updates that selecting causes, and for those of cameras and lights."""
    block, changed = update.id, update.is_updated_geometry or update.is_updated_transform
    if isinstance(block, bpy.types.Object):
        # Without either flag it is a setting such as render visibility, or a selection within the object.
        return block.type not in {"CAMERA", "LIGHT"} and (changed or block.original.mode == "OBJECT")
    if isinstance(block, bpy.types.Scene | bpy.types.Mesh | bpy.types.Curve | bpy.types.Armature):
        return bool(changed)
    return not isinstance(block, bpy.types.Camera | bpy.types.Light | bpy.types.World | bpy.types.Image)


def glance(context: Any, roots: list[Any]) -> Work[list[Any]]:
    """The settings whose edits Blender reports like a selection, or not at all when a script makes them."""
    scene, render = context.scene, context.scene.render
    values = [scene.session_uid, context.view_layer.name, len(context.view_layer.objects)]
    values += [scene.frame_end, scene.use_gravity, scene.gravity[:], scene.unit_settings.scale_length]
    values += [render.fps, render.fps_base, render.frame_map_old, render.frame_map_new]
    values += [render.use_simplify, render.simplify_subdivision_render]
    _collect(scene.skidpad, _animated_names(scene), values)
    for root in roots:
        yield Progress("Glancing at the settings")
        _collect(settings_of(root), _animated_names(root), values)
    return values


def _animated_names(root: Any) -> set[str]:
    animation = root.animation_data
    if animation is None:
        return set()
    users = (animation, *(strip for track in animation.nla_tracks for strip in track.strips))
    curves = (*animation.drivers, *(curve for user in users for curve in compat.assigned_fcurves(user)))
    return {curve.data_path.rpartition(".")[2] for curve in curves}


@cache
def _members(group: Any) -> list[tuple[str, str]]:
    return [
        (entry.identifier, "ARRAY" if getattr(entry, "is_array", False) else entry.type)
        for entry in group.bl_rna.properties
        if entry.identifier not in _NOT_SETTINGS
    ]


def _collect(group: Any, animated: set[str], values: list[Any]) -> None:
    declaration: type = type(group)
    for name, kind in _members(declaration):
        value = None if name in animated else getattr(group, name)
        if isinstance(value, bpy.types.ID):
            values.append(value.session_uid)
        elif value is not None and kind in {"POINTER", "COLLECTION"}:
            for member in value if kind == "COLLECTION" else [value]:
                _collect(member, animated, values)
        else:
            values.append(value[:] if value is not None and kind == "ARRAY" else value)
