"""Hands a vehicle over to an animated object, or to keys."""

from typing import Any

import bpy

from .. import api
from ..scene.ai.routes import is_driven_by_ai
from ..scene.directing import rows
from ..scene.vehicles import root_of, settings_of
from ..sim import SkidpadError
from ..sim.work import Work
from .ai import Fitting, driver_in_focus
from .directing import Directing, vehicle_to_direct
from .redoing import keeps_redo_panel
from .reporting import report_conversion


def _chosen_target(context: Any, root: Any) -> Any:
    others = [obj for obj in context.selected_objects if not root_of(obj)]
    if context.object in others:
        return context.object
    if len(others) == 1 or (not others and rows.director_of(root).target):
        return others[0] if others else rows.director_of(root).target
    raise SkidpadError("Select the animated object that the vehicle is to follow")


class SKIDPAD_OT_follow_target(Fitting):
    """Start the vehicle where the selected object starts, have it drive that object's animation, and bake"""

    bl_idname = "skidpad.follow_target"
    bl_label = "Follow My Animation"

    @classmethod
    def poll(cls, context: Any) -> bool:
        try:
            _chosen_target(context, vehicle_to_direct(context))
        except SkidpadError as error:
            cls.poll_message_set(str(error))
            return False
        return True

    def prepare(self, context: Any) -> Work[None]:
        from ..api.directing import start_following

        root = vehicle_to_direct(context)
        self._start = start_following(root, _chosen_target(context, root))
        yield from ()


@keeps_redo_panel
class SKIDPAD_OT_convert_to_keys(Directing, bpy.types.Operator):
    """Key the throttle, steering and brakes as the AI and the stunts work them, for you to edit, and bake"""

    bl_idname = "skidpad.convert_to_keys"
    bl_label = "Convert to Keys"

    tolerance: bpy.props.FloatProperty(
        name="Tolerance",
        description="How far a curve may stray, for fewer keys. The drive strays with it; 0 keeps every step",
        min=0,
        max=1,
        soft_max=0.05,
        precision=4,
        step=0.1,
    )

    @classmethod
    def poll(cls, context: Any) -> bool:
        root = driver_in_focus(context)
        cls.poll_message_set("Select a vehicle that the AI drives, or that has stunts")
        return bool(root and settings_of(root).chassis and (is_driven_by_ai(root) or rows.rows_in_play(root)))

    def edit(self, context: Any, root: Any) -> None:
        report_conversion(self, root, api.convert_to_keys(root, self.tolerance), "its former drive")


CLASSES = (SKIDPAD_OT_follow_target, SKIDPAD_OT_convert_to_keys)
