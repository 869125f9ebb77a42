"""Drivers that mind each other: distances against the closed form, passing, slicing and firm vehicles."""

import numpy as np
import pytest
from machines import box

from skidpad import sim
from skidpad.sim.traffic.giving_way import safe_speed
from skidpad.sim.vehicle.settings import ControlSource

LENGTH = 4.0
STRAIGHT = sim.Route(np.linspace((0, 20, 0), (0, -1500, 0), 1521), width=11.0)


def car(name, ahead, speed=0.0, manners=None, lane=0.0):
    """Driven by the AI at up to `speed`, or with no driver at all."""
    wheels = [sim.Wheel(hub=(x, y, 0.35)) for x in (-0.75, 0.75) for y in (-1.3, 1.3)]
    vehicle = sim.sized_vehicle(wheels, box((1.8, LENGTH, 1), (0, 0, 0.8)))
    vehicle.name, vehicle.position, vehicle.manners = name, (-lane, -ahead, 0), manners
    if speed:
        vehicle.controller.control_source, vehicle.route = ControlSource.AI, STRAIGHT
        vehicle.ai.max_speed, vehicle.ai.lane_offset, vehicle.start.start_speed = speed, lane, speed
    return vehicle


def traffic(**settings):
    return sim.Manners(sim.Manner.TRAFFIC, **settings)


def driven(vehicles, seconds):
    recording = sim.Simulation(vehicles).run(np.arange(0, seconds, 0.1))
    assert not recording.drive["impacts"].any()
    return -recording.position[..., 1], -recording.position[..., 0], recording.drive["speed"]


@pytest.mark.parametrize("seed", range(5))
def test_from_the_safe_speed_it_stops_just_where_the_one_ahead_does(seed):
    gap, ahead, braking, lag = np.random.default_rng(seed).uniform((0, 0, 1, 0.2), (80, 30, 9, 3))
    speed = safe_speed(gap, ahead, braking, lag)
    assert speed * lag + speed**2 / (2 * braking) == pytest.approx(gap + ahead**2 / (2 * braking))


@pytest.mark.parametrize("time_gap", [0.8, 2.0])
def test_it_settles_at_its_time_gap_behind_a_slower_car(time_gap):
    along, _, speed = driven([car("Fast", 0, 20, traffic(time_gap=time_gap)), car("Slow", 90, 10)], 50)
    assert speed[-1] == pytest.approx([10, 10], abs=0.1)
    assert along[-1, 1] - along[-1, 0] - LENGTH == pytest.approx(2.5 + 10 * time_gap, abs=0.5)


def test_a_queue_forms_behind_a_parked_car():
    cars = [car(f"Car {n}", 35 * n, 15, traffic()) for n in range(5)]
    along, _, speed = driven([*cars, car("Parked", 260)], 45)
    assert np.abs(speed[-1]).max() < 0.05
    assert np.diff(along[-1]) - LENGTH == pytest.approx(np.full(5, 2.5), abs=0.7)


@pytest.mark.parametrize("slow", [0, 8])
@pytest.mark.parametrize("overtake", [True, False])
def test_it_passes_in_a_free_lane_and_comes_back(slow, overtake):
    fast = car("Fast", 0, 18, traffic(lanes_left=1, overtake=overtake))
    along, aside, _ = driven([fast, car("Slow", 90, slow)], 35)
    assert (along[-1, 0] > along[-1, 1]) == overtake
    assert aside[:, 0].min() == pytest.approx(-3.5 * overtake, abs=0.4) and abs(aside[-1, 0]) < 0.1


def test_it_waits_for_a_car_in_the_other_lane_and_then_pulls_out():
    cars = [car(f"Car {n}", 22 * n, 12, traffic(), lane=-3.5) for n in range(8)]
    along, _, speed = driven([car("Held", 150, 8, traffic(lanes_left=1)), car("Parked", 185), *cars], 45)
    assert speed[:, 0].min() < 1 and along[-1, 0] > 220


def test_a_racer_passes_on_the_road():
    racer = car("Racer", 0, 25, sim.Manners(sim.Manner.RACE, time_gap=0.4))
    along, aside, _ = driven([racer, car("Slow", 80, 15)], 25)
    assert along[-1, 0] > along[-1, 1] + 50 and np.abs(aside).max() < 5.5 - 0.9


def test_like_cars_share_a_plan_and_keep_their_own_speeds():
    simulation = sim.Simulation([car("A", 0, 10, traffic()), car("B", 50, 16, traffic())])
    assert simulation.plans[0] is simulation.plans[1]
    assert simulation.run([20]).drive["speed"][0] == pytest.approx([10, 16], abs=0.1)


def test_slices_and_snapshots_give_the_same_bits():
    cars = [car("Fast", 0, 18, traffic(lanes_left=1)), car("Slow", 60, 8, traffic())]
    times = np.arange(240) / 24
    whole, simulation, parts = sim.Simulation(cars).run(times), sim.Simulation(cars), []
    for some in np.split(times, [1, 12, 13, 50, 121]):
        before = simulation.snapshot()
        simulation.run([some[-1] + 1])
        simulation.restore(before)
        parts.append(simulation.run(some))
    assert np.array_equal(sim.Recording.joined(parts).position, whole.position)


@pytest.mark.parametrize("order", [1, -1])
def test_a_firm_vehicle_is_not_pushed(order):
    ram, wall = car("Ram", 0), car("Wall", 12)
    ram.start.start_speed, moved = 15, []
    for firm in ([], [int(order > 0)]):
        simulation = sim.Simulation([ram, wall][::order])
        simulation.make_firm(firm)
        along = -simulation.run([2]).position[0, ::order, 1]
        moved.append(along[1] - 12)
        assert along[0] < along[1] - LENGTH + 0.1
    assert moved[0] > 3 and abs(moved[1]) < 0.005


def test_a_chaser_needs_a_quarry():
    with pytest.raises(sim.SkidpadError, match="Cop has no other vehicle to chase"):
        sim.Simulation([car("Cop", 0, 10, sim.Manners(sim.Manner.CHASE, quarry="Nobody"))])
