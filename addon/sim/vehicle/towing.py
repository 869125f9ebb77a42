"""Hitches: where a trailer starts, the joint that holds it, and setting it down again with its tower."""

import dataclasses
import itertools
import math
from collections.abc import Sequence

import numpy as np

from ..bodies.frames import Frame
from ..bodies.joint_description import Joint
from ..bodies.motion import orientation_of
from ..bodies.records import Body
from ..bodies.settings import JointKind
from ..jit import kernel
from ..records import Table
from ..vectors import add, axes_of, combine, load, sub
from .assists import set_down
from .description import Vehicle
from .loads import towers_of, towing_order
from .records import NO_TOWER, VehicleModel, VehicleState, WheelState
from .settings import ControlSource, Handling, Hitch


def coupled(vehicles: Sequence[Vehicle]) -> list[Vehicle]:
    """Each hitched trailer moved so that its coupling is on the tow point, and starting as its tower does."""
    placed, towers = list(vehicles), towers_of(vehicles)
    for index in towing_order(vehicles, towers):
        trailer, tower = placed[index], placed[towers[index]]
        point = add(tower.position, combine(tower.axes(), tower.controller.tow_point))
        along = float(np.dot(trailer.axes()[1], tower.axes()[1]))
        placed[index] = dataclasses.replace(
            trailer,
            position=sub(point, combine(trailer.axes(), trailer.controller.coupling)),
            start=dataclasses.replace(tower.start, start_speed=along * tower.start.start_speed),
            controller=dataclasses.replace(
                trailer.controller, control_source=ControlSource.KEYS, handling=Handling.PHYSICS
            ),
        )
    return placed


def hitch_joints(vehicles: Sequence[Vehicle]) -> list[Joint]:
    joints = []
    for index, tower in enumerate(towers_of(vehicles)):
        if tower != NO_TOWER:
            own = vehicles[index].controller
            high = own.max_pitch, own.max_roll * (own.hitch == Hitch.BALL), own.max_yaw
            frames = Frame(vehicles[tower].controller.tow_point), Frame(own.coupling)
            name = f"The hitch of {vehicles[index].name}"
            joints.append(Joint(JointKind.BALL, tower, index, *frames, sub((0, 0, 0), high), high, name=name))
    return joints


def trailers_behind(vehicles: Sequence[Vehicle]) -> dict[int, list[Vehicle]]:
    """By the index of a vehicle that leads a train, its trailers from the first to the last."""
    towers, trains = towers_of(vehicles), dict[int, list[Vehicle]]()
    for index in towing_order(vehicles, towers):
        leader = index
        while towers[leader] != NO_TOWER:
            leader = towers[leader]
        trains.setdefault(leader, []).append(vehicles[index])
    return trains


def squared_cut(train: Sequence[Vehicle]) -> float:
    """In a steady bend, the squared radius of the leader's fixed axles less that of the last trailer's."""
    total = 0.0
    for tower, trailer in itertools.pairwise(train):
        total += (_fixed_axles(trailer) - trailer.controller.coupling[1]) ** 2
        total -= (_fixed_axles(tower) - tower.controller.tow_point[1]) ** 2
    return max(total, 0.0)


def _fixed_axles(vehicle: Vehicle) -> float:
    along = [wheel.hub[1] for wheel in vehicle.wheels if not vehicle.axles[wheel.axle].steered]
    return math.fsum(along) / max(len(along), 1)


@kernel
def keep_trailers_behind(
    models: Table[VehicleModel], vehicles: Table[VehicleState], wheels: Table[WheelState], bodies: Table[Body]
) -> None:
    """Lays each trailer straight behind a tower that has just been set down."""
    moved = True
    while moved:
        moved = False
        for index in range(len(models)):
            model, own = models[index], vehicles[index]
            if model.tower == NO_TOWER or own.placings == vehicles[model.tower].placings:
                continue
            ahead, tower, turn = (
                models[model.tower],
                vehicles[model.tower],
                orientation_of(bodies[model.tower]),
            )
            reach = add(load(ahead.origin), load(ahead.controller.tow_point))
            reach = sub(reach, add(load(model.origin), load(model.controller.coupling)))
            position = add(load(bodies[model.tower].position), combine(axes_of(turn), reach))
            set_down(model, own, wheels, bodies[index], position, turn)
            own.placings, own.recoveries, own.last_recover = (
                tower.placings,
                tower.recoveries,
                tower.last_recover,
            )
            moved = True
