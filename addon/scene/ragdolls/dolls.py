"""Reads a ragdoll's skeleton, gear and animation."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from mathutils import Matrix

from ... import sim
from .. import compat, keyframes
from ..agents import agent_of
from ..bake import evaluation
from . import MODE, actions
from .gear import Gear, gear_of
from .skeleton import Limb, limbs_of

KINEMATIC, DYNAMIC, POWERED = range(3)


@dataclass
class Doll:
    obj: Any
    limbs: list[Limb]
    frames: Any
    times: Any  # s
    modes: Any
    world: Any  # (times, 4, 4) the armature in metres, without an agent's walk
    poses: Any  # (times, bones, 4, 4) in the armature's space
    gear: list[Gear]
    hit: float = np.inf  # s, when a vehicle reaches it
    passable: bool = False  # by vehicles, until a live drive lets it go

    @property
    def waits_for_hit(self) -> bool:
        return bool(self.obj.skidpad.ragdoll.limp_when_hit and self.modes[-1] != DYNAMIC)

    @property
    def radii(self) -> Any:
        return np.array([limb.thickness(self.obj.skidpad.ragdoll) for limb in self.limbs])

    @property
    def gear_count(self) -> int:
        return len({self.carrier(gear.bone) for gear in self.gear})

    @property
    def body_count(self) -> int:
        """Of its `DollBodies`."""
        return len(self.limbs) + self.gear_count + bool((self.modes == POWERED).any())

    def carrier(self, bone: str) -> int:
        """The limb that a bone is, or rides on."""
        own, numbers = self.obj.pose.bones[bone], {limb.bone: n for n, limb in enumerate(self.limbs)}
        return next((numbers[each.name] for each in (own, *own.parent_recursive) if each.name in numbers), 0)

    def at(self, rows: Any) -> "Doll":
        """At some of its times."""
        names = "frames", "times", "modes", "world", "poses"
        return replace(self, **{name: getattr(self, name)[rows] for name in names})

    def world_with(self, crowd: Any) -> Any:
        agent = agent_of(self.obj)
        return crowd.moves(agent, self.times) @ self.world if crowd and agent in crowd.agents else self.world

    def animated(self, crowd: Any) -> Any:
        """(times, limbs, 4, 4): where the animation puts each body."""
        bones = self.obj.pose.bones
        rest = self.world[0] @ np.array([bones[limb.bone].bone.matrix_local for limb in self.limbs])
        own = np.linalg.inv(rest) @ np.array([limb.frame() for limb in self.limbs])
        posed = self.poses[:, [bones.find(limb.bone) for limb in self.limbs]]
        bodies = self.world_with(crowd)[:, None] @ posed @ own
        left, _, right = np.linalg.svd(bodies[..., :3, :3])  # a body does not stretch with its bone
        bodies[..., :3, :3] = left @ right
        return bodies

    def lowest_point(self) -> Any:
        """Of its capsules as it starts, in metres."""
        bodies, lengths = self.animated(None)[0], np.array([limb.length for limb in self.limbs])
        heads, along = bodies[:, :3, 3], bodies[:, :3, 1]
        ends = heads + along * (lengths * (along[:, 2] < 0))[:, None]
        ends[:, 2] -= self.radii
        return ends[ends[:, 2].argmin()]

    def signature(self) -> list[Any]:
        stored = self.obj.skidpad.ragdoll
        widest = np.outer((-1, 1), np.full(3, np.pi))  # which tells a typed limit from a preset
        limits = [np.ravel([limb.limits(stored), limb.limits(stored, widest)]) for limb in self.limbs]
        shapes = np.hstack([[[*limb.head, *limb.tail, limb.radius] for limb in self.limbs], limits])
        values = repr((stored.mass, stored.radius_scale, stored.strength, stored.limp_when_hit))
        arrays = shapes, self.world, self.poses, *(gear.points for gear in self.gear)
        names = repr((self.obj.skidpad.prop.group, [gear.bone for gear in self.gear]))
        return [values, names, self.modes, *(part.round(3) + 0.0 for part in arrays)]


def _cycle(obj: Any) -> tuple[float, float] | None:
    """The action's manual range, or else that of its pose keys. A keyed mode is no part of the cycle."""
    action = compat.action_of(obj)
    if action and action.use_frame_range:
        return action.frame_start, action.frame_end
    ranges = [curve.range() for curve in compat.fcurves(obj) if curve.data_path.startswith(actions.POSE)]
    return (min(each[0] for each in ranges), max(each[1] for each in ranges)) if ranges else None


def _poses(scene: Any, obj: Any, frames: Any) -> Any:
    stored = obj.skidpad.ragdoll
    with actions.unbaked(obj):
        frames = frames[0] + (frames - frames[0]) * stored.speed
        if stored.loop and (cycle := _cycle(obj)):
            start, end = cycle
            frames = start + (frames - start) % max(end - start, 1)
        distinct, rows = np.unique(frames, return_inverse=True)
        poses = []
        for frame in distinct:
            evaluation.go_to_frame(scene, frame)
            poses.append(np.array([bone.matrix for bone in obj.pose.bones]))
    return np.array(poses)[rows]


def read_doll(context: Any, obj: Any, timing: Any, crowd: Any) -> Doll:
    keyframes.require_writable(obj)
    scene, gear = context.scene, gear_of(context, obj)
    frames, stored, agent = timing.sampled_frames(), obj.skidpad.ragdoll, agent_of(obj)
    metres, shown = Matrix.Scale(scene.unit_settings.scale_length, 4), frames.clip(timing.start)
    modes = np.full(len(frames), ("KINEMATIC", "DYNAMIC", "POWERED").index(stored.mode))
    for curve in (curve for curve in compat.fcurves(obj) if curve.data_path == MODE):
        modes = np.array([round(curve.evaluate(frame)) for frame in frames])
    if (modes == DYNAMIC).all():
        modes[: timing.pre_roll] = KINEMATIC  # it starts to fall at the first frame
    start = modes[: timing.pre_roll + 1]
    start[start == POWERED] = KINEMATIC  # which gives its limbs the speed that the animation starts with
    worlds, before = [], (scene.frame_current, scene.frame_subframe)
    with evaluation.frame_restored(scene):
        poses = _poses(
            scene,
            obj,
            np.full(len(frames), shown[0]) if (modes[timing.pre_roll :] == DYNAMIC).all() else shown,
        )
        for frame in shown:
            evaluation.go_to_frame(scene, frame)
            world = obj.matrix_world
            if crowd and agent in crowd.agents:
                world = crowd.rest(agent) @ agent.matrix_world.inverted_safe() @ world
            worlds.append(metres @ world)
        scene.frame_set(before[0], subframe=before[1])
    if not (np.isfinite(poses).all() and worlds[0].determinant() > 0 and np.linalg.det(poses).all()):
        raise sim.SkidpadError(
            f"{obj.name} is mirrored, or it or a bone is scaled to nothing; apply its scale"
        )
    if crowd and agent in crowd.agents:
        crowd.bodiless.add(agent)
    limbs = limbs_of(obj, worlds[0])
    return Doll(obj, limbs, frames, timing.seconds_at(frames), modes, np.array(worlds), poses, gear)
