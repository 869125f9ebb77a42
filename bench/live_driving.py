"""Live driving: our share of a displayed frame with ten vehicles, and punching in at minute five.

The overlay's drawing needs a window, so `_drive_window.py` times the whole frame in one.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy

from harness import report, seconds
from harness.field import drive_for, ten_on_a_ring
from skidpad import api
from skidpad.scene.live.player import Player
from skidpad.scene.takes import stored
from skidpad.sim.jit import cache_folder

LAUNCH = Path(__file__).resolve().parents[1] / "tools" / "inside" / "launch.py"


def punching_in(count):
    root, label = ten_on_a_ring("ROAD_CAR", count), f"{count} vehicle{'s' * (count > 1)}"
    drive_for(root, 305)
    report(f"Stop, keep and bake a five-minute take, {label}", seconds(api.end_drive), "s")
    report("  The take in the file", len(root.skidpad.takes[0].packed) / 1e6, "MB")

    def punch_in():
        api.begin_drive(root, from_frame=7201).show()
        api.end_drive(keep=False)

    report("  Punch in at minute five", seconds(punch_in, 3), "s", at_most=0.2)
    with tempfile.TemporaryDirectory() as folder:
        report(
            "  Save the file",
            seconds(lambda: bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/take.blend")),
            "s",
        )
        bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    stored.forget()
    root = api.controls_holder()
    report("  The same punch-in once it has been opened again", seconds(punch_in), "s", at_most=0.2)
    shutil.rmtree(cache_folder() / "checkpoints")
    report("  The same on another computer", seconds(punch_in), "s")


def frame_without_drawing(preset):
    """With the processor's caches warm. Drawing in software, as under Xvfb, empties them every frame."""
    space = next(a for screen in bpy.data.screens for a in screen.areas if a.type == "VIEW_3D").spaces.active
    player = Player(api.begin_drive(ten_on_a_ring(preset)), space)
    player.keyboard.handle("W", "PRESS")
    spent = seconds(lambda: [player.play(1 / 60) for _ in range(60)], 3)
    report(
        f"Input, physics, poses and camera in a frame, ten of {preset}", spent / 60 * 1000, "ms", at_most=2
    )
    api.end_drive(keep=False)


for kind in ("ROAD_CAR", "ROCK_CRAWLER"):
    frame_without_drawing(kind)
for vehicles in (1, 10):
    punching_in(vehicles)
if bpy.app.binary_path and (sys.platform != "linux" or os.environ.get("DISPLAY")):
    options = ["--python-use-system-env", "-noaudio", "-p", "0", "0", "800", "600"]
    script = Path(__file__).with_name("_drive_window.py")
    subprocess.run([bpy.app.binary_path, *options, "--python", LAUNCH, "--", script], check=True)
else:
    print("A displayed frame is only timed where there is a display")
