"""What objects store as props and joints, and scenes about collision groups."""

from typing import Any

import bpy

from ... import sim
from ...sim.bodies.settings import GROUPS
from .declared import declares, listed, nested
from .options import FIXED, HIDDEN, changes_ground


def _group(name: str, description: str) -> Any:
    return bpy.props.IntProperty(name=name, description=description, min=0, max=GROUPS - 1, **FIXED)


@changes_ground
@declares(sim.PropSettings)
class SkidpadProp(bpy.types.PropertyGroup):
    # Both formats are 0 for an object that is no prop or joint.
    format_version: bpy.props.IntProperty(**HIDDEN)
    former_rotation_mode: bpy.props.StringProperty(**HIDDEN)
    group: _group("Collision Group", "Pairs of groups can be set to pass through each other")
    collides_moving: bpy.props.BoolProperty(
        name="Collides as It Moves",
        description="Follow its animation, carrying and pushing things; or else stay as at the start frame",
        default=True,
        **FIXED,
    )


@changes_ground
@declares(sim.MotorSettings, animatable=True)
class SkidpadMotor(bpy.types.PropertyGroup):
    pass


@changes_ground
@declares(sim.JointSettings)
class SkidpadJoint(bpy.types.PropertyGroup):
    format_version: bpy.props.IntProperty(**HIDDEN)
    anchor: nested(
        bpy.types.Object,
        name="Anchor",
        description="The prop, vehicle or animated object that it holds its parent to. Empty is the world",
    )
    motor: nested(SkidpadMotor)


@changes_ground
class SkidpadGroupPair(bpy.types.PropertyGroup):
    first: _group("Group", "One of the two groups that pass through each other")
    second: _group("Group", "The other; with the same number, a group's members pass through each other")


class SkidpadCollisions(bpy.types.PropertyGroup):
    apart: listed(SkidpadGroupPair)


CLASSES = (SkidpadProp, SkidpadMotor, SkidpadJoint, SkidpadGroupPair, SkidpadCollisions)
