"""Finds where bodies touch the ground, or will within the step.

A contact that is still open lets the body close the gap and no more, so nothing passes through a thin
wall. Contacts last from step to step, which builds a stable footprint out of single closest points.
"""

from typing import NamedTuple

import numpy as np

from ..fields import Vec3
from ..ground.query import GroundArrays, Triangle, barycentric, surface_at
from ..jit import as_int, kernel
from ..records import Floats, Table
from ..vectors import (
    ZERO,
    add,
    add_scaled,
    box_reach,
    combine,
    dot,
    length,
    load,
    load_matrix,
    load_row,
    scale,
    store,
    store_row,
    sub,
    times,
    unit,
)
from .convex import Cloud, closest, farthest
from .motion import to_world
from .records import CONTACTS_PER_BODY, GROUND, Body, BodyModel, Contact

MERGE = 10.0  # contacts within this many slops of each other are one
SAME_WAY = 0.95  # cosine between normals that count as the same


class Bodies(NamedTuple):
    models: Table[BodyModel]
    states: Table[Body]
    contacts: Table[Contact]
    hull_points: Floats
    points: Floats  # scratch: the shapes being tested, in world space


class Touch(NamedTuple):
    other: int
    piece: int
    point: Vec3  # on the other
    normal: Vec3
    separation: float
    friction: float
    bounce: float


@kernel
def turning_margin(model: BodyModel, body: Body, step: float) -> float:
    """How near counts as touching, before the body's straight motion is allowed for."""
    return 2.0 * model.slop + length(load(body.spin)) * model.radius * step


@kernel
def keep_contacts(
    models: Table[BodyModel], states: Table[Body], contacts: Table[Contact], index: int
) -> None:
    """Measures a body's old contacts again, and drops those whose two points have parted or slid."""
    body, near = states[index], MERGE * models[index].slop
    kept = first = index * CONTACTS_PER_BODY
    for slot in range(first, first + body.contact_count):
        contact = contacts[slot]
        there = load(contact.other_anchor)
        if contact.other != GROUND:
            there = to_world(states[contact.other], there)
        apart = sub(to_world(body, load(contact.anchor)), there)
        contact.separation = dot(apart, load(contact.normal))
        slid = length(add_scaled(apart, load(contact.normal), -contact.separation))
        if contact.separation < near and slid < near:
            contacts[kept] = contact
            kept += 1
    body.contact_count = kept - first


@kernel
def add_contact(states: Table[Body], contacts: Table[Contact], index: int, near: float, touch: Touch) -> None:
    body = states[index]
    anchor = times(
        load_matrix(body.axes),
        sub(add_scaled(touch.point, touch.normal, touch.separation), load(body.position)),
    )
    first = widest = index * CONTACTS_PER_BODY
    slot = end = first + body.contact_count
    for old in range(first, end):
        contact = contacts[old]
        alike = contact.other == touch.other and dot(load(contact.normal), touch.normal) > SAME_WAY
        if alike and length(sub(load(contact.anchor), anchor)) < near:
            slot = old
        if contact.separation > contacts[widest].separation:
            widest = old
    if slot == end:
        if body.contact_count < CONTACTS_PER_BODY:
            body.contact_count += 1
        elif touch.separation < contacts[widest].separation - near / MERGE:
            slot = widest
        else:
            return
        contacts[slot].impulse = contacts[slot].impact_speed = 0.0
        store(contacts[slot].friction_impulse, ZERO)
    contact, there = contacts[slot], touch.point
    if touch.other != GROUND:
        other = states[touch.other]
        there = times(load_matrix(other.axes), sub(there, load(other.position)))
    contact.other, contact.piece, contact.separation = touch.other, touch.piece, touch.separation
    contact.friction, contact.bounce = touch.friction, touch.bounce
    store(contact.anchor, anchor)
    store(contact.other_anchor, there)
    store(contact.normal, touch.normal)


@kernel
def place_shape(model: BodyModel, body: Body, hull_points: Floats, points: Floats, first: int) -> Cloud:
    total = ZERO
    for index in range(model.point_count):
        point = to_world(body, load_row(hull_points, model.first_point + index))
        store_row(points, first + index, point)
        total = add(total, point)
    return Cloud(first, first + model.point_count, scale(total, 1.0 / model.point_count), 1.0)


@kernel
def nearest(points: Floats, a: Cloud, b: Cloud, sweep: Vec3, margin: float) -> tuple[Vec3, Vec3, float]:
    """Point on B, normal and separation. The separation is infinite when A's sweep misses B."""
    if length(closest(points, a, b, sweep)[0]) > margin:
        return ZERO, ZERO, np.inf
    gap, point = (0.0, 0.0, 1.0), b.centre
    # Shapes that overlap have no direction between them, so shrink them until they part.
    for size in (1.0, 0.98, 0.9, 0.7, 0.4, 0.0):
        core = Cloud(b.first, b.end, b.centre, size if b.end - b.first > 3 else 1.0)
        found, point = closest(points, Cloud(a.first, a.end, a.centre, size), core, ZERO)
        if length(found) > 0.01 * margin:
            gap = found
            break
    normal = unit(gap)
    point = add_scaled(point, normal, dot(sub(farthest(points, b, normal), point), normal))
    return point, normal, dot(sub(farthest(points, a, scale(normal, -1.0)), point), normal)


@kernel
def facing(triangle: Triangle, point: Vec3) -> Vec3:
    normal = load(triangle.normal)
    return normal if dot(sub(point, load(triangle.a)), normal) >= 0.0 else scale(normal, -1.0)


@kernel
def _is_held_off(contacts: Table[Contact], index: int, count: int, normal: Vec3, separation: float) -> bool:
    """Whether a contact already keeps the body from a plane, so that edges lying in it cannot snag."""
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + count):
        contact = contacts[slot]
        if (
            contact.other == GROUND
            and contact.separation <= separation
            and dot(load(contact.normal), normal) > SAME_WAY
        ):
            return True
    return False


@kernel
def has_moved(model: BodyModel, body: Body, step: float) -> bool:
    """False while the body is within a slop of where it last looked for the ground, as when it lies still."""
    turning = length(load(body.spin)) * step + length(load(body.turn))
    body.leeway -= length(load(body.velocity)) * step + length(load(body.shift)) + turning * model.radius
    if body.leeway > 0.0:
        return False
    body.leeway = model.slop
    return True


@kernel
def collide_with_ground(
    bodies: Bodies, index: int, ground: GroundArrays, triangles: Table[Triangle], step: float
) -> None:
    """First the shape's corners against faces; then, where it still cuts a triangle's plane, its faces."""
    model, body, points = bodies.models[index], bodies.states[index], bodies.points
    axes, middle = load_matrix(body.axes), to_world(body, load(model.box_centre))
    margin, near, sweep = (
        turning_margin(model, body, step),
        MERGE * model.slop,
        scale(load(body.velocity), step),
    )
    shape = Cloud(as_int(0), as_int(0), ZERO, 1.0)
    # The shape lies above a plane that faces the way it is held up. A dense ground is mostly below that.
    up = load(bodies.contacts[index * CONTACTS_PER_BODY].normal) if body.contact_count else axes[2]
    underside = -np.inf
    for turn in range(2 * len(triangles)):
        triangle = triangles[turn % len(triangles)]
        top = max(times((load(triangle.a), load(triangle.b), load(triangle.c)), up))
        if top < underside + (model.slop if turn >= len(triangles) and body.contact_count else -margin):
            continue
        corner, normal = load(triangle.a), facing(triangle, middle)
        closing = max(-dot(sweep, normal), 0.0)
        if (
            dot(sub(middle, corner), normal) - box_reach(axes, load(model.half_size), normal)
            > margin + closing
        ):
            continue
        if shape.end == 0:
            shape = place_shape(model, body, bodies.hull_points, points, as_int(0))
            underside = dot(farthest(points, shape, scale(up, -1.0)), up) + min(dot(sweep, up), 0.0)
        normal = facing(triangle, shape.centre)
        for candidate in range(shape.end if turn < len(triangles) else 1):
            if turn < len(triangles):
                point = load_row(points, candidate)
                separation = dot(sub(point, corner), normal)
                if separation > margin + closing or separation < -(4.0 * near + margin):
                    continue
                arrival = (
                    add_scaled(point, sweep, separation / closing) if 0.0 < separation < closing else point
                )
                weights = barycentric(triangle, arrival)
                if not min(weights[0], weights[1], weights[2]) > -1e-9:
                    continue
                point = add_scaled(point, normal, -separation)
            else:
                lowest = dot(sub(farthest(points, shape, scale(normal, -1.0)), corner), normal)
                if lowest - closing > -near or _is_held_off(
                    bodies.contacts, index, body.contact_count, normal, lowest + near
                ):
                    continue
                corners = corner, load(triangle.b), load(triangle.c)
                for number in range(3):
                    store_row(points, shape.end + number, corners[number])
                face = Cloud(shape.end, shape.end + 3, combine(corners, (1 / 3, 1 / 3, 1 / 3)), 1.0)
                point, normal, separation = nearest(points, shape, face, sweep, margin)
                if separation == np.inf:
                    continue
            friction = model.friction * surface_at(ground, triangle, point)[0]
            touch = Touch(as_int(GROUND), triangle.piece, point, normal, separation, friction, model.bounce)
            add_contact(bodies.states, bodies.contacts, index, near, touch)
