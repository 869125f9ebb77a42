"""A camera beside the road. It guesses where the vehicle is going, so it needs no path and works live."""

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
WINDOW = 64  # samples that are searched at a time for the end of a shot
# The spots that it tries, best first: shares of the way ahead, and of the way to the outside of the bend.
SPOTS = np.array(
    [(ahead, side * way) for ahead, side in ((1, 1), (1, 0.4), (0.5, 1), (0.3, 0.4)) for way in (1, -1)]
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
        self._spot, self._stays = spot, spot is not None
        self._steady, self._bend = Steady(0.15, subject.radius / 8), Lag(0.5)
        self._shots, self._began, self._seen, self._range = 0, 0.0, 0.0, 0.0

    def film(self, motion: Motion, look: Floats = CENTRED) -> Poses:
        bend, count = self._bend.smoothed(motion.yaw_rate, motion.elapsed), len(motion.times)
        position, shots = np.empty((count, 3)), np.empty(count, int)
        done = 0
        while done < count:
            if self._spot is None:
                self._move(motion, done, bend[done])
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
        return (age > SHORTEST_SHOT) & (passed | (times - seen > HIDDEN) | (distance > 4 * self._range))

    def _move(self, motion: Motion, sample: int, bend: float) -> None:
        settings, subject, scenery = self._settings, self._subject, self._scenery
        middle, velocity = motion.middle[sample], motion.velocity[sample]
        seconds, speed = APPROACH * settings.shot_length, float(norm(velocity[:2]))
        least = 2 * settings.side_distance
        way = unit((velocity + motion.nose[sample] * least / 20) * (1, 1, 0))
        left, lead = cross(UP, way), max(speed * seconds, least)
        # It goes on round an arc. A bend seldom lasts, so that is of half the rate of turn.
        turns = np.clip(bend * seconds / 2, -1.5, 1.5) * SPOTS[:, :1]
        chords = lead * SPOTS[:, :1] * np.sinc(turns / (2 * np.pi))
        passes = middle + chords * (way * np.cos(turns / 2) + left * np.sin(turns / 2))
        outside = -np.sign(bend) if abs(bend) > 0.1 else (-1) ** self._shots
        spots = passes + outside * settings.side_distance * SPOTS[:, 1:] * (
            left * np.cos(turns) - way * np.sin(turns)
        )
        spots[:, 2] += settings.height - subject.height / 2
        eyes = np.broadcast_to(middle + UP * subject.height / 4, spots.shape)
        spots[:, 2] += scenery.shortfall(eyes, spots, settings.height)
        drop, _ = scenery.cast(spots, np.broadcast_to(-lead * UP, spots.shape))
        spots[:, 2] -= np.where(drop < 1, np.clip(drop * lead - settings.height, 0, lead / 10), 0)
        free, _ = scenery.cast(eyes, spots - eyes)
        best = int(free.argmax())
        # With no clear spot, it stands just short of whatever is in the way.
        spot = spots[best] if free[best] == 1 else eyes[best] + (spots[best] - eyes[best]) * 0.9 * free[best]
        self._spot, self._shots = spot, self._shots + 1
        self._began = self._seen = motion.times[sample]
        self._range = max(lead * (1 - APPROACH) / APPROACH, 1.2 * least)
