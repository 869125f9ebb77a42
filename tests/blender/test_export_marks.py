"""Skid marks in exported files, read back by readers that are not Blender's."""

import bpy
import numpy as np
import pytest
import ufbx
from effect_scenes import attribute, evaluated, locking_car, road, shown_points
from glb import Glb

from skidpad import api, cli
from skidpad.scene.importers import all_blocks

END = 30  # halfway through the slide
NAME = "Car Skid Marks"


@pytest.fixture
def car(scene):
    road()
    root = locking_car(location=(40, -20, 0))
    root.rotation_euler.z = 0.7
    api.bake()
    api.add_skid_marks(root)
    scene.frame_start, scene.frame_end = END - 2, END
    return root


def assert_as_shown(points, alphas):
    """Each vertex is one that Blender shows at the last frame, with its opacity, and none is missing."""
    marks = bpy.data.objects[NAME]
    shown, opacity = shown_points(marks, END), attribute(evaluated(marks, END).data, "opacity")
    assert 50 < len(shown) < len(marks.data.vertices) and np.ptp(opacity) > 0.3
    distances = np.linalg.norm(points[:, None] - shown, axis=2)
    assert max(distances.min(axis=0).max(), distances.min(axis=1).max()) < 1e-4
    assert alphas == pytest.approx(opacity[distances.argmin(axis=1)], abs=0.01)


@pytest.mark.parametrize("preset", ["GENERAL", "GODOT"])
def test_gltf_blends_still_marks_by_their_vertices(car, tmp_path, preset):
    before = all_blocks()
    assert not api.export(tmp_path / "a.glb", preset=preset).warnings
    assert all_blocks() == before
    file = Glb(tmp_path / "a.glb")
    (primitive,) = file.json["meshes"][file.nodes[file.names.index(NAME)]["mesh"]]["primitives"]
    material = file.json["materials"][primitive["material"]]
    assert material["alphaMode"] == "BLEND" and "baseColorTexture" in material["pbrMetallicRoughness"]
    colours = file.array(primitive["attributes"]["COLOR_0"])
    for time in (0, END / 24):
        assert_as_shown(file.points(NAME, time), colours[:, 3] / colours[:, 0])  # white, in any integer type


def test_unreal_gets_them_in_a_file_of_their_own(car, tmp_path):
    done = api.export(tmp_path / "a.fbx", preset="UNREAL")
    assert [file.name for file in done.files] == ["a.fbx", "a_Skid_Marks.fbx"]
    file = ufbx.load_file(str(done.files[1]))
    node = next(node for node in file.nodes if node.name == NAME)
    mesh = node.mesh
    points = np.array([tuple(point) for point in mesh.vertices])[list(mesh.vertex_indices)]
    x, y, z = (points + tuple(node.local_transform.translation)).T / 100
    colours = mesh.vertex_color
    alphas = np.array([tuple(colour)[3] for colour in colours.values])[list(colours.indices)]
    assert_as_shown(np.column_stack([y, -x, z]), alphas)


def test_an_fbx_material_shows_their_opacity_and_colour(car, tmp_path):
    car.skidpad.effects.marks.rubber_colour = (0.2, 0, 0)
    api.export(tmp_path / "a.fbx")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.import_scene.fbx(filepath=str(tmp_path / "a.fbx"))
    mesh = bpy.data.objects[NAME].data
    (link,) = mesh.materials[0].node_tree.nodes["Principled BSDF"].inputs["Alpha"].links
    image = link.from_node.image
    width, height = image.size
    middle = np.reshape(image.pixels, (height, width, 4))[:, width // 2]
    rows = [int(corner.vector.y * height) for corner in mesh.uv_layers[0].uv]
    assert middle[rows, 3] == pytest.approx([c.color[3] for c in mesh.color_attributes[0].data], abs=0.02)
    assert middle[-1, :3] == pytest.approx((0.484, 0, 0), abs=0.01)  # in sRGB


def test_when_they_are_left_out(car, scene, tmp_path):
    def exported(**options):
        warnings = api.export(tmp_path / "a.glb", overwrite=True, **options).warnings
        return NAME in Glb(tmp_path / "a.glb").names, len(warnings)

    assert exported(skid_marks=False) == (False, 0)
    assert exported(root_motion=False) == (False, 1)
    bpy.data.objects[NAME].hide_render = True
    assert exported() == (False, 0)
    bpy.data.objects[NAME].hide_render = False
    scene.frame_start, scene.frame_end = 1, 3  # before the brakes
    assert exported() == (False, 0)


def test_the_command_line_has_the_switch(car, tmp_path):
    shot = str(tmp_path / "shot.blend")
    bpy.ops.wm.save_as_mainfile(filepath=shot)
    for switches in ([], ["--no-skid-marks"]):
        assert cli.main(["export", shot, "--force", *switches]) == 0
        assert (NAME in Glb(tmp_path / "shot.glb").names) == (not switches)
