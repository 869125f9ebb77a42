"""Takes the pictures of the preview for the docs: see `screenshots`."""

import math
import sys
from pathlib import Path

import bpy

from skidpad import api

sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.inside.screenshots import Turns, add_block, look, new_scene, play, shoot


def _waypoints() -> Turns:
    yield from new_scene()
    add_block("Yard", (400, 400, 1), (0, 0, -0.5), (0.09, 0.09, 0.1))
    add_block("Crate", (2, 2, 2), (33.5, -12, 1), (0.6, 0.35, 0.12))
    root = api.add_vehicle("PICKUP")
    for x, y in ((0, 0), (14, -8), (36, -6), (52, -16), (56, 6), (34, 14), (22, 8), (30, 24)):
        api.add_waypoint(root, (x, y, 0))
    root.skidpad.ai.avoid_obstacles, root.skidpad.ai.reach_distance = True, 2
    api.add_stop(root, 4)
    api.drive_along_curve(root, fit_range=True)
    bpy.context.scene.frame_set(100)
    bpy.context.view_layer.objects.active = root
    look((33, 1, 0), 48, 0, 55)
    yield from shoot("preview-waypoints")


def _forces() -> Turns:
    yield from new_scene()
    add_block("Yard", (400, 400, 1), (0, 0, -0.5), (0.09, 0.09, 0.1))
    add_block("Ramp", (5, 6, 1), (0, -8, -0.3), (0.3, 0.3, 0.32)).rotation_euler.x = math.radians(-7)
    root = api.add_vehicle("DRIFT_CAR", location=(0, 0, 0))
    root.location, root.skidpad.start_speed, bpy.context.scene.skidpad.preview.forces = (0, 0, 0), 14, True
    for frame, steer, handbrake in ((30, 0, False), (38, -0.6, True), (52, -0.3, False)):
        root.skidpad.intent.steer, root.skidpad.intent.handbrake = steer, handbrake
        for name in ("steer", "handbrake"):
            root.skidpad.intent.keyframe_insert(name, frame=frame)
    bpy.context.scene.frame_end = 90
    api.bake()
    bpy.context.scene.frame_set(54)
    x, y, _ = root.skidpad.chassis.matrix_world.translation
    look((x, y + 4.5, 0), 62, 50, 17)
    yield from shoot("preview-forces")


if __name__ == "__main__":
    play(_waypoints, _forces)
