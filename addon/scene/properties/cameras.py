"""What cameras store: settings on each camera's data, a list on the root, and the markers that are ours."""

from typing import Any

import bpy

from ...geometry.cameras.settings import CameraKind, ChaseSettings, MountSettings, TracksideSettings
from .declared import declares, enum_items, listed, nested
from .options import FIXED, HIDDEN

SLOWEST, FASTEST = 0.01, 10.0


def time_scale() -> Any:
    return bpy.props.FloatProperty(
        name="Time Scale",
        description="Speed of the shot: 1 is real time, 0.25 slow motion. Key it; the drive stays the same",
        default=1,
        min=SLOWEST,
        max=FASTEST,
        soft_max=2,
        step=1,
        override={"LIBRARY_OVERRIDABLE"},
    )


def _film_again(self: Any, _context: Any) -> None:
    from ..cameras import filming

    filming.after_edit(self.id_data)


def _mark_again(self: Any, _context: Any) -> None:
    from ..bake import events

    events.after_switch(self.id_data)


@declares(ChaseSettings, update=_film_again)
class SkidpadChase(bpy.types.PropertyGroup):
    pass


@declares(MountSettings, update=_film_again)
class SkidpadMount(bpy.types.PropertyGroup):
    pass


@declares(TracksideSettings, update=_film_again)
class SkidpadTrackside(bpy.types.PropertyGroup):
    spot: nested(
        bpy.types.Object,
        name="Stand At",
        description="Stay where this object is, and never cut to another spot",
        update=_film_again,
    )


class SkidpadCamera(bpy.types.PropertyGroup):
    target: nested(bpy.types.Object, name="Target", description="The root of the vehicle that it films")
    kind: bpy.props.EnumProperty(name="Kind", items=enum_items(CameraKind), **HIDDEN)
    fitted_size: bpy.props.FloatProperty(default=1, **HIDDEN)  # the root's, when the settings were fitted
    fitted_shape: bpy.props.FloatVectorProperty(**HIDDEN)  # of the vehicle then, over that size
    fitted_values: bpy.props.StringProperty(**HIDDEN)  # a digest of those settings
    chase: nested(SkidpadChase)
    mount: nested(SkidpadMount)
    trackside: nested(SkidpadTrackside)


class SkidpadListedCamera(bpy.types.PropertyGroup):
    camera: nested(bpy.types.Object, name="Camera")


class SkidpadFilm(bpy.types.PropertyGroup):
    cameras: listed(SkidpadListedCamera)
    active_camera: bpy.props.IntProperty(name="Camera", min=0, **FIXED)
    take_log: bpy.props.StringProperty(**HIDDEN)  # see `cameras.logs`
    cut_from: bpy.props.StringProperty(**HIDDEN)  # a digest of what the take's cuts were made from
    mark_events: bpy.props.BoolProperty(
        name="Timeline Markers",
        description="Keep a marker on each event, through every re-bake",
        update=_mark_again,
        **FIXED,
    )


class SkidpadMarker(bpy.types.PropertyGroup):
    """A timeline marker can hold no data of ours, so the scene lists those that we made."""

    owner: nested(bpy.types.Object)
    purpose: bpy.props.StringProperty(**HIDDEN)
    camera: nested(bpy.types.Object)
    frame: bpy.props.IntProperty(**HIDDEN)
    drive_frame: bpy.props.FloatProperty(**HIDDEN)  # where it would be with no speed ramp


CLASSES = (
    SkidpadChase,
    SkidpadMount,
    SkidpadTrackside,
    SkidpadListedCamera,
    SkidpadFilm,
    SkidpadMarker,
)
