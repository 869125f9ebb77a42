"""The navigation mesh of a 200 m town at several headings, paths through it, and a crowd in it."""

import itertools
import math

import bmesh
import bpy
import numpy as np
from mathutils import Matrix

from harness import report, seconds
from skidpad import api, sim


def add(name, create, matrix, **arguments):
    shape, mesh = bmesh.new(), bpy.data.meshes.new(name)
    create(shape, **arguments)
    shape.to_mesh(mesh)
    obj = bpy.data.objects.new(name, mesh)
    obj.matrix_world = matrix
    bpy.context.scene.collection.objects.link(obj)
    return obj


def town(degrees, half=100, ground=100):
    """A house on a pavement, with a lamp post, every 20 m. Returns the crossings."""
    bpy.data.batch_remove(bpy.data.objects)
    turn, random = Matrix.Rotation(math.radians(degrees), 4, "Z"), np.random.default_rng(0)
    add("Ground", bmesh.ops.create_grid, turn, size=ground)
    for x, y in itertools.product(range(10 - half, half, 20), repeat=2):
        for name, place, size in (
            ("Pavement", (x, y, 0), (14, 14, 0.3)),
            ("House", (x, y, 0), (*random.uniform(6, 11, 2), random.uniform(8, 40))),
            ("Lamp", (x - 6.7, y - 6.7, 2.5), (0.2, 0.2, 5)),
        ):
            add(name, bmesh.ops.create_cube, turn @ Matrix.LocRotScale(place, None, size), size=1)
    crossings = np.array([(x, y, 0) for x, y in itertools.product(range(-half, half + 1, 20), repeat=2)])
    return 0.99 * crossings @ np.array(turn.to_3x3()).T


def paths(label, crossings):
    mesh, random = api.bake_navigation().mesh, np.random.default_rng(1)
    pairs = crossings[random.integers(len(crossings), size=(300, 2))] + random.uniform(-1, 1, (300, 2, 3))
    assert all(mesh.path(*pair) is not None for pair in pairs)
    spent = [1000 * seconds(lambda pair=pair: mesh.path(*pair), 3) for pair in pairs]
    report(f"{label}: a path, on average", np.mean(spent), "ms", at_most=1)
    report(f"{label}: the slowest of 300 paths", max(spent), "ms", at_most=1)


sim.compiler.wait()
sim.compiler.include_navigation()
report("The one-time compile of navigation, unless it is cached", seconds(sim.compiler.wait), "s")
town(0, 20)
api.find_path((0, 0, 0), (1, 1, 0))  # loads the compiled code
for degrees, ground in ((0, 100), (2, 100), (30, 100), (45, 100), (30, 500)):
    crossings, label = town(degrees, ground=ground), f"At {degrees}° on {2 * ground} m of ground"
    report(f"{label}: reading and baking a 200 m town", seconds(api.bake_navigation), "s", at_most=2)
    paths(label, crossings)
report(
    "A path from the API, which first checks the scene",
    1000 * seconds(lambda: api.find_path(*crossings[[0, 60]]), 5),
    "ms",
)

bpy.context.scene.frame_end = 1440
for number, place in enumerate(crossings[:100]):
    agent = api.add_agent(
        add("Person", bmesh.ops.create_cube, Matrix.Translation(np.add(place, (0, 0, 0.5))), size=1)
    )
    api.wander(agent, 30, seed=number)
report("100 agents wander it for 60 s", seconds(api.bake), "s")
town(30, 320, 320)
report("A town of ten times the area", seconds(api.bake_navigation), "s")
