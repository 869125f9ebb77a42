"""Dims emissive parts. A material gets nodes that read a property of the object that is being drawn.

An object without the property is not dimmed, so the material looks as it did wherever else it is used.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import bpy

from ..nodes import COLUMN, Nodes, see_through_material
from . import wiring

DIMMED = "skidpad_dimmed"  # 0 is the material's own emission, 1 is none, and below 0 is brighter
PATH = f'["{DIMMED}"]'
_LABEL = "Skidpad Dimmer"


def level(n: Nodes) -> Any:
    return n.math("SUBTRACT", 1, n.attribute(DIMMED, kind="OBJECT"))


def _glow_shader(n: Nodes) -> tuple[Any, Any]:
    strength = level(n)
    shader = n.out("ShaderNodeEmission", {"Color": n.attribute("colour", "Color"), "Strength": strength})
    return shader, n.remap(strength, (0, 1))


def glow_material() -> Any:
    material = see_through_material("Lamp Glow", (1, 1, 1, 0), _glow_shader)
    if cycles := getattr(material, "cycles", None):
        cycles.emission_sampling = "NONE"  # the beams do the lighting, with far less noise
    return material


def sockets(material: Any) -> Iterator[tuple[Any, Any]]:
    """The colour and the strength of each shader node that emits."""
    for node in material.node_tree.nodes if material and material.node_tree else ():
        if node.type in ("EMISSION", "BSDF_PRINCIPLED") and node.outputs[0].is_linked:
            prefix = "Emission " * (node.type != "EMISSION")
            colour, strength = node.inputs[f"{prefix}Color"], node.inputs[f"{prefix}Strength"]
            if (colour.is_linked or any(colour.default_value[:3])) and (
                strength.is_linked or strength.default_value > 0
            ):
                yield colour, strength


def emissive_materials(obj: Any) -> list[Any]:
    return [slot.material for slot in obj.material_slots if any(sockets(slot.material))]


def _dimmer(strength: Any) -> Any:
    source = strength.links[0].from_node if strength.is_linked else None
    return source if source and source.label == _LABEL else None


def add_dimmers(materials: Iterable[Any]) -> None:
    for material in materials:
        tree = material.node_tree
        if material.library or any(getattr(node, "attribute_name", "") == DIMMED for node in tree.nodes):
            continue
        for _, strength in list(sockets(material)):
            n, before = Nodes(tree), set(tree.nodes)
            own = strength.links[0].from_socket if strength.is_linked else strength.default_value
            tree.links.new(n.product(own, level(n)), strength)
            for node in set(tree.nodes) - before:
                node.label, node.hide = _LABEL, True
                node.location += strength.node.location
                node.location.x -= 3 * COLUMN


def dim(obj: Any, materials: Iterable[Any]) -> None:
    """Puts out these materials on the object, until a driver on `PATH` says otherwise."""
    add_dimmers(materials)
    if DIMMED not in obj:
        obj[DIMMED] = 1.0


def release(objects: Iterable[Any]) -> None:
    """Gives the objects their emission back, and takes out the nodes that nothing needs now."""
    dimmed = [obj for obj in objects if DIMMED in obj and not obj.library]
    for obj in dimmed:
        wiring.release(obj, PATH)
        del obj[DIMMED]
        obj.update_tag()
    if not dimmed:
        return
    everything: Any = bpy.data.objects
    needed = {slot.material for obj in everything if DIMMED in obj for slot in obj.material_slots}
    for material in {material for obj in dimmed for material in emissive_materials(obj)} - needed:
        tree = material.node_tree
        for _, strength in list(sockets(material)):
            if (dimmer := _dimmer(strength)) and dimmer.inputs[0].is_linked:
                tree.links.new(dimmer.inputs[0].links[0].from_socket, strength)
        for node in [node for node in tree.nodes if node.label == _LABEL]:
            tree.nodes.remove(node)
