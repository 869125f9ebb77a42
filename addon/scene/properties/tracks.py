"""What a curve stores about the road that follows it."""

from typing import Any

import bpy

from ...geometry.tracks.settings import RoadSettings
from .declared import declares, nested
from .options import HIDDEN, on_change


def _may_be_terrain(track: Any, obj: Any) -> bool:
    return obj.type == "MESH" and obj != track.road


@on_change(lambda track, _context: track.id_data.update_tag(refresh={"OBJECT"}))
@declares(RoadSettings)
class SkidpadTrack(bpy.types.PropertyGroup):
    format_version: bpy.props.IntProperty(**HIDDEN)
    unit_radius: bpy.props.FloatProperty(
        description="The point radius at which the road has its set width",
        default=1,
        min=1e-6,
        **HIDDEN,
    )
    road: nested(bpy.types.Object, name="Road", description="The mesh that is generated along this curve")
    terrain: nested(
        bpy.types.Object,
        name="Terrain",
        description="Lay the road over this mesh, whatever the height of the curve",
        poll=_may_be_terrain,
    )


class SkidpadHiddenTrack(bpy.types.PropertyGroup):
    """Blender reports no edits to an object that is disabled in viewports, unless the scene points at it."""

    curve: nested(bpy.types.Object)


CLASSES = (SkidpadTrack, SkidpadHiddenTrack)
