"""What a vehicle stores about its lights, marks, dust and tyres."""

from collections.abc import Callable
from typing import Any

import bpy

from ...geometry.effects import settings
from .declared import declares, listed, nested
from .options import FIXED, on_change

# Files store the numbers.
LAMP_LISTS = [
    ("HEADLIGHTS", "Headlights", "On in every state but Off", 0),
    ("HIGH_BEAMS", "High Beams", "On in High Beam", 1),
    ("ACCESSORY_LIGHTS", "Accessory Lights", "On in Accessories", 2),
    ("TAIL_LIGHTS", "Tail Lights", "On in every state but Off", 3),
    ("BRAKE_LIGHTS", "Brake Lights", "On while braking", 4),
    ("REVERSE_LIGHTS", "Reverse Lights", "On while reversing", 5),
]
OWN_COPY = "skidpad_copy"  # marks the particle settings that a bake has made


def _refresher(*effects: str) -> Callable[[Any, Any], None]:
    def refresh(group: Any, _context: bpy.types.Context) -> None:
        from ..effects import following  # late, to keep Blender's start quick

        for effect in effects:
            following.refresh(group.id_data, effect)

    return refresh


def _refreshes(*effects: str) -> Callable[[Any], Any]:
    """Class decorator: a change to any of the group's values makes these effects again."""
    return on_change(_refresher(*effects), pointers=False)


def _colour(name: str, description: str, default: tuple[float, float, float]) -> Any:
    return bpy.props.FloatVectorProperty(
        name=name, description=description, subtype="COLOR", min=0, max=1, default=default, **FIXED
    )


@_refreshes("LIGHTS")
class SkidpadLamp(bpy.types.PropertyGroup):
    object: nested(bpy.types.Object, name="Lamp", description="A light, or a part with an emissive material")
    list: bpy.props.EnumProperty(name="List", items=LAMP_LISTS, **FIXED)
    power: bpy.props.FloatProperty(
        name="Power",
        description="While it is on: a light's watts, or what multiplies a part's emission",
        min=0,
        max=1e15,
        precision=1,
        **FIXED,
    )


@_refreshes("LIGHTS")
@declares(settings.LightSettings)
class SkidpadLights(bpy.types.PropertyGroup):
    lamps: listed(SkidpadLamp)


@_refreshes("MARKS")
@declares(settings.MarkSettings)
class SkidpadSkidMarks(bpy.types.PropertyGroup):
    object: nested(bpy.types.Object, name="Skid Marks")
    rubber_colour: _colour("Rubber", "Of marks on hard ground", (0.006, 0.006, 0.007))
    track_colour: _colour("Tracks", "Of marks on soft ground", (0.055, 0.034, 0.02))


@_refreshes("DUST", "PARTICLES")
@declares(settings.DustSettings)
class SkidpadDust(bpy.types.PropertyGroup):
    object: nested(bpy.types.Object, name="Dust")
    shape: nested(
        bpy.types.Object,
        name="Puff Object",
        description="Your own object in place of each soft puff, scaled by the puff's radius",
        poll=lambda _, obj: not obj.skidpad.effects.is_effect,
        update=_refresher("DUST"),
    )
    dust_colour: _colour("Dust", "Of puffs from soft ground", (0.62, 0.46, 0.3))
    smoke_colour: _colour("Smoke", "Of puffs from hard ground", (0.88, 0.89, 0.92))


def _choose_particles(group: Any, _context: bpy.types.Context) -> None:
    from ..effects import following

    following.refresh_particles(group.id_data)


class SkidpadParticles(bpy.types.PropertyGroup):
    object: nested(bpy.types.Object, name="Emitter")
    settings: nested(
        bpy.types.ParticleSettings,
        name="Particles",
        description="Your own particles, thrown wherever and whenever a puff is born. Each bake copies them",
        poll=lambda _, settings: not settings.get(OWN_COPY),
        update=_choose_particles,
    )


@_refreshes("TYRES")
@declares(settings.FlattenSettings)
class SkidpadFlatten(bpy.types.PropertyGroup):
    pass


class SkidpadEffects(bpy.types.PropertyGroup):
    is_effect: bpy.props.BoolProperty(options={"HIDDEN"})  # on an object that Skidpad made for an effect
    lights: nested(SkidpadLights)
    marks: nested(SkidpadSkidMarks)
    dust: nested(SkidpadDust)
    particles: nested(SkidpadParticles)
    tyres: nested(SkidpadFlatten)


CLASSES = (
    SkidpadLamp,
    SkidpadLights,
    SkidpadSkidMarks,
    SkidpadDust,
    SkidpadParticles,
    SkidpadFlatten,
    SkidpadEffects,
)
