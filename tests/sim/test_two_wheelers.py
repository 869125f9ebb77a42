"""Motorcycles and bicycles."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machines import bike
from scenes import G, axis, block, drive, grid, heading, hills, keyed, plane, quaternion, rate_of, roll, speed

from skidpad import sim
from skidpad.sim.vehicle.link_assembly import linked_motions

COASTING = {"drag_area": 0, "rolling_resistance": 0, "engine_braking": 0}


@pytest.mark.parametrize("start_speed", [5, 10, 20, 35, 50])
@pytest.mark.parametrize("steer", [0.3, -0.9])
def test_the_steady_lean_is_that_of_theory(start_speed, steer):
    """Cossalter, Motorcycle Dynamics: the ideal roll angle, and what crown and spinning wheels add to it."""
    machine = bike(start_speed=start_speed, **COASTING)
    result = drive(machine, 5, plane(), steer=steer)
    sideways = abs(speed(result) * rate_of(result, heading(result)))[-20]
    height, crown = machine.body.centre_of_mass[2], machine.controller.crown_radius
    ideal = np.arctan(sideways / G)
    crowned = np.arcsin(crown * np.sin(ideal) / (height - crown))
    moment = (
        sum(wheel.inertia / wheel.radius for wheel in machine.wheels) * sideways * np.cos(ideal + crowned)
    )
    gyroscopic = moment / (machine.body.mass * np.hypot(G, sideways) * (height - crown))
    assert np.degrees(ideal) > 10
    assert roll(result)[-20] * np.sign(steer) == pytest.approx(
        ideal + crowned + gyroscopic, abs=np.radians(1)
    )


def test_it_steers_away_from_a_bend_to_lean_into_it():
    angle = drive(bike(start_speed=15), 3, plane(), steer=lambda t: 0.5 * (t > 0.1)).drive["steer_angle"][
        :, 0
    ]
    assert angle[7:12].max() < 0 < angle[-1]


@pytest.mark.parametrize("km_h", [50, 100, 160, 220])
def test_it_recovers_from_a_steer_pulse(km_h):
    machine = bike(start_speed=km_h / 3.6, rake=np.radians(25))
    result = drive(machine, 5, plane(), throttle=0.3, steer=lambda t: (t > 0.5) & (t < 0.8))
    assert np.degrees(roll(result)).max() > 15
    assert np.abs(np.degrees([roll(result), result.steer[:, 0]]))[:, -60:].max() < 0.1


def test_the_fork_turns_about_an_axis_with_its_rake_and_trail():
    machine = bike(rake=np.radians(25), trail=0.11)
    hubs, forks = linked_motions(machine, np.full((1, 2), 0.04), np.full((1, 2), 0.5))
    up = np.array([0, np.sin(np.radians(25)), np.cos(np.radians(25))])
    on_the_road = np.array([0, -0.7 - 0.11, 0])
    for place in (on_the_road, on_the_road + up):
        assert forks[0].offset_of(place)[0] == pytest.approx(0, abs=1e-12)
        assert hubs[0].offset_of(place)[0] == pytest.approx(0.04 * up)


def test_leaning_the_crown_of_each_tyre_touches_the_road():
    machine = bike(start_speed=12)
    result = drive(machine, 3, plane(), steer=1, throttle=0.1)
    hub = (
        result.position[-1, 0] + axis(result, np.add(machine.wheels[1].hub, (0, 0, result.travel[-1, 1])))[-1]
    )
    crown = machine.controller.crown_radius
    assert hub[2] == pytest.approx((0.31 - crown) * np.cos(roll(result)[-1]) + crown, abs=2e-3)


@pytest.mark.parametrize("kind", [sim.Kind.SPORT_BIKE, sim.Kind.BICYCLE])
@pytest.mark.parametrize("scale", [0.2, 1])
def test_it_starts_and_stops_upright(kind, scale):
    result = drive(
        bike(kind, scale),
        16,
        plane(),
        throttle=lambda t: (t > 1) & (t < 6),
        brake=lambda t: t > 6,
        steer=lambda t: 0.4 * (t < 9),
    )
    assert speed(result).max() > 5 * scale**0.5
    assert not result.drive["overturned"].any()
    assert abs(speed(result)[-1]) < 0.01 and np.abs(np.degrees(roll(result)[[0, -1]])).max() < 0.5


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.sampled_from([sim.Kind.SPORT_BIKE, sim.Kind.BICYCLE]))
def test_no_play_on_the_controls_brings_it_down_on_a_level_road(seed, kind):
    rng = np.random.default_rng(seed)

    def held(values):
        picks = rng.choice(values, 40)
        return lambda times: picks[(times * 1.3).astype(int)]

    intent = {"throttle": held([0, 0.5, 1]), "steer": held([-1, 0, 1]), "brake": held([0, 0, 0, 1])}
    assert not drive(bike(kind), 20, plane(), rate=5, **intent).drive["overturned"].any()


def test_it_rides_over_hills():
    result = drive(bike(position=(0, 0, 0.05)), 15, hills(), throttle=0.25, steer=lambda t: 0.3 * np.sin(t))
    assert not result.drive["overturned"].any() and speed(result).max() > 8


@pytest.mark.parametrize("turn", [0, 6])
def test_it_lands_a_jump(turn):
    ramp = sim.Placement(grid(lambda x, y: np.clip(-y - 10, 0, 8) ** 1.5 / 20 * (y > -18.5), 60, 120))
    result = drive(
        bike(start_speed=20, orientation=quaternion((0, 0, 1), turn)), 5, plane(), ramp, throttle=0.1
    )
    assert (result.drive["grounded_wheels"] == 0).sum() > 50
    assert not result.drive["overturned"].any() and speed(result)[-1] > 12


def test_it_crashes_into_a_wall_lies_still_and_can_be_picked_up():
    simulation = sim.Simulation(
        [bike(start_speed=20)], sim.Ground([plane(), block((20, 1, 3), at=(0, -10, 0))])
    )
    result = simulation.run(np.arange(480) / 60, keyed(throttle=1))
    assert axis(result, (0, 0, 1))[-1, 2] < 0.6 and result.drive["overturned"][-1, 0]
    assert np.ptp(result.position[-30:], axis=0).max() < 0.01
    result = simulation.run(8 + np.arange(180) / 60, keyed(recover=True))
    assert axis(result, (0, 0, 1))[-1, 2] > 0.99 and not result.drive["overturned"][-1, 0]


def test_without_stability_it_leans_past_the_grip_of_a_wet_road():
    falls = [
        drive(bike(start_speed=20, stability=on), 4, plane(0.5), steer=1).drive["overturned"].any()
        for on in (True, False)
    ]
    assert falls == [False, True]
