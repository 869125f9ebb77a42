"""Walks a dependency graph and collects the evaluated meshes of the chosen objects and their instances."""

from collections.abc import Container
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from .paint import PaintKey, read_weights
from .shapes import Shape, read_shape
from .surfaces import paint_keys

MAX_TRIANGLES = 30_000_000  # a mesh counts once, however often it is instanced


@dataclass(eq=False)
class Batch:
    """All the copies of one mesh that one object of the scene makes."""

    source: Any  # the object in the scene
    owner: Any  # the object whose mesh it is: the source, or one that the source instances
    shape: Shape
    materials: list[Any]
    weights: dict[PaintKey, np.ndarray | None]
    instanced: bool
    matrices: np.ndarray = field(init=False)  # (n, 4, 4), in scene units

    def has_its_paint(self) -> bool:
        """Whether it was read with the paint layers that its objects have now."""
        return self.weights.keys() == set(paint_keys(self.owner, self.source))


@dataclass
class _Read:
    shape: Shape
    weights: dict[PaintKey, np.ndarray | None] = field(default_factory=dict)


class Gatherer:
    """Remembers the meshes of its last walk.

    Each evaluation makes a new mesh with a new `session_uid`, so the same number means the same content.
    """

    def __init__(self) -> None:
        self._before: dict[int, _Read] = {}
        self._now: dict[int, _Read] = {}
        self._triangles = 0

    def restart(self) -> None:
        self._before, self._now, self._triangles = self._now, {}, 0

    def gather(self, depsgraph: Any, sources: Container[Any], vehicle_parts: Container[Any]) -> list[Batch]:
        groups: dict[tuple[Any, ...], tuple[Batch | None, list[int]]] = {}
        parent, source, row, starts_with_instances = None, None, -1, False
        for row, instance in enumerate(depsgraph.object_instances):
            obj, instancer = instance.object, instance.parent
            if instancer is None:
                parent, source = None, obj.original
            elif instancer != parent:
                parent, source = instancer, instancer.original
                starts_with_instances |= row < 2
            if source not in sources or obj.type != "MESH":
                continue
            owner = obj.original
            # Merely asking for `data` makes Blender subdivide on the CPU what it draws from the GPU.
            if owner in vehicle_parts:
                continue
            key = (source, owner, obj.data.as_pointer())
            group = groups.get(key)
            if group is None:
                # An instance's object is valid only until the next step of the loop.
                group = groups[key] = (self._batch(source, owner, obj, instancer is not None), [])
            group[1].append(row)

        placed = _matrices(depsgraph, row + 1, starts_with_instances)
        batches = []
        for batch, rows in groups.values():
            if batch is not None:
                batch.matrices = placed.take(rows, axis=0)
                # The faces of a curve or a text arrive as one instance of the object itself.
                batch.instanced = len(rows) > 1 or (batch.instanced and batch.owner != batch.source)
                batches.append(batch)
        return batches

    def _batch(self, source: Any, owner: Any, obj: Any, instanced: bool) -> Batch | None:
        editing = owner.type == "MESH" and owner.data.is_editmode
        mesh = obj.to_mesh() if editing else obj.data
        try:
            if not mesh.polygons:
                return None
            read = self._read(mesh, owner)
            keys = paint_keys(owner, source)
            for key in keys:
                if key not in read.weights:
                    read.weights[key] = read_weights(owner, mesh, key)
        finally:
            if editing:
                obj.to_mesh_clear()
        materials = [slot.material and slot.material.original for slot in obj.material_slots]
        return Batch(
            source, owner, read.shape, materials, {key: read.weights[key] for key in keys}, instanced
        )

    def _read(self, mesh: Any, owner: Any) -> _Read:
        uid = mesh.session_uid
        if uid not in self._now:
            self._triangles += len(mesh.loop_triangles)
            if self._triangles > MAX_TRIANGLES:
                raise SkidpadError(
                    f"{owner.name} takes the ground past its limit of {MAX_TRIANGLES:,} triangles; "
                    "put the part that vehicles reach in a ground collection"
                )
            # Paint modes write into the evaluated mesh, and the object's own data keeps its number.
            lasting = owner.mode == "OBJECT" and uid != owner.data.session_uid if owner.data else True
            known = self._before.get(uid) if lasting else None
            self._now[uid] = known or _Read(read_shape(mesh, owner.name))
        return self._now[uid]


def _matrices(depsgraph: Any, count: int, starts_with_instances: bool) -> np.ndarray:
    """The world matrix of everything that the graph lists."""
    if starts_with_instances and bpy.app.version < (5, 2):
        # Here `foreach_get` never frees the first object's instances: 220 bytes each, on every call.
        columns = (
            column[:] for each in depsgraph.object_instances for column in each.matrix_world.copy().col
        )
        values = np.fromiter(chain.from_iterable(columns), np.float32)
    else:
        values = np.empty(16 * count, np.float32)
        depsgraph.object_instances.foreach_get("matrix_world", values)
    return np.ascontiguousarray(values.reshape(-1, 4, 4).transpose(0, 2, 1), np.float64)
