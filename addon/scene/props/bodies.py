"""Reads one prop: its start pose, its shape and any keys of the user's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from mathutils import Matrix, Quaternion, Vector

from ... import sim
from ...sim import SkidpadError
from ...sim.bodies.frames import Frame, multiplied
from ..arrays import transformed
from ..bake.timing import Timing
from ..properties import declared
from ..rig_scale import TOLERANCE
from ..vehicles import is_root, root_of
from . import animation, prop_of, shapes
from .movers import frames_to_sample


@dataclass(frozen=True)
class Placed:
    """How a prop's location and rotation put it in the world."""

    space: Matrix  # from that of its location to world metres
    turn: Quaternion  # of that space
    scale: tuple[float, ...]  # metres in a unit of its mesh
    location: Vector
    rotation: Quaternion

    @property
    def start(self) -> Frame:
        return Frame((self.space @ self.location)[:], (self.turn @ self.rotation)[:])


@dataclass(frozen=True)
class Thing:
    obj: Any
    prop: sim.Prop
    placed: Placed
    keyed: Frame | None  # the user's own location and rotation, at each of the motion's times


def why_unfit_parent(obj: Any) -> str:
    """A prop is keyed within its parent's space, so that has to stand still and be free of shear."""
    parent = obj.parent
    if parent is None:
        return ""
    if (
        obj.parent_type != "OBJECT"
        or prop_of(parent)
        or (root_of(parent) and not is_root(parent))
        or animation.may_move(parent)
    ):
        return "which moves"
    linear = np.array((parent.matrix_world @ obj.matrix_parent_inverse).to_3x3())
    products = linear.T @ linear
    return (
        ""
        if np.abs(products - products[2, 2] * np.eye(3)).max() < TOLERANCE * products[2, 2]
        else "which is scaled unevenly"
    )


def placed_of(obj: Any, metres: float) -> Placed:
    space = Matrix.Scale(metres, 4)
    if obj.parent:
        space = space @ obj.parent.matrix_world @ obj.matrix_parent_inverse
    size = space.median_scale * (-1 if space.is_negative else 1)
    turn = (space.to_3x3() * (1 / size)).to_quaternion()
    quaternion = obj.rotation_mode == "QUATERNION"
    rotation = obj.rotation_quaternion.normalized() if quaternion else obj.rotation_euler.to_quaternion()
    # Rounded, so that copies share one shape.
    scale = tuple(float(f"{size * a * b:.5g}") for a, b in zip(obj.scale, obj.delta_scale, strict=True))
    return Placed(space, turn, scale, obj.location.copy(), rotation)


def require_free(obj: Any) -> None:
    if obj.rigid_body:
        raise SkidpadError(f"{obj.name} is also one of Blender's rigid bodies; remove that, or the prop")
    if any(constraint.enabled for constraint in obj.constraints) or animation.is_indirect(
        obj, animation.POSE
    ):
        raise SkidpadError(
            f"{obj.name} is moved by a constraint, a driver or an NLA strip; "
            "remove that, or leave it as animated ground and not a prop"
        )


def read_thing(obj: Any, meshes: shapes.Meshes | None, timing: Timing, metres: float) -> Thing:
    stored = obj.skidpad.prop
    require_free(obj)
    if reason := why_unfit_parent(obj):
        raise SkidpadError(
            f"The prop {obj.name} is parented to {obj.parent.name}, {reason}; use Make Prop on it again"
        )
    if obj.rotation_mode == "AXIS_ANGLE":
        raise SkidpadError(f"{obj.name}: a prop's rotation mode must be Quaternion or Euler")
    placed = placed_of(obj, metres)
    if not meshes or sum(side != 0 for side in placed.scale) < 2:
        raise SkidpadError(f"The prop {obj.name} has no faces or no size; give it a mesh, or use Remove Prop")
    if not np.isfinite(placed.scale).all():
        raise SkidpadError(f"{obj.name} has a scale that is not a finite number")
    (position, orientation), keyed, motion = placed.start, None, None
    if curves := animation.curves_of(obj, animation.POSE):
        frames, times = frames_to_sample(timing)
        keyed = Frame(animation.values_at(obj, "location", frames), animation.rotations_at(obj, frames))
        space = np.array(placed.space, np.float64)
        positions = transformed(keyed.position, space)
        orientations = multiplied(placed.turn[:], keyed.orientation)
        motion = sim.Motion(
            times, positions, orientations, frames < max(curve.range()[1] for curve in curves)
        )
        position, orientation = tuple(positions[0]), tuple(orientations[0])
    fit = shapes.fitted(meshes, placed.scale, sim.PropShape[stored.shape])
    prop = declared.read(
        stored,
        sim.Prop,
        position=position,
        orientation=orientation,
        motion=motion,
        name=obj.name,
        **fit,
    )
    prop.group = stored.group
    return Thing(obj, prop, placed, keyed)
