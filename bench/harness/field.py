"""A field of vehicles on a ring, of which the user drives one."""

import math

import bpy

from skidpad import api

RADIUS = 120


def ten_on_a_ring(preset: str, count: int = 10) -> bpy.types.Object:
    """Returns the user's vehicle, which has the middle of the ring to itself."""
    for obj in bpy.data.objects[:]:
        bpy.data.objects.remove(obj)
    bpy.context.scene.frame_end = 250
    bpy.ops.mesh.primitive_grid_add(size=600, x_subdivisions=100, y_subdivisions=100)
    bpy.ops.curve.primitive_bezier_circle_add(radius=RADIUS)
    ring = bpy.context.object
    for number in range(1, count):
        angle, rival = number * math.tau / count, api.add_vehicle(preset)
        rival.location = RADIUS * math.cos(angle), RADIUS * math.sin(angle), 0
        rival.rotation_euler.z = angle
        rival.skidpad.ai.path, rival.skidpad.controller.control_source = ring, "AI"
    root = api.add_vehicle(preset)
    root.location = 0, 0, 0
    api.take_controls(root)
    return root


def weave(drive) -> dict[str, float]:
    """Round and round, never quite the same."""
    speed = drive.sample.drive["speed"][-1, drive.watched]
    return {"throttle": 0.5 if speed < 10 else 0.0, "steer": 0.4 + 0.1 * math.sin(drive.time)}


def drive_for(root: bpy.types.Object, seconds: float) -> None:
    """Leaves the drive under way."""
    drive = api.begin_drive(root)
    while drive.time < seconds:
        drive.set_intent(**weave(drive))
        drive.advance(0.1)
