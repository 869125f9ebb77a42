"""Keyboards, SDL's virtual gamepads and wheels, the on-screen controls, and the overlay's figures."""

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
from skidpad.scene.live.gamepads import Gamepads
from skidpad.scene.live.on_screen import Frame, OnScreen
from skidpad.scene.properties.preferences import preferences
from skidpad.scene.vehicles import stored_vehicle

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def car_with_engine():
    root = base_car()
    api.apply_drivetrain_preset(root, "V6")
    return root


def cockpit(transmission="AUTOMATIC"):
    root = car_with_engine()
    root.skidpad.controller.transmission = transmission
    return Cockpit(stored_vehicle(root), sim.Intent())


def test_keys_can_be_rebound_and_a_tap_between_frames_counts():
    own = SimpleNamespace(
        **{name: getattr(preferences(), name) for name in dir(preferences()) if "key" in name}
    )
    own.forward_key = "I"
    keyboard, levers = Keyboard(own), cockpit()

    def after(*events):
        for event in events:
            keyboard.handle(*event.split())
        return levers.intent(combined([keyboard.read()]))

    assert after("W PRESS").throttle == 0
    assert after("I PRESS", "UP_ARROW PRESS", "I RELEASE").throttle == after().throttle == 1
    assert after("R PRESS", "R RELEASE").recover and not after().recover
    assert after("G PRESS").low_range and after("G PRESS").low_range  # the key repeats
    assert after("X PRESS").throttle == -1
    keyboard.let_go()
    assert after() == sim.Intent(low_range=True)


def test_a_manual_gearbox_shifts_within_its_gears():
    levers = cockpit("MANUAL")
    top = len(bpy.data.objects["Car"].skidpad.controller.gears)
    presses = ["shift_up"] * 30, ["reverse"], ["shift_down"], ["shift_up"]
    assert [levers.intent(Reading(presses=names)).gear for names in presses] == [top, -1, -1, 0]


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
    assert played.ratio == live.ratio == vehicle.controller.gears[live.drive["gear"] - 1].ratio
    for one, other in zip(live.axles, played.axles, strict=True):
        assert np.hstack(one) == pytest.approx(np.hstack(other), rel=1e-3, abs=1e-5)
    front = live.axles[0]
    assert front.steer > 0.03 and front.articulation > 0  # a right turn loads the left
    assert front.anti_roll == pytest.approx(vehicle.axles[0].anti_roll * (travel[0] - travel[1]))
