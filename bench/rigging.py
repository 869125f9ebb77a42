"""Rig and Unrig on dense cars, as many objects and as one mesh with UVs and custom normals."""

import bpy

from harness import report, seconds
from harness.shots import dense_car
from skidpad import api


def measure(triangles, count, joined, goal):
    dense_car(triangles, count, joined)
    name = f"{triangles:,} triangles in {'one mesh' if joined else f'{count:,} objects'}"
    report(f"Rig, {name}", seconds(lambda: api.rig(bpy.context.scene.objects)), "s", at_most=goal)
    assert len(bpy.context.object.skidpad.wheels) == 4
    report(f"Unrig, {name}", seconds(lambda: api.unrig(bpy.context.object)), "s")


if __name__ == "__main__":
    measure(100_000, 100, joined=False, goal=0.5)
    measure(100_000, 100, joined=True, goal=0.5)
    measure(2_000_000, 2000, joined=False, goal=5)
    measure(2_000_000, 2000, joined=True, goal=None)
