"""A model's own motion: keys, NLA strips, drivers, constraints and rigid bodies, and muting them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from .. import compat

CURVE = "curve"
_TRANSFORMS = {
    prefix + name
    for prefix in ("", "delta_")
    for name in ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")
}


class Mover(NamedTuple):
    key: str
    owner: Any
    switch: str  # the owner's property that is true while it is off
    subjects: set[str]  # the path of each bone that it moves, and "" for the object


def _subjects(curves: Any) -> set[str]:
    paths = (curve.data_path.rpartition(".") for curve in curves)
    return {subject for subject, _, name in paths if name in _TRANSFORMS}


def movers(obj: Any) -> Iterator[Mover]:
    for holder in (obj, *(obj.pose.bones if obj.pose else ())):
        subject = "" if holder is obj else holder.path_from_id()
        for constraint in holder.constraints:
            yield Mover(f"constraint {subject} {constraint.name}", constraint, "mute", {subject})
    if obj.rigid_body:
        yield Mover("rigid body", obj.rigid_body, "kinematic", {""})
    if not (animation := obj.animation_data):
        return
    for kind, curves in ((CURVE, compat.fcurves(obj)), ("driver", animation.drivers)):
        for curve in curves:
            yield Mover(f"{kind} {curve.data_path} {curve.array_index}", curve, "mute", _subjects([curve]))
    for track in animation.nla_tracks:
        for strip in track.strips:
            subjects = _subjects(compat.assigned_fcurves(strip))
            yield Mover(f"strip {track.name} {strip.name}", strip, "mute", subjects)


def mute(obj: Any, bones: frozenset[str], spared: set[Any]) -> None:
    """Mutes in a copy of the action if the action is shared, or is among those to be `spared`."""
    subjects = {"", *(obj.pose.bones[name].path_from_id() for name in bones)}
    action = compat.action_of(obj)
    if _subjects(compat.fcurves(obj)) & subjects and (action in spared or compat.shares_fcurves(obj)):
        copy = action.copy()
        copy.use_fake_user = False
        compat.assign_action(obj, copy.make_local() if copy.override_library else copy, compat.slot_of(obj))
    for mover in movers(obj):
        if mover.subjects & subjects:
            setattr(mover.owner, mover.switch, True)
