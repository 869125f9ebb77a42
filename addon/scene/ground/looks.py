"""What a material's nodes say about whether it is solid."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

_PASS_THROUGH = {"MIX_SHADER", "ADD_SHADER", "REROUTE"}


class Look(Enum):
    SOLID = auto()
    GLOWING = auto()
    VOLUME = auto()
    CLEAR = auto()


def look_of(material: Any) -> Look:
    # Before Blender 5 a material can have nodes and not use them; since then `use_nodes` is deprecated.
    tree = material.node_tree if material is not None else None
    output = tree and (tree.get_output_node("CYCLES") or tree.get_output_node("EEVEE"))
    if not output:
        return Look.SOLID
    looks = set(_shaders(output.inputs["Surface"], ()))
    if Look.SOLID in looks:
        return Look.SOLID
    if Look.GLOWING in looks:
        return Look.GLOWING
    if any(_shaders(output.inputs["Volume"], ())):
        return Look.VOLUME
    return Look.CLEAR if looks else Look.SOLID  # with nothing plugged in, it renders black


def _shaders(socket: Any, groups: tuple[Any, ...]) -> Iterator[Look]:
    """The look of each shader that feeds the socket. `groups` are the group nodes entered so far."""
    for link in socket.links:
        node = link.from_node
        if link.is_muted:
            continue
        if node.type in _PASS_THROUGH:
            for inner in node.inputs:
                if inner.type == "SHADER":
                    yield from _shaders(inner, groups)
        elif node.type == "GROUP" and node.node_tree:
            for end in node.node_tree.nodes:
                if end.type == "GROUP_OUTPUT" and end.is_active_output:
                    yield from _matching(end.inputs, link.from_socket, (*groups, node))
        elif node.type == "GROUP_INPUT" and groups:
            yield from _matching(groups[-1].inputs, link.from_socket, groups[:-1])
        else:
            yield _shader_look(node)


def _matching(sockets: Any, wanted: Any, groups: tuple[Any, ...]) -> Iterator[Look]:
    for socket in sockets:
        if socket.identifier == wanted.identifier:
            yield from _shaders(socket, groups)


def _shader_look(node: Any) -> Look:
    if node.type == "BSDF_TRANSPARENT":
        return Look.CLEAR
    if node.type == "EMISSION":
        return Look.GLOWING
    if node.type == "BSDF_PRINCIPLED":
        alpha, colour, strength = (node.inputs[n] for n in ("Alpha", "Emission Color", "Emission Strength"))
        if not alpha.is_linked and alpha.default_value == 0:
            return Look.CLEAR
        if not (colour.is_linked or strength.is_linked):
            return Look.GLOWING if max(colour.default_value[:3]) * strength.default_value >= 1 else Look.SOLID
    return Look.SOLID
