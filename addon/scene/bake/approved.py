"""Motion that a bake must keep: what is locked, and all before the frame that a re-bake starts from."""

from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix, Quaternion

from ... import sim
from ...sim import SkidpadError, fields
from ...sim.bodies.frames import multiplied
from ...sim.records import Floats
from .. import compat, keyframes
from ..arrays import transformed
from ..keyframes import Channel
from ..props import animation, is_locked_prop
from ..props.bodies import Thing
from ..vehicles import settings_of
from .guiding import Guide
from .kept_props import KeptProp
from .reading import Rig, Shot

FADE_SECONDS = 0.25  # in which a hub goes from its last kept key to what the new settings make of it
UPRIGHT = 0.8  # cosine of the tilt beyond which a hub may well be next to the ground


def guides(shot: Shot) -> list[Guide]:
    frames, found = shot.timing.sampled_frames(), []
    for index, rig in enumerate(shot.rigs):
        if rig.locked:
            found.append(_guide(shot, index, frames))
        elif rig.kept_until is not None:
            found.append(_guide(shot, index, frames[frames <= rig.kept_until]))
            _require_clear_of_ground(shot, rig, found[-1])
    return found


def props(shot: Shot) -> list[KeptProp]:
    frames, found = shot.timing.sampled_frames(), []
    for number, thing in enumerate(shot.stage.things):
        if is_locked_prop(thing.obj):
            found.append(KeptProp(number, _prop_poses(thing, frames)))
        elif shot.from_frame is not None and settings_of(thing.obj).bake.stamp:
            until = min(shot.from_frame, settings_of(thing.obj).bake.last_frame)
            if len(kept := frames[frames <= until]):
                found.append(KeptProp(number, _prop_poses(thing, kept)))
    return found


def _prop_poses(thing: Thing, frames: Floats) -> Floats:
    """Where its keys put it, in world metres: the inverse of `keying.deltas`."""
    obj, space = thing.obj, np.array(thing.placed.space, np.float64)
    place = animation.values_at(obj, "location", frames) + animation.values_at(obj, "delta_location", frames)
    turn = multiplied(animation.rotations_at(obj, frames, "delta_"), animation.rotations_at(obj, frames))
    poses: Floats = np.c_[transformed(place, space), multiplied(thing.placed.turn[:], turn)]
    if not np.isfinite(poses).all():
        raise SkidpadError(f"{obj.name} has a key that is no valid pose; fix it, or clear the bake")
    return poses


def _values(part: bpy.types.Object, path: str, index: int, frames: Any) -> Floats | None:
    """What a curve's keys give, without its modifiers: those go on acting on the new keys."""
    curves = compat.fcurves(part)
    curve = curves.find(path, index=index) if curves else None
    if curve is None or not curve.keyframe_points:
        return None
    return np.interp(frames, *keyframes.read_points(curve.keyframe_points, "co").T)


def _channel_values(part: Any, path: str, frames: Floats) -> Floats:
    """All the components of a keyed vector, (components, frames). One that has no curve stays as it is."""
    rows = [(_values(part, path, index, frames), still) for index, still in enumerate(getattr(part, path))]
    return np.array([np.full(len(frames), still) if keyed is None else keyed for keyed, still in rows])


def _guide(shot: Shot, index: int, frames: Floats) -> Guide:
    rig = shot.rigs[index]
    chassis, space = settings_of(rig.root).chassis, rig.chassis_space()
    position = (space[:3, :3] @ _channel_values(chassis, "location", frames)).T + space[:3, 3]
    turn = np.array(Matrix(space.tolist()).to_quaternion(), np.float64)
    orientation = multiplied(turn, _channel_values(chassis, "rotation_quaternion", frames).T)
    lengths = np.linalg.norm(orientation, axis=1, keepdims=True)
    if not (np.isfinite(position).all() and np.isfinite(lengths).all() and lengths.all()):
        raise SkidpadError(f"{chassis.name} has a key that is no valid pose; fix it, or clear the bake")
    drive = {}
    for spec in fields.specs(sim.DriveState):
        values = _values(chassis, f'["{spec.name}"]', 0, frames)
        if values is not None and isinstance(spec.default, float):
            drive[spec.name] = values
        elif values is not None and isinstance(spec.default, int):
            drive[spec.name] = _held_values(chassis, f'["{spec.name}"]', frames)
    return Guide(index, position * shot.metres, orientation / lengths, drive)


def _held_values(part: bpy.types.Object, path: str, frames: Floats) -> Floats:
    keys = keyframes.read_points(compat.fcurves(part).find(path).keyframe_points, "co")
    return keys[(np.searchsorted(keys[:, 0], frames, "right") - 1).clip(0), 1].astype(np.float64)


def _require_clear_of_ground(shot: Shot, rig: Rig, guide: Guide) -> None:
    """Ground that was raised over the kept motion would swallow the vehicle, or throw it."""
    size = np.linalg.norm(rig.chassis_space()[:3, 2]) * shot.metres
    turn = np.array(Quaternion(guide.orientation[-1].tolist()).to_matrix())
    for wheel, stored in zip(rig.vehicle.wheels, settings_of(rig.root).wheels, strict=True):
        travel = _channel_values(stored.hub, "delta_location", np.array([rig.kept_until]))[2, 0] * size
        hub = guide.position[-1] + turn @ np.add(wheel.hub, (0, 0, travel))
        above, below = (shot.ground.raycast(hub, (0, 0, way)) for way in (1, -1))
        covered = above and above.normal[2] > 0 and (below is None or above.distance < wheel.radius)
        sunk = below and turn[2, 2] > UPRIGHT and below.distance < wheel.radius / 2
        if covered or sunk:
            raise SkidpadError(
                f"{rig.root.name} is inside the ground ({(above if covered else below).name}) "
                f"at frame {rig.kept_until}; re-bake from an earlier frame"
            )


def joined(part: Any, frames: Floats, channels: Sequence[Channel], frame: int, fps: float) -> list[Channel]:
    """The channels, shifted so that each pose goes on from its kept key at `frame`."""
    left = np.clip(1 - (frames - frame) / (FADE_SECONDS * fps), 0, 1)
    fade, result = left * left * (3 - 2 * left), []
    for channel in channels:
        is_pose = channel.path in part.bl_rna.properties
        kept = _values(part, channel.path, channel.array_index, frame) if is_pose else None
        if kept is not None:
            gap = kept - np.interp(frame, frames, channel.values)
            rolls = (channel.path, channel.array_index) == ("rotation_euler", 0)  # any angle is as good
            result.append(channel._replace(values=channel.values + gap * (1 if rolls else fade)))
        else:
            result.append(channel)
    return result
