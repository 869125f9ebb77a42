"""What an armature stores as a ragdoll."""

import math
from typing import Any

import bpy

from .declared import listed, nested
from .options import FIXED, HIDDEN, changes_ground, switch

MODES = [
    ("KINEMATIC", "Kinematic", "Follows its animation, and pushes things", 0),
    ("DYNAMIC", "Dynamic", "Falls limp", 1),
    ("POWERED", "Powered", "Motors hold it to its animation, and bring it back after a blow", 2),
]


def _angle(name: str, description: str, low: float, high: float) -> Any:
    bounds: dict[str, Any] = {"min": low, "max": high, "default": (low + high) / 6}
    return bpy.props.FloatProperty(name=name, description=description, subtype="ANGLE", **bounds, **FIXED)


def _number(name: str, description: str, default: float, low: float, high: float) -> Any:
    return bpy.props.FloatProperty(
        name=name, description=description, default=default, min=low, max=high, **FIXED
    )


@changes_ground
class SkidpadBoneLimits(bpy.types.PropertyGroup):
    normal_cone: _angle("Normal Half-Cone", "Swing to either side", 0, math.radians(150))
    plane_cone: _angle(
        "Plane Half-Cone", "Swing to and fro; one way at a knee or elbow", 0, math.radians(150)
    )
    min_twist: _angle("Min Twist", "Turn about the bone", -math.radians(150), 0)
    max_twist: _angle("Max Twist", "Turn about the bone", 0, math.radians(150))
    use_normal_cone: switch("Set", "Use this limit")
    use_plane_cone: switch("Set", "Use this limit")
    use_min_twist: switch("Set", "Use this limit")
    use_max_twist: switch("Set", "Use this limit")


@changes_ground
class SkidpadRagdoll(bpy.types.PropertyGroup):
    format_version: bpy.props.IntProperty(**HIDDEN)  # 0 for an object that is no ragdoll
    mode: bpy.props.EnumProperty(
        name="Mode", items=MODES, default="DYNAMIC", override={"LIBRARY_OVERRIDABLE"}
    )
    mass: _number("Mass (kg)", "Of the whole body", 75, 0.01, 1e5)
    radius_scale: _number(
        "Bone Radius Scale",
        "Each capsule's radius as a fraction of its bone's length. At 0 they fit the skin",
        0,
        0,
        2,
    )
    strength: _number("Strength", "Scales the motors' torque while it is powered", 1, 0, 100)
    speed: _number("Speed", "Of the tracked animation", 1, 0, 100)
    loop: switch("Loop", "Repeat the tracked animation")
    limp_when_hit: switch("Limp When Hit", "Turn dynamic when a vehicle reaches it", True)
    limits: nested(SkidpadBoneLimits)
    overrides: listed(SkidpadBoneLimits)  # named after their bones
    # While it is baked: the user's action, its slot, and the values that the bake's keys cover.
    source: nested(bpy.types.Action, name="Tracked Animation", description="The action that the bake follows")
    source_slot: bpy.props.StringProperty(**HIDDEN)
    covered: bpy.props.StringProperty(**HIDDEN)


CLASSES = (SkidpadBoneLimits, SkidpadRagdoll)
