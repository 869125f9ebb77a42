"""Reads a ragdoll's animation, and makes its bodies and joints."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from mathutils import Matrix

from ... import sim
from ...sim.bodies.frames import Frame, quaternion_from
from ...sim.bodies.joint_description import swing_twist_angles
from .. import compat, keyframes
from ..agents import agent_of
from ..bake import evaluation
from . import MODE, actions
from .skeleton import Limb, limbs_of

KINEMATIC, DYNAMIC, POWERED = range(3)


def frame_of(matrices: Any) -> Frame:
    return Frame(matrices[..., :3, 3], quaternion_from(np.swapaxes(matrices[..., :3, :3], -1, -2)))


@dataclass
class Doll:
    obj: Any
    limbs: list[Limb]
    frames: Any
    times: Any  # s
    modes: Any
    world: Any  # (times, 4, 4) the armature in metres, without an agent's walk
    poses: Any  # (times, bones, 4, 4) in the armature's space
    hit: float = np.inf  # s, when a vehicle reaches it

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

    def signature(self) -> list[Any]:
        stored = self.obj.skidpad.ragdoll
        shapes = np.array(
            [[*limb.head, *limb.tail, limb.radius, *np.ravel(limb.limits(stored))] for limb in self.limbs]
        )
        values = repr((stored.mass, stored.radius_scale, stored.strength, stored.limp_when_hit))
        return [values, self.modes, *(part.round(3) + 0.0 for part in (shapes, self.world, self.poses))]

    def build(self, first: int, crowd: Any) -> tuple[list[sim.Prop], list[sim.Joint], list[tuple[int, int]]]:
        """Its props, numbered from `first`, its joints, and the pairs that do not collide."""
        stored, bodies, props, joints = self.obj.skidpad.ragdoll, self.animated(crowd), [], []
        modes = np.where(self.times >= self.hit, DYNAMIC, self.modes)
        tracked = np.append(True, modes[:-1] != DYNAMIC) | (modes != DYNAMIC)
        radii = stored.radius_scale * np.array([limb.radius for limb in self.limbs])
        lengths = np.array([limb.length for limb in self.limbs])
        volumes = radii**2 * np.maximum(lengths, 2 * radii)
        shares = np.clip(volumes / volumes.mean(), 0.5, 2.5)  # like masses keep a chain of joints stiff
        torque = stored.mass * lengths.sum() / 5  # kg·m, of the order of its mass times its height
        for number, limb in enumerate(self.limbs):
            name, path, width = (
                f"{self.obj.name}: {limb.bone}",
                frame_of(bodies[:, number]),
                2 * radii[number],
            )
            held = modes == KINEMATIC if limb.parent else modes != DYNAMIC
            props.append(
                sim.Prop(
                    shape=sim.PropShape.CAPSULE,
                    mass=max(stored.mass * shares[number] / shares.sum(), 1e-4),
                    bounce=0.0,
                    rolling_resistance=0.3,
                    size=(width, max(limb.length + width / 2, width), width),
                    centre=(0.0, limb.length / 2, 0.0),
                    axis=1,
                    position=tuple(np.asarray(path.position)[0]),
                    orientation=tuple(np.asarray(path.orientation)[0]),
                    motion=sim.Motion(self.times, *path, held) if held.any() else None,
                    name=name,
                )
            )
            if limb.parent is None:
                continue
            above, socket = self.limbs.index(limb.parent), np.linalg.inv(limb.parent.frame()) @ limb.frame()
            socket[:3, 3] = (np.linalg.inv(bodies[0, above]) @ bodies[0, number])[:3, 3]
            turns = frame_of(np.linalg.inv(bodies[:, above] @ socket) @ bodies[:, number]).orientation
            angles, (low, high) = swing_twist_angles(turns), limb.limits(stored)
            motor = sim.Motor(
                mode=np.where(modes == POWERED, sim.MotorMode.POSITION, sim.MotorMode.OFF),
                position=angles,
                max_force=4 * torque * stored.strength,
                times=self.times,
                stiffness=20.0,
            )
            joints.append(
                sim.Joint(
                    sim.JointKind.SWING_TWIST,
                    first + above,
                    first + number,
                    frame_of(socket),
                    # A pose that the user gave it is never out of bounds.
                    low=tuple(np.minimum(low, angles[tracked].min(axis=0))),
                    high=tuple(np.maximum(high, angles[tracked].max(axis=0))),
                    motor=motor,
                    friction=0.015 * torque,
                    name=name,
                )
            )
        return props, joints, [(first + a, first + b) for a, b in _touching(bodies[tracked], lengths, radii)]


def _touching(bodies: Any, lengths: Any, radii: Any) -> list[tuple[int, int]]:
    """Limbs that overlap in the user's poses, and would buzz against each other."""
    some = bodies[:: 1 + len(bodies) // 24]
    along = lengths[:, None, None] * np.linspace(0, 1, 5)[:, None]
    points = some[:, :, None, :3, 3] + along * some[:, :, None, :3, 1]
    return [
        (a, b)
        for a, b in combinations(range(len(radii)), 2)
        if np.linalg.norm(points[:, a, :, None] - points[:, b, None], axis=-1).min()
        < 1.3 * (radii[a] + radii[b])
    ]


def _poses(scene: Any, obj: Any, frames: Any) -> Any:
    stored = obj.skidpad.ragdoll
    with actions.unbaked(obj):
        frames = frames[0] + (frames - frames[0]) * stored.speed
        if stored.loop and (action := obj.animation_data and obj.animation_data.action):
            start, end = action.frame_range
            frames = start + (frames - start) % max(end - start, 1)
        distinct, rows = np.unique(frames, return_inverse=True)
        poses = []
        for frame in distinct:
            evaluation.go_to_frame(scene, frame)
            poses.append(np.array([bone.matrix for bone in obj.pose.bones]))
    return np.array(poses)[rows]


def read_doll(scene: Any, obj: Any, timing: Any, crowd: Any) -> Doll:
    keyframes.require_writable(obj)
    frames, stored, agent = timing.sampled_frames(), obj.skidpad.ragdoll, agent_of(obj)
    metres, shown = Matrix.Scale(scene.unit_settings.scale_length, 4), frames.clip(timing.start)
    modes = np.full(len(frames), ("KINEMATIC", "DYNAMIC", "POWERED").index(stored.mode))
    for curve in (curve for curve in compat.fcurves(obj) if curve.data_path == MODE):
        modes = np.array([round(curve.evaluate(frame)) for frame in frames])
    if (modes == DYNAMIC).all():
        modes[: timing.pre_roll] = KINEMATIC  # it starts to fall at the first frame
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
    return Doll(obj, limbs, frames, timing.seconds_at(frames), modes, np.array(worlds), poses)
