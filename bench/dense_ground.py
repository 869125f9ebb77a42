"""The cost of a step on sculpted ground, with cells of 2.5 cm."""

import bpy
import numpy as np

from harness import course, report, seconds
from skidpad import api, sim
from skidpad.scene.vehicles import read_vehicle

CELL = 0.025
LINE = sim.Route(np.array([(0, 22, 0), (0, -22, 0.0)]))


def sculpt() -> sim.Ground:
    x, y = np.meshgrid(np.arange(-5, 5, CELL), np.arange(-28, 28, CELL))
    boulders = 0.3 * np.abs(np.sin(1.9 * x + np.sin(y)) * np.sin(1.5 * y)) * (y < 17)
    z = boulders + np.random.default_rng(0).normal(0, 0.002, x.shape)
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    mesh = sim.TriangleMesh(np.stack([x, y, z], -1), np.stack([a, b, c, a, c, d], -1))
    return sim.Ground([sim.Placement(mesh)])


def time_steps(name: str, vehicle: sim.Vehicle, duration: int) -> None:
    simulation = sim.Simulation([vehicle], ground)
    start, times = simulation.snapshot(), np.arange(duration * course.FPS + 1) / course.FPS

    def drive() -> None:
        simulation.restore(start)
        if simulation.run(times).position[-1, 0, 1] > vehicle.position[1] - 2:
            raise SystemExit(f"{name}: it did not move")

    report(f"{name}: a step", seconds(drive, 3) / (duration * course.STEP_RATE) * 1e6, "µs")


sim.compiler.wait()
ground = sculpt()
for preset in ("ROCK_CRAWLER", "TANK"):
    vehicle = read_vehicle(api.add_vehicle(preset), bpy.context.scene)
    vehicle.position, vehicle.route, vehicle.controller.control_source = (0, 22, 0), LINE, "AI"
    time_steps(vehicle.name, vehicle, 10)
vehicle = read_vehicle(api.add_vehicle("ROAD_CAR"), bpy.context.scene)
vehicle.position, vehicle.orientation, vehicle.start.start_speed = (0, 15, 1.9), (0, 0, 1, 0), 12
time_steps("A car sliding on its roof", vehicle, 2)
