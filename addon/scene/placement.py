"""Finds a clear spot for a new vehicle near a point, on the ground where there is some.

Lengths here are in metres. Other vehicles and things too small to drive on are avoided by their bounds,
and the rest by their triangles. The simulator's own index is not used, because it has to be compiled.
"""

import itertools
from contextlib import suppress
from functools import cache
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from mathutils.bvhtree import BVHTree
from numpy.typing import NDArray

from ..sim import SkidpadError
from . import tracks
from .arrays import transformed
from .ground.survey import survey
from .vehicles import roots_in, settings_of

MARGIN = 0.4  # around the vehicle
RUN_UP = 30.0  # ahead of it, kept free of small things and other vehicles
STEP = 0.25  # a bump this high is still ground, as is one no higher than the hubs
NEARBY = 1.0  # widths that it moves for the sake of smoother ground ahead
STEEPEST = 0.7  # upward part of the normal of the steepest ground
TRIES = 40  # spots in each direction
ROAD_SAMPLES = 2.0  # between the points at which a track's direction is read
UP = Vector((0, 0, 1))
BOX_FACES = ((0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5))

Array = NDArray[np.float64]


def extent(root: bpy.types.Object) -> Array:
    """The lowest and highest corner of a vehicle's body and wheels, in its own space."""
    stored = settings_of(root)
    boxes = [(stored.body.box_centre, np.array(stored.body.box_size) / 2)]
    boxes += [(w.hub.location, np.array((w.width / 2, w.radius, w.radius))) for w in stored.wheels if w.hub]
    corners = np.array([np.array(centre) + side * half for centre, half in boxes for side in (-1, 1)])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def bounds_under(box: Array, matrices: Any) -> Array:
    """(n, 2, 3): the lowest and highest corner of a box under each matrix."""
    matrices = np.array(matrices, dtype=np.float64).reshape(-1, 4, 4)
    centre = matrices[:, :3, :3] @ box.mean(axis=0) + matrices[:, :3, 3]
    half = np.abs(matrices[:, :3, :3]) @ (box[1] - box[0]) / 2
    return np.stack([centre - half, centre + half], axis=1)


def tree_of(corners: Array) -> BVHTree:
    """Of triangles, given as (n, 3, 3)."""
    points = corners.reshape(-1, 3)
    return BVHTree.FromPolygons(points.tolist(), np.arange(len(points)).reshape(-1, 3).tolist())


def tree_of_box(corners: Array) -> BVHTree:
    return BVHTree.FromPolygons(corners.tolist(), BOX_FACES)


def _overlapping(boxes: Array, box: Array) -> NDArray[np.bool_]:
    return ((boxes[:, 0] < box[1]) & (boxes[:, 1] > box[0])).all(axis=1)


class _Surroundings:
    """Everything is measured from `origin`, so that 32-bit rays stay exact far from the world's.

    The axes are turned by `turn`, so that the vehicle faces -Y.
    """

    def __init__(self, root: bpy.types.Object, context: Any, origin: Vector, turn: Matrix) -> None:
        metres = context.scene.unit_settings.scale_length
        shift = np.array(turn, dtype=np.float64).T @ np.array(Matrix.Translation((-origin)[:]))
        self.box = extent(root)
        self.bump = max(STEP, *(wheel.radius for wheel in settings_of(root).wheels))
        width, length, _ = self.box[1] - self.box[0]
        obstacles, grounds = [np.empty((0, 2, 3))], [np.empty((0, 2, 3))]
        for other in set(roots_in(context.scene)) - {root}:
            lane = extent(other) - [(0, RUN_UP, 0), (0, 0, 0)]
            obstacles.append(
                bounds_under(lane, shift @ np.array(Matrix.Scale(metres, 4) @ other.matrix_world))
            )
        self.pieces: list[tuple[Any, Array]] = []
        for patch in survey(context).patches:
            matrices = shift @ patch.matrices
            bounds = bounds_under(patch.shape.bounds, matrices)
            size = bounds[:, 1] - bounds[:, 0]
            roomy = (size[:, :2].min(axis=1) >= width) & (size[:, :2].max(axis=1) >= 2 * length)
            is_ground = roomy | (size[:, 2] < STEP / 2)
            obstacles.append(bounds[~is_ground])
            grounds.append(bounds[is_ground])
            self.pieces += [(patch.shape, matrix) for matrix in matrices[is_ground]]
        self.obstacles, self.grounds = np.concatenate(obstacles), np.concatenate(grounds)
        self.triangles = cache(self._triangles)

    def _triangles(self, piece: int) -> tuple[Array, Any, list[Any]]:
        """A piece's vertices and triangles, and each triangle's least and greatest x and y."""
        shape, matrix = self.pieces[piece]
        points = transformed(shape.vertices, matrix)
        corners = [points[:, axis].astype(np.float32)[shape.triangles.T] for axis in (0, 1)]
        return (
            points,
            shape.triangles,
            [(np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)) for a, b, c in corners],
        )

    def ground_around(self, point: Vector) -> BVHTree:
        length = self.box[1, 1] - self.box[0, 1]
        area = self.box + np.array(point) + [(-1, -1 - length, -np.inf), (1, 1, np.inf)]
        found = [np.empty((0, 3, 3))]
        for piece in np.flatnonzero(_overlapping(self.grounds, area)):
            points, triangles, (x, y) = self.triangles(piece)
            near = (x[0] < area[1, 0]) & (x[1] > area[0, 0]) & (y[0] < area[1, 1]) & (y[1] > area[0, 1])
            found.append(points[triangles[near]])
        return tree_of(np.concatenate(found))

    def stand(self, point: Vector, ground: BVHTree) -> tuple[Matrix, float]:
        """The pose at this point, and the share of the footprint that has even ground beneath it."""
        low, high = self.box
        grid = list(itertools.product(np.linspace(low[0], high[0], 5), np.linspace(low[1], high[1], 11)))
        starts = [point + Vector((x, y, max(self.box[1, 2], 2.0))) for x, y in grid]
        # With nothing below, the point may lie under a hill.
        hits = [ground.ray_cast(start, -UP)[0] or ground.ray_cast(start, UP)[0] for start in starts]
        under = np.array([hit - point for hit in hits if hit is not None]).reshape(-1, 3)
        if len(under) < len(grid):
            return Matrix.Translation((point.x, point.y, max(under[:, 2], default=0))), len(under) / len(grid)
        slope = np.linalg.lstsq(np.c_[under[:, :2], np.ones(len(under))], under[:, 2], rcond=None)[0]
        # On the highest ground under the body and the wheels, so that none of them starts inside it.
        height = (under[:, 2] - under[:, :2] @ slope[:2]).max()
        up: Any = Vector((-slope[0], -slope[1], 1)).normalized()
        back: Any = Vector((0, 1, slope[1])).normalized()
        pose = Matrix((back.cross(up), back, up)).transposed().to_4x4()
        pose.translation = point + UP * height
        return pose, 1.0 if up.z > STEEPEST and height - slope[2] < self.bump else 0.5

    def room(self, pose: Matrix, ground: BVHTree) -> int:
        """0 if it does not fit, 1 if it does, 2 with no obstacle ahead, and 3 with no steep ground either."""
        box = self.box + np.array([(-MARGIN, -MARGIN, STEP), (MARGIN, MARGIN, STEP)])
        length = box[1, 1] - box[0, 1]

        def is_free(run_up: float, felt: float) -> bool:
            lane = box - [(0, run_up, STEP / 2), (0, 0, 0)]
            corners = np.array(list(itertools.product(*box.T)))
            # The ground ahead may rise by one in ten.
            corners[corners[:, 1] == box[0, 1]] += (0, -felt, felt / 10)
            solid = tree_of_box(transformed(corners, pose))
            return not (
                _overlapping(self.obstacles, bounds_under(lane, pose)[0]).any() or ground.overlap(solid)
            )

        return 0 if not is_free(0, 0) else 1 if not is_free(RUN_UP, 0) else 2 + is_free(RUN_UP, length)


def _road_heading(point: Vector, scene: Any) -> float:
    """The turn about Z from -Y to the direction of the track whose road is at this point; 0 off the road."""
    nearest, heading = np.inf, 0.0
    for track in filter(tracks.is_track, scene.objects):
        with suppress(SkidpadError):  # a broken track has its own message, in its panel
            line = tracks.read_centreline(track, scene, ROAD_SAMPLES)
            offsets = line.points - point
            over = np.linalg.norm(offsets[:, :2], axis=1) < np.hypot(line.widths, ROAD_SAMPLES) / 2
            gaps = np.where(over, np.linalg.norm(offsets, axis=1), np.inf)
            if gaps.min() < nearest:
                nearest, index = gaps.min(), min(int(gaps.argmin()), len(gaps) - 2)
                x, y, _ = line.points[index + 1] - line.points[index]
                heading = float(np.arctan2(x, -y))
    return heading


def place(root: bpy.types.Object, point: Vector, context: Any) -> None:
    """Stands the vehicle at the nearest clear spot beside or behind `point`, which is in Blender units."""
    metres = context.scene.unit_settings.scale_length
    root.location = point  # the survey tells a sky dome from ground by where vehicles are
    turn = Matrix.Rotation(_road_heading(point * metres, context.scene), 4, "Z")
    around = _Surroundings(root, context, point * metres, turn)
    width, length, _ = around.box[1] - around.box[0] + 2 * MARGIN
    beside = [(side * step * width / 2, 0) for step in range(TRIES) for side in (1, -1)][1:]
    behind = [(x, step * length) for step in range(1, TRIES) for x in (0, width / 2, -width / 2)]
    ground = around.ground_around(Vector())
    chosen, footing = around.stand(Vector(), ground)
    best = (False, 0)
    for x, y in beside + behind:
        far = np.hypot(x, y) > NEARBY * width
        if best >= (True, 2 if far else 3):
            break
        ground = around.ground_around(Vector((x, y, 0))) if x or y else ground
        pose, support = around.stand(Vector((x, y, 0)), ground)
        if support in (0, 1) and (room := around.room(pose, ground)):
            # Staying on the ground counts for more than a free run.
            merit = (support == 1 or footing == 0, room)
            if merit > best:
                chosen, best = pose, merit
    chosen = turn @ chosen
    root.location = point + chosen.translation / metres
    root.rotation_euler = chosen.to_euler()
