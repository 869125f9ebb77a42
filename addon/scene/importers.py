"""Brings a model file into the scene through Blender's own importers."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy

from ..sim import SkidpadError


def all_blocks() -> set[Any]:
    """Every data-block of the file."""
    lists = (entry.identifier for entry in bpy.data.bl_rna.properties if entry.type == "COLLECTION")
    return {block for name in lists for block in getattr(bpy.data, name)}


@contextmanager
def undone_on_error() -> Iterator[None]:
    """Removes the data-blocks that were made inside it, if it fails."""
    before = all_blocks()
    try:
        yield
    except Exception:
        bpy.data.batch_remove(all_blocks() - before)
        raise


def open_collection() -> bpy.types.Collection:
    """The active collection, or the scene's own if that one is linked and takes no new objects."""
    active: Any = bpy.context.collection
    return bpy.context.scene.collection if active.library or active.override_library else active


def _append(filepath: str) -> None:
    """Appends the objects that the file's scenes show, or all of them if it holds no scene."""
    libraries: Any = bpy.data.libraries
    with libraries.load(filepath) as (source, target):
        target.scenes = source.scenes[:1]
        target.objects = [] if source.scenes else source.objects
    collection = open_collection()
    for scene in target.scenes:
        for child in scene.collection.children:
            collection.children.link(child)
        for obj in scene.collection.objects:
            collection.objects.link(obj)
        bpy.data.scenes.remove(scene)
    for obj in target.objects:
        collection.objects.link(obj)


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
    before = set(bpy.context.scene.objects)
    with undone_on_error():
        try:
            importer(str(path))
        except (RuntimeError, OSError) as error:
            problem = str(error).strip().splitlines()[-1].removeprefix("Error: ")
            raise SkidpadError(f"{path.name} could not be imported: {problem}") from error
        added = [obj for obj in bpy.context.scene.objects if obj not in before]
        if not added:
            raise SkidpadError(f"{path.name} holds no objects")
    bpy.context.view_layer.update()
    return added
