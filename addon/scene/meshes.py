"""Turns a generated mesh into Blender's."""

import math

import bpy
import numpy as np

from ..geometry.models.mesh import Finish, Mesh
from . import arrays
from .finishes import shared_material

SHARP_ANGLE = math.radians(48)


def fill(data: bpy.types.Mesh, mesh: Mesh) -> None:
    """Replaces the geometry. Material slots that are already there keep their materials."""
    arrays.fill(data, mesh.vertices, mesh.quads)
    finishes, slots = np.unique(mesh.finishes, return_inverse=True)
    for finish in finishes[len(data.materials) :]:
        data.materials.append(shared_material(Finish(finish)))
    data.polygons.foreach_set("material_index", slots.astype(np.int32))
    data.update()


def mesh_data(name: str, mesh: Mesh) -> bpy.types.Mesh:
    data = bpy.data.meshes.new(name)
    fill(data, mesh)
    data.set_sharp_from_angle(angle=SHARP_ANGLE)
    return data
