"""The geometry nodes that lay a belt's links round its wheels at each frame.

The mesh keeps its vertices and only moves them, so it blurs and exports like any deforming mesh.
Angles are in the side view, anticlockwise from +Y, which is the way that the belt runs.
"""

import math
from typing import Any

import bpy

WHEELS_KEY = "skidpad_belt_wheels"
LINK, LOCAL = "belt_link", "belt_local"  # point attributes: see `geometry.belts.Links`
ARC_POINTS = 20  # on each wheel
WRAP_RANGE = (1.25 * math.pi, -0.75 * math.pi)  # most and least that a belt bends at a wheel


class _Graph:
    def __init__(self, tree: Any) -> None:
        self.tree = tree
        self.given = tree.nodes.new("NodeGroupInput").outputs

    def node(self, kind: str, inputs: dict[str | int, Any], output: str | int = 0, **properties: Any) -> Any:
        """An output of a new node, whose inputs are each a value or another output."""
        node = self.tree.nodes.new(kind)
        node.location = (180 * (len(self.tree.nodes) // 6), -220 * (len(self.tree.nodes) % 6))
        for name, value in properties.items():
            setattr(node, name, value)
        while len(getattr(node, "index_switch_items", inputs)) < len(inputs) - 1:
            node.index_switch_items.new()
        for socket, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                self.tree.links.new(value, node.inputs[socket])
            else:
                node.inputs[socket].default_value = value
        return node.outputs[output] if node.outputs else None

    def math(self, operation: str, *values: Any) -> Any:
        return self.node("ShaderNodeMath", dict(enumerate(values)), operation=operation)

    def vector(self, operation: str, *values: Any) -> Any:
        output = "Value" if operation == "LENGTH" else "Vector"
        return self.node("ShaderNodeVectorMath", dict(enumerate(values)), output, operation=operation)

    def angle_of(self, vector: Any) -> Any:
        _, y, z = self.node("ShaderNodeSeparateXYZ", {0: vector}).node.outputs
        return self.math("ARCTAN2", z, y)

    def rotation(self, angle: Any) -> Any:
        return self.node("FunctionNodeAxisAngleToRotation", {"Axis": (1, 0, 0), "Angle": angle})

    def index(self) -> Any:
        return self.node("GeometryNodeInputIndex", {})

    def onward(self, value: Any, kind: str, step: int, count: Any) -> Any:
        """A field's value some points further round a loop."""
        index = self.math("FLOORED_MODULO", self.math("ADD", self.index(), step), count)
        return self.node("GeometryNodeFieldAtIndex", {"Index": index, "Value": value}, data_type=kind)

    def sampled(self, geometry: Any, value: Any, kind: str, index: Any) -> Any:
        inputs: dict[str | int, Any] = {"Geometry": geometry, "Value": value, "Index": index}
        return self.node("GeometryNodeSampleIndex", inputs, data_type=kind)


def _path(graph: _Graph, wheels: int) -> tuple[Any, Any]:
    """A closed curve of an arc on each wheel, and how far along it the first wheel's lowest point is."""
    count, calculate = wheels * ARC_POINTS, graph.math
    which = calculate("FLOOR", calculate("DIVIDE", graph.index(), ARC_POINTS))

    def of_wheel(values: list[Any], kind: str) -> Any:
        return graph.node("GeometryNodeIndexSwitch", dict(enumerate([which, *values])), data_type=kind)

    hubs = [
        graph.node(
            "GeometryNodeObjectInfo", {0: graph.given[f"Hub {n}"]}, "Location", transform_space="RELATIVE"
        )
        for n in range(wheels)
    ]
    centre = graph.vector("MULTIPLY", of_wheel(hubs, "VECTOR"), (0, 1, 1))
    radius = of_wheel([graph.given[f"Radius {n}"] for n in range(wheels)], "FLOAT")

    # The belt leaves a wheel where their common tangent with the next one touches it.
    span = graph.vector("SUBTRACT", graph.onward(centre, "FLOAT_VECTOR", ARC_POINTS, count), centre)
    narrowing = calculate("SUBTRACT", radius, graph.onward(radius, "FLOAT", ARC_POINTS, count))
    aside = calculate("ARCCOSINE", calculate("DIVIDE", narrowing, graph.vector("LENGTH", span)))
    leaves = calculate("SUBTRACT", graph.angle_of(span), aside)
    arrives = graph.onward(leaves, "FLOAT", -ARC_POINTS, count)
    wrap = calculate("WRAP", calculate("SUBTRACT", leaves, arrives), *WRAP_RANGE)
    # Under a wheel that the ground has lifted, the belt bends the other way, and touches it at one point.
    start = calculate("MULTIPLY_ADD", calculate("MINIMUM", wrap, 0), 0.5, arrives)
    share = calculate("DIVIDE", calculate("MODULO", graph.index(), ARC_POINTS), ARC_POINTS - 1)
    angle = calculate("MULTIPLY_ADD", calculate("MAXIMUM", wrap, 0), share, start)
    spoke = graph.node("ShaderNodeCombineXYZ", {"Y": radius})
    spoke = graph.node("FunctionNodeRotateVector", {0: spoke, 1: graph.rotation(angle)})

    ring = graph.node("GeometryNodeCurvePrimitiveCircle", {"Resolution": count})
    path = graph.node("GeometryNodeSetPosition", {0: ring, "Position": graph.vector("ADD", centre, spoke)})
    start = graph.sampled(path, graph.node("GeometryNodeInputPosition", {}), "FLOAT_VECTOR", 0)
    to_lowest = calculate("SUBTRACT", -math.pi / 2, graph.angle_of(graph.vector("SUBTRACT", start, hubs[0])))
    return path, calculate("MULTIPLY", calculate("WRAP", to_lowest, *WRAP_RANGE), graph.given["Radius 0"])


def _pins(graph: _Graph, path: Any, origin: Any) -> Any:
    """A point for each link's first pin."""
    given, calculate = graph.given, graph.math
    length = graph.node("GeometryNodeCurveLength", {0: path})
    chain = calculate("MULTIPLY", given["Links"], given["Pitch"])
    travel = calculate("MULTIPLY", given["Spin"], given["Rolling Radius"])
    along = calculate(
        "FLOORED_MODULO", calculate("MULTIPLY_ADD", graph.index(), given["Pitch"], travel), chain
    )
    # Suspension changes the path's length. The links off the ground share that, so those on it never creep.
    slack = (along, given["Ground Run"], chain, 0, calculate("SUBTRACT", length, chain))
    share = graph.node("ShaderNodeMapRange", dict(enumerate(slack)))
    along = calculate("ADD", calculate("ADD", along, share), origin)
    inputs: dict[str | int, Any] = {0: path, "Length": calculate("FLOORED_MODULO", along, length)}
    place = graph.node("GeometryNodeSampleCurve", inputs, "Position", mode="LENGTH")
    return graph.node("GeometryNodePoints", {"Count": given["Links"], "Position": place})


def _posed(graph: _Graph, pins: Any) -> Any:
    here = graph.node("GeometryNodeInputPosition", {})
    span = graph.vector("SUBTRACT", graph.onward(here, "FLOAT_VECTOR", 1, graph.given["Links"]), here)
    link = graph.node("GeometryNodeInputNamedAttribute", {"Name": LINK}, data_type="INT")
    local = graph.node("GeometryNodeInputNamedAttribute", {"Name": LOCAL}, data_type="FLOAT_VECTOR")
    middle = graph.sampled(pins, graph.vector("MULTIPLY_ADD", span, (0.5,) * 3, here), "FLOAT_VECTOR", link)
    rotation = graph.sampled(pins, graph.rotation(graph.angle_of(span)), "QUATERNION", link)
    place = graph.vector("ADD", middle, graph.node("FunctionNodeRotateVector", {0: local, 1: rotation}))
    return graph.node("GeometryNodeSetPosition", {0: graph.given["Belt"], "Position": place})


def belt_tree(wheels: int) -> Any:
    """The node group for a belt that meets this many wheels. It names no object, so vehicles share it."""
    for tree in bpy.data.node_groups:
        if tree.get(WHEELS_KEY) == wheels and not tree.library:
            return tree
    group: Any = bpy.data.node_groups.new(f"Skidpad Belt, {wheels} Wheels", "GeometryNodeTree")
    group[WHEELS_KEY] = wheels
    group.interface.new_socket("Belt", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    inputs = {"Belt": "Geometry", "Links": "Int"}
    inputs |= dict.fromkeys(("Spin", "Rolling Radius", "Pitch", "Ground Run"), "Float")
    for wheel in range(wheels):
        inputs |= {f"Hub {wheel}": "Object", f"Radius {wheel}": "Float"}
    for name, kind in inputs.items():
        group.interface.new_socket(name, socket_type=f"NodeSocket{kind}")
    graph = _Graph(group)
    graph.node("NodeGroupOutput", {0: _posed(graph, _pins(graph, *_path(graph, wheels)))})
    return group
