"""Leaves out the keys that a straight line between their neighbours makes up for."""

import numpy as np

from ..sim.records import Floats

SPANS = (2, 4, 8, 16)  # samples from one kept key to the next


def needed(frames: Floats, values: Floats, tolerance: float) -> np.ndarray:
    """Which samples to keep, so that lines between them stay within `tolerance` of all."""
    kept = np.ones(len(values), bool)
    for span in SPANS:
        end = (len(values) - 1) // span * span
        if not end:
            break
        lines = np.interp(frames[:end], frames[: end + 1 : span], values[: end + 1 : span])
        straight = (np.abs(lines - values[:end]) <= tolerance).reshape(-1, span).all(axis=1)
        kept[:end].reshape(-1, span)[straight, 1:] = False
    return kept
