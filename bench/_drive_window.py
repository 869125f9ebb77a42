"""Times a displayed frame of a live drive, and a punch-in, in a window. `live_driving.py` runs it."""

import statistics
import tempfile
import time

import bpy
import numpy as np

from harness import report
from harness.field import drive_for, ten_on_a_ring
from skidpad import api, registration, sim
from skidpad.ops import drive
from skidpad.scene.takes import stored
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


def quick_to_draw(preset):
    root = ten_on_a_ring(preset)
    for obj in bpy.data.objects:
        obj.display_type = "BOUNDS"
    return root


def frames():
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    area.spaces.active.shading.type = "WIREFRAME"
    sim.compiler.wait()
    registration.unregister()
    drive_overlay.OVERLAYS["POST_PIXEL"] = timed("The overlay and on-screen controls", drive_overlay.draw)
    registration.register()
    for preset in ("ROAD_CAR", "ROCK_CRAWLER"):
        with bpy.context.temp_override(window=window, area=area):
            quick_to_draw(preset)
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


def punching_in(folder):
    """By the clock. The window is frozen from one turn of its event loop to the next, drawing included."""
    drive_for(quick_to_draw("ROAD_CAR"), 305)
    api.end_drive()
    bpy.context.scene.frame_set(7201)
    bpy.ops.wm.save_as_mainfile(filepath=f"{folder}/take.blend")
    bpy.ops.wm.open_mainfile(filepath=bpy.data.filepath)
    stored.forget()
    yield
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    turns = [time.perf_counter()]
    with bpy.context.temp_override(window=window, area=area):
        bpy.ops.skidpad.drive("INVOKE_DEFAULT", punch_in=True)
    turns.append(time.perf_counter())
    player = drive.sessions[0].player
    while not player.is_seated:
        yield
        turns.append(time.perf_counter())
    caught_up = turns[-1] - turns[0]
    while player.count_in:
        yield
        turns.append(time.perf_counter())
    label, late = "Punch in at minute five of a file just opened, ten", turns[-1] - turns[0] - drive.COUNT_IN
    report(f"{label}: longest freeze", np.diff(turns).max(), "s", at_most=0.2)
    report("  The wait beyond the count-in", late, "s", at_most=0.2)
    report("  The wait for someone who skips the count-in", caught_up, "s")
    drive.interrupt()


def all_frames():
    try:
        yield from frames()
        with tempfile.TemporaryDirectory() as folder:
            yield from punching_in(folder)
    finally:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.wm.quit_blender()


bpy.context.preferences.view.use_save_prompt = False
turns = all_frames()
bpy.app.timers.register(lambda: None if next(turns, "done") else 0.05, persistent=True)
