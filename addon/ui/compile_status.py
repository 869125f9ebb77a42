"""Starts the simulator's one-time compile when the add-on is enabled, and keeps its status on screen."""

import bpy

from .. import sim

POLL_SECONDS = 0.5
_ADDON = __package__.rpartition(".")[0]
_shown = ""


def status() -> str:
    """What the compiler last said. Panels draw often, so they do not ask it themselves."""
    return _shown


def _start() -> None:
    sim.compiler.start()
    bpy.app.timers.register(_refresh, persistent=True)


def _refresh() -> float | None:
    global _shown
    if not sim.compiler.has_failed():
        sim.compiler.start()  # any further part
    before, _shown = _shown, sim.compiler.status()
    if _shown != before:
        for window in bpy.context.window_manager.windows:
            for area in window.screen.areas:
                area.tag_redraw()
    return POLL_SECONDS if _shown else None


def register() -> None:
    if _ADDON.startswith("bl_ext."):
        sim.compiler.use_cache(bpy.utils.extension_path_user(_ADDON, path="compiled", create=True))
    if not bpy.app.background:
        bpy.app.timers.register(_start, first_interval=POLL_SECONDS, persistent=True)


def unregister() -> None:
    for timer in (_start, _refresh):
        if bpy.app.timers.is_registered(timer):
            bpy.app.timers.unregister(timer)
