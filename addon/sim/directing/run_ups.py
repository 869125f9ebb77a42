"""Searches for the throttle of a start, the speed of a jump and the way into a slide."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..model import State
from ..vehicle.settings import Intent
from . import judging
from .places import flat
from .script import Course
from .staging import Aim, Stage
from .stretches import Entry
from .trials import Trial

if TYPE_CHECKING:
    from ..simulation import Simulation

JUMP_TRIALS, SLIDE_TRIALS = 10, 36
APPROACH = 6.0  # s at its speed before a jump or a slide from which the trials start
CLOSE = 0.06  # m; a miss that is not worth another trial
GOOD, FAILED = 0.7, 2.5  # costs of a slide
ENTRY_STEPS = 0.06, 0.2, 0.2
OTHER_ENTRIES = [
    Entry(pace, lead, slow) for pace in (1.05, 1.25) for lead, slow in ((0.1, 1), (0.3, 1.4), (0.55, 1))
]


def launch_throttle(alone: "Simulation") -> float:
    """The most throttle with which a standing vehicle pulls away without wheelspin."""
    start, times = alone.snapshot(), np.linspace(0.2, 1.0, 17)
    for throttle in np.linspace(1.0, 0.4, 13).tolist():
        alone.restore(start)
        if (alone.run(times, Intent(throttle)).wheels["slip"] > 1).any(axis=1).mean() < 0.1:
            return float(throttle)
    return 1.0  # it is stuck or in the air, and there is nothing to learn


@dataclass
class RunUps:
    stage: Stage
    trial: Callable[..., Trial]  # of a course, and from a state if it is given one
    patience: float  # s without getting on, after which a trial ends
    first_patience: float  # likewise on the way there, where marks may hold it back

    def _approach(self, course: Course, distance: float, speed: float) -> State:
        """The state some way before a distance."""
        trial = self.trial(course)
        if distance - APPROACH * speed > trial.run_to(0).director["distance"]:
            trial.run_past(distance - APPROACH * speed, self.first_patience, 2.0)
        else:
            trial = self.trial(course)
        return trial.simulation.snapshot()

    def tune_jump(self, aim: Aim) -> None:
        assert aim.launch is not None
        lip, wanted = flat(aim.launch.place), flat(aim.direction.place)
        way, span = (wanted - lip) / abs(wanted - lip), abs(wanted - lip)
        since = self._approach(self.stage.course(), aim.launch.distance, 1.5 * aim.speed)
        low, high, best = 0.0, math.inf, (math.inf, aim.speed, aim.place)
        for _ in range(JUMP_TRIALS):
            trial = self.trial(self.stage.course(), since)
            trace = trial.run_past(
                aim.distance + span / 2, self.patience, trial.simulation.solver.step_rate
            ).trace
            arc = judging.flight(aim, trace, self.stage.size.wheelbase)
            error = (flat(arc["place"][-1]) - wanted) / way if len(arc) else complex(-span / 2)
            if len(arc) and abs(error) < best[0]:
                best = abs(error), aim.speed, aim.place
            if abs(error) < CLOSE or (len(arc) and error.real < 0 and arc["speed"][0] < 0.7 * aim.speed):
                break
            low, high = (aim.speed, high) if error.real < 0 else (low, aim.speed)
            guess = aim.speed * (span / max(span + error.real, span / 2)) ** 0.6
            aim.speed = guess if low < guess < high else (low + high) / 2
            aside = -1j * way * np.clip(error.imag, -0.5, 0.5) * (abs(error.real) < 0.2 * span)
            aim.place = aim.place + np.array([aside.real, aside.imag, 0])
        _, aim.speed, aim.place = best

    def tune_slide(self, aim: Aim, number: int) -> None:
        """A pattern search over how it enters."""
        course = self.stage.course()
        along = judging.slide_span(course, aim.slides[number], aim.distance)
        since = self._approach(course, along[0], math.sqrt(aim.slides[number].squared[0]))
        costs: dict[Entry, float] = {}

        def cost(entry: Entry) -> float:
            if entry not in costs and len(costs) < SLIDE_TRIALS:
                aim.entries[number] = entry
                course = self.stage.course()
                trace = self.trial(course, since).run_past(along[-1], self.patience).trace
                costs[entry] = judging.slide_cost(
                    judging.judge_slide(course, aim.slides[number], aim.distance, trace)
                )
            return costs.get(entry, math.inf)

        best, size = Entry(), 1.0
        if cost(best) > FAILED:  # a spin or no slide at all says nothing of which way to go
            best = min([best, *OTHER_ENTRIES], key=cost)
        while cost(best) > GOOD and size > 0.2 and len(costs) < SLIDE_TRIALS:
            steps = size * np.concatenate([np.diag(ENTRY_STEPS), -np.diag(ENTRY_STEPS)])
            around = (Entry(*values) for values in (best + steps).round(4).tolist() if values[2] > 0.4)
            better = next((entry for entry in around if cost(entry) < cost(best)), None)
            best, size = (better, size) if better else (best, size / 2)
        aim.entries[number] = best
