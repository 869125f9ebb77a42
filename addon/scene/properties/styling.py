"""How a vehicle looks: its colours, and the model that replaces its body."""

from collections.abc import Callable
from typing import Any

import bpy

from ...geometry.models.mesh import Finish
from ..finishes import LOOKS
from .declared import Row, listed, nested
from .options import FIXED

# The finishes that have a colour field, and its name. Each also has a switch, "use_" and that name.
COLOUR_FIELDS = {
    Finish.PAINT: "paint_colour",
    Finish.TYRE: "tyre_colour",
    Finish.RIM: "rim_colour",
    Finish.TRACK: "track_colour",
}


def _restyle(style: Any, context: bpy.types.Context) -> None:
    from ..colours import apply_style  # it imports this module

    apply_style(style.id_data)


def _show_rider(style: Any, context: bpy.types.Context) -> None:
    from ..moving_parts import show_rider

    show_rider(style.id_data)


def _switch_on(finish: Finish) -> Callable[[Any, bpy.types.Context], None]:
    return lambda style, context: setattr(style, f"use_{COLOUR_FIELDS[finish]}", True)


def _colour(finish: Finish, description: str) -> Any:
    return bpy.props.FloatVectorProperty(
        name=f"{finish.name.title()} Colour",
        description=description,
        subtype="COLOR",
        default=LOOKS[finish].colour,
        min=0,
        max=1,
        update=_switch_on(finish),
        **FIXED,
    )


def _switch(finish: Finish) -> Any:
    return bpy.props.BoolProperty(
        name=f"Use {finish.name.title()} Colour",
        description="Show this colour in place of the model's own material",
        update=_restyle,
        **FIXED,
    )


class SkidpadCoveredSlot(bpy.types.PropertyGroup, Row):
    """What a material slot held before a colour or the body material covered it."""

    index: bpy.props.IntProperty(**FIXED)
    on_object: bpy.props.BoolProperty(**FIXED)
    material: nested(bpy.types.Material)


class SkidpadStyle(bpy.types.PropertyGroup):
    # On a vehicle's root.
    paint_colour: _colour(Finish.PAINT, "Colour of a built-in body")
    tyre_colour: _colour(Finish.TYRE, "Colour of the tyres")
    rim_colour: _colour(Finish.RIM, "Colour of the rims")
    track_colour: _colour(Finish.TRACK, "Colour of a tracked vehicle's belts")
    use_paint_colour: _switch(Finish.PAINT)
    use_tyre_colour: _switch(Finish.TYRE)
    use_rim_colour: _switch(Finish.RIM)
    use_track_colour: _switch(Finish.TRACK)
    material: nested(
        bpy.types.Material,
        name="Body Material",
        description="Covers the body; leave it empty to keep the model's own materials",
        update=_restyle,
    )
    chassis_mesh: nested(
        bpy.types.Object,
        name="Chassis Mesh",
        description="The empty that holds and places the replacement body",
    )

    show_rider: bpy.props.BoolProperty(
        name="Show Rider",
        description="Show the built-in rider in the viewport and in renders. Its weight stays either way",
        default=True,
        update=_show_rider,
        **FIXED,
    )

    has_rider: bpy.props.BoolProperty(**FIXED)
    body_is_replaced: bpy.props.BoolProperty(**FIXED)  # still set if the user deletes that empty

    # On its parts.
    covered: listed(SkidpadCoveredSlot)
    is_rider: bpy.props.BoolProperty(**FIXED)
    copied: bpy.props.BoolProperty(**FIXED)  # made for a chassis mesh, and deleted with it
    # Set while a chassis mesh stands in for this object, with how it was hidden before.
    replaced: bpy.props.BoolProperty(**FIXED)
    was_hidden: bpy.props.BoolVectorProperty(size=2, **FIXED)  # in the viewport, in renders


CLASSES = (SkidpadCoveredSlot, SkidpadStyle)
