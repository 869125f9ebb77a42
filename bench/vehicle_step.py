"""One step of one car on a million triangles, beside Bullet's vehicle."""

import numpy as np

from harness import course, report, seconds, skidpad_car
from harness.bullet_car import BulletCar
from skidpad import sim

STEPS = course.SECONDS * course.STEP_RATE
TIMES = np.arange(course.SECONDS * course.FPS + 1) / course.FPS

sim.compiler.wait()
ground = sim.Ground([sim.Placement(sim.TriangleMesh(*course.terrain()))])
bullet = BulletCar()
report("Bullet's car drives", course.checked_distance("Bullet", bullet.drive()), "m")


def compare(name, car):
    simulation = sim.Simulation([car], ground, sim.SolverSettings(step_rate=course.STEP_RATE))
    start = simulation.snapshot()

    def drive():
        simulation.restore(start)
        return simulation.run(TIMES, skidpad_car.FULL_LEFT).position[:: course.FPS, 0]

    report(f"{name} drives", course.checked_distance(name, drive()), "m")
    # In turns, so that a busy moment of the machine falls on both.
    ours, theirs = np.min([(seconds(drive), seconds(bullet.drive)) for _ in range(10)], axis=0)
    report(f"{name}: a step, with telemetry for each frame", ours / STEPS * 1e6, "µs")
    report("Bullet: a step", theirs / STEPS * 1e6, "µs")
    report(f"{name}: its step over Bullet's", ours / theirs, "x", at_most=0.5)


compare("Direct drive", skidpad_car.vehicle())
compare("Engine and every aid", skidpad_car.vehicle_with_everything())
