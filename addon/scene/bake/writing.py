"""The last stage of a bake: turns a recording into keys.

Every check, and all the arithmetic, comes before the first change, so until then it can be stopped.
"""

from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim.work import Progress, Work, stepwise
from .. import keyframes
from ..agents import keying as walks
from ..ai import progress
from ..directing.results import Directed, note_results
from ..hierarchy import Hierarchy
from ..props import is_joint, is_prop, keying
from ..ragdolls import actions
from ..ragdolls import keying as poses
from ..rig_scale import TOLERANCE
from ..vehicles import absorb_uneven_scale, read_vehicle, settings_of
from . import drives, followers, latest, parts, shafts, stamps, telemetry
from .curves import KeyedRows, VehicleCurves, require_finite, vehicle_curves
from .motion import set_rotation_modes
from .reading import Rig, Shot, keyed_parts, require_own_parts
from .simulating import Run

STANDING = 0.05  # m; a vehicle that stays this near to where it started has not driven
STORING = "Storing the keys"


@dataclass(frozen=True)
class Baked:
    """What a bake did."""

    roots: list[bpy.types.Object]  # in the order of the recording's vehicles
    frames: NDArray[np.float64]  # of the recording's samples, pre-roll included
    recording: sim.Recording
    moved: bool  # whether any vehicle left its spot
    backups: list[str]  # the actions that hold edited keys which the bake replaced
    locked: list[bpy.types.Object]  # those of the roots whose keys it left alone
    tight_bends: list[progress.TightBend] = field(default_factory=list)
    directed: list[Directed] = field(default_factory=list)  # how each mark, jump, drift and stunt went
    # For each vehicle that the AI drove, the share of a lap or of its path that the range covers.
    driven: dict[bpy.types.Object, float] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # about cameras, effects or sound that could not follow


@stepwise
def finish(run: Run) -> Work[Baked]:
    """Simulates what is left of a run, keys it, keeps it for `latest_bake`, and updates its followers."""
    baked = yield from write_bake.steps(run.shot, run.recording(), run.simulation)
    vehicles = {
        root.session_uid: (index, keyframes.stamp_of(settings_of(root).chassis))
        for index, root in enumerate(baked.roots)
    }
    guided = frozenset(i for i, rig in enumerate(run.shot.rigs) if rig.locked or rig.kept_until is not None)
    latest.remember(
        latest.LatestBake(
            run.simulation,
            baked.recording,
            baked.frames,
            vehicles,
            run.shot.timing,
            guided,
            run.strayed,
            run.checkpoints,
        )
    )
    run.simulation.write_cues()
    warnings = []
    for drive in drives.followed(run.shot, baked.recording, run.simulation):
        yield Progress("Updating cameras, effects and sound", drive.index / len(baked.roots), can_stop=False)
        warnings += followers.update([drive])
    directed = [
        result
        for index, vehicle in enumerate(run.simulation.vehicles[: len(baked.roots)])
        for result in note_results(baked.roots[index], vehicle, baked.recording, index, run.shot.timing)
    ]
    warnings += [f"{result.vehicle}: {result.problem}" for result in directed if result.problem]
    warnings += walks.warnings(run.shot)
    driven = {
        baked.roots[index]: float(progress.shares_driven(run.simulation, baked.recording, index).max())
        for index in run.simulation.plans
        if run.shot.rigs[index].take is None
    }
    return replace(
        baked,
        tight_bends=progress.tight_bends(run.simulation),
        driven=driven,
        directed=directed,
        warnings=warnings,
    )


@stepwise
def write_bake(shot: Shot, recording: sim.Recording, simulation: sim.Simulation) -> Work[Baked]:
    free = [index for index, rig in enumerate(shot.rigs) if not rig.locked]
    for index in free:
        require_own_parts(shot.rigs[index].root)
    keying.require_finite(shot, recording)
    if any(needs_evening(shot.rigs[index]) for index in free):
        for index in free:
            require_finite(shot.rigs[index], recording.of(index), shot.timing)
        yield Progress("Resizing parts", can_stop=False)  # the keys follow from the resized ones
        shot = replace(shot, rigs=[_evened(rig, shot.scene) for rig in shot.rigs])
    rows, vehicles = KeyedRows(shot.timing), dict[int, VehicleCurves]()
    for index in free:
        yield Progress("Keying vehicles", len(vehicles) / len(free))
        vehicles[index] = vehicle_curves(shot, recording, simulation, index, rows)
    things = yield from keying.curves(shot, recording, rows)
    dolls = (yield from poses.channels(shot.stage, recording, rows)) if shot.stage.dolls else {}
    agents = (yield from walks.curves(shot, rows)) if shot.stage.crowd else {}
    stamped = yield from stamps.stamps_of.steps(shot)

    yield Progress(STORING, 0.0, can_stop=False)
    hierarchy = Hierarchy()
    dropped = [part for index in free for part in _no_longer_keyed(shot.rigs[index].root, hierarchy)]
    backups = parts.clear_parts(dropped + [hub for own in vehicles.values() for hub in own.unlinked])
    for index in free:
        yield Progress(STORING, 1 - len(vehicles) / len(free), can_stop=False)
        backups += _store(shot.rigs[index].root, vehicles.pop(index), stamped[index], hierarchy)
        settings_of(settings_of(shot.rigs[index].root).chassis).bake.last_frame = shot.timing.end
    if shot.stage.things or shot.stage.joints:
        backups += keying.write(shot, things, stamped[-1])
    for obj, channels in dolls.items():
        backups += filter(None, [actions.write(obj, rows.frames, channels, stamped[-1])])
    backups += walks.write(agents, stamped[-1])
    stored = shot.scene.skidpad.bake
    stored.left_alone = ""
    if not stored.has_own_start:
        stored.start_frame = shot.timing.start
    roots, locked = [rig.root for rig in shot.rigs], [rig.root for rig in shot.rigs if rig.locked]
    return Baked(roots, shot.timing.sampled_frames(), recording, _moves(shot, recording), backups, locked)


def _no_longer_keyed(root: bpy.types.Object, hierarchy: Hierarchy) -> list[bpy.types.Object]:
    return [
        part
        for part in set(parts.baked_parts(root, hierarchy)).difference(keyed_parts(root))
        if settings_of(part).bake.stamp  # a follower's keys have none
        and not (is_prop(part) or is_joint(part))
    ]


def _store(root: bpy.types.Object, own: VehicleCurves, stamp: str, hierarchy: Hierarchy) -> list[str]:
    """Returns the names of the backups that edited keys needed."""
    if not settings_of(root).bake.key_telemetry:
        telemetry.reset_properties(root)
    parts.prepare_vehicle(root, hierarchy, own.shutter_turn)
    shafts.add_properties(settings_of(root).chassis, own.shaft_columns)
    set_rotation_modes(root)
    return keyframes.write_all(own.parts, stamp)


def _moves(shot: Shot, recording: sim.Recording) -> bool:
    stage, places = shot.stage, recording.position[..., :2]
    return bool(
        any(np.abs(place - place[0]).max() > STANDING for place in places.swapaxes(0, 1))
        or (stage.things and keying.have_moved(shot, recording).any())
        or (stage.crowd and stage.crowd.plan.steps["moving"].any())
        or stage.dolls
    )


def _evened(rig: Rig, scene: bpy.types.Scene) -> Rig:
    """Absorbing an uneven scale rounds the fields, so the stamp has to be of the vehicle as it reads then."""
    if rig.locked or not needs_evening(rig):
        return rig
    absorb_uneven_scale(rig.root, scene)
    names = "position", "orientation", "ai", "route", "brief", "manners"
    kept = {name: getattr(rig.vehicle, name) for name in names}
    return replace(rig, vehicle=replace(read_vehicle(rig.root, scene), **kept))


def needs_evening(rig: Rig) -> bool:
    """Whether the root's scale would shear whatever turns below it."""
    space = rig.chassis_space()
    products = space[:3, :3].T @ space[:3, :3]
    return bool(np.abs(products / products[2, 2] - np.eye(3)).max() > TOLERANCE)
