"""Hands a model's objects, or pieces of them, to the empties of a rig.

Each destination has a label. An object has one label, or an array with one for each of its vertices.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.detected import Part, Selection
from ..arrays import Indices
from ..hierarchy import Objects, ancestors
from . import modifiers
from .journal import Journal
from .parts import Source
from .splitting import BODY, split

LEFT_OUT = 1
MIXED = -1
Label = int | Indices


class Destination(NamedTuple):
    parent: bpy.types.Object
    from_world: Matrix
    name: str = "Part"  # for a piece that is split off to go there


def part_labels(parts: list[Part], selections: dict[int, Selection]) -> list[Label]:
    """Each part's label, given what each label selects. Later selections win, and the rest is body."""
    labels: list[Any] = [BODY] * len(parts)
    for label, selection in selections.items():
        for index, vertices in selection.items():
            if vertices is None:
                labels[index] = label
                continue
            if isinstance(labels[index], int):
                labels[index] = np.full(len(parts[index].vertices), labels[index], np.int32)
            labels[index][vertices] = label
    for index, label in enumerate(labels):
        if not isinstance(label, int) and not np.ptp(used := label[parts[index].triangles]):
            labels[index] = int(used[0, 0])
    return labels


def object_labels(sources: list[Source], labels: list[Label]) -> tuple[dict[Any, Label], Objects]:
    """Each object's label, and the objects that must be opened first because their instances part ways."""
    found: dict[Any, Label] = {}
    closed: dict[Any, None] = {}
    for source, label in zip(sources, labels, strict=True):
        earlier = found.setdefault(source.obj, label)
        alike = isinstance(label, int) and isinstance(earlier, int) and label == earlier
        if not source.is_own_mesh and not alike:
            closed[source.obj] = None
    return found, list(closed)


def distribute(
    objects: Objects,
    labels: dict[Any, Label],
    destinations: dict[int, Destination],
    journal: Journal,
    staying: int,
    driven: Iterable[bpy.types.Object] = (),
) -> None:
    """Reparents as few of the objects, which are listed parents first, as it takes.

    Those labelled `staying` keep their place in the world. Whatever the rig now moves is muted: all that
    leaves the body, the `driven` objects, and their parents.
    """
    places = _places(objects, labels)
    to_split = {obj: _vertex_labels(obj, labels[obj]) for obj in labels if _must_split(obj, labels, places)}
    moving = {*to_split, *driven, *(obj for obj in labels if places[obj] > LEFT_OUT)}
    moving |= {obj for obj in objects if any(entry.type == "CHILD_OF" for entry in obj.constraints)}
    moving |= {above for obj in moving for above in ancestors(obj) if above in places}
    moving = {obj for obj in moving if places[obj] != staying or obj in to_split}
    moves = {
        obj: (places[obj], _parent_space(obj, obj in moving))
        for obj in objects
        if places.get(obj.parent, staying) != places[obj]
        or (obj in moving and obj.constraints)
        or (obj.parent in to_split and obj.parent_type != "OBJECT")
    }
    spaces = {obj: _parent_space(obj, True) for obj in to_split}
    bones = _carrying_bones(to_split, labels, places)

    pieces = []
    for obj, vertex_labels in to_split.items():
        with journal.changing(obj):
            for label, piece in split(obj, vertex_labels).items():
                if piece != obj:
                    piece.name = piece.data.name = f"{obj.name} {destinations[label].name}"
                    pieces.append(journal.made(piece))
                if piece != obj or label != places[obj]:
                    moves[piece] = (label, spaces[obj])
    # Pieces go first: each takes a copy of a shared action, and the original is then left with its own.
    for obj in [*pieces, *(obj for obj in objects if obj in moving or obj in bones)]:
        journal.mute(obj, bones.get(obj, frozenset()))
    for obj, (label, space) in moves.items():
        journal.attach(obj, destinations[label].parent, space, destinations[label].from_world)


def _places(objects: Objects, labels: dict[Any, Label]) -> dict[Any, int]:
    """Where each object goes. One with no surface follows the surfaces below it, or else its parent."""
    below: dict[Any, int] = {}
    for obj in reversed(objects):
        if obj in labels:
            label = labels[obj]
            label = label if isinstance(label, int) else MIXED
            below[obj] = label if below.get(obj, label) == label else MIXED
        if obj in below:
            below[obj.parent] = below[obj] if below.get(obj.parent, below[obj]) == below[obj] else MIXED
    places: dict[Any, int] = {}
    for obj in objects:
        label = labels.get(obj, below.get(obj, places.get(obj.parent, BODY)))
        places[obj] = max(int(np.min(label)), BODY)
    return places


def _must_split(obj: Any, labels: dict[Any, Label], places: dict[Any, int]) -> bool:
    if not isinstance(labels[obj], int):
        return True
    # A wheel that is shaped by something that does not turn with it would change shape as it turns.
    apart = (places.get(helper) != places[obj] for helper in modifiers.helpers_of(obj))
    return places[obj] > LEFT_OUT and obj.type == "MESH" and any(apart)


def _vertex_labels(obj: Any, label: Label) -> Indices:
    if not isinstance(label, int):
        return label
    mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    return np.full(len(mesh.vertices), label, np.int32)


def _parent_space(obj: Any, muted: bool) -> Matrix:
    """The space in which the object's own transform must act for it to stay where it is seen."""
    # A bone, a vertex or the path of a curve adds to its object's matrix.
    is_indirect = obj.parent and (obj.parent_type != "OBJECT" or obj.parent.type == "CURVE")
    if is_indirect or (muted and (obj.constraints or obj.rigid_body)):
        return obj.matrix_world @ obj.matrix_basis.inverted_safe()
    return obj.parent.matrix_world @ obj.matrix_parent_inverse if obj.parent else Matrix()


def _carrying_bones(
    to_split: dict[Any, Indices], labels: dict[Any, Label], places: dict[Any, int]
) -> dict[Any, frozenset[str]]:
    """By armature, the bones that move a wheel and those above them: they would carry the body away."""
    wheel_bones = [
        (obj.parent, obj.parent_bone)
        for obj in labels
        if obj.parent_type == "BONE" and places[obj] > LEFT_OUT
    ]
    depsgraph = bpy.context.evaluated_depsgraph_get()
    for obj, vertex_labels in to_split.items():
        if armature := obj.find_armature():
            found, firsts = np.unique(vertex_labels, return_index=True)
            vertices, names = obj.evaluated_get(depsgraph).data.vertices, obj.vertex_groups.keys()
            for index in firsts[found > LEFT_OUT].tolist():
                groups = [entry.group for entry in vertices[index].groups if entry.weight]
                wheel_bones += [(armature, names[group]) for group in groups if group < len(names)]
    bones: dict[Any, frozenset[str]] = {}
    for armature, name in wheel_bones:
        if armature in places and (bone := armature.pose.bones.get(name)):
            above = {name, *(parent.name for parent in bone.parent_recursive)}
            bones[armature] = bones.get(armature, frozenset()) | above
    return bones
