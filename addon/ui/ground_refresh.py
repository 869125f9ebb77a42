"""Keeps the ground's survey fresh while a panel or the overlay shows it.

Drawing must not change Blender's data, and reading the ground may, so drawing only asks a timer to read.
"""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

import bpy

from ..sim import SkidpadError

if TYPE_CHECKING:
    from ..scene.ground.result import Survey

_DELAY = 0.1  # s
_TOOLS = ("TRANSFORM_OT", "PAINT_OT", "MESH_OT", "SKIDPAD_OT")


def shown_survey(context: Any) -> "Survey | None":
    """The survey to draw now. If it is out of date, a redraw with a fresh one follows."""
    from ..scene.ground.survey import reader

    found = reader.last_seen(context)
    wanted = reader.outdated(context) or (found is None and not reader.problem)
    if wanted and not bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.register(_refresh, first_interval=_DELAY)
    return found


def _refresh() -> float | None:
    from ..scene.ground.survey import reader

    context: Any = bpy.context
    windows = context.window_manager.windows
    # A read may step out of Sculpt Mode or add a passing scene, which a running tool or render would notice.
    if context.mode == "SCULPT" or bpy.app.is_job_running("RENDER") or any(map(_in_use, windows)):
        return 3 * _DELAY
    with suppress(SkidpadError):  # the panel shows `reader.problem`
        reader.read(context)
    redraw(context)
    return None


def _in_use(window: Any) -> bool:
    return window.screen.is_animation_playing or any(
        operator.bl_idname.startswith(_TOOLS) for operator in window.modal_operators
    )


def redraw(context: Any) -> None:
    for window in context.window_manager.windows:
        for area in window.screen.areas if window.scene == context.scene else ():
            if area.type in {"VIEW_3D", "PROPERTIES"}:
                area.tag_redraw()


def unregister() -> None:
    if bpy.app.timers.is_registered(_refresh):
        bpy.app.timers.unregister(_refresh)
