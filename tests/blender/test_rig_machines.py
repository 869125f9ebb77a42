"""Imported tanks, two-wheelers, trailers and solid axles rig with no manual step, drive and unrig."""

import sys
import zlib
from pathlib import Path

import bpy
import numpy as np
import pytest
import unrigged as models
from cars import key_intent, world_matrices
from mathutils import Matrix, Vector
from test_rig_samples import scrambled
from unrigged import assert_same_shape, in_space_of, seen, seen_on, snapshot

from skidpad import api
from skidpad.scene.belts import belts_of
from skidpad.scene.hitching import train_of
from skidpad.scene.vehicles import root_of, roots_in

sys.path.append(str(Path(__file__).parents[1] / "geometry"))
import generated_machines as machines
from generated_vehicles import Generated

SAMPLES = {
    "quaternius-tank": (["TANK"], 12),
    "zsky-light-tank": (["TANK"], 14),
    "kenney-motorcycle": (["SPORT_BIKE"], 2),
    "quaternius-bicycle": (["BICYCLE"], 2),
    "irfan-semi-truck": (["SEMI_TRACTOR", "SEMI_TRAILER"], 10),
}


def imported(vehicle, join=False):
    objects = []
    for part in vehicle.parts:
        mesh = bpy.data.meshes.new(part.name)
        mesh.from_pydata(part.vertices.tolist(), [], part.triangles.tolist())
        objects.append(bpy.data.objects.new(part.name, mesh))
        bpy.context.scene.collection.objects.link(objects[-1])
    bpy.context.view_layer.update()
    return [models.joined(objects)] if join else objects


def with_role(vehicle, objects, role):
    return [obj for obj, own in zip(objects, vehicle.roles, strict=True) if own == role]


def semi(rails_to=None):
    rng, both = np.random.default_rng(1), Generated()
    machines.add_semi_trailer(both, rng, machines.add_tractor(both, rng, rails_to), "trailer")
    return both


def drive(root, steer=0.0, frames=96):
    """Bakes, stays on the last frame, and returns the chassis' last pose in the root's space."""
    key_intent(root, "throttle", {1: 0.4})
    key_intent(root, "steer", {frames // 2: 0, frames // 2 + 12: steer})
    bpy.context.scene.frame_start, bpy.context.scene.frame_end = 1, frames
    bpy.ops.skidpad.bake()
    return np.linalg.inv(root.matrix_world) @ world_matrices([root.skidpad.chassis], [frames])[0, 0]


def hitch_gap(tower, trailer):
    points = (tower, "tow_point"), (trailer, "coupling")
    one, other = (
        root.skidpad.chassis.matrix_world @ Vector(getattr(root.skidpad.controller, name))
        for root, name in points
    )
    return (one - other).length


def assert_unrigs(root, state):
    api.unrig(root)
    bpy.context.scene.frame_set(1)
    assert snapshot() == state


@pytest.mark.parametrize("scramble", [False, True], ids=["imported", "scrambled"])
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_rigs_and_drives(scene, import_model, labels, name, scramble):
    objects, applied = import_model(name), Matrix()
    if scramble:
        objects, applied = scrambled(objects, np.random.default_rng(zlib.crc32(name.encode())))
    state = snapshot()
    placed = {obj: obj.matrix_world.copy() for obj in scene.objects if obj.type == "MESH"}
    root = api.rig(objects)
    train = train_of(root, scene)
    assert ([unit.skidpad.kind for unit in train], sum(len(u.skidpad.wheels) for u in train)) == SAMPLES[name]
    body = next(obj for obj in placed if root.skidpad.chassis.children_recursive.count(obj) and _on_body(obj))
    turned = (root.matrix_world.inverted() @ body.matrix_world @ placed[body].inverted() @ applied).to_3x3()
    assert np.array(turned.normalized()) @ labels[name]["forward"] == pytest.approx([0, -1, 0], abs=0.02)

    pose = drive(root, steer=0.4)
    assert pose[1, 3] < -2 and pose[0, 1] > 0.03 and pose[2, 2] > 0.7  # on, to the right, and not fallen
    if len(train) > 1:
        assert hitch_gap(*train) < 0.005
    assert_unrigs(train[-1], state)


def _on_body(obj):
    while obj.parent and not obj.parent.name.startswith(root_of(obj).name):
        obj = obj.parent
    return obj.parent == root_of(obj).skidpad.chassis


@pytest.mark.parametrize(("belt", "has_wheels", "join"), [("links", True, True), ("slab", False, False)])
def test_static_belts_give_way_to_moving_ones(belt, has_wheels, join):
    tank = machines.tank(np.random.default_rng(0), belt, has_wheels)
    outline = np.concatenate(
        [p.vertices for p, role in zip(tank.parts, tank.roles, strict=True) if role == "belt"]
    )
    objects = imported(tank, join)
    state = snapshot()
    root = api.rig(objects)
    belts = list(belts_of(root).values())
    links = seen(belts)
    for end in (np.min, np.max):
        assert end(links, axis=0) == pytest.approx(end(outline, axis=0), abs=0.12)
    rest = seen([obj for obj in bpy.context.scene.objects if obj not in belts])
    assert rest[:, 2].min() > 0.03, "a static belt still lies on the ground"
    assert drive(root)[1, 3] < -2
    assert all(wheel.spin.rotation_euler.x > 2 and len(seen_on(wheel.spin)) for wheel in root.skidpad.wheels)
    assert_unrigs(root, state)


@pytest.mark.parametrize("join", [False, True])
@pytest.mark.parametrize("style", ["bicycle", "naked"])
def test_a_posed_two_wheeler_is_stood_straight(style, join):
    posed, straight = (
        machines.two_wheeler(np.random.default_rng(2), style, *pose) for pose in ((0.4, 0.2), ())
    )
    objects = imported(posed, join)
    models.box("Floor", (0, 0, -0.5), (200, 200, 1))
    state = snapshot()
    root = api.rig(objects)
    shape = np.concatenate([part.vertices[part.triangles].reshape(-1, 3) for part in straight.parts])
    assert_same_shape(seen(root.children_recursive), shape, 0.01)
    assert root.skidpad.controller.rake == pytest.approx(posed.rake, abs=0.02)
    assert root.skidpad.controller.trail == pytest.approx(posed.trail, abs=0.015)
    assert drive(root, steer=0.3)[2, 2] > 0.7
    assert_unrigs(root, state)


def test_the_fork_turns_about_its_stem_and_the_swing_arm_follows_the_hub():
    bike = machines.two_wheeler(np.random.default_rng(0), "naked")
    objects = imported(bike)
    root = api.rig(objects)
    stem, bars = with_role(bike, objects, "fork")[3:5]
    chassis, hub = root.skidpad.chassis, root.skidpad.wheels[1].hub

    def places():
        return [in_space_of(chassis, seen([obj])) for obj in (stem, bars)]

    before = places()
    key_intent(root, "steer", {1: 1})
    key_intent(root, "throttle", {1: 0.05})
    bpy.context.scene.frame_end = 48
    bpy.ops.skidpad.bake()
    bpy.context.scene.frame_set(48)
    after = places()
    assert np.abs(after[1] - before[1]).max() > 0.03
    assert np.abs(after[0].mean(axis=0) - before[0].mean(axis=0)).max() < 0.003
    api.clear_bake(root)
    hub.delta_location.z = 0.08
    arm = in_space_of(hub, seen(with_role(bike, objects, "swing arm")))
    assert np.abs(arm[arm[:, 1] > -0.05, 2]).max() < 0.04


def test_a_beam_tilts_with_its_springs():
    truck = machines.off_roader(np.random.default_rng(0), "coil")
    objects = imported(truck)
    state, before = snapshot(), seen()
    root = api.rig(objects)
    assert_same_shape(seen(), before)
    assert [axle.solid for axle in root.skidpad.axles] == [True, True]
    tube, spring = with_role(truck, objects, "beam")[1], with_role(truck, objects, "link")[1]
    left, right = (wheel.hub for wheel in root.skidpad.wheels[:2])
    chassis = root.skidpad.chassis
    at_rest = in_space_of(chassis, seen([spring]))[:, 2]
    scenery = [models.box("Floor", (0, 0, -0.5), (50, 50, 1))]
    scenery += [models.box("Block", (*left.matrix_world.translation[:2], 0.1), (0.5, 0.8, 0.2))]
    bpy.context.scene.frame_end = 24
    bpy.ops.skidpad.bake()
    bpy.context.scene.frame_set(24)
    ends = np.array([hub.matrix_world.translation for hub in (left, right)])
    offsets, axis = seen([tube]) - ends[0], (ends[1] - ends[0]) / np.linalg.norm(ends[1] - ends[0])
    assert axis[2] < -0.08 and np.linalg.norm(np.cross(offsets, axis), axis=1).max() < 0.05
    loaded = in_space_of(chassis, seen([spring]))[:, 2]
    assert loaded.min() > at_rest.min() + 0.01 and loaded.max() == pytest.approx(at_rest.max(), abs=0.005)
    bpy.data.batch_remove(scenery)
    api.size_for_kind(root, "PICKUP")
    beam = root.skidpad.axles[1].carrier
    api.add_generated_wheel(root, (0, 0, 0.4), 0.4, 0.2)
    assert root.skidpad.axles[2].solid and root.skidpad.axles[2].carrier == beam
    assert_unrigs(root, state)
    assert not any(axle.solid for axle in api.rig(objects, solid_axles=False).skidpad.axles)


@pytest.mark.parametrize(("rails_to", "join"), [(None, False), (9, False), (9, True)])
def test_a_semi_is_split_and_hitched(scene, tmp_path, rails_to, join):
    objects = imported(semi(rails_to), join)
    models.empty("Lorry", objects)
    state = snapshot()
    tractor, trailer = train_of(api.rig(objects), scene)
    assert (tractor.name, trailer.name) == ("Lorry Rig", "Lorry Trailer Rig")
    assert (
        seen_on(tractor.skidpad.chassis)[:, 1].max() < 1.5 < 9 < seen_on(trailer.skidpad.chassis)[:, 1].max()
    )
    assert seen_on(trailer.skidpad.chassis)[:, 1].min() > -1.6
    api.size_for_kind(tractor, "TRUCK")
    drive(tractor, steer=1)
    bend = tractor.skidpad.chassis.matrix_world.inverted() @ trailer.skidpad.chassis.matrix_world
    assert abs(bend.to_euler().z) > 0.1 and hitch_gap(tractor, trailer) < 0.005
    models.reopen(tmp_path / "semi.blend")
    assert_unrigs(bpy.data.objects["Lorry Rig"], state)


def test_a_copy_of_a_split_model_unrigs_alone(scene):
    tractor = api.rig(imported(semi(), join=True))
    state = snapshot()
    bpy.ops.skidpad.select_parts()
    bpy.ops.object.duplicate()
    copy = bpy.context.object
    assert copy != tractor and len(train_of(copy, scene)) == 2
    (whole,) = api.unrig(copy)
    assert np.ptp(seen([whole])[:, 1]) > 14
    bpy.data.objects.remove(whole)
    assert snapshot() == state


def test_a_trailer_whose_tractor_was_deleted_keeps_its_meshes(scene):
    tractor, trailer = train_of(api.rig(imported(semi(), join=True)), scene)
    api.unhitch(trailer)
    before = seen(trailer.children_recursive)
    models.select([tractor, *tractor.children_recursive])
    bpy.ops.object.delete()
    api.unrig(trailer)
    assert_same_shape(seen(), before)


def test_a_trailer_that_came_alone_is_hitched_and_left_rigged(scene):
    rng, car, trailer = np.random.default_rng(0), Generated(), Generated()
    machines.add_car(car, rng)
    machines.add_box_trailer(trailer, rng, np.array([0, 8, 0.45]), jockey=True)
    towed, tower = api.rig(imported(trailer, join=True)), api.rig(imported(car))
    assert (towed.skidpad.kind, len(towed.skidpad.wheels)) == ("BOX_TRAILER", 2)
    coupling = towed.matrix_world @ Vector(towed.skidpad.controller.coupling)
    assert coupling[:] == pytest.approx((0, 8, 0.45), abs=0.08)
    api.hitch(towed, tower)
    assert drive(tower)[1, 3] < -2 and hitch_gap(tower, towed) < 0.005
    place = np.array(towed.matrix_world)
    assert not any(map(root_of, api.unrig(tower)))
    assert roots_in(scene) == [towed] and np.allclose(towed.matrix_world, place, atol=1e-5)


def test_the_options_overrule_a_guess(scene):
    objects = imported(semi(), join=True)
    state = snapshot()
    root = api.rig(objects, split_trailers=False)
    assert roots_in(scene) == [root]
    assert_unrigs(root, state)
    with pytest.raises(api.SkidpadError, match="two wheels in line"):
        api.rig(objects, kind="BICYCLE")
    assert snapshot() == state
    bpy.data.batch_remove(objects)

    objects = imported(machines.tank(np.random.default_rng(0), "band"))
    before = seen()
    root = api.rig(objects, kind="TRUCK")
    assert not belts_of(root)
    assert_same_shape(seen(), before)
    bpy.data.batch_remove(api.unrig(root))
    assert len(belts_of(api.rig(models.car(), kind="TANK"))) == 2


@pytest.mark.parametrize(("kind", "count"), [("TANK", 10), ("SPORT_BIKE", 2), ("BOX_TRAILER", 2)])
def test_generated_wheels_suit_the_kind(kind, count):
    body = models.box("Body", (0, 0, 0.8), (0.4, 2, 0.6) if kind == "SPORT_BIKE" else (1.8, 4, 1))
    state = snapshot()
    root = api.rig(body, kind=kind, generate_wheels=True)
    assert len(root.skidpad.wheels) == count
    assert kind == "BOX_TRAILER" or drive(root)[1, 3] < -2
    assert_unrigs(root, state)


def test_a_forklift_steers_at_the_rear():
    hubs = [(x, y, 0.3) for y in (-0.7, 0.7) for x in (0.52, -0.52)]
    parts = [models.cylinder("Object", Matrix.Translation(hub), 0.3) for hub in hubs]
    parts += [
        models.box("Body", (0, 0, 0.7), (0.8, 2, 1.1)),
        models.box("Mast", (0, -1.06, 1.2), (0.7, 0.12, 2.2)),
    ]
    parts += [models.box("Object", (x, -1.65, 0.3), (0.12, 1.1, 0.05)) for x in (0.25, -0.25)]
    root = api.rig(parts)
    assert [axle.steered for axle in root.skidpad.axles] == [False, True]
    pose = drive(root, steer=0.3)
    assert pose[0, 1] > 0.1 and pose[2, 2] > 0.98


@pytest.mark.parametrize(
    ("top", "name"),
    [
        ("Sketchfab_model", "Road Car Rig"),
        ("taxi_body.001", "Taxi Rig"),
        ("Ford GT40", "Ford GT40 Rig"),
        ("van_van.0", "Van Rig"),
        ("Yup2Zup", "Road Car Rig"),
        ("Bottom", "Road Car Rig"),
        ("Top Fuel", "Top Fuel Rig"),
    ],
)
def test_a_rig_is_named_after_its_model(top, name):
    assert api.rig(models.empty(top, models.car())).name == name


@pytest.mark.parametrize(
    "kind", ["TANK", "SPORT_BIKE", "BICYCLE", "ROCK_CRAWLER", "SEMI_TRAILER", "BOX_TRAILER"]
)
def test_a_built_in_model_is_recognised_as_one_nameless_mesh(scene, kind):
    def figures(root):
        controller = root.skidpad.controller
        return controller.form, len(root.skidpad.wheels), round(np.degrees(controller.rake))

    built = api.add_vehicle(kind)
    bpy.context.view_layer.update()
    expected, corners = figures(built), seen()
    bpy.data.batch_remove(list(scene.objects))
    whole = Generated()
    whole.add((corners, np.arange(len(corners)).reshape(-1, 3)))
    root = api.rig(imported(whole))
    assert figures(root) == expected and abs(root.rotation_euler.z) < 1e-3
    if kind == "ROCK_CRAWLER":
        assert all(axle.solid for axle in root.skidpad.axles)
    else:
        assert root.skidpad.kind == kind
    if expected[0] == "TWO_WHEELER":  # the rider's head does not steer
        assert seen_on(root.skidpad.axles[0].carrier)[:, 2].max() < 0.85 * corners[:, 2].max()


@pytest.mark.parametrize("saved", ["mirrored", "instanced", "centimetres", "shape key"])
def test_a_semi_as_users_save_it(scene, saved):
    (obj,) = imported(semi(rails_to=9), join=True)
    if saved == "mirrored":
        mirror = obj.modifiers.new("Mirror", "MIRROR")
        mirror.use_bisect_axis[0] = True
    elif saved == "instanced":
        collection = bpy.data.collections.new("Lorry")
        collection.objects.link(obj)
        scene.collection.objects.unlink(obj)
        obj = models.empty("Lorry")
        obj.instance_type, obj.instance_collection = "COLLECTION", collection
    elif saved == "centimetres":
        scene.unit_settings.scale_length, obj.scale = 0.01, (100,) * 3
    else:
        obj.shape_key_add()
        obj.shape_key_add()
    obj.rotation_euler.z = 2
    state = snapshot()
    tractor, trailer = train_of(api.rig(obj), scene)
    assert in_space_of(tractor, seen_on(tractor.skidpad.chassis))[:, 1].max() < 4
    assert in_space_of(trailer, seen_on(trailer.skidpad.chassis))[:, 1].min() < -7
    assert hitch_gap(tractor, trailer) * scene.unit_settings.scale_length < 1e-3
    assert drive(tractor)[1, 3] < -2
    assert_unrigs(tractor, state)
