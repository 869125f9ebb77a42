"""Meshes that are parented to a ragdoll's bones, such as a helmet or a sword."""

from typing import Any, NamedTuple

from mathutils import Matrix

from ... import sim
from ..arrays import transformed
from ..ground.gather import Gatherer
from ..hierarchy import matrix_in
from ..props import prop_of, shapes

_gatherer = Gatherer()


class Gear(NamedTuple):
    bone: str
    points: Any  # of its hull, in the bone's space


def _collides(obj: Any) -> bool:
    collides = obj.skidpad.ground.collides
    wanted = collides == "ALWAYS" or (collides == "AUTO" and not obj.hide_render)
    return wanted and not (obj.find_armature() or prop_of(obj))


def gear_of(context: Any, armature: Any) -> list[Gear]:
    carried = {
        child: set(filter(_collides, (child, *child.children_recursive)))
        for child in armature.children
        if child.parent_type == "BONE" and child.parent_bone in armature.data.bones
    }
    if not any(carried.values()):
        return []
    _gatherer.restart()
    batches, found = (
        _gatherer.gather(context.evaluated_depsgraph_get(), set().union(*carried.values()), ()),
        [],
    )
    for child, parts in carried.items():
        if meshes := shapes.meshes_of((batch for batch in batches if batch.source in parts), child):
            bone = armature.data.bones[child.parent_bone]
            # A child hangs from its bone's tail, or with Relative Parenting from the armature's origin.
            mount = (
                bone.matrix_local.inverted()
                if bone.use_relative_parent
                else Matrix.Translation((0, bone.length, 0))
            )
            matrix = mount @ matrix_in(child, armature)
            points = shapes.fitted(meshes, (1.0, 1.0, 1.0), sim.PropShape.HULL)["points"]
            found.append(Gear(bone.name, transformed(points, matrix)))
    return found
