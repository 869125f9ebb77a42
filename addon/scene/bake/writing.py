"""The last stage of a bake: turns a recording into keys. Every check comes before the first change."""

from dataclasses import dataclass, field, replace
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ... import sim
from ...sim import SkidpadError
from .. import keyframes
from ..agents import keying as walks
from ..ai import progress
from ..directing.results import Directed, note_results
from ..props import is_joint, is_prop, keying
from ..rig_scale import TOLERANCE
from ..vehicles import absorb_uneven_scale, read_vehicle, settings_of
from . import approved, cuts, drives, followers, latest, parts, shafts, stamps, telemetry
from .motion import part_channels, thinned
from .reading import Rig, Shot, keyed_parts, require_own_parts
from .simulating import Run
from .timing import Timing

STANDING = 0.05  # m; a vehicle that stays this near to where it started has not driven
LARGEST_KEY = float(np.finfo(np.float32).max)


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


class _Keys:
    """Picks a recording's keyed samples, and makes up the one before the start if there is no pre-roll."""

    def __init__(self, timing: Timing) -> None:
        sampled = timing.sampled_frames()
        self._rows = np.arange(timing.pre_roll - 1, len(sampled)).clip(0)
        self._lead_in = 0 if timing.pre_roll else timing.subframes + 1  # samples in the frame to make up
        self.frames = sampled[self._rows]
        self.frames[0] = timing.start - 1

    def held(self, samples: NDArray[Any]) -> NDArray[Any]:
        return samples.take(self._rows, axis=0)

    def moving(self, samples: NDArray[np.float64]) -> NDArray[np.float64]:
        """As if it had come in at its starting speed, so that the first frame blurs like the others."""
        values = self.held(samples)
        values[0] -= (samples[1] - samples[0]) * self._lead_in
        return values


def finish(run: Run) -> Baked:
    """Simulates what is left of a run, keys it, keeps it for `latest_bake`, and updates its followers."""
    baked = write_bake(run.shot, run.recording(), run.simulation)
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
    warnings = followers.update(drives.followed(run.shot, baked.recording, run.simulation))
    directed = [
        result
        for index, vehicle in enumerate(run.simulation.vehicles[: len(baked.roots)])
        if vehicle.brief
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


def write_bake(shot: Shot, recording: sim.Recording, simulation: sim.Simulation) -> Baked:
    frames = shot.timing.sampled_frames()
    free = {index: rig for index, rig in enumerate(shot.rigs) if not rig.locked}
    for index, rig in free.items():
        require_own_parts(rig.root)
        _require_finite(rig, recording, index, frames)
    keying.require_finite(shot, recording)
    hierarchy = parts.Hierarchy()
    dropped = [
        part
        for rig in free.values()
        for part in set(parts.baked_parts(rig.root, hierarchy)).difference(keyed_parts(rig.root))
        if settings_of(part).bake.stamp  # a follower's keys have none
        and not (is_prop(part) or is_joint(part))
    ]
    backups = parts.clear_parts(dropped)
    shot = replace(shot, rigs=[_evened(rig, shot.scene) for rig in shot.rigs])
    keys, stamped = _Keys(shot.timing), stamps.stamps_of(shot)
    for index, rig in free.items():
        if not settings_of(rig.root).bake.key_telemetry:
            telemetry.reset_properties(rig.root)
        parts.prepare_vehicle(rig.root, hierarchy, _shutter_turn(shot, recording, index))
        for part, channels in part_channels(shot, recording, index, keys):
            at, fitted = keys.frames, thinned(channels) if settings_of(rig.root).bake.thin_keys else channels
            if part == settings_of(rig.root).chassis:
                if (names := telemetry.names_to_key(rig.root)) is None or names:
                    wheels = keys.held(recording.wheels[:, recording.wheels_of(index)])
                    fitted += telemetry.channels(keys.held(recording.drive[:, index]), wheels, names)
                if rig.vehicle.controller.network and settings_of(rig.root).bake.key_telemetry:
                    columns = simulation.vehicle(index).shaft_columns()
                    fitted += shafts.channels(columns, keys.held(recording.shafts), part)
                recoveries = keys.held(recording.drive["recoveries"][:, index])
                at, fitted = cuts.cut(at, fitted, recoveries, shot.scene)
            elif len(channels) == 2 and any(part.delta_rotation_euler):
                backups += parts.clear_parts([part])  # a hub that is no longer on a beam or a fork
            if rig.kept_until is not None:
                fitted = approved.joined(part, at, fitted, rig.kept_until, shot.timing.fps)
            if backup := keyframes.write(part, at, fitted, stamped[index], rig.kept_until):
                backups.append(backup)
        settings_of(settings_of(rig.root).chassis).bake.last_frame = shot.timing.end
    if shot.stage.things or shot.stage.joints:
        backups += keying.write(shot, recording, keys, stamped[-1])
    if shot.stage.dolls:
        from ..ragdolls import keying as poses

        backups += poses.write(shot.stage, recording, keys, stamped[-1])
    if shot.stage.crowd:
        backups += walks.write(shot, keys, stamped[-1])
    stored = shot.scene.skidpad.bake
    stored.left_alone = ""
    if not stored.has_own_start:
        stored.start_frame = shot.timing.start
    moved = np.abs(recording.position[..., :2] - recording.position[0, :, :2]).max(initial=0) > STANDING
    moved |= bool(shot.stage.things) and keying.have_moved(shot, recording).any()
    moved |= bool(shot.stage.crowd and shot.stage.crowd.plan.steps["moving"].any())
    moved |= bool(shot.stage.dolls)
    roots = [rig.root for rig in shot.rigs]
    return Baked(
        roots, frames, recording, bool(moved), backups, [rig.root for rig in shot.rigs if rig.locked]
    )


def _evened(rig: Rig, scene: bpy.types.Scene) -> Rig:
    """Absorbing an uneven scale rounds the fields, so the stamp has to be of the vehicle as it reads then."""
    if rig.locked or not needs_evening(rig):
        return rig
    absorb_uneven_scale(rig.root, scene)
    names = "position", "orientation", "ai", "route", "brief", "manners"
    kept = {name: getattr(rig.vehicle, name) for name in names}
    return replace(rig, vehicle=replace(read_vehicle(rig.root, scene), **kept))


def _require_finite(rig: Rig, recording: sim.Recording, index: int, frames: NDArray[np.float64]) -> None:
    wheels = recording.wheels_of(index)
    records = (recording.drive[:, index], recording.wheels[:, wheels])
    for values in (
        recording.position[:, index],
        recording.orientation[:, index],
        *(motion[:, wheels] for motion in (recording.travel, recording.steer, recording.spin)),
        *(record[name] for record in records for name in record.dtype.names),
    ):
        if values.dtype.kind == "f" and not (fits := np.abs(values) < LARGEST_KEY).all():
            frame = frames[np.argwhere(~fits)[0, 0]]
            raise SkidpadError(
                f"{rig.root.name}: the simulation broke down at frame {frame:g}; "
                "look for an extreme setting, or raise the Step Rate"
            )


def needs_evening(rig: Rig) -> bool:
    """Whether the root's scale would shear whatever turns below it."""
    space = rig.chassis_space()
    products = space[:3, :3].T @ space[:3, :3]
    return bool(np.abs(products / products[2, 2] - np.eye(3)).max() > TOLERANCE)


def _shutter_turn(shot: Shot, recording: sim.Recording, index: int) -> float:
    """The most that a wheel turns in one exposure, in radians. The shutter is at least Blender's default."""
    rpm = np.abs(recording.wheels["rpm"][:, recording.wheels_of(index)]).max()
    return float(rpm) * np.pi / 30 * max(shot.scene.render.motion_blur_shutter, 0.5) / shot.timing.fps
