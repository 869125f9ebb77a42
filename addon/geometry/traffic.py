"""Where each vehicle of a road's traffic or of a grid starts, and how fast. Lengths are in metres."""

from typing import NamedTuple

import numpy as np

from ..sim import FillSettings, SkidpadError
from ..sim.polylines import curvatures, distances, lefts, looped, smoothed
from ..sim.records import Floats

USUAL_LANE = 3.5
CORNERING, BRAKING = 2.0, 1.5  # m/s² that a start speed allows for; less than a calm driver uses
STANDING_GAP = 1.3  # of the width of the widest vehicle


class Footprint(NamedTuple):
    """Of a vehicle with its trailers, from its root."""

    nose: float
    tail: float
    width: float


class Start(NamedTuple):
    source: int
    distance: float  # of its root, along the road in its own direction
    offset: float  # to its right of the road's middle
    oncoming: bool
    lane: int  # from the left
    eagerness: float  # -1 to 1, within the spread
    speed: float


class Course:
    """A road's middle in one direction."""

    def __init__(self, points: Floats, closed: bool) -> None:
        self.points, self.closed = points, closed
        self.along = distances(points[:, :2], closed)
        self.length = float(self.along[-1])
        self._rows = np.ascontiguousarray(looped(np.hstack((points, lefts(points, closed))), closed).T)

    def at(self, distance: Floats, offset: float) -> Floats:
        distance = np.mod(distance, self.length) if self.closed else distance
        x, y, z, left_x, left_y = (np.interp(distance, self.along, row) for row in self._rows)
        return np.stack([x - offset * left_x, y - offset * left_y, z], -1)

    def safe_speeds(self) -> Floats:
        """At each of `along`, for the bends and the end that lie ahead."""
        bends = np.abs(smoothed(curvatures(self.points, self.closed), 2.0, self.closed))
        squared, along = CORNERING / np.maximum(looped(bends, self.closed), 1e-6), self.along
        if self.closed:
            squared, along = np.tile(squared, 2), np.append(along, along + self.length)
        else:
            squared[-1] = 0
        least = np.minimum.accumulate((squared + 2 * BRAKING * along)[::-1])[::-1]
        return np.sqrt(np.maximum(least - 2 * BRAKING * along, 0))[: len(self.along)]

    def free(self, offset: float, others: Floats, reach: float, wide: float) -> Floats:
        """For each stretch between two points, whether a lane is clear of other vehicles and of the ends."""
        lane, free = self.at(self.along[:-1], offset), np.ones(len(self.along) - 1, bool)
        for other in others:
            apart = np.linalg.norm(lane - other, axis=1)
            if apart.min() < wide:
                free &= apart > reach
        return free


def least_gap(footprints: list[Footprint]) -> float:
    return STANDING_GAP * max(footprint.width for footprint in footprints)


def _drawn(count: int, sources: int, random: np.random.Generator) -> Floats:
    """Each source as often as the others, in a random order."""
    return random.permutation(np.resize(random.permutation(sources), count))


def in_lanes(
    courses: list[Course], settings: FillSettings, width: float, footprints: list[Footprint], others: Floats
) -> list[Start]:
    """`courses` has one for each direction, `width` is a lane's, and `others` are vehicles' positions."""
    random, starts = np.random.default_rng(settings.seed), []
    drawn, (noses, tails, _) = _drawn(settings.count, len(footprints), random), np.array(footprints).T
    gap, longest = least_gap(footprints), float((noses + tails).max())
    for number in range(min(len(courses) * settings.lanes, settings.count)):
        sources, (lane, way) = drawn[number :: len(courses) * settings.lanes], divmod(number, len(courses))
        course, middle = courses[way], (settings.lanes - 1) / 2
        offset = width * (
            lane - middle + (len(courses) - 1) * settings.lanes / 2 * (1 - 2 * settings.keep_left)
        )
        clear = longest + 2 * gap + settings.speed * settings.time_gap
        free = course.free(offset, others, clear, 0.5 * width + gap)
        if not course.closed:
            free = free * (course.along[:-1] > longest) * (course.along[1:] < course.length - longest)
        room = np.append(0, np.cumsum(np.diff(course.along) * free))
        lengths = noses[sources] + tails[sources] + gap
        if (spare := room[-1] - lengths.sum()) < 0:
            fits = int(settings.count * room[-1] / lengths.sum())
            raise SkidpadError(f"it has room for about {fits} of these vehicles, not {settings.count}")
        # Each gets its following distance if there is room for that, and a random share of the rest.
        wanted = min(settings.speed * settings.time_gap, spare / len(sources))
        ahead = wanted + random.dirichlet(np.full(len(sources), 2.0)) * (spare - wanted * len(sources))
        places = np.cumsum(lengths + ahead) - ahead - gap - noses[sources] + random.random() * ahead[-1]
        along = np.interp(places, room, course.along)
        eagerness = random.uniform(-1, 1, len(sources))
        speeds = np.minimum(settings.speed * (1 + settings.spread * eagerness), ahead / settings.time_gap)
        speeds = np.minimum(speeds, np.interp(along, course.along, course.safe_speeds()))
        for index in [*range(len(sources) - 1, -1, -1)] * 2:  # it can stop behind a slower one
            after = speeds[(index + 1) % len(sources)]
            speeds[index] = min(speeds[index], np.sqrt(after**2 + BRAKING * ahead[index]))
        starts += [
            Start(int(source), float(place), offset, bool(way), lane, float(eager), float(speed))
            for source, place, eager, speed in zip(sources, along, eagerness, speeds, strict=True)
        ]
    return starts


def on_grid(
    course: Course, settings: FillSettings, width: float, footprints: list[Footprint], others: Floats
) -> list[Start]:
    """From pole position back, in two columns if the road's `width` has room for them."""
    random, gap = np.random.default_rng(settings.seed), least_gap(footprints)
    longest = max(footprint.nose + footprint.tail for footprint in footprints)
    side = min(width / 5, gap) if width > 3 * gap else 0.0
    pitch = longest + gap
    # On a circuit it stands behind the line. Where there is no behind, its last row is at the start.
    slots = np.arange(pitch, course.length - pitch, pitch)
    offsets = side * (-1.0) ** np.arange(len(slots))
    slots = course.length - slots if course.closed else slots
    places = course.at(slots, 0.0)
    free = np.flatnonzero(~(np.linalg.norm(places[:, None] - others, axis=2) < pitch + side).any(axis=1))
    if len(free) < settings.count:
        raise SkidpadError(f"it has room for a grid of {len(free)} of these vehicles, not {settings.count}")
    chosen = free[: settings.count][:: 1 if course.closed else -1]
    sources, eagerness = (
        _drawn(settings.count, len(footprints), random),
        random.uniform(-1, 1, settings.count),
    )
    return [
        Start(int(source), float(slots[slot]), float(offsets[slot]), False, 0, float(eager), 0.0)
        for source, slot, eager in zip(sources, chosen, eagerness, strict=True)
    ]
