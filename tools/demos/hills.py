"""The built-in car, driven by a few keys over hills: a launch, two bends, a jump and a handbrake turn."""

from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _scenery as scenery
from ._scenery import Array, rise

LAST_FRAME = 336
# Frames and values.
KEYS = {
    "throttle": ((1, 0), (12, 0.9), (70, 0.9), (85, 0.45), (150, 0.5), (165, 0.8), (215, 0.8), (235, 0)),
    "steer": ((55, 0), (75, 0.2), (92, 0.2), (112, -0.2), (132, -0.2), (150, 0), (250, 0), (265, 0.7)),
    "brake": ((280, 0), (290, 1)),
    "handbrake": ((1, False), (262, True), (284, False)),
}
# Frames, with the camera's bearing, distance and height.
VIEWS = {
    24: (35, 7, 1.0),
    90: (-25, 7.5, 1.1),
    130: (-150, 9, 3.2),
    280: (-330, 9, 2.4),
    330: (-330, 7.5, 1.3),
}
JUMP_VIEW = (-300, 9.5, -0.2)
CREST_Y = -125.0


def heights(x: Any, y: Any) -> Array:
    rolling = 2.2 * np.sin(x / 19 + 0.8) * np.sin(y / 23) + 0.09 * np.sin(x / 2.1) * np.sin(y / 1.7)
    crest = 1.35 * np.exp(-(((y - CREST_Y) / 7.0) ** 2))
    mountains = 45 * rise(np.hypot(x, (y + 110) / 1.7), 90, 420) * (1.3 + np.sin(x / 61) * np.cos(y / 83))
    return rolling * rise(np.hypot(x, y), 4, 30) + crest + mountains


def _grid_lines(low: float, high: float) -> Array:
    """Half a metre apart from `low` to `high`, then ever wider out to the horizon."""
    beyond = np.cumsum(0.5 * 1.1 ** np.arange(1, 50))
    return np.concatenate([low - beyond[::-1], np.arange(low, high + 0.1, 0.5), high + beyond])


def _distance_to(path: Array, points: Array) -> Array:
    """In plan, to the nearest point of a path that runs on straight behind its start."""
    path = np.vstack([path[0] + (0, 60, 0), path[::4]])[:, :2]
    nearest = np.full(len(points), np.inf)
    for start, step in zip(path, np.diff(path, axis=0), strict=False):
        offset = points[:, :2] - start
        along = np.clip(offset @ step / max(step @ step, 1e-9), 0, 1)
        nearest = np.minimum(nearest, np.hypot(*(offset - along[:, None] * step).T))
    return nearest


def _dress(terrain: Any, vertices: Array, path: Array) -> None:
    """Paints a dirt track where the car went, and plants the rest."""
    random = np.random.default_rng(7)
    x, y, _ = vertices.T
    grass = scenery.grass(x, y)
    verge = rise(_distance_to(path, vertices) + random.normal(0, 0.2, len(x)), 2.4, 3.6)[:, None]
    scenery.paint(terrain.data, verge * grass + (1 - verge) * np.array((0.36, 0.25, 0.15)))

    def spots(count: int, spread: tuple[float, float], clearance: float) -> Array:
        x, y = random.normal((0, -110), spread, (count, 2)).T
        points = np.stack([x, y, heights(x, y)], axis=1)
        return points[_distance_to(path, points) > clearance]

    scenery.scatter(scenery.firs(), spots(900, (70, 130), 13), random)
    scenery.scatter([scenery.boulder(random) for _ in range(4)], spots(250, (22, 85), 4.5), random)


def build() -> bpy.types.Object:
    scene: Any = bpy.context.scene
    scene.frame_end = LAST_FRAME
    terrain, vertices = scenery.add_terrain(heights, _grid_lines(-50, 20), _grid_lines(-230, 10))
    root = api.add_vehicle("ROAD_CAR")
    intent = root.skidpad.intent
    for name, keys in KEYS.items():
        for frame, value in keys:
            setattr(intent, name, value)
            intent.keyframe_insert(name, frame=frame)
    baked = api.bake()
    path = baked.recording.position[np.isin(baked.frames, np.arange(1, LAST_FRAME + 1)), 0]
    _dress(terrain, vertices, path)
    scenery.add_daylight()
    top_of_jump = 1 + int(np.argmax(path[:, 2] - heights(path[:, 0], path[:, 1])))
    scenery.add_chase_camera(path, heights, dict(sorted((VIEWS | {top_of_jump: JUMP_VIEW}).items())))
    return root
