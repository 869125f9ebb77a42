"""Correcting a rig, and scaling it."""

import contextlib

import bpy
import numpy as np
import pytest
import unrigged as models
from cars import RADIUS, key_intent, world_matrices
from mathutils import Euler, Matrix
from unrigged import HUBS, assert_base_rig, assert_same_shape, seen, seen_on, snapshot

from skidpad import api
from skidpad.scene.vehicles import read_settings, read_vehicle
from skidpad.ui import gizmos

NAMES = ["Front Left", "Front Right", "Rear Left", "Rear Right"]


def rigged(objects=None):
    return api.rig(objects or models.car())


def drive(root, frames=40):
    key_intent(root, "throttle", {1: 0.6})
    key_intent(root, "steer", {1: 0.8})
    bpy.context.scene.frame_end = frames
    assert bpy.ops.skidpad.bake() == {"FINISHED"}


def test_a_removed_wheel_can_be_added_again_and_all_is_sized_as_before(scene):
    objects = models.car()
    state, before = snapshot(), seen()
    root = rigged(objects)
    root.skidpad.controller.top_speed = 12
    root.skidpad.axles[1].damper_rate = 999
    first = read_settings(root, scene)
    for _ in range(2):
        assert bpy.ops.skidpad.remove_wheel() == {"FINISHED"}
    assert len(root.skidpad.axles) == 1 and objects[1].parent == root.skidpad.chassis
    assert_same_shape(seen(), before)

    models.select(objects[1:3])
    assert bpy.ops.skidpad.add_wheel() == {"FINISHED"}

    assert_base_rig(root)
    again = read_settings(root, scene)
    assert root.skidpad.wheels.keys() == NAMES and again.controller.top_speed == 12
    for was, now in zip([*first.axles, first.body], [*again.axles, again.body], strict=True):
        for name, value in vars(was).items():
            assert getattr(now, name) == pytest.approx(value, rel=1e-3, abs=1e-4), name
    api.unrig(root)
    assert snapshot() == state


@pytest.mark.parametrize("mirrored", [False, True])
def test_faces_selected_in_edit_mode_become_wheels(mirrored):
    root = rigged()
    middle = np.array([(0.8, 0, RADIUS), (-0.8, 0, RADIUS)])
    extra = models.joined(
        [models.box("Rack", (0.3, 0, 1.3), (0.6, 1, 0.1)), *models.tyres(middle[: 2 - mirrored])]
    )
    if mirrored:
        extra.modifiers.new("Mirror", "MIRROR")
    extra.parent, mesh = root.skidpad.chassis, extra.data
    for items in (mesh.vertices, mesh.edges, mesh.polygons):
        items.foreach_set("select", [False] * len(items))
    for face in mesh.polygons[6:]:
        face.select = True
    before = seen()
    bpy.ops.object.mode_set(mode="EDIT")

    assert bpy.ops.skidpad.add_wheel() == {"FINISHED"}

    assert_base_rig(root, [*HUBS[:2], *middle, *HUBS[2:]])
    assert [wheel.axle for wheel in root.skidpad.wheels] == [0, 0, 1, 1, 2, 2]
    assert_same_shape(seen(), before)
    api.unrig(root)
    assert extra.data == mesh and len(bpy.context.scene.objects) == 6


def test_a_part_within_a_wheel_joins_it():
    root = rigged()
    nut = models.box("Nut", HUBS[2] + (0.12, 0.1, 0), (0.02,) * 3)
    assert api.add_wheel(root, nut) == [2]
    assert nut.parent == root.skidpad.wheels[2].spin and len(root.skidpad.wheels) == 4


@pytest.mark.parametrize("twin_in_body", [True, False])
def test_mirror_takes_the_twin_from_the_body_or_makes_one(twin_in_body):
    objects = models.car()
    before = seen()
    root = rigged(objects)
    api.remove_wheel(root, 1)
    if twin_in_body:
        models.joined([objects[0], objects[2]])
    else:
        bpy.data.objects.remove(objects[2])
    assert api.mirror_wheel(root, 0) == 1
    assert_base_rig(root)
    assert_same_shape(seen(), before)
    with pytest.raises(api.SkidpadError, match="Front Right is already"):
        api.mirror_wheel(root, 0)


def test_generated_wheels_come_and_go_without_a_trace():
    root = rigged()
    drive(root, 5)
    api.clear_bake()
    state = snapshot()
    root.skidpad.active_wheel = 2
    bpy.ops.skidpad.add_generated_wheel()
    bpy.ops.skidpad.mirror_wheel()
    assert [len(seen_on(wheel.spin)) > 0 for wheel in root.skidpad.wheels] == [True] * 6
    drive(root, 5)
    bpy.context.scene.frame_set(5)
    api.remove_wheel(root, 5)
    api.remove_wheel(root, 4)
    assert snapshot() == state


def test_a_deleted_hub_is_mended_from_the_list(scene):
    objects = models.car()
    root = rigged(objects)
    models.select([root.skidpad.wheels[3].hub])
    bpy.ops.object.delete()
    with pytest.raises(api.SkidpadError, match="Rear Right"):
        read_vehicle(root, scene)
    api.remove_wheel(root, 3)
    assert api.mirror_wheel(root, 2) == 3
    assert len(read_vehicle(root, scene).wheels) == 4


def test_bad_edits_are_refused_and_change_nothing():
    root = rigged()
    state = snapshot()
    for edit, message in [
        (lambda: api.remove_wheel(root, 4), "wheels 0 to 3"),
        (lambda: api.add_wheel(root, root), "Select the meshes"),
        (lambda: api.add_generated_wheel(root, (0, 0, 0), 0, 0.2), "radius"),
        (lambda: api.size_for_kind(root, "BOAT"), "kind must be"),
    ]:
        with pytest.raises(api.SkidpadError, match=message):
            edit()
    assert snapshot() == state


def test_a_hub_moved_by_hand_survives_a_kind_and_a_bake():
    root = rigged()
    hub, mass = root.skidpad.wheels[0].hub, root.skidpad.body.mass
    hub.location.x = 1
    bpy.ops.skidpad.size_for_kind(kind="BUGGY")
    drive(root, 10)
    assert hub.location.x == 1 and root.skidpad.kind == "BUGGY" and root.skidpad.body.mass < 0.8 * mass


def test_the_collision_shape_is_refitted_at_any_frame():
    objects = models.car()
    root = rigged(objects)
    objects[0].scale.y = 1.5
    drive(root)
    bpy.context.scene.frame_set(40)
    bpy.ops.skidpad.refit_collision()
    assert root.skidpad.body.box_size[:] == pytest.approx((1.35, 6.3, 0.9), abs=1e-3)


def test_each_handle_sits_at_its_value_and_sets_it():
    root = rigged()
    for mode, count in (("WHEEL", 6), ("BODY", 9)):
        root.skidpad.gizmos = mode
        for index in range(count):
            before = [handle.value for handle in gizmos.handles(root)]
            gizmos.handles(root)[index].change(before[index] + 0.05)
            before[index] += 0.05
            assert [handle.value for handle in gizmos.handles(root)] == pytest.approx(before, abs=1e-5)


def test_a_hub_can_be_moved_without_its_meshes(scene):
    root = rigged()
    root.skidpad.gizmos = "WHEEL"
    scene.tool_settings.use_transform_skip_children = True
    before = seen()
    gizmos.handles(root)[1].change(-1.2)
    assert_same_shape(seen(), before)
    assert root.skidpad.wheels[0].hub.location.y == pytest.approx(-1.2)


def test_an_even_scale_resizes_the_physics(scene):
    root = rigged()
    root.scale = (2, 2, 2)
    bpy.context.view_layer.update()
    vehicle = read_vehicle(root, scene)
    assert vehicle.wheels[0].radius == pytest.approx(2 * RADIUS, rel=0.01)
    assert vehicle.body.mass == pytest.approx(8 * root.skidpad.body.mass)


@pytest.mark.parametrize("sheared", [False, True])
def test_an_uneven_scale_shears_nothing_while_it_drives(scene, sheared):
    objects = models.car()
    root = rigged(objects)
    before = seen()
    root.scale = (1.2, 1.6, 0.8)
    if sheared:
        root.rotation_euler.z = 0.5
        models.empty("Parent", [root], Matrix.LocRotScale(None, Euler((0, 0, 1)), (1.2, 1, 1)))
    bpy.context.view_layer.update()
    expected = read_vehicle(root, scene)
    drive(root)
    assert read_vehicle(root, scene).body.box_size == pytest.approx(expected.body.box_size)
    if not sheared:
        np.testing.assert_allclose([wheel.hub for wheel in expected.wheels], HUBS * root.scale, atol=1e-4)

    shapes = world_matrices(objects, [1, 17, 40])[..., :3, :3]
    metrics = shapes.swapaxes(-1, -2) @ shapes
    np.testing.assert_allclose(metrics, np.broadcast_to(metrics[0], metrics.shape), atol=1e-4)
    for wheel in root.skidpad.wheels:
        points = seen_on(wheel.spin)
        assert np.ptp(points[:, 2]) == pytest.approx(2 * 0.8 * RADIUS, rel=0.03)
        assert points[:, 2].min() == pytest.approx(0, abs=0.01)

    root.parent, root.scale, root.rotation_euler = None, (1, 1, 1), (0, 0, 0)
    drive(root, 2)
    api.clear_bake()
    assert_same_shape(seen(), before)


@pytest.mark.parametrize("scale", [(0, 1, 1), (-1, 1, 1), (-1, -1, 1)])
def test_a_zero_or_negative_scale_is_refused_by_name(scene, scale):
    root = rigged()
    root.scale = scale
    bpy.context.view_layer.update()
    with pytest.raises(api.SkidpadError, match="Road Car Rig has a zero or negative scale"):
        read_vehicle(root, scene)


@pytest.mark.parametrize("seed", range(6))
def test_unrig_restores_the_model_after_any_edits(seed):
    rng = np.random.default_rng(seed)
    objects = [models.joined(models.car())] if seed % 2 else models.car()
    state, before = snapshot(), seen()
    root = rigged(objects)
    edits = [
        lambda index: api.remove_wheel(root, index),
        lambda index: api.mirror_wheel(root, index),
        lambda index: api.add_generated_wheel(root, (0.8, rng.uniform(-3, 3), 0.3), 0.3, 0.2),
        lambda index: api.add_wheel(root, [rng.choice([o for o in root.children_recursive if o.data])]),
        lambda index: api.size_for_kind(root, "KART"),
        lambda index: api.refit_collision(root),
        lambda index: setattr(root, "scale", rng.uniform(0.7, 1.4, 3)),
    ]
    for edit in rng.choice(edits, 15):
        with contextlib.suppress(api.SkidpadError):
            edit(int(rng.integers(len(root.skidpad.wheels))))
    api.unrig(root)
    assert snapshot() == state
    assert_same_shape(seen(), before)


def test_a_built_in_vehicle_unrigs_to_its_meshes_and_rigs_again():
    root = api.add_vehicle("PICKUP")
    before, hubs = seen(), [wheel.hub.location[:] for wheel in root.skidpad.wheels]
    objects = api.unrig(root)
    assert_same_shape(seen(), before)
    np.testing.assert_allclose([w.hub.location[:] for w in api.rig(objects).skidpad.wheels], hubs, atol=0.02)


def test_unrig_takes_off_a_chassis_mesh_and_colours():
    objects = models.car()
    other = models.box("Other", (9, 0, 1), (1, 3, 1))
    state = snapshot()
    root = rigged(objects)
    root.skidpad.style.use_tyre_colour = True
    api.set_chassis_mesh(root, other)
    api.unrig(root)
    assert snapshot() == state and not any(slot.material for obj in objects for slot in obj.material_slots)


def test_a_rig_with_a_deleted_chassis_still_unrigs():
    objects = models.car()
    state = snapshot()
    root = rigged(objects)
    models.select([root.skidpad.chassis])
    bpy.ops.object.delete()
    api.unrig(root)
    assert snapshot() == state
