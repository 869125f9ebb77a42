"""A belt as separate rigid links, for files whose meshes cannot deform."""

from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.models.mesh import Finish, Mesh
from .. import arrays, meshes
from . import MODIFIER
from .tree import LINK, LOCAL


def is_plain(belt: Any) -> bool:
    """Whether its links are as Skidpad made them. Another modifier or an edit may join or bend them."""
    attributes = belt.data.attributes
    if [m.name for m in belt.modifiers if m.show_viewport] != [MODIFIER] or LINK not in attributes:
        return False
    number = arrays.read(attributes[LINK].data, "value")
    sizes = np.bincount(number)
    is_even = len(sizes) > 0 and np.ptp(sizes) == 0 and (np.diff(number) >= 0).all()
    return bool(is_even and LOCAL in attributes and len(belt.data.loops) == 4 * len(belt.data.polygons))


class RigidLinks:
    def __init__(self, belt: Any) -> None:
        self.belt, data = belt, belt.data
        self.count = data.attributes[LINK].data[-1].value + 1
        local = arrays.read(data.attributes[LOCAL].data, "vector", np.float32, 3)
        self._local = local[: len(local) // self.count].astype(np.float64)

    def mesh(self) -> bpy.types.Mesh:
        """A new mesh of one link, in its own space."""
        quads = arrays.corner_vertices(self.belt.data).reshape(-1, 4)
        quads = quads[quads.max(axis=1) < len(self._local)]
        data = bpy.data.meshes.new(self.belt.name)
        data.materials.append(self.belt.material_slots[0].material if self.belt.material_slots else None)
        meshes.fill(data, Mesh(self._local, quads, np.full(len(quads), Finish.TRACK, np.int32)))
        data.shade_flat()
        return data

    def poses(self, depsgraph: Any) -> NDArray[np.float64]:
        """(links, 4, 4), in the belt's space."""
        points = arrays.positions(self.belt.evaluated_get(depsgraph).data)
        # As complex numbers in the side view, where a turn is a product.
        side, local = (points[:, 1:] @ (1, 1j)).reshape(self.count, -1), self._local[:, 1:] @ (1, 1j)
        turn = np.exp(1j * np.angle(side @ (local - local.mean()).conj()))
        place = side.mean(axis=1) - turn * local.mean()
        poses = np.tile(np.eye(4), (self.count, 1, 1))
        columns = np.stack([turn, 1j * turn, place], axis=1)
        poses[:, 1, 1:], poses[:, 2, 1:] = columns.real, columns.imag
        return poses
