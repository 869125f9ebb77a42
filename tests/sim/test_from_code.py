"""Driving a simulation from Python."""

import numpy as np
import pytest
from scenes import MASS, G, bare_car, drive, plane, quaternion, sized_car

from skidpad import sim


@pytest.fixture
def simulation():
    return sim.Simulation([bare_car(name="Coupé"), bare_car(position=(9, 0, 0))], sim.Ground([plane()]))


def test_set_intent_is_the_whole_intent_clamped(simulation):
    car = simulation.vehicle("Coupé")
    assert car.drive_state().source.name == "KEYS"
    car.set_intent(throttle=3, steer=-2, handbrake=True)
    state = car.drive_state()
    assert (state.source.name, state.throttle, state.steer, state.handbrake) == ("SCRIPT", 1, -1, True)
    car.set_intent(throttle=0.25)
    simulation.step(240, sim.Intent(throttle=-0.25))
    state = car.drive_state()
    assert (state.throttle, state.steer, state.handbrake) == (0.25, 0, False)
    assert simulation.vehicle(1).drive_state().speed < -1 < 1 < state.speed


@pytest.mark.parametrize(
    ("intent", "words"),
    [
        ({"throtle": 1}, "has no field 'throtle'"),
        ({"handbrake": 1}, "handbrake must be True or False"),
        ({"steer": "left"}, "steer must be a number"),
        ({"throttle": True}, "throttle must be a number"),
        ({"brake": float("nan")}, "brake is nan"),
        ({"gear": 1.5}, "gear must be a whole number"),
    ],
)
def test_a_bad_intent_is_refused_and_changes_nothing(simulation, intent, words):
    car = simulation.vehicle()
    car.set_intent(throttle=0.5)
    with pytest.raises(sim.SkidpadError, match=f"Coupé:? {words}"):
        car.set_intent(boost=True, **intent)
    assert (car.drive_state().throttle, car.drive_state().boost) == (0.5, False)


def test_wheels_by_index(simulation):
    car = simulation.vehicle(1)
    assert car.is_wheel_in_contact(3)
    assert car.wheel_contact_normal(0) == pytest.approx((0, 0, 1))
    assert car.wheel_state(2).load == pytest.approx(MASS * G / 4, rel=1e-3)
    for index in (-1, 4, 1.0):
        with pytest.raises(sim.SkidpadError, match="has wheels 0 to 3"):
            car.is_wheel_in_contact(index)
    with pytest.raises(sim.SkidpadError, match="no vehicle 2"):
        simulation.vehicle(2)


def test_the_tyre_curve(simulation):
    curve = simulation.vehicle().tyre_curve
    assert curve(0, 0.12) == pytest.approx((1, 0))
    assert curve(0, -1) == pytest.approx((-0.8, 0))
    assert [curve(0, 0, np.radians(angle))[1] for angle in (12, 35, 70)] == pytest.approx([1, 0.8, 0.8])
    assert curve(0, 0.12, np.radians(12))[1] == pytest.approx(np.sqrt(1 - 0.9**2))
    assert curve(0, -1, np.radians(3))[1] < 0.05


@pytest.mark.parametrize(("every", "calls"), [(None, 241), (1 / 24, 25), (1 / 25, 26)])
def test_a_driver_is_called_on_time_however_the_run_is_sliced(simulation, every, calls):
    seen = []

    def driver(running):
        seen.append(running.time)
        running.vehicle().set_intent(throttle=running.time)

    times, start = np.arange(51) / 50, simulation.snapshot()
    whole = simulation.drive(times, driver, every)
    assert seen == pytest.approx(np.linspace(0, 1, calls), abs=1 / 240)
    simulation.restore(start)
    sliced = sim.Recording.joined(
        [simulation.drive(part, driver, every) for part in np.split(times, [1, 6, 30])]
    )
    assert seen[calls:] == seen[:calls]
    assert (whole.vehicle_samples == sliced.vehicle_samples).all()


def test_a_per_step_driver_equals_the_same_keys():
    keyed = drive(sized_car(), 2, plane(), throttle=0.5, steer=np.sin)
    simulation = sim.Simulation([sized_car()], sim.Ground([plane()]))
    driven = simulation.drive(
        keyed.times, lambda s: s.vehicle().set_intent(throttle=0.5, steer=np.sin(s.time))
    )
    assert driven.position == pytest.approx(keyed.position, abs=1e-9)


def test_a_driver_steers_to_a_target(simulation):
    car, target = simulation.vehicle(), (-30, -20, 0)

    def driver(_):
        left, back, _ = car.to_local(target)
        car.set_intent(throttle=0.15, steer=-2 * left / max(abs(back), 1))

    path = simulation.drive(np.arange(100) / 10, driver, every=0.1).position[:, 0]
    assert np.linalg.norm(path - target, axis=1).min() < 1


def test_reset_leaves_no_momentum_and_no_input(simulation):
    car = simulation.vehicle()
    car.set_intent(throttle=1, steer=0.4)
    simulation.step(700)
    car.reset((50, 60, 0), quaternion((0, 0, 1), 90))
    simulation.step(480)
    assert car.position == pytest.approx((50, 60, 0), abs=2e-3)
    assert car.to_local((60, 60, 0)) == pytest.approx((0, -10, 0), abs=5e-3)
    assert (car.drive_state().throttle, car.drive_state().steer_angle) == (0, 0)


def test_recover_from_code(simulation):
    car = simulation.vehicle()
    car.reset((0, 0, 1), quaternion((0, 1, 0), 90))
    simulation.step(480)
    assert car.drive_state().overturned
    car.recover()
    simulation.step(720)
    state = car.drive_state()
    assert (state.overturned, state.recoveries, state.last_recover.name) == (False, 1, "CALL")
