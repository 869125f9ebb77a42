"""Scenes and models of any size, which several subjects time their work on."""

import math
from pathlib import Path

import bpy
import numpy as np

from skidpad import api
from skidpad.scene import arrays

HUBS = [(x, y, 0.35) for y in (-1.3, 1.3) for x in (0.8, -0.8)]
KINDS = ("ROAD_CAR", "PICKUP", "STANDARD")
ROAD_EACH = 15.0  # m of a road of four lanes for each vehicle


def new_file(frames=240):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.frame_end = frames
    return bpy.context.scene


def select(*objects):
    """The last becomes the active one."""
    for obj in bpy.context.selected_objects:
        obj.select_set(False)
    for obj in objects:
        obj.select_set(True)
    bpy.context.view_layer.objects.active = objects[-1]
    return objects[-1]


def boxes(count, corner=(0, 0, 0.5), spacing=3.0, size=1.0):
    """In a square, with one mesh between them."""
    bpy.ops.mesh.primitive_cube_add(size=size)
    mesh, side = bpy.context.object.data, math.ceil(math.sqrt(count))
    bpy.data.objects.remove(bpy.context.object)
    made = [bpy.data.objects.new(f"Box {number:05}", mesh) for number in range(count)]
    for number, obj in enumerate(made):
        obj.location = np.add(corner, (spacing * (number % side), spacing * (number // side), 0))
        bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.update()
    return made


def weaving_car(kind="ROAD_CAR", x=0.0):
    """Its throttle and steering never hold still, which is the most work to read."""
    root = api.add_vehicle(kind, (x, 0, 0))
    for frame in range(1, bpy.context.scene.frame_end + 60, 60):
        root.skidpad.intent.throttle = 0.25 + 0.1 * math.sin(frame)
        root.skidpad.intent.steer = 0.2 * math.cos(frame)
        for name in ("throttle", "steer"):
            root.keyframe_insert(f"skidpad.intent.{name}", frame=frame)
    return root


def _ring(centre, radii, tube, triangles):
    """A torus about X. `radii` are its Y and Z radius, and `tube` its half width and half depth."""
    minor = max(round((triangles / 6) ** 0.5), 4)
    major = max(round(triangles / 2 / minor), 8)
    u, v = np.meshgrid(*(np.linspace(0, 2 * np.pi, n, endpoint=False) for n in (major, minor)), indexing="ij")
    out = tube[1] * np.cos(v)
    points = np.stack([tube[0] * np.sin(v), (radii[0] + out) * np.cos(u), (radii[1] + out) * np.sin(u)], -1)
    index = np.arange(major * minor).reshape(major, minor)
    quads = np.stack([np.roll(index, shift, (0, 1)) for shift in ((0, 0), (1, 0), (1, 1), (0, 1))], -1)
    return points.reshape(-1, 3) + centre, quads.reshape(-1, 4)


def _car(triangles, count):
    rng, each = np.random.default_rng(1), 0.6 * triangles / (count - 9)
    shapes = [_ring((0, 0, 0.85), (1.8, 0.25), (0.66, 0.25), 0.1 * triangles)]
    for hub in HUBS:
        shapes.append(_ring(hub, (0.28, 0.28), (0.11, 0.07), 0.05 * triangles))
        shapes.append(_ring(hub, (0.12, 0.12), (0.05, 0.1), 0.025 * triangles))
    spots = rng.uniform((-0.6, -1.9, 0.6), (0.6, 1.9, 1.3), (count - 9, 3))
    return shapes + [_ring(spot, rng.uniform(0.03, 0.1, 2), (0.02, 0.01), each) for spot in spots]


def _add_object(shapes, custom_normals):
    starts = np.cumsum([0] + [len(points) for points, _ in shapes])
    quads = np.concatenate([quads + start for (_, quads), start in zip(shapes, starts, strict=False)])
    mesh = bpy.data.meshes.new("Part")
    mesh.vertices.add(starts[-1])
    mesh.loops.add(quads.size)
    mesh.polygons.add(len(quads))
    mesh.vertices.foreach_set("co", np.concatenate([points for points, _ in shapes]).astype("f").ravel())
    mesh.loops.foreach_set("vertex_index", quads.astype("i").ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, quads.size, 4, dtype="i"))
    mesh.update(calc_edges=True)
    mesh.uv_layers.new(do_init=False)
    if custom_normals:
        mesh.normals_split_custom_set_from_vertices([normal.vector for normal in mesh.vertex_normals])
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Part", mesh))


def dense_car(triangles, count, joined):
    """A new file with a model of `count` pieces, as objects or as one mesh with custom normals."""
    bpy.ops.wm.read_homefile(use_empty=True)
    shapes = _car(triangles, count)
    for group in [shapes] if joined else [[shape] for shape in shapes]:
        _add_object(group, custom_normals=joined)
    bpy.context.view_layer.update()


def ring_road(length):
    """With a gentle bend every 250 m."""
    curve = bpy.data.objects.new("Road", bpy.data.curves.new("Road", "CURVE"))
    bpy.context.scene.collection.objects.link(curve)
    angles = np.linspace(0, 2 * np.pi, int(length / 25), endpoint=False)
    radii = length / (2 * np.pi) + 10 * np.sin(angles * round(length / 250))
    spline = curve.data.splines.new("NURBS")
    spline.points.add(len(angles) - 1)
    for point, angle, radius in zip(spline.points, angles, radii, strict=True):
        point.co = radius * np.cos(angle), radius * np.sin(angle), 0, 1
    spline.use_cyclic_u, curve.data.dimensions = True, "3D"
    api.make_track(curve, width=14)
    return curve


def garage():
    """A collection of three kinds of vehicle that is not in the scene."""
    cars, before = bpy.data.collections.new("Cars"), set(bpy.context.scene.collection.objects)
    for kind in KINDS:
        api.add_vehicle(kind)
    for obj in set(bpy.context.scene.collection.objects) - before:
        cars.objects.link(obj)
        bpy.context.scene.collection.objects.unlink(obj)
    return cars


def circuit_file(folder, length):
    """A winding loop with a point every 5 m, like a surveyed circuit."""
    angles = np.linspace(0, 2 * np.pi, round(length / 5), endpoint=False)
    bends = round(length / 600)
    reach = length / (2 * np.pi) + 35 * np.sin(bends * angles) + 14 * np.sin((3 * bends + 1) * angles)
    rows = np.stack([reach * np.cos(angles), reach * np.sin(angles), 11 + np.sin(5 * angles)], axis=1)
    rows[:, :2] *= length / np.linalg.norm(np.diff(rows[:, :2], axis=0), axis=1).sum()
    path = Path(folder) / "circuit.csv"
    np.savetxt(path, rows, "%.3f", ",", header="x,y,width")
    return path


def terrain(cuts):
    """From arrays, since Blender's own grid takes several times the memory of the mesh that it makes."""
    x, y = np.meshgrid(*[np.linspace(-450, 450, cuts + 1, dtype=np.float32)] * 2)
    index = np.arange(x.size, dtype=np.int32).reshape(x.shape)
    quads = np.stack([index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]], -1)
    obj = bpy.data.objects.new("Terrain", bpy.data.meshes.new("Terrain"))
    points = np.stack([x, y, 4 * np.sin(x / 31) * np.cos(y / 23)], -1)
    arrays.fill(obj.data, points.reshape(-1, 3), quads.reshape(-1, 4))
    bpy.context.scene.collection.objects.link(obj)
    return obj
