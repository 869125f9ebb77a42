"""The one step function behind every bake, preview and API call."""

from typing import Any, NamedTuple

from .bodies.collision import Bodies, collide_with_ground, has_moved, keep_contacts, turning_margin
from .bodies.contacts import prepare_contacts, solve_contacts, warm_start_contacts
from .bodies.joints import (
    Joints,
    close_joint,
    is_free_to_move,
    measure_joint,
    prepare_joint,
    report_joint,
    solve_joint,
)
from .bodies.motion import accelerate, move, to_world, update_frame, velocity_at
from .bodies.pairs import collide_bodies
from .directing.performing import direct, take_controls
from .drivers.following import drive, put_back, report_driver
from .drivers.obstacles import LOOKS_PER_SECOND, look
from .drivetrain.shafts import solve_shafts
from .ground.patches import STALE, covers, fill, narrow, place
from .jit import entry, inlined
from .model import Cache, Model, State
from .records import Floats, Table
from .vectors import ZERO, absolute, add, add_scaled, load, load_matrix, scale, store, times
from .vehicle.assists import recover, recovery_due
from .vehicle.blows import note_blows
from .vehicle.controller import RunningGear, apply_air, control, follow_tower
from .vehicle.linkage import link_wheels
from .vehicle.records import NO_TOWER
from .vehicle.report import VehicleSample, WheelSample, report_drive, report_pose, report_shafts, report_wheel
from .vehicle.settings import ControlSource, Intent
from .vehicle.sidewall import touch_sidewall
from .vehicle.towing import keep_trailers_behind
from .vehicle.wheels import (
    find_ground,
    finish_wheel,
    prepare_wheel,
    solve_wheels,
    warm_start_wheels,
    wheel_frame,
)


class Samples(NamedTuple):
    steps: Floats  # when each is due, in steps since the start
    vehicles: Table[VehicleSample]  # (samples, vehicles)
    wheels: Table[WheelSample]  # (samples, wheels)
    shafts: Floats  # (samples, parts, 2)
    joints: Floats  # (samples, joints, 3)


@inlined
def _joints(model: Model, state: State) -> Joints:
    return Joints(model.joints, state.joints, state.bodies, state.world)


@inlined
def _gather_patches(model: Model, state: State, cache: Cache, step: float) -> bool:
    """Keeps each body's and wheel's nearby triangles at hand. False when they outgrow the cache."""
    fits = True
    for patch in range(len(state.patches)):
        wheel_index = patch - len(state.bodies)
        index = patch if wheel_index < 0 else model.wheels[wheel_index].body
        shape, body = model.bodies[index], state.bodies[index]
        if wheel_index < 0:
            update_frame(shape, body)
            if index < len(model.vehicles) and model.vehicles[index].linked:
                link_wheels(model.vehicles[index], model.wheels, state.wheels, load_matrix(body.axes), step)
            axes, velocity = load_matrix(body.axes), load(body.velocity)
            centre = add_scaled(to_world(body, load(shape.box_centre)), velocity, step / 2)
            margin = turning_margin(shape, body, step)
            half_size = add_scaled(load(shape.half_size), absolute(times(axes, velocity)), step / 2)
            half_size = add(half_size, (margin, margin, margin))
            spare = scale((0.06, 0.04, 0.015), shape.radius)
        else:
            wheel = model.wheels[wheel_index]
            arm, axes, lowest, reach = wheel_frame(wheel, state.wheels[wheel_index], body, step)
            radius, velocity = wheel.tyre.radius, velocity_at(body, arm)
            bottom = lowest - radius
            centre = add_scaled(add(load(body.position), arm), axes[2], (wheel.hard_stop + bottom) / 2)
            half_size = reach, radius, (wheel.hard_stop - bottom) / 2
            spare = scale((0.2, 0.1, 0.25), radius)
        box, span = state.patches[patch], cache.spans[patch]
        if not covers(box, centre, axes, half_size):
            place(box, centre, axes, add(half_size, spare), velocity)
            span.count = STALE
        narrow(box, span, centre, axes, half_size)
        if span.count == STALE:
            fill(model.ground, shape.floor, box, span, cache.triangles)
        fits &= span.count <= span.capacity
    return fits


@inlined
def _find_contacts(model: Model, state: State, cache: Cache, step: float) -> None:
    bodies = Bodies(model.bodies, state.bodies, state.contacts, model.hull_points, cache.points)
    for index in range(len(state.bodies)):
        if state.bodies[index].contact_count:
            keep_contacts(model.bodies, state.bodies, state.contacts, index)
        span = cache.spans[index]
        if span.count and has_moved(model.bodies[index], state.bodies[index], step):
            collide_with_ground(
                bodies, index, model.ground, cache.triangles[span.first : span.first + span.count], step
            )
    if len(state.bodies) > 1:
        collide_bodies(bodies, state.sweep_order, cache.extents, model.apart, step)
    for index in range(len(model.joints)):
        measure_joint(_joints(model, state), index)
    for index in range(len(state.wheels)):
        wheel, span = model.wheels[index], cache.spans[len(state.bodies) + index]
        body, end = state.bodies[wheel.body], span.first + span.count
        if find_ground(wheel, state.wheels[index], body, model.ground, cache.triangles, span, step):
            near, friction = cache.triangles[span.first : end], model.bodies[wheel.body].friction
            touch_sidewall(wheel, state.wheels[index], state.bodies, state.contacts, near, friction, step)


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
            look(model.drivers, own, marks, index, model.bodies, state.bodies, model.ground, box, found)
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
    gear = RunningGear(model.wheels, state.wheels, model.parts, state.parts)
    gravity = load(model.world[0].gravity)
    for index in range(len(state.vehicles)):
        control(model.vehicles[index], state.vehicles[index], gear, state.bodies[index], gravity, step)
    for index in range(len(state.bodies)):
        store(state.bodies[index].shift, ZERO)
        store(state.bodies[index].turn, ZERO)
    for index in range(len(state.wheels)):
        wheel = model.wheels[index]
        prepare_wheel(wheel, state.wheels[index], state.bodies[wheel.body], step)
    for index in range(len(state.bodies)):
        if state.bodies[index].contact_count:
            prepare_contacts(state.bodies, state.contacts, index, model.bodies[index].slop, step)
    for index in range(len(state.vehicles)):
        apply_air(model.vehicles[index], state.bodies[index], step)
    for index in range(len(state.bodies)):
        body = state.bodies[index]
        accelerate(model.bodies[index], body, gravity, step)
        body.unsettled, body.change = True, 0.0
    for index in range(len(state.vehicles)):
        warm_start_wheels(model.vehicles[index], state.wheels, state.bodies[index])
    for index in range(len(state.bodies)):
        if state.bodies[index].contact_count:
            warm_start_contacts(state.bodies, state.contacts, index)
    for index in range(len(model.joints)):
        if is_free_to_move(_joints(model, state), index):
            prepare_joint(_joints(model, state), index, model.keys, state.clock[0].steps * step, step)
            close_joint(_joints(model, state), index)


@inlined
def _solve(model: Model, state: State, step: float) -> None:
    """Passes over the rows of each body until they agree. A vehicle in a crash does not slow the others."""
    for _ in range(model.world[0].iterations):
        for index in range(len(state.vehicles)):
            vehicle, body = model.vehicles[index], state.bodies[index]
            if body.unsettled:
                if vehicle.part_count:
                    own = state.vehicles[index]
                    solve_shafts(
                        vehicle, own, model.parts, state.parts, model.wheels, state.wheels, body, step
                    )
                solve_wheels(vehicle, model.wheels, state.wheels, body, step)
        for index in range(len(state.bodies)):
            if state.bodies[index].contact_count:
                solve_contacts(state.bodies, state.contacts, index)
        for index in range(len(model.joints)):
            if is_free_to_move(_joints(model, state), index):
                solve_joint(_joints(model, state), index)
        unsettled = False
        for index in range(len(state.bodies)):
            body = state.bodies[index]
            body.unsettled, body.change = body.change > model.world[0].tolerance, 0.0
            unsettled |= body.unsettled
        if not unsettled:
            break


@inlined
def _move(model: Model, state: State, step: float) -> None:
    for index in range(len(state.bodies)):
        move(state.bodies[index], step)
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
        report_joint(_joints(model, state), index, earlier * step, samples.joints[sample, index])
    for index in range(len(state.wheels)):
        wheel = model.wheels[index]
        report_wheel(wheel, state.wheels[index], earlier, step, samples.wheels[sample, wheel.number])
    for index in range(len(state.vehicles)):
        vehicle, body, record = model.vehicles[index], state.bodies[index], samples.vehicles[sample, index]
        report_pose(vehicle, body, earlier, step, record)
        report_drive(vehicle, state.vehicles[index], state.wheels, body, record.drive)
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
            if not _gather_patches(model, state, cache, step):
                return sample
            _find_contacts(model, state, cache, step)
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
