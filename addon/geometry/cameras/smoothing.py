"""Filters that remember their state between calls, and give much the same at any frame rate."""

import math
from typing import Any

import numpy as np

from ...sim.records import Floats
from .subject import Motion, norm


class Lag:
    """How far a follower trails its input, if it closes the gap at the rate 1 / `seconds`.

    It is exact for an input that runs straight from one sample to the next.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = max(seconds, 1e-9)
        self._gap: Any = 0.0
        self._input: Floats | None = None

    def smoothed(self, values: Floats, elapsed: Floats) -> Floats:
        before = values[:1] if self._input is None else self._input
        changes = values - (before if len(values) == 1 else np.concatenate((before, values[:-1])))
        self._input = values[-1:]
        return values - self.behind(changes, elapsed)

    def behind(self, changes: Floats, elapsed: Floats) -> Floats:
        if len(changes) == 1:  # a live frame, for which NumPy's overhead is all of the cost
            span = max(elapsed.item() / self._seconds, 1e-12)
            self._gap = changes * (-math.expm1(-span) / span) + math.exp(-span) * self._gap
            return self._gap
        spans = np.maximum(elapsed / self._seconds, 1e-12).reshape(-1, *[1] * (changes.ndim - 1))
        kept, gaps = np.exp(-spans), changes * -np.expm1(-spans) / spans
        gaps[:1] += kept[:1] * self._gap
        # gap[i] += kept[i] * gap[i - 1], in passes that double their reach.
        reach = 1
        while reach < len(gaps):
            gaps[reach:] += kept[reach:] * gaps[:-reach]
            kept[reach:] = kept[reach:] * kept[:-reach]
            reach *= 2
        self._gap = gaps[-1:].copy()
        return gaps


class Steady:
    """The subject's middle without its jolts. It trails a change of speed, but not a steady speed."""

    def __init__(self, seconds: float, slack: float) -> None:
        """`slack` is the most that it strays, in metres."""
        self._seconds, self._slack = seconds, slack
        self._velocity, self._gap = Lag(seconds), Lag(seconds)

    def __call__(self, motion: Motion) -> Floats:
        missed = motion.velocity - self._velocity.smoothed(motion.velocity, motion.elapsed)
        gap = self._gap.behind(missed * motion.elapsed[:, None], motion.elapsed)
        return motion.middle - gap / np.hypot(1, norm(gap) / self._slack)[:, None]


def ease(values: Floats, low: float, high: float) -> Floats:
    """0 up to `low`, 1 from `high`, and smooth in between."""
    if values.shape == (1,):  # a live frame
        return np.array((_smooth(min(max((values.item() - low) / (high - low), 0.0), 1.0)),))
    return _smooth(np.minimum(np.maximum((values - low) / (high - low), 0), 1))


def _smooth(share: Any) -> Any:
    return share * share * (3 - 2 * share)
