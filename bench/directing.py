"""Marks on 50 random paths, jumps and drifts: how near they come, and how long their bakes take."""

import sys
from pathlib import Path

import bpy
import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "sim"))
import directed

from harness import report, seconds
from skidpad import api

scene = bpy.context.scene
scene.render.fps, scene.frame_start, scene.frame_end = directed.FPS, 1, 30 * directed.FPS


def marked_scene(kind, seed):
    """A built-in vehicle on a random path, with the marks of another drive of it. Returns those too."""
    bpy.data.batch_remove(list(bpy.data.objects))
    car, marks = directed.feasible_marks(directed.car_of(kind), seed)
    data = bpy.data.curves.new("Path", "CURVE")
    spline, points = data.splines.new("POLY"), car.route.points
    spline.points.add(len(points) - 1)
    spline.points.foreach_set("co", np.column_stack([points, np.ones(len(points))]).ravel())
    scene.collection.objects.link(path := bpy.data.objects.new("Path", data))
    api.put_on_start(root := api.add_vehicle(kind.name), path)
    for mark in marks:
        speed = mark.speed if mark.arrival == "SPEED" else None
        api.add_mark(root, mark.place, 1 + round(mark.time * directed.FPS), speed=speed)
    return root, marks


misses, durations = [], []
for seed in range(50):
    root, marks = marked_scene(directed.CARS[seed % len(directed.CARS)], seed)
    durations.append(seconds(api.bake, 1 + (seed == 0)))
    for mark in marks:
        scene.frame_set(1 + round(mark.time * directed.FPS))
        misses.append(np.hypot(*(np.subtract(root.skidpad.chassis.matrix_world.translation, mark.place)[:2])))
report(
    f"Marks met within 0.25 m, of {len(misses)} on 50 paths",
    100 * np.mean(np.less(misses, 0.25)),
    "%",
    at_least=95,
)
report("The worst mark", max(misses), "m", at_most=1)
report("Bake of a 30 s shot with marks, keys included: median", float(np.median(durations)), "s")
report("The slowest of them", max(durations), "s", at_most=1)

landings, holds, jumping, drifting = [], [], [], []
for kind in directed.CARS:
    for engine in (False, True):
        car = directed.car_of(kind, engine)
        jumping.append(
            seconds(lambda car=car, e=engine: landings.append(directed.jump(car, 14 + 9 * e, 0.7 * e)[0]))
        )
        if kind.name != "TRUCK":
            car = directed.car_of(kind, engine, drive="REAR")
            drifting.append(seconds(lambda car=car: holds.append(directed.circle_drift(car)[0])))
report(f"The worst landing of {len(landings)} jumps", max(landings), "m", at_most=0.5)
report("Finding and driving a jump: slowest", max(jumping), "s")
report(f"A 30° drift within 5° and 1 m: shortest hold of {len(holds)} cars", min(holds), "s", at_least=5)
report("Finding and driving a drift: slowest", max(drifting), "s")
