"""What rehearsal hands to a simulation, and the director's arrays that are built from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from ..drivers.plan import Plan
from ..records import Floats, assign, concatenated, table
from ..vehicle.description import Vehicle
from .records import Beat, DirectorModel, Directors, Move, Note

# What still counts as met.
MARK_MISS = 0.25  # m
LINE_MISS = 1.0  # of a drift or a target


class Outcome(NamedTuple):
    """How one direction, or the target, went in rehearsal."""

    problem: str = ""  # why it failed, as words that follow its name; empty if it was met
    miss: float = 0.0  # m from the place or the line
    angle_miss: float = 0.0  # rad
    speed: float = 0.0  # m/s at a mark, or on the approach to a jump or a drift
    earliest: float | None = None  # s at which it can make a mark that is too soon
    trail: Floats | None = None  # (n, 3): the arc of a jump, or the way through a drift or a stunt
    end: float = 0.0  # s at which it is over


@dataclass(eq=False)
class Course:
    """A planned line with the director's notes on it. It takes the place of the driver's own plan."""

    marks: Any  # with the speeds of the limit
    plan: Plan
    start: int
    starts_far: bool
    notes: Any
    beats: Any = field(default_factory=lambda: table(Beat, 0))
    stays: bool = False
    easing: float = 2.0
    launch: float = 1.0


@dataclass(eq=False)
class Script:
    course: Course | None
    moves: Any
    outcomes: list[Outcome] = field(default_factory=list)  # one for each direction
    following: Outcome | None = None
    finish: float | None = None  # s from which it stands for good, if the brief ends the drive


def script_of(vehicle: Vehicle) -> Script | None:
    return vehicle.brief.script if vehicle.brief else None


def course_of(vehicle: Vehicle) -> Course | None:
    script = script_of(vehicle)
    return script.course if script else None


def build_directors(vehicles: Sequence[Vehicle]) -> Directors:
    scripts = {index: script for index, script in enumerate(map(script_of, vehicles)) if script}
    models = table(DirectorModel, len(scripts))
    lists: dict[str, list[Any]] = {
        "note": [table(Note, 0)],
        "beat": [table(Beat, 0)],
        "move": [table(Move, 0)],
    }
    counts = dict.fromkeys(lists, 0)
    for model, (index, script) in zip(np.asarray(models), scripts.items(), strict=True):
        own, model["vehicle"] = {"move": script.moves}, index
        if course := script.course:
            own |= {"note": course.notes, "beat": course.beats}
            assign(
                model,
                stays=course.stays,
                easing=course.easing,
                launch=course.launch,
                lap=course.marks["length"].sum(),
            )
        for name, rows in own.items():
            model[f"first_{name}"], model[f"end_{name}"] = counts[name], counts[name] + len(rows)
            counts[name] += len(rows)
            lists[name].append(rows)
    return Directors(models, *map(concatenated, lists.values()))
