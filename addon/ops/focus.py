"""Which vehicle the panels of a shot are about."""

from typing import Any

from .ai import driver_in_focus


def vehicle_in_focus(context: Any) -> Any:
    """That of the active object, which may also be its camera, its path, or a place of its directions."""
    obj = context.object
    target = obj.data.skidpad.target if obj and obj.type == "CAMERA" else None
    return target if target and target.users_collection else driver_in_focus(context)
