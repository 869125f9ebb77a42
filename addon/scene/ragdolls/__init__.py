"""Ragdolls: `skeleton` fits capsules, `dolls` reads, `bodies` builds, and `keying` keys the result."""

from typing import Any

MODE = "skidpad.ragdoll.mode"
LIMITS = ("normal_cone", "plane_cone", "min_twist", "max_twist")


def is_ragdoll(obj: Any) -> bool:
    return obj.type == "ARMATURE" and obj.skidpad.ragdoll.format_version > 0 and not obj.library


def armature_of(obj: Any) -> Any:
    """The armature that the object is, is deformed by, or hangs from."""
    while obj is not None and obj.type != "ARMATURE":
        obj = obj.find_armature() or obj.parent
    return obj


def armature_in(obj: Any) -> Any:
    """`armature_of`, or else one below the object, such as the empty at the top of an import."""
    if (armature := armature_of(obj)) or obj is None:
        return armature
    return next((child for child in obj.children_recursive if child.type == "ARMATURE"), None)
