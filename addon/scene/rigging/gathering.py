"""Finds the rest of a model from what is selected, and keeps its neighbours out."""

import itertools
from collections.abc import Iterable
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...sim import SkidpadError
from .. import arrays
from ..hierarchy import Hierarchy, Objects, ancestors, top_of
from ..vehicles import is_root
from . import modifiers
from .parts import SURFACE_TYPES

Boxes = NDArray[np.float64]  # (..., 2, 3): lowest and highest corner

# Shares of the diagonal of the selection's box.
REACH = 0.15  # how far from the body a wheel may float
LARGEST_PART = 0.6  # anything larger beside the selection is a thing of its own
LARGEST_BODY = 12  # times a selected door or wheel
STACKED = 3  # a box on a rack on a cabin is still carried
FLAT = 0.08  # thinner than this, for its size, is a floor or a wall


def _has_surface(obj: Any) -> bool:
    return obj.type in SURFACE_TYPES or (obj.instance_type == "COLLECTION" and bool(obj.instance_collection))


def is_shown(obj: Any) -> bool:
    if obj.hide_render:
        return obj.visible_get() and obj.display_type not in {"WIRE", "BOUNDS"}
    return obj.visible_get() or (obj.hide_get() and not obj.hide_viewport)


def _box(points: NDArray[Any]) -> Boxes:
    return np.stack([points.min(axis=-2), points.max(axis=-2)], axis=-2)


def _diagonal(boxes: Boxes) -> Any:
    return np.linalg.norm(boxes[..., 1, :] - boxes[..., 0, :], axis=-1)


def _solid(boxes: Boxes) -> NDArray[np.bool_]:
    return np.ptp(boxes, axis=1).min(axis=1) > FLAT * _diagonal(boxes)


def _gap(boxes: Boxes, box: Boxes) -> NDArray[np.float64]:
    return np.linalg.norm(np.maximum(np.maximum(boxes[:, 0] - box[1], box[0] - boxes[:, 1]), 0), axis=-1)


def _within(points: NDArray[Any], box: Boxes, margin: float = 0.0) -> NDArray[np.bool_]:
    return ((points >= box[0] - margin) & (points <= box[1] + margin)).all(axis=-1)


class Surroundings:
    """The objects of the view layer that are in no rig, and where they are."""

    def __init__(self, layer: bpy.types.ViewLayer) -> None:
        self.family = Hierarchy()
        listed = list(layer.objects)
        self.rigged = set(self.family.with_descendants(o for o in listed if o.type == "EMPTY" and is_root(o)))
        self.objects = [obj for obj in listed if obj not in self.rigged]
        self.rows = {obj: row for row, obj in enumerate(self.objects)}
        self.surfaces = np.array([_has_surface(obj) and is_shown(obj) for obj in self.objects], bool)
        free = np.array([obj not in self.rigged for obj in listed], bool)
        matrices = arrays.read(layer.objects, "matrix_world", np.float32, 16).reshape(-1, 4, 4)[free]
        corners = arrays.read(layer.objects, "bound_box", np.float32, 24).reshape(-1, 8, 3)[free]
        corners[~self.surfaces] = 0
        self._instanced: dict[Any, NDArray[Any]] = {}
        for row in np.flatnonzero(self.surfaces):
            if self.objects[row].type == "EMPTY":
                corners[row] = self._local_corners(self.objects[row])
        # `foreach_get` gives matrices column by column.
        self.corners = corners.astype(np.float64) @ matrices[:, :3, :3] + matrices[:, 3:, :3]

    def _local_corners(self, obj: Any) -> NDArray[Any]:
        if obj.type != "EMPTY":
            return np.array(obj.bound_box)
        collection = obj.instance_collection
        if collection not in self._instanced:
            inner = [
                arrays.transformed(self._local_corners(entry), entry.matrix_world)
                for entry in collection.all_objects
                if _has_surface(entry)
            ]
            box = _box(np.concatenate(inner)) - collection.instance_offset[:] if inner else np.zeros((2, 3))
            self._instanced[collection] = np.array(list(itertools.product(*box.T)))
        return self._instanced[collection]

    def below(self, objects: Iterable[bpy.types.Object]) -> Objects:
        return [obj for obj in self.family.with_descendants(objects) if obj not in self.rigged]

    def shown(self, objects: Iterable[bpy.types.Object]) -> Objects:
        """Those of the objects that have a surface to be seen."""
        return [obj for obj in objects if obj in self.rows and self.surfaces[self.rows[obj]]]

    def largest(self, objects: Objects) -> bpy.types.Object:
        corners = self.corners[[self.rows[obj] for obj in objects]]
        return objects[int(np.argmax(np.linalg.norm(corners[:, 6] - corners[:, 0], axis=1)))]

    def _around(self, seeds: Objects) -> tuple[Boxes, Boxes, NDArray[np.bool_]]:
        """Every object's box and that of the seeds, along the largest seed's axes, and the other surfaces."""
        axes = self.largest(seeds).matrix_world.to_quaternion().to_matrix()
        boxes, rows = _box(self.corners @ np.array(axes, dtype=np.float64)), [self.rows[o] for o in seeds]
        others = self.surfaces.copy()
        others[rows] = False
        return boxes, _box(boxes[rows].reshape(-1, 3)), others

    def selection(self, selected: Objects) -> Objects:
        """The surfaces in and below the selected objects."""
        if surfaces := self.shown(self.below(selected)):
            return surfaces + self._interlocked(surfaces) if len(surfaces) == 1 else surfaces
        if rigged := next((obj for obj in selected if obj in self.rigged), None):
            raise SkidpadError(f"{rigged.name} is already part of a rig; Unrig it first")
        names = ", ".join(obj.name for obj in selected[:3])
        raise SkidpadError(f"Select a vehicle's meshes{f': there is none to see in {names}' * bool(names)}")

    def _interlocked(self, seeds: Objects) -> Objects:
        """Large surfaces of the same hierarchy that reach into the seeds, as a frame does into its fork."""
        boxes, box, others = self._around(seeds)
        ratios = _diagonal(boxes) / max(_diagonal(box), 1e-30)
        large = others & (ratios >= LARGEST_PART) & (ratios < 2.5) & (_gap(boxes, box) == 0) & _solid(boxes)
        found = (self.objects[row] for row in np.flatnonzero(large))
        return [obj for obj in found if top_of(obj) == top_of(seeds[0])]

    def neighbours(self, seeds: Objects) -> Objects:
        """Surfaces close enough to the seeds to be their wheels, and no closer to something else."""
        boxes, box, others = self._around(seeds)
        reach, sizes, gaps = _diagonal(box), _diagonal(boxes), _gap(boxes, box)
        near = others & (sizes < LARGEST_PART * reach) & (gaps < REACH * reach)
        rivals = (
            others & _solid(boxes) & (sizes >= LARGEST_PART * reach) & (sizes < 3 * reach) & (gaps < reach)
        )
        for rival in boxes[rivals & ~_within(boxes.mean(axis=1), box)]:
            near &= gaps <= _gap(boxes, rival)
        return [self.objects[row] for row in np.flatnonzero(near)]

    def whole(self, seeds: Objects) -> Objects:
        """The seeds and the largest solid thing that they touch: the body, if they are a door or a wheel."""
        boxes, box, others = self._around(seeds)
        reach, sizes = _diagonal(box), _diagonal(boxes)
        fitting = others & (sizes > LARGEST_PART * reach) & (sizes < LARGEST_BODY * reach)
        fitting &= (_gap(boxes, box) < reach) & _solid(boxes)
        if not fitting.any():
            return seeds
        return self.shown(self.below([*seeds, self.objects[int(np.argmax(sizes * fitting))]]))

    def riders(self, known: Objects, to_vehicle: Matrix, box: Boxes, selected: Objects) -> Objects:
        """Surfaces, lamps, markers and selected things in or on the vehicle, given its box in its space."""
        boxes = _box(arrays.transformed(self.corners, to_vehicle))
        length, chosen = np.ptp(box[:, 1]), set(selected)
        wanted = self.surfaces | [obj in chosen or self._is_fitting(obj) for obj in self.objects]
        wanted[[self.rows[obj] for obj in known]] = False
        # What stands on the ground, or goes into it, is not carried.
        wanted &= (boxes[:, 0, 2] > 0.005 * length) | (~self.surfaces & (boxes[:, 0, 2] >= 0))
        wanted &= _within(boxes, box, 0.3 * length).all(axis=1)
        riding = wanted & _within(boxes.mean(axis=1), box, 0.04 * length)
        riding |= wanted & [obj in chosen and obj.type == "EMPTY" for obj in self.objects] & ~self.surfaces
        for _ in range(STACKED):
            grown = _box(np.concatenate([box, boxes[riding & self.surfaces].reshape(-1, 3)]))
            riding |= wanted & self.surfaces & (_gap(boxes, grown) < 0.01 * length)
        return [self.objects[row] for row in np.flatnonzero(riding)]

    def _is_fitting(self, obj: Any) -> bool:
        """A lamp, or an empty that only marks a spot."""
        if obj.type == "LIGHT":
            return obj.data.type != "SUN"
        return obj.type == "EMPTY" and obj not in self.family.children and not obj.hide_viewport

    def model(self, members: Objects) -> Objects:
        """The members, the helpers that shape them, all below those, and the parents that hold only them."""
        helpers = [helper for obj in members for helper in modifiers.helpers_of(obj)]
        # A target that is seen, such as a road that something is wrapped to, is no mere helper.
        seen = {obj for obj in self.shown(helpers) if obj.type == "MESH" and obj.display_type != "WIRE"}
        inside = self.below([*members, *(helper for helper in helpers if helper not in seen)])
        outside = {*self.shown(self.objects), *self.rigged} - set(inside)
        shared = {*outside, *(above for obj in outside for above in ancestors(obj))}
        parents = dict.fromkeys(above for obj in inside for above in ancestors(obj) if above not in shared)
        return self.below([*inside, *parents])
