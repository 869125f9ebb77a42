"""Props at rest sleep, and cost nothing until they are touched.

Bodies that touch or are joined form an island, which falls asleep and wakes as one. `awake` lists the
others: awake[0] is their count. Vehicles and held bodies are always on it.
"""

import math

from ..jit import as_int, kernel
from ..records import Table
from ..vectors import ZERO, length, load, store
from .joints import JointModel
from .motion import update_frame
from .pairs import Integers, bound
from .records import CONTACTS_PER_BODY, GROUND, Body, BodyModel, Contact, Extent

CHECK_STEPS = 8  # between looks for islands at rest
REST_TIME = 0.25  # s
REST_SPEED = 0.015  # m/s of its fastest point, for a body of 1 m in radius
CREEP_TIME = 1.0  # s; long enough for what is about to topple to gather speed


@kernel
def wake(bodies: Table[Body], awake: Integers, index: int) -> None:
    while bodies[index].asleep:
        body = bodies[index]
        body.asleep = body.idle = body.stirred = False
        body.rest_time = 0.0
        awake[0] += 1
        awake[awake[0]], index = index, body.island


@kernel
def _root(bodies: Table[Body], index: int) -> int:
    while bodies[index].island != index:
        bodies[index].island = bodies[bodies[index].island].island
        index = bodies[index].island
    return index


@kernel
def _join(bodies: Table[Body], one: int, other: int) -> None:
    """An island's root keeps the shortest rest of them all. A held body links nothing, but may disturb."""
    if one == GROUND or other == GROUND or bodies[one].asleep or bodies[other].asleep:
        return
    one, other = _root(bodies, one), _root(bodies, other)
    bodies[one].change = bodies[other].change = min(bodies[one].change, bodies[other].change)
    if not (bodies[one].held or bodies[other].held):
        bodies[one].island = other
    for end in (one, other):
        if bodies[end].held and bodies[end].idle:
            bodies[end].change = math.inf


@kernel
def put_to_sleep(
    models: Table[BodyModel],
    bodies: Table[Body],
    contacts: Table[Contact],
    joints: Table[JointModel],
    extents: Table[Extent],
    awake: Integers,
    step: float,
) -> None:
    """Between steps the solver's `change` is free, and holds each island's time at rest."""
    listed = awake[1 : 1 + awake[0]]
    for index in listed:
        model, body = models[index], bodies[index]
        speed = length(load(body.velocity)) + length(load(body.spin)) * model.radius
        still = speed + length(load(body.shift)) / step < REST_SPEED * math.sqrt(model.radius)
        resting = model.is_prop and not body.tyres and (still or speed < model.creep_speed)
        rested = CHECK_STEPS * step * (1.0 if still else REST_TIME / CREEP_TIME)
        body.rest_time = body.rest_time + rested if resting else 0.0
        body.island = index
        body.change = (math.inf if body.idle else 0.0) if body.held else body.rest_time
    for index in listed:
        for slot in range(index * CONTACTS_PER_BODY, index * CONTACTS_PER_BODY + bodies[index].contact_count):
            _join(bodies, index, contacts[slot].other)
    for number in range(len(joints)):
        _join(bodies, joints[number].first, joints[number].second)
    for index in listed:
        bodies[index].island = _root(bodies, index)
    # Each sleeper is put into the ring that starts at its root.
    for index in listed:
        body = bodies[index]
        body.asleep = not body.held and bodies[body.island].change >= REST_TIME
        body.stirred = body.asleep and body.island != index
    count = as_int(0)
    for index in listed:
        body = bodies[index]
        if not body.asleep:
            count += 1
            awake[count] = index
            continue
        if body.stirred:
            root = bodies[body.island]
            body.island, root.island = root.island, index
        body.idle, body.stirred, body.unsettled = True, False, False
        store(body.velocity, ZERO)
        store(body.spin, ZERO)
        store(body.shift, ZERO)
        store(body.turn, ZERO)
        update_frame(models[index], body)
        bound(models[index], body, extents[index], step)
    awake[0] = count
