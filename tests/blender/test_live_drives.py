"""Live drives from code: what is shown, who holds the controls, and the bake that follows."""

import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, path_of, world_matrices
from hands import assert_replays_exactly, baked, record, ring, weave

from skidpad import api
from skidpad.api import SkidpadError


@pytest.fixture
def car(scene):
    scene.frame_end = 48
    grounds.grid(size=600)
    return base_car()


def test_a_drive_becomes_a_bake_that_repeats_it_bit_for_bit(car, scene):
    drive = api.begin_drive()
    weave(drive, 4)
    drive.show()
    bpy.context.view_layer.update()
    seen = np.array(car.skidpad.chassis.matrix_world.translation)
    assert api.end_drive() == {car: "Take 1"} and np.linalg.norm(seen) > 10
    assert scene.frame_end == 97 and car.skidpad.controller.control_source == "TAKE" and not api.is_stale()
    assert np.allclose(path_of(car.skidpad.chassis, [97])[0], seen, atol=1e-4)
    assert_replays_exactly(car)
    assert api.drive_state(car, 50).source.name == "TAKE"
    keys = all_keys()
    assert api.simulate_take(car) == "Take 1" and api.take_names(car) == ["Take 1"] and all_keys() == keys


@pytest.mark.parametrize("preset", ["ROCK_CRAWLER", "SPORT_BIKE", "TANK", "SEMI_TRACTOR"])
def test_every_kind_of_vehicle_is_shown_live_as_it_is_then_baked(preset, scene):
    scene.frame_end, scene.unit_settings.scale_length = 24, 0.5
    grounds.grid(size=600)
    root = api.add_vehicle(preset)
    root.rotation_euler.z = 1
    if preset == "SEMI_TRACTOR":
        api.hitch(api.add_vehicle("SEMI_TRAILER"), root)  # the active one, which takes no controls
    drive = api.begin_drive()
    drive.set_intent(throttle=1, steer=0.6)
    drive.advance(3)
    drive.show()
    bpy.context.view_layer.update()
    parts = [obj for obj in scene.objects if obj.type == "EMPTY"]
    seen = np.array([obj.matrix_world for obj in parts])
    assert api.end_drive() == {root: "Take 1"} and abs(api.drive_state(root, 73).speed) > 0.5
    assert np.abs(world_matrices(parts, [73])[0] - seen).max() < 1e-3
    assert_replays_exactly(root)


def test_a_viewport_is_spared_only_the_movements_that_are_under_a_pixel(car, scene):
    far = api.add_vehicle("ROCK_CRAWLER", location=(100, 0, 0))
    key_intent(far, "throttle", {1: 1})
    drive, parts = api.begin_drive(car), [obj for obj in scene.objects if obj.type == "EMPTY"]

    def poses(exact):
        drive.show(exact)
        bpy.context.view_layer.update()
        return np.array([obj.matrix_world for obj in parts])

    drive.set_intent(throttle=1, steer=0.5)
    for _ in range(40):
        drive.advance(1 / 60)
        drive.cameras.update(drive.sample, 1 / 60)
        seen = poses(False)
    true = poses(True)
    distances = np.linalg.norm(true[:, :3, 3] - drive.cameras.matrix.translation[:], axis=1)
    widths = np.linalg.norm(seen[:, :3, 3] - true[:, :3, 3], axis=1) / distances * drive.cameras.lens
    assert 0 < widths.max() < 1 / 2000
    api.end_drive(keep=False)


def test_props_and_animated_scenery_move_during_a_drive(car, scene):
    crate, spare = grounds.box("Crate", location=(0.5, -8, 0.5)), grounds.box("Spare", location=(9, 0, 0.5))
    crate.rotation_euler.z = 0.4
    api.make_props([crate, spare], mass=20)
    gate = grounds.box("Gate", location=(30, 0, 0.5))
    gate.keyframe_insert("location", frame=1)
    gate.location.y = 20
    gate.keyframe_insert("location", frame=200)
    for _ in range(2):  # the second time, the first one's keys are in the way
        scene.frame_set(1)
        drive = api.begin_drive(car)
        drive.set_intent(throttle=1, steer=0.02 * len(car.skidpad.takes))
        for _ in range(6):
            drive.advance(0.5)
            drive.show()
        bpy.context.view_layer.update()
        seen = np.array([obj.matrix_world for obj in (crate, spare, gate)])
        api.end_drive()
        assert scene.frame_current == 1 and seen[0, 1, 3] < -10 and seen[2, 1, 3] > 3
        assert np.abs(world_matrices([crate, spare, gate], [73])[0] - seen).max() < 2e-3
        assert_replays_exactly(car)


def test_the_frame_rate_of_the_viewport_changes_nothing(car):
    ends = []
    for frames in (7, 240):
        drive = api.begin_drive(car)
        drive.set_intent(throttle=1, steer=0.3)
        for frame in range(1, frames + 1):
            drive.advance(2 * frame / frames - drive.time)
        ends.append(drive.simulation.state.bodies["position"].copy())
        api.end_drive(keep=False)
    assert np.array_equal(*ends) and not api.take_names(car)


def test_control_passes_between_the_user_and_the_ai(car):
    car.skidpad.ai.path = ring()
    drive = api.begin_drive(car)
    weave(drive, 2)
    api.release_controls()
    assert api.controls_holder() is None
    weave(drive, 8)
    api.take_controls(car)
    weave(drive, 1)
    api.end_drive()
    assert_replays_exactly(car)
    assert [api.drive_state(car, frame).source.name for frame in (20, 200, 255)] == ["TAKE", "AI", "TAKE"]
    assert abs(api.drive_state(car, 235).path_error) < 0.5 and api.drive_state(car, 235).speed > 5
    record(car, 1, from_frame=200)
    assert_replays_exactly(car)
    before = baked(car)[0].copy()
    car.skidpad.ai.path = None
    api.bake()
    assert np.allclose(baked(car)[0][:220], before[:220], atol=1e-5)


def test_the_others_keep_their_drivers_can_be_hit_and_can_be_taken_over(car):
    parked, lapping = base_car("Parked", (0, -12, 0)), base_car("Lapping", (-100, 0, 0))
    lapping.skidpad.ai.path, lapping.skidpad.controller.control_source = ring(), "AI"
    lapping.skidpad.ai.path.location.x = -100
    api.take_controls(car)
    bpy.context.view_layer.objects.active = parked
    assert api.controls_holder() == car
    drive = api.begin_drive()
    drive.set_intent(throttle=1)
    drive.advance(4)
    api.take_controls(lapping)
    weave(drive, 1)
    assert api.end_drive() == {car: "Take 1", lapping: "Take 1"}
    assert baked(parked)[0][-1, 1] < -14 and np.linalg.norm(baked(lapping)[0][96] - (-100, 0, 0)) > 5
    assert_replays_exactly(car)
    assert_replays_exactly(lapping)


def test_an_abandoned_drive_leaves_the_scene_as_it_was(car):
    def poses():
        bpy.context.view_layer.update()
        return [np.array(obj.matrix_world).tolist() for obj in bpy.data.objects], dict(
            car.skidpad.chassis.items()
        )["speed"]

    before = poses()
    drive = api.begin_drive(car)
    weave(drive, 1)
    drive.show()
    assert poses() != before
    api.end_drive(keep=False)
    assert poses() == before and not all_keys()
    with pytest.raises(SkidpadError, match="has ended"):
        drive.advance(1)


def test_what_cannot_be_driven_says_why(car):
    car.skidpad.controller.control_source = "TAKE"
    with pytest.raises(SkidpadError, match="has none; press Drive"):
        api.bake()
    record(car, 0.5)
    with pytest.raises(SkidpadError, match="before the drive starts"):
        api.begin_drive(car, from_frame=-5)
    with pytest.raises(SkidpadError, match="does not drive far enough"):
        api.take_to_path(car)
    api.lock_bake(car)
    with pytest.raises(SkidpadError, match="is locked"):
        api.begin_drive(car)
    with pytest.raises(RuntimeError, match="needs a 3D viewport"):
        bpy.ops.skidpad.drive()
