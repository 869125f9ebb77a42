"""The contacts that each body keeps, and how two convex shapes give them.

A contact that is still open lets the body close the gap and no more, so nothing passes through a thin
wall. Contacts last from step to step, which builds a stable footprint out of single closest points.
"""

import math
from typing import NamedTuple

from ..fields import Vec3
from ..jit import as_int, kernel
from ..records import Floats, Table
from ..vectors import (
    ZERO,
    add,
    add_scaled,
    cross,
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
from .convex import Cloud, changed, closest, farthest, on_rim
from .motion import to_world
from .records import CONTACTS_PER_BODY, GROUND, Body, BodyModel, Contact

MERGE = 10.0  # contacts within this many slops of each other are one
SAME_WAY = 0.95  # cosine between normals that count as the same
FEW_POINTS = 8  # a hull of more has small faces, so one new point a step will do, but for a soft landing
STRIKING = 1.0  # m/s
TILT = 0.02  # rad by which a prop is tipped each way to find the corners of its footprint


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
def is_round(model: BodyModel) -> bool:
    return model.rounding + model.disc > 0.0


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
        if contact.rolls:
            # It stays only to hand its impulse to the contact that is found in its place.
            store(contact.anchor, times(load_matrix(body.axes), load(contact.arm)))
            contact.separation = math.inf
        if contact.rolls or (contact.separation < near and slid < near):
            contacts[kept] = contact
            kept += 1
    body.contact_count = kept - first


@kernel
def drop_unrenewed(body: Body, contacts: Table[Contact], index: int) -> None:
    kept = first = index * CONTACTS_PER_BODY
    for slot in range(first, first + body.contact_count):
        if contacts[slot].separation < math.inf:
            if kept != slot:
                contacts[kept] = contacts[slot]
            kept += 1
    body.contact_count = kept - first


@kernel
def add_contact(states: Table[Body], contacts: Table[Contact], index: int, near: float, touch: Touch) -> int:
    """Returns its slot, or -1 when the body has no room for it."""
    body = states[index]
    arm = sub(add_scaled(touch.point, touch.normal, touch.separation), load(body.position))
    anchor = times(load_matrix(body.axes), arm)
    first = widest = index * CONTACTS_PER_BODY
    slot = end = first + body.contact_count
    for old in range(first, end):
        contact = contacts[old]
        alike = contact.other == touch.other and dot(load(contact.normal), touch.normal) > SAME_WAY
        reach = near if contact.separation < math.inf else MERGE * near
        if alike and length(sub(load(contact.anchor), anchor)) < reach:
            slot = old
        if contact.separation > contacts[widest].separation:
            widest = old
    if slot == end:
        if body.contact_count < CONTACTS_PER_BODY:
            body.contact_count += 1
        elif touch.separation < contacts[widest].separation - near / MERGE:
            slot = widest
        else:
            return -1
        contacts[slot].impulse = contacts[slot].impact_speed = 0.0
        store(contacts[slot].friction_impulse, ZERO)
    contact, there = contacts[slot], touch.point
    if touch.other != GROUND:
        other = states[touch.other]
        there = times(load_matrix(other.axes), sub(there, load(other.position)))
        body.stirred, other.stirred = body.asleep, other.asleep
    contact.other, contact.piece, contact.separation = touch.other, touch.piece, touch.separation
    contact.friction, contact.bounce, contact.rolls = touch.friction, touch.bounce, False
    store(contact.arm, arm)
    store(contact.anchor, anchor)
    store(contact.other_anchor, there)
    store(contact.normal, touch.normal)
    return slot


@kernel
def place_shape(model: BodyModel, body: Body, hull_points: Floats, points: Floats, first: int) -> Cloud:
    total = ZERO
    for index in range(model.point_count):
        point = to_world(body, load_row(hull_points, model.first_point + index))
        store_row(points, first + index, point)
        total = add(total, point)
    centre, disc = scale(total, 1.0 / model.point_count), scale(load_matrix(body.axes)[2], model.disc)
    return Cloud(first, first + model.point_count, centre, 1.0, disc, model.rounding, model.radius)


@kernel
def nearest(
    points: Floats, a: Cloud, b: Cloud, sweep: Vec3, margin: float, of_prop: bool
) -> tuple[Vec3, Vec3, float]:
    """Point on B, normal and separation. The separation is infinite when A's sweep misses B."""
    rounding, gap, point = a.rounding + b.rounding, (0.0, 0.0, 1.0), b.centre
    curved = dot(a.disc, a.disc) + dot(b.disc, b.disc) > 0.0
    # Shapes that overlap have no direction between them, so shrink both by the same depth until they part.
    # Props that are near each other mostly do touch, so theirs start a little shrunk.
    for share in (0.0, 0.02, 0.1, 0.3, 0.6, 1.0):
        if share == 0.0 and of_prop and rounding == 0.0:
            continue
        depth = share * min(a.radius, b.radius)
        core, reach = changed(b, b.first, 1.0 - depth / b.radius, b.disc), margin + rounding + length(sweep)
        shrunk = changed(a, a.first, 1.0 - depth / a.radius, a.disc)
        found, point = closest(points, shrunk, core, ZERO, reach + 4.0 * depth)
        if length(found) > reach + 4.0 * depth:
            return ZERO, ZERO, math.inf
        if length(found) > (margin if curved else 0.01 * margin):
            gap = found
            break
    normal = unit(gap)
    point = add_scaled(point, normal, dot(sub(farthest(points, b, normal), point), normal) + b.rounding)
    separation = dot(sub(farthest(points, a, scale(normal, -1.0)), point), normal) - a.rounding
    if separation > margin and (
        separation + dot(sweep, normal) > margin
        or length(closest(points, a, b, sweep, margin + rounding)[0]) > margin + rounding
    ):
        return ZERO, ZERO, math.inf
    return point, normal, separation


@kernel
def _touches(body: Body, contacts: Table[Contact], index: int, other: int) -> bool:
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + body.contact_count):
        if contacts[slot].other == other:
            return True
    return False


@kernel
def _lying(cloud: Cloud, toward: Vec3) -> tuple[Vec3, Vec3]:
    """An offset and a disc. A cylinder on its side touches along one line, which must not tip round it."""
    if abs(dot(cloud.disc, toward)) < SAME_WAY * length(cloud.disc):
        return on_rim(cloud.disc, toward), ZERO
    return ZERO, cloud.disc


@kernel
def _tipped(points: Floats, a: Cloud, b: Cloud, touch: Touch, tilt: Vec3) -> tuple[Vec3, float]:
    """The point on B that A would touch first if it were tipped, and their true separation there."""
    normal, rounding = touch.normal, a.rounding + b.rounding
    offset, disc = _lying(a, scale(normal, -1.0))
    other_offset, other_disc = _lying(b, normal)
    lift = 2.2 * TILT * min(a.radius, b.radius) - touch.separation - rounding
    for index in range(a.end - a.first):
        point = add(load_row(points, a.first + index), offset)
        point = add_scaled(point, normal, lift + dot(tilt, sub(point, touch.point)))
        store_row(points, b.end + index, sub(point, other_offset))
    disc = add_scaled(disc, tilt, -dot(disc, normal))
    centre = load_row(points, b.end)
    tipped = Cloud(b.end, b.end + a.end - a.first, centre, 1.0, disc, 0.0, a.radius)
    gap, point = closest(points, tipped, changed(b, b.first, 1.0, other_disc), ZERO, math.inf)
    if not dot(gap, normal) > 0.99 * length(gap):
        return point, math.inf
    point = add(point, other_offset)
    separation = dot(gap, normal) - lift - dot(tilt, sub(add(point, gap), touch.point)) - rounding
    return add_scaled(point, normal, b.rounding), max(separation, touch.separation)


@kernel
def add_footprint(
    bodies: Bodies, index: int, near: float, touch: Touch, a: Cloud, b: Cloud, speed: float
) -> None:
    """Adds a touch. For a prop it adds the corners of the whole area instead, so that it lands flat."""
    model, normal, deepest = bodies.models[index], touch.normal, math.inf
    rolls = a.rounding + b.rounding + length(a.disc) + length(b.disc) > 0.0
    of_prop = model.is_prop or (touch.other != GROUND and bodies.models[touch.other].is_prop)
    if a.end - a.first > FEW_POINTS:
        of_prop &= speed < STRIKING and not _touches(
            bodies.states[index], bodies.contacts, index, touch.other
        )
    x, y, _ = load_matrix(bodies.states[index].axes)
    across = unit(cross(normal, x if abs(dot(normal, x)) < 0.7 else y))
    # Askew to the body's axes, so that each tilt picks a corner and not a whole edge.
    tilt = scale(add_scaled(scale(across, 0.77), cross(normal, across), 0.64), TILT)
    for turn in range(0 if of_prop and a.end - a.first > 1 and b.end - b.first > 1 else 4, 5):
        point, separation = touch.point, touch.separation
        if turn < 4:
            point, separation = _tipped(bodies.points, a, b, touch, tilt)
            tilt, deepest = cross(normal, tilt), min(deepest, separation)
        if separation < (math.inf if turn < 4 else deepest - model.slop):
            corner = Touch(touch.other, touch.piece, point, normal, separation, touch.friction, touch.bounce)
            slot = add_contact(bodies.states, bodies.contacts, as_int(index), near, corner)
            if slot >= 0:
                bodies.contacts[slot].rolls = rolls
