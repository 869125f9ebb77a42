"""Props, joints and animated ground, from the scene to evaluated matrices."""

import bmesh
import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, mesh_object, path_of, world_matrices
from mathutils import Matrix

from skidpad import api
from skidpad.scene import compat
from skidpad.ui import prop_overlay
from skidpad.ui.live_update import monitor


def box(name, location, size=(1, 1, 1), centre=(0, 0, 0), parent=None):
    matrix = Matrix.LocRotScale(centre, None, size)
    obj = mesh_object(name, bmesh.ops.create_cube, parent, size=1, matrix=matrix)
    obj.location = location
    return obj


def key(obj, path, keys, interpolation="LINEAR"):
    for frame, value in keys.items():
        setattr(obj, path, value)
        obj.keyframe_insert(path, frame=frame)
    for curve in compat.fcurves(obj):
        for point in curve.keyframe_points:
            point.interpolation = interpolation


def select(*objects):
    bpy.context.view_layer.update()
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def corners(obj, frame):
    matrix = world_matrices([obj], [frame])[0, 0]
    return np.array([vertex.co for vertex in obj.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]


@pytest.fixture(autouse=True)
def road(scene):
    scene.frame_end = 96
    return grounds.grid(size=400)


@pytest.fixture
def crate():
    return api.make_props(box("Crate", (0, 0, 3)))[0]


def test_one_click_picks_the_shape_that_fits_and_a_mass():
    cone, sphere = bmesh.ops.create_cone, bmesh.ops.create_uvsphere
    round_ = {"cap_ends": True, "segments": 24, "radius1": 0.3, "depth": 0.9}
    objects = [
        box("Box", (0, 0, 1), (2, 1, 1)),
        mesh_object("Sphere", sphere, u_segments=24, v_segments=12, radius=0.5),
        mesh_object("Cylinder", cone, radius2=0.3, matrix=Matrix.Rotation(np.pi / 2, 4, "Y"), **round_),
        mesh_object("Hull", cone, radius2=0.03, **round_),
    ]
    for number, obj in enumerate(objects):
        obj.location = 4 * number, 0, 1
    select(*objects)
    assert bpy.ops.skidpad.make_props() == {"FINISHED"}
    assert [obj.skidpad.prop.shape for obj in objects] == [obj.name.upper() for obj in objects]
    assert objects[0].skidpad.prop.mass == 300
    assert bpy.ops.skidpad.bake() == {"FINISHED"}
    assert [corners(obj, 96)[:, 2].min() for obj in objects] == pytest.approx([0] * 4, abs=0.01)
    assert len(prop_overlay.lines_to_draw(bpy.context)[0]) == 4


@pytest.mark.parametrize(
    "variant", ["plain", "parented", "mirrored", "euler", "centimetres", "hidden", "group", "instance"]
)
def test_a_tumbling_prop_is_keyed_where_the_simulator_had_it(scene, variant):
    unit = 100 if variant == "centimetres" else 1
    scene.unit_settings.scale_length = 1 / unit
    shape = obj = box("Crate", (0, 0, 0), (1, 0.5, 0.4), centre=(0.3, 0.2, 0.5))
    if variant in ("group", "instance"):
        obj = bpy.data.objects.new("Group", None)
        scene.collection.objects.link(obj)
    if variant == "group":
        shape.parent = obj
    if variant == "instance":
        obj.instance_type, obj.instance_collection = "COLLECTION", bpy.data.collections.new("Asset")
        scene.collection.objects.unlink(shape)
        obj.instance_collection.objects.link(shape)
    obj.location, obj.rotation_euler = (0, 0, 2 * unit), (0.4, 0.3, 1)
    obj.scale = unit * np.array([-1 if variant == "mirrored" else 1, 2, 1])
    if variant == "parented":
        obj.parent = bpy.data.objects.new("Set", None)
        scene.collection.objects.link(obj.parent)
        obj.parent.rotation_euler, obj.parent.scale, obj.parent.location = (0.2, 0, 2), (1.5,) * 3, (3, 1, 0)
    start = world_matrices([obj], [1])[0, 0]
    api.make_props(obj, start_spin=(3, 1, 0))
    obj.rotation_mode = "ZXY" if variant == "euler" else obj.rotation_mode
    obj.hide_set(variant == "hidden")
    poses = api.bake().recording.props[:, 0]
    matrices = world_matrices([obj], range(1, 97))[:, 0]
    assert matrices[0] == pytest.approx(start, abs=1e-4 * unit)
    assert matrices[:, :3, 3] / unit == pytest.approx(poses[:96, :3], abs=1e-4)
    points = (
        np.array([vertex.co for vertex in shape.data.vertices]) @ matrices[-1, :3, :3].T + matrices[-1, :3, 3]
    )
    assert np.sort(points[:, 2])[:4] / unit == pytest.approx(0, abs=0.002)
    assert not api.is_stale()


def test_a_bake_leaves_the_start_pose_and_clear_and_remove_leave_nothing(scene, crate):
    api.bake()
    scene.frame_set(60)
    assert crate.location[:] == (0, 0, 3)
    first = all_keys()
    api.bake()
    assert all_keys() == first
    assert bpy.ops.skidpad.clear_bake() == {"FINISHED"}
    assert path_of(crate, [60])[0] == pytest.approx([0, 0, 3])
    api.add_joint(crate, axis="X", location=(0, 1, 3))
    api.bake()
    select(crate)
    assert bpy.ops.skidpad.remove_props() == {"FINISHED"}
    assert (len(bpy.data.actions), len(bpy.data.objects), crate.rotation_mode) == (0, 2, "XYZ")
    assert not bpy.ops.skidpad.bake.poll()


def test_a_keyed_prop_follows_its_keys_and_is_thrown_after_the_last():
    ball = box("Ball", (0, 0, 0))
    key(ball, "location", {1: (0, 0, 80), 25: (5, 0, 80)})
    own = all_keys()
    api.make_props(ball)
    api.bake()
    assert path_of(ball, [13, 49]) == pytest.approx(np.array([[2.5, 0, 80], [10, 0, 80 - 9.81 / 2]]), abs=0.2)
    assert own.items() <= all_keys().items()
    api.clear_bake()
    assert all_keys() == own


def test_a_car_knocks_props_over_and_those_it_misses_get_no_keys():
    base_car().skidpad.start_speed = 12
    hit, missed = api.make_props([box("Hit", (0, -10, 0.5)), box("Missed", (9, -10, 0.5))], mass=15)
    api.bake()
    assert path_of(hit, [96])[0, 1] < -20
    assert not compat.fcurves(missed)
    assert not api.is_stale()
    missed.location.x = 8
    assert api.is_stale()


def test_duplicates_and_a_reloaded_file_bake_by_themselves(tmp_path, crate):
    hinge = api.add_joint(crate, axis="X", location=(0, 1, 3))
    api.bake()
    bpy.context.scene.frame_set(10)
    select(crate, hinge)
    bpy.ops.object.duplicate(linked=True)
    bpy.data.objects["Crate.001"].location.x, bpy.data.objects["Crate Hinge.001"].skidpad.joint.kind = (
        5,
        "FIXED",
    )
    api.bake()
    assert path_of(crate, [14])[0, 2] < 2.2
    assert path_of(bpy.data.objects["Crate.001"], [14])[0] == pytest.approx([5, 0, 3], abs=1e-3)
    keys = all_keys()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "props.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "props.blend"))
    assert not api.is_stale()
    api.bake()
    assert all_keys() == keys


def test_live_update_follows_a_prop_with_no_vehicle(scene, crate):
    scene.skidpad.bake.live_update = True
    for x, friction in ((0, 0.6), (4, 0.6), (4, 0.3)):
        crate.location.x, crate.skidpad.prop.friction = x, friction
        while monitor.step(bpy.context) == 0:
            pass
        assert not (monitor.status.problem or api.is_stale())
        assert path_of(crate, [96])[0] == pytest.approx([x, 0, 0.5], abs=0.01)


@pytest.mark.parametrize("how", ["keys", "parent", "constraint", "off"])
def test_an_animated_ferry_carries_a_car(scene, road, how):
    road.location.z, scene.skidpad.bake.pre_roll = -9, 6
    mover = ferry = box("Ferry", (0, 0, 0), (8, 20, 2), (0, 0, -1))
    if how in ("parent", "constraint"):
        mover = bpy.data.objects.new("Tug", None)
        scene.collection.objects.link(mover)
    if how == "parent":
        ferry.parent = mover
    if how == "constraint":
        ferry.constraints.new("COPY_TRANSFORMS").target = mover
    key(mover, "location", {1: (0, 0, 0), 96: (6, 0, 1)}, "BEZIER")
    key(mover, "rotation_euler", {1: (0, 0, 0), 96: (0, 0, 0.4)}, "BEZIER")
    ferry.skidpad.prop.collides_moving = how != "off"
    root = base_car(location=(0, 3, 0))
    root.skidpad.intent.brake = 1
    scene.frame_set(40)
    api.bake()
    assert scene.frame_current == 40
    deck, car = world_matrices([ferry, root.skidpad.chassis], [90])[0]
    assert (car if how == "off" else np.linalg.inv(deck) @ car)[:3, 3] == pytest.approx([0, 3, 0], abs=0.03)
    assert not api.is_stale()
    key(mover, "location", {96: (7, 0, 1)})
    assert api.is_stale() == (how != "off")


@pytest.mark.parametrize("scale", [(12, 20, 2), (0.3, 0.2, 0.1)])
def test_a_scaled_turntable_turns_a_car_by_its_own_angle(scene, road, scale):
    road.location.z = -5
    table = box("Turntable", (0, 0, -1), np.divide((12, 20, 2), scale))
    table.scale = scale
    key(table, "rotation_euler", {20: (0, 0, 0), 80: (0, 0, 0.6)}, "BEZIER")
    root = base_car()
    root.skidpad.intent.brake = 1
    api.bake()
    car = world_matrices([root.skidpad.chassis], [96])[0, 0]
    assert Matrix(car.tolist()).to_euler().z == pytest.approx(0.6, abs=0.02)


def test_cargo_rides_in_a_pickups_bed():
    root = api.add_vehicle("PICKUP")
    key_intent(root, "throttle", {1: 0.3})
    body = root.skidpad.body
    place = root.matrix_world @ Matrix.Translation((0, body.box_centre[1] + 0.33 * body.box_size[1], 1.6))
    (cargo,) = api.make_props(box("Cargo", place.translation, (0.4, 0.4, 0.4)))
    api.bake()
    chassis, carried = world_matrices([root.skidpad.chassis, cargo], [96])[0]
    aboard = (np.linalg.inv(chassis) @ carried)[:3, 3]
    assert chassis[1, 3] < -5
    assert abs(aboard[0]) < 0.3 and 0 < aboard[1] < body.box_size[1] / 2 and 0.7 < aboard[2] < 1.3
    assert not api.is_stale()


def test_a_door_is_hinged_to_its_car_in_one_click_and_opens_on_keys(scene):
    root = base_car(location=(5, 0, 0))
    root.skidpad.start_speed = 5
    door = box("Door", (0.72, -0.5, 0.8), (0.06, 1, 0.7), (0, 0.5, 0), root.skidpad.chassis)
    api.bake()
    scene.frame_set(30)
    select(door)
    assert bpy.ops.skidpad.add_joint(kind="HINGE") == {"FINISHED"}
    hinge = bpy.context.object
    assert hinge.skidpad.joint.anchor == root
    scene.frame_set(24)
    assert bpy.ops.skidpad.key_motor() == {"FINISHED"}
    api.key_motor(hinge, 60, position=-1.0)
    api.bake()
    assert [api.joint_value(hinge, frame) for frame in (20, 42, 90)] == pytest.approx(
        [0, -0.5, -1], abs=0.008
    )
    chassis, opened = world_matrices([root.skidpad.chassis, door], [90])[0]
    aboard = Matrix((np.linalg.inv(chassis) @ opened).tolist())
    assert (*aboard.translation, aboard.to_euler().z) == pytest.approx((0.72, -0.5, 0.8, -1), abs=0.008)
    assert not api.is_stale()
    api.clear_bake()
    assert len(compat.fcurves(hinge)) == 2


def test_a_lift_raises_a_car_to_its_limit():
    platform = box("Lift", (0, 0, 0.1), (4, 6, 0.1))
    platform.scale = 1.2, 1, 1
    root = base_car(location=(0, 0, 0.15))
    slider = api.add_joint(platform, kind="SLIDER", limits=(0, 2))
    api.set_motor(slider, velocity=0.8, max_force=4e4)
    api.bake()
    assert api.joint_value(slider, 49) - api.joint_value(slider, 25) == pytest.approx(0.8, rel=0.01)
    assert api.joint_value(slider, 96) == pytest.approx(2, abs=1e-3)
    assert path_of(root.skidpad.chassis, [96])[0] == pytest.approx([0, 0, 2.15], abs=0.03)
    select(slider)
    assert np.ptp(prop_overlay.lines_to_draw(bpy.context)[1][0][:, 2]) == pytest.approx(2)


def test_a_prop_hangs_from_an_animated_object(crate):
    hook = box("Hook", (0, 0, 6))
    key(hook, "location", {1: (0, 0, 6), 60: (4, 0, 8)}, "BEZIER")
    api.add_joint(crate, hook, "BALL", location=(0, 0, 6))
    api.bake()
    frames = range(1, 96, 5)
    assert np.linalg.norm(path_of(crate, frames) - path_of(hook, frames), axis=1) == pytest.approx(
        3, abs=0.005
    )


def test_a_pair_of_groups_can_be_switched_off(crate):
    root = base_car()
    crate.location = 0, -8, 0.5
    root.skidpad.start_speed = 10
    api.set_collision_group(crate, 3)
    api.set_collision_group(root, 1)
    for collide in (False, True):
        api.set_groups_collide(1, 3, collide)
        api.bake()
        assert (path_of(crate, [96])[0, 1] < -9) == collide


@pytest.mark.parametrize("fault", ["anchor", "body", "limits", "constraint", "mass", "parent"])
def test_a_broken_setup_is_refused_by_name_and_changes_nothing(scene, crate, fault):
    (post,) = api.make_props(box("Post", (3, 0, 0.5)))
    hinge = api.add_joint(crate, post, limits=(-1, 1))
    api.bake()
    keys = all_keys()
    if fault == "anchor":
        scene.collection.objects.unlink(post)
    elif fault == "body":
        hinge.parent = None
    elif fault == "limits":
        hinge.skidpad.joint.min_angle = 2
    elif fault == "constraint":
        crate.constraints.new("LIMIT_LOCATION")
    elif fault == "mass":
        crate.skidpad.prop.mass = 0
    else:
        crate.parent = post
    with pytest.raises(api.SkidpadError, match="Crate"):
        api.bake()
    assert all_keys() == keys


@pytest.mark.parametrize("shape", ["BOX", "SPHERE", "CYLINDER", "HULL"])
def test_a_prop_that_is_added_half_in_the_ground_rises_onto_it(shape):
    (cube,) = api.make_props(box("Cube", (0, 0, 0), (2, 2, 2)), shape)
    api.bake()
    path = path_of(cube, range(1, 96, 2))
    assert path[-1] == pytest.approx([0, 0, 1], abs=0.1)
    assert path[:, 2].max() < 1.1


def test_a_door_outlives_the_rig_of_its_car():
    root = api.add_vehicle("ROAD_CAR")
    door = box("Door", (1.2, 0, 0.8), (0.06, 1, 0.7), parent=root.skidpad.chassis)
    api.add_joint(door, root, "FIXED")
    key_intent(root, "throttle", {1: 0.5})
    api.bake()
    api.unrig(root)
    api.bake()
    assert path_of(door, [96])[0] == pytest.approx([1.2, 0, 0.8], abs=0.02)


def test_a_tipper_bed_holds_its_load_until_a_driven_motor_tips_it():
    root = base_car(location=(50, 0, 0))
    root.skidpad.intent.brake = 1
    bed = box("Bed", (0, 2, 1.4), (1.4, 2, 0.06), (0, -1, 0), root.skidpad.chassis)
    for x in (-0.7, 0.7):
        box("Side", (x, -1, 0.3), (0.06, 2, 0.6), parent=bed)
    api.make_props(bed, "HOLLOW", mass=80)
    (load,) = api.make_props(box("Load", (50, 0.8, 1.7), (0.4, 0.4, 0.4)), friction=0.3)
    hinge = api.add_joint(bed, root, axis="X")
    assert 1 < hinge.empty_display_size < 1.2
    api.set_motor(hinge, position=0)
    driver = hinge.driver_add("skidpad.joint.motor.target_angle").driver
    driver.expression = "-min(max(frame - 24, 0) / 30, 0.9)"
    api.bake()
    held, tipped = path_of(load, [22, 96])
    assert held == pytest.approx([50, 0.8, 1.62], abs=0.03)
    assert tipped[1] > 2.2 and tipped[2] < 0.3
    assert api.joint_value(hinge, 39) == pytest.approx(-0.5, abs=0.008)
    assert not api.is_stale()
