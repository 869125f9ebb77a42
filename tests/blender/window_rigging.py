"""Scenes for `window_scenes.py` in which Rig runs in stages, as it does on a huge model."""

import bpy
import pytest
import unrigged as models
from window_input import operate, press, until, viewport, window

from skidpad.ops import rigging
from skidpad.scene.vehicles import roots_in


def _start(build):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    viewport()["area"].spaces.active.shading.type = "WIREFRAME"
    with bpy.context.temp_override(**viewport()):
        models.select([build()])
    operate(bpy.ops.ed.undo_push, message="Imported")


def _invoke():
    usual, rigging.MANY_FACES = rigging.MANY_FACES, 0
    try:
        assert operate(bpy.ops.skidpad.rig, "INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    finally:
        rigging.MANY_FACES = usual


def esc_stops_a_long_rig_and_a_finished_one_is_one_undo_step():
    yield from _start(lambda: models.joined(models.car()))
    state = models.snapshot()
    _invoke()
    yield from until(lambda: len(bpy.data.objects) > 1)
    press("ESC")
    yield from until(lambda: not window().modal_operators)
    assert models.snapshot() == state
    _invoke()
    yield from until(lambda: not window().modal_operators)
    assert len(roots_in(bpy.context.scene)[0].skidpad.wheels) == 4
    assert "4 wheels" in bpy.context.window_manager.operators[-1].notes
    operate(bpy.ops.ed.undo)
    assert models.snapshot() == state


def a_long_rig_offers_generated_wheels():
    yield from _start(models.body)
    _invoke()
    yield from until(lambda: not window().modal_operators)
    yield
    press("RET")
    yield from until(lambda: roots_in(bpy.context.scene))


def rig_can_be_redone_with_the_other_end_forward():
    yield from _start(lambda: models.joined(models.car()))
    operate(bpy.ops.skidpad.rig, "INVOKE_DEFAULT", True)
    nose = roots_in(bpy.context.scene)[0].matrix_world.col[1].copy()
    yield
    bpy.context.window_manager.operators[-1].flip_forward = True
    operate(bpy.ops.ed.undo_redo)  # as the redo panel does, which shows only if this may run
    (root,) = roots_in(bpy.context.scene)
    assert root.matrix_world.col[1].dot(nose) < -0.99
    with pytest.raises(RuntimeError, match="does not apply to what is selected"):
        operate(bpy.ops.skidpad.rig, "INVOKE_DEFAULT")


SCENES = (
    esc_stops_a_long_rig_and_a_finished_one_is_one_undo_step,
    a_long_rig_offers_generated_wheels,
    rig_can_be_redone_with_the_other_end_forward,
)
