"""Where a model's vehicle space lies, where its root goes, and how each wheel sits in that space."""

import math
from typing import NamedTuple

import bpy
import numpy as np
from mathutils import Euler, Matrix, Vector
from numpy.typing import NDArray

from ... import sim
from ...geometry.detected import DetectedWheel

LEVEL = math.radians(4)  # a model tilted less than this is upright
STEEPEST_SLOPE = math.radians(45)  # and so is one tilted up to this, if it stands on something
STRAIGHT = math.radians(0.01)  # less steer or camber is the noise of 32-bit vertices
_GIANT, _GIANT_OFFSET = 0.2, 4  # the growth that a giant needs, and its heights from the floor


class Frame(NamedTuple):
    """Vehicle space within the world."""

    origin: NDArray[np.float64]
    axes: NDArray[np.float64]  # rows: left, back, up
    metres: float  # per Blender unit

    @classmethod
    def of(cls, matrix: Matrix) -> "Frame":
        """The space of an evenly scaled object, such as a chassis."""
        location, rotation, scale = matrix.decompose()
        return cls(np.array(location[:]), np.array(rotation.to_matrix(), dtype=np.float64).T, 1 / scale.z)

    @property
    def matrix(self) -> Matrix:
        """From the world to vehicle space."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = self.axes * self.metres, self.points(np.zeros(3))
        return Matrix(matrix.tolist())

    def points(self, world: NDArray[np.float64]) -> NDArray[np.float64]:
        return (world - self.origin) @ (self.axes.T * self.metres)


class Mounting(NamedTuple):
    """A wheel in vehicle space, as it was modelled."""

    wheel: sim.Wheel
    camber: float
    steer: float

    @property
    def matrix(self) -> Matrix:
        return Matrix.LocRotScale(self.wheel.hub, Euler((0, self.camber, self.steer)), None)


def mounting(found: DetectedWheel, frame: Frame) -> Mounting:
    axis = frame.axes @ found.axis
    left, back, up = axis * math.copysign(1 / np.linalg.norm(axis), axis[0])
    camber, steer = (a * (abs(a) > STRAIGHT) for a in (-math.asin(up), math.atan2(back, left)))
    x, y, z = frame.points(found.hub).tolist()
    radius, width = float(found.radius * frame.metres), float(found.width * frame.metres)
    return Mounting(sim.Wheel(radius=radius, width=width, hub=(x, y, z)), camber, steer)


def axes_of(up: NDArray[np.float64], forward: NDArray[np.float64]) -> NDArray[np.float64]:
    up = up / np.linalg.norm(up)
    left = np.cross(up, forward)
    left /= np.linalg.norm(left)
    return np.array([left, np.cross(up, left), up])


def ground_centre(wheels: list[DetectedWheel], axes: NDArray[np.float64]) -> NDArray[np.float64]:
    """The point on the ground under the middle of the wheels."""
    hubs = np.array([wheel.hub for wheel in wheels]) @ axes.T
    centre = (hubs.min(axis=0) + hubs.max(axis=0)) / 2
    centre[2] = (hubs[:, 2] - [wheel.radius for wheel in wheels]).min()
    return centre @ axes


def is_upright(frame: Frame, wheel: DetectedWheel, model: set[bpy.types.Object]) -> bool:
    tilt = Vector(frame.axes[2]).angle(Vector((0, 0, 1)))
    if not LEVEL < tilt < STEEPEST_SLOPE:
        return tilt <= LEVEL
    return ground_depth(frame, wheel, model) < 2 * wheel.radius


def ground_depth(frame: Frame, wheel: DetectedWheel, model: set[bpy.types.Object]) -> float:
    """How far below the hub something else lies, in Blender units, or infinity if not within a diameter."""
    # Beside the wheel and the body, which could hide the ground that they touch.
    outward = frame.axes[0] * math.copysign(wheel.width, frame.points(wheel.hub)[0])
    first = start = Vector(wheel.hub + outward)
    depsgraph, down = bpy.context.evaluated_depsgraph_get(), -Vector(frame.axes[2])
    while (left := 2 * wheel.radius - (start - first).length) > 0:
        found, point, _, _, obj, _ = bpy.context.scene.ray_cast(depsgraph, start, down, distance=left)
        if not found:
            break
        if obj.original not in model:
            return (point - first).length
        start = point + down * 0.01 * wheel.radius
    return math.inf


def root_pose(
    frame: Frame, upright: bool, growth: float, pivot: Vector, heights: tuple[float, float]
) -> tuple[Vector, Euler]:
    """Where the root goes, for a model that spans `heights` and is made `growth` times larger.

    One that is stood up or resized turns and shrinks about `pivot`, its own origin, and is put down on the
    floor if it reached it, else at its lowest point.
    """
    origin, rotation = Vector(frame.origin), Matrix(frame.axes.T.tolist()).to_quaternion()
    if upright and growth == 1:
        return origin, rotation.to_euler()
    up = Vector(frame.axes[2])
    if up.z < -0.999:
        righting = Matrix.Rotation(math.pi, 3, Vector(frame.axes[1])).to_quaternion()
    else:
        righting = up.rotation_difference(Vector((0, 0, 1)))
    location = pivot + righting @ (origin - pivot) * growth
    low, high = heights
    # Nobody has placed a giant on their scenery: an offset of about its own size came with the file.
    below, above = (_GIANT_OFFSET,) * 2 if growth < _GIANT else (0.1, 0)
    reached = low - below * (high - low) <= 0 <= high + above * (high - low)
    location.z = 0 if reached else origin.z if upright else low
    return location, (righting @ rotation).to_euler()


def without_lean(rotation: Euler) -> Euler:
    """The same heading and slope, rolled upright."""
    back = rotation.to_matrix().col[1]
    level = abs(rotation.to_matrix().col[0].z) < STRAIGHT
    return rotation if level else back.to_track_quat("Y", "Z").to_euler()
