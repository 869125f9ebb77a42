"""Renders a picture of built-in vehicles for the docs.

python tools/dev.py run tools/inside/vehicles_picture.py [NAME] [--samples N] [--width PIXELS] [--output FILE]
"""

import argparse
import math
from pathlib import Path
from typing import Any

import bpy
from mathutils import Vector

from skidpad import api

# Where each stands, in metres, and its heading and steering in degrees.
CARS = {
    "TRUCK": (5.7, 7.4, -42, 0),
    "MONSTER_TRUCK": (-5.3, 7.0, 38, 14),
    "PICKUP": (-0.3, 5.4, -48, -16),
    "ROAD_CAR": (-4.5, -0.3, 48, 20),
    "DRIFT_CAR": (0.35, -1.6, -42, -24),
    "BUGGY": (4.9, -0.2, -48, -18),
    "KART": (-2.3, -4.0, 48, 14),
}
MACHINES = {
    "SEMI_TRACTOR": (4.0, 7.6, -58, 0),
    "SEMI_TRAILER": None,  # hitched to the one before
    "TANK": (-4.5, 1.2, 50, 0),
    "OVERLANDER": (5.3, 1.3, -52, -14),
    "BAJA_RACER": (-2.4, 9.0, -50, -16),
    "TRAIL_RIG": (0.9, 2.6, -42, -16),
    "ROCK_CRAWLER": (1.5, -3.2, -48, -18),
    "SPORT_BIKE": (-1.9, -4.8, 58, 0),
    "BICYCLE": (-4.0, -4.6, 62, 0),
}
LINE_UPS: dict[str, dict[str, Any]] = {"vehicles": CARS, "machines": MACHINES}


def aimed(data: Any, location: tuple[float, float, float], target: tuple[float, float, float]) -> Any:
    obj = bpy.data.objects.new(data.name, data)
    obj.location = location
    obj.rotation_euler = (Vector(location) - Vector(target)).to_track_quat("Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(obj)
    return obj


def build_studio(scene: Any) -> None:
    bpy.ops.mesh.primitive_plane_add(size=400)
    floor: Any = bpy.data.materials["Material"]
    inputs = floor.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (0.2, 0.21, 0.23, 1)
    inputs["Roughness"].default_value = 0.9
    inputs["Specular IOR Level"].default_value = 0
    bpy.context.object.data.materials.append(floor)
    scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.2, 0.22, 0.26, 1)
    for location, size, power in (
        ((0, 1, 11), (22, 7), 1900),
        ((-13, -11, 6), (9, 4), 1500),
        ((14, -8, 5), (9, 3), 1000),
    ):
        light: Any = bpy.data.lights.new("Softbox", "AREA")
        light.shape, light.energy, (light.size, light.size_y) = "RECTANGLE", power, size
        aimed(light, location, (0, 1, 0))
    scene.camera = aimed(bpy.data.cameras.new("Camera"), (0, -24, 6.6), (0.15, 1.5, 1.12))
    scene.camera.data.lens = 58


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="vehicles", choices=LINE_UPS)
    parser.add_argument("--samples", type=int, default=64)
    parser.add_argument("--width", type=int, default=1600)
    parser.add_argument("--output", type=Path)
    options = parser.parse_args()
    output = options.output or Path(__file__).parents[2] / f"docs/images/{options.name}.jpg"

    scene: Any = bpy.context.scene
    bpy.data.batch_remove(scene.objects)
    for kind, place in LINE_UPS[options.name].items():
        root = api.add_vehicle(kind)
        if place is None:
            continue
        x, y, heading, steer = place
        root.location, root.rotation_euler.z = (x, y, 0), math.radians(heading)
        for wheel in root.skidpad.wheels[:2]:
            wheel.hub.rotation_euler.z = math.radians(steer)
    build_studio(scene)

    render = scene.render
    render.engine, render.filepath = "CYCLES", str(output.resolve())
    render.resolution_x, render.resolution_y = options.width, round(options.width * 0.45)
    render.image_settings.file_format, render.image_settings.quality = "JPEG", 88
    scene.cycles.samples, scene.cycles.max_bounces, scene.cycles.sample_clamp_indirect = options.samples, 4, 2
    scene.cycles.use_denoising = False  # not every build has a denoiser
    scene.cycles.caustics_reflective = False
    scene.view_settings.view_transform = "Khronos PBR Neutral"
    bpy.ops.render.render(write_still=True)


if __name__ == "__main__":
    main()
