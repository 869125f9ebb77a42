"""What a root stores about other vehicles, and what a path stores about the traffic that fills it."""

from typing import Any

import bpy

from ... import sim
from .declared import declares, nested


def _may_be_quarry(manners: Any, obj: Any) -> bool:
    return obj.skidpad.format_version > 0 and obj != manners.id_data


def _holds_vehicles(_traffic: Any, collection: Any) -> bool:
    return any(
        obj.skidpad.format_version > 0 and not obj.skidpad.traffic.filled for obj in collection.all_objects
    )


@declares(sim.MannerSettings)
class SkidpadManners(bpy.types.PropertyGroup):
    quarry: nested(bpy.types.Object, name="Quarry", description="The vehicle to chase", poll=_may_be_quarry)


@declares(sim.FillSettings)
class SkidpadTraffic(bpy.types.PropertyGroup):
    vehicles: nested(
        bpy.types.Collection, name="Vehicles", description="The rigged vehicles to copy", poll=_holds_vehicles
    )
    made: nested(bpy.types.Collection, name="Copies", description="Holds the copies that Fill Road made")
    filled: nested(bpy.types.Object, name="Filled", description="On a copy, the path that it was made for")


CLASSES = (SkidpadManners, SkidpadTraffic)
