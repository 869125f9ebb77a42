"""Splitting a mesh loses nothing and leaves the user's mesh alone."""

import bmesh
import bpy
import numpy as np
import pytest
from mathutils import Matrix

from skidpad.scene import arrays
from skidpad.scene.rigging.parts import read_parts
from skidpad.scene.rigging.splitting import split


def laden_object(seed):
    """Two balls side by side, with random data of every kind."""
    rng = np.random.default_rng(seed)
    shape, mesh = bmesh.new(), bpy.data.meshes.new("Laden")
    for y in (0, 3):
        bmesh.ops.create_uvsphere(
            shape, u_segments=7, v_segments=5, radius=1, matrix=Matrix.Translation((2, y, 0))
        )
    shape.to_mesh(mesh)
    obj = bpy.data.objects.new("Laden", mesh)
    bpy.context.scene.collection.objects.link(obj)
    mesh.shade_smooth()
    for name in ("Paint", "Rubber"):
        mesh.materials.append(bpy.data.materials.new(name))
        mesh.uv_layers.new(name=name).uv.foreach_set("vector", rng.random(2 * len(mesh.loops)))
    mesh.uv_layers["Rubber"].active_render = True
    mesh.polygons.foreach_set("material_index", rng.integers(0, 2, len(mesh.polygons)))
    mesh.edges.foreach_set("use_seam", (rng.random(len(mesh.edges)) < 0.5).tolist())
    mesh.attributes.new("wear", "FLOAT", "EDGE").data.foreach_set("value", rng.random(len(mesh.edges)))
    colours = mesh.color_attributes.new("Dirt", "BYTE_COLOR", "CORNER")
    colours.data.foreach_set("color", rng.random(4 * len(mesh.loops)))
    mesh.color_attributes.active_color = colours
    normals = arrays.read(mesh.corner_normals, "vector", np.float32, 3)
    normals += rng.normal(0, 0.1, normals.shape)
    mesh.normals_split_custom_set((normals / np.linalg.norm(normals, axis=1, keepdims=True)).tolist())
    group = obj.vertex_groups.new(name="Soft")
    for vertex in mesh.vertices:
        group.add([vertex.index], rng.random(), "REPLACE")
    obj.shape_key_add(name="Basis")
    dent = obj.shape_key_add(name="Dent")
    dent.data.foreach_set("co", arrays.positions(mesh).ravel() + rng.normal(0, 0.02, 3 * len(mesh.vertices)))
    for frame, value in ((1, 0), (10, 1)):
        dent.value = value
        dent.keyframe_insert("value", frame=frame)
    return obj


def corners(objects):
    """One sorted row of everything seen at each face corner."""
    rows = []
    for obj in objects:
        mesh = obj.evaluated_get(bpy.context.evaluated_depsgraph_get()).data
        assert mesh.uv_layers["Rubber"].active_render and mesh.color_attributes.active_color_name == "Dirt"
        for face in mesh.polygons:
            assert mesh.materials[face.material_index].name == ("Paint", "Rubber")[face.material_index]
            for index in face.loop_indices:
                vertex, edge = mesh.vertices[mesh.loops[index].vertex_index], mesh.loops[index].edge_index
                rows.append(
                    [
                        *mesh.uv_layers["Rubber"].uv[index].vector,
                        *vertex.co,
                        *mesh.corner_normals[index].vector,
                        *mesh.attributes["Dirt"].data[index].color,
                        face.material_index,
                        mesh.edges[edge].use_seam,
                        mesh.attributes["wear"].data[edge].value,
                        vertex.groups[0].weight,
                    ]
                )
    return np.array(sorted(rows))


RULES = {
    "loose part": lambda points: points[:, 1] > 1.5,
    "one side": lambda points: (points[:, 1] > 1.5) & (points[:, 0] > 0),
    "welded": lambda points: points[:, 2] > 0,
}


@pytest.mark.parametrize(
    ("stack", "rule", "live"),
    [
        ([], "loose part", [[], []]),
        ([], "welded", [[], []]),
        (["TRIANGULATE"], "loose part", [["TRIANGULATE"], ["TRIANGULATE"]]),
        (["MIRROR"], "loose part", [["MIRROR"], []]),
        (["MIRROR", "SUBSURF"], "one side", [["SUBSURF"], ["SUBSURF"]]),
        (["ARRAY"], "loose part", [[], []]),
    ],
)
def test_the_pieces_show_just_what_the_object_did(scene, stack, rule, live):
    obj = laden_object(len(stack))
    for kind in stack:
        obj.modifiers.new(kind, kind)
    mesh, points = obj.data, arrays.positions(obj.data)
    scene.frame_set(10)
    before = corners([obj])
    scene.frame_set(1)
    (part,), _ = read_parts([obj], bpy.context.evaluated_depsgraph_get())

    pieces = list(split(obj, RULES[rule](part.vertices).astype(np.int32)).values())

    scene.frame_set(10)
    np.testing.assert_allclose(corners(pieces), before, atol=0.02)
    assert [[entry.type for entry in piece.modifiers if entry.show_viewport] for piece in pieces] == live
    assert all(piece.vertex_groups.keys() == ["Soft"] and not piece.data.validate() for piece in pieces)
    assert np.array_equal(arrays.positions(mesh), points)
    assert (len(bpy.data.objects), len(bpy.data.meshes)) == (2, 3)
