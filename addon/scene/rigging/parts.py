"""Reads objects, as they are seen, into the `Part`s that detection takes."""

from collections.abc import Iterable
from itertools import filterfalse
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...geometry.detected import Part
from ...sim import SkidpadError
from .. import arrays
from ..effects.owned import is_effect
from .modifiers import may_instance

SURFACE_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
_GREY = (0.8, 0.8, 0.8)


class Source(NamedTuple):
    """Where a part came from."""

    obj: Any
    is_own_mesh: bool  # else the object instances it, or is a curve or text


def instances_its_children(obj: bpy.types.Object | None) -> bool:
    return obj is not None and obj.instance_type in {"VERTS", "FACES"}


def shows_own_mesh(obj: bpy.types.Object) -> bool:
    hidden_instancer = obj.is_instancer and not obj.show_instancer_for_render
    return obj.type == "MESH" and not hidden_instancer and not instances_its_children(obj.parent)


def instances_of(owners: set[bpy.types.Object], depsgraph: bpy.types.Depsgraph) -> Iterable[Any]:
    """The instanced meshes, each valid until the next. The surface of a curve or text is one too."""
    for instance in depsgraph.object_instances if owners else ():
        if instance.is_instance and instance.parent.original in owners and instance.object.type == "MESH":
            yield instance


def read_parts(
    objects: Iterable[bpy.types.Object], depsgraph: bpy.types.Depsgraph
) -> tuple[list[Part], list[Source]]:
    """Every mesh with faces that the objects show, and where each came from. Effects are no parts."""
    parts, sources, instancers = [], [], set()
    for obj in filterfalse(is_effect, objects):
        evaluated = obj.evaluated_get(depsgraph)
        if shows_own_mesh(obj) and evaluated.data.polygons:
            parts.append(_part(obj.name, evaluated.data, evaluated.matrix_world))
            sources.append(Source(obj, True))
        if obj.is_instancer or obj.type in SURFACE_TYPES - {"MESH"} or may_instance(obj):
            instancers.add(obj)
    for instance in instances_of(instancers, depsgraph):
        if instance.object.data.polygons:
            parts.append(_part(instance.object.name, instance.object.data, instance.matrix_world))
            sources.append(Source(instance.parent.original, False))
    return parts, sources


def in_faces(part: Part) -> NDArray[np.bool_]:
    """Which vertices are seen. A stray one is not."""
    used = np.zeros(len(part.vertices), bool)
    used[part.triangles] = True
    return used


def _part(name: str, mesh: Any, matrix: Matrix) -> Part:
    vertices = arrays.transformed(arrays.positions(mesh), matrix)
    if not np.isfinite(vertices).all():
        raise SkidpadError(f"{name} has a vertex or a transform that is not a finite number")
    triangles = arrays.corner_vertices(mesh)
    sizes = arrays.face_sizes(mesh)
    if len(triangles) > 3 * len(sizes):
        triangles = triangles[arrays.read(mesh.loop_triangles, "loops", width=3)]
    triangles = triangles.reshape(-1, 3)
    slots = mesh.attributes.get("material_index")
    return Part(
        name,
        vertices,
        np.ascontiguousarray(triangles[:, ::-1]) if matrix.is_negative else triangles,
        [material.name if material else "" for material in mesh.materials],
        np.repeat(arrays.read(slots.data, "value"), sizes - 2) if slots else None,
        [_base_colour(material) for material in mesh.materials],
    )


def _base_colour(material: Any) -> tuple[float, float, float]:
    """Linear. A textured material has no one colour, so it counts as grey."""
    if material is None:
        return _GREY
    tree = material.node_tree
    shader = next((node for node in tree.nodes if node.type == "BSDF_PRINCIPLED"), None) if tree else None
    if shader is None:
        return material.diffuse_color[:3]
    socket = shader.inputs["Base Color"]
    return _GREY if socket.is_linked else socket.default_value[:3]
