"""A semi, and a pickup with a box trailer, wind through tight bends under the AI."""

from typing import Any

import bpy
import numpy as np

from skidpad import api

from . import _country as country
from . import _scenery as scenery
from ._scenery import Array, rise

LAST_FRAME = 480
# Frames, with the camera's bearing, distance and height.
VIEWS = {12: (40.0, 19.0, 2.5), 130: (100, 21, 4.0), 210: (10, 24, 24.0), 290: (60, 22, 5.0)}
VIEWS |= {380: (150, 27, 6.0), 470: (-25, 21, 2.5)}


def heights(x: Any, y: Any) -> Array:
    return country.mountains(x, y, -60)


def build() -> bpy.types.Object:
    bpy.context.scene.frame_end = LAST_FRAME
    terrain, vertices = scenery.add_terrain(
        heights, country.grid_lines(-25, 25), country.grid_lines(-160, 45)
    )
    y = np.linspace(40, -160, 101)
    route = country.add_route(np.c_[8 * np.sin(y / 12) * rise(-y, 0, 35), y, 0 * y])
    roots = []
    for tower, trailer, lane in (("SEMI_TRACTOR", "SEMI_TRAILER", 3), ("PICKUP", "BOX_TRAILER", -3)):
        root = api.add_vehicle(tower)
        root.location = (-lane, 0, 0)
        api.add_vehicle(trailer)  # which hitches it to the active vehicle
        ai = root.skidpad.ai
        root.skidpad.controller.control_source, ai.path, ai.max_speed, ai.corner_speed = "AI", route, 7, 7
        ai.lane_offset = lane
        roots.append(root)
    baked = api.bake()
    path = np.mean([country.path_of(root, baked) for root in roots], axis=0)
    country.dress(terrain, vertices, heights, path, 7)
    scenery.add_daylight()
    scenery.add_chase_camera(path + np.array((0, 0, 1.2)), heights, VIEWS)
    return roots[0]
