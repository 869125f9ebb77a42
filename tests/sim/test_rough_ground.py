"""Ledges, boulders and a see-saw, under belts, bikes and the AI."""

import itertools

import numpy as np
import pytest
from machines import bike, off_roader, tank
from scenes import G, axis, block, compose, drive, grid, hills, hub_path, plane, quaternion, speed

from skidpad import sim
from skidpad.sim.bodies.hulls import hull_of
from skidpad.sim.polylines import unit


def driven(vehicle, start, end, **ai):
    vehicle.position, vehicle.route = (0, start, 0), sim.Route(np.array([(0, start, 0), (0, end, 0.0)]))
    vehicle.controller.control_source = "AI"
    for name, value in ai.items():
        setattr(vehicle.ai, name, value)
    return vehicle


def reach_into_belt(result, car, corner):
    """How far a point in the side view is above the straight run between two wheels, at the most."""
    run = sorted(range(0, len(car.wheels), 2), key=lambda wheel: car.wheels[wheel].hub[1])
    hubs = [(hub_path(result, car, wheel)[:, 1:] @ (1, 1j), car.wheels[wheel].radius) for wheel in run]
    depths = [0.0]
    for (one, near), (other, far) in itertools.pairwise(hubs):
        place = (complex(*corner) - one) / (other - one)
        depth = place.imag * np.abs(other - one) + near + place.real * (far - near)
        depths += depth[(place.real > 0) & (place.real < 1)].tolist()
    return max(depths)


@pytest.mark.parametrize("scale", [0.2, 1])
@pytest.mark.parametrize(("height", "thickness"), [(0.15, 0.05), (0.35, 0.3), (0.7, 12)])
def test_a_rail_a_kerb_or_a_ledge_does_not_pass_through_a_belt(scale, height, thickness):
    car, near = driven(tank(scale), 0, -30 * scale, max_speed=2 * scale**0.5), -5 * scale
    size = np.multiply((8, thickness, 2 * height), scale)
    result = drive(car, 7 * scale**0.5, plane(), block(size, at=(0, near - size[1] / 2, 0)), rate=120)
    assert result.position[-1, 0, 1] < near - 4 * scale
    assert 0 < reach_into_belt(result, car, (near, height * scale)) < 0.05 * scale


def test_a_belt_carries_the_weight_on_two_rails_between_its_wheels():
    car = tank(position=(0, 0, 0.05))
    rails = [block((6, 0.1, 2), at=(0, y, -1)) for y in (-1.5, 1.5)]
    result = drive(car, 5, plane(at=(0, 0, -2)), *rails, brake=1)
    loads = result.wheels["load"][-1]
    assert loads.sum() == pytest.approx(car.body.mass * G, rel=0.01)
    assert loads[[0, 2, 6, 8]] == pytest.approx(loads.sum() / 8, rel=0.1) and not loads[4]
    assert np.ptp(result.position[-60:], axis=0).max() < 1e-3


@pytest.mark.parametrize("seed", [1, 10, 15, 18, 19, 24])
def test_dropped_among_rocks_it_is_soon_still(seed):
    random, rocks = np.random.default_rng(seed), []
    for x, y in itertools.product(np.arange(-2, 2.1, 0.65), np.arange(-3, 3.1, 0.65)):
        points = unit(random.normal(size=(14, 3))) * random.uniform(0.2, 0.4)
        points[:, :2] += np.add((x, y), random.uniform(-0.15, 0.15, 2))
        rocks.append(sim.Placement(sim.TriangleMesh(*hull_of(points))))
    car = off_roader(position=(0, 0, 0.4), settle=False)
    result = drive(car, 3, plane(), *rocks, rate=240, brake=seed % 2)
    assert np.abs(np.diff(result.wheels["load"][480:], axis=0)).max() < 0.005 * car.body.mass * G
    assert np.ptp(result.position[480:], axis=0).max() < 0.002


def test_a_tank_presses_on_the_ground_as_hard_as_real_ones_do():
    car = tank()
    assert 60e3 < car.body.mass * G / (2 * 4.0 * car.wheels[0].width) < 100e3


@pytest.mark.parametrize(("make", "length", "mass"), [(tank, 20, 4000), (bike, 8, 100)])
def test_a_see_saw_tips_as_the_weight_passes_its_hinge(make, length, mass):
    tilt, height = quaternion((1, 0, 0), -6), length / 2 * np.sin(np.radians(6)) + 0.04
    deck = sim.Prop(size=(5, length, 0.08), mass=mass, position=(0, 0, height), orientation=tilt)
    across = quaternion((0, 1, 0), 90)
    hinge = sim.Joint(
        sim.JointKind.HINGE,
        sim.WORLD,
        1,
        sim.Frame((0, 0, height), compose(tilt, across)),
        sim.Frame((0, 0, 0), across),
    )
    car = driven(make(), length / 2 + 5, -length / 2 - 8, max_speed=2.5)
    simulation = sim.Simulation([car], sim.Ground([plane()]), joints=[hinge], props=[deck])
    result = simulation.run(np.arange(0, length / 2.5 + 10, 1 / 24))
    angle, along = np.degrees(result.joints[:, 0, 2]), result.position[:, 0, 1]
    assert np.abs(angle[along > 0.3]).max() < 0.3 and along[np.argmax(angle > 1)] > -1.5
    assert angle[-1] == pytest.approx(12, abs=0.3)
    assert along[-1] < -length / 2 - 6 and np.abs(axis(result, (1, 0, 0))[:, 2]).max() < 0.02


@pytest.mark.parametrize("make", [tank, bike])
@pytest.mark.parametrize("velocity", [(6, 0, 0), (-3, 8, 1)])
def test_a_deck_that_moves_steadily_drives_like_the_ground(make, velocity):
    ferry = block((200, 200, 2), at=(0, 0, -1))
    ferry.motion = sim.Motion([0, 10], np.outer([0, 10], velocity), [(1, 0, 0, 0)] * 2)
    intent = {"throttle": 0.3, "steer": lambda t: 0.3 * (t > 2)}
    aboard, ashore = (drive(make(drag_area=0), 5, ground, **intent) for ground in (ferry, plane()))
    assert abs(ashore.position[-1, 0, 0]) > 0.5
    moved = aboard.position[:, 0] - np.outer(aboard.times, velocity)
    assert moved == pytest.approx(ashore.position[:, 0], abs=0.1)


def test_the_ai_crawls_over_boulders_and_not_over_hills():
    def boulders(x, y):
        return 0.4 * np.random.default_rng(2).random(x.shape) * (y < 0)

    def planned(ground, pace):
        plan = sim.Simulation([driven(off_roader(), 45, -45, pace=pace)], sim.Ground([ground])).plans[0]
        return np.median(plan.speeds[(plan.points[:, 1] < -5) & (plan.points[:, 1] > -20)])

    rough = sim.Placement(grid(boulders, 100, 100))
    smooth = hills(at=(0, 0, -0.1))
    assert 1 < planned(rough, 0.2) < 2.5 and planned(smooth, 0.2) > 8
    assert 2 * planned(rough, 0.2) < planned(rough, 1) < 0.85 * planned(smooth, 1)


def test_the_ai_takes_a_run_at_a_slope_that_it_cannot_crawl_up():
    bank = sim.Placement(
        grid(lambda x, y: np.clip(-y * 0.5, 0, 0.75), 60, 120), surfaces=[sim.Surface(grip=0.22)]
    )
    result = drive(driven(off_roader(), 6, -15, max_speed=1.2), 40, bank, rate=10)
    assert -2.5 < speed(result).min() < -1
    assert result.position[-1, 0, 1] < -12
