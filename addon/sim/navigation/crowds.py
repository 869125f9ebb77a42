"""Agents and their orders as Python gives them, and the walks that come of them."""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from .. import fields
from ..errors import SkidpadError
from ..fields import Vec3
from ..ground.query import Box, Triangle
from ..ground.rays import cast_rays
from ..ground.world import Ground
from ..records import Floats, assign, concatenated, dtype_of, row, table
from ..work import Progress, Work, stepwise
from .lanes import lanes_of
from .mesh import NavMesh
from .records import FORESIGHT, GLANCE, RATE, Command, Crowd, Footprint, Step, Walker
from .settings import NavigationSettings, OrderKind, OrderSettings
from .walking import walk

MAX_STEPS = 20_000_000  # agents times ticks
SLICE = 10_000  # likewise, between two pauses
FASTEST = 30.0  # m/s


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


class Walking:
    """A crowd on its way. `steps` is an array (ticks, agents) of `Step`, which is filled up to `tick`."""

    def __init__(
        self,
        agents: Sequence[Agent],
        mesh: NavMesh,
        ground: Ground,
        seconds: float,
        footprints: Any = None,
        gravity: float = 9.81,
    ) -> None:
        """`footprints` has a row for every `GLANCE` ticks."""
        ticks, count = len(ticks_of(seconds, len(agents))), len(agents)
        boxes: Any = table(Footprint, (ticks // GLANCE + 1, 0)) if footprints is None else footprints.copy()
        boxes["x"] -= mesh.origin[0]
        boxes["y"] -= mesh.origin[1]
        orders = [(agent.name, order) for agent in agents for order in agent.orders]
        commands, points, tracks = _commands(orders, count, mesh, boxes, ticks)
        chosen, speeds = _schedules(agents, ticks)
        self._crowd = Crowd(
            cast(Any, np.array([row(NavigationSettings, mesh.settings)], dtype_of(NavigationSettings))),
            float(gravity),
            _walkers(agents, mesh, ground),
            np.argsort([agent.position[0] for agent in agents]),
            concatenated([commands, table(Command, 2 * count)]),  # two each for what `give` adds
            chosen,
            speeds,
            points,
            tracks,
            boxes,
            lanes_of(boxes),
            np.zeros(count, np.int64),
            np.zeros((FORESIGHT, 2)),
        )
        self._agents, self._mesh, self._ground, self._point_count = agents, mesh, ground, len(points)
        self._given_commands, self._given_speeds = np.full(count, -1), np.full(count, -1.0)
        self._scratch = table(Box, 1), table(Triangle, 256)
        self.steps: Any = table(Step, (ticks, count))
        self.tick = 0

    def fork(self) -> Self:
        """One that goes on from here, into the same `steps`. It is spent once this one is given anything."""
        other, crowd = copy.copy(self), self._crowd
        other._crowd = crowd._replace(walkers=concatenated([crowd.walkers]), by_x=crowd.by_x.copy())
        return other

    def give(self, agent: int, change: Order | float) -> None:
        """An order with no track, or a speed. It holds from `tick` on, in place of the agent's own."""
        if not isinstance(change, Order):
            self._given_speeds[agent] = min(change, FASTEST)
            return
        crowd: Any = self._crowd
        named, count, first = [(self._agents[agent].name, change)], len(self._agents), self._point_count
        (command,), points, _ = _commands(named, count, self._mesh, crowd.footprints, 0, first)
        # A walker knows a new order by its number, so it gets the one that it is not following.
        number = len(crowd.commands) - 2 * (agent + 1)
        number += crowd.walkers["command"][agent] == number
        crowd.commands[number], self._given_commands[agent] = command, number
        self._point_count += len(points)
        if self._point_count > len(crowd.points):
            self._crowd = crowd._replace(points=np.resize(crowd.points, (2 * self._point_count, 3)))
        self._crowd.points[first : self._point_count] = points

    def walk_to(self, end: int) -> None:
        due, mesh = self.steps[:end], self._mesh
        if len(due) <= self.tick:
            return
        commands, speeds, ticks = self._given_commands, self._given_speeds, slice(self.tick, end)
        np.copyto(self._crowd.chosen[ticks], commands, where=commands >= 0)
        np.copyto(self._crowd.speeds[ticks], speeds, where=speeds >= 0)
        ground, origin = self._ground.standing(), (float(mesh.origin[0]), float(mesh.origin[1]))
        while True:
            crowd = self.fork()._crowd
            if walk(crowd, mesh.arrays, mesh.search, ground, origin, *self._scratch, due, self.tick):
                self._crowd, self.tick = crowd, len(due)
                return
            mesh.make_room()


@stepwise
def walks_of(agents: Sequence[Agent], *setting: Any) -> Work[Any]:
    """All the steps of a `Walking`."""
    walking = Walking(agents, *setting)
    while walking.tick < len(walking.steps):
        yield Progress("Planning walks", walking.tick / len(walking.steps))
        walking.walk_to(walking.tick + SLICE // max(len(agents), 1) + 1)
    return walking.steps


def _schedules(agents: Sequence[Agent], ticks: int) -> tuple[Any, Floats]:
    """`Crowd.chosen` and `Crowd.speeds`."""
    chosen, speeds, first = np.zeros((ticks, len(agents)), np.int64), np.zeros((ticks, len(agents))), 0
    for index, agent in enumerate(agents):
        numbers, speeds[:, index] = np.asarray(agent.order), np.clip(agent.speed, 0, FASTEST)
        if not np.isfinite([*agent.position, agent.heading, speeds[:, index].sum()]).all():
            raise SkidpadError(f"{agent.name}: its place or its speed is not a finite number")
        chosen[:, index] = np.where((numbers >= 1) & (numbers <= len(agent.orders)), first + numbers - 1, -1)
        first += len(agent.orders)
    return chosen, speeds


def _walkers(agents: Sequence[Agent], mesh: NavMesh, ground: Ground) -> Any:
    feet, walkers = np.array([agent.position for agent in agents], np.float64), table(Walker, len(agents))
    rays = np.tile((0, 0, mesh.settings.step + 0.02, 0, 0, -1, 1e4, 0), (len(agents), 1))
    rays[:, :3] += feet
    floor = np.where(np.isinf(cast_rays(ground.standing(), rays)[:, 0]), feet[:, 2], -np.inf)
    x, y, z = (feet - mesh.origin).T
    assign(walkers, x=x, y=y, z=z, level=z, floor=floor, cell=-1, command=-1)
    walkers["heading"] = [agent.heading for agent in agents]
    return walkers


def _commands(
    orders: list[tuple[str, Order]], agents: int, mesh: NavMesh, boxes: Any, ticks: int, first_point: int = 0
) -> tuple[Any, Floats, Floats]:
    """`orders` has each with its agent's name."""
    commands: Any = table(Command, len(orders))
    points, count = [np.zeros((0, 3))], first_point
    tracks: dict[int, tuple[int, Any]] = {}
    for command, (name, order) in zip(commands, orders, strict=True):
        own = np.asarray(order.points, np.float64).reshape(-1, 3)
        if not np.isfinite(own).all() or (order.kind == OrderKind.PATH and not len(own)):
            raise SkidpadError(f"{name}: a path needs points, all of them finite")
        if order.leader >= agents or order.body >= boxes.shape[1]:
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
