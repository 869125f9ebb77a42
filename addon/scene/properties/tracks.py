"""What a curve stores about the road that follows it."""

from typing import Any

import bpy

from ...geometry.tracks.settings import RoadSettings
from .declared import declares, nested


def _tagging(group: Any) -> Any:
    """Class decorator. Without an update function, Blender tells nobody of a value set from Python."""
    for deferred in group.__annotations__.values():
        deferred.keywords["update"] = lambda self, _context: self.id_data.update_tag(refresh={"OBJECT"})
    return group


def _may_be_terrain(track: Any, obj: Any) -> bool:
    return obj.type == "MESH" and obj != track.road


@_tagging
@declares(RoadSettings)
class SkidpadTrack(bpy.types.PropertyGroup):
    format_version: bpy.props.IntProperty(options={"HIDDEN"}, override={"LIBRARY_OVERRIDABLE"})
    unit_radius: bpy.props.FloatProperty(
        description="The point radius at which the road has its set width",
        default=1,
        min=1e-6,
        options={"HIDDEN"},
        override={"LIBRARY_OVERRIDABLE"},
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
