"""What every operator that changes the scene does around its work."""

from collections.abc import Callable
from typing import Any

import bpy

from ..scene.formats import require_known
from ..scene.selection import leave_edit_mode
from ..sim import SkidpadError

FAITHFUL = 0.25  # m


def widen_undo_step() -> None:
    """Makes the next undo step hold the whole file, also in Edit Mode.

    There a step holds only what is being edited, unless a data-block has come or gone since the last one.
    """
    if bpy.context.mode != "OBJECT":
        bpy.data.texts.remove(bpy.data.texts.new("Undo"))


def report_backups(operator: bpy.types.Operator, backups: list[str]) -> None:
    if backups:
        operator.report(
            {"WARNING"}, f"Your edits to baked keys are kept in the actions: {', '.join(backups)}"
        )


def report_conversion(operator: Any, root: bpy.types.Object, strayed: float, former: str) -> None:
    """Keys cannot correct themselves, so it says by how many metres they leave the `former` drive."""
    done = f"{root.name} now drives by its keys"
    if strayed > FAITHFUL:
        advice = "; lower Tolerance" if operator.tolerance else ""
        operator.report({"WARNING"}, f"{done}, but strays {strayed:.2f} m from {former}{advice}")
    else:
        operator.report({"INFO"}, f"{done}, within {strayed:.2f} m of {former}")


def reported(execute: Callable[[Any, Any], set[Any] | None]) -> Callable[[Any, Any], set[Any]]:
    """For an operator's `execute`: reports a `SkidpadError` and cancels, or else finishes, fit for undo.

    It does nothing in a scene that a newer Skidpad saved.
    """

    def run(operator: Any, context: Any) -> set[Any]:
        try:
            for obj in context.scene.objects:
                require_known(obj)
            result = execute(operator, context)
        except SkidpadError as error:
            operator.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        widen_undo_step()
        return result or {"FINISHED"}

    return run


class Reporting(bpy.types.Operator):
    """Does its `work` in Object Mode."""

    bl_options = {"REGISTER", "UNDO"}

    def work(self, context: Any) -> None:
        raise NotImplementedError

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        leave_edit_mode()
        self.work(context)
