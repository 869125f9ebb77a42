"""Walks the object hierarchy. `Object.children` searches the whole file at each call, so this keeps a map."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import bpy

Objects = list[bpy.types.Object]


def ancestors(obj: Any) -> Iterator[bpy.types.Object]:
    while (obj := obj.parent) is not None:
        yield obj


def top_of(obj: bpy.types.Object) -> bpy.types.Object:
    return [obj, *ancestors(obj)][-1]


class Family:
    def __init__(self) -> None:
        self.children: dict[Any, Objects] = defaultdict(list)
        for obj in bpy.data.objects:
            self.children[obj.parent].append(obj)

    def with_descendants(self, objects: Iterable[bpy.types.Object]) -> Objects:
        """These objects and all below them, each once, and parents before their children."""
        given = dict.fromkeys(objects)
        found = [obj for obj in given if not any(above in given for above in ancestors(obj))]
        for obj in found:
            found += self.children.get(obj, ())
        return found
