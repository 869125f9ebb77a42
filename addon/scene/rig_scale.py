"""What the scale of a root means for its vehicle.

The height scale resizes the whole vehicle. What is left of an uneven scale stretches its width and length,
and the wheels stay round.
"""

import dataclasses
from typing import Any, NamedTuple

import bpy
import numpy as np
from mathutils import Matrix, Quaternion, Vector

from .. import sim
from ..sim import SkidpadError, fields
from ..sim.drivetrain.settings import ENGINE_INERTIA, ENGINE_TORQUE

TOLERANCE = 1e-5  # of a ratio of scales, above the noise of 32-bit matrices
_FOLLOW_MASS = {
    fields.KILOGRAMS,
    fields.INERTIA,
    fields.NEWTONS,
    fields.TORQUE,
    fields.STIFFNESS,
    fields.DAMPING,
    ENGINE_TORQUE,
    ENGINE_INERTIA,
}


class Placement(NamedTuple):
    """A root's world matrix as translation @ rotation @ size @ unevenness."""

    location: Vector
    rotation: Quaternion
    size: float
    unevenness: Matrix  # 3x3, triangular; the identity for an even scale

    @property
    def matrix(self) -> Matrix:
        """From vehicle space to the world, without the unevenness."""
        return Matrix.LocRotScale(self.location, self.rotation, (self.size,) * 3)


def placement_of(root: bpy.types.Object) -> Placement:
    world = np.array(root.matrix_world, dtype=np.float64)
    if not np.isfinite(world).all():
        raise SkidpadError(f"{root.name} has a location, rotation or scale that is not a finite number")
    if min(root.scale) <= 0 or np.linalg.det(world[:3, :3]) <= 0:
        raise SkidpadError(
            f"{root.name} has a zero or negative scale, of its own or from a parent; make it positive"
        )
    rotation, scaling = np.linalg.qr(world[:3, :3])
    signs = np.sign(scaling.diagonal())
    rotation, scaling = rotation * signs, scaling * signs[:, None]
    size = float(scaling[2, 2])
    return Placement(
        Vector(world[:3, 3]), Matrix(rotation).to_quaternion(), size, Matrix((scaling / size).tolist())
    )


def stretched(vehicle: "sim.Vehicle", stretch: Vector) -> "sim.Vehicle":
    """The vehicle made wider and longer at the same density, riding and driving as before."""
    wider, longer = stretch.x, stretch.y

    def heavier(settings: Any) -> Any:
        names = [spec.name for spec in fields.specs(settings.__class__) if spec.unit in _FOLLOW_MASS]
        values = {name: getattr(settings, name) * wider * longer for name in names}
        for rows in fields.row_specs(settings.__class__):
            values[rows.name] = [heavier(row) for row in getattr(settings, rows.name)]
        return dataclasses.replace(settings, **values)

    def moved(point: fields.Vec3) -> fields.Vec3:
        return point[0] * wider, point[1] * longer, point[2]

    body = heavier(vehicle.body)
    before, after = np.square(body.box_size), np.square(moved(body.box_size))
    body.gyration = tuple((body.gyration * np.sqrt((after.sum() - after) / (before.sum() - before))).tolist())
    body.centre_of_mass, body.box_centre = moved(body.centre_of_mass), moved(body.box_centre)
    body.box_size = moved(body.box_size)
    body.drag_area *= wider
    wheels = [heavier(wheel) for wheel in vehicle.wheels]
    for wheel in wheels:
        wheel.hub, wheel.width = moved(wheel.hub), wheel.width * wider
    controller = heavier(vehicle.controller)
    controller.tow_point, controller.coupling = moved(controller.tow_point), moved(controller.coupling)
    axles = [heavier(axle) for axle in vehicle.axles]
    return dataclasses.replace(vehicle, wheels=wheels, axles=axles, body=body, controller=controller)
