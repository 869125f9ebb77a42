"""Has Blender evaluate the motion and the shapes to export, in a scene that holds nothing else."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...sim import SkidpadError
from ...sim.work import Progress, Work
from .. import compat, keyframes
from ..bake.timing import time_stretch
from ..belts import links
from ..effects import tyres
from .choosing import Group, armature_of, renders

# Past half a turn between samples a wheel plays backward, and engines blend a wide turn unevenly.
WIDEST_TURN = math.pi / 2
MOST_POSES = 5_000_000  # samples times moving parts: about 12 GB with Blender's glTF exporter
_SAMPLES_AT_ONCE = 16
_PROBE = "skidpad_probe"
_TRANSFORMS = ("location", "rotation", "scale", "delta_")

Matrices = NDArray[np.float64]
Source = tuple[bpy.types.Object, str]  # an object, and the name of one of its bones or ""


@dataclass
class Shape:
    mesh: bpy.types.Mesh  # a copy, free to change
    matrix: Matrices  # to the world, at the first frame


@dataclass
class Samples:
    frames: NDArray[np.float64]
    # World matrices (samples, 4, 4). What is fixed to its parent has only the first.
    matrices: dict[Source, Matrices]
    moving: set[Source]
    lenses: dict[bpy.types.Object, NDArray[np.float64]]  # mm
    # A belt goes as rigid links. These are their poses (samples, links, 4, 4) in the belt's space.
    links: dict[bpy.types.Object, Matrices]
    shapes: dict[bpy.types.Object, list[Shape]] = field(default_factory=dict)
    link_meshes: dict[bpy.types.Object, list[bpy.types.Mesh]] = field(default_factory=dict)


def samples_needed(scene: Any, groups: Sequence[Group]) -> int:
    """In each frame. Only the keys can tell, since samples of a fast wheel are what goes wrong."""
    fastest = 0.0
    for obj in (obj for group in groups for obj in group.objects):
        for curve in compat.fcurves(obj):
            if curve.data_path.endswith("rotation_euler") and len(curve.keyframe_points) > 1:
                frames, angles = keyframes.read_points(curve.keyframe_points, "co").T.astype(np.float64)
                shown = frames / time_stretch(scene)
                inside = (shown[1:] > scene.frame_start) & (shown[:-1] < scene.frame_end)
                # Keys that are nearer than any two subframes make a cut.
                inside &= np.diff(frames) > 1 / 20
                fastest = np.abs(np.diff(angles)[inside] / np.diff(shown)[inside]).max(initial=fastest)
    keyed = scene.skidpad.bake.subframes + 1
    return keyed * max(math.ceil(fastest / WIDEST_TURN / keyed), 1)


def _moves_by_itself(obj: Any, group: set[bpy.types.Object]) -> bool:
    if obj.parent not in group or obj.parent_type != "OBJECT" or obj.parent.type == "CURVE":
        return True
    if obj.constraints or obj.rigid_body:
        return True
    if (animation := obj.animation_data) is None:
        return False
    curves = (*compat.fcurves(obj), *animation.drivers)
    return bool(animation.nla_tracks) or any(curve.data_path.startswith(_TRANSFORMS) for curve in curves)


def _sources(group: Group) -> Iterator[tuple[Source, bool]]:
    """Each object and deforming bone, and whether it has to be sampled at every frame."""
    members = set(group.objects)
    for obj in group.objects:
        # A root bone travels, so even what is fixed to the root moves on it.
        yield (obj, ""), obj.parent == group.root or _moves_by_itself(obj, members)
    for armature in {armature_of(obj) for obj in group.objects} & members:
        for bone in armature.data.bones:
            if bone.use_deform:
                yield (armature, bone.name), True


def _probe(source: Source, scene: Any) -> bpy.types.Object:
    """An empty that follows the source. Blender then evaluates its transform, hidden or not, but no mesh."""
    obj, bone = source
    probe = bpy.data.objects.new("Skidpad Probe", None)
    probe[_PROBE] = True
    scene.collection.objects.link(probe)
    follow: Any = probe.constraints.new("COPY_TRANSFORMS")
    follow.target, follow.subtarget = obj, bone
    return probe


def _go_to(scene: Any, frame: float) -> None:
    scene.frame_set(math.floor(frame), subframe=frame % 1)


@contextmanager
def _quiet_scene(scene: Any) -> Iterator[Any]:
    """An empty scene on the same clock."""
    quiet = bpy.data.scenes.new("Skidpad Sampling")
    try:
        for name in ("fps", "fps_base", "frame_map_old", "frame_map_new"):
            setattr(quiet.render, name, getattr(scene.render, name))
        yield quiet
    finally:
        probes = [obj for obj in quiet.objects if obj.get(_PROBE)]
        bpy.data.batch_remove([quiet, *probes])


def _stepped(quiet: Any, frames: Matrices, read: Callable[[int, Any], None], doing: str) -> Work[None]:
    """Calls `read` with each frame's index and the scene's dependency graph at that frame."""
    for index, frame in enumerate(frames.tolist()):
        if index % _SAMPLES_AT_ONCE == 0:
            yield Progress(doing, index / len(frames))
        _go_to(quiet, frame)
        read(index, quiet.view_layers[0].depsgraph)


def sample_motion(
    scene: Any,
    groups: Sequence[Group],
    cameras: Sequence[Any],
    chains: Sequence[links.RigidLinks],
    per_frame: int,
) -> Work[Samples]:
    """Of all that moves. It leaves nothing behind in the file."""
    count = (scene.frame_end - scene.frame_start) * per_frame + 1
    frames = (scene.frame_start + np.arange(count) / per_frame).astype(np.float32).astype(np.float64)
    sources = {source: moves for group in groups for source, moves in _sources(group)}
    sources |= {(camera, ""): True for camera in cameras}
    moving = [source for source, moves in sources.items() if moves]
    if count * (parts := len(moving) + sum(chain.count for chain in chains)) > MOST_POSES:
        raise SkidpadError(
            f"{parts} moving parts at {count:,} samples pass the limit of {MOST_POSES:,} poses; "
            "export fewer vehicles or a shorter range"
        )
    zooming = [camera for camera in cameras if not camera.hide_viewport]
    poses, lenses = np.empty((count, len(moving), 4, 4), np.float32), np.empty((count, len(zooming)))

    def read(index: int, depsgraph: Any) -> None:
        poses[index] = [probe.evaluated_get(depsgraph).matrix_world for probe in probes]
        lenses[index] = [camera.evaluated_get(depsgraph).data.lens for camera in zooming]

    with _quiet_scene(scene) as quiet:
        probes = [_probe(source, quiet) for source in moving]
        for camera in zooming:
            quiet.collection.objects.link(camera)
        yield from _stepped(quiet, frames, read, "Reading the motion")
    matrices = {source: poses[:, index].astype(np.float64) for index, source in enumerate(moving)}
    for (obj, _), values in matrices.items():
        if not np.isfinite(values).all():
            raise SkidpadError(f"{obj.name} has a transform that is not a number")
    linked = (yield from _link_poses(scene, chains, frames)) if chains else {}
    return Samples(frames, matrices, set(moving), dict(zip(zooming, lenses.T, strict=True)), linked)


def _link_poses(scene: Any, chains: Sequence[links.RigidLinks], frames: Matrices) -> Work[Any]:
    poses = {chain.belt: np.empty((len(frames), chain.count, 4, 4)) for chain in chains}

    def read(index: int, depsgraph: Any) -> None:
        for chain in chains:
            poses[chain.belt][index] = chain.poses(depsgraph)

    with _quiet_scene(scene) as quiet, _as_exported(list(poses)):
        for belt in poses:
            quiet.collection.objects.link(belt)
        yield from _stepped(quiet, frames, read, "Reading the belts")
    return poses


def add_shapes(
    samples: Samples, scene: Any, groups: Sequence[Group], chains: Sequence[links.RigidLinks]
) -> None:
    """Adds the meshes and the poses of fixed parts, at the first frame. The caller removes the meshes."""
    objects = list(dict.fromkeys(obj for group in groups for obj in group.objects))
    with _quiet_scene(scene) as quiet, _as_exported(objects):
        for obj in objects:
            quiet.collection.objects.link(obj)
        _go_to(quiet, samples.frames[0])
        depsgraph = quiet.view_layers[0].depsgraph
        for obj in objects:
            first = np.array([obj.evaluated_get(depsgraph).matrix_world], np.float64)
            samples.matrices.setdefault((obj, ""), first)
        samples.shapes = _shapes(depsgraph, set(filter(renders, objects)))
    samples.link_meshes = {chain.belt: [chain.mesh() for _ in range(chain.count)] for chain in chains}


@contextmanager
def _as_exported(objects: Sequence[Any]) -> Iterator[None]:
    """Blender does not evaluate an object that is disabled in viewports, though it renders.

    A tyre's flat spot would go round with it.
    """
    flattening = filter(None, (obj.modifiers.get(tyres.MODIFIER) for obj in objects))
    switches = [(obj, "hide_viewport") for obj in objects if obj.hide_viewport]
    switches += [(modifier, "show_viewport") for modifier in flattening if modifier.show_viewport]
    try:
        for owner, name in switches:
            setattr(owner, name, False)
        yield
    finally:
        for owner, name in switches:
            setattr(owner, name, True)


def _shapes(depsgraph: Any, shown: set[bpy.types.Object]) -> dict[bpy.types.Object, list[Shape]]:
    """Each object's own surface, then those that it instances. Curves and text are listed as meshes too."""
    shapes = defaultdict(list)
    for entry in depsgraph.object_instances:
        owner = (entry.parent if entry.is_instance else entry.object).original
        obj = entry.object
        if owner in shown and obj.type == "MESH" and obj.data.polygons:
            mesh = bpy.data.meshes.new_from_object(obj)
            for index, slot in enumerate(obj.material_slots[: len(mesh.materials)]):
                mesh.materials[index] = slot.material and slot.material.original
            shapes[owner].append(Shape(mesh, np.array(entry.matrix_world, np.float64)))
    return shapes
