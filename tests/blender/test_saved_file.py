"""A file of format version 1 opens whole and bakes as it did. `tools/inside/saved_file.py` wrote it."""

import gzip
import json

import bpy
import numpy as np
import pytest
import unseen_panels
from random_actions import select

from skidpad import api
from skidpad.scene.bake import reading
from tools.inside import features
from tools.inside.saved_file import BLEND, VALUES, owners, plain


@pytest.fixture(autouse=True)
def _opened(scene):
    bpy.ops.wm.open_mainfile(filepath=str(BLEND))


def places():
    """Of every object and bone, at the first and the last frame."""
    scene, found = bpy.context.scene, {}
    for frame in (1, features.LAST_FRAME):
        scene.frame_set(frame)
        for obj in scene.objects:
            bones = [obj.matrix_world @ bone.head for bone in obj.pose.bones] if obj.pose else []
            found.setdefault(obj.name, []).append([obj.matrix_world.translation[:], *bones])
    return {name: np.array(points) for name, points in found.items()}


def test_every_stored_value_is_as_it_was_saved():
    saved, blocks = json.loads(gzip.decompress(VALUES.read_bytes())), owners()
    assert sum(map(len, saved.values())) > 3000
    for name, values in saved.items():
        assert {path: plain(blocks[name].path_resolve(path)) for path in values} == values, name


def test_it_bakes_to_about_the_same_motion():
    before = places()
    assert not api.clear_bake()  # or it took its own keys for the user's
    baked = api.bake()
    assert not baked.backups
    after = places()
    assert after.keys() == before.keys()
    moved = {name: np.linalg.norm(points[1] - points[0], axis=1).max() for name, points in before.items()}
    missed = {name: np.linalg.norm(after[name] - points, axis=2).max() for name, points in before.items()}
    assert not {name: miss for name, miss in missed.items() if miss > 0.05 + 0.1 * moved[name]}
    chassis = [root.skidpad.chassis.name for root in baked.roots]
    assert min(moved[name] for name in (*chassis, "Crate.001", "Doll", "Walker")) > 0.1


def test_its_takes_versions_and_panels_work():
    root = bpy.data.objects["Driven"]
    api.switch_take(root, 0)
    api.switch_version(root, 1)
    assert api.playing_take(root) == "Take 1" and root.skidpad.bake.active_version == 1
    for root in reading.roots_to_bake(bpy.context):
        select([root])
        unseen_panels.draw_all()
