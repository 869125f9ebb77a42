"""The built-in car, driven by a few keys over hills: a launch, two bends, a jump and a handbrake turn."""

from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _scenery as scenery
from ._country import dress, grid_lines, key_intent, mountains, path_of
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
    return rolling * rise(np.hypot(x, y), 4, 30) + crest + mountains(x, y, -110)


def build() -> bpy.types.Object:
    scene: Any = bpy.context.scene
    scene.frame_end = LAST_FRAME
    terrain, vertices = scenery.add_terrain(heights, grid_lines(-50, 20), grid_lines(-230, 10))
    root = api.add_vehicle("ROAD_CAR")
    key_intent(root, KEYS)
    path = path_of(root, api.bake())
    dress(terrain, vertices, heights, path)
    scenery.add_daylight()
    top_of_jump = 1 + int(np.argmax(path[:, 2] - heights(path[:, 0], path[:, 1])))
    scenery.add_chase_camera(path, heights, dict(sorted((VIEWS | {top_of_jump: JUMP_VIEW}).items())))
    return root
