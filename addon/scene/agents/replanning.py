"""Plans the walks that a script orders, only a little ahead of the simulation.

So an order costs the same early or late, in a bake of any length. What has been walked stays the same.
"""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...sim.navigation.crowds import Walking, ticks_of
from ...sim.navigation.records import GLANCE, RATE
from ..ragdolls.bodies import DollBodies
from . import agent_of

if TYPE_CHECKING:
    from ..bake.scripting import SceneSimulation
    from .scripting import Given


class ScriptedWalks:
    def __init__(self, simulation: "SceneSimulation") -> None:
        stage = simulation.shot.stage
        self._simulation, self._crowd = simulation, stage.crowd
        self._unscripted, self._agents, self._setting = stage.crowd.plan.source
        self._glances = ticks_of(stage.crowd.seconds)[::GLANCE]
        first = len(stage.things) + sum(doll.body_count for doll in stage.dolls)
        self._capsules = {obj: number for number, obj in enumerate(stage.crowd.bodies, first)}
        self._dolls = [
            (doll, DollBodies(doll, 0, stage.crowd), limbs.start)
            for doll, limbs in zip(stage.dolls, stage.limb_columns(), strict=True)
            if agent_of(doll.obj) in stage.crowd.agents
        ]
        self._strayed = np.zeros(len(self._agents), bool)  # from their unscripted walks, ever
        self._heeded, self._foresight = stage.crowd.walks(), 0.0
        if stage.crowd.stops_traffic:
            from ...sim.traffic.giving_way import FORESIGHT

            self._foresight = FORESIGHT
        self._orders: list[Given] = []
        self.forget_from(0.0)

    def forget_from(self, time: float) -> None:
        """Starts over, with only the orders that were given before this time."""
        kept, self._orders = [given for given in self._orders if given.time < time], []
        self._latest: dict[tuple[Any, type], Given] = {}
        self._ticks: dict[Any, int] = {}
        self._settled = Walking(self._agents, *self._setting)  # at the last order
        self._ahead: Walking | None = None
        self._settled.steps[:] = self._unscripted
        self._crowd.plan.steps = self._settled.steps
        self._moved_until = self._ordered_at = 0.0  # s; the bodies' motions are right before the first
        for given in kept:
            self.give(given)

    def give(self, given: "Given") -> None:
        """A script that repeats itself at every call costs no new plan."""
        kind = given.agent, type(given.change)
        if given.is_lasting and kind in self._latest and self._latest[kind].change == given.change:
            return
        self._settled.walk_to(given.tick)
        self._settled.give(self._crowd.columns[given.agent], given.change)
        self._orders.append(given)
        self._latest[kind], self._ticks[given.agent], self._ahead = given, given.tick, None
        self._moved_until, self._ordered_at = min(self._moved_until, given.time), given.time

    def last_ordered(self, agent: Any) -> int:
        """The tick, or 0."""
        return self._ticks.get(agent, 0)

    def plan_to(self, end: int) -> None:
        self._ahead = self._ahead or self._settled.fork()
        self._ahead.walk_to(end)

    def move_bodies(self, time: float) -> None:
        """Gives capsules, ragdolls and the traffic all that they need to be simulated up to this time."""
        if time + self._foresight < self._moved_until:
            return
        # The longer an order has stood, the farther ahead it is worth planning.
        since, until = self._moved_until, 2 * time - self._ordered_at + self._foresight
        glances = self._planned(self._glances, since, until)
        dolls = [self._planned(doll.times, since, until) for doll, _, _ in self._dolls]
        self._heeded[glances] = self._crowd.walks(glances)
        self._simulation.give_way_to(self._heeded, self._crowd.glance_rate)
        own, unscripted = (steps[::GLANCE][glances] for steps in (self._settled.steps, self._unscripted))
        self._strayed |= (own["position"] != unscripted["position"]).any(axis=(0, 2))
        for obj, prop in self._capsules.items():
            if self._strayed[self._crowd.columns[obj]]:
                self._simulation.set_motion(prop, self._crowd.motion_of(obj, glances), glances.start)
        for (_, bodies, first), rows in zip(self._dolls, dolls, strict=True):
            for number, motion in bodies.motions(self._crowd, np.arange(rows.start, rows.stop)).items():
                self._simulation.set_motion(first + number, motion, rows.start)
        self._moved_until = until

    def _planned(self, times: Any, since: float, until: float) -> slice:
        """Plans a motion's samples between two times, with those that shape its curve, and returns them."""
        first, last = np.searchsorted(times, (since, until)).tolist()
        rows = slice(max(first - 2, 0), min(last + 3, len(times)))
        self.plan_to(
            len(self._unscripted) if rows.stop == len(times) else math.ceil(times[rows.stop] * RATE) + 1
        )
        return rows
