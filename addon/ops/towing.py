"""Hitch and Unhitch."""

from typing import Any, cast

import bpy

from .. import api
from ..scene.vehicles import root_of, roots_in, settings_of, tower_of
from .reporting import reported


def pair_to_hitch(context: Any) -> tuple[bpy.types.Object, bpy.types.Object] | None:
    """The trailer and its tower: two selected vehicles, or a loose trailer and the vehicle nearest to it."""
    active = root_of(context.object)
    chosen = {root for obj in context.selected_objects if (root := root_of(obj))} | {active} - {None}
    chosen = {root for root in chosen if root and tower_of(root) not in chosen}
    trailers = [root for root in chosen if settings_of(root).controller.form == "TRAILER"]
    if len(chosen) == 2 and active in chosen:
        trailer = trailers[0] if len(trailers) == 1 else (chosen - {active}).pop()
        return trailer, (chosen - {trailer}).pop()
    if len(chosen) == 1 and trailers and not tower_of(trailers[0]):
        others = [root for root in roots_in(context.scene) if settings_of(root).controller.form != "TRAILER"]
        here = trailers[0].matrix_world.translation
        if others:
            return trailers[0], min(others, key=lambda root: (root.matrix_world.translation - here).length)
    return None


class SKIDPAD_OT_hitch(bpy.types.Operator):
    """Hitch the selected trailer behind the active vehicle, or behind the nearest one"""

    bl_idname = "skidpad.hitch"
    bl_label = "Hitch"
    bl_options = {"REGISTER", "UNDO"}

    move: bpy.props.BoolProperty(
        name="Move Trailer",
        description="Line the trailer up behind the towing vehicle. Off, the tow point moves to its coupling",
        default=True,
    )

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a trailer, then the vehicle that tows it")
        return pair_to_hitch(context) is not None

    @reported
    def execute(self, context: bpy.types.Context) -> None:
        trailer, tower = cast(Any, pair_to_hitch(context))
        api.hitch(trailer, tower, move=self.move)
        self.report({"INFO"}, f"Hitched {trailer.name} to {trailer.parent.name}")


class SKIDPAD_OT_unhitch(bpy.types.Operator):
    """Leave this trailer standing on its own"""

    bl_idname = "skidpad.unhitch"
    bl_label = "Unhitch"
    bl_options = {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        cls.poll_message_set("Select a hitched trailer")
        root = root_of(context.object)
        return bool(root and tower_of(root))

    @reported
    def execute(self, context: Any) -> None:
        api.unhitch(context.object)


CLASSES = (SKIDPAD_OT_hitch, SKIDPAD_OT_unhitch)
