"""A ragdoll as the simulator takes it: a capsule for each limb, a hull for what it carries, and joints."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from ... import sim
from ...sim.bodies.frames import Frame, quaternion_from
from ...sim.bodies.joint_description import swing_twist_angles
from ..arrays import transformed
from .dolls import DYNAMIC, KINEMATIC, POWERED, Doll
from .skeleton import Limb

STIFFNESS = 10.0  # 1/s at which a motor closes its error; at twice this, a tall figure shivers
EFFORT_MARGIN = 3.0  # a motor's torque over what its animation takes
PASSES = 64  # with fewer, a chain of joints gives way at its limits when it lands
CREEP = 0.12  # of its reach in a second; limbs that press on each other never come to a dead stop
FRICTION = 0.03  # m/s², a limp joint's torque over mass times reach; with more, a stocky figure stays sitting
DAMPING = 0.02  # likewise, for each rad/s; with less, a free forearm swings on
SURFACING = 0.3  # of its reach in a second; lifted out of the ground any faster, a foot twists its knee
HIP_PULL = 20.0  # m/s² that the hips are pulled back with, beyond what the animation takes
RETURN_SPEED = 3.0  # m/s and rad/s; from any faster the hips would overshoot
GEAR_SHARE = 0.3  # of its limb's mass; a hand cannot hold a long sword steady if that is heavier
SLIDING = 1e-3  # of its reach; a bone that slides by less keeps its place


def _frame_of(matrices: Any) -> Frame:
    return Frame(matrices[..., :3, 3], quaternion_from(np.swapaxes(matrices[..., :3, :3], -1, -2)))


class DollBodies:
    """`props` are the limbs, their gear, and last what a powered one's hips are pulled to."""

    def __init__(self, doll: Doll, first: int, crowd: Any) -> None:
        """Its bodies are numbered from `first`."""
        self._doll, self._first, self._stored = doll, first, doll.obj.skidpad.ragdoll
        self._poses = poses = doll.animated(crowd)
        self._modes = modes = np.where(doll.times >= doll.hit, DYNAMIC, doll.modes)
        self._last_powered = np.flatnonzero(modes == POWERED).max(initial=-1)
        # The poses that its joints must allow: those that it is let go in, and those that it is driven to.
        changes = np.diff(modes) != 0
        self._tracked = (modes == POWERED) | np.append(True, changes) | np.append(changes, False)
        radii, lengths = doll.radii, np.array([limb.length for limb in doll.limbs])
        self._reach = float(lengths.sum()) / 5  # m, of the order of half its height
        gear = self._gear_points(crowd)
        volumes = radii**2 * np.maximum(lengths, 2 * radii)
        shares = np.clip(volumes / volumes.mean(), 0.5, 2.5)  # like masses keep a chain of joints stiff
        masses = np.maximum(
            self._stored.mass * shares / (shares.sum() + GEAR_SHARE * shares[list(gear)].sum()), 1e-4
        )
        gyrations = lengths**2 / 12 + radii**2 / 2
        lumps = [_Lump(n, masses[n], (0, lengths[n] / 2, 0), gyrations[n]) for n in range(len(masses))]
        lumps += [
            _Lump(n, GEAR_SHARE * masses[n], each.mean(axis=0), each.var(axis=0).sum())
            for n, each in gear.items()
        ]
        torques, pull = _efforts(doll.limbs, lumps, poses, doll.times)

        self.props = [self._capsule(number, masses[number], radii[number]) for number in range(len(masses))]
        self.joints = [self._socket(number, torques[number]) for number in range(1, len(masses))]
        # The pairs that do not collide.
        self.apart = [(first + a, first + b) for a, b in _touching(poses[self._tracked], lengths, radii)]
        self._carriers = [*range(len(masses)), *gear]  # the limb that each of the props is animated as
        for number, points in gear.items():
            self._add_gear(number, max(GEAR_SHARE * masses[number], 1e-4), points)
        if (doll.modes == POWERED).any():
            self._add_tether(np.maximum(torques[0], pull * self._reach))

    def motions(self, crowd: Any, rows: Any) -> dict[int, sim.Motion]:
        """Of those of `props` that have one, by its number, at these of the doll's times."""
        poses = self._doll.at(rows).animated(crowd)
        found = {n: self._motion(poses[:, limb], rows) for n, limb in enumerate(self._carriers)}
        if len(self.props) > len(found):
            hips = self._doll.at(self._tethered(rows)).animated(crowd)[:, 0]
            found[len(found)] = sim.Motion(self._doll.times[rows], *_frame_of(hips))
        return {number: motion for number, motion in found.items() if self.props[number].motion}

    def _motion(self, poses: Any, rows: Any) -> sim.Motion:
        return sim.Motion(self._doll.times[rows], *_frame_of(poses), self._modes[rows] == KINEMATIC)

    def _tethered(self, rows: Any) -> Any:
        """The rows whose poses the tether has at these. Once the doll is limp it stops, to let that sleep."""
        return np.minimum(rows, self._last_powered + 1)

    def _body(self, number: int, mass: float, **shape: Any) -> sim.Prop:
        """One that is animated as this limb is."""
        doll, motion = self._doll, self._motion(self._poses[:, number], slice(None))
        return sim.Prop(
            mass=float(mass),
            bounce=0.0,
            rolling_resistance=0.3,
            position=tuple(np.asarray(motion.positions)[0]),
            orientation=tuple(np.asarray(motion.orientations)[0]),
            motion=motion if np.any(motion.held) else None,
            group=doll.obj.skidpad.prop.group,
            name=f"{doll.obj.name}: {doll.limbs[number].bone}",
            passes=PASSES,
            surfacing_speed=SURFACING * self._reach,
            creep_speed=CREEP * self._reach,
            **shape,
        )

    def _capsule(self, number: int, mass: float, radius: float) -> sim.Prop:
        length, width = self._doll.limbs[number].length, 2 * radius
        size, centre = (width, max(length + radius, width), width), (0.0, length / 2, 0.0)
        return self._body(number, mass, shape=sim.PropShape.CAPSULE, size=size, centre=centre, axis=1)

    def _motor(self, torque: Any, **more: Any) -> sim.Motor:
        return sim.Motor(
            mode=np.where(self._modes == POWERED, sim.MotorMode.POSITION, sim.MotorMode.OFF),
            max_force=torque * self._stored.strength,
            times=self._doll.times,
            stiffness=STIFFNESS,
            **more,
        )

    def _socket(self, number: int, effort: Any) -> sim.Joint:
        limbs, times, poses = self._doll.limbs, self._doll.times, self._poses
        limb: Any = limbs[number]
        above, socket = limbs.index(limb.parent), np.linalg.inv(limb.parent.frame()) @ limb.frame()
        socket[:3, 3] = (np.linalg.inv(poses[0, above]) @ poses[0, number])[:3, 3]
        own = _frame_of(np.linalg.inv(poses[:, above] @ socket) @ poses[:, number])
        angles = swing_twist_angles(own.orientation)
        low, high = limb.limits(self._stored, angles[self._tracked])
        # A limp joint stays where the animation last slid it to.
        animated = self._tracked | (self._modes != DYNAMIC)
        slid = np.asarray(own.position)[animated]
        slide = np.column_stack([np.interp(times, times[animated], column) for column in slid.T])
        torque = self._stored.mass * self._reach
        return sim.Joint(
            sim.JointKind.SWING_TWIST,
            self._first + above,
            self._first + number,
            _frame_of(socket),
            low=tuple(low),
            high=tuple(high),
            motor=self._motor(
                4 * torque + EFFORT_MARGIN * effort,
                position=angles.clip(low, high),
                slide=slide * (np.abs(slide).max() > SLIDING * self._reach),
            ),
            friction=FRICTION * torque,
            damping=DAMPING * torque,
            is_limb=True,
            name=self.props[number].name,
        )

    def _gear_points(self, crowd: Any) -> dict[int, Any]:
        """For each limb that carries any, in its own space."""
        doll, found = self._doll, dict[int, Any]()
        for bone, points in doll.gear:
            number, posed = doll.carrier(bone), doll.poses[0, doll.obj.pose.bones.find(bone)]
            matrix = np.linalg.inv(self._poses[0, number]) @ doll.world_with(crowd)[0] @ posed
            found[number] = np.vstack([*found.get(number, ()), transformed(points, matrix)])
        return found

    def _add_gear(self, number: int, mass: float, points: Any) -> None:
        """It meets no other part of the doll, since it is modelled to lie against them."""
        body = self._first + len(self.props)
        self.apart += [(other, body) for other in range(self._first, body)]
        self.props.append(self._body(number, mass, shape=sim.PropShape.HULL, points=points))
        self.joints.append(
            sim.Joint(sim.JointKind.FIXED, self._first + number, body, is_limb=True, name=self.props[-1].name)
        )

    def _add_tether(self, effort: Any) -> None:
        """Stands in for balance: the hips are pulled to a body that keeps to the animation."""
        times, body = self._doll.times, self._first + len(self.props)
        path = _frame_of(self._poses[self._tethered(np.arange(len(times))), 0])
        name, size = self.props[0].name, 0.01 * self._reach
        self.props.append(
            sim.Prop(size=(size, size, size), motion=sim.Motion(times, *path), solid=False, name=name)
        )
        torque = HIP_PULL * self._stored.mass * self._reach + EFFORT_MARGIN * effort
        motor = self._motor(torque, max_speed=RETURN_SPEED)
        self.joints.append(
            sim.Joint(
                sim.JointKind.SWING_TWIST, body, self._first, motor=motor, name=name, tether=self._reach
            )
        )


class _Lump(NamedTuple):
    """A limb's own mass, or its gear's."""

    limb: int
    mass: float
    centre: Any  # in the limb's space
    gyration: float  # m², squared radius


def _efforts(limbs: list[Limb], lumps: list[_Lump], bodies: Any, times: Any) -> tuple[Any, Any]:
    """What the animation takes: each joint's torque (limbs, times) in N·m, and the force on all, in N."""
    if len(times) < 3:
        return np.zeros((len(limbs), len(times))), np.zeros(len(times))
    heads, axes = bodies[..., :3, 3], bodies[..., :3, :3]

    def accelerations(values: Any) -> Any:
        """Over one sample each way. `np.gradient` twice would span two, and miss a sharp stop."""
        spans = np.diff(times).reshape(-1, *[1] * (values.ndim - 1))
        inner = 2 * np.diff(np.diff(values, axis=0) / spans, axis=0) / (spans[1:] + spans[:-1])
        return np.concatenate([inner[:1], inner, inner[-1:]])

    turning = np.cross(axes, accelerations(axes), axis=-2).sum(axis=-1) / 2
    forces, moments = np.zeros((2, *heads.shape))
    for number, mass, centre, gyration in lumps:
        path = heads[:, number] + axes[:, number] @ centre
        force = mass * accelerations(path)
        forces[:, number] += force
        moments[:, number] += np.cross(path, force) + mass * gyration * turning[:, number]
    for number, limb in reversed(list(enumerate(limbs))):
        if limb.parent:
            forces[:, limbs.index(limb.parent)] += forces[:, number]
            moments[:, limbs.index(limb.parent)] += moments[:, number]
    efforts = np.linalg.norm(np.hstack([moments - np.cross(heads, forces), forces[:, :1]]), axis=-1).T
    near = np.lib.stride_tricks.sliding_window_view(np.pad(efforts, ((0, 0), (2, 2))), 5, axis=1)
    return near[:-1].max(axis=-1), near[-1].max(axis=-1)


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
