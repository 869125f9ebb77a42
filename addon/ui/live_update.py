"""The handlers and the timer of Live Update.

Handlers only take note of edits, and the timer does the work. With Live Update off, only a panel starts it.
"""

import time
from typing import Any

import bpy

from ..scene.bake import edits, latest, undoing
from ..scene.bake.live import IDLE_SECONDS, Monitor, Status
from ..scene.handlers import Listeners

monitor = Monitor()


def shown_status(context: Any) -> Status:
    """The status to draw now. If it is out of date, a redraw with a fresh one follows."""
    monitor.scene = context.scene.session_uid
    if not bpy.app.timers.is_registered(_tick):
        bpy.app.timers.register(_tick, first_interval=max(IDLE_SECONDS / 4, _rest_left()))
    return monitor.status


def _tick() -> float | None:
    context: Any = bpy.context
    windows = context.window_manager.windows
    showing = [window for window in windows if window.scene.session_uid == monitor.scene]
    window = (showing or windows)[0]
    before = repr(monitor.status)
    monitor.stepping = True
    try:
        with context.temp_override(window=window):
            wait = monitor.step(context)
    finally:
        monitor.stepping = False
    if repr(monitor.status) != before:
        for area in (area for window in windows for area in window.screen.areas):
            area.tag_redraw()
    return wait


def _rest_left() -> float:
    return max(monitor.rested_at - time.perf_counter(), 0)


def _stop() -> None:
    if bpy.app.timers.is_registered(_tick):
        bpy.app.timers.unregister(_tick)


def _wake(scene: Any) -> None:
    # Without a window no timer runs, and scripts call `bake` themselves.
    if scene.skidpad.bake.live_update and not bpy.app.background:
        _stop()
        bpy.app.timers.register(_tick, first_interval=_rest_left())


@bpy.app.handlers.persistent
def _note_updates(scene: bpy.types.Scene, depsgraph: bpy.types.Depsgraph) -> None:
    if monitor.busy or depsgraph.mode != "VIEWPORT":
        return
    if monitor.edited or any(map(edits.is_edit, depsgraph.updates)):
        monitor.edited, monitor.scene = True, scene.session_uid
        if not monitor.stepping:
            _wake(scene)


@bpy.app.handlers.persistent
def _before_undo(*_: Any) -> None:
    """The run's references to Blender's data are about to dangle."""
    _stop()
    monitor.run, monitor.status.progress, monitor.edited = None, None, True
    undoing.before_undo()


@bpy.app.handlers.persistent
def _resume(*_: Any) -> None:
    undoing.after_undo()
    monitor.edited = True
    _wake(bpy.context.scene)


@bpy.app.handlers.persistent
def _reset(*_: Any) -> None:
    _stop()
    vars(monitor).update(vars(Monitor()))
    latest.forget()
    undoing.forget()


@bpy.app.handlers.persistent
def _note_opened(*_: Any) -> None:
    monitor.just_opened = bpy.context.scene.skidpad.bake.live_update
    _resume()


_listeners = Listeners(
    depsgraph_update_post=_note_updates,
    load_pre=_reset,
    load_post=_note_opened,
    undo_pre=_before_undo,
    redo_pre=_before_undo,
    undo_post=_resume,
    redo_post=_resume,
)


def register() -> None:
    _listeners.start()


def unregister() -> None:
    _listeners.stop()
    _reset()
