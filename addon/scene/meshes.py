"""Turns a generated mesh into Blender's."""

import math

import bpy
import numpy as np

from ..geometry.models.mesh import Finish, Mesh
from .finishes import shared_material

SHARP_ANGLE = math.radians(48)


def fill(data: bpy.types.Mesh, mesh: Mesh) -> None:
    """Replaces the geometry. Material slots that are already there keep their materials."""
    data.clear_geometry()
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.quads.size)
    data.polygons.add(len(mesh.quads))
    finishes, slots = np.unique(mesh.finishes, return_inverse=True)
    for finish in finishes[len(data.materials) :]:
        data.materials.append(shared_material(Finish(finish)))
    data.vertices.foreach_set("co", mesh.vertices.astype(np.float32).ravel())
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.quads.size, 4, dtype=np.int32))
    data.loops.foreach_set("vertex_index", mesh.quads.astype(np.int32).ravel())
    data.polygons.foreach_set("material_index", slots.astype(np.int32))
    data.update(calc_edges=True)


def mesh_data(name: str, mesh: Mesh) -> bpy.types.Mesh:
    data = bpy.data.meshes.new(name)
    fill(data, mesh)
    data.set_sharp_from_angle(angle=SHARP_ANGLE)
    return data
