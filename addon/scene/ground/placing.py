"""Stands a vehicle on the ground.

It works on the survey's arrays and not on `sim.Ground`, because it needs every level above and below a
spot with the way each one faces, and must not wait for the simulator to compile.
"""

import itertools
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ...sim import SkidpadError, Vehicle
from ..arrays import transformed
from ..placement import tree_of, tree_of_box
from ..vehicles import read_vehicle
from .result import Survey

WIDEST_PROP = 3.0  # m
SETTLES_FROM = 0.25  # radii: a tyre no deeper in the ground than this is left to the springs
SIDE_STEPS = 8  # each way, of half the body's width and at least 0.5 m

Pose = tuple[np.ndarray, np.ndarray]  # a position in metres, and a rotation matrix


class _Column:
    """The ground's triangles within a square around a spot, at every height."""

    def __init__(self, survey: Survey, centre: np.ndarray, reach: float) -> None:
        found, pieces = [np.empty((0, 3, 3))], [np.empty(0, int)]
        self.spans = [np.zeros(2)]  # each piece's width and length
        for patch in survey.patches:
            low, high = patch.shape.bounds
            planar = patch.matrices[:, :2]
            middle = planar[:, :, :3] @ (low + high) / 2 + planar[:, :, 3]
            near = np.abs(middle - centre) <= np.abs(planar[:, :, :3]) @ (high - low) / 2 + reach
            for matrix in patch.matrices[near.all(axis=1)]:
                vertices, triangles = patch.shape.vertices, patch.shape.triangles
                x, y = matrix[:2, :3] @ vertices.T + (matrix[:2, 3] - centre)[:, None]
                sides = np.packbits([x < -reach, x > reach, y < -reach, y > reach], axis=0)[0][triangles]
                inside = triangles[(sides[:, 0] & sides[:, 1] & sides[:, 2]) == 0]
                if np.linalg.det(matrix[:3, :3]) < 0:
                    inside = inside[:, ::-1]
                found.append(transformed(vertices[inside], matrix))
                pieces.append(np.full(len(inside), len(pieces)))
                self.spans.append(np.sort(np.linalg.norm(matrix[:2, :3], axis=0) * (high - low))[1:])
        self._corners, self._pieces = np.concatenate(found), np.concatenate(pieces)
        a, b, c = self._corners[:, :, :2].transpose(1, 2, 0).copy()
        self._low, self._high = np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)

    def _over(self, low: np.ndarray, high: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The corners and pieces of the triangles that may reach into a rectangle in plan."""
        near = ((self._low <= high[:2, None]) & (self._high >= low[:2, None])).all(axis=0)
        return self._corners[near], self._pieces[near]

    def cutting(self, box: np.ndarray) -> set[int]:
        """The pieces that cut a box, given as its eight corners."""
        middle = box.mean(axis=0)  # the tree holds 32-bit coordinates
        corners, pieces = self._over(box.min(axis=0), box.max(axis=0))
        tall = corners[:, :, 2].max(axis=1) >= box[:, 2].min()
        cuts, pieces = tree_of(corners[tall] - middle).overlap(tree_of_box(box - middle)), pieces[tall]
        return {pieces[triangle] for triangle, _ in cuts}

    def _levels(self, spot: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Of each face over or under the spot: its height, whether it faces up, and its piece."""
        corners, pieces = self._over(spot - 1e-6, spot + 1e-6)
        x, y = (corners[:, :, :2] - spot[:2]).transpose(2, 0, 1)
        shares = x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]
        areas = shares.sum(axis=1)  # positive for a triangle that faces up
        hit = (np.abs(areas) > 1e-12) & (shares * areas[:, None] >= -1e-9 * areas[:, None] ** 2).all(axis=1)
        heights = (shares[hit] * corners[hit, :, 2]).sum(axis=1) / areas[hit]
        return heights, areas[hit] > 0, pieces[hit]

    def around(self, spot: np.ndarray) -> set[int]:
        """The pieces that enclose a spot: the next face of theirs above it faces up."""
        heights, up, pieces = self._levels(spot)
        downwards = [face for face in np.argsort(-heights) if heights[face] > spot[2]]
        return {piece for piece, is_top in {pieces[face]: up[face] for face in downwards}.items() if is_top}

    def covers(self, foot: np.ndarray, radius: float) -> bool:
        """Whether the ground cuts through a wheel that stands here, or the wheel is underground."""
        heights, up, _ = self._levels(foot)
        rises = heights - foot[2]
        over, under = rises > SETTLES_FROM * radius, rises <= SETTLES_FROM * radius
        if not over.any():
            return False
        if rises[over].min() < 2 * radius:
            return True
        supported = under.any() and up[under][rises[under].argmax()]
        return not supported and bool(up[over][rises[over].argmin()])

    def floor(self, spot: np.ndarray, headroom: float) -> float:
        """The height nearest to the spot's at which there is room to stand, or NaN."""
        heights, up, pieces = self._levels(spot)
        above = heights - heights[:, None]
        free = ~((above > 1e-4) & (above < headroom)).any(axis=1)
        for underside in np.flatnonzero(~up):
            tops = heights[up & (pieces == pieces[underside]) & (above[underside] > 1e-4)]
            if len(tops):  # from there to its top is solid
                free &= (above[underside] < -headroom) | (heights > tops.min() - 1e-4)
        return min(heights[free], key=lambda height: abs(height - spot[2]), default=np.nan)


def is_sunk(root: Any, scene: Any, survey: Survey) -> bool:
    """Whether every wheel is in or under ground that goes on ahead. Standing in a prop does not count."""
    vehicle = read_vehicle(root, scene)
    feet = _feet(vehicle)
    column = _Column(survey, np.array(vehicle.position[:2]), _reach(feet))
    rotation = np.array(Quaternion(vehicle.orientation).to_matrix())
    spots = vehicle.position + feet @ rotation.T
    if not all(column.covers(spot, wheel.radius) for spot, wheel in zip(spots, vehicle.wheels, strict=True)):
        return False
    ahead = vehicle.position - rotation[:, 1] * max(vehicle.body.box_size[1], WIDEST_PROP)
    return bool(np.isfinite(_Column(survey, ahead[:2], 0.01).floor(ahead, 0)))


def place(root: Any, scene: Any, survey: Survey, align: bool, step_aside: bool = True) -> None:
    """Straight down or up, or else at the nearest spot to either side where nothing cuts through the body."""
    vehicle = read_vehicle(root, scene)
    _, turn, scale = root.matrix_world.decompose()
    start, rotation = np.array(vehicle.position), np.array(turn.to_matrix(), np.float64)
    width, length, _ = size = np.array(vehicle.body.box_size)
    # The upper half of the body: the lower one may brush a bump.
    body = vehicle.body.box_centre + size * list(itertools.product((-0.5, 0.5), (-0.5, 0.5), (0, 0.5)))
    reach = _reach(np.r_[_feet(vehicle), body])

    def spot(step: int) -> tuple[Pose | None, bool]:
        """The pose on the ground this far to the side, if there is ground, and whether the body is clear."""
        position = start + _aside(step, width, rotation)
        column = _Column(survey, position[:2], reach + width)
        box = body * (1.3 if step else 1, 1, 1)  # having moved, it needs room to drive past
        whole = box.copy()
        whole[::2, 2] = max(wheel.hub[2] for wheel in vehicle.wheels)  # from the hubs up
        whole = position + whole @ rotation.T
        met = column.cutting(whole) or column.around(whole.mean(axis=0))
        if len(met) == 1 and (column.spans[min(met)] < (width, max(length, WIDEST_PROP))).any():
            return None, False  # too small to drive on, as a wall or Blender's cube is
        if (pose := _stand(vehicle, column, position, rotation, align)) is None:
            return None, not met
        return pose, not column.cutting(pose[0] + box @ pose[1].T)

    chosen, clear = spot(0)
    if step_aside and not clear:
        afloat = None
        for step in (side * count for count in range(1, SIDE_STEPS + 1) for side in (1, -1)):
            pose, clear = spot(step)
            if clear and pose:
                chosen = pose
                break
            if clear:  # with no ground at all, the bake lays a plane under its wheels
                afloat = afloat or (start + _aside(step, width, rotation), rotation)
        chosen = chosen or afloat
    if chosen is None:
        raise SkidpadError(f"{root.name} has no ground under or above its wheels; move it over the ground")
    location = chosen[0] / scene.unit_settings.scale_length
    root.matrix_world = Matrix.LocRotScale(location.tolist(), Matrix(chosen[1].tolist()), scale)


def _aside(steps: int, width: float, rotation: np.ndarray) -> np.ndarray:
    return rotation[:, 0] * (1, 1, 0) * steps * max(width, 1) / 2


def _reach(points: np.ndarray) -> float:
    """How far from the origin these can lie at any rotation."""
    return 1.01 * np.linalg.norm(points, axis=1).max() + 0.01


def _feet(vehicle: Vehicle) -> np.ndarray:
    return np.array([np.subtract(wheel.hub, (0, 0, wheel.radius)) for wheel in vehicle.wheels])


def _stand(
    vehicle: Vehicle, column: _Column, start: np.ndarray, rotation: np.ndarray, align: bool
) -> Pose | None:
    """The pose on the level nearest to `start`, or None where the wheels have no ground."""
    feet, position = _feet(vehicle), start.copy()
    headroom = max(vehicle.body.box_size[2], *(2 * wheel.radius for wheel in vehicle.wheels))
    back = Vector(rotation[:, 1].tolist())
    if back.xy.length < 1e-3:  # standing on its nose or its tail
        back = Vector(rotation[:, 2].tolist()) * -back.z
    if align:
        rotation = _upright(back, np.zeros(2))
    if np.isfinite(level := column.floor(position, headroom)):
        position[2] = level
    # Tilting moves the wheels to other spots, so it takes a few rounds. The last ones only set the height.
    for tilting in (align,) * 5 + (False,):
        spots = position + feet @ rotation.T
        heights = np.array([column.floor(spot, headroom) for spot in spots])
        if np.isnan(heights).all():
            return None
        spots, heights = spots[np.isfinite(heights)], heights[np.isfinite(heights)]
        if tilting:
            # With wheels in one line, the smallest solution leaves a bike upright.
            across = spots[:, :2] - spots[:, :2].mean(axis=0)
            rotation = _upright(back, np.linalg.lstsq(across, heights - heights.mean(), rcond=0.05)[0])
            position[2] += heights.mean() - (position + feet @ rotation.T)[:, 2].mean()
        else:
            position[2] += (heights - spots[:, 2]).max()  # no tyre starts in the ground
    return position, rotation


def _upright(back: Vector, slope: np.ndarray) -> np.ndarray:
    """The rotation that lies on a slope (rise per metre along X and Y) and keeps the heading in plan."""
    y = np.array([back.x, back.y, back.x * slope[0] + back.y * slope[1]])
    z = np.array([-slope[0], -slope[1], 1.0])
    y, z = y / np.linalg.norm(y), z / np.linalg.norm(z)
    return np.column_stack([np.cross(y, z), y, z])
