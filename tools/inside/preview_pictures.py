"""Takes the screenshots of the preview for the docs.

xvfb-run -a -s "-screen 0 1400x900x24 -fbdir /tmp" \\
    python tools/dev.py run --window tools/inside/preview_pictures.py /tmp/Xvfb_screen0
"""

import math
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Euler

from skidpad import api

IMAGES = Path(__file__).resolve().parents[2] / "docs" / "images"
Turns = Iterator[None]


def _viewport() -> dict[str, Any]:
    window = bpy.context.window_manager.windows[0]
    area = next(area for area in window.screen.areas if area.type == "VIEW_3D")
    return {"window": window, "area": area, "region": next(r for r in area.regions if r.type == "WINDOW")}


def _new_scene() -> Turns:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    yield
    with bpy.context.temp_override(**_viewport()):
        bpy.ops.screen.screen_full_area()
    yield
    space = _viewport()["area"].spaces.active
    space.show_gizmo = space.show_region_toolbar = space.show_region_header = False
    for name in ("floor", "axis_x", "axis_y", "cursor", "text", "extras", "relationship_lines"):
        setattr(space.overlay, f"show_{name}", False)
    space.overlay.show_object_origins = space.overlay.show_outline_selected = False


def _block(name: str, size: tuple[float, ...], location: tuple[float, ...], colour: tuple[float, ...]) -> Any:
    with bpy.context.temp_override(**_viewport()):
        bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    block: Any = bpy.context.view_layer.objects.active
    block.name, block.scale = name, size
    block.data.materials.append(bpy.data.materials.new(name))
    block.data.materials[0].diffuse_color = (*colour, 1)
    return block


def _shoot(name: str, root: Any, frame: int, aim: Any, tilt: float, bearing: float, distance: float) -> Turns:
    bpy.context.scene.frame_set(frame)
    bpy.context.view_layer.objects.active = root
    view = _viewport()["area"].spaces.active.region_3d
    view.view_location, view.view_distance = aim or root.skidpad.chassis.matrix_world.translation, distance
    view.view_rotation = Euler((math.radians(tilt), 0, math.radians(bearing))).to_quaternion()
    yield from [None] * 4
    area = _viewport()["area"]
    pixels = _screen()[area.y : area.y + area.height, area.x : area.x + area.width]
    picture: Any = bpy.data.images.new(name, pixels.shape[1], pixels.shape[0])
    picture.pixels.foreach_set(pixels.ravel())
    picture.file_format = "JPEG"
    picture.save(filepath=str(IMAGES / f"{name}.jpg"), quality=88)


def _screen() -> np.ndarray:
    """RGBA from the bottom row up, read from Xvfb's XWD file: Blender's own screenshots are black there."""
    data = Path(sys.argv[1]).read_bytes()
    width, height = np.frombuffer(data, ">u4", 6)[4:].tolist()
    rows = np.frombuffer(data[-4 * width * height :], np.uint8).reshape(height, width, 4)[::-1]
    return np.dstack([rows[..., 2::-1] / 255, np.ones((height, width))]).astype(np.float32)


def _circuit() -> Turns:
    yield from _new_scene()
    track, root = api.add_track("CIRCUIT", seed=3), api.add_vehicle("ROAD_CAR")
    ai = root.skidpad.ai
    ai.pace, ai.max_speed, ai.corner_speed, ai.racing_line = 0.9, 45, 20, 1
    api.drive_along_curve(root, track, fit_range=True)
    points = api.track_path(track).points
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    track.hide_set(True)
    space = _viewport()["area"].spaces.active
    space.show_region_ui, space.clip_start = True, 5
    yield from [None] * 3
    next(r for r in _viewport()["area"].regions if r.type == "UI").active_panel_category = "Skidpad"
    yield from _shoot("preview-circuit", root, 300, (middle[0] + 8, middle[1] + 45, 0), 40, 90, 400)


def _waypoints() -> Turns:
    yield from _new_scene()
    _block("Yard", (400, 400, 1), (0, 0, -0.5), (0.09, 0.09, 0.1))
    _block("Crate", (2, 2, 2), (33.5, -12, 1), (0.6, 0.35, 0.12))
    root = api.add_vehicle("PICKUP")
    for x, y in ((0, 0), (14, -8), (36, -6), (52, -16), (56, 6), (34, 14), (22, 8), (30, 24)):
        api.add_waypoint(root, (x, y, 0))
    root.skidpad.ai.avoid_obstacles, root.skidpad.ai.reach_distance = True, 2
    api.add_stop(root, 4)
    api.drive_along_curve(root, fit_range=True)
    yield from _shoot("preview-waypoints", root, 100, (33, 1, 0), 48, 0, 55)


def _forces() -> Turns:
    yield from _new_scene()
    _block("Yard", (400, 400, 1), (0, 0, -0.5), (0.09, 0.09, 0.1))
    _block("Ramp", (5, 6, 1), (0, -8, -0.3), (0.3, 0.3, 0.32)).rotation_euler.x = math.radians(-7)
    root = api.add_vehicle("DRIFT_CAR", location=(0, 0, 0))
    root.location, root.skidpad.start_speed, bpy.context.scene.skidpad.preview.forces = (0, 0, 0), 14, True
    for frame, steer, handbrake in ((30, 0, False), (38, -0.6, True), (52, -0.3, False)):
        root.skidpad.intent.steer, root.skidpad.intent.handbrake = steer, handbrake
        for name in ("steer", "handbrake"):
            root.skidpad.intent.keyframe_insert(name, frame=frame)
    bpy.context.scene.frame_end = 90
    api.bake()
    bpy.context.scene.frame_set(54)
    x, y, _ = root.skidpad.chassis.matrix_world.translation
    yield from _shoot("preview-forces", root, 54, (x, y + 4.5, 0), 62, 50, 17)


def _play() -> Turns:
    try:
        for scene in (_circuit, _waypoints, _forces):
            yield from scene()
    finally:
        with bpy.context.temp_override(**_viewport()):
            bpy.ops.wm.quit_blender()


if __name__ == "__main__":
    bpy.context.preferences.view.use_save_prompt = False
    turns = _play()
    bpy.app.timers.register(lambda: None if next(turns, "done") else 0.2, persistent=True)
