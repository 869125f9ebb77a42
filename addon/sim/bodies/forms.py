"""What each shape of prop is to the solver: points, roundness, inertia, and triangles for tyres."""

import functools
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..fields import Vec3
from ..ground.world import TriangleMesh
from ..numerics import box_corners
from ..records import Floats
from .frames import Frame, quaternion_from
from .hulls import Faces, directions, hull_of, mass_of
from .settings import PropShape

_CORNERS = 2 * box_corners()
_ENDS = np.array([(0.0, 0.0, -1.0), (0.0, 0.0, 1.0)])


@dataclass(eq=False)
class Skin:
    points: Floats
    faces: Faces

    @functools.cached_property
    def mesh(self) -> TriangleMesh:
        """Indexing it needs the compiled simulator, which weighing or drawing a prop does not."""
        return TriangleMesh(self.points, self.faces)


@dataclass(eq=False)
class Form:
    frame: Frame  # the body's, in the prop's space: at the centre of mass, along the axes of inertia
    points: Floats  # in the body's space
    inertia: Floats  # for a mass of 1
    volume: float
    skin: Skin
    matrix: Floats  # from the skin's space to the body's
    rounding: float = 0.0
    disc: float = 0.0


@functools.lru_cache(maxsize=4096)
def primitive(shape: PropShape, size: Vec3, centre: Vec3, axis: int) -> Form:
    """The shape that fills a box. A capsule or cylinder lies along `axis`."""
    axes = np.roll(np.eye(3), 2 - axis, axis=0)
    frame, half = Frame(centre, quaternion_from(axes)), axes @ size / 2
    if shape == PropShape.BOX:
        inertia = ((half**2).sum() - half**2) / 3
        return Form(frame, _CORNERS * half, inertia, 8 * half.prod(), _unit_skin(shape), np.diag([*half, 1]))
    radius = half.max() if shape == PropShape.SPHERE else half[:2].max()
    length = half[2] if shape == PropShape.CYLINDER else max(half[2] - radius, 0)  # half of the straight part
    tube, ball = 2 * np.pi * radius**2 * length, 4 / 3 * np.pi * radius**3
    across, along = radius**2 / 4 + length**2 / 3, radius**2 / 2
    if shape == PropShape.CYLINDER:
        skin, matrix = _unit_skin(shape), np.diag([radius, radius, length, 1])
        return Form(frame, _ENDS * length, np.array([across, across, along]), tube, skin, matrix, disc=radius)
    across = tube * across + ball * (0.4 * radius**2 + length**2 + 0.75 * length * radius)
    inertia = np.array([across, across, tube * along + ball * 0.4 * radius**2]) / (tube + ball)
    stretch = round(2 * length / radius) / 2  # so that capsules share a few meshes
    matrix = np.diag([radius, radius, (length + radius) / (stretch + 1), 1])
    points = _ENDS * length if length else np.zeros((1, 3))
    return Form(frame, points, inertia, tube + ball, _unit_skin(PropShape.CAPSULE, stretch), matrix, radius)


@functools.lru_cache(maxsize=4096)
def _hull(cloud: bytes) -> Form:
    points, faces = hull_of(np.frombuffer(cloud).reshape(-1, 3))
    volume, centre, tensor = mass_of(points, faces)
    inertia, axes = np.diag(tensor), np.eye(3)
    # The prop's own axes give a tighter box, so they stay if they are nearly those of its inertia.
    if np.abs(tensor - np.diag(inertia)).max() > 0.01 * inertia.min():
        inertia, columns = np.linalg.eigh(tensor)
        axes = columns.T * np.sign(np.linalg.det(columns))
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = axes, -axes @ centre
    frame = Frame(centre, quaternion_from(axes))
    return Form(frame, (points - centre) @ axes.T, inertia, volume, Skin(points, faces), matrix)


def hull(points: NDArray[np.floating]) -> Form:
    """Kept by content, since a scene holds hundreds of the same cone and is baked again and again."""
    cloud = np.ascontiguousarray(points, np.float64)
    return _hull(cloud.tobytes()) if len(cloud) < 2000 else _hull(hull_of(cloud)[0].tobytes())


@functools.lru_cache(maxsize=64)
def _unit_skin(shape: PropShape, stretch: float = 0.0) -> Skin:
    if shape == PropShape.BOX:
        points = _CORNERS
    elif shape == PropShape.CYLINDER:
        angles = np.arange(32) * np.pi / 16
        points = np.array([(np.cos(angle), np.sin(angle), z) for angle in angles for z in (-1, 1)])
    else:
        points = directions(64)
        points[:, 2] += np.sign(points[:, 2]) * stretch
    return Skin(*hull_of(points))
