"""The one step function behind every bake, preview and API call."""

from typing import Any, NamedTuple

from .bodies.contacts import is_unsettled, prepare_contacts, solve_contacts, warm_start_contacts
from .bodies.joints import (
    close_joint,
    is_free_to_move,
    prepare_joint,
    report_joint,
    solve_joint,
)
from .bodies.kinematic import report_prop
from .bodies.motion import accelerate, move
from .bodies.records import GROUND
from .bodies.sleeping import CHECK_STEPS, put_to_sleep
from .directing.performing import direct, take_controls
from .drivers.following import drive, put_back, report_driver
from .drivers.obstacles import LOOKS_PER_SECOND, look
from .drivetrain.shafts import solve_shafts
from .jit import as_int, entry, inlined
from .model import Cache, Model, State
from .records import Floats, Table
from .sensing import find_contacts, gather, joints_of
from .vectors import ZERO, add, load, store, sub
from .vehicle.assists import recover, recovery_due
from .vehicle.blows import note_blows
from .vehicle.controller import RunningGear, apply_air, control, follow_tower
from .vehicle.footing import feel_footing, find_footing, press_footing
from .vehicle.overrides import override_wheels
from .vehicle.records import NO_TOWER
from .vehicle.report import VehicleSample, WheelSample, report_drive, report_pose, report_shafts, report_wheel
from .vehicle.settings import ControlSource, Intent
from .vehicle.towing import keep_trailers_behind
from .vehicle.wheels import (
    finish_wheel,
    prepare_wheel,
    solve_wheels,
    warm_start_wheels,
)


class Samples(NamedTuple):
    steps: Floats  # when each is due, in steps since the start
    vehicles: Table[VehicleSample]  # (samples, vehicles)
    wheels: Table[WheelSample]  # (samples, wheels)
    shafts: Floats  # (samples, parts, 2)
    joints: Floats  # (samples, joints, 3)
    props: Floats  # (samples, props, 7)


@inlined
def _let_the_ai_drive(model: Model, state: State, cache: Cache, step: float) -> None:
    for index in range(len(state.vehicles)):
        if state.vehicles[index].source != ControlSource.AI:
            continue
        driver, own = model.drivers.models[index], state.drivers[index]
        marks = model.drivers.marks[driver.first_mark : driver.end_mark]
        if (
            driver.ai.avoid_obstacles
            and state.clock[0].steps % max(int(1.0 / (LOOKS_PER_SECOND * step)), 1) == 0
        ):
            box, found = cache.ray_box[0], cache.ray_triangles
            look(
                model.drivers,
                own,
                marks,
                index,
                model.bodies,
                state.bodies,
                model.ground,
                model.solids,
                box,
                found,
            )
        vehicle, wheelspin = model.vehicles[index], 0.0
        for number in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
            wheelspin = max(
                wheelspin, abs(state.wheels[number].slip_ratio) / model.wheels[number].axle.peak_slip
            )
        drive(vehicle, state.vehicles[index], driver, own, marks, state.bodies[index], wheelspin, step)


@inlined
def _take_intent(model: Model, state: State, intents: Table[Intent]) -> None:
    for index in range(len(state.vehicles)):
        source = state.vehicles[index].source
        if source == ControlSource.KEYS or source == ControlSource.TAKE:
            state.vehicles[index].intent = intents[index]
        if model.vehicles[index].tower != NO_TOWER:
            follow_tower(
                model.vehicles[index], state.vehicles[index], state.vehicles[model.vehicles[index].tower]
            )


@inlined
def _prepare(model: Model, state: State, step: float) -> None:
    """Reads the velocities that the last step left, then adds this step's forces and first guesses."""
    awake = state.awake[1 : 1 + state.awake[0]]
    gear = RunningGear(model.wheels, state.wheels, model.parts, state.parts)
    gravity, has_props = load(model.world[0].gravity), len(state.bodies) > len(state.vehicles)
    for index in range(len(state.vehicles)):
        body = state.bodies[index]
        if has_props:
            find_footing(model.vehicles[index], state.wheels, body, state.bodies)
            # The controller goes by its speed over the deck that carries it.
            store(body.velocity, sub(load(body.velocity), load(body.carried)))
        control(model.vehicles[index], state.vehicles[index], gear, body, gravity, step)
        if has_props:
            store(body.velocity, add(load(body.velocity), load(body.carried)))
    if state.clock[0].overriding:
        for index in range(len(state.vehicles)):
            override_wheels(model.vehicles[index], state.vehicles[index], state.wheels, state.overrides)
    for index in awake:
        store(state.bodies[index].shift, ZERO)
        store(state.bodies[index].turn, ZERO)
    for index in range(len(state.wheels)):
        wheel = model.wheels[index]
        prepare_wheel(wheel, state.wheels[index], state.bodies[wheel.body], step)
    for index in awake:
        if state.bodies[index].contact_count:
            prepare_contacts(state.bodies, state.contacts, index, model.bodies[index], step)
    for index in range(len(state.vehicles)):
        apply_air(model.vehicles[index], state.bodies[index], step)
    for index in awake:
        body = state.bodies[index]
        if not body.held:
            accelerate(model.bodies[index], body, gravity, step)
        body.unsettled, body.change = not body.held, 0.0
    for index in range(len(state.vehicles)):
        warm_start_wheels(model.vehicles[index], state.wheels, state.bodies[index])
    for index in awake:
        if state.bodies[index].contact_count:
            warm_start_contacts(state.bodies, state.contacts, index)
    for index in range(len(model.joints)):
        if is_free_to_move(joints_of(model, state), index, state.clock[0].settling):
            prepare_joint(joints_of(model, state), index, model.keys, state.clock[0].steps * step, step)
            close_joint(joints_of(model, state), index)


@inlined
def _solve(model: Model, state: State, step: float) -> None:
    """Passes over the rows of each body until they agree. A vehicle in a crash does not slow the others."""
    awake = state.awake[1 : 1 + state.awake[0]]
    wheels_on_props = len(state.wheels) if len(state.bodies) > len(state.vehicles) else 0
    passes, unsettled = as_int(0), True
    while unsettled:
        passes += 1
        for index in range(len(state.vehicles)):
            vehicle, body = model.vehicles[index], state.bodies[index]
            if body.unsettled:
                if vehicle.part_count:
                    own = state.vehicles[index]
                    solve_shafts(
                        vehicle, own, model.parts, state.parts, model.wheels, state.wheels, body, step
                    )
                solve_wheels(vehicle, model.wheels, state.wheels, body, step)
        for index in range(wheels_on_props):
            wheel = state.wheels[index]
            if wheel.under != GROUND:
                press_footing(wheel, state.bodies[model.wheels[index].body], state.bodies[wheel.under])
        for index in awake:
            if state.bodies[index].contact_count:
                solve_contacts(state.bodies, state.contacts, index)
        for index in range(len(model.joints)):
            if is_free_to_move(joints_of(model, state), index, state.clock[0].settling):
                solve_joint(joints_of(model, state), index)
        for index in range(wheels_on_props):
            wheel = state.wheels[index]
            if wheel.under != GROUND:
                feel_footing(wheel, state.bodies[model.wheels[index].body], state.bodies[wheel.under])
        unsettled = False
        for index in awake:
            body = state.bodies[index]
            world, is_prop = model.world[0], index >= len(state.vehicles)
            body.unsettled = is_unsettled(body, is_prop, passes, world.iterations, world.tolerance)
            body.change = 0.0
            unsettled |= body.unsettled


@inlined
def _move(model: Model, state: State, step: float) -> None:
    for index in state.awake[1 : 1 + state.awake[0]]:
        move(state.bodies[index], step)
    if state.awake[0] > len(state.vehicles) and (state.clock[0].steps + 1) % CHECK_STEPS == 0:
        put_to_sleep(
            model.bodies, state.bodies, state.contacts, model.joints, state.extents, state.awake, step
        )
    for index in range(len(state.vehicles)):
        vehicle, own, body = model.vehicles[index], state.vehicles[index], state.bodies[index]
        own.grounded_wheels = 0
        for number in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
            finish_wheel(model.wheels[number], state.wheels[number], body, step)
            own.grounded_wheels += state.wheels[number].load > 0.0
        cause = recovery_due(vehicle, own, body, step)
        if cause:
            recover(vehicle, own, state.wheels, body, cause)
        elif state.drivers[index].put_back:
            driver, memory = model.drivers.models[index], state.drivers[index]
            put_back(
                vehicle,
                own,
                driver,
                memory,
                model.drivers.marks[driver.first_mark + memory.mark],
                state.wheels,
                body,
            )


@inlined
def _record(model: Model, state: State, samples: Samples, sample: int, step: float) -> None:
    earlier = max(state.clock[0].steps - samples.steps[sample], 0.0)
    for index in range(len(model.joints)):
        report_joint(joints_of(model, state), index, earlier * step, samples.joints[sample, index])
    for number in range(samples.props.shape[1]):
        index = len(state.vehicles) + number
        report_prop(model.bodies[index], state.bodies[index], earlier, step, samples.props[sample, number])
    for index in range(len(state.wheels)):
        wheel = model.wheels[index]
        report_wheel(wheel, state.wheels[index], earlier, step, samples.wheels[sample, wheel.number])
    gear = RunningGear(model.wheels, state.wheels, model.parts, state.parts)
    for index in range(len(state.vehicles)):
        vehicle, body, record = model.vehicles[index], state.bodies[index], samples.vehicles[sample, index]
        report_pose(vehicle, body, earlier, step, record)
        report_drive(vehicle, state.vehicles[index], gear, body, step, record.drive)
        report_shafts(vehicle, state.vehicles[index], state.parts, step, samples.shafts[sample])
        if state.vehicles[index].source == ControlSource.AI:
            driver = model.drivers.models[index]
            report_driver(
                driver, state.drivers[index], model.drivers.marks[driver.first_mark : driver.end_mark], record
            )


@entry
def advance(model: Model, state: State, cache: Cache, intents: Table[Intent], samples: Samples) -> int:
    """Steps until every sample is recorded. Row i of `intents` is for i steps from now.

    Returns how many samples it recorded. Fewer than all means that the cache must grow; the state is then
    at the end of a whole step, and another call goes on from there.
    """
    clock, step = state.clock[0], model.world[0].step
    start, sample = clock.steps, 0
    while True:
        if not clock.sensed:
            if len(model.joints):
                keep_trailers_behind(model.vehicles, state.vehicles, state.wheels, state.bodies)
            if not gather(model, state, cache, step):
                return sample
            find_contacts(model, state, cache, step)
            _let_the_ai_drive(model, state, cache, step)
            for index in range(len(state.directors)):
                direct(model, state, index)
            clock.sensed = True
        now: Any = intents[clock.steps - start]
        _take_intent(model, state, now)
        for index in range(len(state.directors)):
            take_controls(model, state, index)
        while samples.steps[sample] <= clock.steps:
            _record(model, state, samples, sample, step)
            sample += 1
            if sample == len(samples.steps):
                return sample
        _prepare(model, state, step)
        _solve(model, state, step)
        note_blows(state.vehicles, state.bodies, state.contacts, step)
        _move(model, state, step)
        clock.steps += 1
        clock.sensed = False
