"""The materials of roads, which also carry their surfaces. All the roads in a file share them."""

from typing import Any, NamedTuple

import bpy

from ...geometry.tracks.quads import Slot
from ..ground.surfaces import ground_of
from ..nodes import COLUMN, Nodes, principled_material

_KEY = "skidpad_road"


class _Look(NamedTuple):
    colour: tuple[float, float, float]  # linear
    roughness: float
    surface: str = "TARMAC"
    mottle: float = 0.0  # how much patches and grain vary the colour
    grain: float = 30.0  # specks per metre
    metallic: float = 0.0


_LOOKS = {
    Slot.TARMAC: _Look((0.045, 0.046, 0.05), 0.82, mottle=0.55, grain=45),
    Slot.DIRT: _Look((0.21, 0.125, 0.062), 0.95, "DIRT", 0.9, 7),
    Slot.GRASS: _Look((0.065, 0.14, 0.028), 0.95, "GRASS", 1.0, 12),
    Slot.ICE: _Look((0.55, 0.68, 0.76), 0.12, "ICE", 0.25, 2),
    Slot.LINE: _Look((0.74, 0.74, 0.71), 0.65, mottle=0.2),
    Slot.KERB: _Look((0.45, 0.016, 0.014), 0.85, mottle=0.3),
    Slot.WALL: _Look((0.47, 0.46, 0.43), 0.9, mottle=0.45, grain=14),
    Slot.STEEL: _Look((0.52, 0.54, 0.57), 0.45, metallic=0.8),
    Slot.CONE: _Look((0.9, 0.17, 0.01), 0.5),
}


def _mottle(tree: Any, shader: Any, look: _Look, metres: float) -> None:
    """Broad patches and fine grain, placed by world position so that stretches that overlap look alike."""
    n = Nodes(tree)
    position = n.out("ShaderNodeNewGeometry")

    def noise(scale: float, detail: int) -> Any:
        inputs = {"Vector": position, "Scale": scale * metres, "Detail": detail, "Roughness": 0.65}
        return n.out("ShaderNodeTexNoise", inputs)

    patches, grain = noise(0.15, 6), noise(look.grain, 2)
    brightness = n.remap(n.math("ADD", patches, grain), (0.6, 1.4), (1 - look.mottle, 1 + look.mottle))
    colour = n.tinted((*look.colour, 1), brightness)
    bump = n.out("ShaderNodeBump", {"Height": grain, "Distance": 0.15 * look.mottle / look.grain / metres})
    tree.links.new(colour, shader.inputs["Base Color"])
    tree.links.new(bump, shader.inputs["Normal"])
    for node in (shader, *(link.to_node for link in shader.outputs[0].links)):
        node.location.x += colour.node.location.x + COLUMN


def _new(slot: Slot, metres: float) -> bpy.types.Material:
    look = _LOOKS[slot]
    material, shader = principled_material(f"Track {slot.name.title()}", look.colour, look.roughness)
    material[_KEY] = slot.name
    ground_of(material).surface = look.surface
    shader.inputs["Metallic"].default_value = look.metallic
    if look.roughness > 0.8:  # seen along its length, a road would mirror the sky
        shader.inputs["Specular IOR Level"].default_value = 0.15
    if look.mottle:
        _mottle(material.node_tree, shader, look, metres)
    return material


def fill_slots(mesh: Any, scene: Any) -> None:
    """Gives a road the slots that it lacks. Materials that the user has put in the others stay."""
    if missing := list(Slot)[len(mesh.materials) :]:
        known = {material.get(_KEY): material for material in bpy.data.materials if not material.library}
        for slot in missing:
            mesh.materials.append(known.get(slot.name) or _new(slot, scene.unit_settings.scale_length))
