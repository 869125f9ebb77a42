"""The first phases of a step: what is near each body and wheel, and where they touch.

`gather` may find that the cache is too small and be run again, so it changes nothing that a second run
would change differently.
"""

import math

from .bodies.collision import collide_with_triangles, has_moved, way_back
from .bodies.joints import Joints, is_driven, measure_joint
from .bodies.kinematic import follow_track
from .bodies.manifold import Bodies, drop_unrenewed, keep_contacts, turning_margin
from .bodies.motion import to_world, update_frame, velocity_at
from .bodies.pairs import bound, collide_pair, find_pairs, host_of, pair_of
from .bodies.records import GROUND
from .bodies.sleeping import wake
from .bodies.solids import around_body, around_patch, lend_triangles
from .ground.patches import STALE, covers, fill, narrow, place
from .ground.query import Region
from .ground.query import gather as gather_ground
from .jit import inlined
from .model import Cache, Model, State
from .sifting import Room, sift_for_body, sift_for_wheel
from .vectors import absolute, add, add_scaled, load, load_matrix, scale, store, times
from .vehicle.belts import above_belt, lay_belt
from .vehicle.linkage import link_wheels
from .vehicle.records import NO_WHEEL
from .vehicle.sidewall import touch_sidewall
from .vehicle.wheels import find_ground, wheel_frame


@inlined
def joints_of(model: Model, state: State) -> Joints:
    return Joints(model.joints, state.joints, state.bodies, state.world)


@inlined
def _bodies_of(model: Model, state: State, cache: Cache) -> Bodies:
    return Bodies(model.bodies, state.bodies, state.contacts, model.hull_points, cache.points)


@inlined
def _follow_tracks(model: Model, state: State, step: float) -> None:
    for index in model.tracked:
        body = state.bodies[index]
        follow_track(model.bodies[index], body, model.keys, state.clock[0].steps * step, step)
        if body.held and body.asleep:
            idle = body.idle
            wake(state.bodies, state.awake, index)
            body.idle = idle


@inlined
def _sift(model: Model, state: State, cache: Cache, patch: int, region: Region, step: float) -> None:
    span, wheel = cache.spans[patch], patch - len(state.bodies)
    room = Room(model.ground, cache.triangles, span.first + span.floors, span.first + span.capacity)
    if wheel < 0:
        end = sift_for_body(room, region, _bodies_of(model, state, cache), patch, step)
    else:
        body = state.bodies[model.wheels[wheel].body]
        end = sift_for_wheel(room, region, model.wheels[wheel], state.wheels[wheel], body, step)
        for other in model.wheels[wheel].belt_ends:
            if other != NO_WHEEL:
                above = above_belt(model.wheels, state.wheels, wheel, other, body)
                end += gather_ground(model.ground, above, cache.triangles, end, room.end)
    span.standing, span.front, span.back = end - span.first, -math.inf, math.inf


@inlined
def _gather_patches(model: Model, state: State, cache: Cache, step: float) -> None:
    """Keeps each body's and wheel's nearby ground at hand."""
    awake = state.awake[0]
    for turn in range(awake + len(state.wheels)):
        wheel_index = turn - awake
        index = state.awake[1 + turn] if wheel_index < 0 else model.wheels[wheel_index].body
        patch = index if wheel_index < 0 else len(state.bodies) + wheel_index
        shape, body = model.bodies[index], state.bodies[index]
        box, span = state.patches[patch], cache.spans[patch]
        if wheel_index < 0:
            update_frame(shape, body)
            if len(state.bodies) > 1:
                bound(shape, body, state.extents[index], step)
            if body.held:
                continue
            if index < len(model.vehicles) and model.vehicles[index].linked:
                link_wheels(model.vehicles[index], model.wheels, state.wheels, load_matrix(body.axes), step)
            axes, velocity = load_matrix(body.axes), load(body.velocity)
            centre = add_scaled(to_world(body, load(shape.box_centre)), velocity, step / 2)
            margin = turning_margin(shape, body, step)
            half_size = add_scaled(load(shape.half_size), absolute(times(axes, velocity)), step / 2)
            half_size = add(half_size, (margin, margin, margin))
            spare, belt = scale((0.06, 0.04, 0.015), shape.radius), 0.0
            if shape.is_prop:  # which may tumble, and has no side that is down
                spare = scale((0.25, 0.25, 0.25), shape.radius)
        else:
            wheel = model.wheels[wheel_index]
            arm, axes, lowest, reach = wheel_frame(wheel, state.wheels[wheel_index], body, step)
            radius, velocity = wheel.tyre.radius, velocity_at(body, arm)
            bottom = lowest - radius
            centre = add_scaled(add(load(body.position), arm), axes[2], (wheel.hard_stop + bottom) / 2)
            half_size = reach, radius, (wheel.hard_stop - bottom) / 2
            spare, belt = scale((0.2, 0.1, 0.25), radius), max(wheel.belt_reach - radius, 0.0)
        needed = half_size[0], half_size[1] + belt, half_size[2]
        if not covers(box, centre, axes, needed):
            place(box, centre, axes, add(needed, spare), velocity)
            span.count = STALE
        narrow(box, span, centre, axes, half_size)
        if span.count == STALE:
            fill(model.ground, shape.floor, box, span, cache.triangles)
        if span.dense:
            _sift(model, state, cache, patch, Region(centre, axes, half_size), step)
        span.count = span.standing
        cache.room[0] &= span.count <= span.capacity


@inlined
def _gather_solids(model: Model, state: State, cache: Cache, step: float) -> None:
    """Adds the triangles of props and moving ground to the patches of the wheels and bodies near them."""
    for code in cache.pairs[1 : 1 + cache.pairs[0]]:
        one, other = pair_of(code)
        shower, first_wheel, wheels = host_of(model.bodies, one, other), 0, 0
        if one < len(model.vehicles) <= other:
            first_wheel, wheels = model.vehicles[one].first_wheel, model.vehicles[one].wheel_count
        for turn in range(wheels + (shower != GROUND)):
            index = other if turn < wheels else shower
            host, guest = state.bodies[index], state.bodies[one + other - index]
            patch = len(state.bodies) + first_wheel + turn if turn < wheels else one + other - index
            if guest.held:
                continue
            if turn < wheels:
                region = around_patch(state.patches[patch], host, step)
            else:
                region = around_body(model.bodies[patch], guest, host, step)
            span, piece = cache.spans[patch], model.bodies[index].piece
            first = span.first + span.count
            end = first if guest.asleep else span.first + span.capacity
            count = lend_triangles(model.solids, piece, host, index, region, cache.triangles, first, end)
            if guest.asleep:
                guest.stirred |= count > 0
            else:
                span.count += count
                cache.room[0] &= span.count <= span.capacity


@inlined
def gather(model: Model, state: State, cache: Cache, step: float) -> bool:
    """False when what it found outgrows the cache."""
    cache.room[0] = True
    if not state.clock[0].settling:
        _follow_tracks(model, state, step)
    _gather_patches(model, state, cache, step)
    if len(state.bodies) > 1:
        find_pairs(model.bodies, state.extents, state.sweep_order, model.apart, cache.pairs)
        if cache.pairs[0] >= len(cache.pairs):
            return False
        if len(state.bodies) > len(state.vehicles):
            _gather_solids(model, state, cache, step)
    return bool(cache.room[0])


@inlined
def _find_ways_out(model: Model, state: State, cache: Cache) -> None:
    """Along each figure from its hips: from the middle of one limb to the joint, and on into the next."""
    for number in range(len(model.joints)):
        joint = model.joints[number]
        limb = state.bodies[joint.second]
        if joint.is_limb and not (limb.held or limb.asleep):
            way_out, start = load(state.bodies[joint.first].way_out), load(state.bodies[joint.first].position)
            end = to_world(limb, load(joint.second_anchor))
            for index in (joint.first, joint.second):
                span = cache.spans[index]
                way_out = way_back(cache.triangles[span.first : span.first + span.count], start, end, way_out)
                start, end = end, load(limb.position)
            store(limb.way_out, way_out)


@inlined
def _touch_triangles(model: Model, state: State, cache: Cache, bodies: Bodies, step: float) -> None:
    for index in state.awake[1 : 1 + state.awake[0]]:
        body, span = state.bodies[index], cache.spans[index]
        body.overlapping = body.stacked = False
        if body.contact_count:
            keep_contacts(model.bodies, state.bodies, state.contacts, index)
        first, end = span.first, span.first + (0 if body.held else span.count)
        if first < end and not has_moved(model.bodies[index], body, step):
            first += span.standing
        while first < end:  # one owner's triangles at a time
            last = max(first + 1, span.first + span.standing)
            while last < end and cache.triangles[last].body == cache.triangles[first].body:
                last += 1
            collide_with_triangles(bodies, index, model.ground, cache.triangles[first:last], step)
            first = last
        body.tyres = 0


@inlined
def _wake_the_touched(model: Model, state: State, cache: Cache, step: float) -> None:
    for code in cache.pairs[1 : 1 + cache.pairs[0]]:
        for index in pair_of(code):
            if state.bodies[index].stirred:
                wake(state.bodies, state.awake, index)
    for number in range(len(model.joints)):
        joint = model.joints[number]
        driven = is_driven(joint, model.keys, state.clock[0].steps * step)
        first_moves = joint.first != GROUND and not state.bodies[joint.first].idle
        for index in (joint.first, joint.second):
            if index != GROUND and (driven or first_moves or not state.bodies[joint.second].idle):
                wake(state.bodies, state.awake, index)
                if driven:
                    state.bodies[index].rest_time = 0.0


@inlined
def _lay_belts(model: Model, state: State, cache: Cache, index: int, step: float) -> None:
    vehicle, body = model.vehicles[index], state.bodies[index]
    for wheel in range(vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count):
        span = cache.spans[len(state.bodies) + wheel]
        for other in model.wheels[wheel].belt_ends:
            if other != NO_WHEEL:
                lay_belt(
                    model.wheels, state.wheels, wheel, other, body, model.ground, cache.triangles, span, step
                )


@inlined
def find_contacts(model: Model, state: State, cache: Cache, step: float) -> None:
    bodies = _bodies_of(model, state, cache)
    _find_ways_out(model, state, cache)
    _touch_triangles(model, state, cache, bodies, step)
    for code in cache.pairs[1 : 1 + cache.pairs[0]]:
        one, other = pair_of(code)
        left_out = state.bodies[other].held and (state.bodies[one].held or state.clock[0].settling)
        if not left_out and host_of(model.bodies, one, other) == GROUND:
            collide_pair(bodies, one, other, step)
    for index in range(len(model.joints)):
        measure_joint(joints_of(model, state), index)
    for index in range(len(state.wheels)):
        wheel, own, span = model.wheels[index], state.wheels[index], cache.spans[len(state.bodies) + index]
        body, end = state.bodies[wheel.body], span.first + span.count
        if find_ground(wheel, own, body, model.ground, cache.triangles, span, step):
            near, friction = cache.triangles[span.first : end], model.bodies[wheel.body].friction
            touch_sidewall(wheel, own, state.bodies, state.contacts, near, friction, step)
    for index in range(len(model.vehicles)):
        if model.vehicles[index].belted:
            _lay_belts(model, state, cache, index, step)
    has_props = len(state.bodies) > len(state.vehicles)
    if has_props:
        for index in range(len(state.wheels)):
            if state.wheels[index].under != GROUND:
                under = state.bodies[state.wheels[index].under]
                under.tyres, under.stirred = under.tyres + 1, under.asleep
        _wake_the_touched(model, state, cache, step)
    for index in state.awake[1 : 1 + state.awake[0]]:
        body = state.bodies[index]
        body.ghost = body.overlapping
        if has_props:
            drop_unrenewed(body, state.contacts, index)
