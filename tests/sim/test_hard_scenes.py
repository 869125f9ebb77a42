"""Scenes that break other vehicle tools: slopes, stops, kerbs and distance."""

import numpy as np
import pytest
from scenes import (
    RADIUS,
    G,
    axis,
    bare_car,
    block,
    compose,
    drive,
    heading,
    hills,
    hub_path,
    path_length,
    plane,
    point,
    quaternion,
    rate_of,
    roll,
    rotate,
    sized_car,
    speed,
    wheels_at,
)

from skidpad import sim


def on_slope(degrees, facing, grip=1.0, **values):
    tilt = quaternion((1, 0, 0), degrees)
    return sized_car(orientation=compose(tilt, quaternion((0, 0, 1), facing)), **values), plane(grip, q=tilt)


@pytest.mark.parametrize("degrees", [5, 15, 30])
@pytest.mark.parametrize("facing", range(0, 360, 45))
def test_a_parked_car_moves_under_a_millimetre_in_a_minute(degrees, facing):
    car, slope = on_slope(degrees, facing)
    result = drive(car, 60, slope, rate=4)
    assert np.linalg.norm(result.position - result.position[0], axis=2).max() < 1e-3
    assert np.ptp(result.spin, axis=0).max() * RADIUS < 1e-3


@pytest.mark.parametrize("facing", [0, 45, 90, 180])
@pytest.mark.parametrize(("share", "slides"), [(0.9, False), (1.06, True)])
def test_it_slides_once_the_slope_exceeds_its_grip(facing, share, slides):
    car, slope = on_slope(np.degrees(np.arctan(0.45 * share)), facing, 0.45, side_friction=1.0)
    result = drive(car, 8, slope, brake=1)
    moved = np.linalg.norm(result.position[-1] - result.position[0])
    assert moved > 1 if slides else moved < 1e-3


@pytest.mark.parametrize("ys", [(-1.3, 1.3), (-2, 0.8, 2), (-3, -1.8, 1.8, 3)])
def test_braked_at_rest_it_does_not_shake(ys):
    result = drive(sized_car(wheels=wheels_at(*ys), start_speed=5), 10, plane(), rate=240, brake=1, steer=0.4)
    assert np.ptp(point(result, (1, 2, 1))[-960:], axis=0).max() < 1e-5
    assert np.ptp(result.wheels["load"][-960:], axis=0).max() < 5


@pytest.mark.parametrize("driven", ["ALL", "FRONT", "REAR"])
@pytest.mark.parametrize("make", [sized_car, bare_car])
def test_a_symmetric_launch_has_no_jolt_and_no_drift(make, driven):
    result = drive(make(drive=driven), 8, plane(), rate=240, throttle=1)
    assert speed(result)[-1] > 12
    assert np.abs(result.position[:, 0, 0]).max() < 1e-3
    assert rate_of(result, speed(result)).max() < 1.1 * G
    assert rate_of(result, speed(result)).min() > -0.01


def test_it_pulls_away_after_a_minute_at_rest():
    late = drive(sized_car(), 63, plane(), throttle=lambda t: 0.5 * (t >= 60))
    assert speed(late)[-1] == pytest.approx(speed(drive(sized_car(), 3, plane(), throttle=0.5))[-1], rel=1e-3)
    assert speed(late)[-1] > 5


@pytest.mark.parametrize("solver", [(120, 16), (480, 16), (240, 100), (240, 4)])
def test_step_rate_and_iterations_do_not_change_the_drive(solver):
    def figures(settings):
        bend = drive(sized_car(start_speed=20), 3, plane(), solver=settings, steer=0.3, throttle=0.2)
        stop = drive(sized_car(start_speed=30), 8, plane(), solver=settings, brake=1)
        return speed(bend)[-2] * rate_of(bend, heading(bend))[-2], roll(bend)[-1], stop.position[-1, 0, 1]

    assert figures(sim.SolverSettings(*solver)) == pytest.approx(figures(None), rel=0.03)


def kerb_depth(result, car, wheel, turn):
    """How deep the tyre's cylinder is inside the ground and a kerb that starts at y = -5 in its own frame."""
    around = np.linspace(0, 2 * np.pi, 120)
    rings = [
        np.stack([0 * around + x, RADIUS * np.sin(around), RADIUS * np.cos(around)], 1) for x in (-0.11, 0.11)
    ]
    points = hub_path(result, car, wheel)[::2, None] + rotate(result.orientation[::2], np.concatenate(rings))
    points = rotate(quaternion((0, 0, 1), -turn), points)
    return np.maximum(np.minimum(-5 - points[..., 1], 0.15 - points[..., 2]), -points[..., 2]).max()


@pytest.mark.parametrize("turn", [0, 30, 60])
@pytest.mark.parametrize("pace", [2, 4, 8])
def test_the_tyre_rolls_up_a_kerb(turn, pace):
    about = quaternion((0, 0, 1), turn)
    kerb = block((400, 400, 0.3), q=about, at=rotate(about, np.array([0, -205.0, 0])))
    car = sized_car(start_speed=pace, top_speed=pace * 1.3)
    result = drive(car, 20 / pace, plane(), kerb, rate=240, throttle=1)
    assert result.position[-1, 0, 2] == pytest.approx(0.15, abs=0.01)
    assert result.position[:, 0, 2].max() < 0.15 + 0.07
    for wheel in range(4):
        rise = np.diff(hub_path(result, car, wheel)[:, 2])
        assert rise.max() < 2 * speed(result).max() / 240
        assert kerb_depth(result, car, wheel, turn) < 0.025


def test_a_narrow_rail_under_the_tread_is_felt():
    result = drive(sized_car(), 1, plane(), block((0.02, 30, 0.12), at=(0.87, 0, 0)))
    assert hub_path(result, sized_car(), 0)[-1, 2] == pytest.approx(RADIUS + 0.06, abs=0.015)


def test_a_wheel_bridges_a_gap_narrower_than_itself():
    slabs = [block((9, 20, 1), at=(0, y, -0.5)) for y in (5, -15.2)]
    car = sized_car(start_speed=0.8)
    result = drive(car, 6, *slabs, throttle=0.04, rate=240)
    dip = RADIUS - hub_path(result, car, 0)[:, 2].min()
    assert dip == pytest.approx(RADIUS - np.sqrt(RADIUS**2 - 0.1**2), abs=0.002)


@pytest.mark.parametrize("pace", [2, 10, 30])
def test_a_brick_does_not_make_the_body_dip_or_pop(pace):
    brick = block((0.1, 0.2, 0.1), at=(0.8, -5, 0))
    result = drive(sized_car(start_speed=pace), 12 / pace + 1, plane(), brick, rate=240)
    assert result.travel[:, 0].max() > 0.03
    assert np.abs(result.position[:, 0, 2]).max() < 0.02


def test_sliding_sideways_into_a_kerb_stops_the_car():
    car = sized_car(parking_hold=False)
    simulation = sim.Simulation([car], sim.Ground([plane(0.05), block((4, 30, 0.3), at=(3.5, 0, 0))]))
    simulation.state.bodies["velocity"] = (1.5, 0, 0)
    result = simulation.run(np.arange(240) / 60)
    assert 0.55 < result.position[:, 0, 0].max() < 0.65
    assert hub_path(result, car, 0)[:, 2].max() < RADIUS + 0.05


def test_a_drive_over_hills_keeps_its_tyres_on_the_ground():
    result = drive(sized_car(start_speed=10), 30, hills(), throttle=0.05, steer=lambda t: 0.2 * np.sin(t / 3))
    assert result.wheels["contact"].all()
    assert np.ptp(result.position[:, 0, 2]) > 1.5
    assert axis(result, (0, 0, 1))[:, 2].min() > 0.95


def test_ten_kilometres_from_the_origin_the_drive_is_the_same():
    def path(at):
        car = sized_car(position=at)
        return drive(car, 20, hills(at=at), throttle=0.3, steer=lambda t: 0.2 * np.sin(t)).position[:, 0] - at

    home = path((0, 0, 0))
    assert np.linalg.norm(path((1e4, -1e4, 300))[-1] - home[-1]) < 1e-4 * path_length(home)
