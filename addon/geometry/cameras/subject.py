"""What a camera films: the size of a vehicle with all that it tows, and how that moves."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ... import sim
from ...sim.records import Floats
from .samples import components, joined, maths_for, per_row, plain

UP = np.array((0.0, 0.0, 1.0))


def _crossed(a: Any, b: Any) -> tuple[Any, Any, Any]:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(vectors: Floats) -> Floats:
    if vectors.ndim == 2 and len(vectors) == 1:
        return vectors / max(math.hypot(*components(vectors)), 1e-12)
    return vectors / np.maximum(norm(vectors), 1e-12)[..., None]


def norm(vectors: Floats) -> Floats:
    if vectors.ndim == 2 and len(vectors) == 1:
        return np.array((math.hypot(*components(vectors)),))
    return np.sqrt((vectors * vectors).sum(axis=-1))


def cross(a: Floats, b: Floats) -> Floats:
    return joined(_crossed(components(a), components(b)), max(a.ndim, b.ndim))


def rotated(quaternions: Floats, vector: Any) -> Floats:
    vector = np.asarray(vector, np.float64)
    (w, *axis), (x, y, z) = components(quaternions), components(vector)
    a, b, c = twice = _crossed(axis, (2 * x, 2 * y, 2 * z))
    d, e, f = _crossed(axis, twice)
    return joined((x + w * a + d, y + w * b + e, z + w * c + f), max(quaternions.ndim, vector.ndim))


def bounds(vehicle: sim.Vehicle) -> Floats:
    """The low and the high corner of its body and wheels, in its own space."""
    hubs = np.array([wheel.hub for wheel in vehicle.wheels])
    reach = np.array([(wheel.width / 2, wheel.radius, wheel.radius) for wheel in vehicle.wheels])
    points = np.concatenate((hull_points(vehicle), hubs - reach, hubs + reach))
    return np.array((points.min(axis=0), points.max(axis=0)))


def hull_points(vehicle: sim.Vehicle) -> Floats:
    return vehicle.hull * vehicle.body.box_size + vehicle.body.box_centre


class Motion(NamedTuple):
    """Samples of a subject, in world metres."""

    times: Floats
    elapsed: Floats  # s since the sample before; 0 for the very first
    position: Floats  # of the leading vehicle's origin
    orientation: Floats
    middle: Floats  # of the whole subject
    nose: Floats  # the unit vector from its tail to its nose
    velocity: Floats
    turn_rate: Floats  # rad/s, about any axis
    yaw_rate: Floats  # rad/s, anticlockwise from above
    grounded: Any
    recoveries: Any


class Subject:
    def __init__(self, train: Sequence[sim.Vehicle], indices: Sequence[int] = (0,)) -> None:
        """`train` is the vehicle, then what it tows. `indices` are their places in a recording."""
        self.vehicle, self._indices = train[0], list(indices)
        boxes = np.array([bounds(vehicle) for vehicle in train])
        self.box = boxes[0]  # of the leading vehicle alone
        middles = boxes.mean(axis=1)
        self._front = np.array((middles[0, 0], boxes[0, 0, 1], middles[:, 2].max()))
        self._back = np.array((middles[-1, 0], boxes[-1, 1, 1], middles[:, 2].max()))
        front, back = (
            vehicle.position + rotated(np.array(vehicle.orientation), end)
            for vehicle, end in ((train[0], self._front), (train[-1], self._back))
        )
        self.width, self.length, self.height = np.ptp(boxes, axis=1).max(axis=0).tolist()
        self.length = max(self.length, float(norm(front - back)))
        self.shape = np.array((self.width, self.length, self.height))
        self.radius = float(norm(self.shape)) / 2
        self._last: Motion | None = None

    def follow(self, recording: sim.Recording, rows: slice = slice(None)) -> Motion:
        """The motion in these samples, which go on from those of the last call."""
        first, last = self._indices[0], self._indices[-1]
        poses = [(recording.position[rows, i], recording.orientation[rows, i]) for i in (first, last)]
        return self._motion(recording.times[rows], poses, recording.drive[rows, first])

    def at_rest(self, last: sim.Vehicle) -> Motion:
        """One sample of the start pose. `last` ends the train."""
        poses = [(np.array([v.position]), np.array([v.orientation])) for v in (self.vehicle, last)]
        still = np.zeros(1)
        return self._motion(still, poses, {"speed": still, "grounded_wheels": still + 1, "recoveries": still})

    def _motion(self, times: Floats, poses: list[tuple[Floats, Floats]], drive: Any) -> Motion:
        (position, orientation), (tail, tail_orientation) = poses
        front, back = (
            position + rotated(orientation, self._front),
            tail + rotated(tail_orientation, self._back),
        )
        middle, nose, recoveries = (front + back) / 2, unit(front - back), drive["recoveries"]

        def before(name: str, values: Any) -> Any:
            first = getattr(self._last, name)[-1:] if self._last else values[:1]
            return first if len(values) == 1 else np.concatenate((first, values[:-1]))

        elapsed = times - before("times", times)
        maths = maths_for(seconds := plain(elapsed))
        # A recovery is a jump, and no movement.
        moving = (seconds > 0) & (plain(recoveries) == plain(before("recoveries", recoveries)))
        rate = moving / maths.maximum(seconds, 1e-12)
        velocity = (middle - before("middle", middle)) * per_row(rate)
        velocity += nose * per_row(plain(drive["speed"]) * (1 - moving))
        alike = abs(sum(components(orientation * before("orientation", orientation))))
        turn_rate = np.array(2 * maths.arccos(maths.minimum(alike, 1)) * rate, ndmin=1)
        yaw_rate = np.array(_crossed(components(before("nose", nose)), components(nose))[2] * rate, ndmin=1)
        grounded = drive["grounded_wheels"] > 0
        self._last = Motion(
            times,
            elapsed,
            position,
            orientation,
            middle,
            nose,
            velocity,
            turn_rate,
            yaw_rate,
            grounded,
            recoveries,
        )
        return self._last
