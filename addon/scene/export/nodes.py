"""Reduces sampled objects to a tree of rigid poses. Scale, shear and mirroring go into the meshes."""

from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np

from ...geometry import poses
from ..vehicles import settings_of
from .choosing import Group, armature_of
from .sampling import Matrices, Samples, Shape, Source

STEADY_SCALE = 1e-4
_NOSE_TO_X = np.array([[0.0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


@dataclass(frozen=True)
class Space:
    """The file's axes and unit."""

    units: float  # of the file, in one of the scene
    x_forward: bool

    @property
    def turn(self) -> Matrices:
        return _NOSE_TO_X if self.x_forward else np.eye(4)

    @property
    def from_world(self) -> Matrices:
        return self.turn @ np.diag([self.units] * 3 + [1])


@dataclass(eq=False)
class Node:
    name: str
    parent: "Node | None"
    first: Matrices  # its pose in the file at the first sample
    motion: Matrices | None = None  # (samples, 4, 4) from its parent; None if it is fixed to that
    scales: Matrices | None = None  # (samples, 3) of a part that stretches, which carries no moving part
    shapes: list[Shape] = field(default_factory=list)  # with matrices into this node's space
    skin: "dict[str, Node] | None" = None  # for shapes that an armature deforms: the node of each bone
    is_link: bool = False  # of a belt, whose links an armature skins as one mesh
    is_wheel: bool = False  # a hub or a spin, which an armature rests straight

    @property
    def local(self) -> Matrices:
        """From its parent, at the first sample."""
        return poses.inverted(self.parent.first) @ self.first if self.parent else self.first


@dataclass
class Tree:
    name: str
    nodes: list[Node]  # parents first
    chassis: Node | None
    skinned: bool
    on_the_spot: Matrices | None = None  # what was applied to the world to take its travel away


def _parent_sources(source: Source) -> list[Source]:
    """From the nearest."""
    obj, bone = source
    if bone:
        above = [(obj, parent.name) for parent in obj.data.bones[bone].parent_recursive]
        return [*above, (obj, ""), *_parent_sources((obj, ""))]
    if obj.parent is None:
        return []
    nearest = (
        obj.parent,
        obj.parent_bone if obj.parent_bone in getattr(obj.parent.data, "bones", ()) else "",
    )
    return [nearest, *_parent_sources(nearest)]


def _scales(matrices: Matrices) -> Matrices | None:
    """As shares of the first, or of the largest for a part that starts from nothing."""
    lengths = np.linalg.norm(matrices[:, :3, :3], axis=1)
    largest = np.maximum(lengths.max(axis=0), 1e-12)
    if (np.ptp(lengths, axis=0) / largest).max() < STEADY_SCALE:
        return None
    return lengths / np.where(lengths[0] > 1e-3 * largest, lengths[0], largest)


def _shapes(shapes: list[Shape], node: Node, space: Space) -> list[Shape]:
    into = poses.inverted(node.first) @ space.from_world
    return [Shape(shape.mesh, into @ shape.matrix) for shape in shapes]


def _links(belt: bpy.types.Object, node: Node, samples: Samples, space: Space) -> list[Node]:
    """A node for each link, in place of the belt's one shape."""
    meshes, own = samples.link_meshes[belt], samples.links[belt]
    into = node.shapes.pop().matrix
    links = []
    for number, mesh in enumerate(meshes):
        motion = poses.rigid(into @ own[:, number] @ space.turn.T)
        shape = Shape(mesh, poses.inverted(motion[0]) @ into @ own[0, number])
        links.append(
            Node(
                f"{node.name} Link {number + 1}",
                node,
                node.first @ motion[0],
                motion,
                shapes=[shape],
                is_link=True,
            )
        )
    return links


def tree_of(group: Group, samples: Samples, space: Space, skinned: bool, root_motion: bool) -> Tree:
    members = set(group.objects)
    sources = [source for source in samples.matrices if source[0] in members]
    lineage = {source: _parent_sources(source) for source in sources}
    sources.sort(key=lambda source: (len(lineage[source]), source[0].name, source[1]))
    skinned |= any(bone for _, bone in sources)
    stored: Any = group.root and settings_of(group.root)
    wheels = {part for wheel in stored.wheels for part in (wheel.hub, wheel.spin)} if stored else set()

    def in_file(source: Source) -> Matrices:
        return space.from_world @ samples.matrices[source] @ space.turn.T

    nodes: dict[Source, Node] = {}
    moving: dict[Node, Matrices] = {}  # world poses

    def world(node: Node) -> Matrices:
        return moving[node] if node in moving else world(node.parent) @ node.local

    def stretches(node: Node | None) -> bool:
        return node is not None and (node.scales is not None or stretches(node.parent))

    travel = None
    if stored and (stored.chassis, "") in samples.matrices and (skinned or not root_motion):
        travel = poses.level(poses.rigid(in_file((stored.chassis, ""))), 0 if space.x_forward else 1)
    for source in sources:
        obj, bone = source
        is_root = source == (group.root, "")
        matrices = travel if is_root and travel is not None else in_file(source)
        placed, above = poses.rigid(matrices), [nodes[key] for key in lineage[source] if key in nodes]
        is_sampled = source in samples.moving
        parent = next((node for node in above if not (is_sampled and stretches(node))), None)
        node = nodes[source] = Node(bone or obj.name, parent, placed[0], is_wheel=obj in wheels)
        if is_sampled:
            moving[node] = placed
            node.motion = poses.inverted(world(parent)) @ placed if parent else placed
            node.scales = _scales(matrices)
        if not bone:
            node.shapes = _shapes(samples.shapes.get(obj, []), node, space)
    for (obj, bone), node in nodes.items():
        if not bone and (armature := armature_of(obj)) in members:
            node.skin = {name: joint for (owner, name), joint in nodes.items() if owner == armature and name}

    tree = Tree(group.name, list(nodes.values()), stored and nodes.get((stored.chassis, "")), skinned)
    for belt in (obj for obj in group.objects if obj in samples.links):
        tree.nodes += _links(belt, nodes[belt, ""], samples, space)
    if travel is not None and not root_motion:
        tree.on_the_spot = poses.inverted(travel)
        nodes[group.root, ""].motion = np.broadcast_to(np.eye(4), travel.shape)
        for node in tree.nodes:
            node.first = tree.on_the_spot[0] @ node.first
    return tree


def camera_node(camera: bpy.types.Object, samples: Samples, space: Space, seen: Tree | None) -> Node:
    """A camera looks along its own -Z in any space. It goes with a vehicle that drives on the spot."""
    placed = poses.rigid(space.from_world @ samples.matrices[camera, ""])
    if seen and seen.on_the_spot is not None:
        placed = seen.on_the_spot @ placed
    return Node(camera.name, None, placed[0], placed)
