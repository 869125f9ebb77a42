"""What a bake stores: its settings on the scene and the root, and its bookkeeping on each part."""

from typing import Any

import bpy

from ... import sim
from .declared import declares, listed, nested

FRAME_LIMIT = 1_048_574  # Blender's own
_FIXED: dict[str, Any] = {"options": set(), "override": {"LIBRARY_OVERRIDABLE"}}
_HIDDEN: dict[str, Any] = _FIXED | {"options": {"HIDDEN"}}


def _retag(self: Any, _context: Any) -> None:
    """Blender reports a change that a script makes only if the property has an update function."""


class SkidpadBakeVersion(bpy.types.PropertyGroup):
    name: bpy.props.StringProperty(name="Name", **_FIXED)
    format_version: bpy.props.IntProperty(**_HIDDEN)
    summary: bpy.props.StringProperty(**_HIDDEN)  # a digest of the keys
    stamp: bpy.props.StringProperty(**_HIDDEN)
    last_frame: bpy.props.IntProperty(**_HIDDEN)
    packed: bpy.props.StringProperty(**_HIDDEN)  # the keys: see `bake.versions`


class SkidpadObjectBake(bpy.types.PropertyGroup):
    key_telemetry: bpy.props.BoolProperty(
        name="Key Telemetry",
        description="Key speed, loads and slip on the chassis; without them a bake is a quarter of the size",
        default=True,
        **_FIXED,
    )
    thin_keys: bpy.props.BoolProperty(
        name="Thin Keys",
        description="Leave out the keys of its motion that change it by under a millimetre or so",
        update=_retag,
        **_FIXED,
    )
    offset: nested(bpy.types.Object, name="Offset", description="Moves this part on top of its baked keys")
    checksums: bpy.props.StringProperty(**_HIDDEN)  # JSON: the checksum of each curve baked on this object
    stamp: bpy.props.StringProperty(**_HIDDEN)  # what those curves were baked from: see `bake.stamps`
    last_frame: bpy.props.IntProperty(**_HIDDEN)  # on a chassis: where its bake ends
    locked: bpy.props.BoolProperty(
        name="Lock",
        description="Keep this vehicle's bake: Bake, Clear and Live Update leave it alone",
        update=_retag,
        **_FIXED,
    )
    versions: listed(SkidpadBakeVersion)
    active_version: bpy.props.IntProperty(name="Version", min=0, **_FIXED)


@declares(sim.SolverSettings)
class SkidpadSolver(bpy.types.PropertyGroup):
    pass


def _start_frame(self: Any) -> int:
    return self.own_start_frame if self.has_own_start else self.id_data.frame_start


def _set_start_frame(self: Any, frame: int) -> None:
    self.own_start_frame, self.has_own_start = frame, True


def _switch_live_update(self: Any, _context: Any) -> None:
    self.left_alone = ""


class SkidpadSceneBake(bpy.types.PropertyGroup):
    start_frame: bpy.props.IntProperty(
        name="Start Frame",
        description="Where the drive begins. It follows the scene's start until the first bake",
        min=-FRAME_LIMIT,
        max=FRAME_LIMIT,
        get=_start_frame,
        set=_set_start_frame,
        options=set(),
    )
    own_start_frame: bpy.props.IntProperty(**_HIDDEN)
    has_own_start: bpy.props.BoolProperty(**_HIDDEN)
    pre_roll: bpy.props.IntProperty(
        name="Pre-Roll",
        description="Frames driven before the start frame and not keyed, so that the shot opens in motion",
        min=0,
        max=FRAME_LIMIT,
        soft_max=500,
        **_FIXED,
    )
    subframes: bpy.props.IntProperty(
        name="Subframes",
        description="Extra keys between frames, for slow motion and the blur of sharp impacts",
        min=0,
        max=15,
        **_FIXED,
    )
    solver: nested(SkidpadSolver)
    live_update: bpy.props.BoolProperty(
        name="Live Update",
        description="Re-bake by itself whenever a key, a field, a path or the ground changes",
        update=_switch_live_update,
        **_FIXED,
    )
    # The digest of the shot when a bake was last cleared or switched, which Live Update must not undo.
    left_alone: bpy.props.StringProperty(**_HIDDEN)
    use_from_frame: bpy.props.BoolProperty(
        name="Re-Bake From",
        description="Bake and Live Update keep every key up to this frame, and drive on from there",
        update=_retag,
        **_FIXED,
    )
    from_frame: bpy.props.IntProperty(
        name="Frame",
        description="The last frame whose keys stay as they are",
        default=1,
        min=-FRAME_LIMIT,
        max=FRAME_LIMIT,
        update=_retag,
        **_FIXED,
    )


CLASSES = (SkidpadBakeVersion, SkidpadObjectBake, SkidpadSolver, SkidpadSceneBake)
