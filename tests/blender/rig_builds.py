"""The base car, put together in every way that models are."""

import math

import bpy
import numpy as np
import unrigged as models
from cars import RADIUS, WIDTH
from mathutils import Euler, Matrix
from unrigged import HUBS

from skidpad.scene import compat


def one_mesh():
    models.joined(models.car())


def mirrored():
    models.body()
    for tyre in models.tyres(HUBS[::2]):
        tyre.modifiers.new("Mirror", "MIRROR")


def mirrored_with_the_body():
    half = models.box("Half", (0.34, 0, 0.8), (0.68, 4.2, 0.9))
    models.joined([half, *models.tyres(HUBS[::2])]).modifiers.new("Mirror", "MIRROR")


def mirrored_about_an_empty():
    models.body()
    mirror = models.tyres(HUBS[:1])[0].modifiers.new("Mirror", "MIRROR")
    mirror.use_axis, mirror.mirror_object = (True, True, False), models.empty("Middle")


def arrayed():
    models.body()
    array = models.joined(models.tyres(HUBS[:2])).modifiers.new("Array", "ARRAY")
    array.use_relative_offset, array.use_constant_offset = False, True
    array.constant_offset_displace = HUBS[2] - HUBS[0]


def shared_mesh():
    models.body()
    (tyre,) = models.tyres([(0, 0, 0)])
    for hub in HUBS:
        copy = tyre.copy()
        copy.location, copy.scale.x = hub, np.sign(hub[0])
        bpy.context.scene.collection.objects.link(copy)
    bpy.data.objects.remove(tyre)


def shared_axle_mesh():
    models.body()
    copy = models.joined(models.tyres(HUBS[:2])).copy()
    copy.location = HUBS[2] - HUBS[0]
    bpy.context.scene.collection.objects.link(copy)


def stored_away(objects, name):
    collection = bpy.data.collections.new(name)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance_of(collection, location=(0, 0, 0)):
    instancer = models.empty("Instance", matrix=Matrix.Translation(location))
    instancer.instance_type, instancer.instance_collection = "COLLECTION", collection
    return instancer


def instanced_wheels():
    models.body()
    wheel = stored_away(models.tyres([(0, 0, 0)]), "Wheel")
    return [instance_of(wheel, hub) for hub in HUBS]


def instanced_car():
    axle = stored_away(models.tyres(HUBS[:2]), "Axle")
    car = stored_away([models.body(), instance_of(axle), instance_of(axle, HUBS[2] - HUBS[0])], "Car")
    car.instance_offset = (0, 1, 0)
    instance_of(car, (0, 1, 0))


def hub_points():
    points = bpy.data.objects.new("Points", bpy.data.meshes.new("Points"))
    points.data.from_pydata(HUBS.tolist(), [], [])
    bpy.context.scene.collection.objects.link(points)
    return points


def vertex_instances():
    models.body()
    (tyre,) = models.tyres([(0, 0, 0)])
    tyre.parent = hub_points()
    tyre.parent.instance_type = "VERTS"


def node_instances():
    models.body()
    tree = bpy.data.node_groups.new("Wheels", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    points, wheel, scatter, result = (tree.nodes.new(kind) for kind in kinds)
    wheel.inputs[0].default_value = stored_away(models.tyres([(0, 0, 0)]), "Wheel").objects[0]
    tree.links.new(points.outputs[0], scatter.inputs["Points"])
    tree.links.new(wheel.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], result.inputs[0])
    hub_points().modifiers.new("Wheels", "NODES").node_group = tree


def sheared_parents():
    objects = models.car()
    inner = models.empty("Inner", objects, Matrix.LocRotScale((1, 2, 3), Euler((0.3, 1, 2)), (1, -2, 0.5)))
    models.empty("Outer", [inner], Matrix.LocRotScale((0, 1, 0), Euler((1, 0.2, 0.5)), (3, 1, 0.4)))
    bpy.context.view_layer.update()
    for obj in objects:
        obj.data.transform(inner.matrix_world.inverted())


def curve_tyres():
    models.body()
    bpy.ops.curve.primitive_bezier_circle_add(radius=RADIUS, rotation=(0, math.pi / 2, 0), location=HUBS[0])
    tyre = bpy.context.object
    tyre.data.extrude = WIDTH / 2
    tyre.data.dimensions, tyre.data.fill_mode = "2D", "BOTH"
    mirror = tyre.modifiers.new("Mirror", "MIRROR")
    mirror.use_axis, mirror.mirror_object = (True, True, False), models.empty("Middle")


def skinned():
    armature = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
    bpy.context.scene.collection.objects.link(armature)
    models.select([armature])
    bpy.ops.object.mode_set(mode="EDIT")
    for index, head in enumerate([(0, 0, 0), *HUBS]):
        bone = armature.data.edit_bones.new(f"Bone {index}")
        bone.head, bone.tail = head, np.add(head, (0.2, 0, 0))
        bone.parent = armature.data.edit_bones[0] if index else None
    bpy.ops.object.mode_set(mode="OBJECT")
    objects = models.car()
    for obj, bone in zip(objects, armature.pose.bones, strict=True):
        obj.vertex_groups.new(name=bone.name).add(range(len(obj.data.vertices)), 1, "REPLACE")
        key(bone, "location", (0, 0, 0), (0, 3, 0))
    mesh = models.joined(objects)
    mesh.parent = mesh.modifiers.new("Armature", "ARMATURE").object = armature


def key(owner, name, first, last):
    for frame, value in ((20, last), (1, first)):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def animated():
    objects = models.car()
    key(models.empty("Mover", objects), "location", (0, 0, 0), (0, -9, 0))
    key(objects[1], "rotation_euler", (0, 0, 0), (3, 0, 0))
    objects[2].animation_data_create().action = objects[1].animation_data.action
    if compat.HAS_SLOTS:
        objects[2].animation_data.action_slot = objects[1].animation_data.action_slot
    objects[3].driver_add("location", 2).driver.expression = "frame - 1"
    key(objects[4], "location", (0, 0, 0), (1, 0, 0))
    animation = objects[4].animation_data
    animation.nla_tracks.new().strips.new("Strip", 1, animation.action)
    animation.action = None
    follow = objects[0].constraints.new("COPY_LOCATION")
    follow.target = objects[3]


def with_a_nose():
    """The base car with a cabin towards the back and a steering wheel, so that it faces -Y."""
    column = Matrix.Translation((0.35, -0.1, 1.4)) @ Euler((0, -0.4, math.pi / 2)).to_matrix().to_4x4()
    bpy.ops.mesh.primitive_torus_add(major_radius=0.17, minor_radius=0.018)
    ring = bpy.context.object
    ring.name = "Steering Wheel"
    ring.data.transform(column @ models.SIDEWAYS)
    return [*models.car(), models.box("Cabin", (0, 0.6, 1.5), (1.3, 2.4, 0.5)), ring]
