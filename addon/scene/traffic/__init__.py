"""Traffic, races and chases in a scene."""

from typing import Any

import bpy

from ..vehicles import settings_of


def manners_of(root: bpy.types.Object) -> Any:
    return settings_of(root).manners


def traffic_of(path: bpy.types.Object) -> Any:
    return settings_of(path).traffic


def minds_others(root: bpy.types.Object) -> bool:
    """By a manner of its own, and not only by joining those that do."""
    chosen = manners_of(root).manner not in ("ALONE", "AUTOMATIC")
    return chosen and settings_of(root).controller.control_source == "AI"
