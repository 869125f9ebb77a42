"""Agents beside a street: its kerbs are at Y = ±6, and cars pass along X in lanes at Y = ±1.75."""

import numpy as np
import pytest
from test_walking import going, walks
from towns import block, plane

from skidpad.sim.navigation.crowds import Agent, Order, ticks_of
from skidpad.sim.navigation.footprints import first_hits, footprints_of
from skidpad.sim.navigation.records import GLANCE, RATE
from skidpad.sim.navigation.settings import OrderKind

KERB, SECONDS = 0.14, 60
STREET = plane(60), block((-60, 6, 0), (60, 12, KERB)), block((-60, -12, 0), (60, -6, KERB))


def cars(arrivals, yields=False, speed=10.0):
    """One passes X = 0 at each of these times, in the two lanes by turns."""
    times, ways = ticks_of(SECONDS)[::GLANCE], (-1.0) ** np.arange(len(arrivals))
    poses = np.zeros((len(times), len(arrivals), 7))
    poses[..., 0], poses[..., 1], poses[..., 3] = ways * speed * (times[:, None] - arrivals), -1.75 * ways, 1
    low, high = (np.tile(corner, (len(arrivals), 1)) for corner in ((-2.2, -0.9, 0), (2.2, 0.9, 1.5)))
    return footprints_of(poses, low, high, [yields] * len(arrivals))


def walked(agents, boxes, ground=STREET):
    steps = walks(agents, SECONDS, *ground, footprints=boxes)
    return steps["position"], first_hits(steps, boxes, 0.4, 1.8)


@pytest.mark.parametrize("minds", [True, False])
def test_it_waits_on_the_pavement_until_the_cars_have_gone(minds):
    agent = Agent((0, -8, KERB), [Order(point=(0, 8, KERB), mind_traffic=minds)])
    places, hits = walked([agent], cars(np.arange(2, 12, 0.7)))
    assert bool(hits) != minds
    assert (places[: 6 * RATE, 0, 1].max() < -6) == minds
    assert places[-1, 0] == pytest.approx((0, 8, KERB), abs=0.03)


@pytest.mark.parametrize("seed", range(6))
def test_a_crowd_gets_across_random_traffic_untouched(seed):
    random = np.random.default_rng(seed)
    sides = random.choice((-1, 1), 8)
    starts = np.column_stack([np.arange(8) * 5.0 - 20, sides * random.uniform(7, 11, 8), np.full(8, KERB)])
    goals = random.permutation(starts) * (1, 0, 1) - starts * (0, 1, 0)
    agents = [going(*ends, speed=random.uniform(1.2, 1.8)) for ends in zip(starts, goals, strict=True)]
    places, hits = walked(agents, cars(random.uniform(0, 30, 12), speed=random.uniform(6, 20)))
    assert not hits
    assert places[-1] == pytest.approx(goals, abs=0.05)


def test_it_crosses_square_on_and_then_keeps_to_the_pavement():
    places, _ = walked([going((-20, -7, KERB), (20, 8, KERB))], cars([1, 2]))
    in_the_street = places[np.abs(places[:, 0, 1]) < 5.5, 0]
    assert np.ptp(in_the_street[:, 0]) < 0.5
    assert places[-1, 0] == pytest.approx((20, 8, KERB), abs=0.03)


def test_a_wanderer_keeps_off_the_roadway():
    agents = [Agent((10 * n, 8, KERB), [Order(OrderKind.WANDER, seed=n)]) for n in range(4)]
    places, _ = walked(agents, cars([1, 2]))
    assert places[..., 1].min() > 5.9
    assert np.ptp(places[..., 0], axis=0).min() > 5


@pytest.mark.parametrize("yields", [True, False])
def test_with_no_gap_it_steps_out_only_before_drivers_that_will_stop(yields):
    places, _ = walked([going((0, -7, KERB), (0, 8, KERB))], cars(np.arange(0, 70, 0.7), yields))
    assert places[3 * RATE, 0, 1] < -6
    assert (places[-1, 0, 1] > 7.9) == yields


def test_one_that_walks_down_a_lane_steps_aside():
    places, hits = walked([going((-10, -1.75, 0), (20, -1.75, 0))], cars([8]), [plane(60)])
    assert not hits
    assert places[-1, 0] == pytest.approx((20, -1.75, 0), abs=0.03)
