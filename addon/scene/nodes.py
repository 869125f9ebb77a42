"""Writes node trees as expressions, and keeps one copy of each tree in a file."""

from collections.abc import Callable
from typing import Any

import bpy

KEY = "skidpad_tree"
COLUMN, ROW = 200, 190  # the size that a node takes in the editor


class Nodes:
    """Every input is a value or another node's output."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self._columns: dict[str, int] = {}

    def add(self, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Any:
        node, column = self.tree.nodes.new(kind), 0
        for name, value in properties.items():
            setattr(node, name, value)
        while kind == "GeometryNodeIndexSwitch" and len(node.index_switch_items) < len(inputs or {}) - 1:
            node.index_switch_items.new()
        for socket, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[socket])
                column = max(column, self._columns.get(value.node.name, 0) + 1)
            else:
                node.inputs[socket].default_value = value
        node.location = COLUMN * column, -ROW * list(self._columns.values()).count(column)
        self._columns[node.name] = column
        return node

    def out(self, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Any:
        return next(socket for socket in self.add(kind, inputs, **properties).outputs if socket.enabled)

    def math(self, operation: str, *values: Any) -> Any:
        return self.out("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def product(self, first: Any, *others: Any) -> Any:
        for other in others:
            first = self.math("MULTIPLY", first, other)
        return first

    def vector(self, operation: str, *values: Any) -> Any:
        sockets: list[str | int] = [0, "Scale"] if operation == "SCALE" else [0, 1, 2]
        return self.out("ShaderNodeVectorMath", dict(zip(sockets, values, strict=False)), operation=operation)

    def tinted(self, colour: Any, by: Any) -> Any:
        """The product of two colours, in the one form that the glTF exporter reads."""
        return self.out("ShaderNodeMix", {0: 1, 6: colour, 7: by}, data_type="RGBA", blend_type="MULTIPLY")

    def remap(self, value: Any, source: Any, target: Any = (0, 1), how: str = "LINEAR") -> Any:
        inputs = dict(enumerate((value, *source, *target)))
        return self.out("ShaderNodeMapRange", inputs, interpolation_type=how)

    def named(self, name: str, kind: str = "FLOAT") -> Any:
        """An attribute, in geometry nodes."""
        return self.out("GeometryNodeInputNamedAttribute", {"Name": name}, data_type=kind)

    def attribute(self, name: str, output: str = "Fac", kind: str = "GEOMETRY") -> Any:
        """An attribute, in a shader."""
        node = self.add("ShaderNodeAttribute", attribute_name=name, attribute_type=kind)
        return node.outputs[("Color", "Vector", "Fac").index(output)]


def _existing(blocks: Any, name: str) -> Any:
    return next((block for block in blocks if block.get(KEY) == name and not block.library), None)


def node_material(name: str) -> Any:
    material = bpy.data.materials.new(name)
    if material.node_tree is None:  # before Blender 5, a new material has no nodes
        material.use_nodes = True
    return material


def principled_material(name: str, colour: Any, roughness: float) -> tuple[Any, Any]:
    """A new material and its shader."""
    material = node_material(name)
    material.diffuse_color, material.roughness = (*colour, 1), roughness  # for Solid view
    shader = next(node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED")
    shader.inputs["Base Color"].default_value = (*colour, 1)
    shader.inputs["Roughness"].default_value = roughness
    return material, shader


def see_through_material(name: str, solid_colour: Any, build: Callable[[Nodes], tuple[Any, Any]]) -> Any:
    """The file's material of this name. `build` gives its shader and its opacity."""
    if material := _existing(bpy.data.materials, name):
        return material
    material = node_material(f"Skidpad {name}")
    material[KEY] = name
    material.node_tree.nodes.clear()
    nodes = Nodes(material.node_tree)
    shader, opacity = build(nodes)
    mixed = nodes.out(
        "ShaderNodeMixShader", {0: opacity, 1: nodes.out("ShaderNodeBsdfTransparent"), 2: shader}
    )
    nodes.add("ShaderNodeOutputMaterial", {"Surface": mixed})
    material.diffuse_color, material.roughness, material.specular_intensity = solid_colour, 1, 0
    # Blended surfaces write no depth in EEVEE, so they cannot fight each other, and they have no grain.
    material.surface_render_method, material.use_transparency_overlap = "BLENDED", True
    return material


def geometry_group(name: str, build: Callable[..., Any], **inputs: str) -> Any:
    """The file's node group of this name. `build` takes the nodes, the geometry and each of the inputs."""
    if existing := _existing(bpy.data.node_groups, name):
        return existing
    group: Any = bpy.data.node_groups.new(f"Skidpad {name}", "GeometryNodeTree")
    group[KEY] = name
    group.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    for label, kind in {"Geometry": "Geometry", **inputs}.items():
        group.interface.new_socket(label, socket_type=f"NodeSocket{kind}")
    nodes = Nodes(group)
    nodes.add("NodeGroupOutput", {0: build(nodes, *nodes.add("NodeGroupInput").outputs[:-1])})
    return group
