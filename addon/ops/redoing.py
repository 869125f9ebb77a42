"""Keeps the redo panel of an operator whose own result makes its poll fail."""

from typing import Any, TypeVar

T = TypeVar("T")


def keeps_redo_panel(cls: T) -> T:
    """Blender shows that panel, and redoes from it, only while the poll passes.

    The poll now also passes while this is the last operator. `applies` is the poll as it was written.
    """
    operator: Any = cls
    operator.applies = operator.poll
    operator.poll = classmethod(
        lambda _, context: operator.applies(context) or isinstance(context.active_operator, operator)
    )

    def refused(self: Any, context: Any) -> set[str] | None:
        """A redo undoes first, so only a second press gets here with nothing to work on."""
        if operator.applies(context):
            return None
        self.report({"ERROR"}, f"{operator.bl_label} does not apply to what is selected now")
        return {"CANCELLED"}

    execute, invoke = operator.execute, getattr(operator, "invoke", None)
    operator.execute = lambda self, context: refused(self, context) or execute(self, context)
    if invoke:
        operator.invoke = lambda self, context, event: refused(self, context) or invoke(self, context, event)
    return cls
