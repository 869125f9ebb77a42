"""Imported models keep their shapes and places in an export."""

import bpy
import numpy as np
import pytest
from cars import world_matrices
from glb import Glb

from skidpad import api
from skidpad.scene import arrays


@pytest.mark.parametrize("name", ["cesium-milk-truck", "quaternius-tank"])
def test_a_rigged_sample_is_where_blender_has_it(scene, import_model, tmp_path, name):
    root = api.rig(import_model(name))
    root.skidpad.intent.throttle, root.skidpad.intent.steer, scene.frame_end = 1, 0.5, 12
    api.bake()
    api.export(tmp_path / "a.glb", preset="GODOT")
    file = Glb(tmp_path / "a.glb")
    written = np.concatenate([file.points(node["name"], 11 / 24) for node in file.nodes if "mesh" in node])
    meshes = [obj for obj in root.children_recursive if obj.type == "MESH" and not obj.hide_render]
    shown = []
    for obj, matrix in zip(meshes, world_matrices(meshes, [12])[0], strict=True):
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        shown.append(arrays.positions(mesh)[arrays.corner_vertices(mesh)] @ matrix[:3, :3].T + matrix[:3, 3])
    directions = np.random.default_rng(0).standard_normal((3, 40))
    reach = [(points @ directions).max(axis=0) for points in (written, np.concatenate(shown))]
    assert reach[0] == pytest.approx(reach[1], abs=2e-3)
