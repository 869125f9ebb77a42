"""Builds ground for the tests, and reads back what Skidpad made of it."""

import bmesh
import bpy
import numpy as np
from cars import mesh_object
from mathutils import Matrix

from skidpad.scene.ground.survey import survey


def grid(name="Road", size=20, cuts=4, location=(0, 0, 0)):
    obj = mesh_object(name, bmesh.ops.create_grid, x_segments=cuts, y_segments=cuts, size=size / 2)
    obj.location = location
    return obj


def box(name="Box", size=(1, 1, 1), location=(0, 0, 0)):
    obj = mesh_object(name, bmesh.ops.create_cube, size=1, matrix=Matrix.Diagonal((*size, 1)))
    obj.location = location
    return obj


def ball(name, radius, location=(0, 0, 0)):
    obj = mesh_object(name, bmesh.ops.create_uvsphere, u_segments=24, v_segments=12, radius=radius)
    obj.location = location
    return obj


def from_faces(name, vertices, faces=()):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(np.asarray(vertices).tolist(), [], faces)
    obj = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(obj)
    return obj


def collection_of(*objects, name="Set", linked=True):
    collection = bpy.data.collections.new(name)
    if linked:
        bpy.context.scene.collection.children.link(collection)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance_of(collection, name="Copy", location=(0, 0, 0)):
    empty = bpy.data.objects.new(name, None)
    empty.instance_type, empty.instance_collection, empty.location = "COLLECTION", collection, location
    bpy.context.scene.collection.objects.link(empty)
    return empty


def shaded(obj, shader=None, socket="Surface"):
    """Adds a material whose only shader is a node of that type. Returns the material."""
    material = bpy.data.materials.new(f"{obj.name} Look")
    obj.data.materials.append(material)
    if shader:
        if material.node_tree is None:
            material.use_nodes = True
        tree = material.node_tree
        tree.links.clear()
        tree.links.new(tree.nodes.new(shader).outputs[0], tree.get_output_node("ALL").inputs[socket])
    return material


def node_modifier(obj):
    """Adds an empty geometry-nodes modifier. Returns its tree, its input socket and its output socket."""
    tree = bpy.data.node_groups.new("Nodes", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    obj.modifiers.new("Nodes", "NODES").node_group = tree
    return tree, tree.nodes.new("NodeGroupInput").outputs[0], tree.nodes.new("NodeGroupOutput").inputs[0]


def instance_on_vertices(obj, prototype, as_instance=True):
    """Keeps the object's own faces, and puts the prototype, hidden as users do, on each vertex."""
    tree, given, result = node_modifier(obj)
    info, copies, join = (
        tree.nodes.new(f"GeometryNode{kind}") for kind in ("ObjectInfo", "InstanceOnPoints", "JoinGeometry")
    )
    info.inputs["Object"].default_value = prototype
    info.inputs["As Instance"].default_value = as_instance
    tree.links.new(given, copies.inputs["Points"])
    tree.links.new(info.outputs["Geometry"], copies.inputs["Instance"])
    tree.links.new(copies.outputs[0], join.inputs[0])
    tree.links.new(given, join.inputs[0])
    tree.links.new(join.outputs[0], result)
    prototype.hide_render = prototype.hide_viewport = True
    return obj


def found():
    return survey(bpy.context)


def patch_of(name):
    (patch,) = (patch for patch in found().patches if patch.name == name)
    return patch


def points_of(name):
    """Every vertex of every copy, in world metres."""
    patches = [patch for patch in found().patches if patch.name == name]
    return np.vstack([p.shape.vertices @ m[:3, :3].T + m[:3, 3] for p in patches for m in p.matrices])


def top_of(name):
    return points_of(name)[:, 2].max()
