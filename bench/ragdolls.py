"""How the sample characters fall: joint limits, rest, the time of a bake, and how they hold when powered."""

import os
from dataclasses import replace
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix

from harness import report, seconds
from skidpad import api
from skidpad.scene.bake import reading
from skidpad.scene.bake.simulating import Run
from skidpad.scene.ragdolls.skeleton import limbs_of

MODELS = ["cesium-man/CesiumMan.gltf", "kaykit-knight/Knight.glb", "quaternius-human/Animated Human.fbx"]
DROPS = 20
FALLS = {"random falls": (0, 1.3), "high falls": (4, 10)}  # m


def fall(shot):
    """The degrees by which a joint passes its limit, and the seconds until it is within 2 mm of its end."""
    run = Run(shot)
    recording = run.recording()
    low, high = np.array([(joint.low, joint.high) for joint in run.simulation.joints]).swapaxes(0, 1)
    moving = np.abs(recording.props - recording.props[-1])[..., :3].max(axis=(1, 2)) > 0.002
    return np.degrees(np.maximum(low - recording.joints, recording.joints - high).max()), recording.times[
        moving
    ].max()


def random_fall(floor, random, heights):
    """From a tilt and a height, onto a slope."""
    floor.rotation_euler = (*random.uniform(-0.1, 0.1, 2), 0)
    pose = np.array(Euler((*random.uniform(-0.3, 0.3, 2), random.uniform(-3, 3))).to_matrix().to_4x4())
    shot = reading.read_shot(bpy.context)
    (doll,) = shot.stage.dolls
    heads = (pose @ doll.animated(None)[0])[:, :3, 3] @ np.array(floor.matrix_world)[:3, 2]
    lowest = (heads - doll.radii - [limb.length for limb in doll.limbs]).min()
    pose[2, 3] = random.uniform(*heights) - lowest  # so that no foot starts through the floor
    world = pose @ doll.world
    shot.stage.dolls = [replace(doll, world=world, limbs=limbs_of(doll.obj, Matrix(world[0])))]
    return fall(shot)


for path in (Path(os.environ.get("SKIDPAD_SAMPLES", "")) / "models" / name for name in MODELS):
    if not path.exists():
        continue
    bpy.data.batch_remove(bpy.data.objects)
    obj = api.add_ragdoll(path)
    bpy.ops.mesh.primitive_plane_add(size=200)
    floor, random = bpy.context.object, np.random.default_rng(0)
    bpy.context.scene.frame_end = 8 * bpy.context.scene.render.fps
    past, rest = fall(reading.read_shot(bpy.context))
    report(f"{path.stem}: furthest past a limit", past, "°", at_most=3)
    report(f"{path.stem}: at rest after", rest, "s", at_most=5)
    report(f"{path.stem}: baking 8 s", seconds(api.bake), "s")
    for label, heights in FALLS.items():
        past, rest = np.transpose([random_fall(floor, random, heights) for _ in range(DROPS)])
        report(f"{path.stem}: of {DROPS} {label}, moving after 5 s", (rest > 5).sum(), "", at_most=0)
        report(f"{path.stem}: of {DROPS} {label}, furthest past a limit", past.max(), "°", at_most=3)
    obj.skidpad.ragdoll.mode, obj.skidpad.ragdoll.loop = "POWERED", True
    floor.location.z, floor.rotation_euler = -1, (0, 0, 0)  # its animation knows nothing of a floor
    wanted = reading.read_shot(bpy.context).stage.dolls[0].animated(None)[..., :3, 3]
    off = np.linalg.norm(api.bake().recording.props[:, : wanted.shape[1], :3] - wanted, axis=-1).max()
    report(f"{path.stem}: powered, furthest from its animation", 100 * off, "cm")
