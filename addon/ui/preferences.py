"""The add-on's preferences."""

from typing import Any

import bpy

from ..scene.live.bindings import CONTROLS, SLOTS
from ..scene.properties.preferences import ADD_ON, Bindings

_PAD_FIELDS = ("stick_dead_zone", "pedal_dead_zone")
_WHEEL_FIELDS = (
    "wheel_dead_zone",
    "wheel_lock",
    "steer_axis",
    "throttle_axis",
    "brake_axis",
    "pedals_rest_high",
    "any_joystick",
)


class SkidpadPreferences(bpy.types.AddonPreferences, Bindings):
    bl_idname = ADD_ON

    def draw(self, _context: Any) -> None:
        table = self.layout.column(align=True)
        row = table.split(align=True)
        for title in ("Driving", "Key", "Other Key", "Gamepad", "Wheel Button"):
            row.label(text=title)
        for control in CONTROLS:
            row = table.split(align=True)
            row.label(text=control.label)
            for slot in SLOTS:
                row.prop(self, f"{control.name}_{slot}", text="", event=slot.endswith("key"))
        row = self.layout.row()
        row.prop(self, "key_steer_ease")
        row.prop(self, "key_steer_return")
        self.layout.prop(self, "use_gamepad")
        column = self.layout.column()
        column.active, column.use_property_split = self.use_gamepad, True
        for names in (_PAD_FIELDS, _WHEEL_FIELDS):
            for name in names:
                column.prop(self, name)
            column.separator()


CLASSES = (SkidpadPreferences,)
