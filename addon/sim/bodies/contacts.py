"""Solves contacts by sequential impulses, starting from those of the last step."""

import math

from ..fields import Vec3
from ..jit import kernel
from ..records import Table
from ..vectors import (
    ZERO,
    add_scaled,
    cross,
    dot,
    length,
    load,
    scale,
    store,
    sub,
    unit,
)
from .motion import nudge, push, response, shift_at, to_world, velocity_at
from .records import CONTACTS_PER_BODY, FIRM, GROUND, YIELDING, Body, BodyModel, Contact

IMPACT_SPEED = 1.0  # m/s; slower contacts do not bounce
CRUMPLE_SPEED = 5.0  # m/s; a faster blow crumples a body with little bounce, and rebounds no harder
CALM_SPEED = 0.1  # m/s
# A stack that is solved no better than a crash sways more and more. A calm one gets this many times the
# passes and the precision, which costs little, since it then falls asleep.
CALM_EFFORT = 8
TUMBLING_EFFORT = 0.05  # of the precision, for a prop that bounces or slides
OVERLAP_TIME = 0.02  # s in which overlap falls to a third


@kernel
def overlap_share(step: float) -> float:
    return step / (step + OVERLAP_TIME)


@kernel
def is_unsettled(body: Body, is_prop: bool, passes: int, most: int, tolerance: float) -> bool:
    """Whether the solver should visit it again, after this many passes."""
    effort = 1.0
    if is_prop:
        most = max(most, body.passes)
        if body.contact_count and not body.tyres:
            effort = TUMBLING_EFFORT if not body.calm else CALM_EFFORT if body.stacked else 1.0
    return not body.held and passes < max(effort, 1.0) * most and effort * body.change > tolerance


@kernel
def _relative_velocity(states: Table[Body], body: Body, contact: Contact) -> Vec3:
    velocity = velocity_at(body, load(contact.arm))
    if contact.other != GROUND:
        velocity = sub(velocity, velocity_at(states[contact.other], load(contact.other_arm)))
    return velocity


@kernel
def _response(states: Table[Body], body: Body, contact: Contact, direction: Vec3) -> float:
    total = 0.0 if contact.spares_body else response(body, load(contact.arm), direction)
    if not contact.spares_other:
        total += response(states[contact.other], load(contact.other_arm), direction)
    return total


@kernel
def _apply(states: Table[Body], body: Body, contact: Contact, impulse: Vec3) -> None:
    if not contact.spares_body:
        push(body, impulse, cross(load(contact.arm), impulse))
    if not contact.spares_other:
        push(states[contact.other], scale(impulse, -1.0), cross(impulse, load(contact.other_arm)))


@kernel
def prepare_contacts(
    states: Table[Body], contacts: Table[Contact], index: int, model: BodyModel, step: float
) -> None:
    body, slop, hover = states[index], model.slop, 0.5 * model.slop * model.is_prop
    body.calm, most_lift = True, step * model.surfacing_speed if model.surfacing_speed else math.inf
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + body.contact_count):
        contact = contacts[slot]
        normal, point = load(contact.normal), to_world(body, load(contact.anchor))
        store(contact.arm, sub(point, load(body.position)))
        shifted = shift_at(body, load(contact.arm))
        contact.spares_body, contact.spares_other = False, True
        if contact.other != GROUND:
            firmness = states[contact.other].firmness
            contact.spares_body = body.firmness == FIRM and firmness == YIELDING
            contact.spares_other = body.firmness == YIELDING and firmness == FIRM
            if not states[contact.other].held:
                body.stacked = states[contact.other].stacked = True
            store(contact.other_arm, sub(point, load(states[contact.other].position)))
            shifted = sub(shifted, shift_at(states[contact.other], load(contact.other_arm)))
        tangent = unit(cross(normal, (1.0, 0.0, 0.0) if abs(normal[0]) < 0.7 else (0.0, 1.0, 0.0)))
        contact.normal_response = _response(states, body, contact, normal)
        # One figure for both directions keeps friction opposed to the sliding.
        contact.tangent_response = max(
            _response(states, body, contact, tangent),
            _response(states, body, contact, cross(normal, tangent)),
        )

        overlap = min((-contact.separation - slop) * overlap_share(step), most_lift) - dot(shifted, normal)
        if overlap > 0.0 and contact.separation < -slop:
            amount = scale(normal, overlap / contact.normal_response)
            if not contact.spares_body:
                nudge(body, load(contact.arm), amount)
            if not contact.spares_other:
                nudge(states[contact.other], load(contact.other_arm), scale(amount, -1.0))

        # Closing every hair of a gap at once would pump a tall stack's sway.
        contact.least_speed = -max(contact.separation - hover, 0.0) / step
        velocity = _relative_velocity(states, body, contact)
        closing = -dot(velocity, normal)
        body.calm &= dot(velocity, velocity) < CALM_SPEED**2
        if contact.impact_speed > 0.0 and contact.impulse > 0.0:
            # It struck in the last step, which closed the gap. That blow is no guess for this step's.
            elastic = CRUMPLE_SPEED / max(1.0 - contact.bounce, 1e-9)
            contact.least_speed += contact.bounce * min(contact.impact_speed, elastic)
            contact.impulse = closing = 0.0
            store(contact.friction_impulse, ZERO)
        contact.impact_speed = closing if closing > IMPACT_SPEED else 0.0


@kernel
def warm_start_contacts(states: Table[Body], contacts: Table[Contact], index: int) -> None:
    body = states[index]
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + body.contact_count):
        contact = contacts[slot]
        impulse = add_scaled(load(contact.friction_impulse), load(contact.normal), contact.impulse)
        _apply(states, body, contact, impulse)


@kernel
def solve_contacts(states: Table[Body], contacts: Table[Contact], index: int) -> None:
    body = states[index]
    if not (body.unsettled or body.stacked):
        return
    for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + body.contact_count):
        contact = contacts[slot]
        other = body if contact.other == GROUND else states[contact.other]
        if not (body.unsettled or other.unsettled):
            continue
        normal = load(contact.normal)
        speed = dot(_relative_velocity(states, body, contact), normal)
        added = max((contact.least_speed - speed) / contact.normal_response, -contact.impulse)
        if added == 0.0 and contact.impulse == 0.0:
            continue
        contact.impulse += added
        _apply(states, body, contact, scale(normal, added))

        before = load(contact.friction_impulse)
        friction = add_scaled(
            before, _relative_velocity(states, body, contact), -1.0 / contact.tangent_response
        )
        friction = add_scaled(friction, normal, -dot(friction, normal))
        friction = scale(friction, min(1.0, contact.friction * contact.impulse / (length(friction) + 1e-300)))
        store(contact.friction_impulse, friction)
        _apply(states, body, contact, sub(friction, before))

        change = (
            abs(added) * contact.normal_response + length(sub(friction, before)) * contact.tangent_response
        )
        # Weighed up, because a rigid contact converges more slowly than a sprung wheel.
        body.change = max(body.change, 10.0 * change)
        other.change = max(other.change, 10.0 * change)
