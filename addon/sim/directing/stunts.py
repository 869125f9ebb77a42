"""The ready-made stunts, each as a few moves. A `Style` holds the figures that rehearsal searches."""

import math
from dataclasses import replace
from typing import Any, NamedTuple

from ..drivetrain.settings import Transmission
from ..records import assign, row, table
from ..vehicle.description import Vehicle
from ..vehicle.settings import ControlSource, Intent
from .records import Move, Until
from .settings import Direction, DirectionKind, Side

STILL = 0.1  # m/s
PATIENCE = 20.0  # s after which a move that has not got there gives up
CIRCLE_TIME = 8.0  # s after which it gives up on each circle of a doughnut
CLOSING_MOVES = 2  # stop it and hold it; they take no time if it drives on
AIM = 2.5  # steer for each radian, to hold or reach a heading


class Style(NamedTuple):
    power: int = 0  # 1 adds the boost, and 2 low range as well
    brake: float = 0.0
    handbrake: bool = False  # holds a burnout, if the front wheels are driven
    steer: float = 1.0
    speed: float = 1.0  # times the least speed of a handbrake turn
    release: float = 0.5  # the share of a turn after which it lets go


Step = tuple[Intent, dict[str, Any]]  # the controls, and the other members of a move

_HALTING = {"until": Until.SLOWER, "speed": STILL}
_STOP: Step = Intent(brake=1), _HALTING | {"driver_steers": True}


def turn_of(direction: Direction) -> float:
    """The radians to the left by which a stunt turns."""
    turns = {
        DirectionKind.DOUGHNUT: 2 * math.pi * direction.circles,
        DirectionKind.HANDBRAKE_TURN: direction.turn,
        DirectionKind.J_TURN: math.pi,
    }
    return turns.get(direction.kind, 0.0) * (1 if direction.side == Side.LEFT else -1)


def _turning(turn: float, longest: float, **more: Any) -> dict[str, Any]:
    return {"until": Until.TURNED, "turn": turn, "longest": longest} | more


def _straightening(turn: float) -> Step:
    return Intent(throttle=0.5), {"aim": AIM, "turn": turn, "foresight": 0.2, "longest": 1.2}


def _spinning(vehicle: Vehicle, direction: Direction, style: Style) -> list[Step]:
    """A burnout or a doughnut. The handbrake holds an engine's clutch out while it gathers speed."""
    power = Intent(1, boost=style.power > 0, low_range=style.power > 1, aids_off=True, two_wheel_drive=True)
    revs = {"longest": 0.6 * bool(vehicle.controller.engine_curve)}
    ready = [_STOP, (replace(power, brake=1, handbrake=True), revs)]
    spin = replace(power, brake=style.brake, handbrake=style.handbrake)
    if direction.kind == DirectionKind.BURNOUT:
        return [*ready, (spin, {"opens": True, "longest": direction.duration})]
    turn = turn_of(direction)
    circling = _turning(turn, CIRCLE_TIME * direction.circles, opens=True, foresight=0.25)
    spin.steer = -math.copysign(style.steer, turn)
    return [
        *ready,
        (replace(spin, brake=0.7), {"longest": 0.4}),
        (spin, circling),
        (Intent(brake=1, aids_off=True), _HALTING),
    ]


def _handbrake_turn(direction: Direction, style: Style) -> list[Step]:
    """The swing is gathered while the front grips. Once it is sideways, straight wheels push hardest."""
    turn = turn_of(direction)
    steer, release = -math.copysign(style.steer, turn), style.release * turn
    faster = {"until": Until.FASTER, "speed": style.speed * direction.speed, "driver_steers": True}
    sideways = math.copysign(min(abs(release), 0.8), turn)
    return [
        (Intent(throttle=0.9), faster),
        (Intent(steer=steer, aids_off=True), {"opens": True, "longest": 0.3}),
        (Intent(steer=steer, handbrake=True, aids_off=True), _turning(sideways, 3.0)),
        (Intent(handbrake=True, aids_off=True), _turning(release, 2.5, aim=0.3)),
        _straightening(turn)
        if direction.drive_on
        else (Intent(brake=1, handbrake=True, aids_off=True), _HALTING),
    ]


def _j_turn(vehicle: Vehicle, direction: Direction, style: Style) -> list[Step]:
    turn, controller = turn_of(direction), vehicle.controller
    steer, release = math.copysign(style.steer, turn), style.release * turn
    speed = min(direction.speed, math.inf if controller.engine_curve else 0.8 * controller.reverse_top_speed)
    backing = {"opens": True, "aim": AIM, "until": Until.FASTER, "speed": -speed, "longest": 6.0}
    return [
        _STOP,
        (Intent(throttle=-1), backing),
        (Intent(steer=steer, aids_off=True), _turning(release, 0.3)),
        (Intent(steer=steer, brake=style.brake, aids_off=True), _turning(release, 3.0)),
        (Intent(throttle=0.6, aids_off=True), _turning(0.95 * turn, 8.0, aim=20 * AIM, foresight=0.2)),
        _straightening(turn),
    ]


def _steps(vehicle: Vehicle, direction: Direction, style: Style) -> list[Step]:
    if direction.kind == DirectionKind.EMERGENCY_STOP:
        return [(_STOP[0], _STOP[1] | {"opens": True}), (Intent(brake=1), {"longest": direction.duration})]
    if direction.kind == DirectionKind.HANDBRAKE_TURN:
        return _handbrake_turn(direction, style)
    return (_j_turn if direction.kind == DirectionKind.J_TURN else _spinning)(vehicle, direction, style)


def moves_of(vehicle: Vehicle, direction: Direction, style: Style, next_time: float) -> Any:
    """If it does not drive on, it stands until `next_time`."""
    stay = not direction.drive_on
    steps = [
        *_steps(vehicle, direction, style),
        (Intent(brake=1), {"until": Until.SLOWER, "speed": STILL, "longest": PATIENCE * stay}),
        (Intent(brake=1), {"longest": math.inf if stay else 0.0}),
    ]
    controller = vehicle.controller
    by_hand = controller.transmission == Transmission.MANUAL and controller.control_source != ControlSource.AI
    moves = table(Move, len(steps))
    assign(moves, start=direction.time, longest=PATIENCE, end=math.inf)
    for index, (intent, members) in enumerate(steps):
        if by_hand and controller.engine_curve and intent.throttle < 0:
            intent.gear, intent.throttle = -1, -intent.throttle
        assign(moves[index], intent=row(Intent, intent), **members)
    moves["end"][-1], moves["after"][-CLOSING_MOVES:] = next_time, True
    return moves
