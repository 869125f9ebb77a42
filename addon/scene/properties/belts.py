"""A tracked vehicle's belts."""

from contextlib import suppress
from typing import Any

import bpy

from ...sim import SkidpadError
from .declared import nested
from .options import FIXED


def _show(settings: Any, context: bpy.types.Context) -> None:
    from .. import belts

    belts.show(settings.id_data)


def _refit(settings: Any, context: bpy.types.Context) -> None:
    from .. import belts

    with suppress(SkidpadError):  # the belts stay as they were, and the next bake says why
        belts.refit(settings.id_data)


class SkidpadBelts(bpy.types.PropertyGroup):
    # On a vehicle's root.
    show: bpy.props.BoolProperty(
        name="Show Belts",
        description="Show the belts in the viewport and in renders. The vehicle drives the same without",
        default=True,
        update=_show,
        **FIXED,
    )
    thickness: bpy.props.FloatProperty(
        name="Thickness (m)",
        description="From the ground to the road wheels. Each wheel's Radius includes it",
        default=0.06,
        min=0.0001,
        soft_min=0.005,
        soft_max=0.2,
        max=10,
        precision=3,
        step=0.5,
        update=_refit,
        options=set(),
    )
    link_length: bpy.props.FloatProperty(
        name="Link Length (m)",
        description="From pin to pin. At 0 it suits the wheels",
        min=0,
        soft_max=0.5,
        max=10,
        precision=3,
        step=0.5,
        update=_refit,
        options=set(),
    )
    left: nested(bpy.types.Object)
    right: nested(bpy.types.Object)

    # On a belt: the wheels and settings that its mesh was made for.
    fitted_to: bpy.props.StringProperty(**FIXED)


CLASSES = (SkidpadBelts,)
