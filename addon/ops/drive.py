"""Drive: the viewport is a game until Esc or Enter, and the take is then baked."""

import time
from contextlib import suppress
from typing import Any

import bpy

from .. import api, sim
from ..scene.bake import latest
from ..scene.handlers import Listeners
from ..scene.live import under_way
from ..scene.live.bindings import STOP_KEYS, key_hints
from ..scene.selection import leave_edit_mode, select_only
from ..scene.takes import stored
from ..sim import SkidpadError
from .bake import NeedsVehicle

TICK = 1 / 120  # s; Blender skips those that fall within a redraw
COUNT_IN = 3.0  # s to get from the mouse to the keys, since a punch-in may start at speed
LOOK_BUTTONS = {"MIDDLEMOUSE", "RIGHTMOUSE"}
_CLUTTER = ("show_region_ui", "show_region_toolbar", "show_gizmo")


class Session:
    """What a drive holds in the window. It lives outside the operator, which an undo or a load may free."""

    def __init__(self, context: Any, area: Any, player: Any) -> None:
        self.window, self.area, self.player = context.window, area, player
        self.region = next(region for region in area.regions if region.type == "WINDOW")
        self.timer = context.window_manager.event_timer_add(TICK, window=context.window)
        self.looking = False
        space = area.spaces.active
        # They would be drawn again for every frame, and cannot be used meanwhile.
        switches = [(space.overlay, "show_overlays"), *((space, name) for name in _CLUTTER)]
        self._hidden = [(owner, name) for owner, name in switches if getattr(owner, name)]
        self._show_clutter(False)
        self._hinted = None  # the vehicle whose keys the status bar shows
        self._drawn = -1  # s on the player's clock
        self.show_keys(context)
        sessions.append(self)

    def _show_clutter(self, shown: bool) -> None:
        # With their area in the context they would slide, and a slide that ends later undoes what came since.
        with bpy.context.temp_override(window=self.window, area=None, region=None):
            for owner, name in self._hidden:
                setattr(owner, name, shown)

    def show_keys(self, context: Any) -> None:
        if self._hinted != self.player.drive.watched:
            self._hinted, hints = self.player.drive.watched, key_hints(self.player.input_map)
            context.workspace.status_text_set(f"Esc or Enter: Stop and Keep    {hints}")

    def redraw(self) -> None:
        """Once a second while a punch-in catches up, which a heavy scene's drawing would hold back."""
        second = int(self.player.clock)
        if self.player.is_seated or second != self._drawn:
            self._drawn = second
            self.region.tag_redraw()

    def has_view(self) -> bool:
        windows = bpy.context.window_manager.windows[:]
        shown = self.window in windows and self.area in self.window.screen.areas[:]
        return shown and self.area.type == "VIEW_3D"

    def close(self) -> None:
        sessions.clear()
        bpy.context.window_manager.event_timer_remove(self.timer)
        self.player.leave(has_view := self.has_view())
        if self.window in bpy.context.window_manager.windows[:]:
            with bpy.context.temp_override(window=self.window):
                self.window.workspace.status_text_set(None)
        if has_view:
            self._show_clutter(True)
            self.area.tag_redraw()

    def handle(self, event: Any) -> None:
        player, pointer = self.player, (event.mouse_x - self.region.x, event.mouse_y - self.region.y)
        if event.type == "WINDOW_DEACTIVATE":
            self.looking = False
            player.let_go()
        elif event.type == "MOUSEMOVE":
            player.on_screen.move(*pointer)
            if self.looking and player.is_seated:
                player.drive.cameras.look(
                    event.mouse_x - event.mouse_prev_x, event.mouse_y - event.mouse_prev_y
                )
        elif event.type == "TRACKPADZOOM" and player.is_seated:
            player.drive.cameras.zoom((event.mouse_x - event.mouse_prev_x) / 20)
        elif event.type == "LEFTMOUSE" and event.value == "RELEASE":
            player.on_screen.let_go()
        elif (
            event.type == "LEFTMOUSE"
            and event.value == "PRESS"
            and player.drive.shot.scene.skidpad.drive.on_screen
        ):
            player.on_screen.press(*pointer)
        elif event.type in LOOK_BUTTONS:
            self.looking = event.value != "RELEASE"
        player.keyboard.handle(event.type, event.value)


sessions: list[Session] = []  # one at most


@bpy.app.handlers.persistent
def interrupt(*_: Any) -> None:
    """Ends any drive with no take, since the data that it refers to is about to go."""
    try:
        for session in sessions[:]:
            session.close()
    finally:
        for drive in under_way[:]:
            with suppress(ReferenceError):  # a script has deleted a part
                drive.abandon()


@bpy.app.handlers.persistent
def _save_checkpoints(*_: Any) -> None:
    """So that a punch-in is as quick once the file has been opened again."""
    if (bake := latest.current()) and bake.checkpoints:
        from ..scene.bake import checkpoints

        checkpoints.save()


def _viewport(context: Any) -> Any:
    areas = [area for area in context.screen.areas if area.type == "VIEW_3D"] if context.screen else []
    return (
        context.area if context.area in areas else max(areas, key=lambda a: a.width * a.height, default=None)
    )


class SKIDPAD_OT_drive(NeedsVehicle):
    """Drive a vehicle in the viewport by keyboard, gamepad or mouse. Esc or Enter keeps it as a take"""

    bl_idname = "skidpad.drive"
    bl_label = "Drive"
    bl_options = {"UNDO"}

    punch_in: bpy.props.BoolProperty(
        name="Punch In",
        description="Keep the drive up to the current frame, and drive on from there into a new take",
        options={"SKIP_SAVE"},
    )

    _session: Session | None = None

    @classmethod
    def description(cls, _context: Any, properties: Any) -> str:
        return properties.bl_rna.properties["punch_in"].description if properties.punch_in else ""

    def execute(self, context: Any) -> set[Any]:
        if bpy.app.background or _viewport(context) is None:
            self.report({"ERROR"}, "Driving needs a 3D viewport; from a script, use api.begin_drive")
            return {"CANCELLED"}
        from ..scene.live.drive import LiveDrive
        from ..scene.live.player import Player

        area, pressed = _viewport(context), time.perf_counter()
        if context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        leave_edit_mode()
        from_frame = context.scene.frame_current_final if self.punch_in else None
        try:
            drive = LiveDrive(context, None, from_frame, wait=False)
        except SkidpadError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        player = Player(drive, area.spaces.active, COUNT_IN * self.punch_in, pressed)
        self._session = Session(context, area, player)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def invoke(self, context: Any, _event: Any) -> set[Any]:
        from ..scene.bake import reading

        reading.start_compiler(context.scene)
        if not (sim.compiler.is_ready() or bpy.app.background):
            self.report({"WARNING"}, f"{sim.compiler.status()}; drive when it is done")
            return {"CANCELLED"}
        return self.execute(context)

    def modal(self, context: Any, event: Any) -> set[Any]:
        session = self._session
        if session not in sessions:
            return {"CANCELLED", "PASS_THROUGH"}
        try:
            return self._respond(context, session, event)
        except (SkidpadError, ReferenceError) as error:
            deleted = isinstance(error, ReferenceError)
            self.report({"ERROR"}, "An object was deleted during the drive" if deleted else str(error))
            interrupt()
            return {"CANCELLED"}
        except BaseException:
            interrupt()
            raise

    def _respond(self, context: Any, session: Session, event: Any) -> set[Any]:
        player = session.player
        if player.drive not in under_way:  # a script has ended it
            interrupt()
            return {"FINISHED"}
        if (event.type in STOP_KEYS and event.value == "PRESS") or not session.has_view():
            return self._stop(context, session)
        if event.type != "TIMER":
            session.handle(event)
            return {"PASS_THROUGH"} if event.type.startswith("TIMER") else {"RUNNING_MODAL"}
        try:
            player.tick()
        except SkidpadError as error:
            self.report({"WARNING"}, str(error))
            return self._stop(context, session)
        session.show_keys(context)
        session.redraw()
        return self._stop(context, session) if player.wants_to_stop else {"PASS_THROUGH"}

    def _stop(self, context: Any, session: Session) -> set[Any]:
        drive = session.player.drive
        if drive.is_behind:  # nothing has been driven
            interrupt()
            return {"CANCELLED"}
        session.close()
        names = drive.keep()
        select_only(list(names))  # so that the Takes panel shows
        kept = ", ".join(f"{name} of {root.name}" for root, name in names.items())
        try:
            for warning in api.bake(drive.shot.scene).warnings:
                self.report({"WARNING"}, warning)
            self.report({"INFO"}, f"Kept {kept}")
        except SkidpadError as error:
            self.report({"WARNING"}, f"Kept {kept}, but could not bake: {error}")
        for area in context.screen.areas:
            area.tag_redraw()
        return {"FINISHED"}

    def cancel(self, _context: Any) -> None:
        if self._session in sessions:
            interrupt()


CLASSES = (SKIDPAD_OT_drive,)
_listeners = Listeners(
    undo_pre=interrupt, redo_pre=interrupt, load_pre=interrupt, save_post=_save_checkpoints
)


def register() -> None:
    _listeners.start()


def unregister() -> None:
    from ..scene.live import gamepads

    interrupt()
    _listeners.stop()
    gamepads.shut_down()
    stored.forget()
