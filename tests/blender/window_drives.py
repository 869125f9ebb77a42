"""Scenes for `window_scenes` in which somebody drives."""

import time
from collections import Counter

import bpy
import grounds
import numpy as np
from cars import all_keys, base_car, path_of
from virtual_devices import VirtualDevice
from window_input import operate, press, select_only, send, until, viewport, window

import skidpad
from skidpad import api
from skidpad.ops import drive as driving
from skidpad.scene.bake.latest import latest_bake
from skidpad.scene.live import under_way


def parked_car():
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    viewport()["area"].spaces.active.shading.type = "WIREFRAME"
    viewport()["area"].spaces.active.overlay.show_overlays = False
    bpy.context.scene.frame_end = 24
    grounds.grid(size=400)
    select_only(base_car())
    send("MOUSEMOVE", "NOTHING")
    yield
    operate(bpy.ops.ed.undo_push, message="Parked")
    return bpy.data.objects["Car"]


def start(**properties):
    assert operate(bpy.ops.skidpad.drive, "INVOKE_DEFAULT", True, **properties) == {"RUNNING_MODAL"}
    return driving.sessions[0].player


def speed(player):
    return player.drive.sample.drive["speed"][-1, 0]


def stopped():
    yield from until(lambda: not window().modal_operators)
    assert not (driving.sessions or under_way)


def keys_drive_and_esc_leaves_a_bake_that_can_be_discarded_and_brought_back():
    root = yield from parked_car()
    view = viewport()["area"].spaces.active.region_3d
    before, player = view.view_location.copy(), start()
    frames, play = [], player.play
    player.play = lambda elapsed: (play(elapsed), frames.append((elapsed, player.drive.intent.throttle)))
    yield from until(lambda: len(frames) > 2)
    frames.clear()
    send("W")
    yield from until(lambda: frames)
    assert frames[0][1] == 1  # in the very next frame
    send("RIGHT_ARROW")
    yield from until(lambda: speed(player) > 4)
    assert root.skidpad.chassis.location.length > 0.5 and view.view_location != before
    send("WINDOW_DEACTIVATE", "NOTHING")
    yield from until(lambda: player.drive.intent.throttle == player.drive.intent.steer == 0)
    press("T")
    yield from until(lambda: player.slow_motion)
    frames.clear()
    since = player.drive.time
    yield from until(lambda: len(frames) > 2)
    assert abs(player.drive.time - since - 0.25 * sum(elapsed for elapsed, _ in frames)) < 1e-6
    press("ESC")
    yield from stopped()
    assert api.take_names(root) == ["Take 1"] and view.view_location == before
    assert viewport()["area"].spaces.active.show_region_toolbar
    end = path_of(root.skidpad.chassis, [bpy.context.scene.frame_end])[0]
    assert end[0] < -0.2 and end[1] < -1 and not latest_bake(root)[0].strayed

    keys = all_keys()
    operate(bpy.ops.skidpad.discard_take, "INVOKE_DEFAULT", True)
    assert not api.take_names(root) and all_keys() != keys
    operate(bpy.ops.ed.undo)
    yield
    root = bpy.data.objects["Car"]
    assert api.take_names(root) == ["Take 1"] and all_keys() == keys

    bpy.context.scene.frame_set(20)
    first, player = path_of(root.skidpad.chassis, range(1, 21)), start(punch_in=True)
    yield from until(lambda: player.on_screen.radius)
    region, (x, y) = viewport()["region"], player.on_screen.centre
    window().event_simulate("LEFTMOUSE", "PRESS", x=region.x + int(x), y=region.y + int(y))
    window().event_simulate("MOUSEMOVE", "NOTHING", x=region.x + int(x), y=region.y + int(y) + 200)
    yield from until(lambda: player.drive.intent.throttle == 1)
    send("LEFTMOUSE", "RELEASE")
    press("RET")
    yield from stopped()
    assert api.playing_take(root) == "Take 2"
    assert np.array_equal(path_of(root.skidpad.chassis, range(1, 21)), first)

    bpy.context.scene.frame_set(40_000)  # far more to catch up with than a few frames allow
    space = viewport()["area"].spaces.active
    keys, player = all_keys(), start(punch_in=True)
    catch_up, player.drive.catch_up = player.drive.catch_up, lambda _: catch_up(0)  # a stride in each frame
    yield from until(lambda: player.clock > 0.1)
    send("MIDDLEMOUSE")
    send("MOUSEMOVE", "NOTHING", 20)
    press("C")
    press("ESC")
    yield from stopped()
    assert player.drive.is_behind and api.take_names(root) == ["Take 1", "Take 2"] and all_keys() == keys
    assert space.show_region_toolbar
    send("MIDDLEMOUSE", "RELEASE")


def a_drive_that_stops_at_once_gives_the_toolbar_and_the_sidebar_back():
    yield from parked_car()
    space = viewport()["area"].spaces.active
    space.show_region_ui = True
    start()
    driving.interrupt()
    slid = time.monotonic() + 0.4  # Blender slides them away over a tenth of a second
    yield from until(lambda: time.monotonic() > slid)
    assert space.show_region_toolbar and space.show_region_ui
    send("MOUSEMOVE", "NOTHING", 1)
    yield from stopped()


def a_gamepad_drives_and_can_be_unplugged():
    root = yield from parked_car()
    player = start()
    yield from until(lambda: player.drive.time > 0.1)
    with VirtualDevice("GAMECONTROLLER") as pad:
        pad.set(TRIGGERRIGHT=1, TRIGGERLEFT=-1, LEFTX=-0.6)
        yield from until(lambda: speed(player) > 4)
    yield from until(lambda: player.drive.intent.throttle == 0)
    with VirtualDevice("GAMECONTROLLER") as pad:
        pad.set(START=True)
        yield from stopped()
    end = path_of(root.skidpad.chassis, [bpy.context.scene.frame_end])[0]
    assert api.take_names(root) == ["Take 1"] and end[0] > 0.1 and end[1] < -1


def undoing_loading_or_disabling_ends_a_drive_and_leaves_nothing():
    def handlers():
        lists = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
        return Counter(each.__name__ for found in lists if isinstance(found, list) for each in found)

    class Listener(bpy.types.Operator):
        bl_idname, bl_label = "test.count_timer_events", "Count"

        def invoke(self, context, _event):
            context.window_manager.modal_handler_add(self)
            return {"RUNNING_MODAL"}

        def modal(self, _context, event):
            heard.append(event.type)
            return {"FINISHED"} if event.type == "F19" else {"PASS_THROUGH"}

    bpy.utils.register_class(Listener)
    for interrupt in (
        lambda: operate(bpy.ops.ed.undo),
        lambda: bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True),
        lambda: bpy.ops.preferences.addon_disable(module=skidpad.__name__),
    ):
        yield from parked_car()
        operate(bpy.ops.ed.undo_push, message="Again")
        before, player, heard = handlers(), start(), []
        send("W")
        yield from until(lambda player=player: speed(player) > 0.5)
        interrupt()
        send("W", "RELEASE")
        yield from stopped()
        operate(bpy.ops.test.count_timer_events, "INVOKE_DEFAULT")
        for _ in range(8):
            yield
        press("F19")
        yield from until(lambda: not window().modal_operators)
        assert "TIMER" not in heard
        if skidpad.__name__ not in bpy.context.preferences.addons:
            bpy.ops.preferences.addon_enable(module=skidpad.__name__)
        assert not handlers() - before
        if root := bpy.data.objects.get("Car"):
            assert not api.take_names(root) and root.skidpad.chassis.location.length == 0
    bpy.utils.unregister_class(Listener)


SCENES = (
    keys_drive_and_esc_leaves_a_bake_that_can_be_discarded_and_brought_back,
    a_drive_that_stops_at_once_gives_the_toolbar_and_the_sidebar_back,
    a_gamepad_drives_and_can_be_unplugged,
    undoing_loading_or_disabling_ends_a_drive_and_leaves_nothing,
)
