"""Driving from code, keyed actions, and what a bake says of them."""

import bpy
import numpy as np
import pytest
from cars import all_keys, base_car, key_intent, path_of

from skidpad import api


@pytest.fixture
def root(scene):
    scene.frame_end = 72
    bpy.context.view_layer.objects.active = root = base_car()
    return root


def test_set_intent_is_whole_clamped_and_beats_the_keys(root, scene):
    key_intent(root, "throttle", {1: -1})
    root.skidpad.intent.brake = 1
    api.set_intent(root, throttle=7, steer=0.25)
    scene.frame_set(9)
    for bad in ({"throtle": 1}, {"handbrake": 1}, {"steer": "left"}, {"steer": float("nan")}, {"vehicle": 1}):
        with pytest.raises(api.SkidpadError, match=next(iter(bad))):
            api.set_intent(root, **bad)
    api.bake()
    state = api.drive_state(root, 60)
    assert (state.source.name, state.throttle, state.steer, state.brake) == ("SCRIPT", 1, 0.25, 0)
    assert state.speed > 5 and not api.is_stale()
    root.skidpad.intent.steer = 0
    assert api.is_stale()
    root.skidpad.controller.control_source = "KEYS"
    api.bake()
    assert api.drive_state(root, 60).speed < -1


def test_update_intent_changes_one_input(root):
    api.set_intent(root, throttle=0.5, boost=True)
    api.update_intent(root, steer=0.25)
    api.bake()
    state = api.drive_state(root, 60)
    assert (state.throttle, state.steer, state.boost) == (0.5, 0.25, True)


@pytest.mark.parametrize("frame", ["9", float("nan"), True])
def test_every_reading_refuses_a_bad_frame_alike(root, frame):
    api.bake()
    for read, *arguments in (
        (api.drive_state,),
        (api.wheel_telemetry, 0),
        (api.network_state,),
        (api.light_state,),
    ):
        with pytest.raises(api.SkidpadError, match="frame must be a finite number"):
            read(root, *arguments, frame)


def test_a_scripted_bake_goes_on_from_a_frame(root):
    api.set_intent(root, throttle=1)
    api.bake()
    speed = api.drive_state(root, 49).speed
    api.set_intent(root, brake=1)
    api.bake(from_frame=48)
    state = api.drive_state(root, 49)
    assert (state.source.name, state.brake) == ("SCRIPT", 1) and state.speed == pytest.approx(speed, abs=0.8)
    assert api.drive_state(root, 72).speed < speed - 5


def test_a_simulation_stepped_by_hand_is_the_bake(root):
    key_intent(root, "throttle", {1: 0, 24: 1})
    simulation, keys = api.simulation(), api.keyed_intent()
    simulation.step(480, keys)
    assert np.array_equal(simulation.vehicle("Car").position, api.bake().recording.position[48, 0])


@pytest.mark.parametrize(("every", "calls"), [("STEP", 720), ("FRAME", 72)])
def test_a_driver_is_called_in_time_and_drives(root, every, calls):
    times = []

    def hold_five(simulation):
        times.append(simulation.time)
        car = simulation.vehicle()
        car.set_intent(throttle=5 - car.drive_state().speed)

    api.bake(driver=hold_five, every=every)
    assert times[:calls] == pytest.approx(np.arange(calls) * 3 / calls) and len(times) <= calls + 1
    assert api.drive_state(root, 72).speed == pytest.approx(5, abs=0.2)


def test_a_failing_driver_leaves_the_last_bake(root):
    api.add_starter_keys(root)
    api.bake()
    before = all_keys()
    with pytest.raises(ZeroDivisionError):
        api.bake(driver=lambda simulation: 1 / (simulation.time < 1), every="FRAME")
    for bad in ({"driver": 3}, {"every": "HOUR"}):
        with pytest.raises(api.SkidpadError, match=next(iter(bad))):
            api.bake(**bad)
    assert all_keys() == before


def test_keyed_gear_low_range_and_two_wheel_drive(root):
    api.apply_drivetrain_preset(root, "V6")
    root.skidpad.controller.transmission, root.skidpad.axles[0].drive_toggles = "MANUAL", True
    parts = api.generated_network(root)
    parts[-1].name = 'a "long" name\\' * 9
    parts[-2].name = 'say "hi"\\'
    api.set_network(root, parts)
    root.skidpad.intent.throttle = 0.6
    key_intent(root, "gear", {1: 1, 24: 3}, "CONSTANT")
    key_intent(root, "low_range", {1: False, 40: True}, "CONSTANT")
    key_intent(root, "two_wheel_drive", {1: False, 56: True}, "CONSTANT")
    with pytest.raises(api.SkidpadError, match="no baked shaft"):
        api.network_state(root)
    api.bake()
    for frame, gear, ratio, fronts in ((20, 1, 3.6, 1), (36, 3, 1.5, 1), (52, 3, 3.0, 1), (70, 3, 3.0, 0)):
        state, shafts = api.drive_state(root, frame), api.network_state(root, frame)
        assert state.gear == gear and shafts["engine"].rpm == pytest.approx(state.rpm, rel=1e-4)
        assert shafts["gearbox"].rpm / shafts["differential 0"].rpm == pytest.approx(ratio, rel=0.01)
        assert (shafts["wheel 0"].torque > 10) == fronts and shafts[parts[-1].name].torque > 10
    bpy.context.scene.frame_set(70)
    assert root.skidpad.chassis["shaft_engine_rpm"] == pytest.approx(state.rpm, rel=1e-4)


@pytest.mark.parametrize(("position", "opens"), [("CENTER", -0.25), ("START", 0), ("END", -0.5)])
def test_a_keyed_recover_fires_once_and_does_not_smear(root, scene, position, opens):
    scene.render.motion_blur_position, root.skidpad.start_speed = position, 6
    scene.frame_set(20)
    bpy.ops.skidpad.key_recover()
    api.key_recover(root, 60)
    api.bake()
    assert [api.drive_state(root, frame).recoveries for frame in (20, 21, 60, 61, 72)] == [0, 1, 1, 2, 2]
    before, after = (path_of(root.skidpad.chassis, [f + opens, f + opens + 0.5]) for f in (20, 21))
    assert after[0, 2] - before[1, 2] > 0.9
    assert before[1] - before[0] == pytest.approx((0, -6 / 48, 0), abs=0.01)
    assert after[1] == pytest.approx(after[0], abs=0.02)
    kept = path_of(root.skidpad.chassis, np.arange(19, 23, 0.25))
    assert not api.bake(from_frame=50).backups
    assert np.array_equal(kept, path_of(root.skidpad.chassis, np.arange(19, 23, 0.25)))
    assert path_of(root.skidpad.chassis, [50])[0] == pytest.approx(
        path_of(root.skidpad.chassis, [51])[0], abs=0.1
    )


def test_events_and_their_markers(root, scene):
    root.skidpad.controller.handling, root.skidpad.arcade.grip, root.skidpad.start_speed = "ARCADE", 0.3, 20
    key_intent(root, "steer", {1: 1, 24: 0}, "CONSTANT")
    key_intent(root, "throttle", {1: 1, 24: -1}, "CONSTANT")
    with pytest.raises(api.SkidpadError, match="no baked events"):
        api.baked_events(root)
    recorded = api.bake().recording.events()
    events = api.baked_events(root)
    assert {event.name for event in events} == {"DRIFT_STARTED", "DRIFT_ENDED", "REVERSING_CHANGED"}
    for event, same in zip(events, recorded, strict=True):
        assert event == (pytest.approx(1 + 24 * same.time), same.name, pytest.approx(same.value))
    scene.timeline_markers.new("Car: Crash", frame=500)
    for _ in range(2):
        api.mark_events(root)
    assert sorted(marker.frame for marker in scene.timeline_markers) == [*(e.frame for e in events), 500]


def test_turn_radius(root):
    assert [round(api.turn_radius(root, 1, speed), 1) for speed in (5, 20)] == [11.2, 17.3]
    with pytest.raises(api.SkidpadError, match="speed"):
        api.turn_radius(root, 1, "fast")


def test_one_rig_drives_in_each_of_two_scenes(root, scene):
    other = bpy.data.scenes.new("Other")
    for obj in scene.objects:
        other.collection.objects.link(obj)
    other.render.fps, other.frame_end, root.skidpad.intent.throttle = 48, 72, 1
    speeds = []
    for each in (scene, other):
        api.bake(each)
        speeds.append(api.drive_state(root, 72).speed)
        assert [api.is_stale(scene=one) for one in (scene, other)] == [each != scene, each != other]
    assert speeds[0] > 1.5 * speeds[1] > 5
    other.collection.objects.unlink(root.skidpad.wheels[0].hub)
    with pytest.raises(api.SkidpadError, match="the hub was deleted"):
        api.bake(other)
    api.bake(scene)
