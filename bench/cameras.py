"""Cameras, speed ramps and event markers: what each adds to a bake, and to a live frame."""

import time

import bpy

from harness import course, report, seconds
from harness.skidpad_car import add_keyed_car
from skidpad import api
from skidpad.scene.cameras.live import LiveCameras

KINDS = ("CHASE", "BONNET", "WHEEL", "TRACKSIDE")
LIVE_FRAMES = 600


def milliseconds(name, work, repeats=5):
    report(name, 1000 * seconds(work, repeats), "ms")


def live_frames(root):
    simulation, intent = api.simulation(), api.keyed_intent()
    live = LiveCameras(root, simulation, 0)
    for _ in KINDS:
        spent = 0.0
        for _ in range(LIVE_FRAMES):
            recording = simulation.run([simulation.time + 1 / 60], intent)
            started = time.perf_counter()
            live.update(recording, 1 / 60)
            spent += time.perf_counter() - started
        report(f"Live frame, {live.name} camera (all our code has 2 ms)", 1000 * spent / LIVE_FRAMES, "ms")
        live.switch()


course.new_scene()
scene = bpy.context.scene
root = add_keyed_car()
api.bake()
milliseconds(f"Re-bake of {course.SECONDS} s, with no camera", api.bake)
live_frames(root)
for kind in KINDS:
    camera = api.add_camera(root, kind)
    milliseconds(f"Film it again, {kind.title()} camera", lambda camera=camera: api.refit_camera(camera))
milliseconds("Re-bake with all four", api.bake)
scene.frame_end *= 10
milliseconds("Re-bake with all four, ten times as long", api.bake, 2)
scene.frame_end //= 10
for camera in api.vehicle_cameras(root):
    api.remove_camera(root, camera)

api.mark_events(root)
milliseconds("Re-bake with event markers", api.bake)
milliseconds("Read the events", lambda: api.baked_events(root))
api.mark_events(root, False)
for frame in (1200, 700, 200):
    api.add_speed_ramp(frame)
milliseconds("Re-bake with three speed ramps", api.bake)
