"""Builds the scene that an exporter writes: plain objects with plain keys."""

from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix
from numpy.typing import NDArray

from ...geometry import poses
from .. import compat, keyframes
from .nodes import Node, Tree
from .sampling import Matrices, Shape

TURN_TOLERANCE = 2e-5  # of a quaternion's parts
PLACE_TOLERANCE = 2e-5  # m


@dataclass
class Stage:
    scene: Any
    frames: NDArray[np.float64]  # of the samples, in this scene
    sampled_at: NDArray[np.float64]  # the same in the user's scene, as Blender rounded them
    per_frame: int  # samples in a frame of the user's scene
    tolerance: float  # of a location, in the file's unit

    def add(self, name: str, data: Any, parent: Any = None) -> Any:
        obj = bpy.data.objects.new(name, data)
        obj.parent, obj.rotation_mode = parent, "QUATERNION"
        self.scene.collection.objects.link(obj)
        return obj

    def key(self, owner: Any, path: str, values: Matrices, tolerance: float, always: bool = False) -> None:
        """Keys values (samples, parts) as sparsely as they allow. Still ones are keyed only if `always`."""
        is_turn = path.endswith("quaternion")
        kept: Any = poses.kept_samples(self.sampled_at, values, self.per_frame, tolerance, is_turn)
        if kept == slice(1):
            if not always or len(values) == 1:
                return
            kept, values = [0, -1], np.broadcast_to(values[0], values.shape)
        curves = compat.ensure_fcurves(owner, self.scene.name)
        for index, column in enumerate(values[kept].T):
            points = compat.new_fcurve(
                curves, path, index, path.rpartition(".")[0] or "Drive"
            ).keyframe_points
            points.add(len(column))
            points.foreach_set("co", np.stack((self.frames[kept], column), axis=1).astype(np.float32).ravel())
            points.foreach_set("interpolation", np.full(len(column), keyframes.LINEAR, np.uint8))

    def move(self, target: Any, motion: Matrices, scales: Matrices | None, always: bool = False) -> None:
        """Poses and keys an object or a pose bone."""
        channels = [
            ("location", motion[:, :3, 3], self.tolerance),
            ("rotation_quaternion", poses.quaternions(motion), TURN_TOLERANCE),
        ]
        if scales is not None:
            channels.append(("scale", scales, TURN_TOLERANCE))
        for name, values, tolerance in channels:
            setattr(target, name, values[0])
            self.key(target.id_data, target.path_from_id(name), values, tolerance, always)


def placed_mesh(shape: Shape, name: str, into: Matrices | None = None) -> bpy.types.Mesh:
    mesh, matrix = shape.mesh, shape.matrix if into is None else into @ shape.matrix
    mesh.name = name
    mesh.transform(Matrix(matrix.tolist()))
    if np.linalg.det(matrix) < 0:
        mesh.flip_normals()
    return mesh


def add_objects(stage: Stage, tree: Tree) -> None:
    made: dict[Node | None, Any] = {None: None}
    for node in tree.nodes:
        meshes = [placed_mesh(shape, node.name) for shape in node.shapes]
        obj = made[node] = stage.add(node.name, meshes[0] if meshes else None, made[node.parent])
        for number, mesh in enumerate(meshes[1:], 2):
            stage.add(f"{node.name} {number}", mesh, obj)
        motion = node.local[None] if node.motion is None else node.motion
        stage.move(obj, motion, node.scales, always=node is tree.chassis)


def add_camera(stage: Stage, node: Node, source: Any, lenses: Matrices | None, units: float) -> None:
    data = source.data.copy()
    data.animation_data_clear()
    data.name, data.dof.focus_object = node.name, None
    for name in ("clip_start", "clip_end", "ortho_scale"):
        setattr(data, name, getattr(data, name) * units)
    data.dof.focus_distance *= units
    if lenses is not None:
        data.lens = lenses[0]
        stage.key(data, "lens", lenses[:, None], 1e-3)
    camera = stage.add(node.name, data)
    stage.move(camera, node.motion, None)
    stage.scene.camera = stage.scene.camera or camera
