"""Trailers on balls and fifth wheels."""

import numpy as np
import pytest
from laps import on_route
from machines import box_trailer, semi
from scenes import G, drive, hills, keyed, plane, point, sized_car, speed, tuned

from skidpad import sim


def car_and_trailers(count=1, **values):
    train = [sized_car(**values)]
    for number in range(count):
        train.append(box_trailer(train[-1], f"Box {number}"))
    return train


def gap(result, train, index):
    ends = (
        point(result, train[index - 1].controller.tow_point, index - 1),
        point(result, train[index].controller.coupling, index),
    )
    return np.linalg.norm(ends[0] - ends[1], axis=1).max()


def radius_of(points):
    x, y = points[:, :2].T
    a, b, c = np.linalg.lstsq(np.stack([2 * x, 2 * y, 0 * x + 1], 1), x * x + y * y, rcond=None)[0]
    return np.sqrt(c + a * a + b * b)


@pytest.mark.parametrize(
    ("train", "steer"), [(semi((8.5,)), 0.35), (car_and_trailers(), 0.6), (car_and_trailers(3), 0.5)]
)
def test_at_a_walk_the_last_axle_tracks_inside_by_the_geometry(train, steer):
    tuned(train[0], top_speed=1.0, narrow_lock_speed=30)
    result = drive(train, 200, plane(), rate=2, throttle=1, steer=steer)
    axles = [np.array(vehicle.wheels[-1].hub) * (0, 1, 0) for vehicle in train]
    radii = [radius_of(point(result, axle, index)[250:]) for index, axle in enumerate(axles)]
    squared = radii[0] ** 2
    for index in range(1, len(train)):
        squared += (train[index - 1].controller.tow_point[1] - axles[index - 1][1]) ** 2
        squared -= (train[index].controller.coupling[1] - axles[index][1]) ** 2
    assert radii[0] - radii[-1] == pytest.approx(radii[0] - np.sqrt(squared), rel=0.03)


@pytest.mark.parametrize("make", [semi, car_and_trailers])
def test_reversed_carelessly_it_jack_knifes_to_its_limit(make):
    train = make()
    result = drive(train, 25, plane(), throttle=-0.6, steer=0.1)
    assert np.abs(result.joints[:, 0, 2]).max() == pytest.approx(train[1].controller.max_yaw, abs=0.01)
    assert gap(result, train, 1) < 0.005


@pytest.mark.parametrize("train", [semi(), car_and_trailers(3)])
def test_the_hitches_stay_closed_over_hills_and_through_a_recovery(train):
    train[0].position = (0, 0, 0.5)
    intent = {"throttle": 1, "steer": lambda t: 0.6 * np.sin(t), "recover": lambda t: t > 15}
    result = drive(train, 20, hills(), rate=240, **intent)
    assert speed(result).max() > 10 and result.drive["recoveries"][-1].tolist() == [1] * len(train)
    assert max(gap(result, train, index) for index in range(1, len(train))) < 0.005


def test_both_stand_as_modelled_and_the_tractor_carries_its_share():
    tractor, trailer = train = semi()
    result = drive(train, 1, plane())
    assert np.abs(result.travel[-1]).max() < 1e-3
    load = result.wheels["load"][-1, :4].sum() / G
    assert load == pytest.approx(tractor.body.mass + 0.4 * trailer.body.mass, rel=0.01)


def test_trailer_brakes_shorten_a_stop():
    def distance(share):
        train = semi(start_speed=20)
        train[1].controller.trailer_brakes = share
        return -drive(train, 12, plane(), throttle=lambda t: -1.0 * (t < 1), brake=lambda t: t >= 1).position[
            -1, 0, 1
        ]

    assert 20**2 / (2 * G) < distance(1) < 0.8 * distance(0)


def test_a_fifth_wheel_rolls_with_its_tractor_and_a_ball_does_not():
    rolls = [
        np.abs(drive(train, 6, plane(), steer=0.3).joints[:, 0, 1]).max()
        for train in (semi(start_speed=12), car_and_trailers(start_speed=15))
    ]
    assert rolls[0] < 1e-3 < rolls[1]


def test_an_unhitched_trailer_stands_on_its_legs():
    trailer = semi()[1]
    trailer.towed_by = ""
    assert np.abs(drive(trailer, 3, plane()).position).max() < 0.05


def test_the_ai_swings_wide_so_that_the_train_straddles_its_line():
    angle = np.linspace(0, 2 * np.pi, 130, endpoint=False)
    route = sim.Route(20 * np.stack([np.cos(angle), np.sin(angle), 0 * angle], 1), closed=True)
    tractor, trailer = semi()
    tractor = on_route(tractor, route)
    trailer.orientation = tractor.orientation
    result = sim.Simulation([tractor, trailer], sim.Ground([plane()])).run(np.arange(120) / 2, keyed())
    front, rear = radius_of(point(result, (0, -1.9, 0))[60:]), radius_of(point(result, (0, 8.65, 0), 1)[60:])
    assert front - rear > 1.5
    assert (front + rear) / 2 == pytest.approx(20, abs=0.25)


@pytest.mark.parametrize(
    ("towed_by", "form", "message"),
    [("Nobody", "TRAILER", "not simulated"), ("Trailer", "TRAILER", "ring"), ("Tractor", "WHEELED", "form")],
)
def test_a_hitch_that_cannot_be_is_refused(towed_by, form, message):
    tractor, trailer = semi()
    with pytest.raises(sim.SkidpadError, match=message):
        sim.Simulation([tractor, tuned(trailer, towed_by=towed_by, form=form)])
