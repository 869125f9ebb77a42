"""The height of the mesh that a road is draped over."""

import zlib
from contextlib import nullcontext
from itertools import repeat
from typing import Any

import numpy as np
from mathutils.bvhtree import BVHTree

from ...sim import SkidpadError
from .. import arrays
from ..ground.hidden import staged
from ..ground.render_settings import RenderSettings


class Terrain:
    """One state of an object's mesh as it renders, in its own space."""

    def __init__(self, obj: Any, scene: Any, depsgraph: Any, before: "Terrain | None") -> None:
        overrides = RenderSettings(scene, vehicle_parts=()).needed_by(obj)
        shown = not overrides and obj.visible_get(view_layer=depsgraph.view_layer)
        with nullcontext(depsgraph) if shown else staged(scene, [obj], overrides) as rendered:
            self._read(obj, rendered, before)

    def _read(self, obj: Any, depsgraph: Any, before: "Terrain | None") -> None:
        evaluated = obj.evaluated_get(depsgraph)
        mesh = evaluated.to_mesh() if obj.mode == "EDIT" else evaluated.data
        if not mesh.polygons:
            raise SkidpadError(f"its terrain, {obj.name}, has no faces")
        vertices = arrays.read(mesh.attributes["position"].data, "vector", np.float32, 3)
        self.content = zlib.crc32(vertices.data), len(mesh.loops)
        evaluated.to_mesh_clear()
        self._corners = np.array(evaluated.bound_box)
        same = before is not None and before.content == self.content
        self._tree: Any = before._tree if same else BVHTree.FromObject(obj, depsgraph)

    def heights(self, matrix: np.ndarray, places: np.ndarray) -> np.ndarray:
        """Of its top at (n, 2) places, in world metres. NaN where it is not."""
        # Scaling to no height is a way to flatten a terrain.
        axes = matrix[:3, :3] + np.diag([0, 0, 1e-6]) * (np.linalg.det(matrix) == 0)
        inverse = np.linalg.pinv(axes)
        top = (
            (self._corners @ axes[2]).max()
            + matrix[2, 3]
            + 1e-3 * np.abs(axes[2]).max() * (1 + np.ptp(self._corners))
        )
        origins = (np.column_stack([places, np.full(len(places), top)]) - matrix[:3, 3]) @ inverse.T
        down = -inverse[:, 2]
        hits = map(self._tree.ray_cast, origins.tolist(), repeat(tuple(down / np.linalg.norm(down))))
        return top - np.array([hit[3] for hit in hits], np.float64) / np.linalg.norm(down)
