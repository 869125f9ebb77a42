"""The simulator against textbook results, each within 3%."""

import numpy as np
import pytest
from scenes import (
    HEIGHT,
    MASS,
    RADIUS,
    TRACK,
    WHEELBASE,
    G,
    axis,
    bare_car,
    block,
    drive,
    heading,
    plane,
    point,
    quaternion,
    rate_of,
    roll,
    sized_car,
    speed,
    wheels_at,
)

from skidpad import sim

RIGID = {"travel_up": 0, "travel_down": 0}


def near(expected, rel=0.03):
    return pytest.approx(expected, rel=rel)


@pytest.mark.parametrize("centre", [(0, 0, 0.5), (0, -0.4, 0.5), (0.15, 0.5, 0.7)])
def test_static_loads_follow_the_lever_rule_at_the_modelled_height(centre):
    result = drive(bare_car(centre_of_mass=centre, settle=False), 2, plane())
    loads = result.wheels["load"][-1]
    assert loads[:2].sum() == near(MASS * G * (0.5 - centre[1] / WHEELBASE), 1e-3)
    assert loads[::2].sum() == near(MASS * G * (0.5 + centre[0] / TRACK), 1e-3)
    assert np.abs(result.position[-1]).max() < 1e-4
    assert np.abs(result.travel[-1]).max() < 1e-4


@pytest.mark.parametrize("spring", [12000, 28000, 90000])
def test_ride_frequency(spring):
    car = bare_car(spring_rate=spring, damper_rate=0, settle=False, position=(0, 0, 0.02))
    result = drive(car, 4, plane(), rate=240)
    height = result.position[:, 0, 2]
    falls = result.times[1:][(height[:-1] > 0) & (height[1:] <= 0)]
    assert 1 / np.diff(falls).mean() == near(np.sqrt(4 * spring / MASS) / (2 * np.pi))


def test_the_damper_takes_out_the_bounce_at_its_damping_ratio():
    simulation = sim.Simulation([bare_car(damper_rate=1500)], sim.Ground([plane()]))
    simulation.state.bodies["velocity"] = (0, 0, -0.5)
    height = simulation.run(np.arange(480) / 240).position[:, 0, 2]
    decrement = np.log(-height.min() / height.max())
    assert decrement / np.hypot(np.pi, decrement) == near(4 * 1500 / (2 * np.sqrt(4 * 28000 * MASS)), 0.1)


def test_load_transfer_under_braking():
    result = drive(bare_car(start_speed=40), 3, plane(), brake=0.15)
    slowing = -rate_of(result, speed(result))[-2]
    assert slowing == near(0.15 * 4 * 3000 / RADIUS / (MASS + 4 * 1.2 / RADIUS**2))
    assert result.wheels["load"][-2, :2].sum() - MASS * G / 2 == near(MASS * slowing * HEIGHT / WHEELBASE)


def test_load_transfer_and_roll_in_a_bend():
    result = drive(bare_car(start_speed=15), 4, plane(), steer=0.15)
    lateral = speed(result)[-2] * rate_of(result, heading(result))[-2]
    loads = result.wheels["load"][-2]
    stiffness = 2 * (28000 + 2 * 8000) * TRACK**2 / 2
    angle = MASS * lateral * HEIGHT / (stiffness - MASS * G * HEIGHT)
    assert lateral > 3
    assert -roll(result)[-2] == near(angle)
    assert (loads[::2].sum() - loads[1::2].sum()) / 2 == near(MASS * HEIGHT * (lateral + G * angle) / TRACK)


@pytest.mark.parametrize(("front", "rear", "pace"), [(12, 12, 20), (12, 7, 10), (12, 7, 30), (9, 10, 15)])
def test_steady_yaw_gain(front, rear, pace):
    car = bare_car(start_speed=pace)
    car.axles[0].peak_slip_angle, car.axles[1].peak_slip_angle = np.radians([front, rear])
    result = drive(car, 6, plane(), steer=0.008)
    # Each tyre's cornering stiffness is 2 / tan(peak) of its load.
    understeer = (np.tan(np.radians(front)) - np.tan(np.radians(rear))) / (2 * G)
    gain = rate_of(result, heading(result))[-2] / result.drive["steer_angle"][-2, 0]
    assert gain == near(pace / (WHEELBASE + understeer * pace**2))


@pytest.mark.parametrize("grip", [1, 0.65, 0.1])
@pytest.mark.parametrize(("inertia", "friction"), [(1.2, 0.8), (0, 1)])
def test_braking_distance(grip, inertia, friction):
    """Locked wheels stop at the slide grip, and wheels that cannot lock at the peak."""
    result = drive(bare_car(start_speed=25, inertia=inertia), 40, plane(grip), brake=1)
    assert -result.position[-1, 0, 1] == near(25**2 / (2 * grip * friction * G))


def test_a_jump_is_a_parabola():
    ramp = block((8, 30, 1), q=quaternion((1, 0, 0), -12), at=(0, -20, -0.5))
    result = drive(bare_car(start_speed=25), 3.2, plane(), ramp, rate=240)
    flying = np.flatnonzero((result.drive["grounded_wheels"][:, 0] == 0) & (result.position[:, 0, 2] > 2.5))
    path, times = point(result, (0, 0, HEIGHT))[flying], result.times[flying] - result.times[flying[0]]
    launch = (path[1] - path[0]) * 240
    assert times[-1] > 0.7
    assert np.polyfit(times, path[:, 2], 2)[0] == near(-G / 2, 1e-3)
    assert path[:, 2].max() - path[0, 2] == near(launch[2] ** 2 / (2 * G))
    assert path[-1, 1] - path[0, 1] == near(launch[1] * times[-1], 1e-3)


@pytest.mark.parametrize("height", [0.8, 1.3])
@pytest.mark.parametrize(("share", "tips"), [(0.97, False), (1.03, True)])
def test_tipping_threshold_on_a_tilt_table(height, share, tips):
    car = bare_car(centre_of_mass=(0, 0, height), side_friction=3, forward_friction=3, settle=False, **RIGID)
    result = drive(car, 6, plane(), gravity=(G * share * TRACK / (2 * height), 0, -G))
    assert result.drive["overturned"].any() == tips
    assert tips or np.abs(roll(result)).max() < 2e-3


def test_the_inner_wheels_lift_at_the_tipping_threshold():
    car = bare_car(centre_of_mass=(0, 0, 1.2), start_speed=20, side_friction=2, top_speed=60, **RIGID)
    result = drive(car, 20, plane(), steer=lambda t: t / 80, throttle=0.05)
    lifted = np.argmax((result.wheels["load"][:, 1::2].sum(axis=1) == 0) & (result.times > 1))
    acceleration = rate_of(result, rate_of(result, point(result, (0, 0, 1.2))))
    assert -(acceleration * axis(result, (1, 0, 0))).sum(axis=1)[lifted] == near(G * TRACK / 2 / 1.2)


def test_drag_and_rolling_resistance():
    by_air = drive(bare_car(start_speed=50, drag_area=0.9, inertia=0), 10, plane())
    assert speed(by_air)[-1] == near(50 / (1 + 0.5 * 1.225 * 0.9 / MASS * 50 * 10), 1e-3)
    soft = plane()
    soft.surfaces = [sim.SURFACES["GRASS"]]
    by_tyres = drive(bare_car(start_speed=20, rolling_resistance=0.02, inertia=0), 10, soft)
    assert 20 - speed(by_tyres)[-1] == near(0.06 * G * 10)


def test_downforce_loads_the_tyres():
    result = drive(bare_car(start_speed=40, downforce_area=2.5), 3, plane())
    assert result.wheels["load"][-1].sum() - MASS * G == near(0.5 * 1.225 * 2.5 * speed(result)[-1] ** 2)


def test_side_force_builds_over_the_relaxation_length():
    car = bare_car(start_speed=20, relaxation_length=4, steer_rate=100, gyration=(50, 50, 50))
    result = drive(car, 0.3, plane(0.02), rate=240, steer=0.2)
    pull = rate_of(result, rate_of(result, point(result, (0, 0, HEIGHT))[:, 0]))
    slip = np.tan(result.wheels["slip_angle"][48, :2].mean()) / np.tan(np.radians(12))
    assert pull[48] / (0.02 * G / 2 * slip * (2 + slip)) == near(1 - np.exp(-1))


def test_a_spinning_body_keeps_its_angular_momentum():
    simulation = sim.Simulation([bare_car(position=(0, 0, 500))], sim.Ground([plane()]))
    simulation.state.bodies["spin"] = (2, 1, 0.5)

    def momentum():
        body = simulation.state.bodies[0]
        return body["axes"].T @ (simulation.model.bodies["inertia"][0] * (body["axes"] @ body["spin"]))

    before = momentum()
    result = simulation.run(np.arange(30) / 10)
    assert np.linalg.norm(momentum() - before) < 0.03 * np.linalg.norm(before)
    assert axis(result, (0, 0, 1))[:, 2].min() < 0


@pytest.mark.parametrize("ys", [(-2, 0.5, 2), (-3, -1.5, 1, 3)])
def test_more_axles_stand_level_and_carry_the_weight(ys):
    car = sized_car(wheels=wheels_at(*ys), settle=False)
    result = drive(car, 2, plane())
    assert result.wheels["load"][-1].sum() == near(car.body.mass * G, 1e-3)
    assert np.abs(result.travel[-1]).max() < 1e-4
