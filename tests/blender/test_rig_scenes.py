"""Rig and Unrig on the base car, however it was put together."""

import bpy
import numpy as np
import pytest
import unrigged as models
from cars import key_intent
from rig_builds import (
    animated,
    arrayed,
    curve_tyres,
    instance_of,
    instanced_car,
    instanced_wheels,
    mirrored,
    mirrored_about_an_empty,
    mirrored_with_the_body,
    node_instances,
    one_mesh,
    shared_axle_mesh,
    shared_mesh,
    sheared_parents,
    skinned,
    stored_away,
    vertex_instances,
)
from unrigged import assert_base_rig, assert_same_shape, seen, seen_on, snapshot

from skidpad import api
from skidpad.scene.rigging import assembling
from skidpad.scene.vehicles import root_of, roots_in

BUILDS = [
    models.car,
    one_mesh,
    mirrored,
    mirrored_with_the_body,
    mirrored_about_an_empty,
    arrayed,
    shared_mesh,
    shared_axle_mesh,
    instanced_wheels,
    instanced_car,
    vertex_instances,
    node_instances,
    sheared_parents,
    curve_tyres,
    skinned,
    animated,
]


def the_root():
    (root,) = {root_of(obj) for obj in bpy.context.scene.objects} - {None}
    return root


def assert_all_rides(root):
    before = seen()
    root.location.x += 5
    assert_same_shape(seen(), before + (5, 0, 0))  # noqa: RUF005
    root.location.x -= 5


@pytest.mark.parametrize("build", BUILDS)
def test_rig_moves_nothing_and_unrig_restores_all(scene, tmp_path, build):
    build()
    scene.frame_set(1)
    state, before = snapshot(), seen()
    models.select(list(scene.objects))

    assert bpy.ops.skidpad.rig() == {"FINISHED"}

    assert bpy.context.object == the_root()
    models.reopen(tmp_path / "rigged.blend")
    bpy.context.scene.frame_set(10)
    assert_same_shape(seen(), before)
    assert_base_rig(the_root())
    assert_all_rides(the_root())
    assert bpy.ops.skidpad.unrig() == {"FINISHED"}
    bpy.context.scene.frame_set(1)
    assert snapshot() == state
    assert_same_shape(seen(), before)


@pytest.mark.parametrize("build", BUILDS)
def test_a_failure_leaves_the_scene_as_it_was(scene, monkeypatch, build):
    build()
    scene.frame_set(1)
    state, meshes = snapshot(), len(bpy.data.meshes)
    monkeypatch.setattr(assembling, "prepare_vehicle", lambda root: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        api.rig(scene.objects)
    assert snapshot() == state and len(bpy.data.meshes) == meshes


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("build", [one_mesh, mirrored, instanced_car, animated, skinned])
def test_a_duplicate_unrigs_by_itself(scene, build, linked):
    build()
    scene.frame_set(1)
    before = seen()
    root = api.rig(scene.objects)
    first = list(scene.objects)
    models.select([root, *root.children_recursive])
    bpy.ops.object.duplicate(linked=linked)
    duplicate = bpy.context.object

    restored = api.unrig(duplicate)

    assert set(restored) == set(scene.objects) - set(first)
    assert_same_shape(seen(restored), before)
    scene.frame_set(10)
    assert_same_shape(seen(first), before)
    assert_base_rig(root)
    if build in (animated, skinned):
        assert np.ptp(seen(restored)) > 1.1 * np.ptp(before)


@pytest.mark.parametrize("build", [models.car, one_mesh, mirrored_about_an_empty, animated])
@pytest.mark.parametrize("way", ["instance", "collection", "objects", "override"])
def test_a_linked_model_is_rigged_through_overrides(scene, tmp_path, build, way):
    build()
    scene.frame_set(1)
    before, library = seen(), tmp_path / "library.blend"
    scene.collection.children.link(stored_away(list(scene.objects), "Car"))
    bpy.ops.wm.save_as_mainfile(filepath=str(library))
    bpy.ops.wm.read_homefile(use_empty=True)
    with bpy.data.libraries.load(str(library), link=True) as (_, loaded):
        loaded.collections = ["Car"]
    (car,), top = loaded.collections, bpy.context.scene.collection
    if way == "instance":
        instance_of(car)
    elif way == "collection":
        top.children.link(car)
    elif way == "override":
        car.override_hierarchy_create(bpy.context.scene, bpy.context.view_layer)
    else:
        for obj in car.objects:
            top.objects.link(obj)
        bpy.data.collections.remove(car)
    state = {key: value for key, value in snapshot().items() if key != "collections"}

    api.rig(bpy.context.scene.objects)

    models.reopen(tmp_path / "shot.blend")
    bpy.context.scene.frame_set(10)
    assert any(obj.override_library for obj in the_root().children_recursive)
    assert_same_shape(seen(), before)
    assert_base_rig(the_root())
    assert_all_rides(the_root())
    api.unrig(the_root())
    bpy.context.scene.frame_set(1)
    assert {key: value for key, value in snapshot().items() if key != "collections"} == state
    assert any(block.override_library for block in (*bpy.data.objects, *bpy.data.collections)) == (
        way == "override"
    )


@pytest.mark.parametrize("way", ["duplicated", "appended", "overridden"])
def test_each_copy_of_a_rig_drives_by_itself(scene, tmp_path, way):
    one_mesh()
    root, library = api.rig(scene.objects), str(tmp_path / "library.blend")
    key_intent(root, "throttle", {1: 1})
    scene.frame_end = 24
    bpy.ops.skidpad.bake()
    if way == "duplicated":
        models.select(list(scene.objects))
        bpy.ops.object.duplicate()
    else:
        scene.collection.children.link(stored_away(list(scene.objects), "Car"))
        bpy.ops.wm.save_as_mainfile(filepath=library)
        bpy.ops.wm.read_homefile(use_empty=True)
        scene = bpy.context.scene
        for _ in range(2):
            with bpy.data.libraries.load(library, link=way == "overridden") as (_, loaded):
                loaded.collections = ["Car"]
            if way == "appended":
                scene.collection.children.link(loaded.collections[0])
            else:
                loaded.collections[0].override_hierarchy_create(
                    scene, bpy.context.view_layer, do_fully_editable=True
                )
    first, second = roots_in(scene)
    second.location.x, second.scale = 10, (1.2, 1, 1)
    second.animation_data_clear()
    second.skidpad.intent.throttle = -1
    scene.frame_end = 24
    bpy.ops.skidpad.bake()
    names = first.name, second.name
    models.reopen(tmp_path / "shot.blend")
    bpy.context.scene.frame_set(24)
    first, second = (bpy.context.scene.objects[name] for name in names)
    assert seen_on(first)[:, 1].mean() < -1 and seen_on(second)[:, 1].mean() > 0.5
    assert np.ptp(seen_on(second)[:, 0]) == pytest.approx(1.2 * np.ptp(seen_on(first)[:, 0]), rel=0.01)
