"""Filters that remember their state between calls, and give much the same at any frame rate."""

import math
from typing import Any

import numpy as np

from ...sim.records import Floats
from .samples import clipped, maths_for, per_row, plain
from .subject import Motion, norm


class Lag:
    """How far a follower trails its input, if it closes the gap at the rate 1 / `seconds`.

    It is exact for an input that runs straight from one sample to the next.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = max(seconds, 1e-9)
        self._gap: Any = 0.0
        self._input: Any = None

    def smoothed(self, values: Any, elapsed: Any) -> Any:
        if isinstance(elapsed := plain(elapsed), float):
            changes, self._input = values - (values if self._input is None else self._input), values
        else:
            before = values[:1] if self._input is None else np.reshape(self._input, values[:1].shape)
            changes, self._input = np.diff(values, axis=0, prepend=before), values[-1]
        return values - self.behind(changes, elapsed)

    def behind(self, changes: Any, elapsed: Any) -> Any:
        if isinstance(elapsed := plain(elapsed), float):
            span = max(elapsed / self._seconds, 1e-12)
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
        self._gap = gaps[-1].copy()
        return gaps


class Steady:
    """The subject's middle without its jolts. It trails a change of speed, but not a steady speed."""

    def __init__(self, seconds: float, slack: float) -> None:
        """`slack` is the most that it strays, in metres."""
        self._seconds, self._slack = seconds, slack
        self._velocity, self._gap = Lag(seconds), Lag(seconds)

    def __call__(self, motion: Motion) -> Floats:
        elapsed = plain(motion.elapsed)
        missed = motion.velocity - self._velocity.smoothed(motion.velocity, elapsed)
        gap = self._gap.behind(missed * per_row(elapsed), elapsed)
        return motion.middle - gap / per_row(maths_for(elapsed).hypot(1, plain(norm(gap)) / self._slack))


def ease(values: Any, low: float, high: float) -> Any:
    """0 up to `low`, 1 from `high`, and smooth in between."""
    share = clipped((values - low) / (high - low), 0.0, 1.0)
    return share * share * (3 - 2 * share)
