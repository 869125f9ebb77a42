"""Hinges and sliders with limits and motors, against closed forms."""

import numpy as np
import pytest
from scenes import G, quaternion

from skidpad import sim

Kind, Mode = sim.JointKind, sim.MotorMode
LEVEL = quaternion((0, 1, 0), 90)  # a hinge about X
MASS = 40.0


def arm(kind, seconds, orientation=(1, 0, 0, 0), gravity=G, rate=240, **values):
    """A 2 m bar along +Y, joined to the world at its near end."""
    bar = sim.Prop(size=(0.2, 2, 0.2), position=(0, 1, 0), mass=MASS)
    frames = sim.Frame(orientation=orientation), sim.Frame((0, -1, 0), orientation)
    joint = sim.Joint(kind, sim.WORLD, 0, *frames, **values)
    simulation = sim.Simulation([], gravity=(0, 0, -gravity), props=[bar], joints=[joint])
    return simulation.run(np.arange(round(seconds * rate) + 1) / rate)


@pytest.mark.parametrize("kind", [Kind.HINGE, Kind.SLIDER])
@pytest.mark.parametrize("speed", [-0.01, 0.5, 12])
def test_a_motor_reaches_its_speed_against_gravity(kind, speed):
    motor = sim.Motor(Mode.VELOCITY, velocity=speed, max_force=2000)
    result = arm(kind, 4, LEVEL if kind == Kind.HINGE else (1, 0, 0, 0), motor=motor)
    assert np.diff(result.joints[480:, 0, 2]) * 240 == pytest.approx(speed, rel=0.005)


@pytest.mark.parametrize("kind", [Kind.HINGE, Kind.SLIDER])
@pytest.mark.parametrize("target", [-1.0, 0.3, 8.0])
def test_a_motor_reaches_its_position_and_holds_it(kind, target):
    motor = sim.Motor(Mode.POSITION, target, max_force=1000)
    values = arm(kind, 5, LEVEL if kind == Kind.HINGE else (1, 0, 0, 0), motor=motor).joints[:, 0, 2]
    assert values[-240:] == pytest.approx(target, abs=1e-4)
    assert np.abs(values).max() < abs(target) + 0.02


@pytest.mark.parametrize("share", [0.5, 0.99, 1.01])
def test_a_lift_stalls_at_its_force_limit(share):
    motor = sim.Motor(Mode.VELOCITY, velocity=1, max_force=share * MASS * G)
    assert arm(Kind.SLIDER, 2, motor=motor).joints[-1, 0, 2] == pytest.approx(2 * G * (share - 1), rel=0.01)


def test_a_hinge_stalls_where_its_load_equals_its_torque():
    """It lifts the bar slowly from hanging down."""
    motor = sim.Motor(
        Mode.VELOCITY, velocity=[-1, -1, 0.02], max_force=[1e4, 1e4, MASS * G / 2], times=[0, 1.5, 1.6]
    )
    angles = arm(Kind.HINGE, 60, LEVEL, rate=10, motor=motor).joints[:, 0, 2]
    assert np.degrees(angles[-50:]) == pytest.approx(-60, abs=0.5)


def test_a_free_hinge_swings_with_a_pendulums_period():
    result = arm(Kind.HINGE, 2, LEVEL)
    inertia = (4 + 0.04) / 12 + 1
    quarter = 1.8541 * np.sqrt(inertia / G)  # from level, by the elliptic integral
    assert np.interp(np.pi / 2, -result.joints[:200, 0, 2], result.times[:200]) == pytest.approx(
        quarter, rel=0.01
    )
    assert np.abs(np.linalg.norm(result.props[:, 0, :3], axis=1) - 1).max() < 5e-4


@pytest.mark.parametrize("kind", [Kind.HINGE, Kind.SLIDER])
def test_limits_hold_against_a_strong_motor(kind):
    motor = sim.Motor(Mode.VELOCITY, velocity=[9, 9, -9], max_force=1e6, times=[0, 1, 1.01])
    values = arm(kind, 2, motor=motor, low=(0, 0, -0.3), high=(0, 0, 0.7)).joints[:, 0, 2]
    assert (values.min(), values.max()) == pytest.approx((-0.3, 0.7), abs=1e-3)


def test_a_motor_follows_keyed_targets_and_lets_go():
    times = np.arange(97) / 24
    motor = sim.Motor(np.where(times < 3, Mode.POSITION, Mode.OFF), np.sin(times), times=times)
    values = arm(Kind.HINGE, 4, LEVEL, rate=24, motor=motor).joints[:, 0, 2]
    assert values[:73] == pytest.approx(np.sin(times[:73]), abs=1e-3)
    assert values[73:].min() < -1.5


@pytest.mark.parametrize("seed", range(5))
def test_a_swing_twist_motor_reaches_an_orientation(seed):
    random = np.random.default_rng(seed)
    wanted = quaternion(random.normal(size=3), random.uniform(20, 110))
    result = arm(
        Kind.SWING_TWIST, 2, motor=sim.Motor(Mode.POSITION, sim.swing_twist_angles(wanted), max_force=3000)
    )
    assert result.props[-1, 0, 3:] == pytest.approx(wanted, abs=1e-3)


def test_a_swing_twist_joint_falls_to_its_limits():
    tilted = quaternion((0, 1, 0), 40)
    angles = arm(Kind.SWING_TWIST, 3, tilted, low=(-0.5, -0.1, -0.2), high=(0, 0.1, 0.2)).joints[:, 0]
    assert np.abs(angles[-1, ::2]) == pytest.approx([0.5, 0.2], abs=0.005)
    assert (np.abs(angles) < (0.51, 0.11, 0.21)).all()


def test_a_joint_slides_as_its_track_says():
    slide = np.outer([0, 1, 1], (0.1, 0.2, -0.3))
    result = arm(Kind.SWING_TWIST, 2, gravity=0, motor=sim.Motor(Mode.POSITION, slide=slide, times=[0, 1, 2]))
    assert result.props[-1, 0, :3] == pytest.approx((0.1, 1.2, -0.3), abs=1e-3)


@pytest.mark.parametrize("share", [0.5, 1.1])
def test_a_tether_pulls_with_its_torque_over_its_length(share):
    motor = sim.Motor(Mode.POSITION, max_force=share * MASS * G * 2)
    joint = sim.Joint(Kind.SWING_TWIST, sim.WORLD, 0, motor=motor, tether=2)
    simulation = sim.Simulation([], props=[sim.Prop(mass=MASS)], joints=[joint])
    assert simulation.step(240).props[0, 0, 2] == pytest.approx(min(share - 1, 0) * G / 2, abs=0.02)


@pytest.mark.parametrize(("creep_speed", "travel"), [(0, 0.3), (0.2, 0.1)])
def test_a_second_of_creeping_counts_as_rest(creep_speed, travel):
    prop = sim.Prop(start_velocity=(0.1, 0, 0), creep_speed=creep_speed)
    simulation = sim.Simulation([], gravity=(0, 0, 0), props=[prop])
    assert simulation.step(720).props[0, 0, 0] == pytest.approx(travel, abs=0.01)
