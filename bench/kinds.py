"""The cost of a step for each wheel of each kind of vehicle, over the car's."""

import bpy
import numpy as np

from harness import course, report, seconds
from skidpad import api, sim
from skidpad.scene.vehicles import read_vehicle

TIMES = np.arange(course.SECONDS * course.FPS + 1) / course.FPS
TRAINS = {
    "Car": ["ROAD_CAR"],
    "Solid axles": ["ROCK_CRAWLER"],
    "Tank": ["TANK"],
    "Motorcycle": ["SPORT_BIKE"],
    "Semi": ["SEMI_TRACTOR", "SEMI_TRAILER"],
    "Car and trailer": ["ROAD_CAR", "BOX_TRAILER"],
}
ANGLES = np.linspace(0, 2 * np.pi, 250, endpoint=False)
CIRCLE = sim.Route(40 * np.stack([np.cos(ANGLES) - 1, -np.sin(ANGLES), 0 * ANGLES], 1), closed=True)

sim.compiler.wait()
ground = sim.Ground([sim.Placement(sim.TriangleMesh(*course.terrain()))])


def prepared(presets):
    """A lap under the AI, and the number of wheels."""
    bpy.data.batch_remove(bpy.data.objects)
    roots = [api.add_vehicle(preset, (0, 30 * number, 0)) for number, preset in enumerate(presets)]
    if len(roots) > 1:
        api.hitch(roots[1], roots[0])
    train = [read_vehicle(root, bpy.context.scene) for root in roots]
    train[0].position = (0, 0, ground.raycast((0, 0, 100), (0, 0, -1)).point[2] + 0.4)
    train[0].route, train[0].controller.control_source = CIRCLE, "AI"
    train[0].ai.max_speed, train[0].ai.pace = 10, 0.9
    simulation = sim.Simulation(train, ground)
    start = simulation.snapshot()

    def drive():
        simulation.restore(start)
        return simulation.run(TIMES).position[:: course.FPS, 0]

    course.checked_distance(presets[0], drive())
    return drive, sum(len(vehicle.wheels) for vehicle in train)


drives = {name: prepared(presets) for name, presets in TRAINS.items()}
# In turns, so that a busy moment of the machine falls on all.
times = np.min([[seconds(drive) / wheels for drive, wheels in drives.values()] for _ in range(5)], axis=0)
for name, time in zip(drives, times, strict=True):
    report(f"{name}: a step for each wheel", time / (course.SECONDS * course.STEP_RATE) * 1e6, "µs")
    report(f"{name}: that over the car's", time / times[0], "x", at_most=1.5)
