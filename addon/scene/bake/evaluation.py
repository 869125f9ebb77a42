"""Has Blender evaluate roots at other frames, and puts the scene back afterwards."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import bpy

from .. import compat
from ..vehicles import is_root, root_of
from . import unkeyed
from .timing import time_stretch

_NEVER_GROUND = {"CAMERA", "LIGHT", "LIGHT_PROBE", "SPEAKER"}
_TIMED_MODIFIERS = {
    "NODES",
    "BUILD",
    "CLOTH",
    "MESH_CACHE",
    "MESH_SEQUENCE_CACHE",
    "OCEAN",
    "SOFT_BODY",
    "WAVE",
}
_loans: list[None] = []


def go_to_frame(scene: bpy.types.Scene, frame: float) -> None:
    """Evaluates the scene at a frame of its animation."""
    frame /= time_stretch(scene)
    whole = math.floor(frame)
    scene.frame_set(whole, subframe=frame - whole)


@contextmanager
def in_scene(scene: bpy.types.Scene | None) -> Iterator[Any]:
    """The context, turned to a scene that need not be the current one."""
    context: Any = bpy.context
    scene = scene or context.scene
    layer = context.view_layer if scene == context.scene else scene.view_layers[0]
    with context.temp_override(scene=scene, view_layer=layer):
        yield context


def is_on_loan() -> bool:
    """Whether the scene is not as the user left it, so that it must not be shown."""
    return bool(_loans)


@contextmanager
def _loan() -> Iterator[None]:
    _loans.append(None)
    try:
        yield
    finally:
        _loans.pop()


@contextmanager
def frame_restored(scene: bpy.types.Scene) -> Iterator[None]:
    frame, subframe = scene.frame_current, scene.frame_subframe
    with _loan(), unkeyed.edits_kept():
        try:
            yield
        finally:
            if (frame, subframe) != (scene.frame_current, scene.frame_subframe):
                scene.frame_set(frame, subframe=subframe)


@contextmanager
def kept_evaluated(scene: bpy.types.Scene, objects: Sequence[bpy.types.Object]) -> Iterator[None]:
    """Blender skips an object that is disabled in viewports, unless a visible one depends on it."""
    probes = [bpy.data.objects.new("Skidpad Probe", None) for _ in objects]
    try:
        for probe, obj in zip(probes, objects, strict=True):
            probe.parent = obj
            scene.collection.objects.link(probe)
        with _loan():
            yield
    finally:
        if probes:
            bpy.data.batch_remove(probes)


def _only_copies_parent(constraint: Any, obj: Any) -> bool:
    """As a road does."""
    return bool(constraint.type == "COPY_TRANSFORMS" and constraint.target == obj.parent)


def _may_move(obj: Any) -> bool:
    """Other than with its parent."""
    if obj.constraints and not all(_only_copies_parent(constraint, obj) for constraint in obj.constraints):
        return True
    if obj.rigid_body or obj.instance_collection:
        return True
    if any(modifier.type in _TIMED_MODIFIERS for modifier in obj.modifiers):
        return True
    if is_root(obj) and obj.animation_data:
        curves = (*compat.fcurves(obj), *obj.animation_data.drivers)
        return bool(obj.animation_data.nla_tracks) or any("skidpad." not in c.data_path for c in curves)
    owners = (obj, obj.data, getattr(obj.data, "shape_keys", None))
    return any(getattr(owner, "animation_data", None) for owner in owners)


def start_may_move(root: bpy.types.Object) -> bool:
    # Its parent may be of any type, or in another scene.
    return bool(root.parent and not root_of(root.parent)) or _may_move(root)


def stage_may_move(scene: bpy.types.Scene) -> bool:
    """Whether a start pose or the ground could differ from one frame to another."""
    parts = set()
    for obj in scene.objects:
        if obj.type == "EMPTY" and is_root(obj):
            if start_may_move(obj):
                return True
        elif obj.parent in parts or root_of(obj.parent):
            parts.add(obj.parent)
        elif obj.type not in _NEVER_GROUND and _may_move(obj):
            return True
    return False
