"""Orders that a script gives to agents while the simulation runs."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...sim import SkidpadError, fields
from ...sim.fields import Vec3
from ...sim.navigation.crowds import Agent, Order
from ...sim.navigation.records import RATE
from ...sim.navigation.settings import AgentSettings, OrderKind
from ...sim.records import Floats

if TYPE_CHECKING:
    from ..bake.scripting import SceneSimulation
    from .crowd import Crowd

SETTING_OFF = 3  # ticks that an agent can take to find its way after an order


class Given(NamedTuple):
    time: float  # s
    agent: Any
    change: Order | float  # an order, or a speed

    @property
    def tick(self) -> int:
        return _tick(self.time)

    @property
    def is_lasting(self) -> bool:
        """Whether giving it again would change nothing."""
        return not isinstance(self.change, Order) or self.change.kind in (OrderKind.STOP, OrderKind.FOLLOW)


def _tick(time: float) -> int:
    return math.ceil(time * RATE - 1e-6)


def forget_orders(crowd: "Crowd") -> None:
    """Those that a script gave in a rehearsal."""
    crowd.plan.steps = crowd.plan.source[0]


class AgentHandle:
    """Points are in world metres. Each order replaces the one before, and the agent's keyed orders."""

    def __init__(self, simulation: "SceneSimulation", obj: Any) -> None:
        self._simulation, self._obj, self._crowd = simulation, obj, simulation.shot.stage.crowd
        self.description: Agent = self._crowd.agents[obj]

    @property
    def position(self) -> Floats:
        """Of its feet."""
        self._simulation.plan_walks(_tick(self._simulation.time) + 1)
        return np.asarray(self._crowd.poses(self._obj, np.array([self._simulation.time]))[0][0])

    def is_moving(self) -> bool:
        """False on arrival, after a stop, and if there is no way."""
        moving, walks = self._crowd.steps_of(self._obj)["moving"], self._simulation.walks
        now = min(_tick(self._simulation.time), len(moving) - 1)
        end = max(now + 1, (walks.last_ordered(self._obj) if walks else 0) + SETTING_OFF)
        self._simulation.plan_walks(end)
        return bool(moving[now:end].any())

    def set_speed(self, speed: float) -> None:
        self._give(fields.checked(AgentSettings(speed), self._obj.name).speed)

    def move_to(self, point: Vec3) -> None:
        self._order(OrderKind.MOVE_TO, point=point)

    def follow_path(self, points: Sequence[Vec3]) -> None:
        if not (isinstance(points, Sequence | np.ndarray) and len(points)):
            raise SkidpadError(f"{self._obj.name}: a path is a list of points, not {points!r}")
        checked = [fields.checked(Order(point=point), self._obj.name).point for point in points]
        self._order(OrderKind.PATH, points=checked)

    def chase(self, target: str, *, distance: float = 1.0) -> None:
        """Keeps going after the vehicle, prop or other agent of this name."""
        shot = self._simulation.shot
        bodies = [*(rig.root.name for rig in shot.rigs), *(thing.obj.name for thing in shot.stage.things)]
        agents = [obj.name for obj in self._crowd.agents]
        if target in bodies:
            self._order(OrderKind.FOLLOW, distance=distance, body=bodies.index(target))
        elif target in agents and target != self._obj.name:
            self._order(OrderKind.FOLLOW, distance=distance, leader=agents.index(target))
        else:
            raise SkidpadError(
                f"{self._obj.name} can chase a vehicle, a prop or another agent, not {target!r}"
            )

    def wander(self, radius: float = 8.0, *, seed: int = 0) -> None:
        self._order(OrderKind.WANDER, radius=radius, seed=seed)

    def stop(self) -> None:
        self._order(OrderKind.STOP)

    def _order(self, kind: OrderKind, **values: Any) -> None:
        minds = self._obj not in self._crowd.bodiless  # a ragdoll is there to be hit
        self._give(fields.checked(Order(kind, mind_traffic=minds, **values), self._obj.name))

    def _give(self, change: Order | float) -> None:
        self._simulation.give(Given(self._simulation.time, self._obj, change))
