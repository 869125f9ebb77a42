"""Cuts the rails or the drawbar that run on from a tractor into its trailer. It cuts a copy of the mesh."""

from typing import Any, NamedTuple

import bmesh
import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

from .. import arrays
from . import modifiers
from .journal import Journal
from .splitting import face_origins


class Cut(NamedTuple):
    obj: Any
    vertices: NDArray[np.int32] | None  # of the object as it is seen; None is all
    point: Vector  # in the world
    step: Vector  # across the gap that is left, so that the two ends are not read as one piece again


def sever(cut: Cut, journal: Journal) -> None:
    obj = cut.obj
    seen = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
    firsts = arrays.corner_vertices(seen)[arrays.face_starts(seen)]
    chosen = slice(None) if cut.vertices is None else np.isin(firsts, cut.vertices)
    indices = np.unique(face_origins(obj, obj.data, modifiers.enabled(obj))[chosen])
    to_local = obj.matrix_world.inverted_safe()
    normal = (obj.matrix_world.to_3x3().transposed() @ cut.step).normalized()
    near, far = to_local @ cut.point, to_local @ (cut.point + cut.step)

    editing: Any = bmesh.new()
    try:
        editing.from_mesh(obj.data)
        editing.faces.ensure_lookup_table()
        faces, rims = [editing.faces[index] for index in indices.tolist()], []
        for point in (near, far):
            edges = list(dict.fromkeys(edge for face in faces for edge in face.edges))
            corners = list(dict.fromkeys(vertex for edge in edges for vertex in edge.verts))
            made = bmesh.ops.bisect_plane(
                editing, geom=corners + edges + faces, plane_co=point, plane_no=normal
            )
            faces = [entry for entry in made["geom"] if isinstance(entry, bmesh.types.BMFace)]
            rims += [entry for entry in made["geom_cut"] if isinstance(entry, bmesh.types.BMEdge)]
        between = [
            face for face in faces if near @ normal < face.calc_center_median() @ normal < far @ normal
        ]
        bmesh.ops.delete(editing, geom=between, context="FACES")
        bmesh.ops.holes_fill(editing, edges=[edge for edge in rims if edge.is_valid], sides=0)
        with journal.changing(obj):
            obj.data = obj.data.copy()
        editing.to_mesh(obj.data)
    finally:
        editing.free()
