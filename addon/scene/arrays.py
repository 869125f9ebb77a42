"""A mesh's data as NumPy arrays."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ..sim.numerics import transformed as transformed

Indices = NDArray[np.int32]


def read(items: Any, name: str, dtype: Any = np.int32, width: int = 1) -> NDArray[Any]:
    """One property of every item. With the dtype that Blender stores, this is a plain copy."""
    values = np.empty(len(items) * width, dtype)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


def positions(mesh: bpy.types.Mesh) -> NDArray[np.float32]:
    return read(mesh.vertices, "co", np.float32, 3)


def corner_vertices(mesh: Any) -> Indices:
    # An attribute is copied as memory. `loops` goes item by item, 10 to 100 times slower.
    return read(mesh.attributes[".corner_vert"].data, "value") if mesh.loops else np.empty(0, np.int32)


def face_starts(mesh: bpy.types.Mesh) -> Indices:
    if len(mesh.loops) == 3 * len(mesh.polygons):
        return np.arange(0, len(mesh.loops), 3, dtype=np.int32)
    return read(mesh.polygons, "loop_start")


def face_sizes(mesh: bpy.types.Mesh) -> Indices:
    return np.diff(face_starts(mesh), append=np.int32(len(mesh.loops)))


def fill(mesh: Any, vertices: NDArray[Any], faces: NDArray[Any] | None = None) -> None:
    """Replaces the mesh's geometry. `faces` has a row of vertex numbers for each."""
    mesh.clear_geometry()
    mesh.vertices.add(len(vertices))
    if len(vertices):
        mesh.attributes["position"].data.foreach_set("vector", vertices.astype(np.float32).ravel())
    if faces is not None and len(faces):
        mesh.loops.add(faces.size)
        mesh.polygons.add(len(faces))
        mesh.polygons.foreach_set("loop_start", np.arange(0, faces.size, faces.shape[1], dtype=np.int32))
        mesh.attributes[".corner_vert"].data.foreach_set("value", faces.astype(np.int32).ravel())
    mesh.update(calc_edges=True)
