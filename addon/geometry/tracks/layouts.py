"""Starter tracks, as the control points of a NURBS curve. Each starts at the origin, heading along -Y."""

from dataclasses import dataclass, field

import numpy as np

from ...sim.fields import Choice
from ...sim.polylines import curvatures, lefts, lengths, smoothed
from . import splines
from .centreline import Centreline
from .easing import eased
from .settings import Barriers, Markings, Paving, RoadSettings


class Layout(Choice):
    OVAL = 0, "Two straights and two banked turns"
    CIRCUIT = 1, "A racing circuit, different for each seed"
    SKID_PAD = 2, "A wide circle of 30 m radius"
    SLALOM = 3, "A lane that weaves between cones"
    JUMP = 4, "A run-up, a ramp and a landing slope"
    ROUGH_TRAIL = 5, "A bumpy dirt track, different for each seed"


@dataclass
class Plan:
    """A cubic NURBS curve, with its ends on its end points if it is open, and the road to lay along it."""

    points: np.ndarray  # (n, 3) m
    closed: bool
    settings: RoadSettings = field(default_factory=RoadSettings)
    radius: np.ndarray | float = 1.0
    tilt: np.ndarray | float = 0.0


def fitted(line: Centreline, spacing: float, settings: RoadSettings) -> Plan:
    """Control points about `spacing` apart, whose curve passes through the line and has its width."""
    line = line.resampled(min(spacing, line.length / 5))
    wanted = np.column_stack([line.points, line.bank])
    points = wanted.copy()
    for _ in range(8):  # a cubic B-spline passes each control point at 1/6, 4/6, 1/6 of it and its neighbours
        miss = wanted - (np.roll(points, 1, axis=0) + 4 * points + np.roll(points, -1, axis=0)) / 6
        miss[[0, -1]] *= line.closed
        points += miss
    radius = np.ones(len(points)) if line.width is None else line.width / settings.width
    if not line.closed:  # with one more point near each end, the curve is the same as one that carried on
        thirds = [(2 * points[0] + points[1]) / 3, (2 * points[-1] + points[-2]) / 3]
        points = np.insert(points, [1, -1], thirds, axis=0)
        radius = np.insert(radius, [1, -1], radius[[0, -1]])
    return Plan(points[:, :3], line.closed, settings, radius, points[:, 3])


def _level(x: np.ndarray, y: np.ndarray, z: np.ndarray | float = 0.0) -> np.ndarray:
    return np.stack(np.broadcast_arrays(x, y, z), axis=1).astype(np.float64)


def _oval(_seed: int) -> Plan:
    settings = RoadSettings(width=14, markings=Markings.CIRCUIT, barriers=Barriers.WALL, embankment=True)
    angles = np.linspace(0, np.pi, 60)
    turn = _level(55 - 55 * np.cos(angles), -70 - 55 * np.sin(angles))
    line = splines.polyline(np.concatenate([[(0, 0, 0)], turn, (110, 0, 0) - turn]), True, 1)
    line.bank = -np.radians(12) * 55 * smoothed(curvatures(line.points, True), 16, True)
    plan = fitted(line, 20, settings)
    plan.tilt = np.minimum(plan.tilt, 0)
    plan.points[:, 2] = settings.width / 2 * np.abs(plan.tilt)  # the inner edge stays above the floor
    return plan


def _circuit(seed: int) -> Plan:
    """Corners at random distances round a centre, each rounded to its own radius."""
    random = np.random.default_rng(seed)
    for _ in range(200):
        count = random.integers(9, 13)
        angles = (np.arange(count) + random.uniform(-0.3, 0.3, count)) * 2 * np.pi / count
        reach = random.uniform(0.3, 1, count)
        reach[:2] = 1  # the main straight
        corners = _level(260 * reach * np.cos(angles - 1.9), 170 * reach * np.sin(angles - 1.9))
        cuts = [(corners[0] + corners[1]) / 2]
        for index in range(1, count + 1):
            corner = corners[index % count]
            back, on = corners[index - 1] - corner, corners[(index + 1) % count] - corner
            cut = random.uniform(0.3, 0.48) * min(lengths(back), lengths(on))
            share = np.linspace(0, 1, 12)[:, None]
            cuts += list(
                corner + cut * ((1 - share) ** 2 * back / lengths(back) + share**2 * on / lengths(on))
            )
        line = splines.polyline(np.array(cuts), True, 3)
        line.points = smoothed(line.points, 2, True)
        apart = lengths(line.points[:, None] - line.points)
        steps = np.abs(np.arange(len(apart))[:, None] - np.arange(len(apart)))
        far = np.minimum(steps, len(apart) - steps) > 20
        if apart[far].min() > 28 and np.abs(curvatures(line.points, True)).max() < 1 / 9:
            break
    line = eased(line.resampled(2), 16)
    x, y = lefts(line.points, True)[0]
    line.points = (line.points - line.points[0]) @ np.array([(x, -y, 0), (y, x, 0), (0, 0, 1)])
    return fitted(line, 16, RoadSettings(width=11, markings=Markings.CIRCUIT, kerbs=True))


def _skid_pad(_seed: int) -> Plan:
    angles = np.linspace(0, 2 * np.pi, 240, endpoint=False)
    line = splines.polyline(_level(30 - 30 * np.cos(angles), -30 * np.sin(angles)), True, 1)
    return fitted(line, 12, RoadSettings(width=16, barriers=Barriers.NONE))


def _slalom(_seed: int) -> Plan:
    weave = np.concatenate([[0] * 4, 5.5 * (-1.0) ** np.arange(9), [0] * 4])
    settings = RoadSettings(
        width=5,
        markings=Markings.CIRCUIT,
        cones=True,
        verge_width=5,
        verge_surface=Paving.TARMAC,
        barriers=Barriers.NONE,
    )
    return Plan(_level(weave, -20.0 * np.arange(len(weave))), False, settings)


def _jump(_seed: int) -> Plan:
    """A table-top, so that a slow car rolls over it and one at 20 m/s lands on the far slope."""
    along = [0, 30, 60, 85, 95, 102, 109, 111, 112, 113, 116, 124, 129, 134, 146, 158, 168, 190, 230, 270]
    height = [0, 0, 0, 0, 0, 0.5, 2, 2.45, 2.5, 2.5, 2.5, 2.5, 2.5, 2.1, 0.8, 0, 0, 0, 0, 0]
    settings = RoadSettings(
        width=8,
        verge_width=1,
        verge_surface=Paving.DIRT,
        embankment=True,
        barriers=Barriers.NONE,
    )
    return Plan(_level(np.zeros(1), -np.array(along), np.array(height)), False, settings)


def _rough_trail(seed: int) -> Plan:
    random, count = np.random.default_rng(seed), 26
    wild = (np.arange(count) > 2) & (np.arange(count) < count - 2)
    heading = smoothed(random.uniform(-1.5, 1.5, count), 0.8, False) * wild
    x, y = (np.append(0, 12 * step[1:].cumsum()) for step in (np.sin(heading), -np.cos(heading)))
    settings = RoadSettings(
        width=5,
        surface=Paving.DIRT,
        verge_width=2,
        barriers=Barriers.NONE,
        embankment=True,
        lean=True,
        roughness=0.15,
    )
    points = _level(x, y, random.uniform(0.5, 2.2, count) * wild)
    return Plan(
        points, False, settings, random.uniform(0.85, 1.2, count), random.uniform(-0.15, 0.15, count) * wild
    )


def plan(layout: Layout, seed: int = 0) -> Plan:
    return (_oval, _circuit, _skid_pad, _slalom, _jump, _rough_trail)[layout](seed)
