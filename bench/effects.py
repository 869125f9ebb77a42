"""Building a minute's lights, marks and dust on a million triangles, and what they add to playback."""

import bpy

from harness import course, report, seconds, skidpad_car
from skidpad import api

PLAYED = range(course.SECONDS * course.FPS - 96, course.SECONDS * course.FPS)  # when most marks show


def frame_time():
    """Evaluating a frame, without drawing it."""
    return seconds(lambda: [bpy.context.scene.frame_set(frame) for frame in PLAYED], 3) / len(PLAYED)


# The most that there can be: every wheel leaves a track and raises dust all the way.
course.new_scene().skidpad.ground.surface = "DIRT"
root = skidpad_car.add_keyed_car()
root.skidpad.effects.dust.min_slip_for_dust = 0
api.bake()
bare_bake, bare_frame, total = seconds(api.bake, 3), frame_time(), 0.0
for name, add in (("Skid Marks", api.add_skid_marks), ("Dust", api.add_dust)):
    total += (taken := seconds(lambda add=add: add(root)))
    report(f"Add {name}, 60 s", 1000 * taken, "ms")
faces = len(root.skidpad.effects.marks.object.data.polygons)
wake_frame = frame_time()
report(
    f"Marks ({faces:,} faces) and dust, added to a frame", 1000 * (wake_frame - bare_frame), "ms", at_most=5
)
for name, add in (("Add Lights", api.add_lights), ("Flatten Tyres", api.flatten_tyres)):
    total += (taken := seconds(lambda add=add: add(root)))
    report(name, 1000 * taken, "ms")
report("Adding every effect", total, "s", at_most=0.5)
report("Lights and flattened tyres, added to a frame", 1000 * (frame_time() - wake_frame), "ms")
report("Every effect, added to a re-bake", seconds(api.bake, 3) - bare_bake, "s", at_most=0.5)
without_particles = seconds(api.bake, 3)
root.skidpad.effects.particles.settings = bpy.data.particles.new("Gravel")
report("Own particles, added to a re-bake", seconds(api.bake, 3) - without_particles, "s")
