"""Fixtures for the tests inside Blender, where `skidpad` is the enabled add-on itself."""

import bpy
import pytest


@pytest.fixture(autouse=True)
def scene():
    """Every test starts in an empty file with factory settings."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return bpy.context.scene


def _append_objects(filepath):
    with bpy.data.libraries.load(filepath) as (available, loaded):
        loaded.objects = available.objects
    for obj in loaded.objects:
        bpy.context.scene.collection.objects.link(obj)


@pytest.fixture
def import_model(samples, labels):
    """`import_model(name)` imports a sample with default settings, and returns its objects, selected."""
    importers = {
        ".glb": bpy.ops.import_scene.gltf,
        ".gltf": bpy.ops.import_scene.gltf,
        ".fbx": bpy.ops.import_scene.fbx,
        ".obj": bpy.ops.wm.obj_import,
        ".blend": _append_objects,
    }

    def load(name):
        path = samples / "models" / labels[name]["file"]
        before = set(bpy.context.scene.objects)
        importers[path.suffix.lower()](filepath=str(path))
        bpy.context.view_layer.update()
        objects = [obj for obj in bpy.context.view_layer.objects if obj not in before]
        for obj in bpy.context.view_layer.objects:
            obj.select_set(obj not in before)
        bpy.context.view_layer.objects.active = objects[0]
        return objects

    return load
