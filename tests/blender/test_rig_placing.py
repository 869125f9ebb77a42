"""What Rig takes into the vehicle, and where and how large it leaves it."""

import itertools
import math

import bpy
import grounds
import numpy as np
import pytest
import unrigged as models
from mathutils import Euler, Matrix, Vector
from rig_builds import (
    key,
    with_a_nose,
)
from unrigged import HUBS, assert_base_rig, assert_same_shape, seen, seen_on, snapshot

from skidpad import api
from skidpad.scene.vehicles import root_of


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


@pytest.mark.parametrize(("height", "ends_at"), [(-300, 0), (200, 0), (5000, 5000)])
def test_a_giant_that_came_near_the_floor_ends_on_it(height, ends_at):
    holder = models.empty("Car", with_a_nose(), Matrix.LocRotScale((0, 0, height), None, [100] * 3))
    assert api.rig(holder).location.z == pytest.approx(ends_at, abs=0.01)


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


def test_generated_wheels_go_into_a_bodys_arches():
    spans = [(-2.2, -1.9, 0.2), (-1.9, -1.2, 0.7), (-1.2, 0.6, 0.2), (0.6, 1.3, 0.7), (1.3, 2.2, 0.2)]
    panels = [
        models.box("Panel", (0, (a + b) / 2, (low + 1.3) / 2), (1.8, b - a, 1.3 - low)) for a, b, low in spans
    ]
    wheels = api.rig(panels, generate_wheels=True).skidpad.wheels
    bpy.context.view_layer.update()
    places = sorted(wheel.hub.matrix_world.translation.y for wheel in wheels)
    assert places == pytest.approx([-1.55, -1.55, 0.95, 0.95], abs=0.04)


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


@pytest.mark.parametrize("has_holder", [True, False])
def test_the_body_of_an_oversized_model_leaves_the_startup_cube(has_holder):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    others, parts = list(bpy.context.scene.objects), with_a_nose()
    for obj in [models.empty("Car", parts)] if has_holder else parts:
        obj.matrix_basis = Matrix.LocRotScale((0, 0, -60), None, [100] * 3)
    root = api.rig(parts[0])
    assert not any(obj.parent for obj in others) and all(root_of(obj) == root for obj in parts)


@pytest.mark.parametrize("tail", [1, -1, 0])
def test_red_lamps_mark_the_tail_and_a_guess_suggests_a_flip(tail):
    red, notes = bpy.data.materials.new("Material"), []
    if red.node_tree is None:  # before Blender 5
        red.use_nodes = True
    red.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0.8, 0.01, 0.01, 1)
    lamps = [models.box("Part", (x, 2.1 * tail, 0.9), (0.3, 0.05, 0.12)) for x in (-0.45, 0.45) if tail]
    for lamp in lamps:
        lamp.data.materials.append(red)
    root = api.rig([*models.car(), *lamps], report=notes.append)
    assert any("Flip Forward" in note for note in notes) == (tail == 0)
    assert not tail or root.matrix_world.col[1].y * tail > 0.99


@pytest.mark.parametrize(
    ("depth", "solid"), [*itertools.product([0.15, 0.35, 0.9], [False, True]), (50, False)]
)
def test_a_model_in_or_under_the_floor_is_raised_onto_it_and_drives(scene, depth, solid):
    holder = models.empty("Car", with_a_nose(), Matrix.Translation((3, 0, -depth)))
    grounds.box("Floor", (200, 200, 2), (0, 0, -1)) if solid else grounds.grid("Floor", 200)
    before, notes = seen(), []
    root = api.rig(holder, report=notes.append)
    np.testing.assert_allclose(root.matrix_world, Matrix.Translation((3, 0, 0)), atol=1e-3)
    assert notes[-1] == f"Raised it {depth:g} m out of the ground"
    root.skidpad.intent.throttle, scene.frame_end = 1, 48
    assert api.bake().recording.position[-1, 0, 1] < -3
    api.unrig(root)
    assert_same_shape(seen(), before)


def test_a_model_under_a_roof_stays_there():
    holder = models.empty("Car", with_a_nose(), Matrix.Translation((0, 0, 5)))
    grounds.grid("Floor", 200)
    grounds.grid("Roof", 200, location=(0, 0, 8))
    assert api.rig(holder).location.z == pytest.approx(5, abs=1e-3)


def test_a_model_under_a_bridge_with_no_floor_stays_there():
    holder = models.empty("Car", with_a_nose())
    grounds.box("Bridge", (200, 200, 1), (0, 0, 6))
    assert api.rig(holder).location.z == pytest.approx(0, abs=1e-3)


def test_a_toy_inside_a_prop_is_not_put_on_top_of_it():
    holder = models.empty("Car", with_a_nose(), Matrix.Scale(0.1, 4))
    grounds.box("Cube", (2, 2, 2))
    assert api.rig(holder).location.z == pytest.approx(0, abs=1e-3)


def test_rig_goes_by_the_selection_while_another_vehicle_is_active(car_file):
    first = api.add_vehicle("KART")
    assert not bpy.ops.skidpad.rig.poll()
    first.location.x = 20
    bpy.ops.wm.obj_import(filepath=str(car_file))
    bpy.context.view_layer.objects.active = first  # as the FBX importer leaves it
    assert bpy.ops.skidpad.rig() == {"FINISHED"}
    assert bpy.context.object != first and len(bpy.context.object.skidpad.wheels) == 4
