"""Renders the docs' picture of the cameras: `python tools/dev.py run tools/inside/cameras_picture.py`."""

import tempfile
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from skidpad import api

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "images" / "cameras.jpg"
WIDTH, HEIGHT, TILES = 256, 144, 100
SHOTS = {"CHASE": 70, "BONNET": 70, "WHEEL": 70, "TRACKSIDE": 52}  # frames
SPEEDS = {"ROAD_CAR": 18, "SPORT_BIKE": 18, "TANK": 6, "SEMI_TRACTOR": 10}


def _set_stage() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene: Any = bpy.context.scene
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=TILES, y_subdivisions=TILES, size=600)
    mesh: Any = scene.objects[0].data
    for grey in (0.7, 0.85):
        mesh.materials.append(bpy.data.materials.new("Tile"))
        mesh.materials[-1].diffuse_color = (grey, grey, grey, 1)
    mesh.polygons.foreach_set("material_index", [(tile + tile // TILES) % 2 for tile in range(TILES**2)])
    scene.world = bpy.data.worlds.new("Sky")
    scene.world.color, scene.view_settings.view_transform, scene.frame_end = (
        (0.45, 0.62, 0.85),
        "Standard",
        150,
    )
    render = scene.render
    render.engine, render.resolution_x, render.resolution_y = "BLENDER_WORKBENCH", WIDTH, HEIGHT
    scene.display.render_aa = "5"
    return scene


def _row(preset: str, folder: str) -> np.ndarray:
    scene, tiles = _set_stage(), []
    root: Any = api.add_vehicle(preset)
    if preset == "SEMI_TRACTOR":
        api.hitch(api.add_vehicle("SEMI_TRAILER"), root)
    root.skidpad.start_speed, root.skidpad.intent.throttle = SPEEDS[preset], 0.5
    for frame, steer in ((20, 0), (40, -0.6)):
        root.skidpad.intent.steer = steer
        root.keyframe_insert("skidpad.intent.steer", frame=frame)
    api.bake()
    for kind, frame in SHOTS.items():
        scene.camera, scene.render.filepath = api.add_camera(root, kind), f"{folder}/{kind}.png"
        scene.frame_set(frame)
        bpy.ops.render.render(write_still=True)
        tile: Any = bpy.data.images.load(scene.render.filepath)
        tiles.append(np.pad(np.reshape(tile.pixels[:], (HEIGHT, WIDTH, 4)), ((1, 1), (1, 1), (0, 0))))
    return np.hstack(tiles)


with tempfile.TemporaryDirectory() as scratch:
    pixels = np.vstack([_row(preset, scratch) for preset in reversed(SPEEDS)]).astype(np.float32)
picture: Any = bpy.data.images.new("Cameras", pixels.shape[1], pixels.shape[0])
picture.pixels.foreach_set(pixels.ravel())
picture.file_format = "JPEG"
picture.save(filepath=str(PICTURE), quality=85)
