"""Lets a ragdoll go limp as a vehicle reaches it in a live drive, where no rehearsal can know of the hit."""

import numpy as np

from ..bake.scripting import SceneSimulation
from ..ragdolls import hits

FASTEST = 150.0  # m/s at which a vehicle is taken to close in, to know when to look again


class Knocks:
    def __init__(self, simulation: SceneSimulation) -> None:
        self._simulation, shot = simulation, simulation.shot
        first, self._vehicles = len(shot.rigs), slice(len(shot.rigs))
        self._waiting = {
            first + limbs.start: doll
            for doll, limbs in zip(shot.stage.dolls, shot.stage.limb_columns(), strict=True)
            if doll.passable
        }
        self.due = 0.0 if self._waiting else np.inf  # s, when it has to look next

    def look(self, ahead: float) -> None:
        """For hits within so many seconds."""
        simulation, nearest = self._simulation, np.inf
        bodies, shapes = simulation.state.bodies, simulation.model.bodies[self._vehicles]
        own = bodies[self._vehicles]
        travel = ahead * np.einsum("vij,vj->vi", own["axes"], own["velocity"])[:, None]
        moves = np.linalg.norm(own["velocity"], axis=1) > hits.GENTLE
        for first, doll in list(self._waiting.items()):
            apart = bodies["position"][first : first + len(doll.limbs)] - own["position"][:, None]
            points = np.einsum("vij,vlj->vli", own["axes"], apart) - shapes["box_centre"][:, None]
            gaps = hits.gaps(doll, points, shapes["half_size"][:, None], travel)
            nearest = min(nearest, gaps.min())
            if ((gaps < 0) & moves & hits.can_hit(doll, shapes)).any():
                del self._waiting[first]
                simulation.let_go(range(first, first + len(doll.limbs) + doll.gear_count))
        self.due = simulation.time + max(nearest, 0) / FASTEST if self._waiting else np.inf
