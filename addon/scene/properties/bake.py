"""What a bake stores: its settings on the scene and the root, and its bookkeeping on each part."""

from typing import Any

import bpy

from ... import sim
from .declared import declares, listed, nested
from .options import FIXED, HIDDEN

FRAME_LIMIT = 1_048_574  # Blender's own


def _retag(self: Any, _context: Any) -> None:
    """Blender reports a change that a script makes only if the property has an update function."""


class SkidpadBakeVersion(bpy.types.PropertyGroup):
    name: bpy.props.StringProperty(name="Name", **FIXED)
    format_version: bpy.props.IntProperty(**HIDDEN)
    summary: bpy.props.StringProperty(**HIDDEN)  # a digest of the keys
    stamp: bpy.props.StringProperty(**HIDDEN)
    last_frame: bpy.props.IntProperty(**HIDDEN)
    packed: bpy.props.StringProperty(**HIDDEN)  # the keys: see `bake.versions`


class SkidpadObjectBake(bpy.types.PropertyGroup):
    key_telemetry: bpy.props.BoolProperty(
        name="Key Telemetry",
        description="Key speed, loads and slip on the chassis; without them a bake is a quarter of the size",
        default=True,
        **FIXED,
    )
    thin_keys: bpy.props.BoolProperty(
        name="Thin Keys",
        description="Leave out the keys of its motion that change it by under a millimetre or so",
        update=_retag,
        **FIXED,
    )
    offset: nested(bpy.types.Object, name="Offset", description="Moves this part on top of its baked keys")
    checksums: bpy.props.StringProperty(**HIDDEN)  # JSON: the checksum of each curve baked on this object
    stamp: bpy.props.StringProperty(**HIDDEN)  # what those curves were baked from: see `bake.stamps`
    last_frame: bpy.props.IntProperty(**HIDDEN)  # on a chassis or a prop: where its bake ends
    locked: bpy.props.BoolProperty(
        name="Lock",
        description="Keep this bake: Bake, Clear and Live Update leave it alone",
        update=_retag,
        **FIXED,
    )
    versions: listed(SkidpadBakeVersion)
    active_version: bpy.props.IntProperty(name="Version", min=0, **FIXED)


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
    own_start_frame: bpy.props.IntProperty(**HIDDEN)
    has_own_start: bpy.props.BoolProperty(**HIDDEN)
    pre_roll: bpy.props.IntProperty(
        name="Pre-Roll",
        description="Frames driven before the start frame and not keyed, so that the shot opens in motion",
        min=0,
        max=FRAME_LIMIT,
        soft_max=500,
        **FIXED,
    )
    subframes: bpy.props.IntProperty(
        name="Subframes",
        description="Extra keys between frames, for slow motion and the blur of sharp impacts",
        min=0,
        max=15,
        **FIXED,
    )
    solver: nested(SkidpadSolver)
    live_update: bpy.props.BoolProperty(
        name="Live Update",
        description="Re-bake by itself whenever a key, a field, a path or the ground changes",
        update=_switch_live_update,
        **FIXED,
    )
    # The digest of the shot when a bake was last cleared or switched, which Live Update must not undo.
    left_alone: bpy.props.StringProperty(**HIDDEN)
    use_from_frame: bpy.props.BoolProperty(
        name="Re-Bake From",
        description="Bake and Live Update keep every key up to this frame, and drive on from there",
        update=_retag,
        **FIXED,
    )
    from_frame: bpy.props.IntProperty(
        name="Frame",
        description="The last frame whose keys stay as they are",
        default=1,
        min=-FRAME_LIMIT,
        max=FRAME_LIMIT,
        update=_retag,
        **FIXED,
    )


CLASSES = (SkidpadBakeVersion, SkidpadObjectBake, SkidpadSolver, SkidpadSceneBake)
