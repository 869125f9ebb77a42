"""What vehicles drive on: reading it, giving it surfaces, and standing a vehicle on it."""

from typing import Any, NamedTuple

import bpy

from .. import sim
from ..scene import ground
from ..scene.ground import changes, placing
from ..scene.ground.surfaces import ground_of
from ..scene.ground.survey import survey
from ..scene.properties import declared
from ..scene.vehicles import require_root
from ..sim import SkidpadError, fields
from .arguments import checked_choice

__all__ = [
    "GroundReport",
    "ground_report",
    "paint_surface",
    "place_on_ground",
    "read_ground",
    "remove_paint_layer",
    "set_surface",
]

_CHANNELS = ("VALUE", "RED", "GREEN", "BLUE", "ALPHA")


class GroundReport(NamedTuple):
    """Each dictionary is keyed by `Object.name_full`."""

    colliding: dict[str, int]  # how many triangles, instances included
    left_out: dict[str, str]  # why
    partly_left_out: dict[str, str]  # why some instances of a colliding object do not collide


def read_ground() -> "sim.Ground":
    """The current scene's ground at the current frame, in metres, as a bake would use it."""
    return ground.read_ground(bpy.context)


def ground_report() -> GroundReport:
    """What collides in the current scene, and why the rest does not."""
    found = survey(bpy.context)
    return GroundReport(dict(found.colliding), dict(found.left_out), dict(found.partly_left_out))


def place_on_ground(vehicle: bpy.types.Object, align: bool = True) -> None:
    """Moves a vehicle straight down or up to the nearest ground. `align` tilts it to the slope."""
    root = require_root(vehicle)
    if root.library is not None:
        raise SkidpadError(f"{root.name} is linked; make a library override to move it")
    placing.place(root, bpy.context.scene, survey(bpy.context), align)
    bpy.context.view_layer.update()


def set_surface(
    target: bpy.types.Object | bpy.types.Material | bpy.types.Scene, surface: str | sim.Surface | None
) -> None:
    """Gives it a name from `sim.SURFACES` or a `sim.Surface`. With None, it inherits again."""
    if not isinstance(target, bpy.types.Object | bpy.types.Material | bpy.types.Scene):
        raise SkidpadError(f"A surface goes on an object, a material or a scene, not on {target!r}")
    if surface is None:
        ground_of(target).property_unset("surface")
        changes.note_settings()
    else:
        _store(ground_of(target), _checked(surface, target.name))


def paint_surface(
    obj: bpy.types.Object,
    attribute: str,
    surface: str | sim.Surface,
    channel: str = "VALUE",
    invert: bool = False,
) -> None:
    """Lays a surface where a colour attribute, a float attribute or a vertex group is painted."""
    if not isinstance(obj, bpy.types.Object):
        raise SkidpadError(f"Paint goes on an object, not on {obj!r}")
    if not isinstance(attribute, str) or not attribute:
        raise SkidpadError(f"{obj.name}: attribute must be a name, not {attribute!r}")
    checked_choice(f"{obj.name}: channel", channel, _CHANNELS)
    surface = _checked(surface, obj.name)
    layers = ground_of(obj).paint
    same = (layer for layer in layers if (layer.attribute, layer.channel) == (attribute, channel))
    layer = next(same, None) or layers.add()
    layer.attribute, layer.channel, layer.invert = attribute, channel, bool(invert)
    _store(layer, surface)


def remove_paint_layer(obj: bpy.types.Object, index: int) -> None:
    """Removes a row of `obj.skidpad.ground.paint`. The paint itself stays."""
    if not isinstance(obj, bpy.types.Object):
        raise SkidpadError(f"Paint is on an object, not on {obj!r}")
    layers = ground_of(obj).paint
    try:
        layers.remove(fields.checked_index(index, len(layers), obj.name, "paint layers"))
    except TypeError:
        raise SkidpadError(f"{obj.name}: that paint layer belongs to the library") from None


def _checked(surface: Any, owner: str) -> str | sim.Surface:
    if isinstance(surface, sim.Surface):
        return fields.checked(surface, owner)
    if isinstance(surface, str) and surface in sim.SURFACES:
        return surface
    raise SkidpadError(
        f"{owner}: surface must be a Surface or one of {', '.join(sim.SURFACES)}, not {surface!r}"
    )


def _store(group: Any, surface: str | sim.Surface) -> None:
    group.surface = surface if isinstance(surface, str) else "CUSTOM"
    declared.write(group, sim.SURFACES[surface] if isinstance(surface, str) else surface)
