"""Joints: six rows between two bodies, three along the first frame's axes and three angles.

Each row is locked, or free between limits with a motor. Gaussian elimination gives every row a kick that
leaves the locked rows before it undisturbed. So one pass solves a joint's locks exactly, whatever the two
masses, and a motor feels the true inertia about its hinge.
"""

import math
from typing import Annotated, Any, NamedTuple

from ..fields import Vec3
from ..jit import as_int, kernel
from ..records import Floats, Slot3, Slot33, Table
from ..vectors import (
    Mat3,
    add,
    add_scaled,
    clamp,
    combine,
    cross,
    dot,
    load,
    load_matrix,
    scale,
    store,
    sub,
    times,
    unit,
)
from .motion import to_world
from .records import GROUND, Body
from .settings import JointKind, MotorMode
from .tracks import Key, moment_of, value_at

ROWS = 6
DRIFT_SHARE = 0.8  # of a joint's error that a step undoes
MAX_DRIFT = 0.1  # m or rad that a step undoes
# A motor's track holds three positions, then these. The slide takes three channels too.
VELOCITY, FORCE, SLIDE = 3, 4, 5
Slot6 = Annotated[Floats, ("f8", (ROWS,))]


class JointModel:
    kind: int
    first: int  # a body, or GROUND
    second: int
    first_anchor: Slot3  # each frame in its body's space
    second_anchor: Slot3
    first_axes: Slot33
    second_axes: Slot33
    low: Slot6
    high: Slot6
    order: Annotated[Any, ("i8", (ROWS,))]  # of the rows, the locked ones first
    lock_count: int
    friction: float
    damping: float
    stiffness: float
    max_speed: float
    lever: float  # m; the motor's torque over its force
    slides: bool  # its track moves the first frame
    is_limb: bool
    first_key: int  # of its motor's track
    end_key: int


class JointRow:
    value: float  # m or rad; an angle keeps counting
    impulse: float
    # The value's rate is along · (second's velocity - first's) + each lever · its body's spin.
    along: Slot3
    first_lever: Slot3
    second_lever: Slot3
    # What a unit impulse does to each body's velocity and spin, and to the rate.
    kick: Slot3  # times the inverse mass; the first body takes the opposite
    first_kick: Slot3
    second_kick: Slot3
    response: float
    least_speed: float
    most_speed: float
    motor_speed: float
    motor_impulse: float  # the most that it gives in a step


class Joints(NamedTuple):
    models: Table[JointModel]
    rows: Table[JointRow]
    bodies: Table[Body]
    world: Table[Body]  # one body that never moves


@kernel
def ends_of(joints: Joints, model: JointModel) -> tuple[Body, Body]:
    first = joints.world[0] if model.first == GROUND else joints.bodies[model.first]
    return first, joints.bodies[model.second]


@kernel
def _world_axes(body: Body, slot: Floats) -> Mat3:
    axes, own = load_matrix(body.axes), load_matrix(slot)
    return combine(axes, own[0]), combine(axes, own[1]), combine(axes, own[2])


@kernel
def _angles(kind: int, a: Mat3, b: Mat3) -> tuple[Vec3, Mat3]:
    """The angles about X, Y and Z, and for each the vector whose product with the spin is its rate."""
    x, y, z = times(a, b[1])
    if kind == JointKind.SWING_TWIST:
        near = max(1.0 + y, 1e-3)
        twist = math.atan2(dot(a[0], b[2]) - dot(a[2], b[0]), dot(a[0], b[0]) + dot(a[2], b[2]))
        return (2.0 * math.atan2(z, near), twist, 2.0 * math.atan2(-x, near)), (
            scale(cross(b[1], combine(a, (0.0, -z, near))), 2.0 / (near * near + z * z)),
            scale(add(a[1], b[1]), 1.0 / near),
            scale(cross(b[1], combine(a, (-near, x, 0.0))), 2.0 / (near * near + x * x)),
        )
    level, across = math.sqrt(x * x + y * y), unit(cross(b[1], a[2]))
    roll, gain = math.atan2(-dot(b[0], a[2]), dot(b[2], a[2])), 1.0 / max(level, 1e-3)
    rates = across, scale(cross(a[2], across), gain), scale(cross(across, b[1]), gain)
    return (math.atan2(z, level), roll, math.atan2(-x, y)), rates


@kernel
def measure_joint(joints: Joints, index: int) -> None:
    model = joints.models[index]
    first, second = ends_of(joints, model)
    axes, point = _world_axes(first, model.first_axes), to_world(second, load(model.second_anchor))
    gap = sub(point, to_world(first, load(model.first_anchor)))
    angles, rates = _angles(model.kind, axes, _world_axes(second, model.second_axes))
    for axis in range(3):
        row = joints.rows[ROWS * index + axis]
        row.value = dot(gap, axes[axis])
        store(row.along, axes[axis])
        store(row.first_lever, cross(axes[axis], sub(point, load(first.position))))
        store(row.second_lever, cross(sub(point, load(second.position)), axes[axis]))
        row = joints.rows[ROWS * index + 3 + axis]
        row.value = angles[axis] + math.tau * math.floor((row.value - angles[axis]) / math.tau + 0.5)
        store(row.first_lever, scale(rates[axis], -1.0))
        store(row.second_lever, rates[axis])


@kernel
def _rate(row: JointRow, apart: Vec3, first_spin: Vec3, second_spin: Vec3) -> float:
    turning = dot(load(row.first_lever), first_spin) + dot(load(row.second_lever), second_spin)
    return dot(load(row.along), apart) + turning


@kernel
def speed_of(row: JointRow, first: Body, second: Body) -> float:
    return _rate(row, sub(load(second.velocity), load(first.velocity)), load(first.spin), load(second.spin))


@kernel
def _apply(row: JointRow, first: Body, second: Body, impulse: float) -> None:
    store(first.velocity, add_scaled(load(first.velocity), load(row.kick), -impulse * first.inverse_mass))
    store(second.velocity, add_scaled(load(second.velocity), load(row.kick), impulse * second.inverse_mass))
    store(first.spin, add_scaled(load(first.spin), load(row.first_kick), impulse))
    store(second.spin, add_scaled(load(second.spin), load(row.second_kick), impulse))


@kernel
def prepare_joint(joints: Joints, index: int, keys: Table[Key], time: float, step: float) -> None:
    """Linearises the rows, sets the motor, and applies the last step's impulses."""
    model = joints.models[index]
    first, second = ends_of(joints, model)
    inverse_mass = first.inverse_mass + second.inverse_mass
    now = moment_of(keys, model.first_key, model.end_key, time)
    soon = moment_of(keys, model.first_key, model.end_key, time + step)
    mode = keys[now.before].mode
    for place in range(ROWS):
        number = model.order[place]
        row = joints.rows[ROWS * index + number]
        kick = load(row.along)
        first_kick = times(load_matrix(first.inverse_inertia), load(row.first_lever))
        second_kick = times(load_matrix(second.inverse_inertia), load(row.second_lever))
        for earlier in range(min(place, model.lock_count)):
            lock = joints.rows[ROWS * index + model.order[earlier]]
            share = -_rate(lock, scale(kick, inverse_mass), first_kick, second_kick) / lock.response
            kick = add_scaled(kick, load(lock.kick), share)
            first_kick = add_scaled(first_kick, load(lock.first_kick), share)
            second_kick = add_scaled(second_kick, load(lock.second_kick), share)
        store(row.kick, kick)
        store(row.first_kick, first_kick)
        store(row.second_kick, second_kick)
        row.response = max(_rate(row, scale(kick, inverse_mass), first_kick, second_kick), 1e-30)

        row.least_speed = row.most_speed = row.motor_speed = row.motor_impulse = 0.0
        if model.slides and number < 3:
            slid = value_at(keys, now, SLIDE + number)
            row.value -= slid
            row.least_speed = row.most_speed = (value_at(keys, soon, SLIDE + number) - slid) / step
        elif place >= model.lock_count:
            row.least_speed = min(model.low[number] - row.value, 0.0) / step
            row.most_speed = max(model.high[number] - row.value, 0.0) / step
            if mode == MotorMode.OFF:
                force = model.friction + model.damping * abs(speed_of(row, first, second))
            else:
                force = value_at(keys, now, as_int(FORCE))
            force /= model.lever if number < 3 else 1.0
            row.motor_impulse = force * step
            if mode == MotorMode.VELOCITY and number % 3 == 2:
                row.motor_speed = value_at(keys, soon, as_int(VELOCITY))
            elif mode == MotorMode.POSITION:
                target = value_at(keys, now, number % 3)
                error, drift = target - row.value, (value_at(keys, soon, number % 3) - target) / step
                # No faster than it can stop from with a quarter of its force; the rest is for its load.
                closing = min(
                    abs(error) * min(model.stiffness, 1.0 / step),
                    math.sqrt(0.5 * force * row.response * abs(error)),
                )
                speed = drift + math.copysign(closing, error)
                row.motor_speed = clamp(speed, -model.max_speed, model.max_speed)
        _apply(row, first, second, row.impulse)


@kernel
def close_joint(joints: Joints, index: int) -> None:
    """Undoes drift by moving the bodies, which adds no energy of motion."""
    model = joints.models[index]
    first, second = ends_of(joints, model)
    for place in range(ROWS):
        number = model.order[place]
        row = joints.rows[ROWS * index + number]
        error = clamp(row.value, model.low[number], model.high[number]) - row.value
        if error == 0.0 and place >= model.lock_count:
            continue
        moved = _rate(row, sub(load(second.shift), load(first.shift)), load(first.turn), load(second.turn))
        amount = (clamp(DRIFT_SHARE * error, -MAX_DRIFT, MAX_DRIFT) - moved) / row.response
        if place < model.lock_count or amount * error > 0.0:
            store(first.shift, add_scaled(load(first.shift), load(row.kick), -amount * first.inverse_mass))
            store(second.shift, add_scaled(load(second.shift), load(row.kick), amount * second.inverse_mass))
            store(first.turn, add_scaled(load(first.turn), load(row.first_kick), amount))
            store(second.turn, add_scaled(load(second.turn), load(row.second_kick), amount))


@kernel
def solve_joint(joints: Joints, index: int) -> None:
    model = joints.models[index]
    first, second = ends_of(joints, model)
    change = 0.0
    for place in range(ROWS):
        row = joints.rows[ROWS * index + model.order[place]]
        free = speed_of(row, first, second) - row.response * row.impulse
        most = row.motor_impulse * row.response
        speed = clamp(free + clamp(row.motor_speed - free, -most, most), row.least_speed, row.most_speed)
        added = (speed - free) / row.response - row.impulse
        row.impulse += added
        _apply(row, first, second, added)
        change = max(change, abs(added) * row.response)
    # Weighed up like a contact, which is as rigid.
    first.change, second.change = max(first.change, 10.0 * change), max(second.change, 10.0 * change)


@kernel
def is_driven(model: JointModel, keys: Table[Key], time: float) -> bool:
    return keys[moment_of(keys, model.first_key, model.end_key, time).before].mode != MotorMode.OFF


@kernel
def is_free_to_move(joints: Joints, index: int, settling: bool) -> bool:
    """Props are held while the vehicles settle, and must not hold those too."""
    first, second = ends_of(joints, joints.models[index])
    if settling and (second.held or (first.held and joints.models[index].first != GROUND)):
        return False
    return not ((first.held or first.asleep) and (second.held or second.asleep))


@kernel
def report_joint(joints: Joints, index: int, earlier: float, values: Floats) -> None:
    """The three angles, or a slider's three distances, `earlier` seconds ago."""
    model = joints.models[index]
    first, second = ends_of(joints, model)
    for axis in range(3):
        row = joints.rows[ROWS * index + axis + (0 if model.kind == JointKind.SLIDER else 3)]
        values[axis] = row.value - earlier * speed_of(row, first, second)
