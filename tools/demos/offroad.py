"""The Rock Crawler under the AI at sunset: moguls that cross its axles, a ledge, a bank and a dusty run."""

from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _country as country
from . import _scenery as scenery
from ._evening import add_effects, add_evening
from ._scenery import Array, rise

LAST_FRAME = 672
CRAWL, RUN = 2.2, 13  # m/s
TOP = -42  # the y at which the run begins
# The y that it has reached, with the camera's bearing, distance and height.
VIEWS = {-11.3: (12.0, 6.5, 0.9), -18: (150, 7, 1.6), -25.3: (280, 7.5, 0.9), -37: (290, 9, 1.0)}
VIEWS |= {-84: (325, 8.5, 0.9), -112: (385, 11, 3.5)}
SUN = 215  # degrees


def heights(x: Any, y: Any) -> Array:
    lane = rise(-y, 6, 9) * rise(y, -22, -19) * rise(-np.abs(x), -4, -2)
    moguls = 0.24 * lane * np.sin(np.pi * y / 2.9) * np.tanh(2 * x)
    ledge, bank = 0.4 * rise(-y, 26.8, 27.1), 3.2 * rise(-y, 33, 41)
    rough = 0.04 * np.sin(2.3 * x + y) * np.sin(1.9 * y) * rise(-y, 3, 6)
    return moguls + ledge + bank + rough + country.mountains(x, y, -25)


def build() -> bpy.types.Object:
    scene: Any = bpy.context.scene
    scene.frame_end, scene.skidpad.ground.surface = LAST_FRAME, "DIRT"
    lines = country.grid_lines(-10, 10, 0.25), country.grid_lines(-150, 4, 0.15)
    terrain, vertices = scenery.add_terrain(heights, *lines)
    root = api.add_vehicle("ROCK_CRAWLER")
    add_effects(root)
    dust = root.skidpad.effects.dust
    dust.min_slip_for_dust, dust.dust, dust.wind = 0, 2, (0.6, 0.3, 0)
    api.set_lights(root, "ACCESSORIES")

    y = np.arange(0, -146, -2.0)
    x = 4 * rise(-y, 50, 90) * np.sin((y + 50) / 19)
    ai = root.skidpad.ai
    ai.max_speed, ai.corner_speed, ai.pace, ai.low_range = CRAWL, RUN, 0.9, True
    api.put_on_start(root, country.add_route(np.c_[x, y, heights(x, y)]))
    api.add_speed(root, int(np.argmax(y <= TOP)), RUN)
    country.dress(terrain, vertices, heights, country.path_of(root, api.bake()))
    add_evening(SUN, 16)
    path = country.path_of(root, api.bake())  # the scenery is ground too, so the first bake is stale
    views = {1 + int(np.argmin(np.abs(path[:, 1] - y))): view for y, view in VIEWS.items()}
    scenery.add_chase_camera(path, heights, views)
    return root
