"""The base car of the tests, and helpers to drive it and to read where its parts are."""

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from skidpad import sim
from skidpad.scene import compat, skeleton
from skidpad.scene.bake import prepare_vehicle

RADIUS, WIDTH, WHEELBASE, TRACK = 0.35, 0.22, 2.6, 1.6
BODY = Matrix.Translation((0, 0, 0.8)) @ Matrix.Diagonal((1.35, 4.2, 0.9, 1))


def mesh_object(name, build, parent=None, **arguments):
    """An object made by one of `bmesh.ops`' create functions."""
    shape, mesh = bmesh.new(), bpy.data.meshes.new(name)
    build(shape, **arguments)
    shape.to_mesh(mesh)
    shape.free()
    obj = bpy.data.objects.new(name, mesh)
    obj.parent = parent
    bpy.context.scene.collection.objects.link(obj)
    return obj


def base_car(name="Car", location=(0, 0, 0)):
    """A rigged box on four cylinders: front left, front right, rear left, rear right. Returns its root."""
    wheels = [
        sim.Wheel(radius=RADIUS, width=WIDTH, hub=(x * TRACK / 2, y * WHEELBASE / 2, RADIUS))
        for y in (-1, 1)
        for x in (1, -1)
    ]
    corners = [(BODY @ Matrix.Translation(np.subtract(c, 0.5))).translation[:] for c in np.ndindex(2, 2, 2)]
    vehicle = sim.sized_vehicle(wheels, corners)
    vehicle.name = name
    scene = bpy.context.scene
    root = skeleton.build(vehicle, sim.Kind.ROAD_CAR, scene, scene.collection)
    root.location = location
    mesh_object(f"{name} Body", bmesh.ops.create_cube, root.skidpad.chassis, size=1, matrix=BODY)
    for wheel in root.skidpad.wheels:
        mesh_object(
            f"{name} Tyre {wheel.name}",
            bmesh.ops.create_cone,
            wheel.spin,
            cap_ends=True,
            segments=32,
            radius1=RADIUS,
            radius2=RADIUS,
            depth=WIDTH,
            matrix=Matrix.Rotation(np.pi / 2, 4, "Y"),
        )
    prepare_vehicle(root)
    return root


def key_intent(root, field, keys, interpolation="LINEAR"):
    """Keys one intent field from a {frame: value} dict. Returns its F-curve."""
    for frame, value in keys.items():
        setattr(root.skidpad.intent, field, value)
        root.keyframe_insert(f"skidpad.intent.{field}", frame=frame)
    curve = compat.fcurves(root).find(f"skidpad.intent.{field}")
    for key in curve.keyframe_points:
        key.interpolation = interpolation
    return curve


def world_matrices(objects, frames):
    """Evaluated world matrices, as an array (frames, objects, 4, 4). Frames may be fractional."""
    matrices = []
    for frame in frames:
        bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
        depsgraph = bpy.context.evaluated_depsgraph_get()
        matrices.append([np.array(obj.evaluated_get(depsgraph).matrix_world) for obj in objects])
    return np.array(matrices, dtype=np.float64)


def path_of(obj, frames):
    """Evaluated world positions, as an array (frames, 3)."""
    return world_matrices([obj], frames)[:, 0, :3, 3]


def moving_parts(root):
    """The chassis, then each wheel's spin object."""
    return [root.skidpad.chassis, *(wheel.spin for wheel in root.skidpad.wheels)]


def all_keys():
    return {
        (obj.name, curve.data_path, curve.array_index): [key.co[:] for key in curve.keyframe_points]
        for obj in bpy.data.objects
        for curve in compat.fcurves(obj)
    }
