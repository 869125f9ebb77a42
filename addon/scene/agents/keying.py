"""Keys the agents' walks, and says what went wrong on them."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...sim.navigation.records import RATE
from ...sim.work import Progress, Work
from .. import keyframes
from ..hierarchy import Hierarchy
from ..keyframes import Channel, Curve
from . import DISTANCE, MOVING, SPEED, cycles, striding

if TYPE_CHECKING:
    from ..bake.reading import Shot

GROUP = "Walk"


class Walk(NamedTuple):
    curves: list[Curve]
    strips: list[striding.Strip]


def curves(shot: "Shot", keys: Any) -> Work[dict[Any, Walk]]:
    """Of each agent, for `write`."""
    crowd, found = shot.stage.crowd, dict[Any, Walk]()
    seconds = shot.timing.seconds_at(shot.timing.sampled_frames())
    for obj, agent in crowd.agents.items():
        yield Progress("Keying walks", len(found) / len(crowd.agents))
        (position, turn), steps = crowd.poses(obj, seconds), crowd.steps_of(obj)
        strides = np.linalg.norm(np.diff(steps["position"][:, :2], axis=0), axis=1)
        tick = (seconds * RATE + 1e-6).astype(np.int64).clip(0, len(strides) - 1)
        reports = {
            MOVING: steps["moving"][tick].astype(np.int32),
            SPEED: strides[tick] * RATE,
            DISTANCE: np.interp(seconds * RATE, np.arange(len(steps)), np.append(0, np.cumsum(strides))),
        }
        shift = keys.held(position - agent.position) / shot.metres
        channels = [Channel("delta_location", axis, values, GROUP) for axis, values in enumerate(shift.T)]
        channels.append(Channel("delta_rotation_euler", 2, keys.held(turn), GROUP))
        channels += [Channel(f'["{name}"]', 0, keys.held(values), GROUP) for name, values in reports.items()]
        cycle, distances = crowd.strides.get(obj), keys.held(reports[DISTANCE])
        strips = striding.strips_for(cycle, shot.timing, keys.frames, distances) if cycle else []
        found[obj] = Walk(keyframes.curves_for(obj, keys.frames, channels), strips)
    return found


def write(wanted: dict[Any, Walk], stamp: str) -> list[str]:
    """Returns the names of the backups that edited keys needed."""
    if not wanted:
        return []
    hierarchy = Hierarchy()
    striding.write({cycles.armature_of(obj, hierarchy): walk.strips for obj, walk in wanted.items()})
    for obj in wanted:
        for name, still in ((MOVING, 0), (SPEED, 0.0), (DISTANCE, 0.0)):
            if name not in obj:
                obj[name] = still
    return keyframes.write_all({obj: walk.curves for obj, walk in wanted.items()}, stamp)


def warnings(shot: "Shot") -> list[str]:
    crowd, found = shot.stage.crowd, []
    if crowd is None:
        return []
    objects = list(crowd.agents)

    def frame(seconds: float) -> str:
        return f"{float(shot.timing.frames_at(np.array(seconds))):.0f}"

    for obj in objects:
        for tick in np.flatnonzero(crowd.steps_of(obj)["lost"])[:1]:
            found.append(f"{obj.name} finds no way to its target at frame {frame(tick / RATE)}, and stops")
    for agent, vehicle, seconds in crowd.hits():
        found.append(
            f"{shot.rigs[vehicle].root.name} passes through {objects[agent].name} "
            f"at frame {frame(seconds)}; change the timing, or make the character a ragdoll"
        )
    return found
