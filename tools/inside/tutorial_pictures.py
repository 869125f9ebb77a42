"""Follows the tutorial with its own buttons, and takes a picture of each step: see `screenshots`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from skidpad import api
from skidpad.scene.vehicles import roots_in
from skidpad.sim.polylines import curvatures

sys.path.insert(0, str(Path(__file__).parents[2]))

from tools.inside.screenshots import (
    Turns,
    look,
    new_scene,
    open_only,
    play,
    shoot,
    show_sidebar,
    viewport,
)

buttons: Any = bpy.ops.skidpad


def _press(operator: Any, **options: Any) -> None:
    with bpy.context.temp_override(**viewport()):
        operator("EXEC_DEFAULT", True, **options)


def _rig() -> None:
    """The model is a built-in car's meshes without their rig, as an import would leave them."""
    built = api.add_vehicle("ROAD_CAR")
    bpy.context.view_layer.update()
    parts = [built, *built.children_recursive]
    for part in (part for part in parts if part.type == "MESH"):
        loose = bpy.data.objects.new("Saloon", part.data)
        loose.matrix_world = part.matrix_world
        bpy.context.scene.collection.objects.link(loose)
        loose.select_set(True)
    bpy.data.batch_remove(parts)
    _press(bpy.ops.ed.undo_push)
    _press(buttons.rig)
    look((-0.2, -0.2, 1.3), 72, 40, 9)


def _show_redo_panel() -> Turns:
    viewport()["window"].cursor_warp(230, 700)
    yield from [None] * 3
    with bpy.context.temp_override(**viewport()):
        bpy.ops.screen.redo_last("INVOKE_DEFAULT")


def _lay_track() -> None:
    _press(buttons.add_track, preset="CIRCUIT", seed=3)
    points = api.track_path(bpy.context.view_layer.objects.active).points
    x, y, _ = (points.min(axis=0) + points.max(axis=0)) / 2
    viewport()["area"].spaces.active.clip_start = 5
    look((x + 8, y + 55, 0), 40, 90, 440)


def _race() -> None:
    _press(buttons.drive_along_curve, fit_range=True)
    _press(buttons.set_driving_style, style="RACE")
    _press(buttons.drive_along_curve, fit_range=True)
    bpy.context.scene.frame_set(300)


def _film() -> None:
    for frame, kind in ((1, "CHASE"), (120, "TRACKSIDE")):
        bpy.context.scene.frame_set(frame)
        _press(buttons.add_camera, kind=kind)
        _press(buttons.cut_to_camera)
    bpy.context.scene.frame_set(150)
    bpy.context.scene.skidpad.preview.show = False
    viewport()["area"].spaces.active.region_3d.view_perspective = "CAMERA"
    viewport()["area"].spaces.active.region_3d.view_camera_offset = 0.09, 0
    viewport()["area"].spaces.active.region_3d.view_camera_zoom = 8


def _dress() -> None:
    scene, track = bpy.context.scene, bpy.context.view_layer.objects.active
    points = api.track_path(track).points
    scene.cursor.location = points[np.abs(curvatures(points, True)).argmax()]
    _press(buttons.add_drift)
    _press(buttons.drive_along_curve, fit_range=True)
    for name in ("add_lights", "add_skid_marks", "add_dust", "add_sound"):
        _press(getattr(buttons, name))
    (root,) = roots_in(scene)
    sliding = [frame for frame in range(1, scene.frame_end, 4) if api.drive_state(root, frame).drifting]
    scene.frame_set(sliding[len(sliding) * 2 // 3])
    track.hide_set(True)


# Each picture's name, the step that it shows, and the panels that are open in it.
STEPS: tuple[tuple[str, Callable[[], None], tuple[str, ...]], ...] = (
    ("tutorial-rig", _rig, ("Skidpad",)),
    ("tutorial-track", _lay_track, ("Skidpad", "Track")),
    ("preview-circuit", _race, ("Skidpad", "Driver")),
    ("tutorial-cameras", _film, ("Cameras",)),
    ("tutorial-effects", _dress, ("Direct", "Effects")),
)


def _picture(number: int) -> Turns:
    name, _, panels = STEPS[number]
    open_only(panels)
    yield from new_scene()
    for _, step, _ in STEPS[: number + 1]:
        step()
    yield from show_sidebar()
    if step is _rig:
        yield from _show_redo_panel()
    yield from shoot(name)


if __name__ == "__main__":
    play(*(partial(_picture, number) for number in range(len(STEPS))))
