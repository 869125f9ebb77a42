"""Drives a real window with simulated input. `test_window.py` runs it, and reads the results that it writes.

Each scene is a generator: whenever it yields, Blender's main loop takes a turn.
"""

import json
import sys
import traceback
from pathlib import Path

import bpy
import grounds
import window_drives
import window_rigging
from cars import all_keys, base_car, key_intent
from roads import curve_object
from window_input import operate, press, select_only, send, until, viewport, window
from window_panels import every_declared_field_is_on_a_panel

import skidpad
from skidpad import api
from skidpad.ops.bake import SKIDPAD_OT_bake
from skidpad.scene.bake.latest import latest_bake
from skidpad.ui import live_update, preview_overlay


def settled():
    yield
    yield
    monitor = live_update.monitor
    yield from until(lambda: not monitor.edited and monitor.run is None)


def baked_car():
    """Starts a file whose undo history ends with a baked car."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    # Drawing in software takes most of the time.
    viewport()["area"].spaces.active.shading.type = "WIREFRAME"
    viewport()["area"].spaces.active.overlay.show_overlays = False
    bpy.context.scene.frame_end = 72
    grounds.grid(size=400)
    root = base_car()
    key_intent(root, "throttle", {1: 0.5})
    root.skidpad.intent.steer = 0.2
    select_only(root)
    api.bake()
    send("MOUSEMOVE", "NOTHING")
    yield
    operate(bpy.ops.ed.undo_push, message="Baked")
    return root


def undo_steps():
    count = 0
    with bpy.context.temp_override(**viewport()):
        while bpy.ops.ed.undo.poll():
            bpy.ops.ed.undo()
            count += 1
        for _ in range(count):
            bpy.ops.ed.redo()
    return count


def a_long_bake_shows_progress_and_esc_keeps_the_last_one():
    root = yield from baked_car()
    before, shown, show = all_keys(), [], SKIDPAD_OT_bake.show
    SKIDPAD_OT_bake.show = lambda self, context, text: (shown.append(text), show(self, context, text))
    root.skidpad.intent.steer, bpy.context.scene.frame_end = -0.3, 200_000
    assert operate(bpy.ops.skidpad.bake, "INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    yield from until(lambda: len({text for text in shown if "Simulating" in text}) > 1)
    press("ESC")
    yield from until(lambda: not window().modal_operators)
    percent = [int(text.split()[-1].removesuffix("%")) for text in shown[:-1] if "Simulating" in text]
    assert percent == sorted(percent) and percent[0] < percent[-1] < 100 and shown[-1] is None
    assert all_keys() == before


def a_drag_rebakes_as_it_goes_and_is_one_undo_step():
    yield from baked_car()
    bpy.context.scene.skidpad.bake.live_update = True
    select_only(bpy.data.objects["Road"])
    operate(bpy.ops.ed.undo_push, message="Live")
    steps, first = undo_steps(), all_keys()
    yield from settled()
    for key in "RX":  # tilts the road
        press(key)
        yield
    for across in (3, 6):
        before = all_keys()
        send("MOUSEMOVE", "NOTHING", across)
        yield from until(lambda before=before: all_keys() != before)
        assert window().modal_operators
    press("RET", 6)
    yield from until(lambda: not window().modal_operators)
    yield from settled()
    last = all_keys()
    assert not api.is_stale()
    for move, expected in ((bpy.ops.ed.undo, first), (bpy.ops.ed.redo, last)):
        operate(move)
        yield from settled()
        assert all_keys() == expected
    assert undo_steps() == steps + 1
    yield from settled()
    assert not [action for action in bpy.data.actions if "Backup" in action.name]


def edit_mode_rebakes_and_playback_does_not():
    yield from baked_car()
    bpy.context.scene.skidpad.bake.live_update = True
    select_only(bpy.data.objects["Road"])
    operate(bpy.ops.object.mode_set, mode="EDIT")
    operate(bpy.ops.mesh.select_all, action="SELECT")
    yield from settled()
    before = all_keys()
    operate(bpy.ops.transform.translate, value=(0, 0, -0.2))
    yield from until(lambda: all_keys() != before)
    assert bpy.context.mode == "EDIT_MESH"
    baked = latest_bake(bpy.data.objects["Car"])[0]
    operate(bpy.ops.mesh.select_all, action="DESELECT")
    operate(bpy.ops.screen.animation_play)
    yield from until(lambda: bpy.context.scene.frame_current > 12)
    assert latest_bake(bpy.data.objects["Car"])[0] is baked
    before, bpy.data.objects["Car"].skidpad.intent.steer = all_keys(), -0.2
    yield from until(lambda: all_keys() != before)
    operate(bpy.ops.screen.animation_cancel)


def undo_with_live_update_off_shows_what_is_stale():
    root = yield from baked_car()
    root.skidpad.intent.steer = -0.2
    root.update_tag()
    bpy.context.scene.skidpad.bake.live_update = True
    operate(bpy.ops.ed.undo_push, message="Edit")
    before = all_keys()
    yield from until(lambda: all_keys() != before)
    operate(bpy.ops.ed.undo)
    yield
    assert not bpy.context.scene.skidpad.bake.live_update
    stale = all_keys() != before
    assert api.is_stale() == stale
    live_update.shown_status(bpy.context)
    yield from settled()
    assert live_update.monitor.status.stale == stale
    assert api.bake().backups == [] and all_keys() == before


def undo_is_safe_after_live_update_has_made_the_first_bake():
    yield from baked_car()
    baked = all_keys()
    api.clear_bake()
    unbaked = all_keys()
    for live in (False, False, True):
        bpy.context.scene.skidpad.bake.live_update = live
        operate(bpy.ops.ed.undo_push, message="Step")
    yield from until(lambda: all_keys() == baked)
    operate(bpy.ops.ed.undo)
    assert all_keys() == unbaked and not bpy.data.objects["Car"].skidpad.chassis.skidpad.bake.checksums
    operate(bpy.ops.ed.redo)
    yield from until(lambda: all_keys() == baked)
    for _ in range(2):
        operate(bpy.ops.ed.undo_push, message="Step")
    operate(bpy.ops.ed.undo)
    assert all_keys() == baked and not api.is_stale()


def drive_along_curve_is_one_undo_step_and_its_preview_draws():
    root = yield from baked_car()
    space, before = viewport()["area"].spaces.active, all_keys()
    select_only(curve_object([(5, 5, 0), (35, 5, 0), (35, 25, 0)], "POLY"))
    root.skidpad.ai.avoid_obstacles = bpy.context.scene.skidpad.preview.forces = True
    operate(bpy.ops.ed.undo_push, message="Curve")
    steps = undo_steps()
    operate(bpy.ops.skidpad.drive_along_curve, "INVOKE_DEFAULT", True, fit_range=True)
    yield from until(lambda: not window().modal_operators)
    space.overlay.show_overlays = True
    yield from until(lambda: preview_overlay.overlay.legend)
    assert len(preview_overlay.overlay.batches) >= 3 and bpy.context.scene.frame_end > 150
    assert undo_steps() == steps + 1
    operate(bpy.ops.ed.undo)
    root = bpy.data.objects["Car"]
    assert all_keys() == before and root.location[:] == (0, 0, 0) and root.skidpad.ai.path is None
    assert bpy.context.scene.frame_end == 72
    yield from until(lambda: not preview_overlay.overlay.board.top_speed)

    bpy.context.scene.frame_end = 200_000
    assert operate(bpy.ops.skidpad.drive_along_curve, "INVOKE_DEFAULT") == {"RUNNING_MODAL"}
    press("ESC")
    yield from until(lambda: not window().modal_operators)
    assert root.location[:] == (0, 0, 0) and root.skidpad.controller.control_source == "KEYS"


def nothing_runs_on_after_a_load_or_once_disabled():
    for stop in (lambda: bpy.ops.wm.read_homefile(use_empty=True), skidpad.unregister):
        yield from baked_car()
        bpy.context.scene.frame_end, bpy.context.scene.skidpad.bake.live_update = 200_000, True
        yield from until(lambda: live_update.monitor.status.progress)
        stop()
        yield
        assert live_update.monitor.run is None and not bpy.app.timers.is_registered(live_update._tick)
    lists = [handlers for handlers in bpy.app.handlers if isinstance(handlers, list)]
    assert not [h for handlers in lists for h in handlers if h.__module__.startswith(skidpad.__name__)]
    skidpad.register()


def a_root_is_duplicated_with_its_parts():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    root = api.add_vehicle("KART")
    count = len(bpy.data.objects)
    press("ESC")  # the splash screen
    send("MOUSEMOVE", "NOTHING")
    yield
    region = viewport()["region"]
    window().event_simulate(
        "D", "PRESS", x=region.x + region.width // 3, y=region.y + region.height // 3, shift=True
    )
    yield from until(lambda: len(bpy.data.objects) > count)
    press("RET")
    yield from until(lambda: not window().modal_operators)
    copy = bpy.context.view_layer.objects.active
    assert copy != root and len(bpy.data.objects) == 2 * count
    copy.location.x += 5
    assert len(api.bake().roots) == 2
    bpy.context.view_layer.objects.active = copy.skidpad.chassis
    root.select_set(True)
    operate(bpy.ops.skidpad.select_parts)
    operate(bpy.ops.object.delete)
    assert set(bpy.context.scene.objects) == {root, *root.children_recursive}


SCENES = (
    *window_rigging.SCENES,
    a_root_is_duplicated_with_its_parts,
    every_declared_field_is_on_a_panel,
    a_long_bake_shows_progress_and_esc_keeps_the_last_one,
    a_drag_rebakes_as_it_goes_and_is_one_undo_step,
    edit_mode_rebakes_and_playback_does_not,
    undo_with_live_update_off_shows_what_is_stale,
    undo_is_safe_after_live_update_has_made_the_first_bake,
    drive_along_curve_is_one_undo_step_and_its_preview_draws,
    *window_drives.SCENES,
    nothing_runs_on_after_a_load_or_once_disabled,
)


def play(path):
    results = {}
    for scene in SCENES:
        try:
            yield from scene()
            results[scene.__name__] = "passed"
        except Exception:
            results[scene.__name__] = traceback.format_exc()
        path.write_text(json.dumps(results))
    operate(bpy.ops.wm.quit_blender)


if __name__ == "__main__":
    bpy.context.preferences.view.use_save_prompt = False
    turns = play(Path(sys.argv[1]))
    bpy.app.timers.register(lambda: None if next(turns, "done") else 0.01, persistent=True)
