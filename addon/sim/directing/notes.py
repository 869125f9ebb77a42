"""The director's notes on a line: the driver's own speeds, with those that jumps and slides need."""

from typing import Any

import numpy as np

from ..drivers.records import DriverModel
from ..drivers.speeds import limit_speeds
from ..records import Floats, Table, assign, table
from .records import Note
from .stretches import Stretch

RUN_UP_SHARE = 0.6  # of its pull, with which it gathers speed for a jump or a drift
WHEELSPIN = 1.3  # times the speed of a drift that its gear must reach
LEAST_PULL = 0.3  # m/s²


def level_pull(driver: Any, speed: Any) -> Any:
    """The acceleration that a driver allows itself on level tarmac."""
    full = np.interp(speed / driver["pull_step"][0], np.arange(driver["pull"].shape[1]), driver["pull"][0])
    grip = driver["traction"] * driver["gravity"]
    return np.maximum(np.minimum(driver["most_throttle"] * full, grip), LEAST_PULL)


def plan_braking(
    driver: Table[DriverModel], ring: Any, pinned: list[Stretch], start: int, speed: float
) -> None:
    """Plans the braking. Pinned stretches seem endless to it, so that nothing slows them."""
    lengths = ring["length"].copy()
    for stretch in pinned:
        ring["leave"][stretch.rows] = stretch.squared
        ring["length"][stretch.rows] *= 1e4
    limit_speeds(driver, 0, ring, start, speed)
    ring["length"] = lengths


def notes_on(calm: Any, pinned: list[Stretch], own: Any, keenest: Any, gear_tops: Floats) -> Any:
    """`calm` is the plan of the vehicle's `own` driver, and `gear_tops` the speeds at which it shifts up."""
    notes, lap, floor = table(Note, len(calm)), calm["length"].sum(), np.zeros(len(calm))
    for stretch in pinned:
        first = stretch.rows[0]
        before = calm["distance"][first] - calm["distance"]
        before = before % lap if calm["length"][-1] else np.where(before < 0, np.inf, before)
        pull = level_pull(keenest, np.sqrt(stretch.squared[0])) * calm["grip"][first].clip(0.05, 1)
        run_up = np.maximum(before - own["length"], 0)  # it is up to speed a moment early
        floor = np.maximum(floor, stretch.squared[0] - 2 * RUN_UP_SHARE * pull * run_up)
    for rows, squared, slide in pinned:
        floor[rows], notes["exact"][rows], notes["slide"][rows] = squared, True, slide
        notes["gear"][rows] = 1 + (WHEELSPIN * np.sqrt(np.median(squared)) > gear_tops).sum()
    cruise, after = np.maximum(calm["leave"], floor), np.roll(np.maximum(calm["arrive"], floor), -1)
    assign(notes, cruise=cruise, cruise_after=np.where(notes["exact"], cruise, after))
    notes["pull"] = np.where(floor > calm["expected"], np.inf, level_pull(own, np.sqrt(calm["expected"])))
    return notes
