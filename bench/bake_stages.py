"""Where a re-bake's time goes, and how it grows with length, vehicles, scenery and drivers."""

import bpy
import numpy as np

from harness import report, seconds
from harness.shots import new_file, weaving_car
from skidpad import api
from skidpad.scene.bake import reading, simulating, writing

MINUTE = 1440  # frames


def new_shot(vehicles=1, frames=MINUTE):
    """Of cars that are far apart."""
    new_file(frames)
    for index in range(vehicles):
        root = weaving_car(x=2000 * (index + 1))
    api.bake()
    return root


def time_stages(name, repeats):
    shot = reading.read_shot(bpy.context)
    run = simulating.Run(shot)
    recording = run.recording()
    steps = recording.times[-1] * shot.solver.step_rate
    step_times = np.arange(steps) / shot.solver.step_rate
    around = {
        "read the scene": seconds(lambda: reading.read_shot(bpy.context), repeats),
        "read the intent": seconds(lambda: shot.intent(step_times), repeats),
        "write the keys": seconds(lambda: writing.write_bake(shot, recording, run.simulation), repeats),
    }
    for stage, duration in around.items():
        report(f"{name}: {stage}", duration * 1000, "ms")
    report(f"{name}: whole re-bake", seconds(api.bake, repeats) * 1000, "ms")
    report(f"{name}: clear", seconds(api.clear_bake) * 1000, "ms")


new_shot()
time_stages("One car, one minute", 5)
new_shot(frames=10 * MINUTE)
time_stages("One car, ten minutes", 2)
new_shot(vehicles=100)
time_stages("100 cars, one minute", 1)
new_shot()
for _ in range(10_000):
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Scenery", None))
api.bake()
time_stages("One car among 10,000 objects", 3)
new_shot().driver_add("skidpad.intent.steer").driver.expression = "sin(frame / 20) / 5"
time_stages("One car with a driver", 1)
