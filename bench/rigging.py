"""Rig and Unrig on dense cars, as many objects and as one mesh with UVs and custom normals."""

import bpy
import numpy as np

from harness import report, seconds
from skidpad import api

HUBS = [(x, y, 0.35) for y in (-1.3, 1.3) for x in (0.8, -0.8)]


def ring(centre, radii, tube, triangles):
    """A torus about X. `radii` are its Y and Z radius, and `tube` its half width and half depth."""
    minor = max(round((triangles / 6) ** 0.5), 4)
    major = max(round(triangles / 2 / minor), 8)
    u, v = np.meshgrid(*(np.linspace(0, 2 * np.pi, n, endpoint=False) for n in (major, minor)), indexing="ij")
    out = tube[1] * np.cos(v)
    points = np.stack([tube[0] * np.sin(v), (radii[0] + out) * np.cos(u), (radii[1] + out) * np.sin(u)], -1)
    index = np.arange(major * minor).reshape(major, minor)
    quads = np.stack([np.roll(index, shift, (0, 1)) for shift in ((0, 0), (1, 0), (1, 1), (0, 1))], -1)
    return points.reshape(-1, 3) + centre, quads.reshape(-1, 4)


def car(triangles, count):
    rng, each = np.random.default_rng(1), 0.6 * triangles / (count - 9)
    shapes = [ring((0, 0, 0.85), (1.8, 0.25), (0.66, 0.25), 0.1 * triangles)]
    for hub in HUBS:
        shapes.append(ring(hub, (0.28, 0.28), (0.11, 0.07), 0.05 * triangles))
        shapes.append(ring(hub, (0.12, 0.12), (0.05, 0.1), 0.025 * triangles))
    spots = rng.uniform((-0.6, -1.9, 0.6), (0.6, 1.9, 1.3), (count - 9, 3))
    return shapes + [ring(spot, rng.uniform(0.03, 0.1, 2), (0.02, 0.01), each) for spot in spots]


def add_object(shapes, custom_normals):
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


def build(triangles, count, joined):
    bpy.ops.wm.read_homefile(use_empty=True)
    shapes = car(triangles, count)
    for group in [shapes] if joined else [[shape] for shape in shapes]:
        add_object(group, custom_normals=joined)
    bpy.context.view_layer.update()


def measure(triangles, count, joined, goal):
    build(triangles, count, joined)
    name = f"{triangles:,} triangles in {'one mesh' if joined else f'{count:,} objects'}"
    report(f"Rig, {name}", seconds(lambda: api.rig(bpy.context.scene.objects)), "s", at_most=goal)
    assert len(bpy.context.object.skidpad.wheels) == 4
    report(f"Unrig, {name}", seconds(lambda: api.unrig(bpy.context.object)), "s")


if __name__ == "__main__":
    measure(100_000, 100, joined=False, goal=0.5)
    measure(100_000, 100, joined=True, goal=0.5)
    measure(2_000_000, 2000, joined=False, goal=5)
    measure(2_000_000, 2000, joined=True, goal=None)
