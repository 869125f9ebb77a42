"""Brings a model file into the scene through Blender's own importers."""

import os
from pathlib import Path
from typing import Any

import bpy

from ..sim import SkidpadError


def _append(filepath: str) -> set[str]:
    """Appends the objects that the file's scenes show, or all of them if it holds no scene."""
    library: Any = bpy.data.libraries.load(filepath)
    with library as (source, target):
        target.scenes = source.scenes[:1]
        target.objects = [] if source.scenes else source.objects
    collection: Any = bpy.context.collection
    for scene in target.scenes:
        for child in scene.collection.children:
            collection.children.link(child)
        for obj in scene.collection.objects:
            collection.objects.link(obj)
        bpy.data.scenes.remove(scene)
    for obj in target.objects:
        collection.objects.link(obj)
    return {"FINISHED"}


IMPORTERS: dict[str, Any] = {
    ".glb": lambda filepath: bpy.ops.import_scene.gltf(filepath=filepath),
    ".gltf": lambda filepath: bpy.ops.import_scene.gltf(filepath=filepath),
    ".fbx": lambda filepath: bpy.ops.import_scene.fbx(filepath=filepath),
    ".obj": lambda filepath: bpy.ops.wm.obj_import(filepath=filepath),
    ".blend": _append,
}


def import_model(filepath: str | os.PathLike[str]) -> list[bpy.types.Object]:
    """Imports a GLB, glTF, FBX, OBJ or .blend file into the current scene, and returns the new objects."""
    path = Path(bpy.path.abspath(os.fspath(filepath))).absolute()
    importer = IMPORTERS.get(path.suffix.lower())
    if importer is None:
        raise SkidpadError(f"{path.name} is not a model file; use one of {', '.join(IMPORTERS)}")
    if not path.is_file():
        raise SkidpadError(f"{path} does not exist")
    before = set(bpy.data.user_map())
    try:
        importer(str(path))
        problem = "it holds no objects"
    except (RuntimeError, OSError) as error:
        problem = str(error).strip().splitlines()[-1].removeprefix("Error: ")
    else:
        scene: Any = bpy.context.scene
        if added := [obj for obj in scene.objects if obj not in before]:
            bpy.context.view_layer.update()
            return added
    bpy.data.batch_remove(set(bpy.data.user_map()) - before)
    raise SkidpadError(f"{path.name} could not be imported: {problem}")
