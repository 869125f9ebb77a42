"""From moving a path point to the updated minute of keys, and the cost of the preview's redraw."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np

from harness import course, report, seconds
from skidpad import api
from skidpad.scene.bake import reading, stamps, writing
from skidpad.scene.bake.latest import latest_bake
from skidpad.scene.bake.simulating import Run
from skidpad.scene.preview.board import Board
from skidpad.ui.live_update import monitor

HERE = Path(__file__).resolve().parent
amounts = itertools.count(1)


def add_loop():
    """About 700 m of bends within the terrain."""
    spline = (data := bpy.data.curves.new("Path", "CURVE")).splines.new("BEZIER")
    data.dimensions, spline.use_cyclic_u = "3D", True
    spline.bezier_points.add(11)
    for index, point in enumerate(spline.bezier_points):
        reach, angle = 105 + 18 * (-1) ** index, index * np.pi / 6
        point.handle_left_type = point.handle_right_type = "AUTO"
        point.co = reach * np.cos(angle), reach * np.sin(angle), 0
    curve = bpy.data.objects.new("Path", data)
    bpy.context.scene.collection.objects.link(curve)
    return curve


def move_point():
    curve.data.splines[0].bezier_points[4].co.x += 0.01 * (-1) ** next(amounts)


def move_and_update():
    before = latest_bake(root)[0]
    move_point()
    while monitor.step(bpy.context) == 0:
        pass
    if latest_bake(root)[0] is before:
        raise RuntimeError(f"The edit baked nothing: {monitor.status}")


def time_edit(name):
    stored = bpy.context.scene.skidpad.bake
    if api.drive_along_curve(root, curve).driven[root] < 0.6:
        raise RuntimeError("The car did not drive the course")
    stored.live_update = True
    report(f"Live Update: a point of {name}", seconds(move_and_update, 9) * 1000, "ms", at_most=120)
    stored.live_update = False

    def read():
        move_point()
        shot = reading.read_shot(bpy.context)
        return stamps.stamps_of(shot), shot.ground

    reading_it, shot = seconds(read, 5), reading.read_shot(bpy.context)
    planning, run = seconds(lambda: Run(shot), 5), Run(shot)
    recording = run.recording()
    stages = {
        "follow the edit and read the scene": reading_it,
        "plan and settle": planning,
        "simulate": seconds(lambda: Run(shot).recording(), 5) - planning,
        "write the keys": seconds(lambda: writing.write_bake(shot, recording, run.simulation), 5),
    }
    api.bake()
    stages["then, at the next redraw, sketch the preview"] = seconds(lambda: Board().refresh(bpy.context), 5)
    for stage, duration in stages.items():
        report(f"  {stage}", duration * 1000, "ms")


terrain = course.new_scene()
root, curve = api.add_vehicle("ROAD_CAR"), add_loop()
time_edit("a curve")
api.make_track(curve, terrain, lift=0.1)
time_edit("a track draped on the terrain")

if bpy.app.binary_path and (sys.platform != "linux" or os.environ.get("DISPLAY")):
    launch = HERE.parent / "tools" / "inside" / "launch.py"
    options = ["--python-use-system-env", "-noaudio", "-p", "0", "0", "960", "600", "--python", launch]
    subprocess.run([bpy.app.binary_path, *options, "--", HERE / "_preview_window.py"], check=True)
else:
    print("Timing the preview needs a window: start this with xvfb-run")
