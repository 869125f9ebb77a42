"""How much of a lamp's beam would show in a scene's own light."""

import math
from typing import Any

NIGHT = 0.35  # W/m², as Blender's suns count: under a moon and a dim sky, beams have their whole power
FAINTEST = 0.002
SKY = 1.0  # radiance of a Sky Texture, at the least


def _sky_radiance(world: Any) -> float:
    """An image counts for nothing, since it may be of a night."""
    nodes = world.node_tree.nodes if world and world.node_tree else ()
    background = next((node for node in nodes if node.type == "BACKGROUND"), None)
    if background is None:
        return float(max(world.color)) if world else 0.0
    colour, strength = background.inputs[:2]
    if colour.links:
        return SKY * (colour.links[0].from_node.type == "TEX_SKY")
    return float(max(colour.default_value[:3]) * strength.default_value)


def beam_share(scene: Any) -> float:
    """Beams that light a road at night would burn a white pool into it by day."""
    lights = (obj.data for obj in scene.objects if obj.type == "LIGHT" and not obj.hide_render)
    ambient = sum(light.energy * max(light.color) for light in lights if light.type == "SUN")
    ambient += math.pi * _sky_radiance(scene.world)
    return float(max((NIGHT / max(ambient, NIGHT)) ** 2, FAINTEST))
