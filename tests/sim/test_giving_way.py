"""Traffic at junctions, in tight bends and at crossings: nobody touches, and everybody gets through."""

import numpy as np
import pytest
from machines import semi
from test_traffic import LENGTH, car, traffic

from skidpad import sim
from skidpad.sim.vehicle.settings import ControlSource

LANE = 1.75


def road(heading, turn=0, radius=12.0):
    """It heads for the origin, in degrees from -Y, and turns there by a right angle: 1 left and -1 right."""
    run, arc = np.arange(1.0, 300), np.linspace(0, np.pi / 2, round(1.6 * radius))
    points = np.concatenate([-radius - run[::-1], -radius + radius * np.sin(arc), 0 * run]) + 0j
    points += 1j * turn * np.concatenate([0 * run, radius - radius * np.cos(arc), radius + run])
    points = (points if turn else np.arange(-300.0, 300) + 0j) * -1j * np.exp(1j * np.radians(heading))
    return sim.Route(np.column_stack([points.real, points.imag, 0 * points.real]))


def reversed_road(route):
    return sim.Route(route.points[::-1].copy())


def on(route, short, vehicle=None, speed=10.0, name="Car"):
    """In the right lane, about this far short of the road's middle."""
    vehicle, points = vehicle or car(name, 0, speed, traffic()), np.asarray(route.points)
    place = points[len(points) // 2 - round(short)]
    x, y, _ = points[len(points) // 2 - round(short) + 1] - place
    turn = np.arctan2(x, -y) / 2
    vehicle.position, vehicle.orientation = (
        (place[0] + LANE * y, place[1] - LANE * x, 0),
        (np.cos(turn), 0, 0, np.sin(turn)),
    )
    vehicle.controller.control_source, vehicle.route, vehicle.manners = ControlSource.AI, route, traffic()
    vehicle.ai.max_speed, vehicle.ai.lane_offset, vehicle.start.start_speed = speed, LANE, 0.6 * speed
    return vehicle


def stream(route, random, count=4):
    shorts = 25 + np.cumsum(random.uniform(14, 30, count))
    return [
        on(route, short, speed=random.uniform(8, 13), name=f"Car {id(route)} {short}") for short in shorts
    ]


def get_through(vehicles, seconds=55):
    recording = sim.Simulation(vehicles).run(np.arange(0, seconds, 0.5))
    assert not recording.drive["impacts"].any()
    away = np.linalg.norm(recording.position[..., :2], axis=2)
    assert away.min(axis=0).max() < 15 and away[-1].min() > 30
    return recording


@pytest.mark.parametrize("seed", range(3))
def test_four_streams_share_a_crossroads(seed):
    random = np.random.default_rng(seed)
    get_through([vehicle for way in (0, 90, 180, 270) for vehicle in stream(road(way), random, 3)])


@pytest.mark.parametrize(("seed", "turn"), [(0, 1), (1, -1), (2, 1), (7, -1)])
def test_a_semi_turns_into_a_busy_street(seed, turn):
    random, (tractor, trailer) = np.random.default_rng(seed), semi()
    get_through(
        [on(road(0, turn), 55, tractor), trailer, *stream(road(90), random), *stream(road(270), random)]
    )


@pytest.mark.parametrize("ahead", [-12, 0, 12])
def test_two_semis_take_a_tight_bend_in_turn(ahead):
    bend, (one, first), (two, second) = road(0, 1, 14), semi(), semi()
    two.name, second.name, second.towed_by = "Other", "Other's trailer", "Other"
    get_through([on(bend, 70, one), first, on(reversed_road(bend), 70 + ahead, two), second])


def test_it_gives_way_to_a_driver_that_minds_nobody():
    hero = on(road(90), 70, name="Hero")
    hero.manners = None
    recording = get_through([on(road(0), 67), hero], 20)
    assert recording.drive["speed"][8:, 1].min() > 9 > 6 > recording.drive["speed"][8:, 0].min()


def keyed_hero(route, short, speed):
    hero = on(route, short, name="Hero")
    hero.controller.control_source, hero.route, hero.manners = ControlSource.KEYS, None, None
    hero.start.start_speed = speed
    return hero


@pytest.mark.parametrize(("heading", "speed"), [(90, 12), (270, 25), (60, 18), (120, 8)])
def test_it_gives_way_to_a_keyed_hero(heading, speed):
    random, hero = np.random.default_rng(speed), keyed_hero(road(heading), 6 * speed, speed)
    simulation = sim.Simulation([hero, *stream(road(0), random), *stream(road(180), random)])
    recording = simulation.run(np.arange(0, 35, 0.5), sim.Intent(throttle=0.2))
    assert not recording.drive["impacts"].any()
    assert np.linalg.norm(recording.position[-1, :, :2], axis=1).min() > 30


@pytest.mark.parametrize(("heading", "short"), [(90, 120), (180, 60)], ids=["far off", "oncoming"])
def test_it_does_not_slow_for_a_hero_that_will_miss_it(heading, short):
    speeds = [
        sim.Simulation([on(road(0), 40), *heroes]).run(np.arange(0, 8, 0.5)).drive["speed"][:, 0]
        for heroes in ([], [keyed_hero(road(heading), short, 16)])
    ]
    assert speeds[1] == pytest.approx(speeds[0], abs=0.1)


def test_oncoming_cars_do_not_slow_each_other():
    bend = road(0, 1, 14)
    pair = [on(bend, 60), on(reversed_road(bend), 60, name="Other")]
    assert get_through(pair, 20).position[:, 0] == pytest.approx(
        get_through(pair[:1], 20).position[:, 0], abs=1
    )


@pytest.mark.parametrize("sets_out", [3.0, 6.0, 20.0])
def test_it_stops_for_a_walker_unless_it_will_be_past(sets_out):
    times = np.arange(300) / 10
    across = np.clip(1.2 * (times - sets_out) - 5, -5, 5)
    simulation = sim.Simulation([car("Car", 0, 14, traffic())])
    simulation.give_way_to(np.column_stack([across, 0 * times - 120, 0 * times])[:, None], 10)
    recording = simulation.run(times)
    along, speed = -recording.position[:, 0, 1], recording.drive["speed"][:, 0]
    assert np.abs(along - 120)[np.abs(across) < 1.3].min() > LENGTH / 2 + 1.5
    assert (speed.min() > 13.5) == (sets_out == 20) and along[-1] > 200
