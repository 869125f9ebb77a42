"""The chase camera, and the freelook that orbits it."""

import math
from typing import Any

import numpy as np

from ...sim.records import Floats
from .clearance import Boom, Scenery
from .poses import Poses, looking
from .samples import clipped, components, joined, listed, maths_for, plain
from .settings import LEAST_ZOOM, MOST_ZOOM, ChaseSettings
from .smoothing import Lag, Steady, ease
from .subject import UP, Motion, Subject, norm

SWING = 0.4  # its fastest swing around the vehicle, over the spin threshold
SLACK = 0.08  # of its distance, by which it may trail a jolt
NOSE_WEIGHT = 0.2  # of the reference speed, at which the way that it goes counts as much as the way it points
STEEPEST = math.radians(85)
RADIANS_PER_PIXEL, ZOOM_PER_STEP = 0.005, 1.1
CENTRED = np.array([(0.0, 0.0, 1.0)])  # a look: yaw, pitch and zoom


class Chase:
    def __init__(self, settings: ChaseSettings, subject: Subject, scenery: Scenery) -> None:
        self._settings, self._eyes = settings, UP * subject.height / 4
        seconds = settings.smooth_speed
        self._steady = Steady(seconds, SLACK * settings.distance)
        self._boom = Boom(scenery, settings.min_height_from_ground, subject.width / 3)
        self._spin, self._yaw, self._ahead = Lag(1.0), Lag(seconds / 2), Lag(2 * seconds)
        self._pace, self._slope = Lag(3 * seconds), Lag(3 * seconds)
        self._heading: float | None = None

    def film(self, motion: Motion, look: Floats = CENTRED) -> Poses:
        """Level vectors are complex numbers here, x + iy."""
        settings, elapsed = self._settings, plain(motion.elapsed)
        maths, (look_yaw, look_pitch, zoom) = maths_for(elapsed), components(look)
        (east, north, _), (x, y, nose_up) = components(motion.velocity), components(motion.nose)
        travel, nose = east + 1j * north, x + 1j * y
        speed, brisk = abs(travel), NOSE_WEIGHT * settings.speed_reference
        relative = travel * nose.conjugate()  # along the nose, and across it
        # A slow spin, as on ice, stays under the threshold and shows as sliding sideways.
        sideways = ease(abs(relative.imag) / maths.maximum(speed, brisk), 0.6, 0.95)
        spin = maths.maximum(ease(plain(motion.turn_rate) / settings.spin_yaw_threshold, 0.4, 1), sideways)
        _, tilt_x, tilt_y, _ = components(motion.orientation)
        upright = ease(1 - 2 * (tilt_x**2 + tilt_y**2), 0, 0.4)
        calm = (1 - maths.maximum(spin, self._spin.smoothed(spin, elapsed))) * upright
        # It stays behind a vehicle that backs up, but goes on with one that spins.
        onward = ease(relative.real / maths.maximum(speed, 1e-9), -0.95, -0.6)
        way = travel * maths.maximum(onward, ease(1 - calm, 0, 0.3)) / brisk
        if self._heading is None:
            self._heading = math.atan2(motion.nose[0, 1], motion.nose[0, 0])
        yaw = self._yaw.smoothed(self._headings(self._heading, way + nose * calm, calm, elapsed), elapsed)

        pace = self._pace.smoothed(maths.minimum(speed / settings.speed_reference, 1.0), elapsed)
        climb = maths.arcsin(clipped(nose_up, -1, 1)) * calm * plain(motion.grounded)
        slope = 0.7 * self._slope.smoothed(climb, elapsed)
        distance = settings.distance + settings.speed_pushback * pace
        usual_reach = maths.hypot(distance, settings.height)
        reach = usual_reach / (settings.zoom * zoom)
        pitch = clipped(maths.arctan2(settings.height, distance) - slope + look_pitch, -STEEPEST, STEEPEST)
        around, out = yaw + look_yaw, -reach * maths.cos(pitch)
        back = joined((out * maths.cos(around), out * maths.sin(around), reach * maths.sin(pitch)))
        anchor = self._steady(motion)
        position = self._boom(motion.middle + self._eyes, anchor + back, elapsed)

        lead = travel * calm * onward / maths.maximum(speed, settings.speed_reference)
        ahead = self._ahead.smoothed(lead, elapsed) * maths.maximum(maths.cos(look_yaw), 0)
        sight = anchor - position
        # Pushed in by a wall, it would look over the vehicle.
        near = maths.minimum(plain(norm(sight)) / usual_reach, 1.0)
        ahead = ahead * settings.look_ahead_distance * near
        sight += joined((ahead.real, ahead.imag, settings.look_height_offset * near))
        return Poses(position, looking(sight, UP), motion.recoveries)

    def _headings(self, heading: float, ways: Any, calm: Any, elapsed: Any) -> Any:
        """Turns towards each way, as hard as that is long up to 1, and never faster than its limit."""
        settings, maths = self._settings, maths_for(elapsed)
        wanted = maths.arctan2(ways.imag, ways.real)
        shares = -maths.expm1(-elapsed * maths.minimum(abs(ways), 1) / max(settings.smooth_speed, 1e-9))
        limits = elapsed * SWING * settings.spin_yaw_threshold * (0.25 + 0.75 * calm)
        headings = []
        for goal, share, limit in zip(listed(wanted), listed(shares), listed(limits), strict=True):
            heading += min(max(math.remainder(goal - heading, math.tau) * share, -limit), limit)
            headings.append(heading)
        self._heading = heading
        return heading if len(headings) == 1 else np.array(headings)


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
