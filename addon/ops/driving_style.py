"""The Calm, Brisk and Race buttons."""

from typing import Any

import bpy

from .. import api
from ..scene.ai.styles import STYLES
from .ai import DriverEdit


class SKIDPAD_OT_set_driving_style(DriverEdit, bpy.types.Operator):
    """Set the pace, both speed caps and the racing line together"""

    bl_idname = "skidpad.set_driving_style"
    bl_label = "Driving Style"
    bl_options: set[Any] = {"UNDO"}

    style: bpy.props.EnumProperty(name="Style", items=[(name, name.title(), "") for name in STYLES])

    @classmethod
    def description(cls, _context: bpy.types.Context, properties: Any) -> str:
        values = STYLES[properties.style]._asdict().items()
        return "Set " + ", ".join(f"{name.replace('_', ' ').title()} to {value:g}" for name, value in values)

    def edit(self, context: Any, root: Any) -> None:
        api.set_driving_style(root, self.style)


CLASSES = (SKIDPAD_OT_set_driving_style,)
