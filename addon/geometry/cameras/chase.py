"""The chase camera, and the freelook that orbits it."""

import math

import numpy as np

from ...sim.records import Floats
from .clearance import Boom, Scenery
from .poses import Poses, looking
from .settings import LEAST_ZOOM, MOST_ZOOM, ChaseSettings
from .smoothing import Lag, Steady, ease
from .subject import UP, Motion, Subject, cross, norm, rotated

SWING = 0.4  # its fastest swing around the vehicle, over the spin threshold
SLACK = 0.08  # of its distance, by which it may trail a jolt
NOSE_WEIGHT = 0.2  # of the reference speed, at which the way that it goes counts as much as the way it points
STEEPEST = math.radians(85)
RADIANS_PER_PIXEL, ZOOM_PER_STEP = 0.005, 1.1
CENTRED = np.array([(0.0, 0.0, 1.0)])  # a look: yaw, pitch and zoom


class Chase:
    def __init__(self, settings: ChaseSettings, subject: Subject, scenery: Scenery) -> None:
        self._settings, self._subject = settings, subject
        seconds = settings.smooth_speed
        self._steady = Steady(seconds, SLACK * settings.distance)
        self._boom = Boom(scenery, settings.min_height_from_ground, subject.width / 3)
        self._spin, self._yaw, self._ahead = Lag(1.0), Lag(seconds / 2), Lag(2 * seconds)
        self._pace, self._slope = Lag(3 * seconds), Lag(3 * seconds)
        self._heading: float | None = None

    def film(self, motion: Motion, look: Floats = CENTRED) -> Poses:
        settings, elapsed = self._settings, motion.elapsed
        travel, nose = motion.velocity * (1, 1, 0), motion.nose * (1, 1, 0)
        speed, brisk = norm(travel), NOSE_WEIGHT * settings.speed_reference
        # A slow spin, as on ice, stays under the threshold and shows as sliding sideways.
        sideways = ease(np.abs(cross(travel, nose)[:, 2]) / np.maximum(speed, brisk), 0.6, 0.95)
        spin = np.maximum(ease(motion.turn_rate / settings.spin_yaw_threshold, 0.4, 1), sideways)
        upright = ease(rotated(motion.orientation, UP)[:, 2], 0, 0.4)
        calm = (1 - np.maximum(spin, self._spin.smoothed(spin, elapsed))) * upright
        # It stays behind a vehicle that backs up, but goes on with one that spins.
        onward = ease((travel * nose).sum(axis=1) / np.maximum(speed, 1e-9), -0.95, -0.6)
        way = travel * np.maximum(onward, ease(1 - calm, 0, 0.3))[:, None] / brisk
        yaw = self._yaw.smoothed(self._headings(way + nose * calm[:, None], calm, motion), elapsed)

        pace = self._pace.smoothed(np.minimum(speed / settings.speed_reference, 1), elapsed)
        climb = np.arcsin(motion.nose[:, 2].clip(-1, 1)) * calm * motion.grounded
        slope = 0.7 * self._slope.smoothed(climb, elapsed)
        distance = settings.distance + settings.speed_pushback * pace
        reach = np.hypot(distance, settings.height) / (settings.zoom * look[:, 2])
        pitch = (np.arctan2(settings.height, distance) - slope + look[:, 1]).clip(-STEEPEST, STEEPEST)
        around = yaw + look[:, 0]
        back = np.array((-np.cos(around) * np.cos(pitch), -np.sin(around) * np.cos(pitch), np.sin(pitch))).T
        anchor = self._steady(motion)
        eyes = motion.middle + UP * self._subject.height / 4
        position = self._boom(eyes, anchor + back * reach[:, None], elapsed)

        lead = travel * (calm * onward / np.maximum(speed, settings.speed_reference))[:, None]
        ahead = self._ahead.smoothed(lead, elapsed) * np.maximum(np.cos(look[:, :1]), 0)
        # Pushed in by a wall, it would look over the vehicle.
        near = np.minimum(norm(position - anchor) / np.hypot(distance, settings.height), 1)[:, None]
        aim = anchor + (ahead * settings.look_ahead_distance + UP * settings.look_height_offset) * near
        return Poses(position, looking(aim - position, UP), motion.recoveries)

    def _headings(self, ways: Floats, calm: Floats, motion: Motion) -> Floats:
        """Turns towards each way, as hard as that is long up to 1, and never faster than its limit."""
        settings, wanted = self._settings, np.arctan2(ways[:, 1], ways[:, 0])
        elapsed, (x, y, _) = motion.elapsed, motion.nose[0]
        heading = math.atan2(y, x) if self._heading is None else self._heading
        shares = -np.expm1(-elapsed * np.minimum(norm(ways), 1) / max(settings.smooth_speed, 1e-9))
        limits = elapsed * SWING * settings.spin_yaw_threshold * (0.25 + 0.75 * calm)
        headings = []
        for goal, share, limit in zip(wanted.tolist(), shares.tolist(), limits.tolist(), strict=True):
            heading += min(max(math.remainder(goal - heading, math.tau) * share, -limit), limit)
            headings.append(heading)
        self._heading = heading
        return np.array(headings)


class Freelook:
    """Turns mouse movement into the look that `Chase.film` takes."""

    def __init__(self) -> None:
        self.yaw, self.pitch, self.zoom = CENTRED[0].tolist()

    def turn(self, settings: ChaseSettings, right: float, up: float) -> None:
        """In pixels."""
        if settings.enable_freelook:
            gain = RADIANS_PER_PIXEL * settings.freelook_sensitivity
            self.yaw = min(
                max(self.yaw - right * gain, -settings.freelook_max_yaw), settings.freelook_max_yaw
            )
            most = settings.freelook_max_pitch
            self.pitch = min(max(self.pitch - up * gain, -most), most)

    def zoom_by(self, settings: ChaseSettings, steps: float) -> None:
        wanted = self.zoom * ZOOM_PER_STEP**steps
        self.zoom = min(max(wanted, LEAST_ZOOM / settings.zoom), MOST_ZOOM / settings.zoom)

    def recentre(self, settings: ChaseSettings, seconds: float) -> None:
        # A speed of 1 leaves a tenth after a second.
        left = (1 - settings.freelook_recenter_speed / 5) ** (10 * seconds)
        self.yaw, self.pitch = (
            angle * left if abs(angle) > 1e-4 else 0.0 for angle in (self.yaw, self.pitch)
        )
