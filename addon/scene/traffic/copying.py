"""Copies a rig with its trailers. Copies share their meshes and materials, and have no bake."""

from collections.abc import Iterator
from typing import Any

import bpy

from .. import compat, keyframes
from ..hierarchy import Hierarchy
from ..vehicles import is_root, settings_of

Link = tuple[int, str, str, int]  # an object's number, the path to a struct in it, a member, and its target


def families(roots: list[Any]) -> list[list[Any]]:
    """Each root with all that is below it, parents first."""
    hierarchy = Hierarchy()
    return [hierarchy.with_descendants([root]) for root in roots]


def _pointers(struct: Any, path: str) -> Iterator[tuple[str, str, Any]]:
    """Each pointer to an object within a struct: the path to its holder, its name and its value."""
    for member in struct.bl_rna.properties:
        name = member.identifier
        if name == "rna_type" or member.type not in ("POINTER", "COLLECTION"):
            continue
        if isinstance(struct, bpy.types.PropertyGroup) and not struct.is_property_set(name):
            continue
        value = getattr(struct, name)
        if isinstance(value, bpy.types.Object) and not member.is_readonly:
            yield path, name, value
        elif member.type == "COLLECTION":
            for index, item in enumerate(value):
                if isinstance(item, bpy.types.PropertyGroup | bpy.types.ConstraintTarget):
                    yield from _pointers(item, f"{path}.{name}[{index}]")
        elif isinstance(value, bpy.types.PropertyGroup):
            yield from _pointers(value, f"{path}.{name}")


def _driver_targets(block: Any) -> Iterator[Any]:
    for curve in block.animation_data.drivers if getattr(block, "animation_data", None) else ():
        for variable in curve.driver.variables:
            yield from variable.targets


class Template:
    """Finds once where a family's objects point at each other, so that a copy costs little."""

    def __init__(self, family: list[Any]) -> None:
        self.family, self._numbers = family, {obj: number for number, obj in enumerate(family)}
        self._links: list[Link] = []
        for number, obj in enumerate(family):
            structs = [(settings_of(obj), "skidpad")]
            for name in ("constraints", "modifiers"):
                structs += [(item, f"{name}[{index}]") for index, item in enumerate(getattr(obj, name))]
            for struct, start in structs:
                self._links += [
                    (number, path, name, self._numbers[target])
                    for path, name, target in _pointers(struct, start)
                    if target in self._numbers
                ]

    def copy(self, collection: Any, label: str) -> list[Any]:
        copies = [obj.copy() for obj in self.family]
        for source, obj in zip(self.family, copies, strict=True):
            compat.rename(obj, f"{label} {source.name}")
            if source.parent in self._numbers:
                inverse = source.matrix_parent_inverse.copy()
                obj.parent, obj.matrix_parent_inverse = copies[self._numbers[source.parent]], inverse
            if any(target.id in self._numbers for target in _driver_targets(obj.data)):
                obj.data = obj.data.copy()  # a light whose power its vehicle switches
            for target in (*_driver_targets(obj), *_driver_targets(obj.data)):
                if target.id in self._numbers:
                    target.id = copies[self._numbers[target.id]]
            self._relink_nodes(obj, copies)
            _forget_drive(obj)
            collection.objects.link(obj)
        for number, path, name, target in self._links:
            setattr(copies[number].path_resolve(path), name, copies[target])
        for root in filter(is_root, copies):
            _forget_driver(root)
        return copies

    def _relink_nodes(self, obj: Any, copies: list[Any]) -> None:
        for modifier in obj.modifiers:
            if modifier.type == "NODES" and modifier.node_group:
                for socket in modifier.node_group.interface.items_tree:
                    if getattr(socket, "socket_type", "") == "NodeSocketObject" and socket.in_out == "INPUT":
                        target = obj.path_resolve(compat.modifier_input_path(modifier, socket.name))
                        if target in self._numbers:
                            compat.set_modifier_input(modifier, socket.name, copies[self._numbers[target]])


def _forget_drive(obj: Any) -> None:
    if not keyframes.is_baked(obj):
        return
    for path, index in keyframes.baked_channels(obj):
        if path in obj.bl_rna.properties:
            getattr(obj, path)[index] = obj.bl_rna.properties[path].default_array[index]
    if obj.animation_data:
        obj.animation_data.action = None
    settings_of(obj).bake.checksums = settings_of(obj).bake.stamp = ""


def _forget_driver(root: Any) -> None:
    stored = settings_of(root)
    if root.animation_data:
        root.animation_data.action = None
    for rows in (stored.takes, stored.bake.versions, stored.ai.waypoints, stored.ai.cues):
        rows.clear()
    for name in ("director", "film", "drive"):
        stored.property_unset(name)
    stored.bake.locked = stored.bake.key_telemetry = False
    stored.bake.thin_keys = True
