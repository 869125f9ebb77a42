"""Properties that hold for any vehicle and any drive."""

import dataclasses

import numpy as np
import numpy.lib.recfunctions
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scenes import G, bare_car, block, drive, grid, hills, keyed, plane, quaternion, sized_car, wheels_at

from skidpad import sim
from skidpad.sim import fields
from skidpad.sim.drivetrain.settings import Differential

seeds = st.integers(0, 2**32 - 1)


@pytest.fixture(scope="module")
def rough():
    bumps = grid(
        lambda x, y: np.sin(x / 7) * np.sin(y / 5) + 0.1 * np.sin(x * 1.3) * np.sin(y * 1.1), 300, 300
    )
    walls = [block((3, 3, 8), at=(x, y, 0)) for x in (-20, 8) for y in (-25, 15)]
    return sim.Ground([sim.Placement(bumps), plane(at=(0, 0, -2)), *walls])


def wandering(rng):
    def curve(low, high):
        values = rng.uniform(low, high, 40)
        return lambda t: values[(t * 2).astype(int) % 40]

    def switch(odds_against):
        level = curve(-odds_against, 1)
        return lambda t: level(t) > 0

    switches = {name: switch(5) for name in ("handbrake", "boost", "low_range", "two_wheel_drive")}
    return keyed(
        throttle=curve(-0.6, 1.5), steer=curve(-1, 1), brake=curve(-3, 1), gear=curve(-2, 7), **switches
    )


def energy(simulation):
    bodies, model = simulation.state.bodies[0], simulation.model
    spin = bodies["axes"] @ bodies["spin"]
    total = (0.5 * bodies["velocity"] @ bodies["velocity"] + G * bodies["position"][2]) / bodies[
        "inverse_mass"
    ]
    total += 0.5 * spin @ (model.bodies["inertia"][0] * spin)
    wheels, axle = simulation.state.wheels, model.wheels["axle"]
    travel = wheels["compression"]
    stored = model.wheels["preload"] * travel + 0.5 * axle["spring_rate"] * travel**2
    stored += 0.5 * axle["bump_stop_rate"] * np.maximum(travel - axle["travel_up"] * 2 / 3, 0) ** 2
    stored += 0.25 * axle["anti_roll"] * (travel - travel[model.wheels["partner"]]) ** 2
    return total + (stored + 0.5 * model.wheels["tyre"]["inertia"] * wheels["spin"] ** 2).sum()


@settings(max_examples=40)
@given(seeds)
def test_with_no_power_energy_never_rises(rough, seed):
    rng = np.random.default_rng(seed)
    tumbling = quaternion(rng.normal(size=3), rng.choice([5, 60, 180]) * rng.random())
    car = sized_car(position=(0, 0, 3.5), orientation=tumbling, start_speed=rng.uniform(0, 30))
    simulation = sim.Simulation([car], rough)
    intent = sim.Intent(steer=rng.uniform(-1, 1), brake=max(rng.uniform(-2, 1), 0))
    levels = []
    for time in np.arange(1, 100) / 10:
        simulation.run([time], intent)
        levels.append(energy(simulation))
    # Lifting the car by a millimetre is the least that the contacts' slop can hide.
    assert (levels - np.minimum.accumulate(levels)).max() < car.body.mass * G * 1e-3


@settings(max_examples=40)
@given(seeds)
def test_a_coasting_engine_and_its_differentials_add_no_energy(rough, seed):
    rng = np.random.default_rng(seed)
    car = sized_car(position=(0, 0, 1), start_speed=rng.uniform(-8, 35), **random_engine(rng))
    car.controller.drive = rng.choice(["ALL", "FRONT", "REAR"])
    car.controller.shift_duration = rng.choice([0, 0.3])
    car.controller.network = random_network(rng, 4) if rng.random() < 0.5 else []
    car.controller.differential = rng.choice(list(Differential.__members__))
    simulation = sim.Simulation([car], rough)
    intent = sim.Intent(steer=rng.uniform(-1, 1), brake=max(rng.uniform(-1, 0.3), 0))
    levels, burnt = [], 0
    for steps in np.arange(1, 1921).reshape(-1, 24):
        engine = simulation.run(steps / 240, intent).drive
        # The engine burns fuel to idle and to meet a lower gear. Nothing else may add any.
        burnt += (engine["engine_torque"] * engine["rpm"]).sum() / fields.RPM_PER_RADIAN / 240
        flywheel = 0.5 * car.controller.engine_inertia * simulation.state.vehicles["engine"]["spin"][0] ** 2
        levels.append(energy(simulation) + flywheel - burnt)
    assert (levels - np.minimum.accumulate(levels)).max() < car.body.mass * G * 1e-3


@pytest.mark.parametrize("kind", Differential.__members__)
@pytest.mark.parametrize("shift_duration", [0, 0.3])
def test_coasting_down_through_the_gears_never_speeds_it_up(kind, shift_duration):
    car = sized_car(start_speed=40, differential=kind, shift_duration=shift_duration, **sim.ENGINES["V6"])
    result = drive(car, 120, plane(), rate=240)
    assert np.ptp(result.drive["gear"]) >= 3
    pace = result.drive["speed"][:, 0]
    assert np.diff(pace[pace > 0.1]).max() < 0


def random_engine(rng):
    rpm = np.cumsum(rng.uniform(500, 2500, rng.integers(2, 8)))
    gears = np.cumprod(rng.uniform(0.5, 0.95, rng.integers(1, 9))) * 6
    return {"engine_curve": np.stack([rpm, rng.uniform(0, 900, len(rpm))], 1), "gears": list(gears)}


def random_network(rng, wheel_count):
    """A random tree over some of the wheels, with or without a clutch and a gearbox."""
    names = ["engine", *(name for name in ("clutch", "gearbox") if rng.random() < 0.8)]
    parts = [sim.ShaftPart(name, feeder) for name, feeder in zip(names, ["", *names], strict=False)]

    def branch(wheels, feeder):
        name, kind = f"part {len(parts)}", "WHEEL" if len(wheels) == 1 else "DIFFERENTIAL"
        tie = rng.choice(list(Differential.__members__))
        values = rng.uniform(0.7, 2), tie, rng.uniform(1, 6), rng.uniform(0.2, 0.8), wheels[0]
        parts.append(sim.ShaftPart(name, feeder, kind, *values))
        if len(wheels) > 1:
            for side in np.split(wheels, [rng.integers(1, len(wheels))]):
                branch(side, name)

    branch(rng.permutation(wheel_count)[: rng.integers(1, wheel_count + 1)], names[-1])
    return parts


def scrambled(settings_, rng, share, *kept):
    values = {}
    for spec in fields.specs(type(settings_)):
        if rng.random() > share or spec.name in kept:
            continue
        if isinstance(spec.default, fields.Choice):
            values[spec.name] = list(type(spec.default))[rng.integers(len(type(spec.default)))]
        elif isinstance(spec.default, bool):
            values[spec.name] = bool(rng.integers(2))
        else:
            mix = rng.choice([0, 1, rng.random(), rng.random() ** 12], np.shape(spec.default))
            value = np.clip(spec.low + mix * (spec.high - spec.low), spec.low, spec.high)
            values[spec.name] = tuple(value) if np.ndim(value) else type(spec.default)(value)
    return dataclasses.replace(settings_, **values)


def add_scrambled_engine(car, rng, share, own_network):
    """Any values, but for the order that the engine's speeds must keep among themselves."""
    controller = dataclasses.replace(car.controller, **random_engine(rng))
    controller.max_rpm = max(controller.max_rpm, 11) * (controller.max_rpm > 0)
    limit = controller.max_rpm or controller.engine_curve[-1, 0]
    stall, idle, down, up = limit * np.sort(rng.uniform(0.01, 1, 4))
    controller.stall_rpm, controller.idle_rpm = stall, idle
    controller.shift_down_rpm, controller.shift_up_rpm = down, up
    if rng.random() < share:
        controller.gears = list(np.sort(10 ** rng.uniform(-2, 3, rng.integers(1, 25)))[::-1])
    if own_network:
        parts = random_network(rng, len(car.wheels))
        controller.network = [scrambled(part, rng, share, "name", "input", "kind", "wheel") for part in parts]
    car.controller = controller


@settings(max_examples=400)
@given(seeds, st.sampled_from([0.05, 0.3, 1]), st.sampled_from(["direct", "engine", "network", "arcade"]))
def test_any_fields_within_their_ranges_stay_finite(seed, share, drivetrain):
    rng = np.random.default_rng(seed)
    car = sized_car(wheels=wheels_at(*np.sort(rng.uniform(-3, 3, rng.integers(1, 4)))))
    car.wheels = [scrambled(wheel, rng, share, "axle") for wheel in car.wheels]
    car.axles = [scrambled(axle, rng, share) for axle in car.axles]
    car.body, car.start, car.arcade = (scrambled(s, rng, share) for s in (car.body, car.start, car.arcade))
    car.controller = scrambled(car.controller, rng, share, "control_source")
    car.controller.handling = "ARCADE" if drivetrain == "arcade" else "PHYSICS"
    if drivetrain in ("engine", "network"):
        add_scrambled_engine(car, rng, share, drivetrain == "network")
    try:
        result = sim.Simulation([car]).run(np.arange(40) / 10, wandering(rng))
    except sim.SkidpadError as error:
        if "so it needs" in str(error):  # a form that these wheels cannot have
            return
        raise
    for records in (result.vehicle_samples, result.wheel_samples):
        assert np.isfinite(np.lib.recfunctions.structured_to_unstructured(records, float)).all()


def same_bits(one, other):
    return (one.vehicle_samples == other.vehicle_samples).all() and (
        one.wheel_samples == other.wheel_samples
    ).all()


@settings(max_examples=10)
@given(seeds)
def test_slices_and_snapshots_give_the_same_bits_as_one_run(rough, seed):
    rng = np.random.default_rng(seed)
    cars = [
        sized_car(position=(x, 0, 1.5), start_speed=15, orientation=quaternion((0, 0, 1), -4 * x))
        for x in (-3, 3)
    ]
    times, intent, cut = np.arange(250) / 25, wandering(rng), rng.integers(1, 249)
    whole = sim.Simulation(cars, rough).run(times, intent)
    sliced = sim.Simulation(cars, rough)
    first, snapshot = sliced.run(times[:cut], intent), sliced.snapshot()
    assert same_bits(whole, sim.Recording.joined([first, sliced.run(times[cut:], intent)]))
    fresh = sim.Simulation(cars, rough)
    fresh.restore(snapshot)
    assert same_bits(whole, sim.Recording.joined([first, fresh.run(times[cut:], intent)]))


def test_a_distant_vehicle_does_not_change_the_drive(rough):
    car, intent = sized_car(position=(0, 0, 0.2)), wandering(np.random.default_rng(1))
    alone = sim.Simulation([car], rough).run([10], intent)
    both = sim.Simulation([car, sized_car(position=(900, 0, 5))], rough).run([10], intent)
    assert (alone.position[:, 0] == both.position[:, 0]).all()


def test_samples_between_steps_lie_between_their_neighbours():
    result = drive(sized_car(start_speed=30), 1, hills(), rate=960, steer=0.3, throttle=0.5)
    for values in (result.position[:, 0], result.spin, result.orientation[:, 0]):
        assert values[2::4] == pytest.approx((values[:-1:4] + values[4::4]) / 2, abs=1e-6)


def test_the_kernels_run_the_same_uncompiled(monkeypatch):
    def as_records(parts):
        return type(parts)._make(
            as_records(p) if isinstance(p, tuple) else p.view(np.recarray) if p.dtype.names else p
            for p in parts
        )

    def uncompiled(model, state, cache, intents, samples):
        arguments = as_records(model), as_records(state), as_records(cache), intents.view(np.recarray)
        return sim.step.advance.__wrapped__(*arguments, as_records(samples))

    def run():
        return drive(
            bare_car(start_speed=9, settle=False), 0.1, plane(), block((9, 1, 5), at=(0, -3, 0)), steer=1
        )

    compiled = run()
    monkeypatch.setattr(sim.simulation, "advance", uncompiled)
    assert run().position == pytest.approx(compiled.position, abs=1e-9)
    assert compiled.drive["speed"][-1, 0] < 1
