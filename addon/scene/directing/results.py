"""How each direction went in a bake. It is written to the rows, so that it is saved with the file."""

import math
from typing import Any, NamedTuple

import numpy as np

from ... import sim
from ...sim.directing.script import LINE_MISS, MARK_MISS, script_of
from ..bake.timing import Timing
from . import rows


class Directed(NamedTuple):
    """How one direction went, or the following of a target, whose kind is FOLLOW."""

    vehicle: str
    name: str
    kind: str
    problem: str  # a sentence; empty if it was met
    miss: float  # m from the place or the line
    angle_miss: float  # rad
    speed: float  # m/s at a mark, or on entering a jump, a drift or a stunt
    earliest_frame: int | None  # for a mark that is too soon


def _gap(recording: sim.Recording, index: int, times: Any, places: Any) -> float:
    """The most by which the bake itself misses places at times. Rehearsal had no other vehicles in it."""
    at = [np.interp(times, recording.times, recording.position[:, index, axis]) for axis in (0, 1)]
    return float(np.hypot(*(np.array(at) - np.transpose(places)[:2])).max())


def _summary(kind: str, outcome: sim.Outcome, frame: int) -> str:
    speed, angle = f"{outcome.speed:.1f} m/s", math.degrees(outcome.angle_miss)
    return {
        "MARK": f"Within {outcome.miss:.2f} m, at {speed}",
        "JUMP": f"Leaves at {speed}, and lands within {outcome.miss:.2f} m on frame {frame}",
        "DRIFT": f"Enters at {speed}; within {angle:.1f}° and {outcome.miss:.2f} m until frame {frame}",
        "PARK": f"Within {outcome.miss:.2f} m and {angle:.1f}° by frame {frame}",
    }.get(kind, f"Over by frame {frame}")


def _store(owner: Any, **values: Any) -> None:
    for name, value in values.items():
        if getattr(owner, name) != value:  # a write counts as an edit, whatever the value
            setattr(owner, name, value)


def note_results(
    root: Any, vehicle: sim.Vehicle, recording: sim.Recording, index: int, timing: Timing
) -> list[Directed]:
    script, found, in_play = script_of(vehicle), [], rows.rows_in_play(root)
    for row in rows.rows_of(root):
        if row not in in_play:
            _store(row, problem="", result="")  # they were of another drive
    if script is None or vehicle.brief is None or len(in_play) != len(script.outcomes):
        return []

    def frame_at(seconds: float) -> int:
        return math.ceil(timing.drive_frames_at(np.array(seconds)) - 1e-3)

    for row, direction, rehearsed in zip(in_play, vehicle.brief.directions, script.outcomes, strict=True):
        outcome, earliest = (
            rehearsed,
            None if rehearsed.earliest is None else max(frame_at(rehearsed.earliest), row.frame + 1),
        )
        if earliest is not None:
            outcome = outcome._replace(problem=f"{outcome.problem}: the earliest frame is {earliest}")
        elif row.kind == "MARK" and not outcome.problem and direction.time <= recording.times[-1]:
            outcome = outcome._replace(miss=_gap(recording, index, direction.time, direction.place))
            if outcome.miss > 1.1 * MARK_MISS:
                outcome = outcome._replace(
                    problem=f"is missed by {outcome.miss:.1f} m: something is in the way"
                )
        problem = outcome.problem and f"{direction.name} {outcome.problem}"
        result = "" if problem else _summary(row.kind, outcome, frame_at(outcome.end))
        _store(row, problem=problem, result=result, earliest_frame=earliest or row.frame)
        figures = float(outcome.miss), outcome.angle_miss, outcome.speed
        found.append(Directed(root.name, direction.name, row.kind, problem, *figures, earliest))
    if script.following and (target := vehicle.brief.target):
        miss, problem = _gap(recording, index, target.times, target.points), ""
        if script.following.problem:
            worst = timing.frames_at(np.array(script.following.end))
            problem = f"On frame {worst:.0f}, {target.name} {script.following.problem}"
        elif miss > 1.1 * LINE_MISS:
            problem = f"{target.name} gets {miss:.1f} m away: something is in the way"
        _store(rows.director_of(root), problem=problem)
        found.append(Directed(root.name, target.name, "FOLLOW", problem, miss, 0.0, 0.0, None))
    return found
