"""From an edit to the updated minute of keys, and what staleness, versions and a re-bake's join cost."""

import itertools

import bpy
import numpy as np

from harness import course, report, seconds, skidpad_car
from skidpad import api
from skidpad.scene import compat
from skidpad.scene.bake.latest import latest_bake
from skidpad.ui.live_update import monitor

JOIN = 1000  # frame


def time_edit(name, edit, at_most=None, repeats=7):
    """Turns the timer by hand, since Blender has none without a window."""
    amounts = itertools.count(1)

    def edit_and_update():
        before = latest_bake(root)[0]
        edit(next(amounts) / 1000)
        while monitor.step(bpy.context) == 0:
            pass
        if latest_bake(root)[0] is before:
            raise RuntimeError(f"{name} baked nothing: {monitor.status}")

    report(f"Live Update: {name}", seconds(edit_and_update, repeats) * 1000, "ms", at_most=at_most)


def move_key(amount):
    compat.fcurves(root)[0].keyframe_points[-2].co.y = 0.9 - amount


def set_field(amount):
    root.skidpad.controller.brake_bias = 0.5 + amount


def move_vertex(amount):
    terrain.data.vertices[0].co.z = amount


def kick(positions):
    """The acceleration that the keys show at the join, in m/s²."""
    return np.linalg.norm(np.diff(positions[JOIN - 2 : JOIN + 1], 2, axis=0)) * course.FPS**2


terrain = course.new_scene()
root = skidpad_car.add_keyed_car()
stored = bpy.context.scene.skidpad.bake
api.bake()
report("Plain re-bake", seconds(api.bake, 7) * 1000, "ms")
report("Asking whether it is stale", seconds(api.is_stale, 7) * 1000, "ms")

stored.live_update = True
monitor.step(bpy.context)
report("Live Update: a turn with no edit", seconds(lambda: monitor.step(bpy.context), 7) * 1000, "ms")
time_edit("a key", move_key, 120)
time_edit("a field", set_field, 120)
time_edit("the root", lambda amount: setattr(root.location, "x", amount), 120)
time_edit("the terrain, moved", lambda amount: setattr(terrain.location, "x", amount), 120)
time_edit("a vertex of the terrain", move_vertex, 120, repeats=3)
stored.use_from_frame, stored.from_frame = True, JOIN
time_edit("a key, re-baking from a frame", move_key, 120)
stored.live_update = stored.use_from_frame = False

whole = api.bake().recording.position[:, 0]
again = api.bake(from_frame=JOIN).recording.position[:, 0]
report("Re-bake from a frame, nothing changed: largest drift", np.abs(again - whole).max() * 1000, "mm")
root.skidpad.body.mass *= 1.3
root.skidpad.controller.top_speed *= 1.5
terrain.location.z = -0.03
report("Acceleration at that frame in the first bake", kick(whole), "m/s²")
report(
    "  after changes to mass, top speed and ground",
    kick(api.bake(from_frame=JOIN).recording.position[:, 0]),
    "m/s²",
)

report("Saving a version", seconds(lambda: api.save_version(root)) * 1000, "ms")
report("Switching to it", seconds(lambda: api.switch_version(root, 0), 3) * 1000, "ms")
report("Its size", len(root.skidpad.bake.versions[0].packed) / 1000, "kB")
