"""The user's animation of objects and fields, at many frames.

Plain F-curves are evaluated directly. Constraints, drivers and NLA strips need Blender to step through time.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...sim.bodies.frames import axes_from, multiplied
from ...sim.polylines import unit
from ...sim.records import Floats
from .. import compat
from ..bake import stepping
from ..bake.sampling import CurveSampler
from ..hierarchy import lineage

POSE = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")
_TRANSFORM = (*POSE, "scale", "delta_")


def curves_of(obj: Any, paths: str | tuple[str, ...]) -> list[Any]:
    """The curves that play, of those whose path starts so."""
    return [
        curve
        for curve in compat.fcurves(obj)
        if curve.data_path.startswith(paths)
        and not (curve.mute or curve.is_empty or (curve.group and curve.group.mute))
    ]


def is_indirect(obj: Any, paths: str | tuple[str, ...]) -> bool:
    """Whether a driver or an NLA strip has a say in such a path."""
    animation = obj.animation_data
    if animation is None:
        return False
    strips = [strip for track in animation.nla_tracks if not track.mute for strip in track.strips]
    curves = [*animation.drivers, *(curve for strip in strips for curve in compat.assigned_fcurves(strip))]
    return any(curve.data_path.startswith(paths) and not curve.mute for curve in curves)


def _is_plain(obj: Any) -> bool:
    on_object = obj.parent is None or (obj.parent_type == "OBJECT" and obj.parent.type != "CURVE")
    if obj.constraints or obj.rigid_body or not on_object or is_indirect(obj, _TRANSFORM):
        return False
    deltas = obj.delta_location[:], obj.delta_rotation_euler[:], obj.delta_rotation_quaternion[1:]
    shifted = any(map(any, deltas)) or obj.delta_scale[:] != (1, 1, 1) or curves_of(obj, "delta_")
    return not (obj.animation_data and (shifted or obj.rotation_mode == "AXIS_ANGLE"))


def may_move(obj: Any) -> bool:
    for link in lineage(obj):
        if curves_of(link, _TRANSFORM) or (link.rigid_body and link.rigid_body.type == "ACTIVE"):
            return True
        if not _is_plain(link) and any(
            getattr(o, "animation_data", None) for o in stepping.sources_of([link])
        ):
            return True
    return False


def values_at(obj: Any, path: str, frames: Floats) -> Floats:
    """An array property of the object as its own curves give it, (frames, width)."""
    values = np.tile(np.array(getattr(obj, path), np.float64), (len(frames), 1))
    for curve in curves_of(obj, path):
        values[:, curve.array_index] = CurveSampler(curve)(frames)
    return values


def rotations_at(obj: Any, frames: Floats, prefix: str = "") -> Floats:
    if obj.rotation_mode == "QUATERNION":
        return unit(values_at(obj, f"{prefix}rotation_quaternion", frames))
    halves, rotations = values_at(obj, f"{prefix}rotation_euler", frames) / 2, np.array([1.0, 0, 0, 0])
    for axis in map("XYZ".index, obj.rotation_mode):
        turn = np.zeros((len(frames), 4))
        turn[:, 0], turn[:, 1 + axis] = np.cos(halves[:, axis]), np.sin(halves[:, axis])
        rotations = multiplied(turn, rotations)
    return rotations


def world_matrices(scene: Any, objects: Sequence[Any], frames: Floats) -> dict[Any, Floats]:
    """For each object, an array (frames, 4, 4)."""
    known: dict[Any, Any] = {None: np.eye(4)}
    indirect = [obj for obj in objects if not all(map(_is_plain, lineage(obj)))]
    if indirect:
        rows = stepping.stepped(scene, indirect, frames, lambda obj: [row[:] for row in obj.matrix_world])
        known |= dict(zip(indirect, rows, strict=True))
    for obj in objects:
        for link in reversed(lineage(obj) if obj not in known else []):
            if link not in known:
                inverse = np.array(link.matrix_parent_inverse, np.float64) if link.parent else np.eye(4)
                known[link] = known[link.parent] @ inverse @ _bases(link, frames)
    return {obj: np.broadcast_to(known[obj], (len(frames), 4, 4)) for obj in objects}


def _bases(obj: Any, frames: Floats) -> Floats:
    if not curves_of(obj, _TRANSFORM):
        return np.array(obj.matrix_basis, np.float64)
    matrices = np.tile(np.eye(4), (len(frames), 1, 1))
    axes = axes_from(rotations_at(obj, frames)) * values_at(obj, "scale", frames)[:, :, None]
    matrices[:, :3, :3], matrices[:, :3, 3] = axes.transpose(0, 2, 1), values_at(obj, "location", frames)
    return matrices
