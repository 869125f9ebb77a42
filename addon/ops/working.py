"""The base of operators whose long work runs behind a progress line, and stops at Esc."""

import time
from typing import Any

import bpy

from ..sim import SkidpadError
from ..sim.work import Progress, Work

BUSY_SECONDS = 0.2  # how long it works before the window gets a turn
# The view can move meanwhile. Anything else could change the scene under the work.
NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}


class Working(bpy.types.Operator):
    job, when_cancelled = "", ""  # for the status bar, and for the report after Esc

    _work: Any = None  # the `Work` under way; Blender evaluates an operator's annotations
    _can_stop = True
    _timer: Any = None
    _status: str | None = None

    def begin(self, context: bpy.types.Context) -> Work[Any] | None:
        """The work, or None to be asked again."""
        raise NotImplementedError

    def conclude(self, context: bpy.types.Context, result: Any) -> None:
        raise NotImplementedError

    def take_back(self, context: bpy.types.Context) -> None:
        """Undoes what the work has changed, when it fails or is cancelled."""

    def refuse(self, context: bpy.types.Context, problem: str) -> None:
        """Tells the user at the window why it failed."""
        self.report({"ERROR"}, problem)

    def start(self, context: bpy.types.Context) -> set[Any]:
        result = self._turn(context)
        if result == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type == "ESC":
            self.cancel(context)
            self.take_back(context)
            self.report({"INFO"}, f"{self.job} cancelled; {self.when_cancelled}")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._turn(context)
        # Nothing has been read before the work begins, so the user can work on.
        return {"PASS_THROUGH"} if self._work is None or event.type in NAVIGATION else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
        if self._work:
            self._work.close()
        self._work = self._timer = None
        context.window_manager.progress_end()
        self.show(context, None)

    def show(self, context: bpy.types.Context, status: str | None) -> None:
        if status != self._status:  # each call redraws the window
            self._status = status
            context.workspace.status_text_set(status and status + "    Esc to cancel" * self._can_stop)

    def _turn(self, context: bpy.types.Context) -> set[Any]:
        result = {"CANCELLED"}
        try:
            result = self._advance(context)
        except SkidpadError as error:
            self.take_back(context)
            self.refuse(context, str(error))
        except ReferenceError:
            self.report({"ERROR"}, f"A vehicle was deleted during the {self.job.lower()}")
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        return result

    def _worded(self, step: Progress) -> str:
        return f"{self.job}: {step.doing}" + ("" if step.share is None else f" {step.share:.0%}")

    def _advance(self, context: bpy.types.Context) -> set[Any]:
        self._work = self._work or self.begin(context)
        if self._work is None:
            return {"RUNNING_MODAL"}
        deadline = time.perf_counter() + BUSY_SECONDS
        while True:
            try:
                step = next(self._work)
            except StopIteration as end:
                self.conclude(context, end.value)
                return {"FINISHED"}
            if not self._can_stop:
                # The window gets no turn while the scene is half changed, but the cursor can count.
                context.window_manager.progress_update(step.share or 0)
            elif not step.can_stop:
                self._can_stop = False
                context.window_manager.progress_begin(0, 1)
                if self._status:
                    self.show(context, self._worded(step._replace(share=None)))
                    return {"RUNNING_MODAL"}
            elif time.perf_counter() > deadline:
                self.show(context, self._worded(step))
                return {"RUNNING_MODAL"}
