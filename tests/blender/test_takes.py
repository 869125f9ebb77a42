"""Takes: replaying, punching in, storing and converting."""

import base64
import io
import json

import bpy
import grounds
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, path_of
from hands import assert_replays_exactly, baked, record, ring, weave

from skidpad import api
from skidpad.api import SkidpadError
from skidpad.scene import compat
from skidpad.scene.bake import checkpoints, latest
from skidpad.scene.effects import light_state
from skidpad.scene.live.drive import LiveDrive
from skidpad.scene.takes import stored, take


@pytest.fixture
def car(scene):
    scene.frame_end = 48
    grounds.grid(size=600)
    return base_car()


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


def reopened(path):
    bpy.ops.wm.open_mainfile(filepath=str(path))
    stored.forget()
    return bpy.data.objects["Car"]


def punched_in(car, frame):
    """The seconds that it did not have to simulate first, and all that came of the drive."""
    drive = LiveDrive(bpy.context, car, frame, wait=False)
    skipped = drive.simulation.time
    drive.catch_up()
    top_speed = drive.top_speed()
    weave(drive, 0.5, seed=3)
    api.take_controls(bpy.data.objects["Rival"])
    weave(drive, 0.5, seed=4)
    made = [stored.playing(root) for root in api.end_drive()]
    arrays = [array for each in made for array in (each.times, *each.motion.values())]
    return skipped, [top_speed, [each.inputs.tolist() for each in made], [a.tobytes() for a in arrays]]


@pytest.mark.parametrize("mass", [1, 1.3])
def test_a_punch_in_after_opening_starts_from_a_saved_checkpoint_and_leaves_the_same_takes(
    car, scene, mass, tmp_path, monkeypatch
):
    monkeypatch.setattr(checkpoints, "cache_folder", lambda: tmp_path)
    rival = api.add_vehicle("KART", location=(200, 0, 0))
    rival.name, rival.skidpad.ai.path, rival.skidpad.controller.control_source = "Rival", ring(), "AI"
    rival.skidpad.ai.path.location.x = 200
    record(car, 14)
    car.skidpad.body.mass *= mass
    api.bake()
    bpy.ops.wm.save_as_mainfile(filepath=str(file := tmp_path / "shot.blend"))
    skipped, from_memory = punched_in(car, 290)
    assert skipped >= 5 and punched_in(reopened(file), 290) == (skipped, from_memory)

    car = reopened(file)
    car.skidpad.body.mass *= 1.1
    assert LiveDrive(bpy.context, car, 290, wait=False).simulation.time == 0
    api.end_drive(keep=False)
    (saved,) = tmp_path.glob("checkpoints/*")
    saved.write_bytes(saved.read_bytes()[:-99])
    assert punched_in(reopened(file), 290) == (0, from_memory)


@pytest.mark.parametrize("mass", [1, 1.3])
def test_catching_up_in_slices_leaves_the_same_take(car, mass):
    record(car, 9)
    car.skidpad.body.mass *= mass
    texts = []
    for wait in (True, False):
        api.switch_take(car, 0)
        latest.forget()
        drive, shares = LiveDrive(bpy.context, car, 200, wait), []
        while drive.is_behind:
            shares.append(drive.caught_up)
            drive.catch_up(0)
        assert wait or (len(shares) > 5 and shares == sorted(shares) and drive.caught_up == 1)
        weave(drive, 1, seed=3)
        api.end_drive()
        made = stored.playing(car)
        texts.append([made.inputs.tolist(), made.cameras, *(m.tobytes() for m in made.motion.values())])
    assert texts[0] == texts[1]


@pytest.mark.parametrize("first", ["nothing", "take", "release"])
def test_a_script_may_step_in_while_a_punch_in_catches_up(car, first):
    key_intent(car, "throttle", {1: 0, 30: 1})
    keyed = api.bake().recording.position[:, 0]
    LiveDrive(bpy.context, car, 40, wait=False)
    if first == "take":
        api.take_controls(car)
    elif first == "release":
        api.release_controls()
    assert api.controls_holder() == (car if first == "take" else None)
    assert api.end_drive() == {car: "Take 1"} and np.array_equal(baked(car)[0][:40], keyed[:40])


def test_punching_in_on_keys_keeps_the_keys(car):
    key_intent(car, "throttle", {1: 0, 30: 1})
    keyed = api.bake().recording.position[:, 0]
    record(car, 1, from_frame=40)
    assert np.array_equal(baked(car)[0][:40], keyed[:40])
    assert_replays_exactly(car)
    api.discard_take(car)
    assert car.skidpad.controller.control_source == "KEYS" and np.array_equal(baked(car)[0][:48], keyed[:48])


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
    strayed = np.linalg.norm(baked(car)[0][:192] - driven, axis=1).max()
    assert api.distance_from_take(car, 0) == pytest.approx(strayed, rel=0.05, abs=1e-9)
    if tolerance:
        assert len(compat.fcurves(car).find("skidpad.intent.steer").keyframe_points) < 50


def test_the_button_repeats_a_take_unless_told_otherwise_and_then_says_how_far_it_strays(car, capfd):
    record(car, 8)
    bpy.context.view_layer.objects.active = car
    bpy.ops.skidpad.take_to_keys()
    assert api.distance_from_take(car, 0) < 1e-9
    bpy.ops.skidpad.take_to_keys(tolerance=0.3)
    strayed = api.distance_from_take(car, 0)
    assert strayed > 1 and f"strays {strayed:.2f} m from the take" in capfd.readouterr().out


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


def test_a_take_repeats_beside_a_locked_vehicle_and_another_take(car, scene):
    scene.frame_end, scene.skidpad.bake.pre_roll, scene.skidpad.bake.subframes = 300, 5, 1
    locked, rival = base_car("Locked", (40, 0, 0)), base_car("Rival", (-60, 0, 0))
    key_intent(locked, "throttle", {1: 0.3})
    record(rival, 9)
    api.lock_bake(locked)
    record(car, 9, seed=1)
    drive = api.begin_drive(car, from_frame=190)
    drive.set_intent(recover=True)
    drive.advance(0.3)
    api.take_controls(rival)
    weave(drive, 2)
    assert api.end_drive() == {car: "Take 2", rival: "Take 2"} and api.drive_state(car, 230).recoveries == 1
    assert_replays_exactly(car)
    assert_replays_exactly(rival)


def test_a_speed_ramp_films_the_same_take(car, scene):
    record(car, 4)
    end = baked(car)[0][96].copy()
    api.add_speed_ramp(30, 40, 0.25)
    api.switch_take(car, 0)
    recording = latest.latest_bake(car)[0].recording
    assert scene.frame_end > 110 and not baked(car)[1]
    assert np.allclose([np.interp(4, recording.times, axis) for axis in baked(car)[0].T], end, atol=0.01)
    record(car, 1, from_frame=50)
    assert_replays_exactly(car)
