"""Which modifiers still do the same once a mesh is cut into pieces and the pieces move apart."""

from functools import cache
from typing import Any

import bpy

# Their result on a face depends only on the faces around it.
_LOCAL = {
    "BEVEL",
    "CORRECTIVE_SMOOTH",
    "DECIMATE",
    "DISPLACE",
    "EDGE_SPLIT",
    "LAPLACIANSMOOTH",
    "SMOOTH",
    "SOLIDIFY",
    "SUBSURF",
    "TRIANGULATE",
    "UV_WARP",
    "VERTEX_WEIGHT_EDIT",
    "VERTEX_WEIGHT_MIX",
    "WEIGHTED_NORMAL",
    "WELD",
    "WIREFRAME",
}
# These also depend on where the mesh is, which for the body does not change.
_PLACED = {"ARMATURE", "BOOLEAN", "DATA_TRANSFER", "LATTICE", "MIRROR", "SHRINKWRAP", "UV_PROJECT"}
_SHADING_NODES = {
    "GeometryNodeSetMaterial",
    "GeometryNodeSetMeshNormal",
    "GeometryNodeSetShadeSmooth",
    "GeometryNodeSwitch",
    "NodeGroupInput",
    "NodeReroute",
}


def enabled(obj: bpy.types.Object) -> list[Any]:
    return [modifier for modifier in obj.modifiers if modifier.show_viewport]


def is_local(modifier: Any) -> bool:
    if modifier.type != "NODES":
        return modifier.type in _LOCAL
    nodes = modifier.node_group.nodes if modifier.node_group else ()
    return all(
        node.bl_idname in _SHADING_NODES or all(output.type != "GEOMETRY" for output in node.outputs)
        for node in nodes
    )


def suits_body(modifier: Any) -> bool:
    return modifier.type in _PLACED or is_local(modifier)


def may_instance(obj: bpy.types.Object) -> bool:
    return any(modifier.type == "NODES" and not is_local(modifier) for modifier in obj.modifiers)


def object_fields(struct: Any) -> tuple[str, ...]:
    """The properties of a modifier or constraint that point at an object."""
    kind: Any = type(struct)
    return _object_fields(kind)


@cache
def _object_fields(struct: Any) -> tuple[str, ...]:
    return tuple(
        field.identifier
        for field in struct.bl_rna.properties
        if field.type == "POINTER" and field.fixed_type.identifier == "Object" and not field.is_readonly
    )


def helpers_of(obj: bpy.types.Object) -> list[bpy.types.Object]:
    """The objects that shape this one: its armature, lattice, mirror plane, cutters and the like."""
    targets = (getattr(modifier, name) for modifier in enabled(obj) for name in object_fields(modifier))
    return [target for target in targets if target is not None]
