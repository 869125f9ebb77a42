"""Finds a clear spot for a new vehicle near a point, on the ground where there is some.

Lengths here are in metres. Objects too small to stand on are kept clear of by their bounds, and the
rest are felt with rays.
"""

import itertools
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Vector
from numpy.typing import NDArray

from .vehicles import root_of, settings_of

MARGIN = 0.4  # around the vehicle
RUN_UP = 30.0  # ahead of it, kept free of small objects and other vehicles
STEP = 0.25  # a bump this high is still ground
REACH = 1000.0  # how far below the point the ground may lie
STEEPEST = 0.7  # upward part of the normal of the steepest ground
TRIES = 40
SOLID = {"MESH", "CURVE", "SURFACE", "FONT", "META"}

Array = NDArray[np.float64]


def extent(root: bpy.types.Object) -> Array:
    """The lowest and highest corner of a vehicle's body and wheels, in its own space."""
    stored = settings_of(root)
    boxes = [(stored.body.box_centre, np.array(stored.body.box_size) / 2)]
    boxes += [(w.hub.location, np.array((w.width / 2, w.radius, w.radius))) for w in stored.wheels if w.hub]
    corners = np.array([np.array(centre) + side * half for centre, half in boxes for side in (-1, 1)])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def _bounds(corners: Any, matrix: Matrix) -> Array:
    transform = np.array(matrix, dtype=np.float64)
    points = np.array(corners) @ transform[:3, :3].T + transform[:3, 3]
    return np.array([points.min(axis=0), points.max(axis=0)])


class _Surroundings:
    def __init__(self, root: bpy.types.Object, scene: bpy.types.Scene, depsgraph: Any) -> None:
        self.scene, self.depsgraph = scene, depsgraph
        self.metres = scene.unit_settings.scale_length
        self.box = extent(root)
        self.ground: set[bpy.types.Object] = set()
        width, length, _ = self.box[1] - self.box[0]
        obstacles = []
        for instance in depsgraph.object_instances:
            obj = instance.object.original
            owner = root_of(instance.parent.original if instance.is_instance else obj)
            if owner == obj != root:
                lane = extent(obj)
                lane[0, 1] -= RUN_UP
                obstacles.append(_bounds(list(itertools.product(*lane.T)), obj.matrix_world) * self.metres)
            elif owner is None and obj.type in SOLID and not obj.hide_render:
                bounds = _bounds(instance.object.bound_box, instance.matrix_world) * self.metres
                size = bounds[1] - bounds[0]
                if size[:2].min() >= width and size[:2].max() >= length:
                    self.ground.add(obj)
                elif size[2] > STEP / 2:
                    obstacles.append(bounds)
        self.obstacles = np.reshape(obstacles, (-1, 2, 3))

    def hit(self, origin: Vector, direction: Vector, distance: float) -> Vector | None:
        end = origin + direction * distance
        while self.ground and (left := (end - origin).dot(direction)) > 0:
            found, point, _, _, obj, _ = self.scene.ray_cast(
                self.depsgraph, origin / self.metres, direction, distance=left / self.metres
            )
            if not found:
                break
            if obj.original in self.ground:
                return point * self.metres
            origin = point * self.metres + direction * 0.02
        return None

    def pose(self, point: Vector) -> tuple[Matrix, int]:
        """The pose at this point, and how many of the footprint's corners have ground beneath them."""
        plan = [Vector((x, y, 0)) for x in self.box[:, 0] for y in self.box[:, 1]]
        above, down = Vector((0, 0, max(self.box[1, 2], 2.0))), Vector((0, 0, -1))
        hits = [self.hit(point + corner + above, down, REACH) for corner in plan]
        found = np.array([hit - point for hit in hits if hit is not None]).reshape(-1, 3)
        if len(found) < 4:
            return Matrix.Translation(point + Vector((0, 0, max(found[:, 2], default=0)))), len(found)
        slope = np.linalg.lstsq(np.c_[found[:, :2], np.ones(4)], found[:, 2], rcond=None)[0]
        # The highest ground under the body and the wheels, so that none of them starts inside it.
        grid = itertools.product(np.linspace(*self.box[:, 0], 3), np.linspace(*self.box[:, 1], 7))
        felt = [self.hit(point + Vector((x, y, 0)) + above, down, REACH) for x, y in grid]
        under = np.array([hit - point for hit in felt if hit is not None])
        height = (under[:, 2] - under[:, :2] @ slope[:2]).max()
        up = Vector((-slope[0], -slope[1], 1)).normalized()
        back = Vector((0, 1, slope[1])).normalized()
        pose = Matrix((back.cross(up), back, up)).transposed().to_4x4()
        pose.translation = point + Vector((0, 0, height))
        return pose, 4 if up.z > STEEPEST and height - slope[2] < STEP else 1

    def is_clear(self, pose: Matrix, run_up: float) -> bool:
        low, high = self.box + np.array([(-MARGIN, -run_up, STEP / 2), (MARGIN, MARGIN, 0)])
        lane = _bounds(list(itertools.product(*zip(low, high, strict=True))), pose)
        if ((self.obstacles[:, 0] < lane[1]) & (self.obstacles[:, 1] > lane[0])).all(axis=1).any():
            return False
        # Walls are felt for one length ahead: farther off, rising ground would pass for one.
        ahead = max(low[1], self.box[0, 1] - (self.box[1, 1] - self.box[0, 1]))
        plan = itertools.product((low[0], high[0]), (ahead, high[1]))
        corners = [pose @ Vector((x, y, max(0.6 * high[2], 2 * STEP))) for x, y in plan]
        return not any(
            self.hit(start, (end - start).normalized(), (end - start).length)
            for start, end in itertools.combinations(corners, 2)
        )


def place(root: bpy.types.Object, point: Vector, scene: bpy.types.Scene, depsgraph: Any) -> None:
    """Stands the vehicle at the nearest clear spot beside or behind `point`, which is in Blender units."""
    around = _Surroundings(root, scene, depsgraph)
    width, length, _ = around.box[1] - around.box[0] + 2 * MARGIN
    beside = [Vector((side * step * width / 2, 0, 0)) for step in range(TRIES) for side in (1, -1)][1:]
    behind = [Vector((x, step * length, 0)) for step in range(1, TRIES) for x in (0, width / 2, -width / 2)]
    start = point * around.metres
    chosen, footing = around.pose(start)
    best = (False, False)
    for offset in beside + behind:
        pose, corners = around.pose(start + offset)
        if corners in (0, 4) and around.is_clear(pose, MARGIN):
            # Staying on the ground counts for more than a free run.
            merit = (corners == 4 or footing == 0, around.is_clear(pose, RUN_UP))
            if merit > best:
                chosen, best = pose, merit
            if all(merit):
                break
    root.location = chosen.translation / around.metres
    root.rotation_euler = chosen.to_euler()
