"""Live drives from code, and the takes that they leave."""

import base64
import io
import json

import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, path_of, world_matrices
from roads import curve_object

from skidpad import api
from skidpad.api import SkidpadError
from skidpad.scene import compat
from skidpad.scene.bake import latest
from skidpad.scene.effects import light_state
from skidpad.scene.takes import stored, take


@pytest.fixture
def car(scene):
    scene.frame_end = 48
    grounds.grid(size=600)
    return base_car()


def weave(drive, seconds, seed=0):
    """An unsteady hand, at an unsteady frame rate."""
    rng, end = np.random.default_rng(seed), drive.time + seconds
    while drive.time < end - 1e-9:
        if drive.holder:
            drive.set_intent(throttle=0.625, steer=round(np.sin(1.5 * drive.time + seed) * 128) / 512)
        drive.advance(min(rng.uniform(0.002, 0.08), end - drive.time))


def record(root, seconds=4, seed=0, from_frame=None):
    weave(api.begin_drive(root, from_frame), seconds, seed)
    return api.end_drive()[root]


def baked(root):
    bake, index = latest.latest_bake(root)
    return bake.recording.position[:, index], index in bake.strayed


def assert_replays_exactly(root):
    position, strayed = baked(root)
    driven = stored.playing(root).motion["vehicle.position"]
    assert not strayed and np.array_equal(position[: len(driven)], driven)


def ring(radius=40):
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    return curve_object(
        np.column_stack([np.cos(angles) - 1, -np.sin(angles), 0 * angles]) * radius, closed=True
    )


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


def test_a_take_keeps_its_motion_in_a_changed_scene_until_it_is_simulated_again(car):
    record(car)
    frames = range(1, 98, 8)
    driven = path_of(car.skidpad.chassis, frames)
    car.skidpad.body.mass *= 2
    api.bake()
    assert baked(car)[1] and np.allclose(path_of(car.skidpad.chassis, frames), driven, atol=1e-5)
    assert api.simulate_take(car) == "Take 1 Again 1"
    assert np.abs(path_of(car.skidpad.chassis, frames) - driven).max() > 1
    assert_replays_exactly(car)
    api.switch_take(car, "Take 1")
    assert np.allclose(path_of(car.skidpad.chassis, frames), driven, atol=1e-5)


def test_a_take_goes_with_its_root_and_survives_another_frame_rate(car, scene):
    record(car)
    end = np.array(baked(car)[0][96])
    scene.render.fps, scene.frame_end = 30, 121
    api.bake()
    assert not baked(car)[1] and np.array_equal(baked(car)[0][120], end)
    car.location.x, car.rotation_euler.z = 5, np.pi / 2
    car.skidpad.body.mass *= 2
    api.bake()
    assert np.allclose(baked(car)[0][120], (5 - end[1], end[0], end[2]), atol=1e-4)


@pytest.mark.parametrize("change", ["nothing", "the cache", "the mass"])
def test_punching_in_goes_on_from_exactly_that_state(car, change):
    record(car, 14)
    first = baked(car)[0].copy()
    if change == "the mass":
        car.skidpad.body.mass *= 1.3
        api.bake()
    elif change == "the cache":
        latest.forget()
    drive = api.begin_drive(car, from_frame=301)
    assert np.abs(drive.sample.position[-1, 0] - first[300]).max() <= (1e-6 if change == "the mass" else 0)
    weave(drive, 2, seed=3)
    assert api.end_drive() == {car: "Take 2"}
    second = baked(car)[0]
    assert np.abs(second[:301] - first[:301]).max() < 1e-6 and np.abs(second[336] - first[336]).max() > 0.5
    assert np.abs(np.diff(second[295:306], 2, axis=0)).max() < 0.03  # no jolt at the join
    if change != "the mass":
        assert_replays_exactly(car)


def test_punching_in_on_keys_keeps_the_keys(car):
    key_intent(car, "throttle", {1: 0, 30: 1})
    keyed = api.bake().recording.position[:, 0]
    record(car, 1, from_frame=40)
    assert np.array_equal(baked(car)[0][:40], keyed[:40])
    assert_replays_exactly(car)
    api.discard_take(car)
    assert car.skidpad.controller.control_source == "KEYS" and np.array_equal(baked(car)[0][:48], keyed[:48])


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


def test_takes_are_named_switched_saved_and_discarded(car, tmp_path):
    record(car, 2)
    first = all_keys()
    record(car, 2, seed=2)
    api.rename_take(car, 0, 'Wide "line"')
    with pytest.raises(SkidpadError, match="already has a take"):
        api.rename_take(car, 1, 'Wide "line"')
    assert all_keys() != first
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "takes.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "takes.blend"))
    stored.forget()
    car = bpy.context.view_layer.objects.active = bpy.data.objects["Car"]
    bpy.ops.skidpad.switch_take(index=0)
    assert all_keys() == first and api.playing_take(car) == 'Wide "line"'
    bpy.ops.skidpad.discard_take(index=1)
    assert all_keys() == first and api.take_names(car) == ['Wide "line"']


def test_a_take_of_another_release_opens_and_a_damaged_one_can_be_discarded(car):
    record(car, 2)
    keys, entry = all_keys(), car.skidpad.takes[0]
    archive = dict(np.load(io.BytesIO(base64.b64decode(entry.packed))))
    header = json.loads(str(archive.pop("header")))
    renamed = {"input.gear": "input.clutch", "vehicle.drive.stalled": "vehicle.drive.flooded"}
    header["arrays"] = [renamed.get(name, name) for name in header["arrays"]]
    np.savez(other := io.BytesIO(), header=np.array(json.dumps(header)), **archive)
    entry.packed, entry.key = base64.b64encode(other.getvalue()).decode(), "other"
    api.bake()
    assert all_keys() == keys and (stored.playing(car).inputs["gear"] == 1).all()
    entry.format_version = take.FORMAT_VERSION + 1
    with pytest.raises(SkidpadError, match="newer Skidpad"):
        api.bake()
    entry.format_version, entry.packed, entry.key = take.FORMAT_VERSION, entry.packed[:400], "cut"
    with pytest.raises(SkidpadError, match="Car, take Take 1 is damaged"):
        api.bake()
    api.discard_take(car)
    assert car.skidpad.controller.control_source == "KEYS"


@pytest.mark.parametrize(("tolerance", "most_error"), [(0, 0), (0.01, 0.3)])
def test_a_take_turns_into_keys(car, tolerance, most_error):
    key_intent(car, "brake", {1: 0, 20: 1})
    record(car, 8)
    driven = baked(car)[0][:192].copy()
    backup = api.take_to_keys(car, tolerance=tolerance)
    api.bake()
    assert car.skidpad.controller.control_source == "KEYS" and backup in bpy.data.actions
    assert np.abs(baked(car)[0][:192] - driven).max() <= most_error
    if tolerance:
        assert len(compat.fcurves(car).find("skidpad.intent.steer").keyframe_points) < 50


def test_a_take_turns_into_a_path_with_its_speeds_and_stops(car, scene):
    drive = api.begin_drive(car)
    weave(drive, 6)
    drive.set_intent(brake=0.5)
    drive.advance(5)
    weave(drive, 4)
    api.end_drive()
    driven = baked(car)[0].copy()
    curve, share = api.take_to_path(car)
    scene.frame_end += 96
    api.bake()
    assert car.skidpad.ai.path == curve and share > 0.98
    assert [cue.kind for cue in car.skidpad.ai.cues].count("STOP") == 1
    followed = baked(car)[0]
    assert np.linalg.norm(followed[:, None] - driven, axis=2).min(axis=1).max() < 0.8
    assert np.linalg.norm(followed[120] - driven[120]) < 5 and np.linalg.norm(followed[-1] - driven[-1]) < 2


def test_the_lights_key_is_part_of_the_take(car):
    drive = api.begin_drive(car)
    drive.advance(1)
    drive.cycle_lights()
    drive.advance(1)
    api.end_drive()
    assert [light_state.get(car, frame) for frame in (20, 30)] == ["OFF", "MAIN"]
    record(car, 2)
    assert light_state.get(car, 30) == "OFF"
    api.switch_take(car, 0)
    assert light_state.get(car, 30) == "MAIN"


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
