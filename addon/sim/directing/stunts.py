"""The ready-made stunts, each as a few moves. A `Style` holds the figures that rehearsal searches."""

import math
from typing import Any, NamedTuple

from ..drivetrain.settings import Transmission
from ..records import assign, row, table
from ..vehicle.description import Vehicle
from ..vehicle.settings import ControlSource, Intent
from .records import Move, Until
from .settings import Direction, DirectionKind, Side

STILL = 0.1  # m/s
PATIENCE = 20.0  # s after which a move that has not got there gives up
CLOSING_MOVES = 2  # stop it and hold it; they take no time if it drives on
AIM = 2.5  # steer for each radian, to hold or reach a heading


class Style(NamedTuple):
    power: int = 0  # 1 adds the boost, and 2 low range as well
    pedal: float = (
        1.0  # the brake of a burnout or a J-turn, the throttle of a doughnut, else a share of speed
    )
    release: float = 0.5  # the share of a turn after which it lets go


def turn_of(direction: Direction) -> float:
    """The radians to the left by which a stunt turns."""
    turns = {
        DirectionKind.DOUGHNUT: 2 * math.pi * direction.circles,
        DirectionKind.HANDBRAKE_TURN: direction.turn,
        DirectionKind.J_TURN: math.pi,
    }
    return turns.get(direction.kind, 0.0) * (1 if direction.side == Side.LEFT else -1)


def _steps(vehicle: Vehicle, direction: Direction, style: Style) -> list[tuple[Intent, dict[str, Any]]]:
    kind, turn = direction.kind, turn_of(direction)
    lock = -math.copysign(1, turn)
    power = {
        "boost": style.power > 0,
        "low_range": style.power > 1,
        "aids_off": True,
        "two_wheel_drive": True,
    }
    halting = {"until": Until.SLOWER, "speed": STILL}
    stop = Intent(brake=1), halting | {"driver_steers": True}
    stand = Intent(brake=1), {"longest": 0.3}
    if kind == DirectionKind.EMERGENCY_STOP:
        return [(stop[0], stop[1] | {"opens": True}), (Intent(brake=1), {"longest": direction.duration})]
    if kind == DirectionKind.BURNOUT:
        spin = Intent(throttle=1, brake=style.pedal, **power), {"opens": True, "longest": direction.duration}
        return [stop, stand, spin]
    if kind == DirectionKind.DOUGHNUT:
        round_it_goes = {"opens": True, "until": Until.TURNED, "turn": turn, "foresight": 0.25}
        spin = Intent(style.pedal, lock, **power), round_it_goes | {"longest": PATIENCE * direction.circles}
        return [stop, spin, (Intent(brake=1, aids_off=True), halting)]
    swing = {"opens": True, "until": Until.TURNED, "turn": style.release * turn, "longest": 4.0}
    aimed = {"aim": AIM, "turn": turn, "foresight": 0.2}
    if kind == DirectionKind.HANDBRAKE_TURN:
        faster = {"until": Until.FASTER, "speed": style.pedal * direction.speed, "driver_steers": True}
        away = Intent(throttle=0.5), aimed | {"longest": 1.5}
        return [
            (Intent(throttle=0.9), faster),
            (Intent(steer=0.5 * lock, aids_off=True), swing | {"longest": 0.25}),
            (Intent(steer=0.7 * lock, handbrake=True, aids_off=True), swing | {"opens": False}),
            away if direction.drive_on else (Intent(brake=1, handbrake=True, aids_off=True), halting),
        ]
    top = math.inf if vehicle.controller.engine_curve else vehicle.controller.reverse_top_speed
    backing = -min(direction.speed, 0.9 * top)
    return [
        stop,
        (
            Intent(throttle=-1),
            {"opens": True, "aim": AIM, "until": Until.FASTER, "speed": backing, "longest": 5.0},
        ),
        (Intent(steer=-lock, aids_off=True), swing | {"opens": False, "longest": 0.3}),
        (Intent(steer=-lock, brake=style.pedal, aids_off=True), swing | {"opens": False, "longest": 2.0}),
        (
            Intent(throttle=0.6, aids_off=True),
            aimed | {"until": Until.TURNED, "turn": 0.95 * turn, "longest": 5.0},
        ),
        (Intent(throttle=0.5), aimed | {"longest": 1.0}),
    ]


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
