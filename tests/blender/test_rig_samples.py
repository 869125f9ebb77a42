"""Every labelled sample rigs with no manual step and drives nose first, also after being scrambled."""

import zlib

import bpy
import numpy as np
import pytest
import unrigged as models
from cars import key_intent, moving_parts, world_matrices
from mathutils import Matrix, Quaternion
from unrigged import assert_same_shape, in_space_of, seen, seen_on, snapshot

from skidpad import api
from skidpad.scene import arrays
from skidpad.scene.vehicles import root_of

WHEELED = [
    "cesium-milk-truck",
    "gazebo-ambulance",
    "gazebo-prius",
    "kaykit-sedan",
    "kenney-kart",
    "kenney-monster-truck",
    "kenney-suv",
    "kikizana-red-dragon",
    "quaternius-sports-car",
    "quaternius-suv-blend",
    "scaranto-race-car",
    "sketchbook-car",
    "zhabotinsky-sedan",
    "zsky-jeep",
]


def scrambled(objects, rng):
    """Joins, renames, turns, moves, scales and nests a model. Returns its top and the matrix applied."""
    meshes = [obj for obj in objects if obj.type == "MESH" and obj.visible_get()]
    for obj in meshes:
        obj.data = obj.data.copy()
    mesh = models.joined(meshes)
    tops = [obj for obj in bpy.context.scene.objects if obj.parent is None]
    for block in (*bpy.data.objects, *bpy.data.materials, mesh.data):
        block.name = f"Object_{rng.integers(1000)}"
    size, total = np.ptp(seen(), axis=0).max(), Matrix()
    for _ in range(2):
        turn, scale = Quaternion(rng.normal(size=4)).normalized(), 10 ** rng.uniform(-0.7, 0.7)
        matrix = Matrix.LocRotScale(rng.normal(size=3) * size * total.median_scale, turn, [scale] * 3)
        tops, total = [models.empty("Node", tops, matrix)], matrix @ total
    return tops, total


def road_wheels(label):
    """The labelled tyres as (centre, radius), with a dual pair as one."""
    wheels = []
    for tyre in label.get("tyres", ()):
        centre, radius = np.array(tyre["centre"]), tyre["radius"]
        twin = next(
            (w for w in wheels if np.linalg.norm(w[0] - centre) < 1.3 * tyre["width"] < 2 * radius), None
        )
        if twin and len(label["tyres"]) > label["road_wheels"]:
            twin[0] = (twin[0] + centre) / 2
        else:
            wheels.append([centre, radius])
    return wheels


def assert_matches_label(root, label, to_world):
    """`to_world` takes the label's space to where the rigged body now is."""
    assert len(root.skidpad.wheels) == label["road_wheels"]
    to_vehicle = root.matrix_world.inverted() @ to_world
    for name, axis in (("up", (0, 0, 1)), ("forward", (0, -1, 0))):
        if name in label:
            assert np.array(to_vehicle.to_3x3().normalized()) @ label[name] @ axis > 0.999, name
    for centre, radius in road_wheels(label):
        hub, size = arrays.transformed(centre, to_vehicle), radius * to_vehicle.median_scale
        wheel = min(root.skidpad.wheels, key=lambda wheel: np.linalg.norm(wheel.hub.location[:] - hub))
        assert np.linalg.norm(wheel.hub.location[:] - hub) < 0.05 * size
        assert wheel.radius == pytest.approx(size, rel=0.06)


def assert_drives_true(root):
    wheels = root.skidpad.wheels
    for wheel in wheels:
        local = in_space_of(wheel.spin, seen_on(wheel.spin))
        assert np.hypot(local[:, 1], local[:, 2]).max() == pytest.approx(wheel.radius, rel=0.07)
        assert np.abs(local[:, 1:].max(axis=0) + local[:, 1:].min(axis=0)).max() < 0.14 * wheel.radius
    key_intent(root, "throttle", {1: 0.3})
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 1, 72
    bpy.ops.skidpad.bake()
    start, end = np.linalg.inv(root.matrix_world) @ world_matrices(moving_parts(root), [1, 72])
    x, y, z = end[0, :3, 3] - start[0, :3, 3]
    assert -y > 1 and abs(x) < 0.03 * -y and abs(z) < 0.03 * -y and end[0, 2, 2] > 0.99
    for wheel in wheels:
        assert wheel.spin.rotation_euler[0] * wheel.radius == pytest.approx(-y, rel=0.04)


@pytest.mark.parametrize("scramble", [False, True], ids=["imported", "scrambled"])
@pytest.mark.parametrize("name", WHEELED)
def test_a_sample_rigs_and_drives(import_model, labels, name, scramble):
    objects, applied = import_model(name), Matrix()
    if scramble:
        objects, applied = scrambled(objects, np.random.default_rng(zlib.crc32(name.encode())))
    state, before, notes = snapshot(), seen(), []
    placed = {obj: obj.matrix_world.copy() for obj in bpy.context.scene.objects if obj.type == "MESH"}

    root = api.rig(objects, report=notes.append)

    on_wheels = {obj for wheel in root.skidpad.wheels for obj in wheel.hub.children_recursive}
    body = next(obj for obj in placed if root_of(obj) and obj not in on_wheels)
    assert_matches_label(root, labels[name], body.matrix_world @ placed[body].inverted() @ applied)
    assert len(seen()) == len(before)
    if "Kept its size" in notes[1] and "stays upright" in notes[2]:
        assert_same_shape(seen(), before, 2e-3)
    assert_drives_true(root)
    api.unrig(root)
    bpy.context.scene.frame_set(1)
    assert snapshot() == state


def test_a_parts_kit_gets_a_clear_message(import_model):
    import_model("godot-truck-town")
    state = snapshot()
    with pytest.raises(RuntimeError, match="parts kit"):
        bpy.ops.skidpad.rig()
    assert snapshot() == state
