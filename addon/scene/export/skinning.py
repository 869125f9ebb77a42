"""Builds a tree as an armature with one root bone, and skins its meshes to it."""

from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry import poses
from .nodes import Node, Tree
from .sampling import Matrices
from .staging import Stage, placed_mesh

ROOT_BONE = "root"
BONE_LENGTH = 0.3  # m


def _with_one_root(tree: Tree) -> list[Node]:
    """A vehicle's root is the root bone. Anything else gets one at the origin."""
    if tree.chassis:
        return tree.nodes
    root = Node(ROOT_BONE, None, np.eye(4))
    for node in tree.nodes:
        node.parent = node.parent or root
    return [root, *tree.nodes]


def _rest_poses(tree: Tree, nodes: list[Node]) -> dict[Node, Matrices]:
    """A vehicle rests at the origin with straight wheels, and anything else as it starts."""
    rest: dict[Node, Matrices] = {}
    for node in nodes:
        is_origin = node.parent is None or node is tree.chassis
        rest[node] = np.eye(4) if is_origin else rest[node.parent] @ node.local
        if node.is_wheel:
            rest[node][:3, :3] = np.eye(3)
    return rest


def _add_bones(rig: Any, rest: dict[Node, Matrices], carriers: dict[Node, Node], length: float) -> Any:
    """Returns the name that each bone got. Bones can only be made in Edit Mode."""
    bpy.context.view_layer.objects.active = rig
    with bpy.context.temp_override(active_object=rig, object=rig):
        bpy.ops.object.mode_set(mode="EDIT")
        bones: dict[Node, Any] = {}
        for node in (node for node, carrier in carriers.items() if node is carrier):
            bone = bones[node] = rig.data.edit_bones.new(node.name if node.parent else ROOT_BONE)
            bone.tail = (0, length, 0)
            bone.matrix = Matrix(rest[node].tolist())
            bone.parent = bones[carriers[node.parent]] if node.parent else None
        names = {node: bone.name for node, bone in bones.items()}
        bpy.ops.object.mode_set(mode="OBJECT")
    return names


def _bind(obj: Any, node: Node, carrier: str, names: dict[Node, str]) -> None:
    if node.skin is None:
        obj.vertex_groups.clear()
        obj.vertex_groups.new(name=carrier).add(range(len(obj.data.vertices)), 1, "REPLACE")
    else:
        bound = {group.index for group in obj.vertex_groups if group.name in node.skin}
        for group in (obj.vertex_groups[index] for index in bound):
            group.name = names[node.skin[group.name]]
        # A vertex that no bone holds goes with its object.
        free = [
            v.index for v in obj.data.vertices if not any(g.weight and g.group in bound for g in v.groups)
        ]
        (obj.vertex_groups.get(carrier) or obj.vertex_groups.new(name=carrier)).add(free, 1, "REPLACE")
    obj.modifiers.new("Armature", "ARMATURE").object = obj.parent


def add_armature(stage: Stage, tree: Tree, name: str, parent: Any, units_per_metre: float) -> None:
    nodes = _with_one_root(tree)
    rest = _rest_poses(tree, nodes)
    carriers: dict[Node, Node] = {}  # the nearest node that is a bone
    for node in nodes:
        is_bone = node.parent is None or node.is_wheel or node.motion is not None
        carriers[node] = node if is_bone or node is tree.chassis else carriers[node.parent]
    rig = stage.add(name, bpy.data.armatures.new(name), parent)
    names = _add_bones(rig, rest, carriers, BONE_LENGTH * units_per_metre)
    # A bone keeps a head, a tail and a roll, which round its matrix.
    kept = {node: np.array(rig.data.bones[bone].matrix_local, np.float64) for node, bone in names.items()}
    for node, bone in names.items():
        motion = node.local[None] if node.motion is None else node.motion
        at_rest = kept[node]
        if node.parent:
            above = carriers[node.parent]
            motion = poses.inverted(above.first) @ node.parent.first @ motion
            at_rest = poses.inverted(kept[above]) @ at_rest
        motion = np.broadcast_to(poses.inverted(at_rest) @ motion, (len(stage.frames), 4, 4))
        stage.move(rig.pose.bones[bone], motion, node.scales, always=True)
    belts: dict[Node, list[Any]] = {}
    for node in nodes:
        carrier = carriers[node]
        into = kept[carrier] @ poses.inverted(carrier.first) @ node.first
        for number, shape in enumerate(node.shapes, 1):
            # Importers confuse a mesh with a bone of the same name.
            title = node.name + " Mesh" * (node in names) + f" {number}" * (number > 1)
            obj = stage.add(title, placed_mesh(shape, title, into), rig)
            _bind(obj, node, names[carrier], names)
            if node.is_link:
                belts.setdefault(node.parent, []).append(obj)
    # FBX lists every bone for every mesh.
    for belt, links in belts.items():
        with bpy.context.temp_override(active_object=links[0], selected_editable_objects=links):
            bpy.ops.object.join()
        links[0].name = links[0].data.name = belt.name + " Mesh" * (belt in names)
