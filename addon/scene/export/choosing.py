"""Which objects go into a file, and which of them belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import bpy

from .. import compat, keyframes
from ..belts import belts_of
from ..belts.links import RigidLinks, is_plain
from ..effects import tyres
from ..effects.owned import is_effect
from ..hierarchy import Hierarchy
from ..rigging.parts import SURFACE_TYPES
from ..vehicles import is_root, root_of, settings_of

_PLACED = {*SURFACE_TYPES, "EMPTY", "ARMATURE", "LIGHT"}


@dataclass
class Group:
    """A vehicle, a character, or all the loose objects. As an armature, it is one skeleton."""

    name: str
    objects: list[bpy.types.Object]  # parents first
    root: bpy.types.Object | None = None  # of a vehicle


def armature_of(obj: Any) -> bpy.types.Object | None:
    """The armature that deforms the object, unless it holds one pose throughout."""
    skins = (m.object for m in obj.modifiers if m.type == "ARMATURE" and m.show_viewport and m.object)
    return next(filter(_is_animated, skins), None)


def _is_animated(armature: Any) -> bool:
    animation = armature.animation_data
    if animation and (animation.action or animation.drivers or animation.nla_tracks):
        return True
    return any(bone.constraints for bone in armature.pose.bones)


def renders(obj: Any) -> bool:
    return not (obj.hide_render or all(collection.hide_render for collection in obj.users_collection))


def _depth(obj: Any) -> int:
    return 0 if obj.parent is None else 1 + _depth(obj.parent)


def _family(top: bpy.types.Object, hierarchy: Hierarchy, present: set[Any]) -> list[bpy.types.Object]:
    family = [top, *hierarchy.below(top)]
    offsets = {settings_of(obj).bake.offset for obj in family}
    kept = (obj for obj in family if obj in present and obj.type in _PLACED)
    return [obj for obj in kept if obj not in offsets and not is_effect(obj)]


def groups_of(layer: Any, chosen: Sequence[bpy.types.Object] | None, scenery: bool = False) -> list[Group]:
    """The chosen objects with their children, or else every vehicle and whatever else is baked.

    A part stands for its whole vehicle, and a vehicle brings what it tows.
    """
    present, hierarchy = set(layer.objects), Hierarchy()
    if chosen is None:
        chosen = [obj for obj in layer.objects if is_root(obj) or keyframes.is_baked(obj)]
    if scenery:
        solid = (obj for obj in layer.objects if obj.type in SURFACE_TYPES or obj.is_instancer)
        chosen = [*chosen, *(obj for obj in solid if renders(obj) and not (root_of(obj) or is_effect(obj)))]
    roots = {root_of(obj) for obj in chosen} - {None}
    while towed := {obj for obj in present if is_root(obj) and root_of(obj.parent) in roots} - roots:
        roots |= towed
    ordered = sorted(roots, key=lambda root: (_depth(root), root.name))
    groups = [Group(root.name, _family(root, hierarchy, present), root) for root in ordered]

    tops = [armature_of(obj) or obj for obj in chosen if not root_of(obj) and obj.type != "CAMERA"]
    loose = {obj for top in tops for obj in _family(top, hierarchy, present)}
    skins = [obj for obj in present if obj.type == "MESH" and not root_of(obj) and armature_of(obj) in loose]
    for armature in sorted({armature_of(obj) for obj in skins}, key=lambda obj: obj.name):
        own = {
            *_family(armature, hierarchy, present),
            *(obj for obj in skins if armature_of(obj) == armature),
        }
        groups.append(Group(armature.name, _parents_first(own)))
        loose -= own
    if any(obj.type in SURFACE_TYPES or obj.is_instancer for obj in loose):
        groups.append(Group("Props", _parents_first(loose)))
    return groups


def _parents_first(objects: set[bpy.types.Object]) -> list[bpy.types.Object]:
    return sorted(objects, key=lambda obj: (_depth(obj), obj.name))


def moving_belts(groups: Sequence[Group]) -> list[RigidLinks]:
    belts = ((belt, group) for group in groups if group.root for belt in belts_of(group.root).values())
    return [
        RigidLinks(belt)
        for belt, group in belts
        if belt in group.objects and renders(belt) and is_plain(belt)
    ]


def changes_shape(obj: Any) -> bool:
    """Whether shape keys or a modifier's fields are animated. An export keeps the first frame's shape."""
    keys = getattr(obj.data, "shape_keys", None)
    curves = (*compat.fcurves(obj), *(obj.animation_data.drivers if obj.animation_data else ()))
    paths = [curve.data_path for curve in curves if tyres.MODIFIER not in curve.data_path]
    return bool(keys and keys.animation_data) or any(path.startswith("modifiers") for path in paths)


def cameras_of(scene: Any, layer: Any) -> list[bpy.types.Object]:
    """The scene's camera first."""
    cameras = [obj for obj in layer.objects if obj.type == "CAMERA"]
    return sorted(cameras, key=lambda camera: (camera != scene.camera, camera.name))
