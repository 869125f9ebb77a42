"""Times the preview's draw handlers during playback, with ten cars on a 7 km track and every switch on."""

import sys
import time
from pathlib import Path

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parent))

from harness import report
from skidpad import api, registration
from skidpad.ui import preview_overlay

spent = {"draw_lines": [], "draw_text": [], "stroke": []}


def timed(name):
    work = getattr(preview_overlay, name)

    def wrapper(*arguments):
        started = time.thread_time()
        work(*arguments)
        spent[name].append(time.thread_time() - started)

    setattr(preview_overlay, name, wrapper)


def forget():
    for durations in spent.values():
        durations.clear()


def play():
    registration.unregister()
    for name in spent:
        timed(name)
    preview_overlay.OVERLAYS.update(
        POST_VIEW=preview_overlay.draw_lines, POST_PIXEL=preview_overlay.draw_text
    )
    registration.register()
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    scene, window = bpy.context.scene, bpy.context.window_manager.windows[0]
    track = api.add_track("CIRCUIT")
    track.scale = (7000 / api.track_path(track).length,) * 3
    cars = [api.add_vehicle("ROAD_CAR") for _ in range(10)]
    for car in cars:
        car.skidpad.ai.avoid_obstacles, car.skidpad.ai.max_speed, car.skidpad.ai.pace = True, 40, 0.7
    scene.frame_end, scene.skidpad.preview.forces = 1440, True
    api.drive_along_curve(cars, track)
    space = next(area for area in window.screen.areas if area.type == "VIEW_3D").spaces.active
    space.shading.type, space.region_3d.view_distance, space.clip_end = "WIREFRAME", 900, 1e5
    forget()  # the empty scene's redraws
    while not spent["draw_text"]:
        yield
    first = spent["draw_lines"][0] - sum(spent["stroke"])
    forget()
    while len(spent["draw_text"]) < 40:
        scene.frame_current += 30
        yield
    count = len(spent["draw_text"])
    whole, drawing = (
        (sum(spent["draw_lines"]) + sum(spent["draw_text"])) / count,
        np.sum(spent["stroke"]) / count,
    )
    report("Preview, ten cars on 7 km: our code in a redraw", (whole - drawing) * 1000, "ms", at_most=2)
    report("  within the graphics driver's draw calls", drawing * 1000, "ms")
    report("  our code in the first redraw after a bake", first * 1000, "ms")


def turn():
    try:
        next(turns)
    except BaseException as stop:
        with bpy.context.temp_override(window=bpy.context.window_manager.windows[0]):
            bpy.ops.wm.quit_blender()
        if not isinstance(stop, StopIteration):
            raise
        return None
    return 0.01


bpy.context.preferences.view.use_save_prompt = False
turns = play()
bpy.app.timers.register(turn, persistent=True)
