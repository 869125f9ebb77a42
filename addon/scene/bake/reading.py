"""The first stage of a bake: everything that the simulator needs, read from the scene and checked."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import SkidpadError, fields
from ...sim.simulation import Driver
from ...sim.vehicle.settings import ControlSource
from ...sim.work import Progress, Work, stepwise
from .. import keyframes
from ..agents import is_agent
from ..ai.routes import RouteReader, has_route
from ..directing.reading import with_driver
from ..ground.result import Survey
from ..ground.survey import survey
from ..properties import declared
from ..props import has_props
from ..props.stage import Stage, read_stage
from ..takes import stored as takes
from ..takes.take import Take
from ..traffic import minds_others
from ..traffic.reading import with_manners
from ..vehicles import Present, is_linked, read_vehicle, root_of, roots_in, settings_of, tower_of
from . import evaluation, parts
from .intent import KeyedIntent
from .timing import Timing, read_timing


@dataclass(frozen=True)
class Rig:
    root: bpy.types.Object
    vehicle: sim.Vehicle
    parent_matrix: NDArray[np.float64]  # the world matrix of the chassis' parent at the start frame
    locked: bool  # the other vehicles meet it, and its keys stay
    kept_until: int | None  # its keys up to this frame stay
    take: Take | None = None
    holds_take: bool = True  # to the take's motion, where its input no longer gives that

    def chassis_space(self) -> NDArray[np.float64]:
        """From the space of the chassis' location and rotation to the world."""
        inverse = settings_of(self.root).chassis.matrix_parent_inverse
        return self.parent_matrix @ np.array(inverse, dtype=np.float64)


@dataclass(frozen=True)
class Shot:
    scene: bpy.types.Scene
    timing: Timing
    rigs: list[Rig]
    survey: Survey
    solver: sim.SolverSettings
    gravity: fields.Vec3
    metres: float  # in a unit of the scene
    intent: KeyedIntent
    stage: Stage  # props, joints and moving ground
    from_frame: int | None = None  # all that is baked stays up to here
    driver: Driver | None = None  # called before each step of each run, rehearsals too,
    every: float | None = None  # or every so many seconds

    @property
    def ground(self) -> sim.Ground:
        """Indexed on first use, which telling whether a bake is stale does without."""
        return self.stage.ground


def roots_to_bake(context: Any) -> list[bpy.types.Object]:
    """The scene's vehicles in order of name, but for those in excluded collections and those only linked."""
    in_layer = set(context.view_layer.objects)
    roots = [root for root in roots_in(context.scene) if root in in_layer and not root.library]
    return sorted(roots, key=lambda root: root.name)


def why_nothing_to_bake(scene: bpy.types.Scene) -> str:
    roots = roots_in(scene)
    if not roots:
        return "The scene has no vehicle; rig a model or add one"
    if roots[0].library:
        return f"{roots[0].name} is linked from another file; make a library override of it"
    return f"{roots[0].name} is in a collection that this view layer excludes"


def start_compiler(scene: bpy.types.Scene) -> None:
    """Of all that a bake of the scene needs. Returns at once."""
    if any(map(is_agent, scene.objects)):
        sim.compiler.include_navigation()
    if any(map(minds_others, roots_in(scene))):
        sim.compiler.include("traffic")
    sim.compiler.start()


def index_in(shot: Shot, root: bpy.types.Object) -> int:
    roots = [rig.root for rig in shot.rigs]
    if root not in roots:
        raise SkidpadError(f"{root.name} is not among the vehicles that {shot.scene.name} bakes")
    return roots.index(root)


def keyed_parts(root: bpy.types.Object) -> list[bpy.types.Object]:
    stored = settings_of(root)
    keyed = [stored.chassis, *(part for wheel in stored.wheels for part in (wheel.hub, wheel.spin))]
    # A deleted steering wheel or beam is no loss to the drive. A pointer keeps it, but in no collection.
    extras = stored.steering_wheel, *(axle.carrier for axle in stored.axles)
    return keyed + [part for part in extras if part and is_linked(part)]


def require_own_parts(root: bpy.types.Object) -> None:
    if (carrier := root_of(root.parent)) and not tower_of(root):
        raise SkidpadError(f"{root.name} is parented to the vehicle {carrier.name}; clear its parent")
    for part in keyed_parts(root):
        if root_of(part.parent) != root:
            raise SkidpadError(
                f"{root.name} drives {part.name}, which is not below it; "
                "to copy a vehicle, duplicate its root together with all of its parts"
            )
        if not parts.is_locked(root):
            keyframes.require_writable(part)


def _require_tyres(rigs: list[Rig], present: set[bpy.types.Object]) -> None:
    """A wheel whose mesh is gone would hold the vehicle up unseen."""
    carriers = {obj.parent for obj in present if any(obj.scale[:]) or obj.animation_data}
    for rig in rigs:
        for wheel in () if rig.locked else settings_of(rig.root).wheels:
            if wheel.spin not in carriers:
                raise SkidpadError(
                    f"{rig.root.name}, wheel {wheel.name}: its mesh was deleted, unparented or scaled to 0; "
                    f"undo that, parent an object to {wheel.spin.name}, or use Remove Wheel"
                )


def _plan(context: Any) -> tuple[list[bpy.types.Object], Timing]:
    """The vehicles and frames to bake."""
    context.view_layer.update()  # objects that a script has just moved or linked
    roots = roots_to_bake(context)
    if not (roots or has_props(context.scene)):
        raise SkidpadError(why_nothing_to_bake(context.scene))
    return roots, read_timing(context.scene)


def _go_to_start(scene: bpy.types.Scene, timing: Timing, stack: ExitStack) -> None:
    if scene.frame_current_final != timing.start and evaluation.stage_may_move(scene):
        stack.enter_context(evaluation.frame_restored(scene))
        evaluation.go_to_frame(scene, timing.start)


@stepwise
def read_shot(
    context: bpy.types.Context,
    from_frame: int | None = None,
    replay: bool = False,
    driven: bpy.types.Object | None = None,
) -> Work[Shot]:
    """Without `from_frame`, the scene's own Re-Bake From counts. `replay` locks all that is baked.

    `driven` is about to be driven afresh, so its take is not read.
    """
    scene: Any = context.scene
    roots, timing = _plan(context)
    if from_frame is None and scene.skidpad.bake.use_from_frame and not replay:
        from_frame = scene.skidpad.bake.from_frame
    with ExitStack() as stack:
        depsgraph = context.evaluated_depsgraph_get()
        if skipped := [root for root in roots if not root.evaluated_get(depsgraph).is_evaluated]:
            stack.enter_context(evaluation.kept_evaluated(scene, skipped))
            context.view_layer.update()
        # As late as it can be, since the stale check does not pause while the scene is at another frame.
        if starts_move := any(map(evaluation.start_may_move, roots)):
            _go_to_start(scene, timing, stack)
        present, rigs = set(scene.objects), list[Rig]()
        for root in roots:
            yield Progress("Reading vehicles", len(rigs) / len(roots))
            rigs.append(_read_rig(root, scene, _kept_until(root, timing, from_frame), present))
        if replay:
            rigs = [replace(rig, locked=parts.is_baked(rig.root)) for rig in rigs]
        rigs = [rig if rig.locked or rig.root == driven else _with_take(rig) for rig in rigs]
        _require_tyres(rigs, present)
        yield Progress("Reading the ground")
        if not starts_move:
            _go_to_start(scene, timing, stack)
        ground = survey(context)
        yield Progress("Reading paths")
        driven_rigs = _with_drivers(rigs, scene, timing)
        yield Progress("Reading props and moving ground")
        return Shot(
            scene=scene,
            timing=timing,
            rigs=driven_rigs,
            survey=ground,
            stage=read_stage(context, rigs, ground, timing, present),
            solver=declared.read(scene.skidpad.bake.solver, sim.SolverSettings),
            gravity=tuple(scene.gravity) if scene.use_gravity else (0.0, 0.0, 0.0),
            metres=scene.unit_settings.scale_length,
            intent=KeyedIntent(scene, roots, timing),
            from_frame=from_frame,
        )


@stepwise
def read_shot_to_bake(context: bpy.types.Context, from_frame: int | None = None) -> Work[Shot]:
    shot = yield from read_shot.steps(context, from_frame)
    others = shot.stage.things or shot.stage.crowd or shot.stage.dolls
    if not (shot.rigs or others):
        raise SkidpadError("Every prop and agent is in a collection that this view layer excludes")
    if all(rig.locked for rig in shot.rigs) and not others:
        which = shot.rigs[0].root.name if len(shot.rigs) == 1 else "Every vehicle"
        raise SkidpadError(f"{which} is locked; unlock it to bake")
    return shot


def _kept_until(root: bpy.types.Object, timing: Timing, from_frame: int | None) -> int | None:
    chassis = settings_of(root).chassis
    if from_frame is None or not (chassis and keyframes.is_baked(chassis)) or parts.is_locked(root):
        return None
    last = min(settings_of(chassis).bake.last_frame, timing.end)
    if not timing.start <= from_frame <= last:
        raise SkidpadError(
            f"{root.name} can be re-baked from frames {timing.start} to {last}, not from {from_frame}"
        )
    return from_frame


def _read_rig(
    root: bpy.types.Object, scene: bpy.types.Scene, kept_until: int | None, present: Present
) -> Rig:
    vehicle = read_vehicle(root, scene, present)
    require_own_parts(root)
    parent_matrix = np.array(settings_of(root).chassis.parent.matrix_world, dtype=np.float64)
    return Rig(root, vehicle, parent_matrix, parts.is_locked(root), kept_until)


def _with_take(rig: Rig) -> Rig:
    if (take := takes.playing(rig.root)) is None:
        return rig
    if take.uses_ai and has_route(rig.root):
        rig.vehicle.controller.control_source = ControlSource.AI  # so that it gets a plan
    return replace(rig, take=take, kept_until=None)


def _with_drivers(rigs: list[Rig], scene: bpy.types.Scene, timing: Timing) -> list[Rig]:
    routes = RouteReader(scene)
    for rig in rigs:
        # A locked vehicle replays its keys, whatever has become of its path.
        if rig.locked and rig.vehicle.controller.control_source == ControlSource.AI:
            rig.vehicle.controller.control_source = ControlSource.KEYS
    return with_manners(rigs, lambda rig: with_driver(rig.vehicle, rig.root, routes, scene, timing))
