"""The first stage of a bake: everything that the simulator needs, read from the scene and checked."""

from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import SkidpadError, fields
from .. import keyframes
from ..ground import read_ground
from ..properties import declared
from ..vehicles import read_vehicle, root_of, roots_in, settings_of
from . import evaluation, telemetry
from .intent import KeyedIntent
from .timing import Timing, read_timing

MAX_KEYS = 50_000_000  # Blender holds a key in 72 bytes, and copies it for evaluation and for undo


@dataclass(frozen=True)
class Rig:
    root: bpy.types.Object
    vehicle: sim.Vehicle
    parent_matrix: NDArray[np.float64]  # the world matrix of the chassis' parent at the start frame


@dataclass(frozen=True)
class Shot:
    scene: bpy.types.Scene
    timing: Timing
    rigs: list[Rig]
    ground: sim.Ground
    solver: sim.SolverSettings
    gravity: fields.Vec3
    intent: KeyedIntent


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


def keyed_parts(root: bpy.types.Object) -> list[bpy.types.Object]:
    stored = settings_of(root)
    parts = [stored.chassis, *(part for wheel in stored.wheels for part in (wheel.hub, wheel.spin))]
    # A deleted steering wheel is no loss to the drive. A pointer keeps it alive, but in no collection.
    if stored.steering_wheel and stored.steering_wheel.users_collection:
        parts.append(stored.steering_wheel)
    return parts


def require_own_parts(root: bpy.types.Object) -> None:
    if carrier := root_of(root.parent):
        raise SkidpadError(f"{root.name} is parented to the vehicle {carrier.name}; clear its parent")
    for part in keyed_parts(root):
        if root_of(part.parent) != root:
            raise SkidpadError(
                f"{root.name} drives {part.name}, which is not below it; "
                "to copy a vehicle, duplicate its root together with all of its parts"
            )
        keyframes.require_writable(part)


def _plan(context: Any) -> tuple[list[bpy.types.Object], Timing]:
    """The vehicles and frames to bake."""
    context.view_layer.update()  # objects that a script has just moved or linked
    roots = roots_to_bake(context)
    if not roots:
        raise SkidpadError(why_nothing_to_bake(context.scene))
    timing = read_timing(context.scene)
    _require_room(roots, timing)
    return roots, timing


def read_shot(context: bpy.types.Context) -> Shot:
    scene: Any = context.scene
    roots, timing = _plan(context)
    sim.compiler.wait()  # indexing the ground runs compiled code
    with ExitStack() as stack:
        depsgraph = context.evaluated_depsgraph_get()
        if skipped := [root for root in roots if not root.evaluated_get(depsgraph).is_evaluated]:
            stack.enter_context(evaluation.kept_evaluated(scene, skipped))
            context.view_layer.update()
        if scene.frame_current_final != timing.start and evaluation.stage_may_move(scene):
            stack.enter_context(evaluation.frame_restored(scene))
            evaluation.go_to_frame(scene, timing.start)
        return Shot(
            scene=scene,
            timing=timing,
            rigs=[_read_rig(root, scene) for root in roots],
            ground=read_ground(context),
            solver=declared.read(scene.skidpad.bake.solver, sim.SolverSettings),
            gravity=tuple(scene.gravity) if scene.use_gravity else (0.0, 0.0, 0.0),
            intent=KeyedIntent(scene, roots, timing),
        )


def _read_rig(root: bpy.types.Object, scene: bpy.types.Scene) -> Rig:
    vehicle = read_vehicle(root, scene)
    require_own_parts(root)
    return Rig(root, vehicle, np.array(settings_of(root).chassis.parent.matrix_world, dtype=np.float64))


def _require_room(roots: list[bpy.types.Object], timing: Timing) -> None:
    channels = 0
    for stored in map(settings_of, roots):
        wheels = len(stored.wheels)
        channels += 8 + 3 * wheels + stored.bake.key_telemetry * telemetry.channel_count(wheels)
    keys = channels * timing.sample_count
    if keys > MAX_KEYS:
        raise SkidpadError(
            f"This bake needs {keys / 1e6:.0f} million keys, and the limit is {MAX_KEYS / 1e6:.0f} million; "
            "use fewer frames or subframes, or turn off Key Telemetry"
        )
