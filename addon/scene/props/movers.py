"""Ground that the user has animated. It keeps the shape that it has at the start frame, and moves rigidly."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ... import sim
from ...sim.bodies.frames import Frame, axes_from, quaternion_from
from ...sim.polylines import unit
from ...sim.records import Floats
from ..bake.timing import Timing
from ..ground.result import Survey
from ..vehicles import root_of
from . import animation, is_joint, is_prop


@dataclass(frozen=True)
class Mover:
    motion: sim.Motion
    start: Frame  # its pose at the start frame, where the survey saw it
    group: int


def frames_to_sample(timing: Timing) -> tuple[Floats, Floats]:
    """Frames of the scene, and their times. Of those that a frozen ramp gives the same time, the first."""
    frames = timing.sampled_frames()
    times, rows = np.unique(timing.seconds_at(frames), return_index=True)
    return frames[rows], times


def still_anchors(scene: Any, survey: Survey, present: set[Any]) -> dict[Any, Mover]:
    """Ground that a joint's prop passes through, as movers that stay put: only bodies can be kept apart."""
    joints = [obj.skidpad.joint for obj in present if is_joint(obj)] if survey.joints else []
    found = {}
    for anchor in {joint.anchor for joint in joints if not joint.collide} - {None}:
        if anchor.name_full in survey.colliding:
            still = Frame(np.array(anchor.matrix_world.translation) * scene.unit_settings.scale_length)
            motion = sim.Motion(np.zeros(1), np.array([still.position]), np.array([still.orientation]))
            found[anchor] = Mover(motion, still, anchor.skidpad.prop.group)
    return found


def read_movers(scene: Any, survey: Survey, present: set[Any], timing: Timing) -> dict[Any, Mover]:
    animated = (obj for obj in present if obj.animation_data or obj.constraints or obj.rigid_body)
    if all(obj.type in {"CAMERA", "LIGHT"} or root_of(obj) or is_prop(obj) for obj in animated):
        return {}
    colliding = [obj for obj in present if obj.name_full in survey.colliding]
    moving = [obj for obj in colliding if animation.may_move(obj) and obj.skidpad.prop.collides_moving]
    frames, times = frames_to_sample(timing)
    start, movers = int(np.abs(frames - timing.start).argmin()), {}
    for obj, matrices in animation.world_matrices(scene, moving, frames).items():
        if not np.isfinite(matrices).all():
            raise sim.SkidpadError(f"{obj.name} is animated to a transform that is not a finite number")
        positions = matrices[:, :3, 3] * scene.unit_settings.scale_length
        orientations = _rotations(matrices[:, :3, :3])
        if max(np.ptp(positions, axis=0).max(), np.ptp(orientations, axis=0).max()) > 1e-6:
            pose = Frame(positions[start], orientations[start])
            movers[obj] = Mover(sim.Motion(times, positions, orientations), pose, obj.skidpad.prop.group)
    return movers


def _rotations(linear: Floats) -> Floats:
    """By the two longest axes, since a plane may have no thickness and a mirrored object is left-handed."""
    axes = linear.transpose(0, 2, 1).copy()
    last = int(np.linalg.norm(axes[0], axis=1).argmin())
    one, two = axes[:, last - 2], axes[:, last - 1]
    one[:] = unit(one)
    two -= one * (one * two).sum(axis=1, keepdims=True)
    two[:] = unit(two)
    axes[:, last] = np.cross(one, two)
    return quaternion_from(axes)


def moving_ground(survey: Survey, movers: dict[str, Mover]) -> sim.Ground:
    """The survey's ground, with the motions of the objects of these full names."""
    placements = []
    for patch in survey.patches:
        if (mover := movers.get(patch.name)) is None:
            placements += patch.placements
            continue
        back = np.eye(4)
        back[:3, :3] = axes_from(mover.start.orientation)
        back[:3, 3] = -back[:3, :3] @ np.asarray(mover.start.position)
        placements += [
            replace(each, matrix=back @ np.asarray(each.matrix), motion=mover.motion, group=mover.group)
            for each in patch.placements
        ]
    return sim.Ground(placements)


def body_number(survey: Survey, movers: dict[str, Mover], name: str) -> int:
    """Where the object's first piece comes among the moving ground."""
    names = [patch.name for patch in survey.patches if patch.name in movers for _ in patch.matrices]
    return names.index(name)
