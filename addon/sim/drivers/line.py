"""The line that the driver means to take: the route, moved to a lane or straightened within the road."""

import math
from typing import NamedTuple

import numpy as np

from ..errors import SkidpadError
from ..jit import entry
from ..polylines import curvatures, distances, lefts, lengths, smoothed
from ..records import Floats
from .settings import AiSettings, EndMode, Route

MAX_MARKS = 1_000_000
EDGE_MARGIN = 0.3  # wheelbases kept clear of the road's edge, for tracking error and the axles' sweep
SPARE_LOCK = 1.12  # a bend is eased to this many turning radii, so that some steering is left to correct with


class TightBend(NamedTuple):
    position: Floats
    radius: float
    distance: float  # m along the path
    point: int  # the nearest control point or waypoint


class Line(NamedTuple):
    points: Floats
    closed: bool
    off_road: Floats
    control: Floats
    tight_bends: list[TightBend]


class Size(NamedTuple):
    wheelbase: float
    half_width: float
    turning_radius: float


def resampled(columns: Floats, closed: bool, spacing: float) -> Floats:
    """Rows of x, y and any other values, at even level distances. The last column is a control index."""
    along = distances(columns[:, :2], closed)
    if closed:
        columns = np.concatenate([columns, columns[:1]])
        columns[-1, -1] = math.floor(columns[-2, -1]) + 1
    steps = max(round(along[-1] / spacing), 8)
    wanted = np.linspace(0, along[-1], steps + 1)[: steps + (not closed)]
    return np.stack([np.interp(wanted, along, column) for column in columns.T], axis=1)


def _columns(route: Route, settings: AiSettings, owner: str) -> Floats:
    """x, y, z, half the road's width (negative with no road), and the control index."""
    points = np.asarray(route.points, np.float64)
    if points.shape[1:] != (3,) or len(points) < 2 or not np.isfinite(points).all():
        raise SkidpadError(f"{owner}: {route.name} must be at least two finite 3D points")
    try:
        edge = np.broadcast_to(-2.0 if route.width is None else route.width, len(points)) / 2
        control = np.broadcast_to(
            np.arange(len(points)) if route.control is None else route.control, len(points)
        )
    except ValueError:
        raise SkidpadError(
            f"{owner}: {route.name} needs one width and one control index for each point"
        ) from None
    columns = np.column_stack([points, edge, control])
    if not np.isfinite(columns).all():
        raise SkidpadError(f"{owner}: {route.name} has a width or a control index that is not finite")
    last = math.floor(control[-1] + 1e-6)
    for number, cue in enumerate(settings.cues):
        if cue.point > last:
            raise SkidpadError(
                f"{owner}: cues[{number}] is at point {cue.point}, but {route.name} ends at point {last}"
            )
    return columns


def _joined_to_its_start(columns: Floats, radius: float, spacing: float) -> Floats:
    """Adds a way back from the end: a turn, a straight and a turn, both to whichever side is shorter."""
    flat = columns[:, 0] + 1j * columns[:, 1]
    out, into, gap = flat[-1] - flat[-2], flat[1] - flat[0], flat[0] - flat[-1]
    if abs(gap) < radius or max(abs(np.angle(gap / out)), abs(np.angle(into / gap))) < 1:
        return columns
    ways = []
    for side in (1, -1):
        spokes = [-1j * side * radius * heading / abs(heading) for heading in (out, into)]
        centres = flat[-1] - spokes[0], flat[0] - spokes[1]
        straight = centres[1] - centres[0]
        turns = [(side * np.angle(ratio)) % (2 * np.pi) for ratio in (straight / out, into / straight)]
        angles = [np.linspace(0, side * turn, int(turn * radius / spacing) + 2) for turn in turns]
        arcs = (
            centres[0] + spokes[0] * np.exp(1j * angles[0]),
            centres[1] + spokes[1] * np.exp(-1j * angles[1][::-1]),
        )
        ways.append((sum(turns) * radius + abs(straight), np.concatenate(arcs)[1:-1]))
    way = min(ways, key=lambda entry: entry[0])[1]
    added = np.tile(columns[-1], (len(way), 1))
    added[:, 0], added[:, 1], added[:, 3] = way.real, way.imag, -1
    added[:, 2] = np.linspace(columns[-1, 2], columns[0, 2], len(way))
    return np.concatenate([columns, added])


def _there_and_back(columns: Floats, radius: float, spacing: float) -> Floats:
    """A closed line. Beyond each end it swings 60° right, 300° left and 60° right, which brings it back."""
    steps = math.ceil(radius / spacing)  # in each 60°
    sides, turn = np.repeat([-1, 1, -1], [steps, 5 * steps, steps]), np.pi / 3 / steps
    loop = np.cumsum(2 * radius * np.sin(turn / 2) * np.exp(1j * turn * (np.cumsum(sides) - sides / 2)))[:-1]
    pieces = []
    for leg in (columns, columns[::-1]):
        before, end = leg[-2:, 0] + 1j * leg[-2:, 1]
        way, added = end + loop * (end - before) / abs(end - before), np.tile(leg[-1], (len(loop), 1))
        added[:, 0], added[:, 1], added[:, 3] = way.real, way.imag, -1
        pieces += [leg, added]
    return np.concatenate(pieces)


@entry
def _straighten(
    points: Floats, bounds: Floats, work: Floats, closed: bool, allowed: float, passes: int
) -> None:
    """Spreads curvature beyond `allowed` to the neighbours. Each point stays in its disc: x, y, radius.

    This is gradient descent with momentum on the squared excess. With none allowed it finds a racing line.
    """
    count = len(points)
    momentum = 0.98 if allowed == 0.0 else 0.6
    for _ in range(passes):
        worst = 0.0
        for index in range(count):
            before, after = index - 1, index + 1 if index + 1 < count else 0
            ax, ay = points[index, 0] - points[before, 0], points[index, 1] - points[before, 1]
            bx, by = points[after, 0] - points[index, 0], points[after, 1] - points[index, 1]
            a, b = ax * ax + ay * ay, bx * bx + by * by
            chord = math.sqrt((ax + bx) ** 2 + (ay + by) ** 2) + 1e-12
            curvature = 2.0 * (ax * by - ay * bx) / (math.sqrt(a * b) * chord + 1e-12)
            excess = (
                curvature - max(min(curvature, allowed), -allowed) if closed or 0 < index < count - 1 else 0.0
            )
            gain = 0.05 * min(a, b) / chord
            work[index, 0], work[index, 1], work[index, 2] = excess, -(ay + by) * gain, (ax + bx) * gain
            worst = max(worst, abs(excess))
        if worst < 0.01 * allowed:
            return
        for index in range(count):
            push = 2.0 * work[index, 0] - work[index - 1, 0] - work[index + 1 if index + 1 < count else 0, 0]
            x = points[index, 0] + momentum * work[index, 3] + push * work[index, 1] - bounds[index, 0]
            y = points[index, 1] + momentum * work[index, 4] + push * work[index, 2] - bounds[index, 1]
            kept = min(bounds[index, 2] / math.sqrt(x * x + y * y + 1e-18), 1.0)
            x, y = bounds[index, 0] + x * kept, bounds[index, 1] + y * kept
            work[index, 3], work[index, 4] = x - points[index, 0], y - points[index, 1]
            points[index, 0], points[index, 1] = x, y


def _tight_bends(columns: Floats, closed: bool, radius: float) -> list[TightBend]:
    bends = np.abs(curvatures(columns, closed))
    tight = np.flatnonzero(bends * radius > 1)
    along = distances(columns[:, :2], closed)
    runs = np.split(tight, np.flatnonzero(np.diff(along[tight]) > 2 * radius) + 1) if len(tight) else []
    worst = [run[bends[run].argmax()] for run in runs]
    return [
        TightBend(columns[i, :3], float(1 / bends[i]), float(along[i]), round(columns[i, -1])) for i in worst
    ]


def plan_line(route: Route, settings: AiSettings, size: Size, end_mode: EndMode, owner: str) -> Line:
    columns, closed = _columns(route, settings, owner), route.closed
    spacing, length = min(0.4 * size.wheelbase, 1.5), distances(columns[:, :2], closed)[-1]
    if not spacing < length < spacing * MAX_MARKS:
        limits = f"{spacing:.2g} m to {spacing * MAX_MARKS / 1000:,.0f} km"
        raise SkidpadError(
            f"{owner}: {route.name} is {length:.3g} m long from above, and it can drive {limits}"
        )
    columns = resampled(columns, closed, spacing)
    closing = {EndMode.TURN_ROUND: _there_and_back, EndMode.LOOP: None if closed else _joined_to_its_start}
    if close := closing.get(end_mode):
        columns, closed = resampled(close(columns, 1.6 * size.turning_radius, spacing), True, spacing), True
    columns[:, :2] = smoothed(columns[:, :2], 1.0, closed)

    def in_lane(rows: Floats) -> Floats:
        return np.column_stack([rows[:, :2] - settings.lane_offset * lefts(rows, closed), rows[:, 2:]])

    line = in_lane(columns)
    tight_bends = _tight_bends(line, closed, size.turning_radius)
    most = 1 / (SPARE_LOCK * size.turning_radius)
    if settings.racing_line > 0 or np.abs(curvatures(line, closed)).max() > most:
        # Straightening spreads about a point a pass, so it works on as few as the bends allow.
        wide = 0.8 * np.median(columns[:, 3]) * (settings.racing_line > 0)
        coarse = resampled(columns, closed, min(max(spacing, 0.55 * size.turning_radius, wide), 4.0))
        line, step = in_lane(coarse), float(lengths(coarse[1, :2] - coarse[0, :2]))
        # Smoothing the coarse line afterwards cuts a hairpin by the last term.
        margin = size.half_width + EDGE_MARGIN * size.wheelbase + 0.015 * step**2
        room = np.where(coarse[:, 3] < 0, settings.reach_distance, np.maximum(coarse[:, 3] - margin, 0))
        lane_room = np.where(coarse[:, 3] < 0, room, np.maximum(room - abs(settings.lane_offset), 0))
        on_road = (coarse[:, 3] >= 0) & (abs(settings.lane_offset) <= room)
        racing = np.column_stack([line[:, :2], settings.racing_line * lane_room])
        easing = np.where(
            on_road[:, None], np.column_stack([coarse[:, :2], room]), np.column_stack([line[:, :2], room])
        )
        flat = line[:, :2].copy()
        for bounds, allowed, passes in (
            (racing, 0.0, 1200 * (settings.racing_line > 0)),
            (easing, most, 400),
        ):
            if not closed:
                bounds[[0, -1]] = np.column_stack([flat[[0, -1]], (0, 0)])
            _straighten(flat, bounds, np.zeros((len(flat), 5)), bool(closed), allowed, int(passes))
        line[:, :2] = flat
        line = resampled(line, closed, spacing)
        line[:, :2] = smoothed(line[:, :2], max(0.6 * step / spacing, 1), closed)
    line = resampled(line, closed, spacing)
    off_road = np.where(
        line[:, 3] < 0, max(settings.reach_distance, 2 * size.half_width), line[:, 3] + size.half_width
    )
    return Line(line[:, :3], closed, off_road, line[:, -1], tight_bends)
