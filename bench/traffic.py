"""A minute of 100 vehicles in traffic. With the argument `large`, 1,000 too, which takes two minutes more."""

import resource
import sys
import time

import bpy
import numpy as np

from harness import report, seconds
from harness.shots import ROAD_EACH, garage, ring_road
from skidpad import api, sim


def filled(count):
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.collections, *bpy.data.actions])
    cars, road = garage(), ring_road(count * ROAD_EACH)
    report(f"Fill a road with {count}", seconds(lambda: api.fill_road(road, cars, count=count, lanes=2)), "s")


def baked(count):
    """Seconds on the clock, and of the processor."""
    filled(count)
    results, started = [], time.process_time()
    taken = seconds(lambda: results.append(api.bake()))
    report(
        f"Vehicles of {count} that collide",
        np.count_nonzero(results[0].recording.drive["impacts"][-1]),
        "",
        0,
    )
    return np.array([taken, time.process_time() - started])


def crossed(count):
    """Pedestrians cross the road that is there, spread evenly along it."""
    line = api.track_path(bpy.data.objects["Road"]).points
    bpy.ops.mesh.primitive_plane_add(size=4 * np.abs(line).max(), location=(0, 0, -0.02))
    for middle in line[:: len(line) // count][:count]:
        outward = 13 * middle / np.linalg.norm(middle)
        bpy.ops.mesh.primitive_cube_add(size=1, location=middle + outward + (0, 0, 0.5))
        api.move_to(api.add_agent(bpy.context.object), tuple(middle - outward), 1)
    results, started = [], time.process_time()
    report(f"Bake them with {count} pedestrians crossing", seconds(lambda: results.append(api.bake())), "s")
    report("The same, processor time", time.process_time() - started, "s")
    report(
        "Pedestrians that are driven through", sum("passes" in each for each in results[0].warnings), "", 0
    )


def peak_memory():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e9 if sys.platform == "darwin" else 1e9 / 1024
    )


if __name__ == "__main__":
    sim.compiler.include("traffic")
    sim.compiler.include_navigation()
    sim.compiler.wait()
    bpy.context.scene.frame_end = 1440
    usual = baked(100)
    report("Bake 100 vehicles for 60 s, keys included", usual[0], "s", at_most=12)
    report("The same, processor time", usual[1], "s")
    report("Blender's peak memory", peak_memory(), "GB", at_most=1)
    crossed(20)
    if "large" in sys.argv:
        ratios = baked(1000) / usual
        report("1,000 vehicles over 100", ratios[0], "x", at_most=12)
        report("The same, processor time", ratios[1], "x")
        report("Blender's peak memory with 1,000", peak_memory(), "GB")
