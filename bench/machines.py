"""What belts and other moving parts add to a frame of playback, and the time to add and export them."""

import tempfile
import time
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from harness import report, seconds
from skidpad import api
from skidpad.scene import arrays

FRAMES = 240
scene = bpy.context.scene
scene.frame_end = FRAMES


def baked(kind, steer=0.2):
    bpy.data.batch_remove(bpy.data.objects)
    root = api.add_vehicle(kind)
    root.skidpad.intent.throttle, root.skidpad.intent.steer = 0.6, steer
    api.bake()
    return root


def play():
    for frame in range(1, FRAMES + 1):
        scene.frame_set(frame)


def frame_costs():
    """In ms: on the clock, and over all cores."""
    started = time.process_time()
    least = seconds(play, 3)
    return 1000 / FRAMES * np.array([least, (time.process_time() - started) / 3])


def link_centres(belt, frame):
    scene.frame_set(frame)
    seen = belt.evaluated_get(bpy.context.evaluated_depsgraph_get())
    links = belt.data.attributes["belt_link"].data[-1].value + 1
    return (
        arrays.transformed(arrays.positions(seen.data), seen.matrix_world).reshape(links, -1, 3).mean(axis=1)
    )


root = baked("TANK")
belts = root.skidpad.belts
for label, goal, link_length in (
    ("the tank's two belts", 2, belts.link_length),
    ("400 links a belt", None, 0.01),
):
    belts.link_length, belts.show = link_length, True
    shown = frame_costs()
    belts.show = False
    clock, processor = shown - frame_costs()
    report(f"Added to a frame by {label}", clock, "ms", at_most=goal)
    report(f"Added to a frame by {label}, processor time", processor, "ms", at_most=goal)

root = baked("TANK", steer=0)
before, after = (link_centres(root.skidpad.belts.left, frame) for frame in (200, 204))
moved = np.linalg.norm(after - before, axis=1)
start, end = before[:, 1].mean(), after[:, 1].mean()
down = (before[:, 2] < 0.1) & (np.abs(before[:, 1] - start) < 2) & (np.abs(after[:, 1] - end) < 2)
travel = start - end
report("Slide of the bottom run over the distance driven", 100 * moved[down].max() / travel, "%", at_most=1)
report("Add Belts", 1000 * seconds(lambda: (api.remove_belts(root), api.add_belts(root)), 3), "ms")
with tempfile.TemporaryDirectory() as folder:
    report("Export 10 s of the tank to glTF", seconds(partial(api.export, Path(folder, "tank.glb"))), "s")

for kind in ("ROAD_CAR", "ROCK_CRAWLER", "TANK", "SPORT_BIKE", "BICYCLE"):
    baked(kind)
    report(f"A frame of playback, {kind}", frame_costs()[0], "ms")
