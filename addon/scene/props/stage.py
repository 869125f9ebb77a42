"""All that a bake simulates besides vehicles and standing ground, read from the scene and checked."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any

import numpy as np
from mathutils import Matrix

from ... import sim
from ...sim.bodies.frames import Frame, placed
from ...sim.bodies.props import form_of
from .. import keyframes
from ..bake.room import require_room
from ..bake.timing import Timing
from ..ground.plain import plain_through
from ..ground.result import Survey
from ..vehicles import root_of, settings_of
from . import bodies, cargo, joints, movers, prop_of

if TYPE_CHECKING:
    from ..agents.crowd import Crowd
    from ..bake.reading import Rig
    from ..ragdolls.dolls import Doll


@dataclass
class Stage:
    survey: Survey
    movers: dict[str, movers.Mover]  # by the object's full name
    moving: set[str]  # the names of those that are no still anchors
    things: list[bodies.Thing] = field(default_factory=list)
    joints: dict[Any, sim.Joint] = field(default_factory=dict)  # by the joint's empty
    groups_apart: list[tuple[int, int]] = field(default_factory=list)
    vehicle_groups: dict[int, int] = field(default_factory=dict)
    shells: dict[int, tuple[np.ndarray, np.ndarray]] = field(default_factory=dict)
    crowd: "Crowd | None" = None  # the agents, whose capsules are the last of the props
    dolls: list["Doll"] = field(default_factory=list)  # whose bodies follow the things
    rehearsing: bool = False  # vehicles pass through ragdolls, to find when they hit them
    planning: bool = False  # the agents are rehearsing
    rehearsed: bool = False
    needs_plain: bool = False  # its ragdolls have no ground, and no vehicle's floor to share

    @cached_property
    def ground(self) -> sim.Ground:
        if self.needs_plain:
            lowest = min((doll.lowest_point() for doll in self.dolls), key=lambda place: place[2])
            plain = sim.TriangleMesh(plain_through(lowest), np.arange(6))
            return sim.Ground([sim.Placement(plain, name="the floor")])
        return movers.moving_ground(self.survey, self.movers) if self.movers else self.survey.ground

    @property
    def keyed(self) -> list[Any]:
        return [
            *(thing.obj for thing in self.things),
            *self.joints,
            *(doll.obj for doll in self.dolls),
            *(self.crowd.agents if self.crowd else ()),
        ]

    def limb_columns(self) -> list[slice]:
        """Where each ragdoll's limbs are among the props."""
        starts = accumulate((doll.body_count for doll in self.dolls), initial=len(self.things))
        return [
            slice(first, first + len(doll.limbs)) for doll, first in zip(self.dolls, starts, strict=False)
        ]

    def arguments(self, vehicles: int) -> dict[str, Any]:
        """The keywords of `sim.Simulation`."""
        shells = {index: sim.TriangleMesh(*shell) for index, shell in self.shells.items()}
        props, capsules = [thing.prop for thing in self.things], self.crowd.capsules() if self.crowd else []
        links, apart = list(self.joints.values()), []
        for doll in self.dolls:
            from ..ragdolls.bodies import DollBodies  # late, since few scenes need it

            first = vehicles + len(props)
            built = DollBodies(doll, first, self.crowd)
            props, links = props + built.props, links + built.joints
            apart += built.apart
            if self.rehearsing or not self.rehearsed or doll.passable:
                apart += [
                    (vehicle, first + n) for vehicle in range(vehicles) for n in range(len(built.props))
                ]
        apart += self.crowd.apart(vehicles, vehicles + len(props)) if self.crowd else []
        return {
            "props": props + capsules,
            "joints": links,
            "collisions": sim.Collisions(self.groups_apart, apart, self.vehicle_groups, shells),
        }

    def signature(self) -> list[Any]:
        """Plain values that change with anything that it adds to a bake. Empty for a scene without these."""
        parts: list[Any] = [
            list(self.movers.values()),
            _signatures(self.things),
        ]
        parts += [list(self.joints.values()), self.groups_apart, self.vehicle_groups, self.shells]
        parts += self.crowd.signature() if self.crowd else []
        parts += [doll.signature() for doll in self.dolls]
        return parts if any(parts) else []


def _signatures(things: list[bodies.Thing]) -> list[Any]:
    """Numbers as one text for each prop, and each shape once, which a digest walks many times faster."""
    numbers: dict[int, int] = {}
    plain: list[str] = []
    arrays: list[Any] = []
    for thing in things:
        values = vars(thing.prop) | {"name": thing.obj.rotation_mode}
        for name in ("points", "triangles", "motion"):
            if values[name] is not None:
                if id(values[name]) not in numbers:
                    numbers[id(values[name])] = len(arrays)
                    arrays.append(values[name])
                values[name] = numbers[id(values[name])]
        plain.append(repr((*values.values(), thing.placed.location[:], thing.placed.rotation[:])))
    return [*plain, *arrays]


def read_stage(context: Any, rigs: list["Rig"], survey: Survey, timing: Timing, present: set[Any]) -> Stage:
    """The scene is at the start frame."""
    scene = context.scene
    require_room(rigs, survey, timing)
    moving = movers.read_movers(scene, survey, present, timing)
    held = movers.still_anchors(scene, survey, present) | moving
    by_name = {obj.name_full: held[obj] for obj in sorted(held, key=lambda obj: obj.name_full)}
    stage = Stage(survey, by_name, {obj.name_full for obj in moving})
    stage.groups_apart = [(pair.first, pair.second) for pair in scene.skidpad.collisions.apart]
    if stage.groups_apart:
        stage.vehicle_groups = {index: settings_of(rig.root).prop.group for index, rig in enumerate(rigs)}
    if not (survey.props or survey.joints or survey.agents or survey.ragdolls):
        return stage
    named = {obj.name_full: obj for obj in context.view_layer.objects}
    props, empties = (
        [named[name] for name in sorted(names) if name in named] for names in (survey.props, survey.joints)
    )
    for obj in (*props, *empties):
        keyframes.require_writable(obj)
    metres = scene.unit_settings.scale_length
    stage.things = [bodies.read_thing(obj, survey.props[obj.name_full], timing, metres) for obj in props]
    if survey.agents:
        from ..agents.reading import read_crowd

        stage.crowd = read_crowd(context, rigs, stage, timing)
    if survey.ragdolls:
        from ..ragdolls.dolls import read_doll

        armatures = [named[name] for name in sorted(survey.ragdolls) if name in named]
        stage.dolls = [read_doll(context, obj, timing, stage.crowd) for obj in armatures]
        stage.needs_plain = bool(stage.dolls) and not (rigs or survey.patches or stage.movers)
    ends = _Ends(stage, rigs, present, metres)
    stage.joints = {obj: joints.read_joint(obj, scene, timing, ends.of) for obj in empties}
    _load_cargo(context, stage, rigs)
    return stage


class _Ends:
    """Finds the body that an object is a part of."""

    def __init__(self, stage: Stage, rigs: list["Rig"], present: set[Any], metres: float) -> None:
        self._stage, self._rigs, self._present, self._metres = stage, rigs, present, metres
        self._props = {thing.obj: number for number, thing in enumerate(stage.things)}
        self._roots = {rig.root: number for number, rig in enumerate(rigs)}

    def of(self, obj: Any) -> joints.End | None:
        if obj not in self._present:
            return None
        if prop := prop_of(obj):
            return self._prop(self._props[prop]) if prop in self._props else None
        if root := root_of(obj):
            return self._vehicle(self._roots[root], obj) if root in self._roots else None
        stage = self._stage
        if mover := stage.movers.get(obj.name_full):
            number = movers.body_number(stage.survey, stage.movers, obj.name_full)
            number += sum(doll.body_count for doll in stage.dolls)
            number += len(stage.crowd.bodies) if stage.crowd else 0
            return joints.End(len(self._rigs) + len(stage.things) + number, mover.start)
        return joints.End(sim.WORLD, Frame())

    def _prop(self, number: int) -> joints.End:
        thing = self._stage.things[number]
        own, start = thing.placed, thing.placed.start
        matrix = Matrix.LocRotScale(start.position, own.turn @ own.rotation, own.scale)
        return joints.End(len(self._rigs) + number, start, thing.obj, matrix)

    def _vehicle(self, number: int, part: Any) -> joints.End:
        rig = self._rigs[number]
        chassis, start = settings_of(rig.root).chassis, Frame(rig.vehicle.position, rig.vehicle.orientation)
        while part not in (chassis, rig.root):
            part = part.parent
        matrix = Matrix(rig.chassis_space().tolist()) if part == chassis else part.matrix_world
        return joints.End(number, start, part, Matrix.Scale(self._metres, 4) @ matrix)


def _load_cargo(context: Any, stage: Stage, rigs: list["Rig"]) -> None:
    joined = {end - len(rigs) for joint in stage.joints.values() for end in (joint.first, joint.second)}
    loose = [thing.prop for number, thing in enumerate(stage.things) if number not in joined]
    if not (loose and rigs):
        return
    poses = Frame(np.array([prop.position for prop in loose]), np.array([prop.orientation for prop in loose]))
    centres = placed(poses, Frame([form_of(prop).frame.position for prop in loose])).position
    carriers = cargo.carriers_of(rigs, np.asarray(centres))
    for number in np.flatnonzero(carriers >= 0):
        loose[number].carrier = int(carriers[number])
    for index in np.unique(carriers[carriers >= 0]).tolist():
        if shell := cargo.shell_of(context, rigs[index]):
            stage.shells[index] = shell
