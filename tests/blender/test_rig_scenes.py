"""Rig and Unrig on the base car, however it was put together."""

import math

import bpy
import numpy as np
import pytest
import unrigged as models
from cars import key_intent
from mathutils import Euler, Matrix, Vector
from unrigged import HUBS, assert_base_rig, assert_same_shape, seen, seen_on, snapshot

from skidpad import api
from skidpad.scene import compat
from skidpad.scene.rigging import assembling
from skidpad.scene.vehicles import root_of, roots_in


def one_mesh():
    models.joined(models.car())


def mirrored():
    models.body()
    for tyre in models.tyres(HUBS[::2]):
        tyre.modifiers.new("Mirror", "MIRROR")


def mirrored_with_the_body():
    half = models.box("Half", (0.34, 0, 0.8), (0.68, 4.2, 0.9))
    models.joined([half, *models.tyres(HUBS[::2])]).modifiers.new("Mirror", "MIRROR")


def mirrored_about_an_empty():
    models.body()
    mirror = models.tyres(HUBS[:1])[0].modifiers.new("Mirror", "MIRROR")
    mirror.use_axis, mirror.mirror_object = (True, True, False), models.empty("Middle")


def arrayed():
    models.body()
    array = models.joined(models.tyres(HUBS[:2])).modifiers.new("Array", "ARRAY")
    array.use_relative_offset, array.use_constant_offset = False, True
    array.constant_offset_displace = HUBS[2] - HUBS[0]


def shared_mesh():
    models.body()
    (tyre,) = models.tyres([(0, 0, 0)])
    for hub in HUBS:
        copy = tyre.copy()
        copy.location, copy.scale.x = hub, np.sign(hub[0])
        bpy.context.scene.collection.objects.link(copy)
    bpy.data.objects.remove(tyre)


def shared_axle_mesh():
    models.body()
    copy = models.joined(models.tyres(HUBS[:2])).copy()
    copy.location = HUBS[2] - HUBS[0]
    bpy.context.scene.collection.objects.link(copy)


def stored_away(objects, name):
    collection = bpy.data.collections.new(name)
    for obj in objects:
        obj.users_collection[0].objects.unlink(obj)
        collection.objects.link(obj)
    return collection


def instance_of(collection, location=(0, 0, 0)):
    instancer = models.empty("Instance", matrix=Matrix.Translation(location))
    instancer.instance_type, instancer.instance_collection = "COLLECTION", collection
    return instancer


def instanced_wheels():
    models.body()
    wheel = stored_away(models.tyres([(0, 0, 0)]), "Wheel")
    return [instance_of(wheel, hub) for hub in HUBS]


def instanced_car():
    axle = stored_away(models.tyres(HUBS[:2]), "Axle")
    car = stored_away([models.body(), instance_of(axle), instance_of(axle, HUBS[2] - HUBS[0])], "Car")
    car.instance_offset = (0, 1, 0)
    instance_of(car, (0, 1, 0))


def hub_points():
    points = bpy.data.objects.new("Points", bpy.data.meshes.new("Points"))
    points.data.from_pydata(HUBS.tolist(), [], [])
    bpy.context.scene.collection.objects.link(points)
    return points


def vertex_instances():
    models.body()
    (tyre,) = models.tyres([(0, 0, 0)])
    tyre.parent = hub_points()
    tyre.parent.instance_type = "VERTS"


def node_instances():
    models.body()
    tree = bpy.data.node_groups.new("Wheels", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    points, wheel, scatter, result = (tree.nodes.new(kind) for kind in kinds)
    wheel.inputs[0].default_value = stored_away(models.tyres([(0, 0, 0)]), "Wheel").objects[0]
    tree.links.new(points.outputs[0], scatter.inputs["Points"])
    tree.links.new(wheel.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], result.inputs[0])
    hub_points().modifiers.new("Wheels", "NODES").node_group = tree


def sheared_parents():
    objects = models.car()
    inner = models.empty("Inner", objects, Matrix.LocRotScale((1, 2, 3), Euler((0.3, 1, 2)), (1, -2, 0.5)))
    models.empty("Outer", [inner], Matrix.LocRotScale((0, 1, 0), Euler((1, 0.2, 0.5)), (3, 1, 0.4)))
    bpy.context.view_layer.update()
    for obj in objects:
        obj.data.transform(inner.matrix_world.inverted())


def skinned():
    armature = bpy.data.objects.new("Armature", bpy.data.armatures.new("Armature"))
    bpy.context.scene.collection.objects.link(armature)
    models.select([armature])
    bpy.ops.object.mode_set(mode="EDIT")
    for index, head in enumerate([(0, 0, 0), *HUBS]):
        bone = armature.data.edit_bones.new(f"Bone {index}")
        bone.head, bone.tail = head, np.add(head, (0.2, 0, 0))
        bone.parent = armature.data.edit_bones[0] if index else None
    bpy.ops.object.mode_set(mode="OBJECT")
    objects = models.car()
    for obj, bone in zip(objects, armature.pose.bones, strict=True):
        obj.vertex_groups.new(name=bone.name).add(range(len(obj.data.vertices)), 1, "REPLACE")
        key(bone, "location", (0, 0, 0), (0, 3, 0))
    mesh = models.joined(objects)
    mesh.parent = mesh.modifiers.new("Armature", "ARMATURE").object = armature


def key(owner, name, first, last):
    for frame, value in ((20, last), (1, first)):
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def animated():
    objects = models.car()
    key(models.empty("Mover", objects), "location", (0, 0, 0), (0, -9, 0))
    key(objects[1], "rotation_euler", (0, 0, 0), (3, 0, 0))
    objects[2].animation_data_create().action = objects[1].animation_data.action
    if compat.HAS_SLOTS:
        objects[2].animation_data.action_slot = objects[1].animation_data.action_slot
    objects[3].driver_add("location", 2).driver.expression = "frame - 1"
    key(objects[4], "location", (0, 0, 0), (1, 0, 0))
    animation = objects[4].animation_data
    animation.nla_tracks.new().strips.new("Strip", 1, animation.action)
    animation.action = None
    follow = objects[0].constraints.new("COPY_LOCATION")
    follow.target = objects[3]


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


def with_a_nose():
    """The base car with a cabin towards the back and a steering wheel, so that it faces -Y."""
    column = Matrix.Translation((0.35, -0.1, 1.4)) @ Euler((0, -0.4, math.pi / 2)).to_matrix().to_4x4()
    bpy.ops.mesh.primitive_torus_add(major_radius=0.17, minor_radius=0.018)
    ring = bpy.context.object
    ring.name = "Steering Wheel"
    ring.data.transform(column @ models.SIDEWAYS)
    return [*models.car(), models.box("Cabin", (0, 0.6, 1.5), (1.3, 2.4, 0.5)), ring]


@pytest.mark.parametrize(
    ("degrees", "location"), [(180, (0, 0, 0)), (90, (0, 0, -7)), (-90, (100, 0, 0)), (30, (60, -80, 3))]
)
def test_an_upright_model_stays_where_it_is(degrees, location):
    pose = Matrix.LocRotScale(location, Euler((0, 0, math.radians(degrees))), None)
    holder = models.empty("Car", with_a_nose(), pose)
    before = seen()
    root = api.rig(holder)
    assert_same_shape(seen(), before)
    assert_base_rig(root)
    np.testing.assert_allclose(root.matrix_world, pose, atol=1e-3)


@pytest.mark.parametrize("tilt", [(90, 0), (0, 90), (0, 180), (25, 0)])
def test_a_tipped_model_in_centimetres_is_stood_up_at_its_real_size(tilt):
    holder = models.empty(
        "Car", with_a_nose(), Matrix.LocRotScale(None, Euler(np.radians((*tilt, 0))), [100] * 3)
    )
    notes = []
    root = api.rig(holder, report=notes.append)
    assert_base_rig(root)
    np.testing.assert_allclose(root.matrix_world, Matrix(), atol=1e-3)
    assert "centimetres" in notes[1] and "Stood it up" in notes[2]


def test_a_model_on_a_slope_stays_on_it():
    slope = Matrix.Rotation(math.radians(25), 4, "X")
    holder = models.empty("Car", with_a_nose(), slope)
    models.box("Hill", (0, 0, -0.5), (60, 60, 1)).matrix_basis = slope
    np.testing.assert_allclose(api.rig(holder).matrix_world, slope, atol=1e-3)


def test_a_scene_in_centimetres_keeps_its_model(scene):
    scene.unit_settings.scale_length = 0.01
    holder = models.empty("Car", with_a_nose(), Matrix.Scale(100, 4))
    before = seen()
    assert_base_rig(api.rig(holder))
    assert_same_shape(seen(), before, 0.02)


def test_the_options_of_the_redo_panel():
    models.select(with_a_nose())
    bpy.ops.skidpad.rig(flip_forward=True, real_length=8.4, kind="BUGGY")
    root = bpy.context.object
    assert (root.matrix_world.to_3x3() @ Vector((0, -1, 0))).y == pytest.approx(1)
    assert np.ptp(seen()[:, 1]) == pytest.approx(8.4, rel=1e-4)
    np.testing.assert_allclose([wheel.hub.location[:] for wheel in root.skidpad.wheels], 2 * HUBS, atol=5e-3)
    assert root.skidpad.kind == "BUGGY" and root.scale[:] == (1, 1, 1)


def test_the_kind_is_guessed_unless_chosen():
    models.select(with_a_nose())
    bpy.ops.skidpad.rig(real_length=12)
    assert bpy.context.object.skidpad.kind == "TRUCK"


def test_steer_is_undone_and_camber_is_kept():
    camber, steer = math.radians(7.5), math.radians(20)
    objects = [models.body()]
    for hub in HUBS:
        turn = Euler((0, -camber * np.sign(hub[0]), steer * (hub[1] < 0)))
        objects.append(models.cylinder("Tyre", Matrix.LocRotScale(hub, turn, None)))
    root = api.rig(objects)
    assert_base_rig(root)
    for wheel in root.skidpad.wheels:
        assert wheel.hub.rotation_euler[:] == pytest.approx(
            (0, -camber * np.sign(wheel.hub.location.x), 0), abs=1e-3
        )


@pytest.mark.parametrize("as_child", [False, True])
def test_a_caliper_rides_the_hub(as_child):
    objects = models.car()
    calipers = [models.box("Part", np.add(hub, (0, 0.17, 0.05)), (0.08, 0.08, 0.14)) for hub in HUBS]
    for caliper, tyre in zip(calipers, objects[1:], strict=True):
        caliper.parent = tyre if as_child else None
    root = api.rig(objects + calipers)
    assert_base_rig(root)
    assert {caliper.parent for caliper in calipers} == {wheel.hub for wheel in root.skidpad.wheels}


def test_the_steering_wheel_turns_in_its_own_plane():
    pivot = api.rig(with_a_nose()).skidpad.steering_wheel
    before = seen_on(pivot)
    axis = np.array(pivot.matrix_world.col[2][:3])
    pivot.rotation_euler[2] = 1
    moved = seen_on(pivot) - before
    assert np.abs(moved @ axis).max() < 1e-4 and np.linalg.norm(moved, axis=1).min() > 0.1
    assert np.ptp(before @ axis) < 0.04 and axis[1] > 0.5


@pytest.mark.parametrize("chosen", [0, 1])
def test_the_rest_of_the_model_is_found_and_its_neighbours_are_not(scene, chosen):
    bpy.ops.object.light_add(type="SPOT", location=(0.5, -2.1, 0.8))
    own = [*with_a_nose(), scene.objects["Spot"], models.box("Beacon", (0, 0.6, 1.8), (0.8, 0.2, 0.1))]
    own[0].parent = models.empty("Holder")
    parked = models.car()
    for obj in parked:
        obj.location.x = 2.3
    bpy.ops.object.light_add(type="SUN", location=(0, 0, 1))
    models.box("Floor", (0, 0, -0.05), (40, 40, 0.1))
    models.box("Cone", (-0.95, -2.0, 0.25), (0.2, 0.2, 0.5))
    root = api.rig(own[chosen])
    assert_base_rig(root)
    assert {obj for obj in root.children_recursive if obj.type != "EMPTY"} == set(own)
    assert root_of(scene.objects["Holder"]) == root


def test_select_all_in_the_factory_scene_takes_only_the_car():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    others = list(bpy.context.scene.objects)
    holder = models.empty("Car", with_a_nose(), Matrix.Translation((4, 0, 0)))
    root = api.rig([*others, holder])
    assert_base_rig(root)
    assert not any(obj.parent for obj in others)


def test_an_oversized_model_does_not_take_what_it_was_imported_over():
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    others = list(bpy.context.scene.objects)
    api.rig(models.empty("Car", with_a_nose(), Matrix.LocRotScale((0, 0, -60), None, [100] * 3)))
    assert not any(obj.parent for obj in others)


def test_markers_ride_along():
    seat = models.empty("Seat", matrix=Matrix.Translation((0.3, 0, 0.8)))
    step = models.empty("Step", matrix=Matrix.Translation((1.4, 0, 0.2)))
    target = models.empty("Target", matrix=Matrix.Translation((-1.4, 0, 0.2)))
    root = api.rig([*with_a_nose(), step])
    assert [root_of(obj) for obj in (seat, step, target)] == [root, root, None]


def test_scenery_in_the_model_stays_behind():
    floor = models.box("Floor", (0, 0, -0.01), (20, 20, 0.02))
    holder = models.empty("Scene", [models.joined([*with_a_nose(), floor])])
    state = snapshot()
    root = api.rig(holder)
    root.location.z = 10
    assert np.ptp(seen_on(root), axis=0).max() < 4.3
    assert seen()[:, 2].min() == pytest.approx(-0.02, abs=1e-4)
    api.unrig(root)
    assert snapshot() == state


def test_a_door_keeps_its_animation(scene):
    objects = with_a_nose()
    door = models.box("Door", (0.69, 0, 0.8), (0.03, 1, 0.6))
    key(door, "rotation_euler", (0, 0, 0), (0, 0, 1))
    key(objects[1], "color", (1, 1, 1, 1), (0, 0, 0, 1))
    scene.frame_set(10)
    before, colour = seen([door]), objects[1].color[:]
    scene.frame_set(1)
    api.rig([*objects, door])
    scene.frame_set(10)
    assert_same_shape(seen([door]), before)
    assert objects[1].color[:] == colour


def test_a_body_alone_is_offered_generated_wheels():
    body = models.body()
    models.box("Floor", (0, 0, 0.3), (40, 40, 0.1))
    state = snapshot()
    with pytest.raises(api.NoWheelsError, match="No wheels found in Body.*Generate Wheels"):  # noqa: RUF043
        api.rig(body)
    root = api.rig(body, generate_wheels=True)
    assert [len(wheel.spin.children) for wheel in root.skidpad.wheels] == [1] * 4
    assert seen_on(root)[:, 2].min() == pytest.approx(0.35, abs=0.01)
    api.unrig(root)
    assert snapshot() == state


def test_bad_input_is_named(scene):
    objects, lonely = models.car(), models.empty("Lonely")
    for arguments, message in [
        ({"objects": []}, "Select a vehicle"),
        ({"objects": lonely}, "Lonely"),
        ({"objects": ["Body"]}, "Expected objects"),
        ({"objects": objects, "kind": "BOAT"}, "kind must be"),
        ({"objects": objects, "real_length": math.nan}, "real_length"),
    ]:
        with pytest.raises(api.SkidpadError, match=message):
            api.rig(**arguments)
    with pytest.raises(api.SkidpadError, match="Lonely is not part"):
        api.unrig(lonely)
    api.rig(objects)
    with pytest.raises(api.SkidpadError, match="Body is already part of a rig"):
        api.rig(objects)
