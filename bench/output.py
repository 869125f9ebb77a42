"""Making the sound of a 60 s shot, and exporting one at 200 km/h."""

import tempfile
from functools import partial
from pathlib import Path

import bpy
import numpy as np

from harness import report, seconds
from skidpad import api

bpy.data.batch_remove(bpy.data.objects)
scene = bpy.context.scene
scene.frame_end = 60 * scene.render.fps

drifter = api.add_vehicle("DRIFT_CAR")
drifter.skidpad.intent.throttle, drifter.skidpad.intent.steer = 1, 0.6
api.bake()
report("Sound of a 60 s slide: first", seconds(partial(api.add_sound, drifter)), "s", at_most=1)
report("Sound of a 60 s slide: again", seconds(partial(api.add_sound, drifter), 3), "s", at_most=1)
api.add_skid_marks(drifter)
with tempfile.TemporaryDirectory() as folder:
    for name, marks in (("a.glb", False), ("b.glb", True), ("a.fbx", False), ("b.fbx", True)):
        work = partial(api.export, Path(folder, name), skid_marks=marks)
        report(f"Export the slide to {name[1:]}, {'with' if marks else 'without'} marks", seconds(work), "s")
api.remove_skid_marks(drifter)
scene.frame_end *= 10
api.bake()
report("Sound of ten minutes", seconds(partial(api.add_sound, drifter)), "s")

bpy.data.batch_remove(bpy.data.objects)
scene.frame_end //= 10
car = api.add_vehicle("ROAD_CAR")
car.skidpad.start_speed, car.skidpad.controller.top_speed = 200 / 3.6, 70
car.skidpad.intent.throttle = 1
api.bake()
hub, frames = car.skidpad.wheels[0].hub, range(1, scene.frame_end + 1, 7)


def places(obj):
    found = []
    for frame in frames:
        scene.frame_set(frame)
        found.append(obj.matrix_world.translation[:])
    return np.array(found)


with tempfile.TemporaryDirectory() as folder:
    for name, preset in (
        ("a.glb", "GENERAL"),
        ("a.fbx", "GENERAL"),
        ("b.fbx", "UNREAL"),
        ("a.csv", "GENERAL"),
    ):
        work = partial(api.export, Path(folder, name), preset=preset)
        report(f"Export 60 s at 200 km/h to {name[1:]}, {preset.title()}", seconds(work), "s")
    baked, name = places(hub), hub.name
    for suffix, importer in (
        ("glb", bpy.ops.import_scene.gltf),
        ("fbx", partial(bpy.ops.import_scene.fbx, anim_offset=0)),
    ):
        bpy.data.batch_remove(bpy.data.objects)
        seconds(partial(importer, filepath=str(Path(folder, f"a.{suffix}"))))
        error = np.linalg.norm(places(bpy.data.objects[name]) - baked, axis=1).max()
        report(f"A hub's worst error after importing the .{suffix}", 1000 * error, "mm", at_most=1)
