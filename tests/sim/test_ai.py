"""The AI driver on paths of our own."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from laps import LIMIT, built_in, lap, offsets, on_route, route_of
from numpy.lib.recfunctions import structured_to_unstructured
from scenes import (
    G,
    axis,
    block,
    drive,
    grid,
    heading,
    plane,
    quaternion,
    rate_of,
    sized_car,
    speed,
    wheels_at,
)
from test_invariants import scrambled

from skidpad import sim
from skidpad.geometry import tracks


def straight(length=200, **values):
    along = np.linspace(0, length, 5)
    return sim.Route(np.stack([0 * along, -along, 0 * along], axis=1), **values)


def circle(radius, z=0.0, **values):
    angle = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    return sim.Route(
        np.stack([radius * np.cos(angle), radius * np.sin(angle), 0 * angle + z], 1), True, **values
    )


def winding(closed=False, **values):
    points = [(0, 0, 0), (0, -40, 0), (30, -70, 0), (70, -50, 0), (60, -10, 0), (30, 20, 0)]
    line = tracks.catmull_rom(points, closed, 1.0)
    return sim.Route(line.points, closed, control=line.control, **values)


def telemetry(result, name):
    return result.drive[name][:, 0]


def distance_from(route, result):
    return np.abs(offsets(result.position[:, 0], np.asarray(route.points))[0])


@pytest.mark.parametrize(
    "values",
    [
        {},
        {"engine_curve": [(1000, 180), (4500, 260), (7000, 0)], "shift_duration": 0.3},
        {"handling": "ARCADE"},
        {"drive": "FRONT", "anti_lock": False, "traction_control": False},
        {"invert_steer": True, "steer_sensitivity": 1.5},
    ],
    ids=["direct", "engine", "arcade", "no aids", "inverted"],
)
@pytest.mark.parametrize("backward", [False, True])
def test_it_follows_an_open_path_and_stops_at_its_end(values, backward):
    route = winding()
    result = drive(on_route(sized_car(**values), route, backward=backward), 70, plane(), rate=10)
    assert distance_from(route, result).max() < (0.6 if "handling" in values else 0.25)
    assert result.position[-1, 0] == pytest.approx(route.points[-1], abs=0.2)
    assert abs(speed(result)[-1]) < 1e-3
    assert np.sign(speed(result)[50]) == (-1 if backward else 1)


def test_it_holds_the_maximum_speed_within_its_pedal_levels():
    result = drive(on_route(sized_car(), straight(600), pace=0, acceleration=0.3, braking=0.2), 70, plane())
    assert speed(result)[1200:2400] == pytest.approx(12, abs=0.02)
    assert telemetry(result, "throttle").max() == pytest.approx(0.3)
    assert telemetry(result, "brake").max() == pytest.approx(0.2, abs=0.02)
    assert np.abs(heading(result)).max() < 1e-6


@pytest.mark.parametrize(("radius", "expected"), [(9, 4), (10, 4), (15, 6)])
def test_corner_speed_caps_tight_bends(radius, expected):
    result = drive(on_route(sized_car(), circle(radius), corner_speed=4, pace=0.6), 20, plane())
    assert speed(result)[-1] == pytest.approx(expected, rel=0.03)


@pytest.mark.parametrize("grip", [1, 0.45, 0.1])
def test_the_pace_runs_from_calm_to_the_limit_of_the_surface(grip):
    def cornering(pace):
        result = drive(on_route(sized_car(), circle(40), **LIMIT | {"pace": pace}), 60, plane(grip), rate=5)
        assert np.abs(telemetry(result, "path_error")).max() < 0.8
        return speed(result)[-1] ** 2 / 40 / (grip * G)

    assert [cornering(pace) for pace in (0, 0.5, 1)] == pytest.approx([0.25, 0.6, 0.93], abs=0.05)


def test_it_slows_before_a_slippery_bend():
    route = winding()
    result = drive(
        on_route(sized_car(), route, **LIMIT), 60, plane(1, 70), plane(0.15, at=(0, 0, -1e-3)), rate=10
    )
    assert distance_from(route, result).max() < 1


@pytest.mark.parametrize("bank", [15, -8])
def test_it_uses_the_banking(bank):
    slope = np.tan(np.radians(bank))
    bowl = sim.Placement(grid(lambda x, y: slope * (np.hypot(x, y) - 50), 130, 260))
    car = on_route(sized_car(), circle(50), **LIMIT | {"pace": 0.5})
    car.position = (50, 0, 0.3)
    result = drive(car, 40, bowl, rate=5)
    assert speed(result)[-1] ** 2 == pytest.approx(50 * G * (0.6 + slope) / (1 - 0.6 * slope), rel=0.08)
    assert np.abs(telemetry(result, "path_error")[50:]).max() < 0.3


@pytest.mark.parametrize("slow", [True, False])
def test_it_keeps_its_wheels_down_over_a_crest_under_a_flat_path(slow):
    hump = sim.Placement(grid(lambda x, y: 2.5 * np.exp(-(((y + 150) / 12) ** 2)), 700, 700))
    result = drive(on_route(sized_car(), straight(300), **LIMIT, slow_for_crests=slow), 25, plane(), hump)
    assert (telemetry(result, "grounded_wheels").min() > 0) == slow
    assert speed(result).max() > 22


def test_a_lane_offset_is_to_the_right():
    result = drive(on_route(sized_car(), circle(40, width=10), lane_offset=2), 30, plane(), rate=5)
    assert np.hypot(*result.position[:, 0, :2].T) == pytest.approx(42, abs=0.1)


@pytest.mark.parametrize("lane", [-4, 2.5])
def test_it_merges_into_a_lane_that_was_chosen_after_it_was_placed(lane):
    route = straight(200)
    route.width = np.full(len(route.points), 12.0)
    car = on_route(sized_car(), route)
    car.ai.lane_offset = lane
    result = drive(car, 12, plane())
    assert np.degrees(np.abs(heading(result))).max() < 8
    assert result.position[-1, 0, 0] == pytest.approx(-lane, abs=0.05)


def test_the_racing_line_is_faster_and_stays_on_the_road():
    route = winding(True)
    route.width = np.full(len(route.points), 12.0)
    middle, racing = (lap(sized_car(), route, **LIMIT, racing_line=share) for share in (0, 1))
    assert racing.seconds < 0.97 * middle.seconds
    assert 0.2 < racing.clearance() < 1.2


def test_cues_set_speeds_and_timed_stops():
    cues = [sim.Cue(1, "SPEED", speed=5), sim.Cue(2, "STOP", wait=3), sim.Cue(3, "SPEED", speed=15)]
    result = drive(on_route(sized_car(), straight(400), cues=cues), 80, plane())
    along = -result.position[:, 0, 1]
    assert np.interp([70, 101, 280, 360], along, speed(result)) == pytest.approx([12, 5, 5, 15], abs=0.3)
    standing = (np.abs(speed(result)) < 0.1) & (along > 50) & (along < 350)
    assert standing.sum() / 60 == pytest.approx(3, abs=0.25)
    assert along[standing] == pytest.approx(200, abs=0.15)
    assert telemetry(result, "waypoint")[np.searchsorted(along, [50, 97, 150])].tolist() == [1, 2, 2]


def test_it_shifts_a_manual_gearbox_and_a_stop_does_not_select_reverse():
    car = sized_car(
        engine_curve=[(1000, 180), (4500, 260), (7000, 0)], transmission="MANUAL", auto_reverse=True
    )
    result = drive(on_route(car, straight(800), max_speed=25, cues=[sim.Cue(1)]), 80, plane(), rate=5)
    assert speed(result).max() == pytest.approx(25, abs=0.3)
    assert result.position[-1, 0] == pytest.approx((0, -800, 0), abs=0.3)


@settings(max_examples=60)
@given(st.integers(0, 2**32 - 1), st.sampled_from([0.1, 1]))
def test_any_fields_and_any_path_stay_finite(seed, share):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.integers(2, 9), 3)) * (40, 40, 3)
    car = on_route(
        sized_car(), sim.Route(points, bool(rng.integers(2)), rng.choice([None, 0.5, 9])), place=False
    )
    # Any ride height at all could bury the body, which is refused.
    car.axles = [scrambled(axle, rng, share / 4, "ride_height", "mount_height") for axle in car.axles]
    car.ai = scrambled(car.ai, rng, share)
    result = drive(car, 10, plane(rng.choice([0, 1])), rate=2, gravity=(0, 0, -rng.choice([0, G])))
    assert np.isfinite(structured_to_unstructured(result.vehicle_samples, float)).all()


def test_reverse_goes_to_and_fro():
    route = winding()
    result = drive(on_route(sized_car(), route, end_mode="REVERSE"), 130, plane(), rate=10)
    to_start, to_end = (np.linalg.norm(result.position[:, 0] - route.points[end], axis=1) for end in (0, -1))
    arrived = np.argmax(to_end < 0.3)
    returned = arrived + np.argmax(to_start[arrived:] < 0.3)
    assert 0 < arrived < returned
    assert to_end[returned:].min() < 0.3
    assert distance_from(route, result).max() < 0.3


@pytest.mark.parametrize("route", [straight(80), winding()], ids=["straight", "winding"])
def test_loop_joins_an_open_path_to_its_start(route):
    result = drive(on_route(sized_car(), route, end_mode="LOOP"), 120, plane(), rate=10)
    assert (np.diff(telemetry(result, "path_distance")) < -50).sum() >= 2
    assert np.abs(telemetry(result, "path_error")).max() < 0.5
    assert speed(result)[20:].min() > 2


def test_stop_drives_one_lap_of_a_closed_path():
    result = drive(on_route(sized_car(), circle(30), end_mode="STOP"), 60, plane(), rate=5)
    assert np.degrees(heading(result)[-1] - heading(result)[0]) == pytest.approx(-360, abs=5)
    assert result.position[-1, 0] == pytest.approx((30, 0, 0), abs=0.2)


def test_it_goes_the_right_way_through_a_crossing():
    angle = np.linspace(0, 2 * np.pi, 600, endpoint=False)
    eight = sim.Route(np.stack([80 * np.sin(angle), 25 * np.sin(2 * angle), 0 * angle], axis=1), True)
    done = lap(sized_car(), eight)
    assert np.abs(done.errors).max() < 0.2
    assert np.ptp(done.result.position[:, 0, 0]) > 159


@pytest.mark.parametrize(
    ("place", "turn"),
    [((25, 10, 0), 0), ((0, -20, 0), 180), ((-8, 40, 0), 90), ((250, 200, 0), 90), ((0, -330, 0), 0)],
)
def test_it_joins_a_path_from_anywhere(place, turn):
    car = on_route(
        sized_car(position=place, orientation=quaternion((0, 0, 1), turn)), straight(300), place=False
    )
    result = drive(car, 85, plane(), rate=5)
    assert result.position[-1, 0] == pytest.approx((0, -300, 0), abs=0.2)


def test_between_walls_it_turns_round_in_several_moves():
    walls = [block((0.3, 400, 2), at=(x, 0, 0)) for x in (-4.5, 4.5)]
    car = sized_car(position=(0, -20, 0), orientation=quaternion((0, 0, 1), 175))
    result = drive(on_route(car, straight(120), place=False), 60, plane(), *walls, rate=5)
    assert result.position[-1, 0] == pytest.approx((0, -120, 0), abs=0.3)


def test_a_coarse_path_with_doubled_points_and_a_stop_keeps_the_steering_calm():
    corners = [(0, 0, 0), (0, 0, 0), (0, -40, 0), (0, -40, 0), (40, -40, 0), (40, -80, 0), (40, -80, 0)]
    car = on_route(sized_car(), sim.Route(corners), cues=[sim.Cue(2)])
    simulation = sim.Simulation([car], sim.Ground([plane()]))
    result = simulation.run(np.arange(3600) / 60)
    angle = telemetry(result, "steer_angle")
    assert np.abs(angle).max() <= car.controller.max_steer_angle
    assert np.abs(rate_of(result, angle)).max() < np.radians(100)
    assert np.abs(np.diff(angle)).sum() < 7 * car.controller.max_steer_angle
    assert np.abs(telemetry(result, "path_error")).max() < 0.3
    assert result.position[-1, 0] == pytest.approx(corners[-1], abs=0.3)
    standing = result.position[(np.abs(speed(result)) < 0.01) & (result.times > 2), 0][0]
    assert (
        np.linalg.norm(standing - corners[2])
        < np.linalg.norm(result.position[:, 0] - corners[2], axis=1).min() + 0.15
    )
    assert [corners[bend.point] for bend in simulation.plans[0].tight_bends] == corners[3:5]


def test_a_bend_too_tight_is_named_with_its_radius():
    (bend,) = sim.Simulation([on_route(built_in(sim.Kind.TRUCK), circle(4.5))]).plans[0].tight_bends
    assert bend.radius == pytest.approx(4.5, rel=0.1)
    assert not sim.Simulation([on_route(sized_car(), circle(6))]).plans[0].tight_bends


@pytest.mark.parametrize(
    ("at", "seen", "stops"),
    [
        ((0, -80, 0), None, True),
        ((0, -80, 0), ["Wall"], True),
        ((0, -80, 0), [], False),
        ((5, -80, 0), None, False),
    ],
)
def test_it_stops_for_an_obstacle_in_its_way_and_in_its_mask(at, seen, stops):
    car = on_route(sized_car(), straight(obstacles=seen), avoid_obstacles=True)
    result = drive(car, 20, plane(), block((4, 1, 3), "Wall", at=at))
    at_the_wall = np.interp(76, -result.position[:, 0, 1], speed(result))
    assert at_the_wall < 0.01 if stops else at_the_wall > 11.9
    if stops:
        assert result.rays[-1, 0, 2] == pytest.approx(6, abs=0.7)
        assert result.rays[0, 0] == pytest.approx(20)


def test_it_follows_a_slower_vehicle_without_touching_it():
    slow = on_route(sized_car(position=(0, -40, 0)), straight(600), place=False, max_speed=5)
    result = drive([on_route(sized_car(), straight(600), avoid_obstacles=True), slow], 60, plane())
    assert (result.position[:, 0, 1] - result.position[:, 1, 1]).min() > 8
    assert speed(result)[-600:].mean() == pytest.approx(5, abs=0.2)


@pytest.mark.parametrize("place", [(12, -30, 1.31), (0, -30, 1.31)])
def test_it_is_put_back_on_the_road(place):
    tilt = quaternion((0, 1, 0), 6)
    car = sized_car(position=place, orientation=quaternion((0, 1, 0), 180))
    result = drive(
        on_route(car, straight(width=8), place=False, return_after=2), 40, plane(q=tilt, at=(0, 0, -0.3))
    )
    back = np.argmax(telemetry(result, "recoveries"))
    assert result.times[back] == pytest.approx(2, abs=0.05)
    assert axis(result, (0, 0, 1))[back] == pytest.approx(
        [np.sin(np.radians(6)), 0, np.cos(np.radians(6))], abs=1e-3
    )
    assert telemetry(result, "recoveries")[-1] == 1
    assert result.position[-1, 0, :2] == pytest.approx((0, -200), abs=0.3)


def test_it_climbs_a_slope_that_needs_more_than_its_calm_throttle():
    hill = sim.Placement(grid(lambda x, y: np.clip(-y - 10, 0, 60) * 0.4, 300, 150))
    result = drive(on_route(sized_car(), straight(120), pace=0), 90, hill, rate=5)
    assert result.position[-1, 0] == pytest.approx((0, -120, 24), abs=0.3)


def test_low_range_two_wheel_drive_and_the_handbrake_go_through_the_intent():
    car = on_route(
        sized_car(),
        sim.Route([(0, 0, 0), (0, -50, 0), (40, -50, 0)]),
        low_range=True,
        four_wheel_drive=False,
        handbrake=True,
        pace=0.8,
    )
    result = drive(car, 40, plane())
    assert telemetry(result, "low_range").all() and telemetry(result, "two_wheel_drive").all()
    assert 0 < telemetry(result, "handbrake").mean() < 0.1
    assert result.position[-1, 0] == pytest.approx((40, -50, 0), abs=0.3)


@pytest.mark.parametrize("factor", [0.2, 3])
def test_toys_and_giants_follow_a_path_of_their_size(factor):
    route = sim.Route(winding().points * factor)
    car = sim.sized_vehicle(
        wheels_at(-1.3 * factor, 1.3 * factor, track=1.6 * factor, radius=0.35 * factor),
        sim.vehicle.description.box_corners() * np.multiply((1.8, 4.2, 1.1), factor) + (0, 0, 0.8 * factor),
    )
    result = drive(on_route(car, route), 150, plane(), rate=10)
    assert distance_from(route, result).max() < 0.25 * factor
    assert result.position[-1, 0] == pytest.approx(route.points[-1], abs=0.2 * factor)


@settings(max_examples=25)
@given(st.integers(0, 2**32 - 1), st.booleans())
@example(1312, False)  # a car stops from full pace on a slippery road
@example(198, True)  # a truck's tandem drags it wide of a slippery hairpin
def test_any_kind_gets_to_the_end_of_any_path_at_any_pace(seed, keen):
    rng = np.random.default_rng(seed)
    steps = rng.uniform(25, 70, 8) * np.exp(1j * rng.uniform(-1.5, 1.5, 8).cumsum())
    points = np.stack([steps.cumsum().real, steps.cumsum().imag, np.zeros(8)], axis=1)
    route = route_of(tracks.catmull_rom(points, False, 1.0))
    car = on_route(built_in(sim.Kind(rng.integers(7))), route, **LIMIT)
    car.ai.pace = 1 - 0.2 * rng.random() if keen else rng.random()
    result = drive(car, 150, plane(rng.uniform(0.3, 1)), rate=5)
    assert np.abs(telemetry(result, "path_error")).max() < 1.5
    assert result.position[-1, 0] == pytest.approx(points[-1], abs=0.3)


@pytest.mark.parametrize(
    ("route", "ai", "words"),
    [
        (None, {}, "has no path"),
        (sim.Route([(0, 0, 0), (0, 0, 9)], name="Pole"), {}, "Pole is 0 m long"),
        (sim.Route([(0, 0, 0), (0, np.nan, 0)]), {}, "finite 3D points"),
        (straight(), {"cues": [sim.Cue(9)]}, r"cues\[0\] is at point 9"),
        (straight(), {"pace": 2}, "pace is 2"),
    ],
)
def test_a_bad_route_is_named(route, ai, words):
    with pytest.raises(sim.SkidpadError, match=words):
        sim.Simulation([on_route(sized_car(), route, place=False, **ai)])
