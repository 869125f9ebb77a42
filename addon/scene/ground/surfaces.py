"""Surfaces as objects, materials and scenes store them."""

from typing import Any

from ... import sim
from ..properties import declared
from .paint import PaintKey


def ground_of(block: Any) -> Any:
    """The ground settings of an object, a material or a scene."""
    return block.skidpad.ground


def surface_of(group: Any) -> sim.Surface | None:
    """None where the group inherits its surface."""
    choice = group.surface
    return declared.read(group, sim.Surface) if choice == "CUSTOM" else sim.SURFACES.get(choice)


def paint_key(layer: Any) -> PaintKey:
    return layer.attribute, layer.channel, layer.invert


def paint_keys(*objects: Any) -> list[PaintKey]:
    return [paint_key(layer) for obj in dict.fromkeys(objects) for layer in ground_of(obj).paint]
