"""Opens out the bends of a path that are too tight, and leaves the rest where it is."""

import numpy as np

from ...sim.polylines import curvatures, lefts, lengths, smoothed
from .centreline import Centreline, widened

_ROUNDS = 200


def _spread(flat: np.ndarray, closed: bool, reach: int, spacing: float, radius: float) -> np.ndarray:
    """Moves that part the points `reach` samples either side of each as far as they are on a circle."""
    moves = np.zeros_like(flat)
    middle = np.arange(len(flat)) if closed else np.arange(reach, len(flat) - reach)
    before, after = (middle - reach) % len(flat), (middle + reach) % len(flat)
    chords = flat[after] - flat[before]
    if short := np.flatnonzero(
        lengths(chords) < (wanted := 2 * radius * np.sin(reach * spacing / radius))
    ).tolist():
        chords = chords[short] + 1e-6 * lefts(flat, closed)[before[short]]  # a path may double back exactly
        push = chords * (0.25 * (wanted / lengths(chords) - 1))[:, None]
        moves[after[short]] += push
        moves[before[short]] -= push
        moves = smoothed(moves, 0.3 * reach, closed)
        moves[[0, -1]] *= closed
    return moves


def eased(line: Centreline, radius: float) -> Centreline:
    """With no bend under `radius` metres, as far as its length allows, and about as many samples."""
    spacing = line.length / (len(line.points) - (not line.closed))
    scale = max(radius / spacing, 2.0)  # the radius in samples
    for _ in range(_ROUNDS):
        bend = curvatures(line.points, line.closed)
        if np.abs(bend).max() * radius <= 1 or len(bend) < 8:
            break
        tight = (np.abs(bend) * radius > 0.97).astype(np.float64)
        share = smoothed(widened(tight, round(0.7 * scale), line.closed), 0.4 * scale, line.closed).clip(0, 1)
        # Blurring alone rounds a corner but only shortens a hairpin. Spreading its legs makes it a bulb.
        points = line.points.copy()
        flat = points[:, :2]
        for turn in (1.55, 1.0, 0.5):
            flat += _spread(flat, line.closed, round(turn * scale), spacing, 1.12 * scale * spacing)
        flat += share[:, None] * (smoothed(flat, 0.2 * scale, line.closed) - flat)
        line = Centreline(points, line.closed, line.width, line.bank, line.control).resampled(spacing)
    return line
