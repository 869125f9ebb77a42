"""The agents of one bake. Their walks are planned first, and enter the simulation as held capsules.

Where vehicles and props go is known only from a simulation, so the drive is rehearsed, and the agents are
planned again around what it showed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from mathutils import Matrix

from ... import sim
from ...sim.navigation import footprints
from ...sim.navigation.crowds import Agent, ticks_of, walks_of
from ...sim.navigation.records import GLANCE, RATE
from ...sim.navigation.settings import NavigationSettings
from ...sim.records import Floats
from ...sim.work import Progress, Work
from ..ground.plain import plain_through
from ..traffic.reading import gives_way
from .meshes import mesh_of

if TYPE_CHECKING:
    from ..bake.reading import Shot
    from .striding import Strides

REHEARSALS = 4  # at most, where vehicles and agents heed each other
AGREED = 0.25  # m between two rehearsals
CAPSULE = 0.75  # of the agents' radius, so that it does not brush what they pass
HEAVY = 1e6  # kg; a held body's mass moves nothing, but an AI driver ignores what is light


@dataclass
class Plan:
    steps: Any  # (ticks, agents) of `Step`
    hits: list[tuple[int, int, float]] = field(default_factory=list)  # agent, vehicle, time
    guessed: bool = False  # made before any rehearsal, so it must leave the props as they would be
    source: Any = None  # the steps without a script's orders, and the arguments of `walks_of` that gave them


@dataclass
class Crowd:
    agents: dict[Any, Agent]  # by the empty
    settings: NavigationSettings
    seconds: float
    metres: float
    bodiless: set[Any] = field(default_factory=set)  # those for which other bodies stand in
    strides: dict[Any, "Strides"] = field(default_factory=dict)  # of those that have a walk cycle
    plan: Plan | None = None
    stops_traffic: bool = False  # some agent finds no gap, so drivers must heed them all

    glance_rate = RATE / GLANCE

    def __post_init__(self) -> None:
        self.columns = {obj: column for column, obj in enumerate(self.agents)}

    @property
    def bodies(self) -> list[Any]:
        return [obj for obj in self.agents if obj not in self.bodiless]

    def signature(self) -> list[Any]:
        return [
            list(self.agents.values()),
            self.settings,
            *(own.signature() for own in self.strides.values()),
        ]

    def steps_of(self, obj: Any) -> Any:
        return self.plan.steps[:, self.columns[obj]]

    def poses(self, obj: Any, seconds: Floats) -> tuple[Floats, Floats]:
        """Where its feet are in world metres, and how far it has turned since the start."""
        steps, ticks = self.steps_of(obj), seconds * RATE
        first = min(max(int(ticks.min()), 0), len(steps) - 1)
        steps = steps[first : max(int(ticks.max()), 0) + 2]
        columns = (*steps["position"].T, steps["heading"] - self.agents[obj].heading)
        *position, turn = (np.interp(ticks, first + np.arange(len(steps)), column) for column in columns)
        return np.column_stack(position), turn

    def rest(self, obj: Any) -> Matrix:
        """The empty's world matrix without its bake."""
        return Matrix.LocRotScale(obj.location, obj.rotation_euler, obj.scale)

    def moves(self, obj: Any, seconds: Floats) -> Floats:
        """Matrices in world metres that take what it carries from the start pose to these times."""
        (position, turn), matrices = self.poses(obj, seconds), np.tile(np.eye(4), (len(seconds), 1, 1))
        matrices[:, 0, 0] = matrices[:, 1, 1] = np.cos(turn)
        matrices[:, 1, 0], matrices[:, 0, 1] = np.sin(turn), -np.sin(turn)
        matrices[:, :3, 3] = position - matrices[:, :3, :3] @ self.agents[obj].position
        return matrices

    def stop(self, obj: Any, seconds: float) -> None:
        """Holds it from then on. The others walk as they did."""
        steps = self.steps_of(obj)
        later = steps[min(max(int(np.ceil(seconds * RATE)), 0), len(steps) - 1) :]
        later[:] = later[0]
        later["moving"] = False

    def motion_of(self, obj: Any, glances: slice = slice(None)) -> sim.Motion:
        """Of its capsule."""
        positions = self.steps_of(obj)["position"][::GLANCE][glances]
        times = GLANCE * ((glances.start or 0) + np.arange(len(positions))) / RATE
        return sim.Motion(times, positions, np.tile((1.0, 0, 0, 0), (len(times), 1)))

    def capsules(self) -> list[sim.Prop]:
        width, height = 2 * CAPSULE * self.settings.radius, self.settings.height
        return [
            sim.Prop(
                sim.PropShape.CAPSULE,
                HEAVY,
                size=(width, width, max(height, width)),
                centre=(0, 0, max(height, width) / 2),
                motion=self.motion_of(obj),
                name=obj.name,
            )
            for obj in self.bodies
        ]

    def walks(self, glances: slice = slice(None)) -> Floats:
        """Of those that traffic stops for, as an array (glances, agents, 3)."""
        heeded = [self.columns[obj] for obj in self.bodies] if self.stops_traffic else []
        return np.ascontiguousarray(self.plan.steps["position"][::GLANCE][glances, heeded])

    def apart(self, vehicles: int, first: int) -> list[tuple[int, int]]:
        """The pairs that do not collide, when the capsules are the bodies from `first` on.

        A held capsule would stop a vehicle like a bollard.
        """
        others = range(first if self.plan.guessed else vehicles)
        return [(other, first + number) for number in range(len(self.bodies)) for other in others]

    def make_plan(self, shot: "Shot", rehearse: Callable[[], Work[sim.Recording]]) -> Work[None]:
        """`rehearse` simulates the shot with the plan as it stands. Does nothing once there is one."""
        if self.plan:
            return
        times = ticks_of(self.seconds)[::GLANCE]
        things: list[Any] = [
            *(rig.vehicle for rig in shot.rigs),
            *(thing.prop for thing in shot.stage.things),
        ]
        if not things:
            yield from self._walk(shot, None)
            return
        low, high = np.array([_bounds(thing) for thing in things]).transpose(1, 0, 2)
        yields = [gives_way(rig.vehicle) for rig in shot.rigs]
        starts = np.array([(*thing.position, *thing.orientation) for thing in things])
        boxes = footprints.footprints_of(starts[None], low, high, yields).repeat(len(times), axis=0)
        yield from self._walk(shot, boxes, guessed=True)
        heeded = any(rig.vehicle.ai.avoid_obstacles for rig in shot.rigs)
        for turn in range(REHEARSALS):
            poses, before = _poses((yield from rehearse()), len(shot.stage.things), times), boxes
            boxes = footprints.footprints_of(poses, low, high, yields)
            if turn:
                self.find_hits(boxes)
                agreed = np.hypot(boxes["x"] - before["x"], boxes["y"] - before["y"]).max() < AGREED
                if agreed or turn == REHEARSALS - 1 or not (heeded or self.plan.hits):
                    break
            yield from self._walk(shot, boxes)
            self.find_hits(boxes)
            self.stops_traffic |= any(yields[vehicle] for _, vehicle, _ in self.plan.hits)
            if not (heeded or self.stops_traffic):
                break

    def hits(self) -> list[tuple[int, int, float]]:
        """On the walks as a script's orders have left them."""
        unscripted, _, (_, _, _, boxes, _) = self.plan.source
        if self.plan.steps is not unscripted and boxes is not None:
            self.find_hits(boxes)
        return self.plan.hits

    def find_hits(self, boxes: Any) -> None:
        size = self.settings.radius, self.settings.height
        hits = footprints.first_hits(self.plan.steps, boxes[:, boxes["drives"][0]], *size)
        ragdolls = {self.columns[obj] for obj in self.bodiless}
        self.plan.hits = [hit for hit in hits if hit[0] not in ragdolls]

    def _walk(self, shot: "Shot", boxes: Any, guessed: bool = False) -> Work[None]:
        agents = [_heedless(own) if obj in self.bodiless else own for obj, own in self.agents.items()]
        extra, walked = [np.zeros((0, 3, 3))], boxes
        if boxes is not None:
            walked, parked = boxes.copy(), footprints.are_parked(boxes) & (not guessed)
            extra.append(footprints.fences(boxes[-1, parked], self.settings.step))
            walked["stands"] &= ~parked
            walked["drives"] &= ~parked
        if not shot.survey.patches:
            lowest = min((agent.position for agent in agents), key=lambda place: place[2])
            extra.append(plain_through(np.array(lowest)))
        yield Progress("Building the navigation mesh")
        mesh = mesh_of(shot.survey, shot.stage.moving, self.settings, np.concatenate(extra)).mesh
        gravity = max(-shot.gravity[2], 0)
        setting = mesh, shot.ground, self.seconds, walked, gravity
        steps = yield from walks_of.steps(agents, *setting)
        self.plan = Plan(steps, guessed=guessed, source=(steps, agents, setting))


def _heedless(agent: Agent) -> Agent:
    """A ragdoll is there to be hit."""
    return replace(agent, orders=[replace(order, mind_traffic=False) for order in agent.orders])


def _bounds(thing: sim.Vehicle | sim.Prop) -> tuple[Floats, Floats]:
    if isinstance(thing, sim.Vehicle):
        boxes = [(wheel.hub, (wheel.width, 2 * wheel.radius, 2 * wheel.radius)) for wheel in thing.wheels]
        centres, sizes = np.array([(thing.body.box_centre, thing.body.box_size), *boxes]).transpose(1, 0, 2)
    elif thing.points is None:
        centres, sizes = np.array([thing.centre]), np.array([thing.size])
    else:
        centres, sizes = np.asarray(thing.points), np.zeros(3)
    return (centres - sizes / 2).min(axis=0), (centres + sizes / 2).max(axis=0)


def _poses(recording: sim.Recording, props: int, times: Floats) -> Floats:
    """Of the vehicles and then the props."""
    vehicles = np.concatenate([recording.position, recording.orientation], axis=2)
    poses = np.concatenate([vehicles, recording.props[:, :props]], axis=1)
    rows = np.interp(times, recording.times, np.arange(len(poses)))
    before, share = rows.astype(np.int64), (rows % 1)[:, None, None]
    blended = poses[before]
    blended[..., :3] += share * (poses[np.minimum(before + 1, len(poses) - 1), :, :3] - blended[..., :3])
    return np.asarray(blended)
