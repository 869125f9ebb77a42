"""Turns generated models into Blender objects on a rig."""

import math

import bpy
import numpy as np

from .. import sim
from ..geometry import models
from ..geometry.models import wheels
from ..geometry.models.mesh import Finish, Mesh
from . import skeleton
from .finishes import shared_material
from .vehicles import settings_of

SHARP_ANGLE = math.radians(48)


def mesh_data(name: str, mesh: Mesh) -> bpy.types.Mesh:
    data = bpy.data.meshes.new(name)
    data.vertices.add(len(mesh.vertices))
    data.loops.add(mesh.quads.size)
    data.polygons.add(len(mesh.quads))
    finishes, slots = np.unique(mesh.finishes, return_inverse=True)
    for finish in finishes:
        data.materials.append(shared_material(Finish(finish)))
    data.vertices.foreach_set("co", mesh.vertices.astype(np.float32).ravel())
    data.polygons.foreach_set("loop_start", np.arange(0, mesh.quads.size, 4, dtype=np.int32))
    data.loops.foreach_set("vertex_index", mesh.quads.astype(np.int32).ravel())
    data.polygons.foreach_set("material_index", slots.astype(np.int32))
    data.update(calc_edges=True)
    data.set_sharp_from_angle(angle=SHARP_ANGLE)
    return data


def _child(parent: bpy.types.Object, name: str, data: bpy.types.Mesh | None) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    obj.parent = parent
    parent.users_collection[0].objects.link(obj)
    return obj


def add_generated_wheel(spin: bpy.types.Object, radius: float, width: float) -> bpy.types.Object:
    """Puts a tyre and rim of this size, in metres, on a spin object. It faces out of its hub's side."""
    mesh = wheels.wheel(radius, width, wheels.WheelStyle())
    on_right = spin.parent is not None and spin.parent.location.x < 0
    name = f"{spin.name} Wheel"
    return _child(spin, name, mesh_data(name, mesh.mirrored() if on_right else mesh))


def build_vehicle(
    kind: sim.Kind, scene: bpy.types.Scene, collection: bpy.types.Collection
) -> bpy.types.Object:
    """A built-in vehicle at the world origin. Returns its root."""
    model = models.built_in(kind.name)
    layout = [
        sim.Wheel(radius=axle.radius, width=axle.width, hub=(side * axle.track / 2, axle.y, axle.radius))
        for axle in model.axles
        for side in (1, -1)
    ]
    vehicle = sim.sized_vehicle(layout, model.body.vertices, kind)
    vehicle.name = kind.name.replace("_", " ").title()
    root = skeleton.build(vehicle, kind, scene, collection)
    stored = settings_of(root)
    _child(stored.chassis, f"{root.name} Body", mesh_data(f"{root.name} Body", model.body))
    for group in stored.wheels:
        add_generated_wheel(group.spin, group.radius, group.width)
    return root
