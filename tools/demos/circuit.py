"""Five built-in cars lap a generated circuit under the AI, with no keys at all."""

from typing import Any

import bpy
import numpy as np

from skidpad import api
from skidpad.sim.polylines import curvatures, smoothed

from . import _scenery as scenery
from ._scenery import Array

SEED = 3
# From the front of the grid, with metres to the right of the road's middle.
GRID = (("DRIFT_CAR", -2.2), ("ROAD_CAR", 2.2), ("BUGGY", -2.2), ("PICKUP", 2.2), ("KART", -2.2))
FOLLOWED = 1
LEVEL = -0.15  # m; the grass beside the road


def _add_cars(track: bpy.types.Object) -> list[bpy.types.Object]:
    cars = [api.add_vehicle(kind) for kind, _ in GRID]
    for car, (_, lane) in zip(cars, GRID, strict=True):
        ai = car.skidpad.ai
        ai.pace, ai.lane_offset, ai.max_speed, ai.corner_speed = 0.7, lane, 22, 12
        ai.avoid_obstacles, ai.detect_distance, ai.stop_distance = True, 30, 1.5
    api.put_on_start(cars, track)
    return cars


def _handicap(cars: list[bpy.types.Object]) -> None:
    """Gives each car the pace that keeps it with the others."""
    bpy.context.scene.frame_end = 900
    for _ in range(6):
        driven = api.bake().driven
        middle = np.median(list(driven.values()))
        for car in cars:
            car.skidpad.ai.pace = min(car.skidpad.ai.pace + 2.5 * (middle / driven[car] - 1), 0.92)


def _distance_to(road: Array, x: Any, y: Any) -> Array:
    nearest = np.full(np.shape(x), np.inf)
    for point in road:
        nearest = np.minimum(nearest, np.hypot(x - point[0], y - point[1]))
    return nearest


def dress(road: Array) -> scenery.Heights:
    """Level grass by the road, and wooded hills beyond it. None of it is in the cars' way."""

    def heights(x: Any, y: Any) -> Array:
        away = _distance_to(road, x, y)
        hills = 1.3 + np.sin(x / 71) * np.cos(y / 93)
        return LEVEL + hills * (5 * scenery.rise(away, 24, 90) + 50 * scenery.rise(away, 110, 520))

    lines = [np.arange(-900, 901, 9.0) + middle for middle in road[:, :2].mean(axis=0)]
    terrain, vertices = scenery.add_terrain(heights, *lines)
    scenery.paint(terrain.data, scenery.grass(vertices[:, 0] / 3, vertices[:, 1] / 3))
    random = np.random.default_rng(SEED)
    x, y = (road[random.integers(len(road), size=2600), :2] + random.normal(0, 55, (2600, 2))).T
    wooded = (_distance_to(road, x, y) > 21) & (np.sin(x / 37) * np.sin(y / 29) > -0.35)
    scenery.scatter(scenery.firs(), np.stack([x, y, heights(x, y)], axis=1)[wooded], random)
    return heights


def _views(path: Array) -> dict[int, tuple[float, float, float]]:
    """The grid, the first straight, and the apexes of four bends."""
    bend = smoothed(curvatures(path[96:], closed=False), 6, closed=False)
    sharp, apexes = np.abs(bend), []
    sharp[:40] = sharp[-12:] = 0
    for _ in range(4):
        apexes.append(int(sharp.argmax()))
        sharp[max(apexes[-1] - 110, 0) : apexes[-1] + 110] = 0
    views = {12: (14.0, 15.0, 3.0), 84: (176.0, 35.0, 4.5)}
    styles = ((-4, 14, 2.6), (160, 19, 5.0), (10, 26, 15.0), (-2, 13, 2.4))
    for apex, (bearing, distance, height) in zip(sorted(apexes), styles, strict=True):
        views[97 + apex] = (bearing * np.sign(bend[apex]), distance, height)  # from the inside of the bend
    return views


def build() -> bpy.types.Object:
    track = api.add_track("CIRCUIT", seed=SEED)
    cars = _add_cars(track)
    _handicap(cars)
    baked = api.fit_range_to_drive()
    path = baked.recording.position[:-1, baked.roots.index(cars[FOLLOWED])]
    heights = dress(api.track_path(track, 6).points)
    scenery.add_daylight()
    scenery.add_chase_camera(path, heights, _views(path))
    api.bake()  # the scenery is ground too, so the first bake is stale
    return cars[FOLLOWED]
