"""An export of motion from end to end. Whatever it makes in the file is gone afterwards."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...sim import SkidpadError
from ...sim.work import Progress, Work
from ..bake import parts, unkeyed
from ..bake.timing import frames_per_second
from ..effects.following import wake_of
from ..handlers import handlers_muted
from ..importers import all_blocks
from ..properties.bake import FRAME_LIMIT
from . import choosing, formats, marks, nodes, sampling, skinning, staging
from .settings import MOST_SAMPLES, ExportSettings, Preset

UNREAL_ARMATURE = "Armature"  # Unreal makes a second root bone of an armature with any other name


@contextmanager
def _scratch() -> Iterator[None]:
    before = all_blocks()
    try:
        yield
    finally:
        bpy.data.batch_remove(all_blocks() - before)
        bpy.context.view_layer.update()


@contextmanager
def _names_lent(blocks: Any, names: set[str]) -> Iterator[None]:
    """Exporters write the names of objects and of their data, and no two of a kind can share one."""
    owners = {block: block.name for block in blocks if block.name in names and not block.library}
    try:
        for number, block in enumerate(owners):
            block.name = f"Skidpad Lent {number}"
        yield
    finally:
        for block, name in owners.items():
            block.name = name


@contextmanager
def _current(scene: Any) -> Iterator[None]:
    """The glTF exporter turns the window to the scene that it writes."""
    context: Any = bpy.context
    shown = [(window, window.scene, window.view_layer) for window in context.window_manager.windows]
    try:
        with context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            yield
    finally:
        for window, own, layer in shown:
            if window.scene != own:
                window.scene, window.view_layer = own, layer


def _files(path: Path, trees: list[nodes.Tree], settings: ExportSettings) -> dict[Path, list[nodes.Tree]]:
    """Unreal takes one skeleton from a file."""
    if not (settings.preset == Preset.UNREAL and trees[1:] and any(tree.skinned for tree in trees)):
        return {path: trees}
    files = {path: trees[:1]}
    for tree in trees[1:]:
        stem = f"{path.stem}_{bpy.path.clean_name(tree.name)}"
        while any(stem.lower() == taken.stem.lower() for taken in files):
            stem += "_"
        files[path.with_stem(stem)] = [tree]
    return files


def _new_stage(scene: Any, name: str, samples: sampling.Samples, speed_up: int, from_zero: bool) -> Any:
    """A scene whose frames are `speed_up` times as many, and the frames of the samples in it."""
    count, last = len(samples.frames), scene.frame_end - scene.frame_start
    first = 0 if from_zero else scene.frame_start
    stage = bpy.data.scenes.new(name)
    stage.render.fps, stage.render.fps_base = scene.render.fps * speed_up, scene.render.fps_base
    for side in ("resolution_x", "resolution_y", "pixel_aspect_x", "pixel_aspect_y"):
        setattr(stage.render, side, getattr(scene.render, side))  # a camera's aspect
    stage.frame_start, stage.frame_end = first * speed_up, (first + last) * speed_up
    stage.frame_current = stage.frame_start
    return stage, np.linspace(stage.frame_start, stage.frame_end, count)


def _samples_per_frame(needed: int, settings: ExportSettings, own_rate: bool) -> int:
    count = min(settings.samples_per_frame or needed, MOST_SAMPLES)
    # Only halves, quarters and so on of a frame are exact in Blender's 32-bit times.
    return count if own_rate else 2 ** math.ceil(math.log2(count))


def _add_trees(stage: staging.Stage, trees: list[nodes.Tree], unreal: bool, per_metre: float) -> None:
    # Of several armatures at the top of an FBX file, Blender's importer can leave one without its meshes.
    holder = stage.add("Skeletons", None) if sum(tree.skinned for tree in trees) > 1 else None
    for tree in trees:
        if tree.skinned:
            skinning.add_armature(stage, tree, UNREAL_ARMATURE if unreal else tree.name, holder, per_metre)
        else:
            staging.add_objects(stage, tree)


def _marks(
    groups: list[choosing.Group], kind: formats.Format, settings: ExportSettings
) -> tuple[list[bpy.types.Object], list[str]]:
    """The skid marks that go into the file, and a warning if some were asked for and cannot."""
    found = marks.marks_of(groups, bpy.context.scene) if settings.skid_marks else []
    if found and kind not in (formats.GLTF, formats.FBX):
        return [], ["Skid marks stay in Blender; only glTF and FBX take them"]
    if found and not settings.root_motion:
        return [], ["Skid marks stay in Blender, since the vehicles drive on the spot"]
    return found, []


def _warnings(groups: list[choosing.Group], belts: set[bpy.types.Object]) -> list[str]:
    still = [group.name for group in groups if group.root and not parts.is_baked(group.root)]
    shown = (obj for group in groups for obj in group.objects if obj not in belts and choosing.renders(obj))
    dusty = [group.name for group in groups if group.root and wake_of(group.root, "dust")]
    return [
        *(f"The dust and smoke of {name} stay in Blender" for name in dusty),
        *(f"{name} has no bake, so it stands still" for name in still),
        *(f"{obj.name} keeps its shape of the first frame" for obj in filter(choosing.changes_shape, shown)),
    ]


def _count_frames(stage: Any, _depsgraph: Any = None) -> None:
    """Shows by the cursor how far an exporter has played the scene that it writes."""
    share = (stage.frame_current - stage.frame_start) / max(stage.frame_end - stage.frame_start, 1)
    bpy.context.window_manager.progress_update(min(max(share, 0), 1))


def write(
    path: Path, chosen: Sequence[bpy.types.Object] | None, settings: ExportSettings
) -> Work[tuple[float, list[str]]]:
    """Writes the scene's range to `path` and beside it. Returns the samples in a second, and any warnings."""
    scene, layer = bpy.context.scene, bpy.context.view_layer
    kind = formats.FORMATS[path.suffix.lower()]
    groups = choosing.groups_of(layer, chosen, settings.scenery)
    cameras = choosing.cameras_of(scene, layer) if settings.cameras else []
    if not groups:
        raise SkidpadError("There is nothing to export; rig a model or add a vehicle")
    own_rate = settings.for_engine or not kind.has_subframes
    needed = sampling.samples_needed(scene, groups)
    per_frame = _samples_per_frame(needed, settings, own_rate)
    speed_up = per_frame if own_rate else 1
    if (scene.frame_end - scene.frame_start * settings.for_engine) * speed_up > FRAME_LIMIT:
        raise SkidpadError(f"At {per_frame} samples a frame, the range ends past Blender's last frame")
    belts = choosing.moving_belts(groups)
    skids, warnings = _marks(groups, kind, settings)
    warnings += _warnings(groups, {links.belt for links in belts})
    if 2 * per_frame < needed:
        warnings.append(f"Fast wheels will turn the wrong way; they need {needed} samples a frame")

    unreal = settings.preset == Preset.UNREAL
    per_metre = 100 if unreal and not kind.in_metres else 1
    space = nodes.Space(scene.unit_settings.scale_length * per_metre, unreal)
    chains = belts if settings.belt_links else []
    with unkeyed.edits_kept():
        samples = yield from sampling.sample_motion(scene, groups, cameras, chains, per_frame)
    # Blender's exporters cannot pause.
    yield Progress(f"Writing {path.name}", can_stop=False)
    shown = {obj.name for group in groups for obj in group.objects}
    with unkeyed.edits_kept(), _names_lent(bpy.data.meshes, shown), _scratch(), handlers_muted():
        bpy.app.handlers.frame_change_post.append(_count_frames)
        sampling.add_shapes(samples, scene, groups, chains)
        skinned = settings.skinned and kind.has_skeletons
        trees = [nodes.tree_of(group, samples, space, skinned, settings.root_motion) for group in groups]
        if skids:
            trees.append(marks.tree_of(skids, scene, space, reads_vertices=kind is formats.GLTF))
        views = {camera: nodes.camera_node(camera, samples, space, trees[0]) for camera in cameras}
        # Blender rounds world positions to 32 bits, and that noise is no motion.
        reach = max(np.abs(matrices[:, :3, 3]).max() for matrices in samples.matrices.values())
        tolerance = staging.PLACE_TOLERANCE * per_metre + float(np.spacing(np.float32(reach))) * space.units
        names = {node.name for tree in trees for node in tree.nodes} | {node.name for node in views.values()}
        for file, own in _files(path, trees, settings).items():
            with _names_lent([*bpy.data.objects, *bpy.data.cameras], names | {UNREAL_ARMATURE}), _scratch():
                built, frames = _new_stage(scene, file.stem, samples, speed_up, settings.for_engine)
                built.unit_settings.scale_length = 1 / per_metre
                stage = staging.Stage(built, frames, samples.frames, per_frame, tolerance)
                with _current(built):
                    _add_trees(stage, own, unreal, per_metre)
                    for camera, node in views.items() if file == path else ():
                        staging.add_camera(stage, node, camera, samples.lenses.get(camera), space.units)
                    _run(kind, file, settings, speed_up / per_frame)
    return per_frame * frames_per_second(scene), warnings


def _run(kind: formats.Format, path: Path, settings: ExportSettings, step: float) -> None:
    bpy.context.view_layer.update()
    try:
        kind.write(path, settings, step)
    except RuntimeError as error:
        said = [
            line for line in str(error).splitlines() if line.strip() and not line.startswith("Location: ")
        ]
        problem = said[-1].removeprefix("Error: ")
        raise SkidpadError(f"{path.name} could not be exported: {problem}") from error
    if not path.is_file():
        raise SkidpadError(f"Blender's {kind.name} exporter did not write {path.name}")
