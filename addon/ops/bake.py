"""Bake, Clear Bake, and the operators that go with them."""

from typing import TYPE_CHECKING, Any

import bpy

from .. import api, sim
from ..scene.ai import progress
from ..scene.bake import intent, parts
from ..scene.props import has_props
from ..scene.selection import leave_edit_mode
from ..scene.vehicles import is_root, root_of
from ..sim import SkidpadError
from ..sim.work import Work, completed
from .reporting import report_backups, reported, widen_undo_step
from .working import Working

if TYPE_CHECKING:
    from ..scene.bake.writing import Baked


def _left_alone(locked: list[bpy.types.Object]) -> str:
    return f". Locked and left alone: {', '.join(root.name for root in locked)}" if locked else ""


def _offer_starter_keys(menu: Any, _context: bpy.types.Context) -> None:
    menu.layout.label(text="Key the throttle to make it drive, or start from an example")
    menu.layout.operator("skidpad.add_starter_keys", icon="KEY_HLT")


def _offer_placing(menu: Any, _context: bpy.types.Context) -> None:
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator("skidpad.bake_placed", icon="IMPORT")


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


class Baking(Working):
    """Bakes at once when called, and behind a progress line with Esc when invoked."""

    bl_options = {"REGISTER", "UNDO"}
    job, when_cancelled = "Bake", "the previous one is unchanged"

    def prepare(self, context: bpy.types.Context) -> Work[None]:
        """Changes the scene just before it is read."""
        yield from ()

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
        return self.start(context)

    def _bake(self, context: bpy.types.Context) -> "Work[Baked]":
        from ..scene.bake import reading, simulating, writing

        yield from self.prepare(context)
        shot = yield from reading.read_shot_to_bake.steps(context)
        run = yield from simulating.simulated(shot, "Simulating")
        return (yield from writing.finish.steps(run))

    def begin(self, context: bpy.types.Context) -> "Work[Baked] | None":
        if sim.compiler.has_failed():
            raise SkidpadError(sim.compiler.status())
        if not sim.compiler.is_ready():
            sim.compiler.start()  # its next part
            self.show(context, sim.compiler.status())
            return None
        return self._bake(context)

    def conclude(self, context: bpy.types.Context, baked: "Baked") -> None:
        self.tell(baked)
        for area in context.screen.areas:
            area.tag_redraw()
        if baked.roots and not (baked.moved or baked.driven or any(map(intent.is_animated, baked.roots))):
            context.window_manager.popup_menu(_offer_starter_keys, title="Nothing moves yet", icon="INFO")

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
        report_backups(self, baked.backups)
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
    """Remove the baked keys of everything that is not locked. Your own keys stay"""

    bl_idname = "skidpad.clear_bake"
    bl_label = "Clear Bake"
    takes_props = True

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        from ..scene.bake import reading

        report_backups(self, api.clear_bake())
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
