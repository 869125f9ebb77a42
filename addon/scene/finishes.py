"""The materials of generated models. Each names its finish in a custom property, so it can be renamed."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import bpy

from ..geometry.models.mesh import Finish
from .nodes import node_material

FINISH_KEY = "skidpad_finish"
SHARED_KEY = "skidpad_shared"


class Look(NamedTuple):
    colour: tuple[float, float, float]  # linear
    roughness: float
    metallic: float = 0.0
    coat: float = 0.0
    alpha: float = 1.0
    glow: float = 0.0


LOOKS = {
    Finish.PAINT: Look((0.5, 0.012, 0.012), 0.38, 0.3, coat=1),
    Finish.STRIPE: Look((0.8, 0.8, 0.78), 0.4, coat=1),
    Finish.TRIM: Look((0.014, 0.014, 0.016), 0.42),
    Finish.UNDERSIDE: Look((0.006, 0.006, 0.007), 0.95),
    Finish.GLASS: Look((0.006, 0.011, 0.015), 0.03, coat=1, alpha=0.62),
    Finish.CHROME: Look((0.85, 0.85, 0.87), 0.14, 1),
    Finish.STEEL: Look((0.3, 0.3, 0.32), 0.4, 1),
    Finish.SEAT: Look((0.05, 0.045, 0.042), 0.7),
    Finish.ACCENT: Look((0.65, 0.03, 0.015), 0.35),
    Finish.HEADLAMP: Look((0.85, 0.92, 1.0), 0.15, 0.3, coat=1, glow=0.5),
    Finish.TAIL_LAMP: Look((0.8, 0.008, 0.006), 0.2, coat=1, glow=0.25),
    Finish.REVERSING_LAMP: Look((0.75, 0.75, 0.75), 0.2, coat=1),
    Finish.INDICATOR: Look((0.9, 0.28, 0.01), 0.2, coat=1, glow=0.2),
    Finish.TYRE: Look((0.024, 0.024, 0.025), 0.75),
    Finish.RIM: Look((0.7, 0.71, 0.73), 0.3, 0.8),
    Finish.TRACK: Look((0.07, 0.07, 0.075), 0.55, 0.8),
}


def finish_of(material: bpy.types.Material | None) -> Finish | None:
    """None for a material that Skidpad did not make."""
    return Finish.__members__.get(material.get(FINISH_KEY, "")) if material else None


def _shaders(material: Any) -> list[Any]:
    return [node for node in material.node_tree.nodes if node.type == "BSDF_PRINCIPLED"]


def set_colour(material: Any, colour: Sequence[float]) -> None:
    material.diffuse_color = (*colour, 1)  # Solid view reads this, and not the nodes
    for shader in _shaders(material):
        shader.inputs["Base Color"].default_value = (*colour, 1)


def make_matt(material: Any) -> None:
    material.roughness, material.metallic = 0.7, 0.0
    for shader in _shaders(material):
        for name, value in (
            ("Roughness", 0.7),
            ("Metallic", 0),
            ("Coat Weight", 0),
            ("Specular IOR Level", 0.25),
        ):
            shader.inputs[name].default_value = value


def material_name(finish: Finish, owner: str) -> str:
    return f"{owner} {finish.name.replace('_', ' ').title()}"


def new_material(finish: Finish, owner: str) -> bpy.types.Material:
    look = LOOKS[finish]
    material = node_material(material_name(finish, owner))
    material[FINISH_KEY] = finish.name
    # Solid view has little to reflect, so metal goes dark there.
    material.roughness, material.metallic = look.roughness, 0.4 * (look.metallic > 0.5)
    set_colour(material, look.colour)
    inputs = _shaders(material)[0].inputs
    inputs["Roughness"].default_value = look.roughness
    inputs["Metallic"].default_value = look.metallic
    inputs["Coat Weight"].default_value = look.coat
    inputs["Alpha"].default_value = look.alpha
    inputs["Emission Color"].default_value = (*look.colour, 1)
    inputs["Emission Strength"].default_value = look.glow
    if look.alpha < 1:
        material.surface_render_method = "BLENDED"  # dithered glass is grainy in EEVEE
    if look.roughness > 0.6:  # rubber and cloth go grey under a bright sky otherwise
        inputs["Specular IOR Level"].default_value = 0.2
    return material


def shared_material(finish: Finish) -> bpy.types.Material:
    """The one that all generated meshes in this file use."""
    for material in bpy.data.materials:
        if material.get(SHARED_KEY) and finish_of(material) is finish and not material.library:
            return material
    material = new_material(finish, "Skidpad")
    material[SHARED_KEY] = True
    return material
