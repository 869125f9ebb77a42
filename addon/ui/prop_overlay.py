"""Draws the collision shapes of the selected props and ragdolls, and the range of joints."""

from contextlib import suppress
from itertools import islice
from typing import Any

import bpy
import numpy as np

from .. import sim
from ..scene.props import is_joint, is_prop, prop_of
from ..scene.ragdolls import armature_of, is_ragdoll
from . import ground_refresh
from .lines import draw_lines

_MOST = 200  # selected objects that are outlined
_SHAPE, _JOINT = (0.2, 0.9, 0.75, 0.9), (1.0, 0.8, 0.15, 1.0)


def _placed(lines: np.ndarray, obj: Any, gain: float) -> np.ndarray:
    position, rotation, _ = obj.matrix_world.decompose()
    return np.asarray(gain * lines @ np.array(rotation.to_matrix()).T + position[:])


def lines_to_draw(context: Any) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Of shapes, and of joints."""
    selected = list(islice(context.view_layer.objects.selected, _MOST))
    props = [obj for obj in dict.fromkeys(map(prop_of, selected)) if obj and is_prop(obj)]
    joints = [obj for obj in selected if is_joint(obj)]
    dolls = []
    for obj in dict.fromkeys(map(armature_of, selected)):
        if obj and is_ragdoll(obj):
            from ..scene.ragdolls.outlines import of_ragdoll

            with suppress(sim.SkidpadError):
                dolls.append(of_ragdoll(obj))
    if not (props or joints):
        return dolls, []
    from ..scene.props import outlines

    metres, survey, shapes = (
        context.scene.unit_settings.scale_length,
        ground_refresh.shown_survey(context),
        dolls,
    )
    for prop in props:
        if meshes := survey and survey.props.get(prop.name_full):
            scale = tuple(float(f"{side * metres:.4g}") for side in prop.matrix_world.to_scale())
            with suppress(sim.SkidpadError):  # a bake says what is wrong with it
                lines = outlines.of_prop(meshes, scale, sim.PropShape[prop.skidpad.prop.shape])
                shapes.append(_placed(lines, prop, 1 / metres))
    return shapes, [_placed(outlines.of_joint(joint, metres), joint, 1) for joint in joints]


def _draw() -> None:
    context: Any = bpy.context
    if not (context.window_manager.skidpad_show_props and context.space_data.overlay.show_overlays):
        return
    for lines, colour in zip(lines_to_draw(context), (_SHAPE, _JOINT), strict=True):
        if lines:
            draw_lines(lines, colour, 1.5)


OVERLAYS = {"POST_VIEW": _draw}


def register() -> None:
    bpy.types.WindowManager.skidpad_show_props = bpy.props.BoolProperty(
        name="Show Shapes",
        description="Outline what the selected props collide as, and how far the selected joints move",
        default=True,
        options={"SKIP_SAVE"},
        update=lambda _self, context: ground_refresh.redraw(context),
    )


def unregister() -> None:
    del bpy.types.WindowManager.skidpad_show_props
