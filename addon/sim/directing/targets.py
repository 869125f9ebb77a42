"""Turns an animation into lines to drive, nose first or backing, and a timetable along them."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np

from ..drivers.ability import size_of
from ..drivers.line import Line, plan_line
from ..drivers.settings import EndMode, Route
from ..errors import SkidpadError
from ..polylines import distances, smoothed
from ..records import Floats
from ..vehicle.description import Vehicle
from .places import flat
from .records import BEAT
from .settings import Target
from .timetable import beats_of

STRIDE = 0.45  # wheelbases; a shorter move back is no change of direction
RUN_ON = 8.0  # s that a target which is still moving at its end is carried on for, so that nothing brakes
EASING_PASSES = 1500


def carried_on(target: Target, owner: str) -> Target:
    """The target, checked, with its last velocity held for a while."""
    times, points = np.asarray(target.times, np.float64), np.asarray(target.points, np.float64)
    if times.ndim != 1 or len(times) < 2 or points.shape != (len(times), 3) or not (np.diff(times) > 0).all():
        raise SkidpadError(f"{owner}: {target.name} needs a 3D point for each of two or more rising times")
    if not (np.isfinite(points).all() and np.isfinite(times).all()):
        raise SkidpadError(f"{owner}: {target.name} has a place that is not finite")
    velocity = (points[-1] - points[-2]) / (times[-1] - times[-2]) * (1, 1, 0)
    more = np.linspace(0, RUN_ON, 41)[1:]
    points = np.concatenate([points, points[-1] + more[:, None] * velocity])
    return Target(np.append(times, times[-1] + more), points, target.name)


def _turning_points(places: list[complex], stride: float) -> list[int]:
    """The samples at which it turns back on itself."""
    found, anchor, farthest, way = [], 0, 0, 0j
    for index, place in enumerate(places):
        if ((place - places[farthest]) * way.conjugate()).real > 0:
            farthest = index
        back = place - places[farthest]
        if abs(back) > stride and (back * way.conjugate()).real < -0.7 * abs(back):
            found.append(farthest)
            anchor, farthest, way = index, index, back / abs(back)
        elif abs(step := place - places[anchor]) > stride and (step * way.conjugate()).real > -0.7 * abs(
            step
        ):
            anchor, farthest, way = index, index, step / abs(step)
    return found


def target_lines(vehicle: Vehicle, target: Target) -> list[tuple[Line, float]]:
    """Each line with its way. Their `control` is the distance that the target has covered."""
    size, covered = size_of(vehicle), distances(target.points[:, :2], False)
    stride, places = STRIDE * size.wheelbase, flat(target.points)
    if np.abs(places - places[0]).max() <= 2 * stride:
        raise SkidpadError(
            f"{vehicle.name}: its target, {target.name}, does not move; animate it, or clear it"
        )
    ends = [0, *_turning_points(places.tolist(), stride), len(places) - 1]
    lengths = np.diff(covered[ends])
    # It goes nose first for the greater part.
    way = 1.0 if (lengths[::2].sum() >= lengths[1::2].sum()) != vehicle.ai.backward else -1.0
    settings, lines = replace(vehicle.ai, lane_offset=0.0, racing_line=0.0, cues=[]), []
    for first, last in itertools.pairwise(ends):
        own = slice(first, last + 1)
        route = Route(target.points[own], control=covered[own], name=target.name)
        lines.append((plan_line(route, settings, size, EndMode.STOP, vehicle.name), way))
        way = -way
    return lines


def target_beats(target: Target, marks: Any, most: float) -> Any:
    """Keys can start and stop at once. Changes sharper than `most` m/s² are spread to both sides."""
    ticks = np.arange(int(target.times[-1] / BEAT) + 2) * BEAT
    covered = np.interp(ticks, target.times, distances(target.points[:, :2], False))
    along = np.interp(covered, marks["control"], marks["distance"])
    speeds: Floats = smoothed(np.diff(along) / BEAT, 1.0, False).clip(0)
    for _ in range(EASING_PASSES):
        change = np.diff(speeds)
        excess = change - change.clip(-most * BEAT, most * BEAT)
        if np.abs(excess).max() < 0.05 * most * BEAT:
            break
        speeds += 0.48 * np.diff(excess, prepend=0, append=0)
    middles = np.concatenate([speeds[:1], (speeds[1:] + speeds[:-1]) / 2, speeds[-1:]])
    return beats_of(along[0] + BEAT * np.append(0, speeds.cumsum()), middles)
