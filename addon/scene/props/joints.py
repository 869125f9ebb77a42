"""Reads a joint: the two bodies that it holds, its limits and its motor's keys."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ... import sim
from ...sim import SkidpadError, fields
from ...sim.bodies.frames import Frame, relative
from ...sim.bodies.settings import WITH_MOTOR, motor_fields
from ..bake import stepping
from ..bake.sampling import CurveSampler
from ..bake.timing import Timing
from ..hierarchy import matrix_in
from ..properties import declared
from . import animation

MOTOR = "skidpad.joint.motor."
SAMPLES_PER_FRAME = 4


class End(NamedTuple):
    """A body as a joint sees it."""

    number: int
    start: Frame
    obj: Any = None  # a prop or a chassis
    matrix: Matrix = Matrix()  # from that object's space to world metres, at the start


def read_joint(obj: Any, scene: Any, timing: Timing, end_of: Callable[[Any], End | None]) -> sim.Joint:
    stored = obj.skidpad.joint
    settings = fields.checked(declared.read(stored, sim.JointSettings), obj.name)
    second, first = end_of(obj.parent), end_of(stored.anchor) if stored.anchor else End(sim.WORLD, Frame())
    if second is None or second.obj is None:
        raise SkidpadError(
            f"The joint {obj.name} holds nothing; parent it to a prop or a chassis, or delete it"
        )
    if first is None:
        raise SkidpadError(f"{obj.name}: its anchor {stored.anchor.name} is not in the scene; choose another")
    if first.number == second.number:
        raise SkidpadError(f"{obj.name}: its anchor is the very body that it holds; choose another, or none")
    position, rotation, _ = (second.matrix @ matrix_in(obj, second.obj)).decompose()
    frames = [relative(end.start, Frame(position[:], rotation[:])) for end in (first, second)]
    slides = settings.kind == sim.JointKind.SLIDER
    low, high = (
        (settings.min_distance, settings.max_distance) if slides else (settings.min_angle, settings.max_angle)
    )
    if not settings.use_limits:
        low, high = -math.inf, math.inf
    return sim.Joint(
        settings.kind,
        first.number,
        second.number,
        frames[0],
        frames[1],
        (low, low, low),
        (high, high, high),
        _motor(obj, scene, timing, slides) if settings.kind in WITH_MOTOR else sim.Motor(),
        settings.friction_force if slides else settings.friction_torque,
        settings.collide,
        obj.name,
    )


def _motor(obj: Any, scene: Any, timing: Timing, slides: bool) -> sim.Motor:
    """Its keys are on the scene's clock, like those of any object that is seen to move."""
    names = ("mode", *motor_fields(slides))

    def read(owner: Any) -> list[float]:
        motor = owner.skidpad.joint.motor
        return [sim.MotorMode[motor.mode], *(getattr(motor, name) for name in names[1:])]

    curves, indirect = animation.curves_of(obj, MOTOR), animation.is_indirect(obj, MOTOR)
    ends = timing.sampled_frames()[[0, -1 if curves or indirect else 0]]
    frames = np.arange(ends[0], ends[1] + 1e-6, 1 if indirect else 1 / SAMPLES_PER_FRAME)
    if indirect:
        values = stepping.stepped(scene, [obj], frames, read)[0]
    else:
        values = np.tile(np.array(read(obj), np.float64), (len(frames), 1))
        for curve in curves:
            if (name := curve.data_path.removeprefix(MOTOR)) in names:
                values[:, names.index(name)] = CurveSampler(curve)(frames)
    times, rows = np.unique(timing.seconds_at(frames), return_index=True)
    mode, position, velocity, force = values[rows].T
    return sim.Motor(
        np.clip(mode, 0, max(sim.MotorMode)).astype(int), position, velocity, force.clip(0), times
    )
