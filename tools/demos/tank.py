"""The tank, driven by keys: over ridges and a mound, then a pivot on the spot while its turret turns."""

import math
from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _country as country
from . import _scenery as scenery
from ._scenery import Array, rise

LAST_FRAME = 400
KEYS = {
    "throttle": ((1, 0), (12, 0.45), (200, 0.45), (210, 0), (250, 0), (260, 0.7)),
    "brake": ((205, 0), (215, 0.6), (245, 0.6), (250, 0)),
    "right_ratio": ((245, 1), (250, -1)),
}
# Frames, with the camera's bearing, distance and height.
VIEWS = {20: (35.0, 12.0, 2.2), 86: (88, 11.5, 0.9), 105: (130, 10, 1.2), 150: (60, 13, 1.0)}
VIEWS |= {290: (20, 13, 5.0), 380: (20, 12, 1.6)}


def heights(x: Any, y: Any) -> Array:
    ridges = sum(0.22 * np.exp(-(((y + at + 0.3 * x) / 0.55) ** 2)) for at in (9, 13.5, 17))
    mound = 1.3 * np.exp(-(((y + 27) / 3.2) ** 2))
    return (ridges + mound) * rise(-np.abs(x), -9, -4) + country.mountains(x, y, -25)


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = LAST_FRAME
    terrain, vertices = scenery.add_terrain(
        heights, country.grid_lines(-10, 10), country.grid_lines(-60, 5, 0.15)
    )
    root = api.add_vehicle("TANK")
    country.key_intent(root, KEYS)
    turret = bpy.data.objects[f"{root.name} Turret"]
    for frame, degrees in ((270, 0), (370, 50)):
        turret.rotation_euler.z = math.radians(degrees)
        turret.keyframe_insert("rotation_euler", index=2, frame=frame)
    path = country.path_of(root, api.bake())
    country.dress(terrain, vertices, heights, path, 4.5)
    scenery.add_daylight()
    scenery.add_chase_camera(path, heights, VIEWS)
    return root
