"""Ragdolls: `skeleton` fits capsules to bones, `dolls` makes their bodies, and `actions` keys the result."""

from typing import Any

FORMAT_VERSION = 1
MODE = "skidpad.ragdoll.mode"
LIMITS = ("normal_cone", "plane_cone", "min_twist", "max_twist")


def is_ragdoll(obj: Any) -> bool:
    return obj.type == "ARMATURE" and obj.skidpad.ragdoll.format_version > 0 and not obj.library


def armature_of(obj: Any) -> Any:
    """The armature that the object is, is deformed by, or hangs from."""
    while obj is not None and obj.type != "ARMATURE":
        obj = obj.find_armature() or obj.parent
    return obj
