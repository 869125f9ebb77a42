"""Skid marks for a file: those laid by the last frame, with materials that other programs can read."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Color
from numpy.typing import NDArray

from ...geometry import poses
from .. import arrays
from ..bake.timing import time_stretch
from ..effects import marks, owned
from ..effects.following import wake_of
from ..nodes import Nodes, principled_material
from .choosing import Group, renders
from .nodes import Node, Space, Tree
from .sampling import Shape

COLOURS = "Color"
PIXELS = 64  # along each side of the texture


def _laid(obj: Any, scene: Any) -> NDArray[np.bool_]:
    return _values(obj.data, "born") <= scene.frame_end * time_stretch(scene)


def _values(mesh: Any, name: str) -> NDArray[np.float32]:
    return arrays.read(mesh.attributes[name].data, "value", np.float32)


def marks_of(groups: Sequence[Group], scene: Any) -> list[bpy.types.Object]:
    """The vehicles' marks that render, and have something to show by the last frame."""
    found = (wake_of(group.root, "marks") for group in groups if group.root)
    return [obj for obj in found if obj and renders(obj) and obj.data.polygons and _laid(obj, scene).any()]


def _texture(name: str, colour: Color) -> Any:
    """U runs across a mark, which has soft edges, and V from clear to opaque."""
    across = np.linspace(-1, 1, PIXELS)
    edges = np.interp(np.abs(across), (marks.EDGE, 1), (1, 0))
    pixels = np.empty((PIXELS, PIXELS, 4), np.float32)
    pixels[..., :3] = colour.from_scene_linear_to_srgb()
    pixels[..., 3] = np.outer(np.linspace(0, 1, PIXELS), edges)
    image: Any = bpy.data.images.new(name, PIXELS, PIXELS, alpha=True)
    image.pixels.foreach_set(pixels.ravel())
    image.pack()
    image.filepath_raw = f"{bpy.path.clean_name(name)}.png"  # FBX knows an embedded picture by its file
    return image


def _material(name: str, colour: Color, reads_vertices: bool) -> Any:
    material, shader = principled_material(name, colour, marks.ROUGHNESS)
    shader.inputs["Specular IOR Level"].default_value = marks.SPECULAR
    n = Nodes(material.node_tree)
    tint, alpha = n.add("ShaderNodeTexImage", image=_texture(name, colour), extension="EXTEND").outputs
    if reads_vertices:
        painted = n.add("ShaderNodeVertexColor", layer_name=COLOURS).outputs
        tint = n.tinted(tint, painted[0])
        alpha = n.product(alpha, painted[1])
    n.tree.links.new(tint, shader.inputs["Base Color"])
    n.tree.links.new(alpha, shader.inputs["Alpha"])
    material.surface_render_method = "BLENDED"
    return material


def _mesh(obj: Any, scene: Any, reads_vertices: bool) -> Any:
    source = obj.data
    faces = arrays.corner_vertices(source).reshape(-1, 4)[_laid(obj, scene)]
    used, corners = np.unique(faces.ravel(), return_inverse=True)
    mesh: Any = bpy.data.meshes.new(obj.name)
    arrays.fill(mesh, arrays.positions(source)[used], corners.reshape(-1, 4))
    opacity = _values(source, "opacity")[faces.ravel()]
    white = np.column_stack([np.ones((len(opacity), 3), np.float32), opacity])
    mesh.color_attributes.new(COLOURS, "FLOAT_COLOR", "CORNER").data.foreach_set("color", white.ravel())
    across = arrays.read(source.attributes["pattern"].data, "vector", np.float32, 3)[faces.ravel(), 1]
    places = np.column_stack([(across + 1) / 2, np.ones_like(opacity) if reads_vertices else opacity])
    centred = (0.5 + places * (PIXELS - 1)) / PIXELS  # so that a texture that repeats does not bleed
    mesh.uv_layers.new().uv.foreach_set("vector", centred.astype(np.float32).ravel())

    stored = owned.effects_of(obj.parent).marks
    grounds, slots = np.unique(_values(source, "soft")[faces].mean(axis=1) > 0.5, return_inverse=True)
    for is_soft in grounds:
        kind, colour = ("Tracks", stored.track_colour) if is_soft else ("Rubber", stored.rubber_colour)
        mesh.materials.append(_material(f"{obj.parent.name} {kind}", colour, reads_vertices))
    mesh.polygons.foreach_set("material_index", slots.astype(np.int32))
    return mesh


def tree_of(objects: Sequence[Any], scene: Any, space: Space, reads_vertices: bool) -> Tree:
    """Still meshes beside the vehicles, since a root bone would carry them along.

    A glTF material `reads_vertices` for their alpha. An FBX one cannot, so its texture gives the same.
    """
    nodes = []
    for obj in objects:
        matrix, place = space.from_world @ np.array(obj.matrix_world), np.eye(4)
        place[:3, 3] = matrix[:3, 3]
        shape = Shape(_mesh(obj, scene, reads_vertices), poses.inverted(place) @ matrix)
        nodes.append(Node(obj.name, None, place, shapes=[shape]))
    return Tree(marks.NAME, nodes, None, skinned=False)
