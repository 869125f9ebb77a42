"""The middle of a road: its spline with corners rounded, laid on the terrain and roughened."""

from collections.abc import Callable

import numpy as np

from ...sim.polylines import curvatures, lefts, padded, smoothed
from .centreline import Centreline, widened
from .settings import MAX_WIDTH, RoadSettings
from .splines import Spline

STEP = 0.375  # m between samples
KERB_WIDTH = 1.0  # m
_SHARP = 2.0  # m: a bend of a smaller radius is a corner
_ROUNDING = 3.0  # m: about the radius that a right-angled corner is given
_MAX_BANK = np.radians(80)
_PROBE_EVERY = 6  # samples
_GRADING = 4  # a built road's height is smoothed over this many times a trail's 3 m
_PROBES_ACROSS = np.linspace(-1, 1, 5)

Heights = Callable[[np.ndarray], np.ndarray]  # (n, 2) places to the terrain's height, NaN where there is none


def spine(spline: Spline, settings: RoadSettings, terrain: Heights | None = None) -> Centreline:
    # 24 samples are one dash and its gap, so the pattern meets itself round a loop.
    line = _rounded(spline.sampled(STEP, settings.width, multiple=24))
    line.width = np.clip(line.widths, 0.1, MAX_WIDTH)
    line.bank = line.bank.clip(-_MAX_BANK, _MAX_BANK)
    if settings.roughness:
        line.bank += _bumps(line, seed=1) * np.minimum(settings.roughness / line.width, 0.2)
    if terrain is not None:
        _drape(line, terrain, settings.lean)
    if settings.roughness:
        # Bumps only rise, and by enough to keep the lower edge above the floor.
        line.points[:, 2] += settings.roughness * (1 + _bumps(line, seed=2) / 2)
    line.points[:, 2] += settings.lift
    line.bank = line.bank.clip(-_MAX_BANK, _MAX_BANK)
    return line


def _rounded(line: Centreline) -> Centreline:
    """Blurs the line about its corners, such as those of a poly curve, and nowhere else."""
    sharp = np.abs(curvatures(line.points, line.closed)) > 1 / _SHARP
    if not sharp.any():
        return line
    deviation = _ROUNDING / STEP
    near = smoothed(widened(sharp, round(3.5 * deviation), line.closed) * 1.0, deviation / 2, line.closed)
    line.points += near[:, None] * (smoothed(line.points, deviation, line.closed) - line.points)
    return line.resampled(STEP)


def _bumps(line: Centreline, seed: int) -> np.ndarray:
    """From -1 to 1, with no repeat that the eye would catch and no step where a loop closes."""
    count = len(line.points)
    waves = np.maximum(np.round(count * STEP / np.array([3.1, 4.7, 7.9, 13.3]) / (1 + 0.1 * seed)), 1)
    phases = np.outer(np.arange(count) / count, 2 * np.pi * waves) + seed * np.arange(1, 5)
    return np.sin(phases) @ np.array([0.15, 0.2, 0.3, 0.35])


def _drape(line: Centreline, terrain: Heights, leans: bool) -> None:
    """Raises the road until none of the terrain shows through. It `leans` with the slope, or is level."""
    count, closed = len(line.points), line.closed
    rows = np.linspace(0, count - (not closed), max(count // _PROBE_EVERY, 3), endpoint=not closed).astype(
        int
    )
    across = (line.widths[rows, None] / 2 + KERB_WIDTH) * _PROBES_ACROSS
    places = line.points[rows, None, :2] + lefts(line.points, closed)[rows, None] * across[..., None]
    heights = terrain(places.reshape(-1, 2)).reshape(across.shape)
    hit = np.isfinite(heights)
    if not hit.any():
        return
    # Past the terrain's edge, or over a hole, the road carries on from where it last had ground.
    heights = np.where(
        hit, heights, np.nansum(heights, axis=1, keepdims=True) / hit.sum(axis=1, keepdims=True).clip(1)
    )
    over, period = hit.any(axis=1), count if closed else None
    heights = np.stack([np.interp(rows, rows[over], side[over], period=period) for side in heights.T], axis=1)

    fall = smoothed((heights * across).sum(axis=1) / (across**2).sum(axis=1), 2, closed)
    lean = np.arctan(fall) * leans
    slope = np.tan((lean + line.bank[rows]).clip(-_MAX_BANK, _MAX_BANK))
    needed = (heights - slope[:, None] * across).max(axis=1)
    # A peak between probes can stand above them by a share of how sharply the terrain bends there.
    bends = [np.diff(heights, 2, axis=1), np.diff(padded(heights, 1, closed), 2, axis=0)]
    needed += 0.02 + np.minimum(sum(0.2 * np.abs(bend).max(axis=1) for bend in bends), 0.3)
    reach = 1 if leans else _GRADING
    level = smoothed(needed, 1.5 * reach, closed)
    short = widened((needed - level).clip(0), 3 * reach, closed)
    level += smoothed(short, 1.2 * reach, closed)

    def spread(values: np.ndarray) -> np.ndarray:
        return smoothed(np.interp(np.arange(count), rows, values, period=period), _PROBE_EVERY / 2, closed)

    line.points[:, 2] = spread(level)
    line.bank += spread(lean)
