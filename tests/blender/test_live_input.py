"""Keyboards, SDL's virtual gamepads and wheels, the on-screen controls, and the overlay's figures."""

import time
from types import SimpleNamespace

import bpy
import grounds
import numpy as np
import pytest
from cars import base_car
from hypothesis import given, settings
from hypothesis import strategies as st
from virtual_devices import VirtualDevice

from skidpad import api, sim
from skidpad.scene.intent_keys import simplified
from skidpad.scene.live import readout
from skidpad.scene.live.controls import Cockpit, Keyboard, Reading, combined, past_dead_zone
from skidpad.scene.live.drive import LiveDrive
from skidpad.scene.live.gamepads import Gamepads
from skidpad.scene.live.on_screen import Frame, OnScreen
from skidpad.scene.live.player import Player
from skidpad.scene.properties.preferences import preferences
from skidpad.scene.vehicles import stored_vehicle

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def car_with_engine():
    root = base_car()
    api.apply_drivetrain_preset(root, "V6")
    return root


def cockpit(**fields):
    root = car_with_engine()
    for name, value in fields.items():
        setattr(root.skidpad.controller, name, value)
    return Cockpit(stored_vehicle(root), sim.Intent(), preferences())


def test_keys_can_be_rebound_and_a_tap_between_frames_counts():
    own = SimpleNamespace(
        **{name: getattr(preferences(), name) for name in dir(preferences()) if "key" in name}
    )
    own.forward_key = "I"
    keyboard, levers = Keyboard(own), cockpit()

    def after(*events):
        for event in events:
            keyboard.handle(*event.split())
        return levers.intent(combined([keyboard.read()]), 0.02)

    assert after("W PRESS").throttle == 0
    assert after("I PRESS", "UP_ARROW PRESS", "I RELEASE").throttle == after().throttle == 1
    assert after("R PRESS", "R RELEASE").recover and not after().recover
    assert after("G PRESS").low_range and after("G PRESS").low_range  # the key repeats
    assert after("X PRESS").throttle == -1
    keyboard.let_go()
    assert after() == sim.Intent(low_range=True)


@pytest.mark.parametrize("frames", [1, 20])
def test_keys_ease_into_a_turn_and_back_at_any_frame_rate_and_a_stick_does_not(frames):
    levers = cockpit()

    def after(seconds, **reading):
        return [levers.intent(Reading(**reading), seconds / frames) for _ in range(frames)][-1].steer

    assert after(1 / 6, held={"left"}) == pytest.approx(np.exp(-1) - 1, abs=0.002)
    assert after(2, held={"left"}) == -1
    assert after(0.1) == pytest.approx(-np.exp(-1), abs=0.002)
    assert (after(2), after(0.01, steer=0.5)) == (0, 0.5)


@pytest.mark.parametrize("fields", [{"steer_ease": 3}, {"auto_return": False}, {"handling": "ARCADE"}])
def test_keys_are_not_eased_for_a_vehicle_with_its_own_feel(fields):
    assert cockpit(**fields).intent(Reading(held={"right"}), 0.01).steer == 1


def test_each_vehicle_drives_by_its_own_keys():
    first, second = base_car(), base_car(location=(9, 0, 0))
    api.bind_control(second, "forward", "I")
    api.bind_control(second, "boost", ["SPACE"], pad="A")
    bound = api.control_bindings(second)
    assert bound["boost"][2:] == (("SPACE", "NONE"), "A", 1) and bound["brake"][2:4] == (
        ("NONE",) * 2,
        "NONE",
    )
    player = Player(api.begin_drive(first), None)
    player.drive.cameras.show = lambda _: None  # there is no viewport

    def asked(key):
        player.keyboard.handle(key, "PRESS")
        player.play(0.02)
        player.keyboard.handle(key, "RELEASE")
        return player.drive.intent

    try:
        assert (asked("W").throttle, asked("I").throttle, asked("SPACE").brake) == (1, 0, 1)
        player._press("next_vehicle")
        player.drive.cameras.show = lambda _: None
        assert (asked("W").throttle, asked("I").throttle) == (0, 1)
        assert asked("SPACE") == sim.Intent(boost=True)
        with VirtualDevice("GAMECONTROLLER") as pad:
            pads = Gamepads(player.input_map)
            pad.set(A=True)
            assert pads.read().held == {"boost"}
            pads.close()
    finally:
        api.end_drive(keep=False)
    api.unbind_control(second, "boost")
    assert api.control_bindings(second)["brake"] == api.control_bindings(first)["brake"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"control": "fly"}, "one of forward"),
        ({"keys": "w"}, "event types"),
        ({"keys": ["ESC"]}, "always stops"),
        ({"keys": ["A", "B", "C"]}, "at most two"),
        ({"pad": "Z"}, "pad must"),
        ({"wheel": 1.5}, "wheel must"),
    ],
)
def test_a_bad_binding_changes_nothing(arguments, words):
    root = base_car()
    with pytest.raises(api.SkidpadError, match=words):
        api.bind_control(root, **{"control": "brake"} | arguments)
    assert not root.skidpad.drive.bindings


def test_one_pointer_holds_the_handbrake_and_steers():
    controls = OnScreen()
    controls.fit(Frame(0, 900, 900, 1))
    left, bottom, *_ = next(button.box for button in controls.buttons if button.name == "handbrake")
    controls.press(left + 5, bottom + 5)
    controls.move(left + 5 - controls.radius, bottom + 5)
    assert controls.read() == Reading(steer=-1, held={"handbrake"}, presses=["handbrake"])


def test_a_manual_gearbox_shifts_within_its_gears():
    levers = cockpit(transmission="MANUAL")
    top = len(bpy.data.objects["Car"].skidpad.controller.gears)
    presses = ["shift_up"] * 30, ["reverse"], ["shift_down"], ["shift_up"]
    assert [levers.intent(Reading(presses=names), 0.02).gear for names in presses] == [top, -1, -1, 0]


@seeded
@given(st.floats(-2, 2), st.floats(0, 0.9))
def test_a_dead_zone_is_odd_continuous_and_within_range(value, zone):
    result = past_dead_zone(value, zone)
    assert abs(result) <= 1 and result == -past_dead_zone(-value, zone)
    assert (result == 0) == (abs(value) <= zone)
    assert 0 <= past_dead_zone(value + 1e-6, zone) - result < 2e-5


def test_a_gamepad_comes_and_goes():
    pads = Gamepads(preferences())
    assert pads.read() == Reading()
    with VirtualDevice("GAMECONTROLLER") as pad:
        pad.set(LEFTX=0.08, TRIGGERRIGHT=1, A=True)
        reading = pads.read()
        assert (reading.steer, reading.throttle, reading.presses) == (0, 1, ["brake"])
        pad.set(LEFTX=-0.56, TRIGGERRIGHT=-1, TRIGGERLEFT=1)
        reading = pads.read()
        assert reading.steer == pytest.approx(-0.5, abs=1e-3) and reading.throttle == -1
        assert (reading.held, reading.presses) == ({"brake"}, [])
    assert pads.read() == Reading()
    pads.close()


def test_a_wheel_steers_and_an_untouched_pedal_is_up():
    pads = Gamepads(preferences())
    with VirtualDevice("WHEEL") as wheel, VirtualDevice("FLIGHT_STICK") as stranger:
        stranger.axis(0, 1)
        assert pads.read() == Reading()
        wheel.axis(0, 0.25), wheel.axis(1, -1), wheel.axis(2, 1), wheel.button(4, True)
        reading = pads.read()
        assert reading.steer == pytest.approx(0.5, abs=1e-3)
        assert (reading.throttle, reading.brake, reading.presses) == (1, 0, ["shift_up"])
    pads.close()


@seeded
@given(st.integers(120, 4000), st.sampled_from([1, 1.5, 2]))
def test_the_on_screen_controls_fit_and_each_answers_for_itself(width, scale):
    controls = OnScreen()
    controls.fit(Frame(50, 50 + width, 900, scale))
    for name, _, (left, bottom, wide, high) in controls.buttons:
        assert controls.centre[0] + controls.radius < left < left + wide < 50 + width
        controls.press(left + wide / 2, bottom + high / 2)
        assert controls.read() == Reading(held={name}, presses=[name])
        controls.let_go()
    controls.press(*controls.centre)
    controls.move(-1e4, 1e4)
    assert controls.read() == Reading(throttle=1, steer=-1)


@seeded
@given(st.integers(0, 10_000))
def test_simplified_keys_stay_within_their_tolerance_of_a_stick(seed):
    rng, frames = np.random.default_rng(seed), np.arange(500) * 0.4
    values = np.sin(frames / rng.uniform(5, 40)) * rng.uniform(0.2, 1) + rng.normal(0, 0.002, 500)
    keys = simplified(frames, values, 0.02)["co"]
    assert len(keys) < 120 and np.abs(np.interp(frames + 0.2, *keys.T) - values)[1:-1].max() < 0.0201


def test_the_overlay_reads_the_same_live_and_on_playback(scene):
    grounds.grid(size=400)
    root = car_with_engine()
    vehicle, drive = stored_vehicle(root), api.begin_drive(root)
    drive.set_intent(throttle=0.6, steer=0.3)
    drive.advance(3)
    live = readout.LiveReadout(vehicle, 0, drive.top_speed()).figures(drive.sample)
    travel = drive.sample.travel[-1]
    api.end_drive()
    scene.frame_set(73)
    played = readout.baked_figures(root, readout.Gauges(vehicle), 73)
    assert played.top_speed == pytest.approx(live.top_speed) and live.top_speed > 5
    ratio = vehicle.controller.gears[live.drive["gear"] - 1].ratio * vehicle.controller.final_drive
    assert [played.drive["total_ratio"], live.drive["total_ratio"]] == pytest.approx([ratio, ratio])
    for one, other in zip(live.axles, played.axles, strict=True):
        assert vars(one.readings) == pytest.approx(vars(other.readings), rel=1e-3, abs=1e-5)
        assert np.hstack(one[1:]) == pytest.approx(np.hstack(other[1:]), rel=1e-3, abs=1e-5)
    front = live.axles[0].readings
    assert front.steer_angle > 0.03 and front.articulation > 0  # a right turn loads the left
    assert front.anti_roll_force == pytest.approx(vehicle.axles[0].anti_roll * (travel[0] - travel[1]))


@pytest.mark.parametrize(("key", "started"), [(None, 3.0), ("W", 1.0)])
def test_a_count_in_holds_the_drive_until_it_ends_or_a_control_is_touched(key, started):
    player = Player(api.begin_drive(base_car()), None, count_in=3)
    player.drive.cameras.show = lambda _: None  # there is no viewport
    for frame in range(40):
        if key and frame == 10:
            player.keyboard.handle(key, "PRESS")
        player.play(0.1)
    api.end_drive(keep=False)
    assert player.drive.time == pytest.approx(4 - started, abs=0.11)


def test_getting_ready_is_part_of_the_count_in_but_for_its_last_second():
    player = Player(api.begin_drive(base_car()), None, count_in=3, since=time.perf_counter() - 10)
    player.drive.cameras.show = lambda _: None
    player.tick()
    api.end_drive(keep=False)
    assert player.count_in == 1 and player.drive.time == 0


@pytest.mark.parametrize(("frame", "key", "started"), [(97, None, 3.0), (1921, None, 5.0), (1921, "W", 4.0)])
def test_a_punch_in_catches_up_during_the_count_in_and_holds_it_if_need_be(frame, key, started, monkeypatch):
    monkeypatch.setattr("skidpad.scene.live.player.SLICE_TIME", 0)  # 2 s of the drive in each frame
    player = Player(LiveDrive(bpy.context, base_car(), frame, wait=False), None, count_in=3)
    monkeypatch.setattr(
        "skidpad.scene.cameras.live.LiveCameras.show", lambda *_: None
    )  # there is no viewport
    player.keyboard.handle(key, "PRESS")
    for _ in range(60):
        player.play(0.1)
    api.end_drive(keep=False)
    assert player.drive.time - (frame - 1) / 24 == pytest.approx(6 - started, abs=0.11)
