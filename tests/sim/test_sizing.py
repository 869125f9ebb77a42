"""Sized vehicles of any proportions drive well untouched."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import G, axis, drive, heading, plane, rate_of, sized_car, speed, wheels_at

from skidpad import sim
from skidpad.sim.vehicle.description import box_corners
from skidpad.sim.vehicle.kinds import CHARACTERS
from skidpad.sim.vehicle.sizing import guess_kind

# Axle positions, track, wheel radius, and the body's size and lowest point.
SHAPES = {
    "toy": ((-0.25, 0.25), 0.35, 0.072, (0.42, 0.94, 0.33), 0.04, "ROAD_CAR"),
    "kart": ((-0.52, 0.52), 1.05, 0.14, (1.1, 1.8, 0.8), 0.05, "KART"),
    "car": ((-1.3, 1.3), 1.6, 0.35, (1.8, 4.2, 1.1), 0.2, "ROAD_CAR"),
    "cartoon": ((-0.66, 0.66), 0.85, 0.3, (1.5, 2.7, 1.2), 0.15, "ROAD_CAR"),
    "van": ((-1.4, 1.4), 1.5, 0.34, (1.9, 5, 2.4), 0.3, "ROAD_CAR"),
    "bus": ((-3, 3), 2.1, 0.5, (2.5, 12, 3), 0.35, "TRUCK"),
    "lorry": ((-3, 1.5, 2.8), 2, 0.52, (2.5, 9, 3.2), 0.5, "TRUCK"),
    "monster": ((-1.7, 1.7), 2.8, 1.05, (2.2, 5.2, 1.6), 1.7, "MONSTER_TRUCK"),
}


def model(ys, track, radius, size, clearance):
    return wheels_at(*ys, track=track, radius=radius), (box_corners() + np.array([0, 0, 0.5])) * size + (
        0,
        0,
        clearance,
    )


def assert_drives_well(car):
    top = car.controller.top_speed
    straight = drive(car, 40, plane(), rate=20, throttle=lambda t: t < 20, brake=lambda t: t >= 20)
    assert speed(straight).max() > 0.6 * top
    assert rate_of(straight, speed(straight)).min() < -0.6 * G
    assert abs(speed(straight)[-1]) < 1e-3
    assert np.abs(heading(straight)).max() < 1e-3
    for intent in (
        {"throttle": 1, "steer": lambda t: t > 4},
        {"throttle": lambda t: t < 6, "steer": lambda t: np.sign(np.sin(2.5 * t)) * (t > 6)},
        {"throttle": lambda t: t < 6, "steer": lambda t: 0.5 * (t > 5), "brake": lambda t: t > 7},
    ):
        result = drive(car, 14, plane(), rate=20, **intent)
        assert axis(result, (0, 0, 1))[:, 2].min() > np.cos(np.radians(14))
        assert not result.drive["reversing"][speed(result) < -0.5].any()
        assert np.abs(result.drive["slide_angle"]).max() < np.radians(35)


@pytest.mark.parametrize("name", SHAPES)
def test_a_model_gets_its_kind_and_drives_well(name):
    wheels, body = model(*SHAPES[name][:-1])
    assert guess_kind(wheels, body).name == SHAPES[name][-1]
    assert_drives_well(sim.sized_vehicle(wheels, body, guess_kind(wheels, body)))


@pytest.mark.parametrize(
    "kind",
    [kind for kind in sim.Kind if CHARACTERS[kind].form == sim.Form.WHEELED and not CHARACTERS[kind].slides],
)
def test_every_kind_drives_well(kind):
    assert_drives_well(sized_car(kind))


@settings(max_examples=30)
@given(st.integers(0, 2**32 - 1))
def test_any_proportions_drive_well(seed):
    rng = np.random.default_rng(seed)
    wheelbase = np.exp(rng.uniform(np.log(0.3), np.log(7)))
    track, radius = wheelbase * rng.uniform(0.35, 1), wheelbase * rng.uniform(0.08, 0.3)
    size = track * rng.uniform(0.8, 1.5), wheelbase * rng.uniform(1.1, 2), track * rng.uniform(0.4, 1.5)
    wheels, body = model((-wheelbase / 2, wheelbase / 2), track, radius, size, radius * rng.uniform(0.3, 1.5))
    assert_drives_well(sim.sized_vehicle(wheels, body, guess_kind(wheels, body)))


def test_the_handbrake_swings_a_road_car_and_the_throttle_a_drift_car():
    turned = drive(sized_car(start_speed=18), 2, plane(), steer=0.6, handbrake=True)
    powered = drive(sized_car(sim.Kind.DRIFT_CAR, start_speed=10), 3, plane(), steer=0.6, throttle=1)
    for result in (turned, powered):
        assert result.drive["slide_angle"].min() < -np.radians(20)


def test_a_resized_vehicle_keeps_its_stance():
    result = drive(
        sized_car(engine_curve=[(1000, 200), (6000, 200)]).checked().resized(3), 5, plane(), throttle=1
    )
    plain = drive(sized_car(engine_curve=[(1000, 200), (6000, 200)]), 5, plane(), throttle=1)
    assert speed(result)[-1] == pytest.approx(speed(plain)[-1], rel=0.03)
    assert result.travel[-1] == pytest.approx(3 * plain.travel[-1], rel=0.1)
