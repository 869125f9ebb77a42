"""The sport bike under the AI: a launch, a string of bends, and a jump."""

from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _country as country
from . import _scenery as scenery
from ._scenery import Array, rise

LAST_FRAME = 440
RAMP_Y = -185.0


def heights(x: Any, y: Any) -> Array:
    return 0.9 * np.exp(-(((y - RAMP_Y) / 4.5) ** 2)) + country.mountains(x, y, -120)


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = LAST_FRAME
    terrain, vertices = scenery.add_terrain(heights, country.grid_lines(-20, 20), country.grid_lines(-290, 5))
    root = api.add_vehicle("SPORT_BIKE")
    ai, y = root.skidpad.ai, np.linspace(0, -290, 146)
    ai.pace, ai.max_speed, ai.corner_speed, ai.slow_for_crests = 0.8, 20, 12, False
    x = 7 * np.sin(y / 13) * rise(-y, 10, 50) * rise(y, -160, -120)
    path = country.path_of(root, api.drive_along_curve(root, country.add_route(np.c_[x, y, heights(x, y)])))
    country.dress(terrain, vertices, heights, path)
    scenery.add_daylight()

    def frame_at(y: float) -> int:
        return 1 + int(np.argmin(np.abs(path[:, 1] - y)))

    top_of_jump = 1 + int(np.argmax(path[:, 2] - heights(path[:, 0], path[:, 1])))
    views = {14: (50.0, 3.8, 0.9), frame_at(-61): (15, 4.2, 0.7), frame_at(-102): (-170, 4.2, 1.0)}
    views |= {
        frame_at(-135): (-120, 4.2, 1.4),
        top_of_jump: (-80, 5.5, 0.2),
        top_of_jump + 40: (-35, 4.2, 1.0),
    }
    scenery.add_chase_camera(path, heights, views)
    return root
