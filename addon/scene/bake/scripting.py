"""A scene's simulation as a script sees it, with its agents, lights and cameras.

What a script did to lights and cameras is keyed with the bake, and goes with it.
"""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

import bpy
import numpy as np

from ... import sim
from ...sim import SkidpadError
from ...sim.model import State
from ..agents import agent_of
from ..cameras import switching
from ..effects import light_state

if TYPE_CHECKING:
    from ..agents.replanning import ScriptedWalks
    from ..agents.scripting import AgentHandle, Given
    from .reading import Shot

Cues = dict[int, list[tuple[float, Any]]]  # for each vehicle's number, seconds and what was set then


class SceneSimulation(sim.Simulation):
    shot: "Shot"
    walks: "ScriptedWalks | None" = None  # from the first order on

    def attach(self, shot: "Shot") -> None:
        self.shot = shot
        self.lights: Cues = defaultdict(list)
        self.cuts: Cues = defaultdict(list)
        if shot.stage.crowd:
            self.give_way_to(shot.stage.crowd.walks(), shot.stage.crowd.glance_rate)

    @property
    def frame(self) -> float:
        """The scene's frame that shows this moment."""
        return float(self.shot.timing.frames_at(np.array(self.time)))

    def vehicle(self, which: Any = 0) -> "SceneVehicle":
        """By its index, its name or its root."""
        return SceneVehicle(self, super().vehicle(_name_of(which)).index)

    def joint(self, which: Any) -> sim.JointHandle:
        """By its index, its name or its empty."""
        return super().joint(_name_of(which))

    def agent(self, which: Any) -> "AgentHandle":
        """By its name, its empty or its character."""
        from ..agents.scripting import AgentHandle

        obj = self.shot.scene.objects.get(which) if isinstance(which, str) else which
        crowd = self.shot.stage.crowd
        if not (crowd and isinstance(obj, bpy.types.Object) and agent_of(obj) in crowd.agents):
            raise SkidpadError(f"The simulation has no agent {_name_of(which)!r}")
        return AgentHandle(self, agent_of(obj))

    def give(self, order: "Given") -> None:
        if self.walks is None:
            from ..agents.replanning import ScriptedWalks

            self.walks = ScriptedWalks(self)
        self.walks.give(order)

    def plan_walks(self, end: int) -> None:
        """Brings the agents' steps up to date, as far as this tick."""
        if self.walks:
            self.walks.plan_to(end)

    def restore(self, snapshot: State) -> None:
        """What the script did from that moment on is forgotten."""
        super().restore(snapshot)
        if hasattr(self, "shot"):  # settling restores one before there is any
            for cues in (*self.lights.values(), *self.cuts.values()):
                cues[:] = [cue for cue in cues if cue[0] < self.time]
        if self.walks:
            self.walks.forget_from(self.time)

    def _advance(self, samples: Any, *arguments: Any) -> None:
        if self.walks:
            self.walks.move_bodies(samples.steps[-1] / self.solver.step_rate)
        super()._advance(samples, *arguments)

    def write_cues(self) -> None:
        """In place of an earlier script's, but for the frames that the bake keeps."""
        for index, rig in enumerate(self.shot.rigs):
            if not rig.locked:
                since = -np.inf if rig.kept_until is None else rig.kept_until
                lights, cuts = (self._by_frame(cues[index], since) for cues in (self.lights, self.cuts))
                light_state.replace_scripted(rig.root, lights, since)
                switching.replace_scripted(rig.root, self.shot.timing, cuts, since)

    def _by_frame(self, cues: list[tuple[float, Any]], since: float) -> dict[int, Any]:
        """Each at the first frame that shows it."""
        frames = np.ceil(self.shot.timing.frames_at(np.array([at for at, _ in cues])) - 1e-3)
        return {int(frame): value for frame, (_, value) in zip(frames, cues, strict=True) if frame > since}


class SceneVehicle(sim.VehicleHandle):
    _simulation: SceneSimulation

    @property
    def root(self) -> bpy.types.Object:
        return self._simulation.shot.rigs[self.index].root

    def light_state(self) -> str:
        cues = self._light_cues()
        return cues[-1][1] if cues else light_state.unscripted(self.root, self._simulation.frame)

    def set_lights(self, state: str) -> None:
        if light_state.checked(self.root, state) != self.light_state():
            self._light_cues().append((self._simulation.time, state))

    def cycle_lights(self) -> str:
        self.set_lights(light_state.after(self.light_state()))
        return self.light_state()

    def cut_to_camera(self, camera: bpy.types.Object) -> None:
        cuts = self._simulation.cuts[self.index]
        if switching.checked_camera(camera) != (cuts[-1][1] if cuts else None):
            cuts.append((self._simulation.time, camera))

    def switch_camera(self) -> bpy.types.Object:
        cuts, scene = self._simulation.cuts[self.index], self._simulation.shot.scene
        shown = cuts[-1][1] if cuts else switching.unscripted_camera(scene, self.root, self._simulation.frame)
        self.cut_to_camera(switching.camera_after(self.root, shown))
        return cuts[-1][1]

    def _light_cues(self) -> list[tuple[float, Any]]:
        return self._simulation.lights[self._simulation.vehicle(light_state.holder(self.root)).index]


def _name_of(which: Any) -> Any:
    return which.name if isinstance(which, bpy.types.Object) else which
