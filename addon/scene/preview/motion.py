"""A vehicle's baked drive, read back from its keys. It holds no Blender data."""

from typing import Any

import numpy as np
from mathutils import Matrix

from ...sim.bodies.frames import multiplied, rotated
from ...sim.polylines import unit
from .. import compat, keyframes
from ..arrays import transformed
from ..bake.latest import latest_bake
from ..vehicles import settings_of

_DRIVE = ("path_distance", "look_ahead", "speed", "waypoint")


class Motion:
    """Poses come from the keys, so they match what plays. So does telemetry, or else from the last bake."""

    def __init__(self, root: Any, scene: Any, with_forces: bool) -> None:
        stored, metres = settings_of(root), scene.unit_settings.scale_length
        chassis = stored.chassis
        curves = _curves_of(chassis)
        poses = [curve for (path, _), curve in curves.items() if path in ("location", "rotation_quaternion")]
        longest = max(poses, key=lambda curve: len(curve.keyframe_points), default=None)
        start, end = scene.skidpad.bake.start_frame, settings_of(chassis).bake.last_frame
        keyed = keyframes.read_points(longest.keyframe_points, "co")[:, 0] if longest else np.zeros(0)
        self.frames = np.union1d(keyed[(keyed > start) & (keyed < end)], (start, end))

        space = np.array((chassis.parent or root).matrix_world @ chassis.matrix_parent_inverse, np.float64)
        space[:3] *= metres
        self.position = transformed(self._vector(curves, "location", chassis.location), space)
        local = self._vector(curves, "rotation_quaternion", chassis.rotation_quaternion)
        self.orientation = multiplied(Matrix(space.tolist()).to_quaternion()[:], local)
        self.orientation = unit(self.orientation)

        size, wheels = np.linalg.norm(space[:3, 2]), [w for w in stored.wheels if w.hub]
        self.radii = np.array([wheel.radius for wheel in wheels]) * size
        self.length = float(stored.body.box_size[1] * size)
        self.weight = float(stored.body.mass * size**3 * 9.81)
        self._hubs = np.array([wheel.hub.location[:] for wheel in wheels]).reshape(-1, 3) * size
        self._travel = np.zeros((len(self.frames), len(wheels)))
        for number, wheel in enumerate(wheels):
            self._travel[:, number] = self._keyed(_curves_of(wheel.hub), "delta_location", 2, 0) * size

        self.drive: dict[str, Any] = {}
        self.wheels: dict[str, Any] = {}
        vectors = ("normal",) * with_forces
        numbers = ("contact", "slip") + ("load",) * with_forces
        if ('["speed"]', 0) in curves and wheels:
            self.drive = {name: self._keyed(curves, f'["{name}"]', 0, 0) for name in _DRIVE}
            for name in (*numbers, *vectors):
                still = (0, 0, 0) if name in vectors else (0,)
                columns = [self._vector(curves, f'["wheel_{n}_{name}"]', still) for n in range(len(wheels))]
                self.wheels[name] = np.stack(columns, axis=1) if name in vectors else np.hstack(columns)
        elif found := latest_bake(root):
            recording, rows = found[0].recording, self.rows_of(found[0].frames)
            own = recording.wheels[:, recording.wheels_of(found[1])]
            self.drive = {name: recording.drive[name][rows, found[1]] for name in _DRIVE}
            if own.shape[1] == len(wheels):
                self.wheels = {name: own[name][rows] for name in (*numbers, *vectors)}
        if with_forces and self.wheels:
            self.wheels["force"] = self._forces(root, self.wheels["normal"].shape)

    def _forces(self, root: Any, shape: tuple[int, ...]) -> np.ndarray:
        """They are not keyed, which would add a sixth to a bake's curves, so only the last bake has them."""
        if found := latest_bake(root):
            own = found[0].recording.forces[:, found[0].recording.wheels_of(found[1])]
            if own.shape[1:] == shape[1:]:
                return own[self.rows_of(found[0].frames)]
        return np.zeros(shape)

    def rows_of(self, frames: np.ndarray) -> np.ndarray:
        """For each sample, its row in a recording of these frames."""
        return np.searchsorted(frames, self.frames - 1e-3).clip(max=len(frames) - 1)

    def hubs(self, rows: Any) -> np.ndarray:
        """(rows, wheels, 3) in the world."""
        local = self._hubs + self._travel[rows][..., None] * (0, 0, 1)
        return self.placed(local, rows)

    def placed(self, local: np.ndarray, rows: Any) -> np.ndarray:
        """Points (rows, n, 3) or (n, 3) of the vehicle's space, in the world at each of these samples."""
        return self.position[rows][:, None] + rotated(self.orientation[rows][:, None], local)

    def hubs_in_vehicle(self, row: int) -> list[tuple[float, float, float]]:
        travels = self._travel[row].tolist()
        return [(x, y, z + up) for (x, y, z), up in zip(self._hubs.tolist(), travels, strict=True)]

    def _keyed(self, curves: dict[Any, Any], path: str, index: int, still: float) -> np.ndarray:
        curve = curves.get((path, index))
        if curve is None:
            return np.full(len(self.frames), still, np.float64)
        frames, values = keyframes.read_points(curve.keyframe_points, "co").T
        if curve.keyframe_points[0].interpolation == "CONSTANT":
            return values[(np.searchsorted(frames, self.frames, "right") - 1).clip(0)]
        return np.interp(self.frames, frames, values)

    def _vector(self, curves: dict[Any, Any], path: str, still: Any) -> np.ndarray:
        return np.stack([self._keyed(curves, path, index, value) for index, value in enumerate(still)], 1)


def _curves_of(part: Any) -> dict[tuple[str, int], Any]:
    return {(c.data_path, c.array_index): c for c in compat.fcurves(part) if c.keyframe_points}
