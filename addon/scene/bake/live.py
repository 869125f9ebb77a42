"""Live Update, and the stale mark that stands in for it while it is off.

After an edit it reads the shot, compares its stamp with the keys', and bakes in slices. No operator runs, so
no undo step is made. Enabling the add-on imports this module, so the stages of a bake are imported late.
"""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import bpy

from ... import sim
from ...sim import SkidpadError
from ...sim.work import Work
from .. import compat, keyframes, props
from . import edits, evaluation, intent, parts, undoing

if TYPE_CHECKING:
    from . import reading
    from .simulating import Run

TURN = 0.03  # s of baking before the window gets a turn
AT_ONCE = 0.25  # s; a bake that ends within this goes on, or a drag would restart it for ever
IDLE_SECONDS = 0.4  # between glances at the settings
REST = 4  # a look that found nothing to do is followed by a pause this many times as long
MANY = 50  # vehicles; more are checked a turn at a time, and not while they play

# Modal operators, by the start of their names. Strokes and renders must not see the scene change.
_EXCLUSIVE = (
    "SKIDPAD_OT_bake",
    "SKIDPAD_OT_drive",
    "SKIDPAD_OT_fit_range",
    "PAINT_OT",
    "SCULPT",
    "RENDER_OT",
)
_KEY_TOOLS = ("TRANSFORM_OT", "GRAPH_OT", "ACTION_OT")


@dataclass
class Status:
    """What the panel shows."""

    stale: bool = False
    problem: str = ""
    progress: float | None = None


class Monitor:
    def __init__(self) -> None:
        self.status = Status()
        self.scene = 0  # `session_uid` of the scene last edited or shown
        self.edited = True
        self.busy = False  # updates that come meanwhile are our own doing
        self.stepping = False  # the timer is running, and cannot be set again from within
        self.rested_at = 0.0
        self.run: Run | None = None
        self._running_for: Any = None
        self._glance: list[Any] = []
        self._glance_due = 0.0
        self._checking: Work[bool] | None = None
        self._checking_at: tuple[Any, ...] = ()
        self._is_large = False
        self._is_looking = False  # the check has got past its glance
        self._played = False
        self.just_opened = False
        self._on_opening = ""  # the shot's digest; opening a file is no edit

    def step(self, context: Any) -> float | None:
        """One turn of work. Returns the seconds until the next, or None if only an edit calls for one."""
        live, started = context.scene.skidpad.bake.live_update, time.perf_counter()
        if not live:
            self.run, self._on_opening, self.just_opened = None, "", False
        if self._is_large and _is_playing(context):
            self.edited = True  # for any edit that comes together with a change of frame
            return IDLE_SECONDS
        if _must_wait(context, live):
            return IDLE_SECONDS / 2
        context.evaluated_depsgraph_get()  # timers run before Blender reports the latest edit
        self.busy, baking = True, False
        try:
            looked = self._go_on_checking(context)
            if baking := self.run is not None and self._checking is None:
                self._bake(looked)
        except SkidpadError as error:
            self.run, self.status.problem, self._is_looking = None, str(error), False
        finally:
            context.evaluated_depsgraph_get()
            self.busy = False
        self.status.progress = self.run.progress if self.run else None
        now = time.perf_counter()
        hurries = baking or self._is_looking
        pause = 0 if hurries else REST * (now - started)
        self.rested_at = now + pause
        if self.run or (hurries and self._checking):
            return 0
        return pause if self._checking else max(IDLE_SECONDS, pause) if live else None

    def _go_on_checking(self, context: Any) -> bool:
        """Returns whether a look at the shot has just ended."""
        scene, playing = context.scene, _is_playing(context)
        # An edit that falls together with a change of frame is reported as part of it.
        if self._played and self.run is None:
            self.edited |= not playing or _is_cheap_to_read(context)
        self._played = playing
        at = (
            scene.session_uid,
            context.view_layer.name,
            scene.frame_current_final,
            scene.skidpad.bake.live_update,
        )
        if self.edited or at != self._checking_at:
            self.edited |= self._is_looking
            self._checking, self._is_looking = None, False
        if not (self._checking or self.edited or self.run is None or time.perf_counter() > self._glance_due):
            return False
        checking, self._checking, self._checking_at = self._checking or self._check(context), None, at
        until = time.perf_counter() + TURN
        try:
            next(checking)
            while not self._is_large or time.perf_counter() < until or evaluation.is_on_loan():
                next(checking)
        except StopIteration as end:
            return bool(end.value)
        self._checking = checking
        return False

    def _check(self, context: Any) -> Work[bool]:
        """Glances at the settings, and looks at the shot if it may have changed. Returns whether it did."""
        from .reading import roots_to_bake

        roots, started = roots_to_bake(context), time.perf_counter()
        self._is_large, self._is_looking, self.edited = len(roots) > MANY, self.edited, False
        glance = yield from edits.glance(context, roots)
        self._glance_due = time.perf_counter() + max(IDLE_SECONDS, REST * (time.perf_counter() - started))
        self._is_looking |= glance != self._glance
        self._glance, looks = glance, self._is_looking
        if looks:
            self.run = yield from self._look(context, roots)
        self._is_looking = False
        return looks

    def _look(self, context: Any, roots: list[Any]) -> "Work[Run | None]":
        """Reads the shot. Returns the bake of it that is called for."""
        from . import reading

        live, roots = context.scene.skidpad.bake.live_update, [r for r in roots if not parts.is_locked(r)]
        is_baked = any(map(parts.is_baked, roots)) or props.are_baked(context)
        if not (is_baked or (live and (roots or props.keyed_in(context)))):
            self.status, self.just_opened = Status(), False
            return None
        from . import stamps
        from .simulating import RESPONSIVE_SLICE, Run

        try:
            shot = yield from reading.read_shot.steps(context)
            stamped = yield from stamps.stamps_of.steps(shot)
        except SkidpadError:  # if the shot cannot be read, it is not the one that was baked
            self.status.stale, self.just_opened = is_baked, False
            raise
        digest, outdated = stamps.shot_digest(stamped), stamps.outdated(shot, stamped)
        self.status = Status(any(parts.is_baked(obj) or obj.skidpad.bake.stamp for obj in outdated))
        self._on_opening = digest if self.just_opened or digest == self._on_opening else ""
        self.just_opened = False
        if not (live and outdated) or digest in {self._on_opening, context.scene.skidpad.bake.left_alone}:
            return None
        job, running = (stamped, [(rig.locked, rig.kept_until) for rig in shot.rigs]), self.run
        if running and job == self._running_for:
            if shot.stage.crowd:
                shot.stage.crowd.plan = running.shot.stage.crowd.plan
            running.shot = shot  # the old one may point to deleted curves
            return running
        if not sim.compiler.is_ready():  # the first agent has come
            sim.compiler.start()
            self.edited = True
            return None
        self._running_for = job
        return Run(shot, RESPONSIVE_SLICE)

    def _bake(self, looked: bool) -> None:
        from ..props import keying
        from . import followers, reading
        from .writing import finish

        run, started, before = self.run, time.perf_counter(), self.run.progress
        while not run.finished:
            run.advance()
            spent = time.perf_counter() - started
            if spent > TURN and not (looked and spent * (1 - before) < AT_ONCE * (run.progress - before)):
                break
        if run.finished and looked:
            self.run = None
            free = [rig for rig in run.shot.rigs if not rig.locked]
            for rig in free:
                _require_only_keys_to_change(rig)
            keyed = [obj for rig in free for obj in reading.keyed_parts(rig.root) + followers.keyed(rig.root)]
            for obj in filter(keying.has_users_keys, run.shot.stage.keyed):
                raise SkidpadError(f"{obj.name} has keys of yours; press Bake to back them up and go on")
            with undoing.new_actions_noted(keyed + run.shot.stage.keyed), followers.updating_live():
                self.status = Status(problem=" ".join(finish(run).warnings[:1]))
        elif run.finished:
            self.edited = True  # one more look, for an edit that Blender did not report


def _require_only_keys_to_change(rig: "reading.Rig") -> None:
    """Anything more is the user's decision, and needs the undo step that Bake makes."""
    from . import reading
    from .writing import needs_evening

    if needs_evening(rig):
        raise SkidpadError(f"{rig.root.name} is scaled unevenly; press Bake to resize its parts")
    for part in reading.keyed_parts(rig.root):
        if keyframes.is_edited(part) if keyframes.is_baked(part) else compat.fcurves(part):
            raise SkidpadError(f"{part.name} has keys of yours; press Bake to back them up and go on")


def leave_alone(context: Any) -> None:
    """Keeps Live Update from replacing the keys as they are now, until the next edit."""
    from . import reading, stamps

    stored = context.scene.skidpad.bake
    if stored.live_update:
        with suppress(SkidpadError):  # what cannot be read cannot be baked either
            stored.left_alone = stamps.shot_digest(stamps.stamps_of(reading.read_shot(context)))


def _windows(context: Any) -> Any:
    return context.window_manager.windows


def _is_playing(context: Any) -> bool:
    return any(w.screen.is_animation_playing and not w.screen.is_scrubbing for w in _windows(context))


def _is_cheap_to_read(context: Any) -> bool:
    from . import reading

    roots = reading.roots_to_bake(context)
    return not (evaluation.stage_may_move(context.scene) or any(map(intent.needs_stepping, roots)))


def _must_wait(context: Any, live: bool) -> bool:
    # Reading the ground would step out of Sculpt Mode.
    if context.mode == "SCULPT" or bpy.app.is_job_running("RENDER") or bpy.app.is_job_running("OBJECT_BAKE"):
        return True
    if context.window_manager.is_interface_locked or any(w.screen.is_scrubbing for w in _windows(context)):
        return True
    tools = [operator.bl_idname for window in _windows(context) for operator in window.modal_operators]
    if any(tool.startswith(_EXCLUSIVE) for tool in tools):
        return True
    dragging = any(tool.startswith(_KEY_TOOLS) for tool in tools)
    if not live:
        return dragging
    return (dragging and _lists_baked_keys(context)) or not sim.compiler.is_ready()


def _lists_baked_keys(context: Any) -> bool:
    """Whether a tool could be holding baked keys. Blender would crash if they were replaced under it."""
    editors = [
        area.spaces.active
        for window in _windows(context)
        for area in window.screen.areas
        if area.type in {"DOPESHEET_EDITOR", "GRAPH_EDITOR"}
    ]
    if not editors:
        return False
    if not all(
        context.scene.show_keys_from_selected_only
        if getattr(editor, "mode", "") == "TIMELINE"
        else editor.dopesheet.show_only_selected
        for editor in editors
    ):
        return True
    objects = context.view_layer.objects
    return any(obj and keyframes.is_baked(obj) for obj in (objects.active, *objects.selected))
