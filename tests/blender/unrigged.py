"""Unrigged models for the rigging tests, and ways to see what a scene shows."""

import bmesh
import bpy
import numpy as np
from cars import BODY, RADIUS, TRACK, WHEELBASE, WIDTH, mesh_object
from mathutils import Matrix

from skidpad.scene import compat
from skidpad.scene.rigging.parts import read_parts

HUBS = np.array([(x * TRACK / 2, y * WHEELBASE / 2, RADIUS) for y in (-1, 1) for x in (1, -1)])
SIDEWAYS = Matrix.Rotation(np.pi / 2, 4, "Y")


def box(name, centre, size):
    matrix = Matrix.LocRotScale(centre, None, size)
    return mesh_object(name, bmesh.ops.create_cube, size=1, matrix=matrix)


def cylinder(name, matrix, radius=RADIUS, width=WIDTH, segments=32):
    """Its axis is the matrix's X, and its origin is the world's."""
    sizes = {"radius1": radius, "radius2": radius, "depth": width, "segments": segments}
    return mesh_object(name, bmesh.ops.create_cone, cap_ends=True, matrix=matrix @ SIDEWAYS, **sizes)


def body():
    return mesh_object("Body", bmesh.ops.create_cube, size=1, matrix=BODY)


def tyres(hubs=HUBS):
    return [cylinder(f"Object_{index}", Matrix.Translation(hub)) for index, hub in enumerate(hubs)]


def car():
    """The base car: its body, then its four tyres."""
    return [body(), *tyres()]


def empty(name, children=(), matrix=None):
    obj = bpy.data.objects.new(name, None)
    bpy.context.scene.collection.objects.link(obj)
    obj.matrix_basis = matrix or Matrix()
    for child in children:
        child.parent = obj
    return obj


def select(objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def joined(objects):
    select(objects)
    bpy.ops.object.join()
    return objects[0]


def seen(objects=None):
    """Every corner of every triangle that the objects, or the scene, show in the world."""
    depsgraph = bpy.context.evaluated_depsgraph_get()
    objects = bpy.context.view_layer.objects if objects is None else objects
    parts, _ = read_parts([obj for obj in objects if obj.visible_get()], depsgraph)
    return np.concatenate(
        [np.empty((0, 3))] + [part.vertices[part.triangles].reshape(-1, 3) for part in parts]
    )


def seen_on(pivot):
    return seen(pivot.children_recursive)


def assert_same_shape(first, second, tolerance=2e-4):
    """Whatever the order of the points, and however often each is listed."""
    assert len(first) == len(second)
    directions = np.random.default_rng(0).normal(size=(3, 6)) / 2
    for one, other in zip((first @ directions).T, (second @ directions).T, strict=True):
        for these, those in ((one, np.sort(other)), (other, np.sort(one))):
            after = np.clip(np.searchsorted(those, these), 1, len(those) - 1)
            assert np.minimum(abs(those[after] - these), abs(those[after - 1] - these)).max() < tolerance


def snapshot():
    """All that rigging could change, by name."""
    bpy.context.view_layer.update()
    state = {
        kind: sorted(block.name_full for block in getattr(bpy.data, kind) if block.users)
        for kind in ("meshes", "actions", "collections", "shape_keys")
    }
    for obj in bpy.context.scene.objects:
        animation = obj.animation_data
        state[obj.name_full] = (
            obj.parent and (obj.parent.name_full, obj.parent_type, obj.parent_bone),
            obj.data and obj.data.name_full,
            obj.type == "MESH" and (len(obj.data.vertices), obj.vertex_groups.keys()),
            (np.array(obj.matrix_world, dtype=float).round(3) + 0).tolist(),
            [(entry.name, entry.show_viewport, entry.show_render) for entry in obj.modifiers],
            [entry.mute for entry in (*obj.constraints, *compat.fcurves(obj))],
            animation and animation.action and animation.action.name_full,
            animation and [strip.mute for track in animation.nla_tracks for strip in track.strips],
            animation and [driver.mute for driver in animation.drivers],
            (obj.hide_viewport, obj.hide_render, obj.instance_type),
            sorted(collection.name_full for collection in obj.users_collection),
        )
    return state


def assert_base_rig(root, hubs=HUBS):
    """The base car's wheels, each with all of its tyre and nothing else, true about its axis."""
    wheels = root.skidpad.wheels
    np.testing.assert_allclose([wheel.hub.location[:] for wheel in wheels], hubs, atol=2e-3)
    for wheel in wheels:
        assert abs(wheel.radius - RADIUS) < 0.004
        local = in_space_of(wheel.spin, seen_on(wheel.spin))
        assert np.abs(np.hypot(local[:, 1], local[:, 2]) - RADIUS).max() < 1e-3
        assert np.abs(np.abs(local[:, 0]) - WIDTH / 2).max() < 1e-3


def in_space_of(obj, points):
    inverse = np.linalg.inv(np.array(obj.matrix_world, dtype=float))
    return points @ inverse[:3, :3].T + inverse[:3, 3]


def reopen(path):
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    bpy.ops.wm.open_mainfile(filepath=str(path))
