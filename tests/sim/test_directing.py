"""Marks, targets, jumps, drifts, stunts and parking, measured from the motion alone."""

import dataclasses

import numpy as np
import pytest
from directed import (
    CARS,
    FPS,
    car_of,
    circle_drift,
    feasible_marks,
    jump,
    misses,
    path_of,
    shoot,
    slide_angles,
)
from laps import built_in, offsets, on_route
from scenes import G, heading, hills, keyed, plane, speed

from skidpad import sim
from skidpad.sim import Direction, Kind

STRAIGHT = sim.Route(path_of((600, 0)))


def on_straight(kind=Kind.ROAD_CAR, engine=False, **controller):
    return on_route(car_of(kind, engine, **controller), STRAIGHT)


def problems(script):
    return [outcome.problem for outcome in script.outcomes if outcome.problem]


def test_feasible_marks_on_random_paths_are_met():
    found = []
    for seed in range(14):
        car, marks = feasible_marks(car_of(CARS[seed % 7], engine=seed >= 7), seed)
        found += misses(shoot(car, marks, 30)[0], marks).tolist()
    assert np.mean(np.less(found, 0.25)) >= 0.95 and max(found) < 1


@pytest.mark.parametrize("kind", [Kind.TANK, Kind.SPORT_BIKE, Kind.BAJA_RACER, "ARCADE"])
def test_other_forms_meet_marks(kind):
    car = car_of(Kind.ROAD_CAR, handling="ARCADE") if kind == "ARCADE" else built_in(kind)
    points = path_of((40, 0), (60, 1 / 40), (200, 0))
    marks = [Direction(time=time, place=tuple(points[at])) for time, at in ((9, 70), (19, 180), (26, 260))]
    assert misses(shoot(on_route(car, sim.Route(points)), marks, 26)[0], marks).max() < 0.25


def test_one_mark_is_reached_as_gently_as_the_least_squared_acceleration_allows():
    """From rest, over d in t with a free end, that acceleration starts at 3d/t² and fades to nothing."""
    result, _ = shoot(on_straight(), [Direction(time=12, place=(0, -100, 0))], 12)
    gained = np.diff(speed(result)) * FPS
    assert (gained**2).sum() / FPS < 1.1 * 3 * 100**2 / 12**3
    assert not result.drive["brake"][FPS:].max() > 0.05


def test_speeds_stops_and_waits_on_hills():
    marks = [
        Direction(time=8, place=(1.5, -50, 0), arrival="SPEED", speed=11),
        Direction(time=14, place=(0, -90, 0), arrival="STOP", duration=4),
        Direction(time=40, place=(0, -110, 0), arrival="STOP", drive_on=False),
    ]
    car = on_straight(engine=True)
    car.position, car.route = (0, 0, 0.2), sim.Route(path_of((250, 0)))
    result, script = shoot(car, marks, 50, hills())
    assert misses(result, marks).max() < 0.25 and not problems(script)
    assert speed(result)[8 * FPS] == pytest.approx(11, abs=0.3)
    assert np.abs(speed(result)[int(14.3 * FPS) : 18 * FPS]).max() < 0.05
    assert result.position[-1, 0, 1] == pytest.approx(-110, abs=0.25)


def test_marks_count_on_from_lap_to_lap():
    points = path_of((2 * np.pi * 30, 1 / 30))[:-1]
    marks = [Direction(time=time, place=tuple(points[at])) for time, at in ((14, 250), (24, 120), (33, 10))]
    result, script = shoot(on_route(car_of(Kind.ROAD_CAR), sim.Route(points, closed=True)), marks, 33)
    assert misses(result, marks).max() < 0.25 and not problems(script)


@pytest.mark.parametrize("engine", [False, True])
def test_the_earliest_time_is_that_of_full_throttle_and_later_marks_are_still_met(engine):
    flat_out, _ = shoot(car_of(Kind.ROAD_CAR, engine), [], 12, intent=keyed(throttle=1))
    marks = [Direction(time=3, place=(0, -100, 0)), Direction(time=25, place=(0, -300, 0))]
    result, script = shoot(on_straight(engine=engine), marks, 25)
    soonest = np.interp(100, -flat_out.position[:, 0, 1], flat_out.times)
    assert script.outcomes[0].earliest == pytest.approx(soonest, rel=0.03)
    assert problems(script) == ["is too soon"] and misses(result, marks)[1] < 0.25


@pytest.mark.parametrize(
    ("directions", "words"),
    [
        ([Direction(time=9, place=(30, -50, 0))], "30.0 m from the path"),
        ([Direction(time=9, place=(0, -60, 0)), Direction(time=12, place=(0, -20, 0))], "behind"),
        ([Direction(time=9, place=(0, -20, 0), arrival="SPEED", speed=40)], "as near as it can get to 40"),
        ([Direction("JUMP", place=(0, -80, 0))], "no ramp"),
        ([Direction("DRIFT", place=(0, -40, 0), end=(0, -90, 0))], "no bend"),
    ],
)
def test_what_cannot_be_done_is_named(directions, words):
    result, script = shoot(on_straight(), directions, 13)
    assert words in problems(script)[0] and np.abs(result.position[:, 0, 0]).max() < 0.1


@pytest.mark.parametrize("radius", [10, 14])
def test_a_short_sharp_corner_is_drifted_at_the_whole_angle(radius):
    easing = [(7, 1 / (2.6 * radius)), (6, 1 / (1.7 * radius))]
    points = path_of((70, 0), *easing, (7, 1 / radius), *easing[::-1], (60, 0))
    drift = Direction("DRIFT", place=tuple(points[120]), end=tuple(points[230]))
    result, script = shoot(on_route(car_of(Kind.ROAD_CAR), sim.Route(points)), [drift], 16)
    assert not any(problems(script))
    assert np.degrees(np.abs(result.drive["slide_angle"]).max()) == pytest.approx(30, abs=5)


def test_a_directed_drive_is_its_intent_and_nothing_else_and_resumes_to_the_bit():
    points = path_of((60, 0), (50, 1 / 22), (80, 0))
    brief = [
        Direction(time=5, place=(0, -30, 0)),
        Direction("DRIFT", place=(0, -60, 0), end=tuple(points[220])),
    ]
    car = dataclasses.replace(on_route(car_of(Kind.DRIFT_CAR), sim.Route(points)), brief=sim.Brief(brief))
    simulation, times = sim.Simulation([car]), np.arange(14 * 240) / 240
    early = simulation.run(times[:2000])
    snapshot, late = simulation.snapshot(), simulation.run(times[2000:])
    simulation.restore(snapshot)
    assert (simulation.run(times[2000:]).position == late.position).all()

    result = sim.Recording.joined([early, late])
    car.brief, car.controller.control_source = None, "KEYS"
    given = {name: result.drive[name][:, 0] for name in sim.INTENT.names if name != "gear"}
    intent = keyed(
        **{name: lambda t, row=row: row[np.rint(t * 240).astype(int)] for name, row in given.items()}
    )
    assert np.degrees(result.drive["slide_angle"].max()) > 25
    assert (sim.Simulation([car]).run(times, intent).position == result.position).all()


def test_a_target_is_followed_in_time_through_a_change_of_direction():
    times, forward = np.arange(22 * FPS) / FPS, path_of((20, 0), (30, 1 / 20), (10, 0))
    along = np.where(
        times < 12, 30 - 30 * np.cos(times * np.pi / 12), 50 + 10 * np.cos((times - 12) * np.pi / 10)
    )
    points = np.column_stack([np.interp(2 * along, np.arange(len(forward)), axis) for axis in forward.T])
    result, script = shoot(on_straight(), [], times[-1], target=sim.Target(times, points))
    assert np.linalg.norm((result.position[:, 0] - points)[:, :2], axis=1).max() < 0.35
    assert speed(result).min() < -2.5 and not script.following.problem


def test_a_target_that_no_car_could_follow_is_named_and_caught_up_with():
    times = np.arange(20 * FPS) / FPS
    points = np.outer(np.clip(times - 4, 0, 6) * 20, (0, -1, 0))
    result, script = shoot(on_straight(), [], times[-1], target=sim.Target(times, points))
    assert "more sharply" in script.following.problem
    assert result.position[-1, 0, 1] == pytest.approx(-120, abs=0.3)


@pytest.mark.parametrize(
    ("kind", "engine", "reach"), [(Kind.ROAD_CAR, 0, 14), (Kind.BUGGY, 1, 32), (Kind.TRUCK, 1, 16)]
)
def test_a_jump_lands_on_its_place_at_about_the_speed_of_a_thrown_point(kind, engine, reach):
    miss, outcome = jump(car_of(kind, engine), reach, aside=0.6)
    thrown = np.sqrt(G * reach**2 * (1 + 0.2**2) / (2 * (2 + 0.2 * reach)))
    assert miss < 0.5 and not outcome.problem and outcome.speed == pytest.approx(thrown, rel=0.2)


def test_a_jump_with_too_short_a_run_up_says_so():
    miss, outcome = jump(car_of(Kind.ROAD_CAR), 50, run_up=25)
    assert miss > 5 and "short" in outcome.problem


@pytest.mark.parametrize(
    ("kind", "engine", "side", "grip"),
    [(Kind.DRIFT_CAR, 0, 1, 1), (Kind.ROAD_CAR, 1, -1, 1), (Kind.KART, 0, -1, 1), (Kind.PICKUP, 1, 1, 0.6)],
)
def test_a_rear_driven_car_holds_a_drift_and_drives_out_of_it(kind, engine, side, grip):
    seconds, result, outcome = circle_drift(
        car_of(kind, engine, drive="REAR"), side=side, ground=[plane(grip)]
    )
    assert seconds >= 5 and not outcome.problem
    after = result.times > outcome.end + 1.5
    assert (
        np.abs(result.drive["slide_angle"][after]).max() < 0.07 and not result.drive["aids_off"][after].any()
    )


@pytest.mark.parametrize(("kind", "angle"), [(Kind.ROAD_CAR, 40), (Kind.BAJA_RACER, 30)])
def test_an_all_wheel_drive_frees_its_front_axle_for_a_drift_alone(kind, angle):
    seconds, result, outcome = circle_drift(car_of(kind), angle=angle)
    assert seconds >= 5 and not outcome.problem
    assert (result.drive["two_wheel_drive"] == result.drive["aids_off"]).all()


def test_a_drift_changes_sides_with_the_bends_and_a_later_mark_is_met():
    points = path_of((80, 0), (55, 1 / 24), (22, 0), (60, -1 / 30), (150, 0))
    drift = Direction("DRIFT", place=tuple(points[150]), end=tuple(points[450]))
    mark = Direction(time=27, place=tuple(points[620]))
    result, script = shoot(on_route(car_of(Kind.DRIFT_CAR), sim.Route(points)), [drift, mark], 27)
    angles = slide_angles(result)[2 * FPS :]
    assert min((np.abs(angles - angle) < 5).sum() for angle in (30, -30)) > 2 * FPS and not problems(script)
    assert np.abs(offsets(result.position[:, 0], points)[0]).max() < 1 and misses(result, [mark])[0] < 0.25


def test_a_two_wheeler_rides_through_a_drift_that_it_cannot_do():
    points = path_of((40, 0), (50, 1 / 22), (40, 0))
    drift = Direction("DRIFT", place=tuple(points[80]), end=tuple(points[180]))
    result, script = shoot(on_route(built_in(Kind.SPORT_BIKE), sim.Route(points)), [drift], 16)
    assert "left out" in problems(script)[0] and not result.drive["overturned"].any()


def stunt(car, kind, seconds, **values):
    result, script = shoot(car, [Direction(kind, drive_on=False, **values)], seconds)
    assert not problems(script) and abs(speed(result)[-1]) < 0.05
    return result, np.degrees(heading(result))


@pytest.mark.parametrize("engine", [False, True])
def test_the_ready_made_stunts(engine):
    car = on_straight(Kind.DRIFT_CAR, engine, differential="LIMITED" if engine else "OPEN")
    result, _ = stunt(car, "BURNOUT", 6, duration=4)
    assert np.abs(result.position[..., :2]).max() < 1 and (result.wheels["rpm"][:, 2] > 90).sum() > 3 * FPS
    result, turned = stunt(car, "DOUGHNUT", 24, circles=2, side="RIGHT")
    assert turned[-1] == pytest.approx(720, abs=45) and np.abs(result.position[..., :2]).max() < 12
    for turn in (90, 180):
        result, turned = stunt(car, "HANDBRAKE_TURN", 14, time=6, turn=np.radians(turn))
        assert turned[-1] == pytest.approx(-turn, abs=15) and result.drive["handbrake"].any()
    result, turned = stunt(car, "J_TURN", 15)
    assert turned[-1] == pytest.approx(-180, abs=10) and speed(result).min() < -5 and speed(result).max() > 2


def test_an_emergency_stop_is_about_as_short_as_the_grip_allows_and_the_drive_goes_on():
    result, _ = shoot(on_straight(), [Direction("EMERGENCY_STOP", time=10, duration=2)], 18)
    travelled = result.position[10 * FPS, 0, 1] - result.position[13 * FPS, 0, 1]
    assert 1 <= travelled / (speed(result)[10 * FPS] ** 2 / (2 * G)) < 1.2 and speed(result)[-1] > 5


@pytest.mark.parametrize("seed", range(7))
def test_it_parks_at_random_poses(seed):
    rng = np.random.default_rng(seed)
    place, turn = (rng.uniform(-20, 20), rng.uniform(-60, -20), 0), rng.uniform(-np.pi, np.pi)
    car = on_route(car_of(CARS[seed], engine=seed % 3 == 0), sim.Route(path_of((70, 0))))
    result, script = shoot(
        car, [Direction("PARK", place=place, heading=turn, back_in=seed % 2 == 1)], 70, rate=4
    )
    assert result.position[-1, 0, :2] == pytest.approx(place[:2], abs=0.2) and not problems(script)
    assert abs(np.angle(np.exp(1j * (heading(result)[-1] + turn)))) < np.radians(4)
