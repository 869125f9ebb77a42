"""Takes the screenshot of marks, a jump and a drift for the docs: see `screenshots`."""

import math
import sys
from pathlib import Path
from typing import Any

import bpy

from skidpad import api

sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.inside.screenshots import Turns, add_block, look, new_scene, open_only, play, shoot, show_sidebar


def _path() -> Any:
    bend = [(20 - 20 * math.cos(turn / 10), -75 - 20 * math.sin(turn / 10)) for turn in range(32)]
    data: Any = bpy.data.curves.new("Path", "CURVE")
    spline, points = data.splines.new("POLY"), [(0, 0), *bend, (40, -5)]
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", [value for x, y in points for value in (x, y, 0, 1)])
    path = bpy.data.objects.new("Path", data)
    bpy.context.scene.collection.objects.link(path)
    return path


def _yard() -> Turns:
    yield from new_scene()
    add_block("Yard", (400, 400, 1), (0, 0, -0.5), (0.09, 0.09, 0.1))
    add_block("Ramp", (5, 12, 1), (0, -36, 0), (0.3, 0.3, 0.32)).rotation_euler.x = math.radians(-8)
    root = api.add_vehicle("DRIFT_CAR", location=(0, 0, 0))
    root.skidpad.start_speed, bpy.context.scene.frame_end = 10, 520
    api.put_on_start(root, _path())
    api.add_jump(root, (0, -54, 0))
    api.add_drift(root, (0, -72, 0), (40, -72, 0))
    api.add_mark(root, (40, -50, 0), 300)
    api.add_mark(root, (40, -22, 0), 315)
    api.add_parking(root, (32, -14, 0), math.radians(90), back_in=True)
    print(*api.bake().directed, sep="\n")
    root.skidpad.director.active_direction = 3
    bpy.context.view_layer.objects.active = root
    yield from show_sidebar()
    bpy.context.scene.frame_set(185)
    look((24, -33, 0), 50, 80, 112)
    yield from shoot("directing")


if __name__ == "__main__":
    open_only(("Direct",))
    play(_yard)
