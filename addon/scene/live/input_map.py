"""The bindings that drive one vehicle: its own for some controls, and the preferences' for the rest."""

from typing import Any

import bpy

from ..properties.preferences import preferences
from ..vehicles import settings_of
from .bindings import CONTROLS, SLOTS

_DEVICES = (("key", "other_key"), "NONE"), (("pad",), "NONE"), (("wheel",), -1)  # slots, and their nothing


class InputMap:
    """Reads like the preferences."""

    def __init__(self, root: bpy.types.Object) -> None:
        self.use(root)

    def use(self, root: bpy.types.Object) -> None:
        rows = settings_of(root).drive.bindings
        self._bound = {}
        for slots, nothing in _DEVICES:
            # A key that the vehicle gives a job leaves the one that it has in the preferences.
            taken = {getattr(row, slot) for row in rows for slot in slots}
            for name in (f"{control.name}_{slot}" for control in CONTROLS for slot in slots):
                value = getattr(preferences(), name)
                self._bound[name] = nothing if value in taken else value
        self._bound |= {f"{row.control}_{slot}": getattr(row, slot) for row in rows for slot in SLOTS}

    def __getattr__(self, name: str) -> Any:
        return self._bound[name] if name in self._bound else getattr(preferences(), name)
