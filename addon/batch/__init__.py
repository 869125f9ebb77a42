"""The work of the command line: open a file, rig, set fields, bake and save."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .. import api
from ..scene.ai import progress
from ..scene.bake import parts, reading
from ..scene.export.settings import ExportSettings
from ..scene.vehicles import read_settings, roots_in
from ..sim import Intent, SkidpadError, fields
from . import files
from .assignments import assign, set_property


def process(source: Path, output: Path, options: Namespace) -> str:
    """Does the command for one file, and returns a sentence on what it did. An error saves nothing."""
    files.load(source)
    done = [] if options.command == "export" else _change(bpy.context.scene, options)
    if output.suffix == ".blend":
        files.save(output)
    else:
        chosen = {spec.name: getattr(options, spec.name) for spec in fields.specs(ExportSettings)}
        exported = api.export(output.absolute(), overwrite=options.force, **chosen)
        rate = f" at {exported.sample_rate:.5g} samples a second" if exported.sample_rate else ""
        done += [
            f"exported{rate}",
            *(f"also wrote {path.name}" for path in exported.files[1:]),
            *exported.warnings,
        ]
    return "; ".join(done)


def _change(scene: Any, options: Namespace) -> list[str]:
    baking = options.command == "bake"
    done, rigged = [], None
    if not baking or options.objects or _rig_options(options) or not roots_in(scene):
        rigged = _rig(scene, options)
        done.append(f"rigged {rigged.name} with {len(rigged.skidpad.wheels)} wheels")
    vehicles = [root for root in roots_in(scene) if not root.library] if baking else [rigged]
    if baking:
        _set_up_shot(scene, options, rigged)
    for path, text in [*_constant_intent(options), *options.assignments]:
        for owner in [scene] if path.startswith("scene.") else vehicles:
            assign(owner, path.removeprefix("scene."), text)
    if baking:
        done.append(_bake(scene, options))
    elif rigged:
        read_settings(rigged, scene).checked()  # or the file would be saved with fields that no bake accepts
    return done


def _rig(scene: Any, options: Namespace) -> bpy.types.Object:
    for name in options.objects or ():
        if name not in scene.objects:
            raise SkidpadError(f"--object: the scene has no object named {name!r}")
    if not options.objects and (roots := roots_in(scene)):
        raise SkidpadError(f"{roots[0].name} is rigged already; to rig another model, name it with --object")
    objects = [scene.objects[name] for name in options.objects] if options.objects else list(scene.objects)
    return api.rig(objects, **_rig_options(options), report=print)


def _rig_options(options: Namespace) -> dict[str, Any]:
    """Those that were given."""
    names = ("kind", "real_length", "flip_forward", "generate_wheels", "split_trailers", "solid_axles")
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _constant_intent(options: Namespace) -> list[tuple[str, str]]:
    given = {spec.name: getattr(options, spec.name, None) for spec in fields.specs(Intent)}
    return [(f"intent.{name}", str(value)) for name, value in given.items() if value is not None]


def _set_up_shot(scene: Any, options: Namespace, rigged: bpy.types.Object | None) -> None:
    if options.start is not None and options.end is not None and options.end < options.start:
        raise SkidpadError(f"--end {options.end} is before --start {options.start}")
    if options.start is not None:
        if options.end is None and options.start > scene.frame_end:
            raise SkidpadError(f"--start {options.start} is after the scene's last frame, {scene.frame_end}")
        set_property(scene, "frame_start", str(options.start), "--start")
        scene.skidpad.bake.start_frame = options.start
    if options.end is not None:
        if options.end < scene.frame_start:
            raise SkidpadError(f"--end {options.end} is before the scene's first frame, {scene.frame_start}")
        set_property(scene, "frame_end", str(options.end), "--end")
    if options.fps is not None:
        if not 1 <= options.fps <= 1000:
            raise SkidpadError(f"--fps is {options.fps:g}, outside its range of 1 to 1000")
        scene.render.fps = round(options.fps)
        scene.render.fps_base = scene.render.fps / options.fps
    if options.ground:
        api.import_model(options.ground.absolute())
        if rigged:  # a vehicle that came rigged stays where its author put it
            api.place_on_ground(rigged)


def _bake(scene: Any, options: Namespace) -> str:
    if options.track:
        track = api.import_track(options.track.absolute())
        free = [root for root in reading.roots_to_bake(bpy.context) if not parts.is_locked(root)]
        baked = api.drive_along_curve(free, track, fit_range=options.end is None)
    else:
        baked = api.bake()
    steps = np.diff(baked.recording.position, axis=0)
    metres = np.linalg.norm(steps, axis=2).sum(axis=0)
    drives = [
        f"{root.name} drove {distance:.1f} m" for root, distance in zip(baked.roots, metres, strict=True)
    ]
    notes = [f"edited keys are kept in the action {name}" for name in baked.backups]
    notes += progress.describe(baked.tight_bends)
    if not (baked.moved or baked.driven):
        drives = ["nothing moved, so key the intent or give --throttle"]
    return "; ".join([f"baked frames {scene.skidpad.bake.start_frame} to {scene.frame_end}", *drives, *notes])
