"""The geometry nodes that lay a belt's links round its wheels at each frame.

The mesh keeps its vertices and only moves them, so it blurs and exports like any deforming mesh.
Angles are in the side view, anticlockwise from +Y, which is the way that the belt runs.
"""

import math
from typing import Any

from ..nodes import Nodes, geometry_group

LINK, LOCAL = "belt_link", "belt_local"  # point attributes: see `geometry.belts.Links`
ARC_POINTS = 20  # on each wheel
WRAP_RANGE = (1.25 * math.pi, -0.75 * math.pi)  # most and least that a belt bends at a wheel


class _Graph(Nodes):
    """Adds the group's inputs by name, and what belts need often."""

    def __init__(self, nodes: Nodes, given: dict[str, Any]) -> None:
        super().__init__(nodes.tree)
        self.given = given

    def angle_of(self, vector: Any) -> Any:
        _, y, z = self.add("ShaderNodeSeparateXYZ", {0: vector}).outputs
        return self.math("ARCTAN2", z, y)

    def rotation(self, angle: Any) -> Any:
        return self.out("FunctionNodeAxisAngleToRotation", {"Axis": (1, 0, 0), "Angle": angle})

    def index(self) -> Any:
        return self.out("GeometryNodeInputIndex")

    def onward(self, value: Any, kind: str, step: int, count: Any) -> Any:
        """A field's value some points further round a loop."""
        index = self.math("FLOORED_MODULO", self.math("ADD", self.index(), step), count)
        return self.out("GeometryNodeFieldAtIndex", {"Index": index, "Value": value}, data_type=kind)

    def sampled(self, geometry: Any, value: Any, kind: str, index: Any) -> Any:
        inputs: dict[str | int, Any] = {"Geometry": geometry, "Value": value, "Index": index}
        return self.out("GeometryNodeSampleIndex", inputs, data_type=kind)


def _path(graph: _Graph, wheels: int) -> tuple[Any, Any]:
    """A closed curve of an arc on each wheel, and how far along it the first wheel's lowest point is."""
    count, calculate = wheels * ARC_POINTS, graph.math
    which = calculate("FLOOR", calculate("DIVIDE", graph.index(), ARC_POINTS))

    def of_wheel(values: list[Any], kind: str) -> Any:
        return graph.out("GeometryNodeIndexSwitch", dict(enumerate([which, *values])), data_type=kind)

    hubs = [
        graph.add("GeometryNodeObjectInfo", {0: graph.given[f"Hub {n}"]}, transform_space="RELATIVE").outputs[
            "Location"
        ]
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
    spoke = graph.out("ShaderNodeCombineXYZ", {"Y": radius})
    spoke = graph.out("FunctionNodeRotateVector", {0: spoke, 1: graph.rotation(angle)})

    ring = graph.out("GeometryNodeCurvePrimitiveCircle", {"Resolution": count})
    path = graph.out("GeometryNodeSetPosition", {0: ring, "Position": graph.vector("ADD", centre, spoke)})
    start = graph.sampled(path, graph.out("GeometryNodeInputPosition"), "FLOAT_VECTOR", 0)
    to_lowest = calculate("SUBTRACT", -math.pi / 2, graph.angle_of(graph.vector("SUBTRACT", start, hubs[0])))
    return path, calculate("MULTIPLY", calculate("WRAP", to_lowest, *WRAP_RANGE), graph.given["Radius 0"])


def _pins(graph: _Graph, path: Any, origin: Any) -> Any:
    """A point for each link's first pin."""
    given, calculate = graph.given, graph.math
    length = graph.out("GeometryNodeCurveLength", {0: path})
    chain = calculate("MULTIPLY", given["Links"], given["Pitch"])
    travel = calculate("MULTIPLY", given["Spin"], given["Rolling Radius"])
    along = calculate(
        "FLOORED_MODULO", calculate("MULTIPLY_ADD", graph.index(), given["Pitch"], travel), chain
    )
    # Suspension changes the path's length. The links off the ground share that, so those on it never creep.
    share = graph.remap(along, (given["Ground Run"], chain), (0, calculate("SUBTRACT", length, chain)))
    along = calculate("ADD", calculate("ADD", along, share), origin)
    inputs: dict[str | int, Any] = {0: path, "Length": calculate("FLOORED_MODULO", along, length)}
    place = graph.add("GeometryNodeSampleCurve", inputs, mode="LENGTH").outputs["Position"]
    return graph.out("GeometryNodePoints", {"Count": given["Links"], "Position": place})


def _posed(graph: _Graph, pins: Any) -> Any:
    here = graph.out("GeometryNodeInputPosition")
    span = graph.vector("SUBTRACT", graph.onward(here, "FLOAT_VECTOR", 1, graph.given["Links"]), here)
    link = graph.named(LINK, "INT")
    local = graph.named(LOCAL, "FLOAT_VECTOR")
    middle = graph.sampled(pins, graph.vector("MULTIPLY_ADD", span, (0.5,) * 3, here), "FLOAT_VECTOR", link)
    rotation = graph.sampled(pins, graph.rotation(graph.angle_of(span)), "QUATERNION", link)
    place = graph.vector("ADD", middle, graph.out("FunctionNodeRotateVector", {0: local, 1: rotation}))
    return graph.out("GeometryNodeSetPosition", {0: graph.given["Geometry"], "Position": place})


def belt_tree(wheels: int) -> Any:
    """The node group for a belt that meets this many wheels. It names no object, so vehicles share it."""
    inputs = {"Links": "Int"} | dict.fromkeys(("Spin", "Rolling Radius", "Pitch", "Ground Run"), "Float")
    for wheel in range(wheels):
        inputs |= {f"Hub {wheel}": "Object", f"Radius {wheel}": "Float"}

    def build(nodes: Nodes, *given: Any) -> Any:
        graph = _Graph(nodes, {socket.name: socket for socket in given})
        return _posed(graph, _pins(graph, *_path(graph, wheels)))

    return geometry_group(f"Belt, {wheels} Wheels", build, **inputs)
