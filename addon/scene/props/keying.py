"""Keys props and joints from a recording, and takes those keys off again."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from mathutils import Euler, Quaternion

from ... import sim
from ...sim import SkidpadError
from ...sim.bodies.frames import inverse, multiplied, without_flips
from ...sim.work import Progress, Work
from .. import keyframes
from ..agents import cycles, is_agent, striding
from ..bake import parts
from ..hierarchy import Hierarchy
from ..keyframes import Channel, Curve
from ..ragdolls import actions, is_ragdoll
from ..vehicles import settings_of
from . import VALUE, animation, is_locked_prop
from .bodies import Thing

if TYPE_CHECKING:
    from ..bake.reading import Shot

GROUP = "Physics"
UNMOVED = 1e-3  # m, and about 0.1°; a prop that only settles by this much gets no keys
_UNTURNED = np.array([1.0, 0, 0, 0])


def require_finite(shot: "Shot", recording: sim.Recording) -> None:
    names = [thing.prop.name for thing in shot.stage.things]
    names += [doll.obj.name for doll in shot.stage.dolls for _ in range(doll.body_count)]
    poses = recording.props[-1, : len(names)]  # nothing comes back from there
    for number in np.flatnonzero(~(np.abs(poses) < 1e30).all(axis=1)):
        name = names[number]
        raise SkidpadError(
            f"{name}: the simulation broke down; look for an extreme setting, or raise the Step Rate"
        )


def have_moved(shot: "Shot", recording: sim.Recording) -> Any:
    """For each prop, whether it is ever away from where the user put it."""
    things = shot.stage.things
    starts = np.array([(*thing.prop.position, *thing.prop.orientation) for thing in things]).reshape(-1, 7)
    poses = recording.props[:, : len(things)]
    return (np.maximum(poses.max(axis=0) - starts, starts - poses.min(axis=0)) > UNMOVED).any(axis=1)


def prop_channels(shot: "Shot", recording: sim.Recording, keys: Any) -> Iterator[tuple[Any, list[Channel]]]:
    """Each prop that moves with its curves, then each joint. `keys` is as for `motion.part_channels`."""
    for number in np.flatnonzero(have_moved(shot, recording)):
        thing = shot.stage.things[number]
        shift, turn = deltas(thing, recording.props[:, number], recording.times)
        path, turn = "delta_rotation_quaternion", keys.held(turn)
        if thing.obj.rotation_mode != "QUATERNION":
            path, turn = "delta_rotation_euler", _eulers(turn, thing.obj.rotation_mode)
        channels = [
            Channel("delta_location", axis, values, GROUP) for axis, values in enumerate(keys.moving(shift).T)
        ]
        yield thing.obj, channels + [Channel(path, axis, values, GROUP) for axis, values in enumerate(turn.T)]
    for number, obj in enumerate(shot.stage.joints):
        yield obj, [Channel(f'["{VALUE}"]', 0, keys.held(recording.joints[:, number, 2]), GROUP)]


def curves(shot: "Shot", recording: sim.Recording, keys: Any) -> Work[dict[Any, list[Curve]]]:
    """Of each prop that moves and each joint, for `write`."""
    found: dict[Any, list[Curve]] = {}
    for obj, channels in prop_channels(shot, recording, keys):
        yield Progress(f"Keying props: {len(found):,}")
        if is_locked_prop(obj):
            continue
        # While it lies still, a key at each end of the wait says it all.
        changes = np.diff([channel.values for channel in channels], axis=1).any(axis=0)
        kept = np.append(changes, False) | np.append(True, changes)
        thinned = [channel._replace(values=channel.values[kept]) for channel in channels]
        found[obj] = keyframes.curves_for(obj, keys.frames[kept], thinned)
    return found


def write(shot: "Shot", wanted: dict[Any, list[Curve]], stamp: str) -> list[str]:
    """Returns the names of the backups that edited keys needed."""
    for obj in shot.stage.joints:
        if VALUE not in obj:
            obj[VALUE] = 0.0
    backups = keyframes.write_all(wanted, stamp)
    free = [thing.obj for thing in shot.stage.things if not is_locked_prop(thing.obj)]
    for obj in free:
        settings_of(obj).bake.last_frame = shot.timing.end
    still = [obj for obj in free if obj not in wanted]
    backups += parts.clear_parts([obj for obj in still if keyframes.is_baked(obj)])
    for obj in still:
        settings_of(obj).bake.stamp = stamp
    return backups


def clear(objects: Sequence[Any]) -> list[str]:
    backups = [name for obj in objects if is_ragdoll(obj) for name in actions.clear(obj)]
    backups += parts.clear_parts([obj for obj in objects if keyframes.is_baked(obj)])
    hierarchy = Hierarchy()
    for obj in objects:
        if is_agent(obj):
            striding.clear(cycles.armature_of(obj, hierarchy))
        settings_of(obj).bake.stamp = ""
        if VALUE in obj:
            obj[VALUE] = 0.0
    return backups


def has_users_keys(obj: Any) -> bool:
    """Whether a bake would have to back up keys of the user's."""
    return keyframes.is_edited(obj) if keyframes.is_baked(obj) else bool(animation.curves_of(obj, "delta_"))


def deltas(thing: Thing, poses: np.ndarray, times: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Blender adds the delta location to the location, and turns by the delta rotation after the rotation."""
    own: Any = thing.placed.location[:], thing.placed.rotation[:]
    if thing.keyed and thing.prop.motion:
        rows = np.searchsorted(np.asarray(thing.prop.motion.times)[:-1], times - 1e-9)
        own = [np.asarray(part)[rows] for part in thing.keyed]
    space = np.array(thing.placed.space, np.float64)
    shift = (poses[:, :3] - space[:3, 3]) @ np.linalg.inv(space[:3, :3]).T - own[0]
    turn = multiplied(multiplied(inverse(thing.placed.turn[:]), poses[:, 3:]), inverse(own[1]))
    if thing.keyed and thing.prop.motion:
        held = np.asarray(thing.prop.motion.held)[rows]
        shift[held], turn[held] = 0, _UNTURNED
        turn = without_flips(turn)
    return shift, turn if turn[0, 0] >= 0 else -turn


def _eulers(quaternions: np.ndarray, order: Any) -> np.ndarray:
    eulers = [Euler((0, 0, 0), order)]
    for quaternion in quaternions.tolist():
        eulers.append(Quaternion(quaternion).to_euler(order, eulers[-1]))
    return np.array([euler[:] for euler in eulers[1:]], np.float64)
