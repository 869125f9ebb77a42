"""The baked parts are where the simulator put them, whatever the scene's units, rate and hierarchy."""

import bmesh
import bpy
import numpy as np
import pytest
from cars import RADIUS, base_car, key_intent, mesh_object, moving_parts, path_of, world_matrices
from mathutils import Matrix, Quaternion

from skidpad import api
from skidpad.scene import compat


def weaving_car(fps=24, **arguments):
    root = base_car(**arguments)
    key_intent(root, "throttle", {1: 0, 1 + fps: 0.6}, "BEZIER")
    key_intent(root, "steer", {1 + fps: 0, 1 + 2 * fps: 0.4, 1 + 4 * fps: -0.3}, "BEZIER")
    return root


def assert_plays_the_recording(root, baked, metres=1.0, tolerance=1e-3):
    rows = np.arange(0, len(baked.frames), 17)
    matrices = world_matrices([root.skidpad.chassis], baked.frames[rows])[:, 0]
    vehicle = baked.roots.index(root)
    turns = [Quaternion(q).to_matrix() for q in baked.recording.orientation[rows, vehicle]]
    assert matrices[:, :3, 3] * metres == pytest.approx(
        baked.recording.position[rows, vehicle], abs=tolerance
    )
    size = np.linalg.norm(matrices[0, :3, 2])
    assert matrices[:, :3, :3] / size == pytest.approx(np.array(turns), abs=1e-4)


def test_a_car_drives_nose_first_and_steers_right(scene):
    root = base_car()
    root.skidpad.intent.throttle, root.skidpad.intent.steer = 0.4, 0.2
    scene.frame_end = 72
    assert bpy.ops.skidpad.bake() == {"FINISHED"}
    x, y, _ = path_of(root.skidpad.chassis, [72])[0]
    assert y < -3 and x < -0.3
    assert root.matrix_world == Matrix()


def test_the_factory_scene(scene):
    bpy.ops.wm.read_homefile(use_factory_startup=True)
    bpy.ops.skidpad.add_vehicle()
    chassis = bpy.context.object.skidpad.chassis
    assert not api.bake().moved
    assert path_of(chassis, [250])[0] == pytest.approx(chassis.parent.location[:], abs=0.005)
    assert bpy.ops.skidpad.add_starter_keys() == {"FINISHED"}
    assert api.bake().moved


@pytest.mark.parametrize(("metres", "size"), [(1, 1), (0.01, 1), (1, 0.5)])
def test_tyres_stay_on_a_sloping_road_as_the_springs_work(scene, metres, size):
    scene.unit_settings.scale_length, scene.frame_end = metres, 100
    road = mesh_object("Road", bmesh.ops.create_grid, x_segments=4, y_segments=4, size=200 / metres)
    root = weaving_car()
    root.scale *= size
    road.rotation_euler = root.rotation_euler = (-0.1, 0.05, 0)
    assert np.abs(api.bake().recording.travel).max() > 0.01 * size
    hubs = world_matrices(moving_parts(root)[1:], range(1, 100, 3))[..., :3, 3] * metres
    assert hubs @ np.array(road.matrix_world)[:3, 2] == pytest.approx(RADIUS * size, abs=0.008)


def test_frame_rate_does_not_change_the_drive(scene):
    ends = []
    for fps in (24, 30, 60):
        scene.render.fps, scene.frame_end = fps, 1 + 6 * fps
        root = weaving_car(fps)
        api.bake()
        ends.append(path_of(root.skidpad.chassis, [scene.frame_end])[0])
        bpy.data.batch_remove(list(bpy.data.objects))
    assert np.linalg.norm(ends[0]) > 20
    assert np.ptp(ends, axis=0).max() < 1e-3


@pytest.mark.parametrize(("metres", "place"), [(0.01, (0, 0, 0)), (1, (7000, -7000, 300)), (10, (5, 5, 5))])
def test_units_and_distance_do_not_change_the_drive(scene, metres, place):
    scene.frame_end = 145
    root = weaving_car()
    api.bake()
    expected = world_matrices(moving_parts(root), [70, 145])[..., :3, 3]
    bpy.data.batch_remove(list(bpy.data.objects))
    scene.unit_settings.scale_length = metres
    root = weaving_car(location=place)
    api.bake()
    found = (world_matrices(moving_parts(root), [70, 145])[..., :3, 3] - place) * metres
    assert found == pytest.approx(expected, abs=5e-3)


@pytest.mark.parametrize("seed", range(4))
def test_any_parent_space_plays_the_recording(scene, seed):
    rng = np.random.default_rng(seed)
    scene.frame_end = 100
    root = weaving_car(location=rng.uniform(-50, 50, 3))
    root.parent = parent = bpy.data.objects.new("Set", None)
    scene.collection.objects.link(parent)
    parent.location, parent.rotation_euler.z = rng.uniform(-50, 50, 3), rng.uniform(-3, 3)
    parent.scale = [rng.uniform(0.7, 1.5)] * 3
    root.rotation_euler.z = rng.uniform(-3, 3)
    if seed % 2:
        root.scale = rng.uniform(0.8, 1.3, 3)
    baked = api.bake()  # with no update since the objects moved
    assert baked.recording.position[0, 0] == pytest.approx(root.matrix_world.translation[:], abs=0.02)
    assert_plays_the_recording(root, baked)
    axes = world_matrices(moving_parts(root), [77])[0, :, :3, :3]
    lengths = np.linalg.svd(axes, compute_uv=False)
    assert np.ptp(lengths) < 1e-4


def test_the_current_frame_does_not_change_the_bake(scene):
    scene.frame_end = 60
    root = weaving_car()
    for frame, x in ((1, 3), (50, 40)):
        root.location.x = x
        root.keyframe_insert("location", frame=frame)
    scene.frame_set(30, subframe=0.5)
    assert api.bake().recording.position[0, 0, 0] == pytest.approx(3, abs=1e-3)
    assert (scene.frame_current, scene.frame_subframe) == (30, 0.5)


def test_a_vehicle_disabled_in_viewports_starts_where_it_is(scene):
    scene.frame_end = 10
    root = base_car(location=(9, 0, 0))
    for obj in scene.objects:
        obj.hide_viewport = True
    count = len(bpy.data.objects)
    assert api.bake().recording.position[0, 0, 0] == pytest.approx(root.location.x, abs=1e-3)
    assert len(bpy.data.objects) == count


def test_vehicles_share_one_simulation(scene):
    scene.frame_end = 100
    behind, ahead = base_car("Behind"), base_car("Ahead", (0, -10, 0))
    behind.skidpad.intent.throttle = 1
    api.bake()
    assert path_of(ahead.skidpad.chassis, [100])[0, 1] < -10.5


@pytest.mark.parametrize(
    ("throttle", "steer"),
    [(0.2, {1: 0, 20: 1}), (0.2, {1: 1, 140: 1, 160: -1}), (-0.5, {1: 0.3})],
    ids=["u-turn", "eight", "reverse"],
)
def test_a_free_wheel_rolls_its_signed_distance(scene, throttle, steer):
    root = base_car()
    root.skidpad.controller.drive, root.skidpad.controller.top_speed = "FRONT", 6
    root.skidpad.intent.throttle = throttle
    key_intent(root, "steer", steer)
    api.bake()
    wheel = root.skidpad.wheels[2]
    hub, spin = world_matrices([wheel.hub, wheel.spin], range(1, 251)).swapaxes(0, 1)
    distance = -np.sum(np.diff(hub[:, :3, 3], axis=0) * hub[1:, :3, 1])
    turned = np.linalg.inv(hub) @ spin
    angle = np.unwrap(np.arctan2(turned[:, 2, 1], turned[:, 1, 1]))
    assert distance * throttle > 1
    assert (angle[-1] - angle[0]) * RADIUS == pytest.approx(distance, rel=0.01)


def test_nothing_flips_between_frames_in_three_laps(scene):
    scene.frame_end = 480
    root = base_car()
    root.skidpad.start_speed = 5
    root.skidpad.intent.throttle, root.skidpad.intent.steer = 0.15, 1
    api.bake()
    turns = world_matrices(moving_parts(root), np.arange(1, 480, 0.25))[..., :3, :3]
    heading = np.unwrap(np.arctan2(turns[:, 0, 1, 0], turns[:, 0, 0, 0]))
    assert abs(heading[-1]) > 6 * np.pi
    cosines = (np.sum(turns[1:] * turns[:-1], axis=(-1, -2)) - 1) / 2
    assert cosines[:, 0].min() > np.cos(0.03)
    assert cosines.min() > np.cos(0.5)


def test_a_wheel_at_300_kmh_keeps_turning_forward(scene):
    scene.frame_end = 10
    root = base_car()
    root.skidpad.start_speed = 300 / 3.6
    api.bake()
    spin = root.skidpad.wheels[0].spin
    turns = world_matrices([spin], np.arange(0.5, 10.5, 0.125))[:, 0]
    angle = np.unwrap(np.arctan2(turns[:, 2, 1], turns[:, 1, 1]))
    assert np.diff(angle) * 8 * 24 * RADIUS == pytest.approx(300 / 3.6, rel=0.05)
    assert spin.children[0].cycles.motion_steps == 5


def test_trimming_the_range_keeps_the_motion(scene):
    root = weaving_car()
    scene.frame_start, scene.frame_end = 5, 120
    api.bake()
    before = world_matrices(moving_parts(root), [60, 100, 100.5])
    scene.frame_start, scene.frame_end = 50, 100
    api.bake()
    assert scene.skidpad.bake.start_frame == 5
    assert np.array_equal(world_matrices(moving_parts(root), [60, 100, 100.5]), before)


def test_pre_roll_is_an_earlier_start_without_keys(scene):
    root = weaving_car()
    scene.frame_end = 100
    api.bake()
    before = world_matrices(moving_parts(root), [48, 49, 100])
    scene.skidpad.bake.start_frame, scene.skidpad.bake.pre_roll = 49, 48
    api.bake()
    assert np.array_equal(world_matrices(moving_parts(root), [1, 49, 100]), before)


def test_subframes_key_the_simulated_pose_between_frames(scene):
    root = weaving_car()
    scene.frame_end, scene.skidpad.bake.subframes = 60, 3
    baked = api.bake()
    assert baked.frames[:3] == pytest.approx([1, 1.25, 1.5])
    assert_plays_the_recording(root, baked, tolerance=1e-5)


def test_a_channel_that_never_changes_gets_one_key(scene):
    root = base_car()
    baked = api.bake()
    assert not baked.moved
    assert {len(curve.keyframe_points) for curve in compat.fcurves(root.skidpad.wheels[2].spin)} == {1}
    assert len(compat.fcurves(root.skidpad.chassis).find('["throttle"]').keyframe_points) == 1


def test_the_steering_wheel_turns_clockwise_in_its_plane_for_a_right_turn(scene):
    scene.frame_end = 30
    root = base_car()
    wheel = root.skidpad.steering_wheel = bpy.data.objects.new("Steering Wheel", None)
    scene.collection.objects.link(wheel)
    wheel.parent, wheel.delta_rotation_euler.x = root.skidpad.chassis, -1.2
    root.skidpad.intent.steer = 0.1
    api.bake()
    chassis, turned = world_matrices([root.skidpad.chassis, wheel], [30])[0]
    angle = api.drive_state(root, 30).steer_angle * root.skidpad.steering_ratio
    expected = Matrix.Rotation(-1.2, 4, "X") @ Matrix.Rotation(-angle, 4, "Z")
    assert angle > 0.5
    assert np.linalg.inv(chassis) @ turned == pytest.approx(np.array(expected), abs=1e-4)
    root.skidpad.steering_wheel = None
    api.bake()
    assert wheel.rotation_euler.z == 0 and not compat.fcurves(wheel)


def test_telemetry_is_keyed_and_reads_back(scene):
    root = weaving_car()
    scene.frame_end = 60
    recording = api.bake().recording
    state, wheel = api.drive_state(root, 50), api.wheel_telemetry(root, 3, 50)
    assert state.speed == pytest.approx(recording.drive["speed"][49, 0]) and state.speed > 2
    assert (state.grounded_wheels, state.overturned, state.source.name) == (4, False, "KEYS")
    assert wheel.contact is True and wheel.normal == pytest.approx((0, 0, 1), abs=1e-5)
    scene.frame_set(50)
    assert root.skidpad.chassis["wheel_3_load"] == pytest.approx(recording.wheels["load"][49, 3])
    assert api.drive_state(root.skidpad.chassis) == state
    with pytest.raises(api.SkidpadError, match="wheels 0 to 3, not 4"):
        api.wheel_telemetry(root, 4)
    root.skidpad.bake.key_telemetry = False
    api.bake()
    assert root.skidpad.chassis["speed"] == 0
    with pytest.raises(api.SkidpadError, match="Key Telemetry"):
        api.drive_state(root)
