"""Puts the telemetry overlay and the on-screen controls into the viewport."""

import math
from typing import Any

import bpy

from ..ops.drive import sessions
from ..scene.vehicles import root_of, stored_vehicle
from . import hud
from .sheets import Sheet, free_textures

READINGS_PER_SECOND = 20
_kept: dict[str, tuple[Any, Any]] = {}  # what seldom changes, each with what it was made for


def _cached(name: str, key: Any, make: Any) -> Any:
    if name not in _kept or _kept[name][0] != key:
        _kept[name] = key, make()
    return _kept[name][1]


def _frame(context: Any) -> Any:
    from ..scene.live.on_screen import Frame

    region = context.region
    left, right, top = 0, region.width, region.height
    for other in context.area.regions:
        if other.type == "WINDOW" or min(other.width, other.height) <= 1:
            continue
        if other.alignment == "LEFT":
            left = max(left, other.x + other.width - region.x)
        elif other.alignment == "RIGHT":
            right = min(right, other.x - region.x)
        elif other.alignment == "TOP":
            top = min(top, other.y - region.y)
    return Frame(left, right, top, context.preferences.system.ui_scale)


def _live_telemetry(context: Any, player: Any) -> Sheet:
    drive, frame = player.drive, _frame(context)
    player.on_screen.fit(frame)
    name = drive.simulation.vehicles[drive.watched].name
    clock, count = (
        f"{drive.time // 60:.0f}:{drive.time % 60:04.1f}",
        f"Starts in {math.ceil(player.count_in)}",
    )
    if not player.is_seated:
        notes = [count, f"Catching up, {drive.caught_up:.0%}. Esc cancels"]
        return hud.telemetry_sheet(frame, f"{name[:18]}   {clock}", None, notes)
    title = f"{name[:18]}   {drive.cameras.name[:14]}   {clock}"
    states = (
        (player.count_in, f"{count}, or as you touch a control"),
        (player.slow_motion, "Slow motion"),
        (not drive.holder, "Its own driver has the controls"),
        (drive.holder and player.cockpit.in_reverse, "Reverse"),
        (player.notice, "Gamepads are off: SDL did not start"),
    )
    figures = player.readout.figures(drive.sample) if context.scene.skidpad.drive.live_telemetry else None
    return hud.telemetry_sheet(frame, title, figures, [note for shown, note in states if shown])


def live_sheets(context: Any, player: Any) -> list[Sheet]:
    """Figures that change any faster cannot be read. A key or a button shows at once."""
    due = id(player), int(player.clock * READINGS_PER_SECOND), player.held, player.is_seated
    sheets = [_cached("telemetry", due, lambda: _live_telemetry(context, player))]
    if context.scene.skidpad.drive.on_screen and (controls := player.on_screen).shown:
        look = controls.frame, controls.stick, controls.grabbed, player.held
        sheets.append(_cached("controls", look, lambda: hud.controls_sheet(controls, player.held)))
    return sheets


def baked_sheets(context: Any) -> list[Sheet]:
    from ..scene.live import readout

    if (root := root_of(context.object)) is None:
        return []
    # The settings are read again with each bake.
    made_for = root.session_uid, root.skidpad.chassis and root.skidpad.chassis.skidpad.bake.stamp
    gauges = _cached(
        "gauges", (made_for, len(root.skidpad.wheels)), lambda: readout.Gauges(stored_vehicle(root))
    )
    figures = readout.baked_figures(root, gauges, context.scene.frame_current_final)
    notes = [] if figures else ["Bake with Telemetry on to see it"]
    return [hud.telemetry_sheet(_frame(context), root.name[:36], figures, notes)]


def draw() -> None:
    context: Any = bpy.context
    sheets = []
    if sessions and context.region == sessions[0].region:
        sheets = live_sheets(context, sessions[0].player)
    elif (
        not sessions
        and context.scene.skidpad.drive.baked_telemetry
        and context.space_data.overlay.show_overlays
    ):
        sheets = baked_sheets(context)
    for sheet in sheets:
        sheet.draw()


OVERLAYS = {"POST_PIXEL": draw}


def unregister() -> None:
    _kept.clear()
    free_textures()
