"""The director in the step: it takes the controls from the driver wherever the script says."""

import math

from ..bodies.records import Body
from ..drivers.records import DriverState
from ..jit import inlined, kernel
from ..model import Model, State
from ..records import Table
from ..vectors import clamp, dot, length, load, load_matrix
from ..vehicle.records import VehicleModel, VehicleState
from ..vehicle.settings import ControlSource
from ..vehicle.steering import slide_angle
from .drifting import hold_drift
from .pacing import keep_pace
from .records import DirectorModel, DirectorState, Move, Until

GRIPPING = math.radians(4)  # a drift is over once the slide is this small
SLOWEST_DRIFT = 0.45  # of its planned speed; any slower, it gives up and drives


@inlined
def _follow_course(
    model: Model, state: State, director: DirectorModel, own: DirectorState, time: float
) -> None:
    index, directors, step = director.vehicle, model.directors, model.world[0].step
    driver, at_wheel, body = model.drivers.models[index], state.drivers[index], state.bodies[index]
    vehicle, controls = model.vehicles[index], state.vehicles[index]
    marks = model.drivers.marks[driver.first_mark : driver.end_mark]
    notes, mark = directors.notes[director.first_note : director.end_note], marks[at_wheel.mark]
    if mark.distance + at_wheel.along + own.laps * director.lap < own.distance - director.lap / 2:
        own.laps += 1
    own.distance = mark.distance + at_wheel.along + own.laps * director.lap
    if own.in_stunt or at_wheel.joining or at_wheel.backing > 0.0:
        return
    note, speed = notes[at_wheel.mark], -dot(load(body.velocity), load_matrix(body.axes)[1])
    if speed < SLOWEST_DRIFT * math.sqrt(note.cruise) or at_wheel.lost_time > 0.0:
        own.sliding = 0.0
    elif note.slide != 0.0:
        own.sliding = math.copysign(1.0, note.slide)
    elif own.sliding * slide_angle(body) < GRIPPING:
        own.sliding = 0.0
    if own.sliding != 0.0:
        first, end = vehicle.first_wheel, vehicle.first_wheel + vehicle.wheel_count
        models, wheels = model.wheels[first:end], state.wheels[first:end]
        hold_drift(own, notes, driver, at_wheel, marks, vehicle, controls, models, wheels, body, step)
        at_wheel.correction, own.last_speed, own.expected = 0.0, speed, 0.0
    else:
        beats = directors.beats[director.first_beat : director.end_beat]
        keep_pace(director, own, note, beats, driver, at_wheel, mark, controls, body, time, step)
        own.power, own.swerve = abs(controls.intent.throttle), speed * body.spin[2]


@kernel
def _is_done(move: Move, own: DirectorState, body: Body, yaw: float) -> bool:
    if move.until == Until.TURNED and (own.turned + move.foresight * yaw - move.turn) * move.turn >= 0.0:
        return True
    ahead = -dot(load(body.velocity), load_matrix(body.axes)[1])
    if move.until == Until.FASTER and (ahead - move.speed) * move.speed >= 0.0:
        return True
    if move.until == Until.SLOWER and length(load(body.velocity)) + abs(yaw) <= move.speed:
        return True
    return own.move_time >= move.longest


@kernel
def _do_stunts(
    own: DirectorState,
    moves: Table[Move],
    vehicle: VehicleModel,
    state: VehicleState,
    at_wheel: DriverState,
    body: Body,
    time: float,
    step: float,
) -> None:
    """Goes through the moves in order. `take_controls` then carries out the one that is on."""
    yaw = body.spin[2]
    own.in_stunt = False
    while own.move < len(moves) and time >= moves[own.move].start:
        move = moves[own.move]
        if move.opens and own.move_time == 0.0:
            own.turned, own.opened = 0.0, time
        if not move.after:
            own.closed = time
        if time >= move.end or _is_done(move, own, body, yaw):
            own.move, own.move_time = own.move + 1, 0.0
            continue
        own.in_stunt = True
        way = math.copysign(1.0, -dot(load(body.velocity), load_matrix(body.axes)[1]))
        steer = move.intent.steer - way * move.aim * (move.turn - own.turned - move.foresight * yaw)
        own.steer = clamp(-steer if vehicle.controller.invert_steer else steer, -1.0, 1.0)
        own.turned, own.move_time = own.turned + yaw * step, own.move_time + step
        # Neither a held brake nor a standstill means what it would from the driver.
        state.brake_time = at_wheel.urge = at_wheel.lost_time = 0.0
        at_wheel.put_back = False
        return


@inlined
def direct(model: Model, state: State, number: int) -> None:
    """Runs after the AI, which has found its place on the line and set the pedals for the limit."""
    director, own, step = model.directors.models[number], state.directors[number], model.world[0].step
    index, time = director.vehicle, state.clock[0].steps * step
    controls, moves = state.vehicles[index], model.directors.moves[director.first_move : director.end_move]
    if not own.rolling:
        return
    if own.in_stunt or own.sliding != 0.0:
        controls.intent.aids_off, controls.intent.boost, controls.intent.gear = (
            False,
            False,
            1,
        )  # the AI sets none
    _do_stunts(
        own, moves, model.vehicles[index], controls, state.drivers[index], state.bodies[index], time, step
    )
    if director.end_note > director.first_note and controls.source == ControlSource.AI:
        _follow_course(model, state, director, own, time)


@inlined
def take_controls(model: Model, state: State, number: int) -> None:
    """Carries out the move of a stunt, whoever else drives."""
    director, own = model.directors.models[number], state.directors[number]
    if own.in_stunt:
        move, controls = (
            model.directors.moves[director.first_move + own.move],
            state.vehicles[director.vehicle],
        )
        steer = controls.intent.steer if move.driver_steers else own.steer
        controls.intent = move.intent
        controls.intent.steer = steer
