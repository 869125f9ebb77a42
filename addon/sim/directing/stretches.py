"""The stretches of a line that must be driven at a speed of their own: jumps and slides."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..drivers.steering import CAR_LENGTH
from ..polylines import smoothed
from ..records import Floats
from .places import eased

LONGEST_JUMP = 250  # points of the line
SLIDE_GRIP = 0.77  # of the side grip: what a drift pushes sideways with
# Of that push. It slides where a bend needs more than the first, or takes in more of a short bend's ends.
LOADED = 0.7, 0.55, 0.4, 0.3
FULL_ANGLE = 1.7  # ramps; a shorter slide is over before it has built its whole angle
SLIDE_CHANGE = 0.2, 0.12  # of the side grip: how fast a drift can lose speed, and gain it
FASTEST_SLIDE = 0.55  # of the top speed
RAMP = 1.2  # s in which a car on tarmac builds its angle, or sheds it


class Stretch(NamedTuple):
    rows: NDArray[np.int64]  # of the plan
    squared: Floats  # the speed at each
    slide: Floats  # the angle at each


class Entry(NamedTuple):
    """How a slide is begun. The defaults suit most cars."""

    pace: float = 1.13  # times the slide's own speed
    lead: float = 0.3  # the share of the ramp that comes before the bend
    slowness: float = 1.0  # of the ramp


class Launch(NamedTuple):
    distance: float  # of the lip
    place: Floats
    speed: float  # at which a point would come down on the landing place


def rows_between(marks: Any, first: float, last: float) -> NDArray[np.int64]:
    """The points from one distance to another. Distances count on from lap to lap."""
    lap, count = marks["length"].sum(), len(marks)
    laps, rest = np.divmod((first, last), lap) if marks["length"][-1] else (np.zeros(2), (first, last))
    low, high = (np.searchsorted(marks["distance"], rest, "right") - 1).clip(0) + laps.astype(int) * count
    return np.arange(low, min(high + 1, low + count)) % count


def find_launch(marks: Any, start: float, landing: float, wheelbase: float, gravity: float) -> Launch | None:
    """The place before the landing from which the slowest arc that clears the ground leads to it."""
    rows = rows_between(marks, start, landing)[-LONGEST_JUMP:]
    if len(rows) < 4:
        return None
    along, height = np.cumsum(marks["length"][rows]) - marks["length"][rows], marks["position"][rows, 2]
    climb = np.diff(height, prepend=height[0]) / marks["length"][rows - 1].clip(1e-9)
    reach = along[-1] - along
    fall = (reach * climb - height[-1] + height) / np.maximum(reach, 1e-9) ** 2  # the arc drops this × x²
    ahead = np.maximum(along - along[:, None], 0)
    above = np.where(
        ahead > 0, height[:, None] + ahead * (climb[:, None] - fall[:, None] * ahead) - height, 0
    )
    flies = (fall > 1e-9) & (reach > wheelbase) & (above.max(axis=1) > 0.03 * wheelbase)
    flies &= above.min(axis=1) > -0.01 * wheelbase
    if not flies.any():
        return None
    squared = np.where(flies, gravity * (1 + climb**2) / (2 * np.maximum(fall, 1e-9)), np.inf)
    lip = int(squared.argmin())
    return Launch(landing - reach[lip], marks["position"][rows[lip]], float(np.sqrt(squared[lip])))


def run_up(speed: float, wheelbase: float) -> float:
    """The metres before a lip over which the speed is held."""
    return max(0.8 * speed, 5 * wheelbase)


def jump_stretch(marks: Any, lip: float, landing: float, speed: float, wheelbase: float) -> Stretch:
    rows = rows_between(marks, lip - run_up(speed, wheelbase), landing + 0.4 * speed)
    return Stretch(rows, np.full(len(rows), speed**2), np.zeros(len(rows)))


def _tempo(marks: Any, rows: Any, driver: Any) -> float:
    return float(np.sqrt(marks["grip"][rows].mean().clip(0.05, 2) * CAR_LENGTH / driver["length"]))


def find_slides(marks: Any, first: float, last: float, driver: Any) -> list[Stretch]:
    """The bends of a stretch that can be drifted, each with its speeds, and its side as the angle."""
    rows = rows_between(marks, first, last)
    if len(rows) < 4:
        return []
    whole = driver["side_friction"] * marks["grip"][rows] * driver["gravity"]
    push, bend = SLIDE_GRIP * whole, smoothed(marks["curvature"][rows], 1.5, False)
    top = FASTEST_SLIDE * driver["pull_step"][0] * (driver["pull"].shape[1] - 1)
    squared = np.minimum(push / np.maximum(np.abs(bend), 1e-9), top**2)
    losing, gaining = (np.cumsum(2 * share * whole * marks["length"][rows]) for share in SLIDE_CHANGE)
    squared = np.minimum.accumulate((squared + losing)[::-1])[::-1] - losing
    squared = np.minimum.accumulate(squared - gaining) + gaining
    choices = []
    for least in LOADED:
        sides = np.sign(bend) * (squared * np.abs(bend) > least * push) * (marks["way"][rows] > 0)
        found, longest = [], 0.0
        for run in np.split(np.arange(len(rows)), np.flatnonzero(np.diff(sides)) + 1):
            seconds = (marks["length"][rows[run]] / np.sqrt(squared[run].clip(1e-9))).sum()
            if sides[run[0]] and (ramps := seconds * _tempo(marks, rows[run], driver) / RAMP) > 1:
                found.append(Stretch(rows[run], squared[run], sides[run]))
                longest = max(longest, ramps)
        if longest >= FULL_ANGLE:
            return found
        choices.append(found)
    return choices[0]


def shaped_slide(marks: Any, slide: Stretch, driver: Any, angle: float, entry: Entry) -> Stretch:
    """With its angle ramped in and out."""
    pace, lead, ramp = entry.pace, entry.lead, entry.slowness * RAMP / _tempo(marks, slide.rows, driver)
    early = lead * ramp * np.sqrt(slide.squared[0]) / marks["length"][slide.rows[0]]
    more = max(int(np.ceil(early)), 0) + 1
    rows = np.concatenate([np.arange(-more, 0) + slide.rows[0], slide.rows])
    squared = np.concatenate([np.full(more, slide.squared[0]), slide.squared])
    steps = marks["length"][rows % len(marks)] / np.sqrt(squared)
    times = np.cumsum(steps) - steps
    rising, falling = (times - times[more] + lead * ramp) / ramp, (times[-1] - times) / ramp
    shares = eased(np.minimum(rising, falling))
    squared *= (pace + (1 - pace) * eased(rising)) ** 2  # building the angle costs speed
    kept = (rows >= 0) | (marks["length"][-1] > 0)
    return Stretch(rows[kept] % len(marks), squared[kept], (slide.slide[0] * angle * shares)[kept])
