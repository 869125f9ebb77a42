"""Times reading the ground: a large terrain, many objects and many instances."""

from collections.abc import Callable
from typing import Any

import bpy
from mathutils.bvhtree import BVHTree

from harness import report, seconds, shots
from skidpad import api


def terrain(cuts: int) -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    return shots.terrain(cuts)


def objects(count: int) -> Any:
    obj = terrain(4)
    bpy.ops.mesh.primitive_cube_add()
    cube: Any = bpy.context.object
    for index in range(count):
        copy = cube.copy()
        copy.location = (index % 100 * 3, index // 100 * 3, 0)
        bpy.context.scene.collection.objects.link(copy)
    return obj


def instances(size: float) -> Any:
    obj = terrain(315)
    obj.instance_type = "VERTS"
    bpy.ops.mesh.primitive_cube_add(size=size)
    bpy.context.object.parent = obj
    return obj


def milliseconds(work: Callable[[], object]) -> float:
    bpy.context.view_layer.update()  # Blender's own share of an edit
    return 1000 * seconds(work)


def time_reads(name: str, obj: Any, goal: float | None = None) -> float:
    reading, indexing = milliseconds(api.ground_report), milliseconds(api.read_ground)
    report(f"{name}: first read", reading, "ms", at_most=goal)
    report(f"{name}: indexing", indexing, "ms")
    report(f"{name}: unchanged", milliseconds(api.read_ground), "ms", at_most=5)
    obj.location.x += 1
    report(f"{name}: after a move", milliseconds(api.read_ground), "ms")
    api.set_surface(obj, "DIRT")
    report(f"{name}: after a change of surface", milliseconds(api.read_ground), "ms")
    return reading + indexing


terrain(4)
api.read_ground()  # loads the compiled code

land = terrain(708)
ours = time_reads("1 million triangles", land, goal=120)
peer = milliseconds(lambda: BVHTree.FromObject(land, bpy.context.evaluated_depsgraph_get()))
report("1 million triangles: mathutils' BVH over our read and index", peer / ours, "x")
time_reads("10 million triangles", terrain(2236))
time_reads("10,000 objects", objects(10_000))
time_reads("100,000 instances of scatter", instances(0.1))
time_reads("100,000 instances that collide", instances(2))
