"""Draws a vehicle's directions: green where the last bake met them, red where it did not."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...sim.directing.script import script_of
from ...sim.directing.settings import DirectionKind
from ..directing import rows
from .strokes import BOLD, GREEN, MARKER, ORANGE, RED, VIOLET, WHITE, Colour, Label, Strokes

_OUTLINE = np.array([(1, 1, 0), (-1, 1, 0), (-1, -0.7, 0), (0, -1, 0), (1, -0.7, 0), (1, 1, 0)]) / 2


class Pin(NamedTuple):
    matrix: tuple[tuple[float, ...], ...]
    text: str
    colour: Colour
    outlined: bool  # with the vehicle's footprint


def _text(row: Any) -> str:
    if row.kind == "MARK":
        how = {"ANY": "", "SPEED": f", {row.speed:g} m/s", "STOP": ", stop"}[row.arrival]
        soonest = f": earliest {row.earliest_frame}" if row.problem and row.earliest_frame > row.frame else ""
        return f"Frame {row.frame}{how}{soonest}"
    return {"JUMP": "Landing", "DRIFT": f"Drift {math.degrees(row.drift_angle):.0f}°", "PARK": "Park"}[
        row.kind
    ]


def pins_of(root: Any) -> list[Pin]:
    """Plain values, which also tell whether the sketch is still right."""
    return [
        Pin(
            tuple(line[:] for line in obj.matrix_world),
            "Drift ends" if number else _text(row),
            RED if row.problem else GREEN if row.result else WHITE,
            row.kind == "PARK",
        )
        for row in rows.rows_in_play(root)
        for number, obj in enumerate(rows.places_of(row))
    ]


def add_directions(strokes: Strokes, root: Any, metres: float, length: float, found: Any) -> None:
    """`found` is the latest bake and the vehicle's index in it, if that is still in memory."""
    for pin in pins_of(root):
        matrix = np.array(pin.matrix)
        place = matrix[:3, 3] * metres
        strokes.pin(place, 0.3 * length, 0.9 * length, pin.colour, pin.text)
        if pin.outlined:
            size = np.array(root.skidpad.body.box_size) * length / root.skidpad.body.box_size[1]
            turn = matrix[:3, :3] / np.maximum(np.linalg.norm(matrix[:3, :3], axis=0), 1e-9)
            strokes.line(MARKER, place + (_OUTLINE * size) @ turn.T, pin.colour)
    vehicle = found and found[0].simulation.vehicles[found[1]]
    if not (vehicle and (script := script_of(vehicle))):
        return
    for direction, outcome in zip(vehicle.brief.directions, script.outcomes, strict=True):
        if outcome.trail is None:
            continue
        jump = direction.kind == DirectionKind.JUMP
        colour, trail = (
            RED if outcome.problem else VIOLET if jump else ORANGE,
            np.add(outcome.trail, (0, 0, 0.03 * length)),
        )
        strokes.line(BOLD, trail, colour)
        if direction.kind in (DirectionKind.JUMP, DirectionKind.DRIFT):
            strokes.labels.append(Label(trail[0], f"{outcome.speed:.1f} m/s", colour))
        else:
            strokes.pin(trail[0], 0.15 * length, 0.7 * length, colour, rows.kind_name(direction.kind.name))
