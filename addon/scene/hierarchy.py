"""Walks the object hierarchy. `Object.children` searches the whole file at each call, so this keeps a map."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy
from mathutils import Matrix

from .vehicles import is_root

Objects = list[bpy.types.Object]


def ancestors(obj: Any) -> Iterator[bpy.types.Object]:
    while (obj := obj.parent) is not None:
        yield obj


def lineage(obj: bpy.types.Object) -> Objects:
    return [obj, *ancestors(obj)]


def top_of(obj: bpy.types.Object) -> bpy.types.Object:
    return lineage(obj)[-1]


def topmost(objects: Iterable[bpy.types.Object]) -> Objects:
    """Those that have no ancestor among them, each once."""
    given = dict.fromkeys(objects)
    return [obj for obj in given if not any(above in given for above in ancestors(obj))]


def matrix_in(obj: Any, ancestor: bpy.types.Object) -> Matrix:
    """The object's transform in an ancestor's space. Unlike `matrix_world`, it is never out of date."""
    matrix = Matrix()
    while obj != ancestor:
        matrix = obj.matrix_parent_inverse @ obj.matrix_basis @ matrix
        obj = obj.parent
    return matrix


class Hierarchy:
    def __init__(self) -> None:
        self.children: dict[Any, Objects] = defaultdict(list)
        for obj in bpy.data.objects:
            self.children[obj.parent].append(obj)

    def with_descendants(self, objects: Iterable[bpy.types.Object]) -> Objects:
        """These objects and all below them, each once, and parents before their children."""
        found = topmost(objects)
        for obj in found:
            found += self.children.get(obj, ())
        return found

    def below(self, parent: bpy.types.Object) -> Iterator[bpy.types.Object]:
        """Its descendants, without any other vehicle among them."""
        for child in self.children.get(parent, ()):
            if not is_root(child):
                yield child
                yield from self.below(child)
