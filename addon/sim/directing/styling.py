"""Searches for the way to do a stunt that suits a vehicle."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..drivers.ability import size_of
from ..vehicle.description import Vehicle
from .judging import judge_stunt
from .script import Outcome
from .settings import Direction, DirectionKind
from .stunts import CLOSING_MOVES, Style, moves_of
from .trials import Trial

# Each list is tried whole, and the next only if no style in it does the stunt.
_STYLES = {
    DirectionKind.EMERGENCY_STOP: [[Style()]],
    DirectionKind.BURNOUT: [
        [Style(power, handbrake=True), *(Style(power, brake) for brake in (1, 0.8, 0.65, 0.5, 0.3))]
        for power in range(3)
    ],
    DirectionKind.DOUGHNUT: [
        [Style(power, brake) for brake in (0, 0.15, 0.3, 0.45, 0.6, 0.8)] for power in range(3)
    ],
    DirectionKind.J_TURN: [
        [
            Style(brake=brake, steer=steer, release=at)
            for brake in (0, 0.4, 1)
            for steer in (0.6, 1)
            for at in (0.45, 0.65)
        ]
    ],
    DirectionKind.HANDBRAKE_TURN: [
        [Style(steer=steer, speed=speed, release=at) for steer in (0.35, 0.7) for at in (0.3, 0.5, 0.7, 0.9)]
        for speed in (1, 1.25, 1.6)
    ],
}
REFINEMENTS = 0.1, 0.05, 0.025  # of the release of a handbrake turn
GOOD = 0.15  # a cost that needs no refining


def find_style(
    vehicle: Vehicle, direction: Direction, next_time: float, first: int, attempt: Callable[[Any], Trial]
) -> tuple[Any, Outcome]:
    """The stunt's moves, which are numbered from `first`. `attempt` starts a trial of some, just before."""
    trial = attempt(moves_of(vehicle, direction, Style(), next_time))
    start, wheelbase = trial.simulation.snapshot(), size_of(vehicle).wheelbase

    def tried(style: Style) -> tuple[float, Style, Any, Outcome]:
        moves = moves_of(vehicle, direction, style, next_time)
        trial.simulation.model.directors.moves[first:] = moves
        trial.restore(start)
        trial.run_until(lambda trial: trial.director["move"] >= first + len(moves) - CLOSING_MOVES, np.inf)
        first_row, last_row = np.searchsorted(
            trial.trace["time"], (trial.director["opened"], trial.director["closed"])
        )
        own = trial.trace[min(first_row, len(trial.trace) - 1) : max(first_row, last_row) + 1]
        outcome, cost = judge_stunt(direction, own, wheelbase)
        return cost + 10 * bool(outcome.problem), style, moves, outcome

    results: list[tuple[float, Style, Any, Outcome]] = []
    for styles in _STYLES[direction.kind]:
        results += map(tried, styles)
        for step in REFINEMENTS if direction.kind == DirectionKind.HANDBRAKE_TURN else ():
            cost, style = min(results, key=lambda result: result[0])[:2]
            if cost > GOOD:
                results += [tried(style._replace(release=style.release + way * step)) for way in (-1, 1)]
        best = min(results, key=lambda result: result[0])
        if not best[3].problem:
            break
    return best[2:]
