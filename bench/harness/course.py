"""The drive that Skidpad and its peers are timed on: a minute of circling over a million triangles."""

import bpy
import numpy as np

SECONDS = 60
FPS = 24
STEP_RATE = 240  # Hz
SPEED = 10.0  # m/s
STEER_ANGLE = 0.07  # rad at the front wheels: a circle of about 40 m radius
WHEEL_RADIUS = 0.35
HUBS = [(x, y, WHEEL_RADIUS) for y in (-1.3, 1.3) for x in (0.8, -0.8)]  # the front is -Y
BODY_SIZE = (1.3, 4.0, 0.7)
BODY_HEIGHT = 0.7  # of its centre
MASS = 1400.0

_CELLS = 708  # a side, so 1,002,528 triangles
_CELL_SIZE = 0.5


def terrain():
    """Vertices and triangles of rolling ground that is level at the origin."""
    line = (np.arange(_CELLS + 1) - _CELLS / 2) * _CELL_SIZE
    x, y = np.meshgrid(line, line)
    hills = 1.2 * np.sin(x / 17) * np.sin(y / 21) + 0.06 * np.sin(x / 1.9) * np.cos(y / 2.3)
    z = hills * (1 - np.exp(-((np.hypot(x, y) / 10) ** 4)))
    index = np.arange(x.size, dtype=np.int32).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1]
    vertices = np.stack([x, y, z], axis=-1).reshape(-1, 3).astype(np.float32)
    return vertices, np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)


def new_scene():
    """Starts a file that holds only the terrain, and returns the terrain."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = FPS, SECONDS * FPS
    vertices, triangles = terrain()
    mesh = bpy.data.meshes.new("Terrain")
    mesh.vertices.add(len(vertices))
    mesh.loops.add(triangles.size)
    mesh.polygons.add(len(triangles))
    mesh.attributes["position"].data.foreach_set("vector", vertices.ravel())
    mesh.attributes[".corner_vert"].data.foreach_set("value", triangles.ravel())
    mesh.polygons.foreach_set("loop_start", np.arange(0, triangles.size, 3, dtype=np.int32))
    mesh.update(calc_edges=True)
    ground = bpy.data.objects.new("Terrain", mesh)
    scene.collection.objects.link(ground)
    bpy.context.view_layer.update()
    return ground


def checked_distance(name, positions):
    """Metres driven, from a position each second. A car that stalled or fell off would time nothing."""
    positions = np.asarray(positions)
    distance = np.linalg.norm(np.diff(positions, axis=0), axis=1).sum()
    if not 0.6 < distance / (SPEED * SECONDS) < 1.5 or np.abs(positions[:, 2]).max() > 3:
        raise RuntimeError(f"{name} did not drive the course: {distance:.0f} m, ending at {positions[-1]}")
    return distance
