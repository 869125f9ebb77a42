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
STIFFNESS = 10.0  # 1/s at which a motor closes its error; at twice this, a tall figure shivers
EFFORT_MARGIN = 3.0  # a motor's torque over what its animation takes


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
    passable: bool = False  # by vehicles, in a live drive, whose hits nobody knows beforehand

    @property
    def waits_for_hit(self) -> bool:
        return bool(self.obj.skidpad.ragdoll.limp_when_hit and self.modes[-1] != DYNAMIC)

    @property
    def radii(self) -> Any:
        return np.array([limb.thickness(self.obj.skidpad.ragdoll) for limb in self.limbs])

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
        widest = np.outer((-1, 1), np.full(3, np.pi))  # which tells a typed limit from a preset
        limits = [np.ravel([limb.limits(stored), limb.limits(stored, widest)]) for limb in self.limbs]
        shapes = np.hstack([[[*limb.head, *limb.tail, limb.radius] for limb in self.limbs], limits])
        values = repr((stored.mass, stored.radius_scale, stored.strength, stored.limp_when_hit))
        return [values, self.modes, *(part.round(3) + 0.0 for part in (shapes, self.world, self.poses))]

    def build(self, first: int, crowd: Any) -> tuple[list[sim.Prop], list[sim.Joint], list[tuple[int, int]]]:
        """Its props, numbered from `first`, its joints, and the pairs that do not collide."""
        stored, bodies, props, joints = self.obj.skidpad.ragdoll, self.animated(crowd), [], []
        modes = np.where(self.times >= self.hit, DYNAMIC, self.modes)
        # The poses that its joints must allow: those that it is let go in, and those that it is driven to.
        changes = np.diff(modes) != 0
        tracked = (modes == POWERED) | np.append(True, changes) | np.append(changes, False)
        radii, lengths = self.radii, np.array([limb.length for limb in self.limbs])
        volumes = radii**2 * np.maximum(lengths, 2 * radii)
        shares = np.clip(volumes / volumes.mean(), 0.5, 2.5)  # like masses keep a chain of joints stiff
        masses = np.maximum(stored.mass * shares / shares.sum(), 1e-4)
        efforts = _efforts(self.limbs, masses, radii, bodies, self.times)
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
                    mass=float(masses[number]),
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
            angles = swing_twist_angles(turns)
            low, high = limb.limits(stored, angles[tracked])
            motor = sim.Motor(
                mode=np.where(modes == POWERED, sim.MotorMode.POSITION, sim.MotorMode.OFF),
                position=angles.clip(low, high),
                max_force=(4 * torque + EFFORT_MARGIN * efforts[number]) * stored.strength,
                times=self.times,
                stiffness=STIFFNESS,
            )
            joints.append(
                sim.Joint(
                    sim.JointKind.SWING_TWIST,
                    first + above,
                    first + number,
                    frame_of(socket),
                    low=tuple(low),
                    high=tuple(high),
                    motor=motor,
                    friction=0.015 * torque,
                    name=name,
                )
            )
        return props, joints, [(first + a, first + b) for a, b in _touching(bodies[tracked], lengths, radii)]


def _efforts(limbs: list[Limb], masses: Any, radii: Any, bodies: Any, times: Any) -> Any:
    """(limbs, times): the torque in N·m that each joint needs to move what it carries as it is animated."""
    if len(times) < 2:
        return np.zeros((len(limbs), len(times)))
    heads, axes = bodies[..., :3, 3], bodies[..., :3, :3]
    lengths = np.array([limb.length for limb in limbs])
    centres = heads + axes[..., 1] * lengths[:, None] / 2

    def accelerations(values: Any) -> Any:
        return np.gradient(np.gradient(values, times, axis=0), times, axis=0)

    forces = masses[:, None] * accelerations(centres)
    turning = np.cross(axes, accelerations(axes), axis=-2).sum(axis=-1) / 2
    moments = np.cross(centres, forces) + (masses * (lengths**2 / 12 + radii**2 / 2))[:, None] * turning
    for number, limb in reversed(list(enumerate(limbs))):
        if limb.parent:
            forces[:, limbs.index(limb.parent)] += forces[:, number]
            moments[:, limbs.index(limb.parent)] += moments[:, number]
    efforts = np.linalg.norm(moments - np.cross(heads, forces), axis=-1).T
    near = np.lib.stride_tricks.sliding_window_view(np.pad(efforts, ((0, 0), (2, 2))), 5, axis=1)
    return near.max(axis=-1)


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


def _cycle(obj: Any) -> tuple[float, float] | None:
    """The action's manual range, or else that of its pose keys. A keyed mode is no part of the cycle."""
    action = obj.animation_data and obj.animation_data.action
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


def read_doll(scene: Any, obj: Any, timing: Any, crowd: Any) -> Doll:
    keyframes.require_writable(obj)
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
    return Doll(obj, limbs, frames, timing.seconds_at(frames), modes, np.array(worlds), poses)
