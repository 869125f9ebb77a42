"""Belts on rigs of any layout, posed by hand."""

import subprocess

import bpy
import numpy as np
import pytest
from glb import Glb
from tanks import LAYOUTS, THICKNESS, assert_rigid_and_closed, bare_rig, link_points, plates, roll
from unrigged import reopen, select

from skidpad import api
from skidpad.scene import belts
from skidpad.scene.generated import add_generated_wheel

PLAYER = """
import sys, bpy, numpy
bpy.context.scene.frame_set(7, subframe=0.25)
belt = bpy.data.objects["Vehicle Belt Left"].evaluated_get(bpy.context.evaluated_depsgraph_get())
numpy.save(sys.argv[-1], [belt.matrix_world @ vertex.co for vertex in belt.data.vertices])
"""


@pytest.fixture
def root(scene):
    """Keyed to run 3 m on the left and -1 m on the right, with a wheel rising."""
    root = bare_rig("rollers")
    api.add_belts(root, THICKNESS)
    scene.frame_end = 13
    for frame, share in ((1, 0), (13, 1)):
        roll(root, 3 * share, -share)
        root.skidpad.wheels[6].hub.delta_location.z = 0.12 * share
        for wheel in root.skidpad.wheels:
            wheel.spin.keyframe_insert("rotation_euler", index=0, frame=frame)
            wheel.hub.keyframe_insert("delta_location", index=2, frame=frame)
    scene.frame_set(1)
    return root


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_wraps_every_wheel_through_any_travel(layout):
    root, random = bare_rig(layout), np.random.default_rng(5)
    left, right = api.add_belts(root, THICKNESS)
    rest, wheels = link_points(left), list(root.skidpad.wheels)[::2]
    assert rest[..., 2].min() == pytest.approx(0, abs=0.006)
    assert (rest[..., 0].min(), rest[..., 0].max()) == pytest.approx((0.8, 1.2))
    assert link_points(right) + np.array((2, 0, 0)) == pytest.approx(rest, abs=1e-5)
    for _ in range(12):
        roll(root, random.uniform(-500, 500), 0)
        for wheel in wheels:
            on_ground = wheel.hub.location.z < wheel.radius + 0.01
            wheel.hub.delta_location.z = on_ground * random.uniform(-0.3, 0.3) * wheel.radius
        points = link_points(left)
        assert_rigid_and_closed(points, rest)
        chain = np.linspace(
            points[:, [0, 1, 4, 5]].mean(axis=1), points[:, [2, 3, 6, 7]].mean(axis=1), 9
        ).reshape(-1, 3)
        for wheel in wheels:
            nearest = np.linalg.norm(chain - wheel.hub.matrix_world.translation[:], axis=1).min()
            assert wheel.radius - THICKNESS - 0.01 < nearest < wheel.radius, wheel.name


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("droop", [0, -0.1])
def test_the_bottom_run_moves_by_its_own_tracks_travel(layout, droop):
    root = bare_rig(layout)
    made = api.add_belts(root, THICKNESS)
    for wheel in root.skidpad.wheels:
        wheel.hub.delta_location.z = droop * (wheel.hub.location.z < wheel.radius + 0.01)
    roll(root, 100, 100)
    before = [plates(link_points(belt)) for belt in made]
    roll(root, 100.3, 99.8)
    for belt, start, travel in zip(made, before, (0.3, -0.2), strict=True):
        below = (start[:, 2] < droop + THICKNESS) & (np.abs(start[:, 1]) < 0.55)
        moved = (plates(link_points(belt)) - start)[below]
        assert len(moved) > 3 and np.abs(moved - (0, travel, 0)).max() < 2e-4


def test_the_switch_and_the_colour(root):
    own = bpy.data.materials.new("Rubber")
    left, right = api.add_belts(root, THICKNESS, material=own)

    def shown():
        return left.evaluated_get(bpy.context.evaluated_depsgraph_get()).material_slots[0].material.original

    root.skidpad.style.material = bpy.data.materials.new("Camouflage")
    assert shown() == own and len(root.skidpad.chassis.children) == len(root.skidpad.wheels) + 2
    root.skidpad.style.track_colour = (0.5, 0.1, 0)
    root.skidpad.belts.link_length = 0.1
    assert shown().diffuse_color[:3] == pytest.approx((0.5, 0.1, 0))
    root.skidpad.style.use_track_colour = False
    assert shown() == own
    root.skidpad.belts.show = False
    assert left.hide_render and right.hide_render and not left.visible_get()


def test_a_bake_refits_it_to_edited_wheels():
    root = bare_rig("two wheels")
    left, _ = api.add_belts(root, THICKNESS)
    count = len(link_points(left))
    for wheel in root.skidpad.wheels:
        wheel.radius, wheel.hub.location.y = 0.3, 2 * wheel.hub.location.y
        add_generated_wheel(wheel.spin, 0.24, 0.3)
    bpy.context.scene.frame_end = 2
    api.bake()
    points = link_points(left, 1, world=False)
    assert len(points) > 1.5 * count and np.ptp(points[..., 1]) == pytest.approx(4.6, abs=0.03)


@pytest.mark.parametrize("linked", [False, True])
def test_a_duplicate_runs_on_its_own_wheels(root, linked):
    before = link_points(root.skidpad.belts.left, 9)
    select([root, *root.children_recursive])
    bpy.ops.object.duplicate(linked=linked)
    copy = bpy.data.objects[f"{root.name}.001"]
    copy.location.y = 20
    assert link_points(copy.skidpad.belts.left, 9) - (0, 20, 0) == pytest.approx(before, abs=1e-4)
    for wheel in copy.skidpad.wheels:
        wheel.spin.animation_data_clear()
        wheel.hub.animation_data_clear()
    roll(copy, 0, 0)
    assert np.array_equal(link_points(copy.skidpad.belts.left, 3), link_points(copy.skidpad.belts.left, 9))
    copy.skidpad.belts.link_length = 0.1
    assert np.array_equal(link_points(root.skidpad.belts.left, 9), before)


def test_it_plays_after_a_reload_and_without_skidpad(root, tmp_path):
    expected = link_points(root.skidpad.belts.left, 7.25)
    assert np.abs(expected - link_points(root.skidpad.belts.left, 1)).max() > 1
    blend, played = tmp_path / "tank.blend", tmp_path / "played.npy"
    reopen(blend)
    assert np.array_equal(link_points(bpy.data.objects["Vehicle Belt Left"], 7.25), expected)
    command = [bpy.app.binary_path, "-b", "--factory-startup", "--disable-autoexec", blend]
    subprocess.run([*command, "--python-expr", PLAYER, "--", played], check=True, capture_output=True)
    assert np.load(played) == pytest.approx(expected.reshape(-1, 3), abs=1e-5)


@pytest.mark.parametrize("structure", ["OBJECTS", "ARMATURE"])
def test_an_export_holds_each_link_moving(root, tmp_path, structure):
    root.location, root.rotation_euler.z, root.scale = (5, 3, 0), 0.6, (2, 2, 2)
    api.export(tmp_path / "tank.glb", structure=structure)
    glb, belt = Glb(tmp_path / "tank.glb"), root.skidpad.belts.left
    start = min(times[0] for times, _ in glb.tracks.values())
    for frame in (1, 8):
        points = link_points(belt, frame)
        for number in range(0, len(points), 7):
            # An armature has one skinned mesh for the whole belt.
            name = belt.name if structure == "ARMATURE" else f"{belt.name} Link {number + 1}"
            written = glb.points(name, start + (frame - 1) / 24)
            assert np.linalg.norm(written[:, None] - points[number], axis=2).min(axis=0).max() < 1e-3


def test_removing_and_unrigging_leave_nothing_broken(root):
    api.remove_belts(root)
    assert not (bpy.data.meshes or bpy.data.node_groups or belts.follows(root))
    left, _ = api.add_belts(root, THICKNESS)
    rest = link_points(left)
    assert left in api.unrig(root)
    assert not (left.modifiers or left.animation_data or bpy.data.node_groups)
    assert np.ptp(link_points(left), axis=(0, 1)) == pytest.approx(np.ptp(rest, axis=(0, 1)), abs=0.03)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((0.2,), "radius must exceed"),
        ((float("nan"),), "thickness"),
        (("1",), "thickness"),
        ((0.05, -1), "link_length"),
    ],
)
def test_bad_input_adds_nothing(arguments, message):
    root = bare_rig("rollers")
    with pytest.raises(api.SkidpadError, match=message):
        api.add_belts(root, *arguments)
    assert not bpy.data.meshes
