"""Props, joints and moving ground. `stage` reads them for a bake, and `keying` keys the result.

A prop's own location and rotation are its start pose, and the bake keys its delta transform. A joint is an
empty whose parent is the body that it holds.
"""

from typing import Any

import bpy

from ..agents import is_agent
from ..ragdolls import armature_of, is_ragdoll
from ..vehicles import root_of

VALUE = "skidpad.joint_value"  # a joint's custom property: its baked angle or distance


def is_prop(obj: Any) -> bool:
    """One that is only linked cannot be keyed, and is ground."""
    return obj.skidpad.prop.format_version > 0 and not obj.library


def is_locked_prop(obj: Any) -> bool:
    return bool(obj.skidpad.bake.locked and obj.skidpad.bake.stamp and is_prop(obj))


def is_joint(obj: Any) -> bool:
    return obj.type == "EMPTY" and obj.skidpad.joint.format_version > 0 and not obj.library


def prop_of(obj: bpy.types.Object | None) -> Any:
    """The prop that `obj` is, or is a part of."""
    while obj is not None and not is_prop(obj):
        obj = obj.parent
    return obj


def grouped_with(obj: bpy.types.Object) -> Any:
    """The object whose collision group counts for this one."""
    armature = armature_of(obj)
    return prop_of(obj) or (armature if armature and is_ragdoll(armature) else root_of(obj) or obj)


def has_props(scene: bpy.types.Scene) -> bool:
    """Or agents or ragdolls: something to bake besides vehicles."""
    return any(is_prop(obj) or is_agent(obj) or is_ragdoll(obj) for obj in scene.objects)


def keyed_in(context: Any) -> list[Any]:
    """The props, joints, agents and ragdolls that a bake would key."""
    return [
        obj
        for obj in context.view_layer.objects
        if obj and (is_prop(obj) or is_joint(obj) or is_agent(obj) or is_ragdoll(obj))
    ]


def are_baked(context: Any) -> bool:
    return any(obj.skidpad.bake.stamp for obj in keyed_in(context))
