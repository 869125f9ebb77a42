"""Skeletons for the tests of ragdolls."""

import os
from pathlib import Path

import bpy
import numpy as np

from skidpad.scene.bake import reading
from skidpad.scene.ragdolls.bodies import DollBodies

MODELS = ["cesium-man/CesiumMan.gltf", "kaykit-knight/Knight.glb", "quaternius-human/Animated Human.fbx"]


def figure(location=(0, 0, 0.05)):
    """Nameless bones with random rolls, in centimetres."""
    obj = bpy.data.objects.new("Figure", bpy.data.armatures.new("Figure"))
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    bpy.ops.object.mode_set(mode="EDIT")
    random = np.random.default_rng(1)

    def chain(parent, *points):
        for number in range(len(points) - 1):
            bone = obj.data.edit_bones.new("Bone")
            bone.head, bone.tail, bone.roll = *points[number : number + 2], random.uniform(-3, 3)
            bone.parent, parent = parent, bone
        return parent

    hips = chain(None, (0, 0, 95), (0, 0, 115))
    chest = chain(hips, (0, 0, 115), (0, 0, 150))
    chain(chest, (0, 0, 150), (0, -2, 178))
    for s in (-1, 1):
        chain(hips, (10 * s, 0, 92), (10 * s, -2, 50), (10 * s, 0, 8), (10 * s, -18, 3))
        chain(chest, (18 * s, 0, 145), (45 * s, 0, 135), (70 * s, 0, 125))
    bpy.ops.object.mode_set(mode="OBJECT")
    obj.location, obj.scale = location, (0.01,) * 3
    return obj


def sample_path(name):
    path = Path(os.environ.get("SKIDPAD_SAMPLES", "")) / "models" / name
    if not path.exists():
        import pytest  # late, since the benchmarks use `figure` without it

        pytest.skip("needs the sample models")
    return path


def character(name):
    if not name:
        return figure()
    path = sample_path(name)
    (bpy.ops.import_scene.fbx if path.suffix == ".fbx" else bpy.ops.import_scene.gltf)(filepath=str(path))
    return next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE")


def stage(frames):
    bpy.ops.mesh.primitive_plane_add(size=200)
    bpy.context.scene.render.fps, bpy.context.scene.frame_end = 24, frames


def doll_of():
    return reading.read_shot(bpy.context).stage.dolls[0]


def bodies_of(doll):
    return DollBodies(doll, 0, None)


def heads(obj, frame, names=None):
    bpy.context.scene.frame_set(frame)
    return np.array([obj.matrix_world @ obj.pose.bones[n].head for n in names or obj.pose.bones.keys()])
