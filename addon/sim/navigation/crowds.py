"""Agents and their orders as Python gives them, and the walks that come of them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import fields
from ..errors import SkidpadError
from ..fields import Vec3
from ..ground.query import Box, Triangle
from ..ground.rays import cast_rays
from ..ground.world import Ground
from ..records import Floats, assign, dtype_of, row, table
from ..work import Progress, Work, stepwise
from .lanes import lanes_of
from .mesh import NavMesh
from .records import FORESIGHT, GLANCE, RATE, Command, Crowd, Footprint, Step, Walker
from .settings import NavigationSettings, OrderKind, OrderSettings
from .walking import walk

MAX_STEPS = 20_000_000  # agents times ticks
SLICE = 10_000  # likewise, between two pauses


@dataclass
class Order(OrderSettings):
    # Its target, if not the point: a position at each tick, another agent, or a column of the footprints.
    track: ArrayLike | None = None
    leader: int = -1
    body: int = -1
    girth: float = 0.0  # m from the middle of a track's object to its outside
    points: ArrayLike = ()  # of a path
    loops: bool = False


@dataclass
class Agent:
    position: Vec3  # of its feet
    orders: Sequence[Order] = field(default_factory=list)
    # One value, or one for each tick. Orders count from 1, and at any other number it stands.
    order: ArrayLike = 1
    speed: ArrayLike = 1.4
    heading: float = 0.0  # about Z; at 0 it faces -Y
    name: str = "Agent"


def ticks_of(seconds: float, agents: int = 1) -> Floats:
    """The times at which agents are moved, which reach past `seconds`."""
    count = math.ceil(seconds * RATE) + 2
    if count * agents > MAX_STEPS:
        raise SkidpadError(
            f"{agents:,} agents for {seconds:,.0f} s is past the limit of {MAX_STEPS // RATE:,} s in all"
        )
    return np.arange(count) / RATE


@stepwise
def walks_of(
    agents: Sequence[Agent],
    mesh: NavMesh,
    ground: Ground,
    seconds: float,
    footprints: Any = None,
    gravity: float = 9.81,
) -> Work[Any]:
    """An array (ticks, agents) of `Step`. `footprints` has a row for every `GLANCE` ticks."""
    ticks = len(ticks_of(seconds, len(agents)))
    boxes: Any = table(Footprint, (ticks // GLANCE + 1, 0)) if footprints is None else footprints.copy()
    boxes["x"] -= mesh.origin[0]
    boxes["y"] -= mesh.origin[1]
    commands, points, tracks = _commands(agents, mesh, boxes, ticks)
    chosen, speeds, first = np.zeros((ticks, len(agents)), np.int64), np.zeros((ticks, len(agents))), 0
    for index, agent in enumerate(agents):
        numbers, speeds[:, index] = np.asarray(agent.order), np.clip(agent.speed, 0, 30)
        if not np.isfinite([*agent.position, agent.heading, speeds[:, index].sum()]).all():
            raise SkidpadError(f"{agent.name}: its place or its speed is not a finite number")
        chosen[:, index] = np.where((numbers >= 1) & (numbers <= len(agent.orders)), first + numbers - 1, -1)
        first += len(agent.orders)
    settings: Any = np.array([row(NavigationSettings, mesh.settings)], dtype_of(NavigationSettings))
    steps, origin = table(Step, (ticks, len(agents))), (float(mesh.origin[0]), float(mesh.origin[1]))
    lanes = lanes_of(boxes)
    while True:
        walkers, by_x = _walkers(agents, mesh, ground), np.argsort([agent.position[0] for agent in agents])
        crowd = Crowd(
            settings,
            float(gravity),
            walkers,
            by_x,
            commands,
            chosen,
            speeds,
            points,
            tracks,
            boxes,
            lanes,
            by_x.copy(),
            np.zeros((FORESIGHT, 2)),
        )
        scratch, stride = (table(Box, 1), table(Triangle, 256)), SLICE // max(len(agents), 1) + 1
        for tick in range(0, ticks, stride):
            yield Progress("Planning walks", tick / ticks)
            due = steps[: tick + stride]
            if not walk(crowd, mesh.arrays, mesh.search, ground.standing(), origin, *scratch, due, tick):
                mesh.make_room()
                break
        else:
            return steps


def _walkers(agents: Sequence[Agent], mesh: NavMesh, ground: Ground) -> Any:
    feet, walkers = np.array([agent.position for agent in agents], np.float64), table(Walker, len(agents))
    rays = np.tile((0, 0, mesh.settings.step + 0.02, 0, 0, -1, 1e4, 0), (len(agents), 1))
    rays[:, :3] += feet
    floor = np.where(np.isinf(cast_rays(ground.standing(), rays)[:, 0]), feet[:, 2], -np.inf)
    x, y, z = (feet - mesh.origin).T
    assign(walkers, x=x, y=y, z=z, level=z, floor=floor, cell=-1, command=-1)
    walkers["heading"] = [agent.heading for agent in agents]
    return walkers


def _commands(agents: Sequence[Agent], mesh: NavMesh, boxes: Any, ticks: int) -> tuple[Any, Floats, Floats]:
    orders = [(agent.name, order) for agent in agents for order in agent.orders]
    commands: Any = table(Command, len(orders))
    points, count = [np.zeros((0, 3))], 0
    tracks: dict[int, tuple[int, Any]] = {}
    for command, (name, order) in zip(commands, orders, strict=True):
        own = np.asarray(order.points, np.float64).reshape(-1, 3)
        if not np.isfinite(own).all() or (order.kind == OrderKind.PATH and not len(own)):
            raise SkidpadError(f"{name}: a path needs points, all of them finite")
        if order.leader >= len(agents) or order.body >= boxes.shape[1]:
            raise SkidpadError(f"{name}: the target of an order does not exist")
        command["settings"] = row(OrderSettings, fields.checked(order, name))
        girth = mesh.settings.radius if order.leader >= 0 else order.girth
        if order.body >= 0:
            girth = math.hypot(boxes["half_x"][0, order.body], boxes["half_y"][0, order.body])
        assign(command, leader=order.leader, body=order.body, girth=girth, loops=order.loops, track=-1)
        assign(command, first_point=count, end_point=count + len(own))
        if order.track is not None:
            if not np.isfinite(order.track).all():
                raise SkidpadError(f"{name}: its target is not at a finite position")
            command["track"] = tracks.setdefault(id(order.track), (len(tracks), order.track))[0]
        points.append(own - mesh.origin)
        count += len(own)
    commands["settings"]["point"] -= mesh.origin
    places = np.zeros((ticks, len(tracks), 3))
    for column, track in tracks.values():
        places[:, column] = track - mesh.origin
    return commands, np.concatenate(points), places
