"""What a script can change while a simulation runs, against closed forms and unscripted twins."""

import copy

import numpy as np
import pytest
from scenes import MASS, RADIUS, TRACK, WHEELBASE, bare_car, block, keyed, plane, sized_car

from skidpad import sim


def started(car, *pieces):
    simulation = sim.Simulation([car], sim.Ground(pieces or [plane()]))
    return simulation, simulation.vehicle()


def with_engine(**values):
    car = sized_car(**values)
    car.controller = sim.with_preset(sim.with_preset(car.controller, "I4"), "FIVE_SPEED")
    return car


def test_one_input_changes_and_the_rest_stay_until_the_release():
    simulation, car = started(sized_car())
    simulation.step(2, sim.Intent(throttle=0.5))
    car.update_intent(steer=3)
    car.update_intent(boost=True)
    with pytest.raises(sim.SkidpadError, match="brake"):
        car.update_intent(brake="hard")
    simulation.step(2, sim.Intent(throttle=-1))
    assert car.intent == sim.Intent(throttle=0.5, steer=1, boost=True)
    car.release()
    simulation.step(2, sim.Intent(throttle=-1))
    assert car.intent == sim.Intent(throttle=-1)


@pytest.mark.parametrize("torque", [300, -200])
def test_torque_on_two_wheels_accelerates_it_from_its_parking_hold(torque):
    simulation, car = started(bare_car(parking_hold=True, inertia=0))
    for wheel in (2, 3):
        car.set_wheel(wheel, torque=torque)
    simulation.step(480)
    assert car.drive_state().speed == pytest.approx(2 * 2 * torque / RADIUS / MASS, rel=0.02)


def test_a_brake_on_one_wheel_locks_it_alone_in_spite_of_anti_lock():
    simulation, car = started(sized_car(start_speed=20, anti_lock=True))
    car.set_intent(brake=0.2)
    car.set_wheel(0, brake=1e4)
    simulation.step(60)
    assert [car.wheel_state(wheel).rpm > 300 for wheel in range(4)] == [False, True, True, True]
    car.set_wheel(0)
    simulation.step(120)
    assert car.wheel_state(0).rpm > 300


def test_steered_rear_wheels_turn_it_on_their_geometry_until_a_reset():
    simulation, car = started(bare_car(start_speed=3))
    for wheel, side in ((2, 1), (3, -1)):
        car.set_wheel(wheel, steer=-np.arctan(WHEELBASE / (20 + side * TRACK / 2)))
    simulation.step(480)
    assert -car.drive_state().speed / simulation.state.bodies["spin"][0, 2] == pytest.approx(20, rel=0.05)
    car.reset((0, 0, 0))
    assert not simulation.step(2).steer.any()


@pytest.mark.parametrize("bad", [{"torque": "x"}, {"brake": -1}, {"steer": float("nan")}, {"steer": 2}])
def test_a_bad_wheel_input_is_named(bad):
    with pytest.raises(sim.SkidpadError, match=f"wheel 1: {next(iter(bad))}"):
        started(sized_car())[1].set_wheel(1, **bad)


@pytest.mark.parametrize("seed", range(6))
def test_a_vehicle_that_is_tuned_and_tuned_back_drives_on_with_the_same_bits(seed):
    random = np.random.default_rng(seed)
    description = with_engine(start_speed=10, solid=bool(seed % 2))
    (simulation, car), (twin, _) = started(description), started(description)
    intent, factor = sim.Intent(throttle=1, steer=random.uniform(-1, 1)), 2.0 ** random.integers(1, 3)
    for each in (simulation, twin):
        each.step(100, intent)
    for gain in (factor, 1 / factor):
        with car.tuning() as vehicle:
            vehicle.body.mass *= gain
            vehicle.axles[seed % 2].spring_rate *= gain
            vehicle.wheels[seed % 4].radius *= gain
            vehicle.controller.gears[0].ratio *= gain
    assert np.array_equal(simulation.step(300, intent).position, twin.step(300, intent).position)


def test_a_tuned_field_acts_from_the_next_step_and_a_snapshot_undoes_it():
    simulation, car = started(bare_car(start_speed=20, brake_torque=200, inertia=0))
    car.set_intent(brake=1)
    moment = simulation.snapshot()

    def slowing():
        before = car.drive_state().speed
        simulation.step(240)
        return before - car.drive_state().speed

    gentle = slowing()
    with car.tuning() as vehicle:
        vehicle.controller.brake_torque, vehicle.body.mass = 600, 2 * MASS
    assert (gentle, slowing()) == pytest.approx(np.array([200, 300]) * 4 / RADIUS / MASS, rel=0.02)
    simulation.restore(moment)
    assert slowing() == gentle and car.description.controller.brake_torque == 200


def test_the_drivetrain_is_rebuilt_in_the_gear_that_it_is_in():
    simulation, car = started(with_engine(start_speed=30, drive="ALL"))
    car.set_intent(throttle=1)
    simulation.step(60)
    assert car.drive_state().gear > 2
    with car.tuning() as vehicle:
        vehicle.controller.drive, vehicle.controller.gears = "REAR", [2.0, 1.0]
    simulation.step(240)
    shafts = car.network_state()
    assert car.drive_state().gear == 2 and "wheel 0" not in shafts and shafts["wheel 2"].torque > 100


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda v: setattr(v.controller, "brake_bais", 0.6), "controller has no field 'brake_bais'"),
        (lambda v: setattr(v.controller, "brake_bias", 2), "brake_bias is 2"),
        (lambda v: setattr(v.axles[1], "solid", True), r"axles\[1\].solid cannot change"),
        (lambda v: setattr(v.ai, "max_speed", 3), "ai cannot change"),
        (lambda v: setattr(v.controller, "drive", "ALL"), "cannot gain shafts"),
        (lambda v: v.wheels.pop(), "wheels cannot change"),
    ],
)
def test_a_refused_tuning_changes_nothing(change, words):
    simulation, car = started(with_engine(drive="REAR"))
    before = copy.deepcopy(car.description.controller), simulation.model.vehicles.tobytes()
    with pytest.raises(sim.SkidpadError, match=words), car.tuning() as vehicle:
        change(vehicle)
    assert (car.description.controller, simulation.model.vehicles.tobytes()) == before


@pytest.mark.parametrize("kind", [sim.JointKind.HINGE, sim.JointKind.SLIDER])
def test_a_motor_is_set_as_it_runs_in_place_of_its_keys(kind):
    keys = sim.Motor([sim.MotorMode.OFF, sim.MotorMode.VELOCITY], velocity=9, max_force=500, times=[0, 2])
    joint = sim.Joint(kind, sim.WORLD, 0, motor=keys, name="Gate")
    simulation = sim.Simulation([], gravity=(0, 0, 0), props=[sim.Prop()], joints=[joint])
    gate = simulation.joint("Gate")
    simulation.step(240)
    moment = simulation.snapshot()
    gate.set_motor(velocity=0.5)
    simulation.step(480)
    assert gate.value == pytest.approx(1, abs=0.02)
    gate.set_motor(position=-0.3)
    simulation.step(480)
    assert gate.value == pytest.approx(-0.3, abs=1e-4)
    with pytest.raises(sim.SkidpadError, match="not both"):
        gate.set_motor(position=0, velocity=0)
    simulation.restore(moment)
    simulation.step(480)
    assert gate.value > 5


@pytest.mark.parametrize("rate", [24, 240])
def test_a_listener_hears_what_the_recording_lists(rate):
    car = with_engine(start_speed=25, position=(0, 0, 2))
    simulation, _ = started(car, plane(), block((8, 20, 2), at=(0, 0, 1)), block((40, 1, 4), at=(0, -90, 2)))
    heard = []
    listener = sim.Listener(lambda simulation, event: heard.append((event, simulation.time - event.time)))
    intent = keyed(throttle=1, recover=lambda times: times > 4.5)
    listed = simulation.drive(np.arange(6 * rate + 1) / rate, listener, 1 / rate, intent).events()
    assert {event.name for event in listed} >= {"TAKE_OFF", "LANDING", "IMPACT", "SHIFT", "RECOVERY"}
    assert sorted(event for event, _ in heard) == [event for event in listed if event.time < 6]
    assert all(late < 0.2 if event.name == "TAKE_OFF" else late == 0 for event, late in heard)
