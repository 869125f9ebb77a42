"""Solves the tree of shafts with the tyres, in one pass up and one pass down.

About its present solution each wheel is a line: spin = free_spin + response * impulse, with its tyre, its
brake and the chassis behind it all in the response. Going up, gears and differentials combine those lines
into one. The clutch solves that against the engine. Going down, the impulse is shared out again. No step
depends on how stiff the gearing is, so none can explode.
"""

import math
from typing import Any

import numpy as np

from ..bodies.records import Body
from ..jit import inlined, kernel
from ..records import Table, table
from ..vectors import clamp, dot, load
from ..vehicle.records import VehicleModel, VehicleState, WheelModel, WheelState
from ..vehicle.spin import grip_impulse, spin_with
from ..vehicle.wheels import over_ground
from .engine import solve_clutch
from .records import NONE, PartModel, PartState

NO_ROOM_LIMIT = 1e30


@kernel
def connect(
    vehicle: VehicleModel,
    models: Table[PartModel],
    parts: Table[PartState],
    wheels: Table[WheelModel],
    two_wheel_drive: bool,
) -> None:
    """Finds which parts lead to a driven wheel. A differential with one side loose drives the other alone."""
    for index in range(vehicle.first_part + vehicle.part_count - 1, vehicle.first_part - 1, -1):
        model, part = models[index], parts[index]
        part.connected, part.gearing = False, 0.0
        if model.wheel != NONE:
            part.connected = not (two_wheel_drive and wheels[model.wheel].axle.drive_toggles)
            part.gearing = 1.0 / wheels[model.wheel].tyre.radius
        for child, share in ((model.first, model.split), (model.second, 1.0 - model.split)):
            if child != NONE and parts[child].connected:
                part.gearing += (parts[child].gearing - part.gearing) * (share if part.connected else 1.0)
                part.connected = True
        part.gearing *= model.ratio


@kernel
def _combine(
    model: PartModel, part: PartState, one: PartState, other: PartState
) -> tuple[float, float, float]:
    """Free spin, response and room of a differential's carrier."""
    if model.locked:
        weight = other.response / (one.response + other.response)
        free = other.free_spin + weight * (one.free_spin - other.free_spin)
        return free, weight * one.response, one.room + other.room
    share, rest = model.split, 1.0 - model.split
    free = share * (one.free_spin + one.response * part.transfer)
    free += rest * (other.free_spin - other.response * part.transfer)
    room = min(one.room / (share - model.lock), other.room / (rest - model.lock), one.room + other.room)
    return free, share * share * one.response + rest * rest * other.response, room


@inlined
def solve_shafts(
    vehicle: VehicleModel,
    state: VehicleState,
    models: Table[PartModel],
    parts: Table[PartState],
    wheel_models: Table[WheelModel],
    wheels: Table[WheelState],
    body: Body,
    step: float,
) -> None:
    """Sets each driven wheel's `shaft_impulse` for the pass that follows."""
    engine, first, end = state.engine, vehicle.first_part, vehicle.first_part + vehicle.part_count
    gear = engine.ratio if engine.ratio != 0.0 else 1.0
    for index in range(end - 1, first - 1, -1):
        model, part = models[index], parts[index]
        if model.wheel != NONE:
            wheel_model, wheel = wheel_models[model.wheel], wheels[model.wheel]
            speed = dot(over_ground(wheel, body), load(wheel.forward))
            speed -= wheel.forward_response * wheel.forward_impulse
            _, free, response, _ = spin_with(wheel_model, wheel, speed, step)
            free -= response * wheel.shaft_impulse
            room, direct = NO_ROOM_LIMIT, abs(wheel.drive_torque) * step
            if wheel.slip_target * gear > 0.0:
                room = max(grip_impulse(wheel_model, wheel, speed, step) * math.copysign(1.0, gear), 0.0)
        elif model.steers:
            # Each side is held at its ratio of the input's speed, and passes back that ratio of its load.
            one, other = parts[model.first], parts[model.second]
            left, right = state.left_ratio / one.response, state.right_ratio / other.response
            response = 1.0 / (left * state.left_ratio + right * state.right_ratio + 1e-12)
            free, room, direct = (
                response * (left * one.free_spin + right * other.free_spin),
                NO_ROOM_LIMIT,
                0.0,
            )
        elif model.second != NONE and parts[model.first].connected and parts[model.second].connected:
            free, response, room = _combine(model, part, parts[model.first], parts[model.second])
            direct = parts[model.first].direct + parts[model.second].direct
        else:
            only = parts[
                model.second if model.second != NONE and parts[model.second].connected else model.first
            ]
            free, response, room, direct = only.free_spin, only.response, only.room, only.direct
        ratio = model.ratio * gear if model.is_gearbox else model.ratio
        part.free_spin, part.response = free * ratio, response * ratio * ratio
        part.room, part.direct = room / abs(ratio), direct

    parts[first].impulse = (
        solve_clutch(vehicle.controller, engine, parts[first]) if vehicle.engine.point_count else 0.0
    )
    for index in range(first, end):
        model, part = models[index], parts[index]
        part.spin = part.free_spin + part.response * part.impulse
        impulse = part.impulse * (model.ratio * gear if model.is_gearbox else model.ratio)
        if model.wheel != NONE:
            wheels[model.wheel].shaft_impulse = impulse
        elif model.steers:
            one, other = parts[model.first], parts[model.second]
            one.impulse = (state.left_ratio * part.spin / model.ratio - one.free_spin) / one.response
            other.impulse = (state.right_ratio * part.spin / model.ratio - other.free_spin) / other.response
        elif model.second == NONE:
            parts[model.first].impulse = impulse
        else:
            one, other = parts[model.first], parts[model.second]
            share = model.split if one.connected and other.connected else 1.0 if one.connected else 0.0
            one.impulse, other.impulse, part.transfer = share * impulse, (1.0 - share) * impulse, 0.0
            if one.connected and other.connected:
                lead = (other.free_spin + other.response * other.impulse) - (
                    one.free_spin + one.response * one.impulse
                )
                most = math.inf if model.locked else model.lock * (abs(impulse) + part.direct)
                part.transfer = clamp(lead / (one.response + other.response), -most, most)
                one.impulse += part.transfer
                other.impulse -= part.transfer


def gearing_of(vehicles: Any, index: int, models: Any, wheels: Any) -> float:
    """A vehicle's engine speed over its road speed, at a gearbox ratio of one; 0 with no network."""
    vehicle, parts = vehicles.view(np.recarray)[index], table(PartState, len(models)).view(np.recarray)
    connect(vehicle, models.view(np.recarray), parts, wheels.view(np.recarray), False)
    return float(parts[vehicle.first_part].gearing) if vehicle.part_count else 0.0
