"""The Rock Crawler, in low range under the AI: moguls that cross its axles, a ledge and a steep bank."""

from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _country as country
from . import _scenery as scenery
from ._scenery import Array, rise

LAST_FRAME = 540
# The y that it has reached, with the camera's bearing, distance and height.
VIEWS = {-2: (35, 7, 1.3), -11.3: (4, 6.5, 0.9), -17: (150, 7, 1.2), -25.3: (270, 7.5, 0.9)}
VIEWS |= {-37: (290, 9, 1.0), -45: (380, 8, 1.6)}


def heights(x: Any, y: Any) -> Array:
    lane = rise(-y, 6, 9) * rise(y, -22, -19) * rise(-np.abs(x), -4, -2)
    moguls = 0.24 * lane * np.sin(np.pi * y / 2.9) * np.tanh(2 * x)
    ledge, bank = 0.4 * rise(-y, 26.8, 27.1), 3.2 * rise(-y, 33, 41)
    rough = 0.04 * np.sin(2.3 * x + y) * np.sin(1.9 * y) * rise(-y, 3, 6)
    return moguls + ledge + bank + rough + country.mountains(x, y, -25)


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = LAST_FRAME
    lines = country.grid_lines(-8, 8, 0.2), country.grid_lines(-60, 4, 0.15)
    terrain, vertices = scenery.add_terrain(heights, *lines)
    root = api.add_vehicle("ROCK_CRAWLER")
    ai, along = root.skidpad.ai, np.linspace(0, -56, 29)
    ai.max_speed, ai.low_range, ai.acceleration = 2.2, True, 1
    route = country.add_route(np.c_[0 * along, along, heights(0 * along, along)])
    path = country.path_of(root, api.drive_along_curve(root, route))
    country.dress(terrain, vertices, heights, path)
    scenery.add_daylight()
    views = {1 + int(np.argmin(np.abs(path[:, 1] - y))): view for y, view in VIEWS.items()}
    scenery.add_chase_camera(path, heights, views)
    return root
