"""What a bake stores: its settings on the scene and the root, and its bookkeeping on each part."""

from typing import Any

import bpy

from ... import sim
from .declared import declares, nested

FRAME_LIMIT = 1_048_574  # Blender's own
_FIXED: dict[str, Any] = {"options": set(), "override": {"LIBRARY_OVERRIDABLE"}}
_HIDDEN: dict[str, Any] = _FIXED | {"options": {"HIDDEN"}}


class SkidpadObjectBake(bpy.types.PropertyGroup):
    key_telemetry: bpy.props.BoolProperty(
        name="Key Telemetry",
        description="Key speed, loads and slip on the chassis; without them a bake is a quarter of the size",
        default=True,
        **_FIXED,
    )
    offset: nested(bpy.types.Object, name="Offset", description="Moves this part on top of its baked keys")
    checksums: bpy.props.StringProperty(**_HIDDEN)  # JSON: the checksum of each curve baked on this object


@declares(sim.SolverSettings)
class SkidpadSolver(bpy.types.PropertyGroup):
    pass


def _start_frame(self: Any) -> int:
    return self.own_start_frame if self.has_own_start else self.id_data.frame_start


def _set_start_frame(self: Any, frame: int) -> None:
    self.own_start_frame, self.has_own_start = frame, True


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


CLASSES = (SkidpadObjectBake, SkidpadSolver, SkidpadSceneBake)
