"""Joints between vehicles."""

import numpy as np
import pytest
from scenes import keyed, plane, point, sized_car

from skidpad import sim

AHEAD, BEHIND = (0, -3.2, 0.5), (0, 2.4, 0.5)


def towing(roll, **tractor):
    trailer = sim.sized_vehicle(sized_car().wheels, sized_car().hull * (1.8, 4.2, 1.1) + (0, 0, 0.8))
    trailer.position = (0, 5.6, 0.05)
    heavy = []
    for car, mass in ((sized_car(**tractor), 8000), (trailer, 30000)):
        for axle in car.axles:
            for name in ("spring_rate", "max_suspension_force"):
                setattr(axle, name, getattr(axle, name) * mass / car.body.mass)
        car.body.mass = mass
        heavy.append(car)
    limits = np.radians([20, roll, 25])
    hitch = sim.Joint(sim.JointKind.BALL, 0, 1, sim.Frame(BEHIND), sim.Frame(AHEAD), -limits, limits)
    return sim.Simulation(heavy, sim.Ground([plane()]), joints=[hitch])


@pytest.mark.parametrize("roll", [0, 15])
def test_a_heavy_trailer_stays_on_its_hitch_and_within_its_limits(roll):
    simulation = towing(roll, start_speed=20)
    result = simulation.run(np.arange(1920) / 240, keyed(steer=np.sin, brake=lambda t: t > 5))
    gap = np.linalg.norm(point(result, BEHIND, 0) - point(result, AHEAD, 1), axis=1)
    assert gap.max() < 1e-3
    assert np.linalg.norm(result.position[-1, 1] - result.position[0, 1]) > 5
    assert (np.degrees(np.abs(result.joints[:, 0])).max(axis=0) < np.add([20, roll, 25], 0.2)).all()


def test_joined_vehicles_start_settled():
    result = towing(0).run(np.arange(60) / 30, sim.Intent(brake=1))
    assert np.ptp(result.position, axis=0).max() < 1e-3
    assert result.position[0, 1, 2] < 0.01
