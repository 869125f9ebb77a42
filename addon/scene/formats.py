"""The version of what Skidpad stores on objects. What a newer Skidpad saved is refused, and so left alone."""

from typing import Any

from ..sim import SkidpadError

FORMAT_VERSION = 1
_ROLES = ("prop", "joint", "agent", "ragdoll", "track")  # with the vehicle's, the groups that have a version


def require_known(obj: Any) -> None:
    stored = obj.skidpad
    # Reading a group that is not set would add it to the file.
    groups = (stored, *(getattr(stored, role) for role in _ROLES if stored.is_property_set(role)))
    if any(group.format_version > FORMAT_VERSION for group in groups):
        raise SkidpadError(f"{obj.name} was saved by a newer Skidpad; update the add-on")


def require_changeable(obj: Any) -> None:
    if obj.id_type == "OBJECT":
        require_known(obj)
    if obj.library:
        raise SkidpadError(f"{obj.name} is linked from another file; make a library override of it")
