"""Two drift cars, told to slide through an S-bend at sunset, with lights, tyre smoke and skid marks."""

import math
from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _country as country
from . import _scenery as scenery
from ._evening import add_effects, add_evening
from ._scenery import Array

LAST_FRAME = 432
STRETCHES = ((60, 0), (90, 1 / 26), (14, 0), (76, -1 / 26), (90, 0))  # m, and the curvature to the left
SPEED = 16  # m/s
STEP = 2  # m between the points of the track
BENDS = ((60, 150), (164, 240))  # m along it
# Paint, and metres along the track at the start.
CARS = (((0.9, 0.14, 0.004), 26), ((0.008, 0.14, 0.6), 10))
# Metres along the track, with the camera's bearing, distance and height.
VIEWS = {80: (170, 11, 2.4), 116: (5, 9, 1.3), 138: (50, 17, 10)}
VIEWS |= {196: (-24, 9, 0.9), 216: (-75, 9, 1.6), 230: (-20, 20, 13)}
LEVEL = -0.1  # m; the grass beside the road
SUN = 75  # degrees


def _centreline() -> Array:
    bend = np.concatenate([np.full(length // STEP, curvature) for length, curvature in STRETCHES])
    heading = np.cumsum(bend) * STEP
    return STEP * np.cumsum(np.stack([np.sin(heading), -np.cos(heading), 0 * heading], axis=1), axis=0)


def _add_cars(track: bpy.types.Object, line: Array) -> list[bpy.types.Object]:
    cars = [api.add_vehicle("DRIFT_CAR") for _ in CARS]
    api.put_on_start(cars, track)
    for car, (paint, along) in zip(cars, CARS, strict=True):
        stored = car.skidpad
        car.location.xy, stored.start_speed, stored.style.paint_colour = (0, -along), SPEED, paint
        stored.controller.differential, stored.ai.racing_line = "LOCKED", 0  # both rear tyres smoke
        stored.ai.pace, stored.ai.max_speed, stored.ai.corner_speed = 0.8, SPEED, SPEED
        for start, end in BENDS:
            api.add_drift(car, tuple(line[start // STEP]), tuple(line[end // STEP]), math.radians(35))
    return cars


def _dress(line: Array) -> scenery.Heights:
    def distance(x: Any, y: Any) -> Array:
        return np.hypot(x[..., None] - line[:, 0], y[..., None] - line[:, 1]).min(axis=-1)

    def heights(x: Any, y: Any) -> Array:
        return LEVEL + 30 * scenery.rise(distance(x, y), 120, 600) * (1.3 + np.sin(x / 71) * np.cos(y / 93))

    lines = [np.arange(-800, 801, 12.0) + middle for middle in line[:, :2].mean(axis=0)]
    terrain, vertices = scenery.add_terrain(heights, *lines)
    scenery.paint(terrain.data, 0.7 * scenery.grass(vertices[:, 0] / 3, vertices[:, 1] / 3))
    random = np.random.default_rng(5)
    x, y = (line[random.integers(len(line), size=1400), :2] + random.normal(0, 85, (1400, 2))).T
    wooded = (distance(x, y) > 48) & (np.sin(x / 37) * np.sin(y / 29) > -0.2)
    scenery.scatter(scenery.firs(), np.stack([x, y, heights(x, y)], axis=1)[wooded], random)
    return heights


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = LAST_FRAME
    line = _centreline()
    track = country.add_route(line)
    api.make_track(track, width=14, markings="CIRCUIT", verge_width=6)
    # Old, pale tarmac shows the marks.
    tint = next(node for node in bpy.data.materials["Track Tarmac"].node_tree.nodes if node.type == "MIX")
    tint.inputs[6].default_value = (0.1, 0.1, 0.108, 1)
    cars, heights = _add_cars(track, line), _dress(line)
    for car in cars:
        add_effects(car)
        car.skidpad.effects.dust.smoke = 1.4
    add_evening(SUN)
    path = country.path_of(cars[0], api.bake())
    nearest = {along: np.linalg.norm(path - line[along // STEP], axis=1).argmin() for along in VIEWS}
    scenery.add_chase_camera(path, heights, {1 + int(nearest[along]): view for along, view in VIEWS.items()})
    return cars[0]
