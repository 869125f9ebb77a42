"""A camera beside the road. It places itself by the samples still to come, and guesses where those end."""

from typing import Any

import numpy as np

from ...sim.records import Floats
from .chase import CENTRED
from .clearance import Scenery
from .poses import Poses, looking
from .settings import TracksideSettings
from .smoothing import Lag, Steady
from .subject import UP, Motion, Subject, cross, norm, unit

WIDEST, LONGEST = 0.4, 12.0  # lenses, in widths of the sensor
APPROACH = 0.6  # of a shot, before the vehicle passes
HIDDEN = 0.25  # s for which the vehicle may be out of sight
SHORTEST_SHOT = 0.75  # s
FARTHEST = 40  # radii of the subject; from there the longest lens still fills the picture
GUESSES, GLIMPSES = 12, 6  # points of the way that it guesses, and that it checks the sight of
WINDOW = 64  # samples that are searched at a time for the end of a shot
# The spots that it tries, best first: shares of the way ahead, and of the way to the outside of the bend.
SPOTS = np.array(
    [(ahead, side * way) for ahead, side in ((1, 1), (1, 0.6), (0.5, 1), (0.3, 0.3)) for way in (1, -1)]
)


class Trackside:
    def __init__(
        self,
        settings: TracksideSettings,
        subject: Subject,
        scenery: Scenery,
        aspect: float = 9 / 16,
        spot: Floats | None = None,
    ) -> None:
        """`aspect` is the picture's shorter side over its longer. Given a `spot`, it stays there."""
        self._settings, self._subject, self._scenery, self._aspect = settings, subject, scenery, aspect
        self._spot: Any = spot  # None until it has chosen one
        self._stays = spot is not None
        self._steady, self._bend = Steady(0.15, subject.radius / 8), Lag(0.5)
        self._shots, self._began, self._seen = 0, 0.0, 0.0
        self._range = self._room = 0.0  # m; it cuts when the vehicle has left the first, or enters the second

    def film(self, motion: Motion, look: Floats = CENTRED) -> Poses:
        bend, count = self._bend.smoothed(motion.yaw_rate, motion.elapsed), len(motion.times)
        position, shots = np.empty((count, 3)), np.empty(count, int)
        done = 0
        while done < count:
            if self._spot is None:
                self._move(motion, done, bend)
            rows = slice(done, min(done + WINDOW, count))
            over = np.zeros(0, int) if self._stays else np.flatnonzero(self._is_over(motion, rows))
            done = rows.start + over[0] if over.size else rows.stop
            position[rows.start : done], shots[rows.start : done] = self._spot, self._shots
            if over.size:
                self._spot = None
        sight = self._steady(motion) - position
        radius = self._subject.radius
        clear = np.sqrt(np.maximum(norm(sight) ** 2 - radius**2, 0))
        lens = (self._settings.framing * self._aspect * clear / (2 * radius)).clip(WIDEST, LONGEST)
        return Poses(position, looking(sight, UP), shots + motion.recoveries, lens)

    def _is_over(self, motion: Motion, rows: slice) -> Floats:
        times, away = motion.times[rows], motion.middle[rows] - self._spot
        free, _ = self._scenery.cast(motion.middle[rows] + UP * self._subject.height / 4, -away)
        seen = np.maximum.accumulate(np.where(free == 1, times, self._seen))
        self._seen = seen[-1]
        age, distance = times - self._began, norm(away)
        leaving = (away * motion.velocity[rows]).sum(axis=1) > 0
        passed = leaving & (distance > self._range) & (age > self._settings.shot_length / 2)
        lost = (times - seen > HIDDEN) | (distance > 4 * self._range)
        return (distance < self._room) | ((age > SHORTEST_SHOT) & (passed | lost))

    def _way_ahead(self, motion: Motion, sample: int, bend: Floats) -> tuple[Floats, Floats, float]:
        """Points of the way, the distance to each, and how far along it the vehicle is to pass."""
        settings, times = self._settings, motion.times
        last = int(np.searchsorted(times, times[sample] + settings.shot_length, "right")) - 1
        known, velocity = motion.middle[sample : last + 1], motion.velocity[last] * (1, 1, 0)
        speed, least = float(norm(velocity)), 2 * settings.side_distance
        # Past the samples it goes on round an arc. A bend seldom lasts, so that is of half the rate of turn.
        x, y, _ = velocity + motion.nose[last] * least / 20
        turn = np.clip(bend[last] * settings.shot_length / 2, -2, 2)
        headings = np.arctan2(y, x) + turn * (np.arange(GUESSES) + 0.5) / GUESSES
        strides = np.array((np.cos(headings), np.sin(headings), 0 * headings)).T
        stride = max(speed * settings.shot_length, 2 * least) / GUESSES
        points = np.concatenate((known, known[-1] + stride * np.cumsum(strides, axis=0)))
        along = np.cumsum(norm(np.diff(points, axis=0, prepend=points[:1])))
        passing = times[sample] + APPROACH * settings.shot_length
        lead = np.interp(passing, times[sample : last + 1], along[: len(known)])
        lead += speed * max(passing - times[last], 0)
        return points, along, max(min(float(lead), FARTHEST * self._subject.radius), least)

    def _move(self, motion: Motion, sample: int, bend: Floats) -> None:
        settings, subject, scenery = self._settings, self._subject, self._scenery
        points, along, lead = self._way_ahead(motion, sample, bend)

        def at(shares: Floats) -> Floats:
            return np.array([np.interp(lead * shares, along, axis) for axis in points.T]).T

        shares = SPOTS[:, 0]
        passes, way = at(shares), unit(at(shares + 0.05) - at(shares - 0.05))
        turned = cross(unit(at(np.array(0.1)) - points[0]), way[0])[2]
        outside = -np.sign(turned) if abs(turned) > 0.1 else (-1) ** self._shots
        offsets = outside * settings.side_distance * SPOTS[:, 1]
        spots = passes + offsets[:, None] * unit(cross(UP, way)) + UP * (settings.height - subject.height / 2)
        eyes = at(np.linspace(0, 1.5, GLIMPSES)) + UP * subject.height / 4
        spots[:, 2] += scenery.shortfall(np.broadcast_to(eyes[0], spots.shape), spots, settings.height)
        drop, _ = scenery.cast(spots, np.broadcast_to(-lead * UP, spots.shape))
        spots[:, 2] -= np.where(drop < 1, np.clip(drop * lead - settings.height, 0, lead / 10), 0)

        sights = spots[:, None] - eyes
        free = scenery.cast(np.tile(eyes, (len(spots), 1)), sights.reshape(-1, 3))[0].reshape(len(spots), -1)
        room = 0.55 * settings.side_distance
        roomy = norm(spots[:, None] - points).min(axis=1) > room
        # A clear sight of where the vehicle is now proves that a spot is not under the ground.
        best = int((4 * GLIMPSES * free[:, 0] + GLIMPSES * roomy + (free == 1).sum(axis=1)).argmax())
        self._spot = spots[best] if free[best, 0] == 1 else eyes[0] + sights[best, 0] * 0.9 * free[best, 0]
        self._shots, self._room = self._shots + 1, min(room, float(norm(self._spot - points[0])) / 2)
        self._began = self._seen = motion.times[sample]
        self._range = max(lead * (1 - APPROACH) / APPROACH, 2.4 * settings.side_distance)
