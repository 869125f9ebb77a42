"""Open country for the demos, with a dirt track wherever the vehicle went."""

from typing import Any

import bpy
import numpy as np

from . import _scenery as scenery
from ._scenery import Array, Heights, rise


def key_intent(root: Any, keys: dict[str, Any]) -> None:
    """`keys` holds frames and values for each field."""
    for name, values in keys.items():
        for frame, value in values:
            setattr(root.skidpad.intent, name, value)
            root.skidpad.intent.keyframe_insert(name, frame=frame)


def path_of(root: Any, baked: Any) -> Array:
    """Where the vehicle is at each frame of the scene."""
    frames = np.arange(1, bpy.context.scene.frame_end + 1)
    return baked.recording.position[np.isin(baked.frames, frames), baked.roots.index(root)]


def add_route(points: Array) -> Any:
    """A curve for the AI to drive along."""
    curve = bpy.data.curves.new("Route", "CURVE")
    curve.dimensions, spline = "3D", curve.splines.new("POLY")
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.c_[points, np.ones(len(points))].ravel())
    return scenery.add_object("Route", curve)


def mountains(x: Any, y: Any, middle: float) -> Array:
    """Heights that rise well away from a drive along -Y, whose middle is at y = `middle`."""
    return 45 * rise(np.hypot(x, (y - middle) / 1.7), 90, 420) * (1.3 + np.sin(x / 61) * np.cos(y / 83))


def grid_lines(low: float, high: float, step: float = 0.5) -> Array:
    """A `step` apart from `low` to `high`, then ever wider out to the horizon."""
    beyond = np.cumsum(0.5 * 1.1 ** np.arange(1, 50))
    return np.concatenate([low - beyond[::-1], np.arange(low, high + 0.1, step), high + beyond])


def _distance_to(path: Array, points: Array) -> Array:
    """In plan, to the nearest point of a path that runs on straight behind its start."""
    path = np.vstack([path[0] + (0, 60, 0), path[::4]])[:, :2]
    nearest = np.full(len(points), np.inf)
    for start, step in zip(path, np.diff(path, axis=0), strict=False):
        offset = points[:, :2] - start
        along = np.clip(offset @ step / max(step @ step, 1e-9), 0, 1)
        nearest = np.minimum(nearest, np.hypot(*(offset - along[:, None] * step).T))
    return nearest


def dress(terrain: Any, vertices: Array, heights: Heights, path: Array, half_width: float = 3.0) -> None:
    """Paints a dirt track along the path, and plants the rest."""
    random = np.random.default_rng(7)
    x, y, _ = vertices.T
    away = _distance_to(path, vertices) + random.normal(0, 0.2, len(x))
    verge = rise(away, half_width - 0.6, half_width + 0.6)[:, None]
    scenery.paint(terrain.data, verge * scenery.grass(x, y) + (1 - verge) * np.array((0.36, 0.25, 0.15)))

    def spots(count: int, spread: tuple[float, float], clearance: float) -> Array:
        x, y = random.normal((0, path[:, 1].mean()), spread, (count, 2)).T
        points = np.stack([x, y, heights(x, y)], axis=1)
        return points[_distance_to(path, points) > clearance]

    scenery.scatter(scenery.firs(), spots(900, (70, 130), 4 * half_width + 1), random)
    boulders = [scenery.boulder(random) for _ in range(4)]
    scenery.scatter(boulders, spots(250, (22, 85), half_width + 1.5), random)
