"""How the sample characters fall: joint limits, rest, the time of a bake, and how they hold when powered."""

import os
from pathlib import Path

import bpy
import numpy as np

from harness import report, seconds
from skidpad import api
from skidpad.scene.bake import reading

MODELS = ["cesium-man/CesiumMan.gltf", "kaykit-knight/Knight.glb", "quaternius-human/Animated Human.fbx"]

for path in (Path(os.environ.get("SKIDPAD_SAMPLES", "")) / "models" / name for name in MODELS):
    if not path.exists():
        continue
    bpy.data.batch_remove(bpy.data.objects)
    (bpy.ops.import_scene.fbx if path.suffix == ".fbx" else bpy.ops.import_scene.gltf)(filepath=str(path))
    obj = api.add_ragdoll(next(obj for obj in bpy.context.scene.objects if obj.type == "ARMATURE"))
    bpy.ops.mesh.primitive_plane_add(size=200)
    bpy.context.scene.frame_end = 8 * bpy.context.scene.render.fps
    joints = reading.read_shot(bpy.context).stage.dolls[0].build(0, None)[1]
    recording = api.bake().recording
    low, high = np.array([(joint.low, joint.high) for joint in joints]).swapaxes(0, 1)
    past = np.maximum(low - recording.joints, recording.joints - high).max()
    moving = np.abs(recording.props - recording.props[-1])[..., :3].max(axis=(1, 2)) > 0.002
    report(f"{path.stem}: furthest past a limit", np.degrees(past), "°", at_most=3)
    report(f"{path.stem}: at rest after", recording.times[moving].max(), "s", at_most=5)
    report(f"{path.stem}: baking 8 s", seconds(api.bake), "s")
    obj.skidpad.ragdoll.mode, obj.skidpad.ragdoll.loop = "POWERED", True
    bpy.context.object.location.z = -1  # the floor, which its animation knows nothing of
    wanted = reading.read_shot(bpy.context).stage.dolls[0].animated(None)[..., :3, 3]
    off = np.linalg.norm(api.bake().recording.props[..., :3] - wanted, axis=-1).max()
    report(f"{path.stem}: powered, furthest from its animation", 100 * off, "cm")
