"""Times all that Skidpad does for a displayed frame of a live drive. `live_driving.py` runs it."""

import statistics
import time

import bpy

from harness import report
from harness.field import ten_on_a_ring
from skidpad import sim
from skidpad.ops import drive
from skidpad.ui import drive_overlay

FRAMES = 90
spent = {}


def timed(name, work):
    """Processor time of this thread, which leaves out the threads that draw in software."""

    def call(*arguments):
        started = time.thread_time()
        work(*arguments)
        spent.setdefault(name, []).append(time.thread_time() - started)

    return call


def frames():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    area.spaces.active.shading.type = "WIREFRAME"
    sim.compiler.wait()
    drive_overlay.unregister()
    drive_overlay.draw = timed("The overlay and on-screen controls", drive_overlay.draw)
    drive_overlay.register()
    for preset in ("ROAD_CAR", "ROCK_CRAWLER"):
        with bpy.context.temp_override(window=window, area=area):
            ten_on_a_ring(preset)
            for obj in bpy.data.objects:
                obj.display_type = "BOUNDS"
            bpy.ops.skidpad.drive("INVOKE_DEFAULT")
        player = drive.sessions[0].player
        player.keyboard.handle("W", "PRESS")
        play = timed("Input, physics, poses and camera", player.play)
        player.play = lambda _, play=play: play(1 / 60)  # however slowly this machine draws
        spent.clear()  # and the first few frames, which load SDL and shaders, are left out below
        while player.drive.time < FRAMES / 60:
            yield
        parts = {name: 1000 * statistics.mean(times[5:]) for name, times in spent.items()}
        report(f"Our code in a drawn frame, ten of {preset}", sum(parts.values()), "ms", at_most=2)
        for name, value in parts.items():
            report(f"  {name}", value, "ms")
        drive.interrupt()


def all_frames():
    try:
        yield from frames()
    finally:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.wm.quit_blender()


bpy.context.preferences.view.use_save_prompt = False
turns = all_frames()
bpy.app.timers.register(lambda: None if next(turns, "done") else 0.05)
