"""What objects, materials and scenes store about the ground."""

from typing import Any

import bpy

from ... import sim
from ..ground.paint import paintable
from .declared import declares, listed, nested
from .options import FIXED, changes_ground

# Files store the numbers, so a new preset goes at the end of `sim.SURFACES`.
_SURFACES = [
    *(
        (name, name.title(), f"Grip {surface.grip:g}", 2 + index)
        for index, (name, surface) in enumerate(sim.SURFACES.items())
    ),
    ("CUSTOM", "Custom", "Set the grip and the rest yourself", 1),
]


def _setting(name: str, description: str, **options: Any) -> dict[str, Any]:
    return {"name": name, "description": description, **FIXED, **options}


def _surface(default: str, inherited: str = "") -> Any:
    items = [("INHERIT", "Inherit", inherited, 0)] * bool(inherited) + _SURFACES
    return bpy.props.EnumProperty(**_setting("Surface", "What tyres meet here", items=items, default=default))


@changes_ground
@declares(sim.Surface)
class SkidpadPaintLayer(bpy.types.PropertyGroup):
    attribute: bpy.props.StringProperty(
        **_setting("Attribute", "The colour attribute, float attribute or vertex group that holds the paint"),
        search=lambda layer, _context, _text: paintable(layer.id_data),
    )
    channel: bpy.props.EnumProperty(
        **_setting("Channel", "Which part of a colour is the paint"),
        items=[
            ("VALUE", "Value", "The brightest of red, green and blue", 0),
            ("RED", "Red", "", 1),
            ("GREEN", "Green", "", 2),
            ("BLUE", "Blue", "", 3),
            ("ALPHA", "Alpha", "", 4),
        ],
    )
    invert: bpy.props.BoolProperty(**_setting("Invert", "The surface lies where the paint is black or 0"))
    surface: _surface("DIRT")


@changes_ground
@declares(sim.Surface)
class SkidpadObjectGround(bpy.types.PropertyGroup):
    collides: bpy.props.EnumProperty(
        **_setting("Collides", "Whether vehicles drive on and hit this object"),
        items=[
            ("AUTO", "Auto", "If it is a solid surface that renders, or is in the ground collection", 0),
            ("ALWAYS", "Always", "Even when it is hidden or looks like a helper", 1),
            ("NEVER", "Never", "Vehicles pass through it and its instances", 2),
        ],
    )
    instances: bpy.props.EnumProperty(
        **_setting("Instances", "Which of this object's instances collide"),
        items=[
            ("AUTO", "Auto", "All but dense scatter such as grass", 0),
            ("ALL", "All", "Dense scatter too", 1),
            ("NONE", "None", "Only the object's own faces", 2),
        ],
    )
    surface: _surface("INHERIT", "The surface of the object that instances this one, or else the scene's")
    paint: listed(SkidpadPaintLayer)


@changes_ground
@declares(sim.Surface)
class SkidpadMaterialGround(bpy.types.PropertyGroup):
    surface: _surface("INHERIT", "The object's surface")


@changes_ground
@declares(sim.Surface)
class SkidpadSceneGround(bpy.types.PropertyGroup):
    collection: nested(
        bpy.types.Collection,
        name="Collection",
        description="Use these objects as the ground, even when hidden, in place of all that renders",
    )
    surface: _surface("TARMAC")


CLASSES = (SkidpadPaintLayer, SkidpadObjectGround, SkidpadMaterialGround, SkidpadSceneGround)
