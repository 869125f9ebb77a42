"""Bake, Clear Bake, and the operators that go with them."""

import time
from typing import TYPE_CHECKING, Any

import bpy

from .. import api, sim
from ..scene.ai import progress
from ..scene.bake import intent, parts
from ..scene.props import has_props
from ..scene.selection import leave_edit_mode
from ..scene.vehicles import is_root, root_of
from ..sim import SkidpadError
from ..sim.work import Progress, Work, completed
from .reporting import reported, widen_undo_step

if TYPE_CHECKING:
    from ..scene.bake.writing import Baked

BUSY_SECONDS = 0.2  # how long a bake works before the window gets a turn
# The view can move during a bake. Anything else could change the scene under it.
NAVIGATION = {"MIDDLEMOUSE", "WHEELUPMOUSE", "WHEELDOWNMOUSE", "TRACKPADPAN", "TRACKPADZOOM", "NDOF_MOTION"}


def _report_backups(operator: bpy.types.Operator, backups: list[str]) -> None:
    if backups:
        operator.report(
            {"WARNING"}, f"Your edits to baked keys are kept in the actions: {', '.join(backups)}"
        )


def _left_alone(locked: list[bpy.types.Object]) -> str:
    return f". Locked and left alone: {', '.join(root.name for root in locked)}" if locked else ""


def _offer_starter_keys(menu: Any, _context: bpy.types.Context) -> None:
    menu.layout.label(text="Key the throttle to make it drive, or start from an example")
    menu.layout.operator("skidpad.add_starter_keys", icon="KEY_HLT")


def _offer_placing(menu: Any, _context: bpy.types.Context) -> None:
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator("skidpad.bake_placed", icon="IMPORT")


def _worded(step: Progress) -> str:
    return f"Bake: {step.doing}" + ("" if step.share is None else f" {step.share:.0%}")


class NeedsVehicle(bpy.types.Operator):
    bl_options = {"REGISTER", "UNDO"}
    takes_props = False  # whether a scene of props alone will do

    @classmethod
    def poll(cls, context: Any) -> bool:
        from ..scene.bake import reading

        if any(obj.type == "EMPTY" and is_root(obj) for obj in context.scene.objects):
            return True
        if cls.takes_props and has_props(context.scene):
            return True
        cls.poll_message_set(reading.why_nothing_to_bake(context.scene))
        return False


class Baking(bpy.types.Operator):
    """Bakes at once when called, and behind a progress line with Esc when invoked."""

    bl_options = {"REGISTER", "UNDO"}

    _work: Any = None  # the `Work` under way; Blender evaluates an operator's annotations
    _can_stop = True
    _timer: Any = None
    _status: str | None = None

    def prepare(self, context: bpy.types.Context) -> Work[None]:
        """Changes the scene just before it is read."""
        yield from ()

    def take_back(self, context: bpy.types.Context) -> None:
        """Undoes `prepare`, or as much as it did, when the bake fails or is cancelled."""

    def refuse(self, context: bpy.types.Context, problem: str) -> None:
        """Tells the user at the window why there is no bake."""
        self.report({"ERROR"}, problem)

    def execute(self, context: bpy.types.Context) -> set[Any]:
        try:
            completed(self.prepare(context))
            self.tell(api.bake(context.scene))
        except SkidpadError as error:
            self.take_back(context)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[Any]:
        from ..scene.bake import reading

        if self.bl_idname in context.window.modal_operators:
            return {"CANCELLED"}  # one is already waiting for the compiler
        reading.start_compiler(context.scene)
        result = self._turn(context)
        if result == {"RUNNING_MODAL"}:
            self._timer = context.window_manager.event_timer_add(0.01, window=context.window)
            context.window_manager.modal_handler_add(self)
        return result

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[Any]:
        if event.type == "ESC":
            self.cancel(context)
            self.take_back(context)
            self.report({"INFO"}, "Bake cancelled; the previous one is unchanged")
            return {"CANCELLED"}
        if event.type == "TIMER":
            return self._turn(context)
        # Nothing has been read while it waits for the compiler, so the user can work on.
        return {"PASS_THROUGH"} if self._work is None or event.type in NAVIGATION else {"RUNNING_MODAL"}

    def cancel(self, context: bpy.types.Context) -> None:
        if self._timer:
            context.window_manager.event_timer_remove(self._timer)
        if self._work:
            self._work.close()
        self._work = self._timer = None
        context.window_manager.progress_end()
        self._show(context, None)

    def _show(self, context: bpy.types.Context, status: str | None) -> None:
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
            self.report({"ERROR"}, "A vehicle was deleted during the bake")
        finally:
            if result != {"RUNNING_MODAL"}:
                self.cancel(context)
        return result

    def _bake(self, context: bpy.types.Context) -> "Work[Baked]":
        from ..scene.bake import reading, simulating, writing

        yield from self.prepare(context)
        shot = yield from reading.read_shot_to_bake.steps(context)
        run = yield from simulating.simulated(shot, "Simulating")
        return (yield from writing.finish.steps(run))

    def _advance(self, context: bpy.types.Context) -> set[Any]:
        if self._work is None:
            if sim.compiler.has_failed():
                raise SkidpadError(sim.compiler.status())
            if not sim.compiler.is_ready():
                sim.compiler.start()  # its next part
                self._show(context, sim.compiler.status())
                return {"RUNNING_MODAL"}
            self._work = self._bake(context)
        deadline = time.perf_counter() + BUSY_SECONDS
        while True:
            try:
                step = next(self._work)
            except StopIteration as end:
                return self._conclude(context, end.value)
            if not self._can_stop:
                # The window gets no turn while the scene is half changed, but the cursor can count.
                context.window_manager.progress_update(step.share or 0)
            elif not step.can_stop:
                self._can_stop = False
                context.window_manager.progress_begin(0, 1)
                if self._status:
                    self._show(context, _worded(step._replace(share=None)))
                    return {"RUNNING_MODAL"}
            elif time.perf_counter() > deadline:
                self._show(context, _worded(step))
                return {"RUNNING_MODAL"}

    def _conclude(self, context: bpy.types.Context, baked: "Baked") -> set[Any]:
        self.tell(baked)
        for area in context.screen.areas:
            area.tag_redraw()
        if baked.roots and not (baked.moved or baked.driven or any(map(intent.is_animated, baked.roots))):
            context.window_manager.popup_menu(_offer_starter_keys, title="Nothing moves yet", icon="INFO")
        return {"FINISHED"}

    def tell(self, baked: "Baked") -> None:
        widen_undo_step()
        keyed = [root for root in baked.roots if root not in baked.locked]
        what = keyed[0].name if len(keyed) == 1 else f"{len(keyed)} vehicles" if keyed else "the scene"
        hint = (
            ""
            if baked.moved or baked.driven or not keyed
            else ". Nothing moves: key the throttle, or use Add Starter Keys"
        )
        self.report(
            {"INFO"}, f"Baked {what} to frame {baked.frames[-1] - 1:.0f}{hint}{_left_alone(baked.locked)}"
        )
        _report_backups(self, baked.backups)
        for sentence in (*progress.describe(baked.tight_bends), *baked.warnings):
            self.report({"WARNING"}, sentence)


class SKIDPAD_OT_bake(Baking, NeedsVehicle):
    """Simulate every vehicle up to the scene's last frame, and key the result"""

    bl_idname = "skidpad.bake"
    bl_label = "Bake"
    takes_props = True

    def refuse(self, context: bpy.types.Context, problem: str) -> None:
        from ..scene.bake import unburying

        if bpy.app.background or not unburying.is_about_burial(problem):
            super().refuse(context, problem)
            return
        self.report({"WARNING"}, problem)  # an error would open a second popup
        context.window_manager.popup_menu(_offer_placing, title=problem.rpartition(";")[0], icon="ERROR")


class SKIDPAD_OT_bake_placed(Baking, NeedsVehicle):
    """Move each vehicle that starts inside the ground onto it, or out of what is in its way, and bake"""

    bl_idname = "skidpad.bake_placed"
    bl_label = "Place on Ground and Bake"

    _placed: Any = None  # the old basis of each root

    def prepare(self, context: bpy.types.Context) -> Work[None]:
        from ..scene.bake import unburying

        leave_edit_mode()  # an undo step made in Edit Mode holds only what is being edited
        self._placed = {}
        yield from unburying.place_buried(context, self._placed)

    def take_back(self, context: bpy.types.Context) -> None:
        for root, basis in (self._placed or {}).items():
            root.matrix_basis = basis


class SKIDPAD_OT_clear_bake(NeedsVehicle):
    """Remove the baked keys of every vehicle that is not locked. Your own keys stay"""

    bl_idname = "skidpad.clear_bake"
    bl_label = "Clear Bake"
    takes_props = True

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        from ..scene.bake import reading

        _report_backups(self, api.clear_bake())
        if locked := [root for root in reading.roots_to_bake(context) if parts.is_locked(root)]:
            self.report({"INFO"}, f"Cleared{_left_alone(locked)}")


class SKIDPAD_OT_add_starter_keys(NeedsVehicle):
    """Key and bake a short drive to edit: pull away, weave and stop"""

    bl_idname = "skidpad.add_starter_keys"
    bl_label = "Add Starter Keys"

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[Any]:
        result = self.execute(context)
        if result == {"FINISHED"}:
            # A called operator raises the errors that it reports.
            try:
                bpy.ops.skidpad.bake("INVOKE_DEFAULT", True)
            except RuntimeError as error:
                self.report({"ERROR"}, str(error).removeprefix("Error: ").strip())
        return result

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        from ..scene.bake import reading

        active = root_of(context.object)
        idle = [root for root in reading.roots_to_bake(context) if not intent.is_animated(root)]
        if not (active or idle):
            raise SkidpadError("Every vehicle has intent keys already")
        for root in [active] if active else idle:
            api.add_starter_keys(root)


class SKIDPAD_OT_add_offset(bpy.types.Operator):
    """Add an empty that you can key to adjust this part on top of the bake. It survives a re-bake"""

    bl_idname = "skidpad.add_offset"
    bl_label = "Add Offset"
    bl_options = {"UNDO"}

    wheel: bpy.props.IntProperty(
        name="Wheel",
        description="Whose hub to offset; -1 is the chassis",
        default=-1,
        min=-1,
        options={"SKIP_SAVE"},
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a part of a vehicle")
        return root_of(context.object) is not None

    @reported
    def execute(self, context: Any) -> None:
        api.add_offset(context.object, None if self.wheel < 0 else self.wheel)


CLASSES = (
    SKIDPAD_OT_bake,
    SKIDPAD_OT_bake_placed,
    SKIDPAD_OT_clear_bake,
    SKIDPAD_OT_add_starter_keys,
    SKIDPAD_OT_add_offset,
)
