"""Drives that slide, and ways to read what the effects show at a frame."""

import bmesh
import bpy
import numpy as np
from cars import base_car, key_intent, mesh_object

from skidpad.scene import arrays


def road(surface="TARMAC"):
    obj = mesh_object("Road", bmesh.ops.create_grid, x_segments=1, y_segments=1, size=300)
    obj.skidpad.ground.surface = surface
    return obj


def rolling_car(speed=15, last_frame=90, **place):
    bpy.context.scene.frame_end = last_frame
    root = base_car(**place)
    root.skidpad.start_speed = speed
    return root


def locking_car(speed=15, **place):
    """It locks all four wheels at frame 20, and slides to a stop."""
    root = rolling_car(speed, **place)
    controller = root.skidpad.controller
    controller.anti_lock, controller.brake_torque = False, 30_000
    key_intent(root, "brake", {1: 0, 20: 1}, "CONSTANT")
    return root


def evaluated(obj, frame):
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    return obj.evaluated_get(bpy.context.evaluated_depsgraph_get())


def shown_points(obj, frame):
    """The world positions of a mesh's vertices at a frame."""
    shown = evaluated(obj, frame)
    return arrays.transformed(arrays.positions(shown.data), shown.matrix_world)


def attribute(data, name):
    return arrays.read(data.attributes[name].data, "value", np.float32)


def shown_puffs(obj, frame):
    """The world positions and the radii of the puffs at a frame."""
    evaluated(obj, frame)
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.is_instance and instance.parent.original == obj and instance.object.type == "POINTCLOUD":
            cloud = instance.object.data
            if cloud.points:
                centres = arrays.read(cloud.attributes["position"].data, "vector", np.float32, 3)
                return arrays.transformed(centres, instance.matrix_world), attribute(cloud, "radius")
    return np.empty((0, 3)), np.empty(0)


def data_names():
    kinds = ("objects", "meshes", "lights", "materials", "node_groups")
    return {(kind, block.name) for kind in kinds for block in getattr(bpy.data, kind)}
