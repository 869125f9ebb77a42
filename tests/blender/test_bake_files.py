"""Copies of a rig drive by themselves, and a baked file needs no Skidpad."""

import json
import subprocess

import bpy
import numpy as np
import pytest
from cars import base_car, moving_parts, path_of, world_matrices

from skidpad import api
from skidpad.scene.vehicles import roots_in


@pytest.fixture
def root(scene):
    """A baked car that veers left, in a collection of its own."""
    scene.frame_end = 48
    root = base_car()
    collection = bpy.data.collections.new("Garage")
    scene.collection.children.link(collection)
    for obj in list(scene.objects):
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
    root.skidpad.intent.throttle, root.skidpad.intent.steer = 0.5, -0.1
    api.bake()
    return root


@pytest.fixture
def library(root, tmp_path):
    """The car's file. The open file is then an empty one."""
    path = str(tmp_path / "car.blend")
    bpy.ops.wm.save_as_mainfile(filepath=path)
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.context.scene.frame_end = 48
    return path


def load_garage(path, link):
    with bpy.data.libraries.load(path, link=link) as (_, loaded):
        loaded.collections = ["Garage"]
    return loaded.collections[0]


def drive_apart():
    """Bakes the scene's two vehicles, one forward and one backward."""
    _, second = sorted(roots_in(bpy.context.scene), key=lambda root: root.name)
    second.location.x, second.skidpad.intent.throttle = 20, -1
    assert api.bake().backups == []


def assert_apart():
    first, second = sorted(roots_in(bpy.context.scene), key=lambda root: root.name)
    assert path_of(first.skidpad.chassis, [48])[0, 1] < -2
    assert path_of(second.skidpad.chassis, [48])[0, 1] > 2
    assert second.skidpad.chassis["speed"] < -1 < 1 < first.skidpad.chassis["speed"]
    actions = {part.animation_data.action for root in (first, second) for part in moving_parts(root)}
    assert len(actions) == 10


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate(root, linked):
    offset = api.add_offset(root)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate(linked=linked)
    drive_apart()
    assert_apart()
    assert api.add_offset(bpy.data.objects["Car.001"]) != offset


def test_clearing_a_duplicate_keeps_the_original(root):
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.duplicate(linked=True)
    api.clear_bake(bpy.data.objects["Car.001"])
    assert path_of(root.skidpad.chassis, [48])[0, 1] < -2
    assert path_of(bpy.data.objects["Car.001"].skidpad.chassis, [48])[0, 1] == 0


def test_appended_twice(library):
    for _ in range(2):
        bpy.context.scene.collection.children.link(load_garage(library, link=False))
    drive_apart()
    assert_apart()


def test_a_copied_scene(scene, root):
    before = world_matrices(moving_parts(root), [48])
    bpy.ops.scene.new(type="FULL_COPY")
    other = bpy.data.scenes[1]
    bpy.context.window.scene = scene
    (copy,) = roots_in(other)
    copy.skidpad.intent.throttle = -1
    assert api.bake(other).roots == [copy]
    assert api.drive_state(copy, 48).speed < -1
    assert np.array_equal(world_matrices(moving_parts(root), [48]), before)


@pytest.mark.parametrize("library_is_baked", [True, False])
def test_linked_and_overridden(root, tmp_path, request, library_is_baked):
    if not library_is_baked:
        api.clear_bake()
    collection = load_garage(request.getfixturevalue("library"), link=True)
    scene = bpy.context.scene
    scene.collection.children.link(collection)
    with pytest.raises(api.SkidpadError, match="make a library override"):
        api.bake()
    scene.collection.children.unlink(collection)
    for _ in range(2):
        collection.override_hierarchy_create(scene, bpy.context.view_layer)
    for copy in roots_in(scene):
        copy.override_library.is_system_override = False
    drive_apart()
    api.add_offset(roots_in(scene)[0]).location.z = 1
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shot.blend"))
    assert_apart()
    assert max(path_of(copy.skidpad.chassis, [48])[0, 2] for copy in roots_in(bpy.context.scene)) > 0.9
    assert api.bake().backups == []
    api.clear_bake()
    bpy.ops.wm.save_mainfile()
    bpy.ops.wm.revert_mainfile()
    assert [path_of(copy.skidpad.chassis, [48])[0, 1] for copy in roots_in(bpy.context.scene)] == [0, 0]


def test_an_excluded_vehicle_is_left_out(root):
    other = base_car("Other")  # in the same spot
    bpy.context.view_layer.layer_collection.children["Garage"].exclude = True
    assert api.bake().roots == [other]


PLAYER = """
import bpy, json, sys
assert not hasattr(bpy.types.Object, "skidpad")
bpy.context.scene.frame_set(40, subframe=0.25)
found = {obj.name: [list(row) for row in obj.matrix_world] for obj in bpy.data.objects}
found["speed"] = bpy.data.objects["Car Chassis"]["speed"]
json.dump(found, open(sys.argv[-1], "w"))
"""


@pytest.mark.skipif(not bpy.app.binary_path, reason="needs Blender as a program")
def test_the_file_plays_the_same_without_skidpad(root, tmp_path):
    api.add_offset(root, 0).location.z = 0.1
    objects = list(bpy.data.objects)
    expected = world_matrices(objects, [40.25])[0]
    speed = api.drive_state(root).speed
    bpy.context.scene.frame_set(1)
    blend, result = str(tmp_path / "shot.blend"), tmp_path / "played.json"
    bpy.ops.wm.save_as_mainfile(filepath=blend)
    command = [bpy.app.binary_path, "-b", "--factory-startup", "--disable-autoexec", blend]
    subprocess.run([*command, "--python-expr", PLAYER, "--", result], check=True, capture_output=True)
    played = json.loads(result.read_text())
    assert np.array_equal([played[obj.name] for obj in objects], expected)
    assert played["speed"] == pytest.approx(speed)
