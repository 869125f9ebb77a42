"""Sound made from telemetry that the tests make up."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from listening import RATE, loudness, spectrum, strongest, worst_click

from skidpad import sim
from skidpad.audio import revs, voices
from skidpad.audio.settings import SlipPoint, SoundSettings
from skidpad.sim.drivetrain.settings import CurvePoint

TIMES = np.arange(6 * 24 + 1) / 24
APART = {"engine": "engine", "shift": "shift", "tyre": "tyre"}
TOGETHER = dict.fromkeys(APART, "all")
_DRIVE = [(name, "f8") for name in ("rpm", "throttle", "engine_torque", "gear", "shifting", "drivetrain")]
_DRIVE += [("impacts", "i4"), ("impact_speed", "f8")]
_TELEMETRY = [("contact", "?"), ("slip", "f8"), ("rpm", "f8")]
_WHEEL = [
    ("telemetry", _TELEMETRY),
    *((name, "f8") for name in ("softness", "road_speed", "slide_speed", "grip")),
]


def performance(slip=0.0, speed=0.0, softness=0.0, **drive):
    vehicle = sim.Vehicle([sim.Wheel() for _ in range(4)], [])
    vehicle.controller.engine_curve = [CurvePoint(900, 100), CurvePoint(6000, 200)]
    records, wheels = np.zeros(len(TIMES), _DRIVE), np.zeros((len(TIMES), 4), _WHEEL)
    for name, values in ({"drivetrain": 1, "engine_torque": 100} | drive).items():
        records[name] = values
    wheels["telemetry"]["contact"], wheels["telemetry"]["slip"] = True, np.reshape(slip, (-1, 1))
    wheels["road_speed"], wheels["softness"], wheels["grip"] = speed, softness, 1
    return voices.Performance(vehicle, records, wheels, TIMES, TIMES)


def heard(played, sources=APART, clips=None, **fields):
    made = voices.render(played, SoundSettings(**fields), sources, clips or {})
    return {name: samples / 32768 for name, samples in made.items()}


def tone(hertz, seconds=1.0):
    return (0.5 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE)).astype(np.float32)


@pytest.mark.parametrize("cylinders", [1, 2, 3, 4, 5, 6, 8, 12, 16])
def test_the_strongest_tone_is_the_firing_rate(cylinders):
    rpm = np.interp(TIMES, (0, 1.5, 6), (1200, 1200, 7000))
    wave = heard(
        performance(rpm=rpm, throttle=TIMES % 2 < 1, speed=20), TOGETHER, cylinders=cylinders, road_volume=0.1
    )["all"]
    for second, length in ((0.75, 1), (2.5, 0.15), (3.5, 0.15), (4.4, 0.15), (5.6, 0.15)):
        firing = np.interp(second, TIMES, rpm) / 120 * cylinders
        assert strongest(wave, second, length) == pytest.approx(firing, rel=0.02)


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.integers(1, 16), st.sampled_from([0.5, 2.0]))
def test_wild_telemetry_never_clicks_or_clips(seed, cylinders, volume):
    random = np.random.default_rng(seed)

    def jumpy(high):
        return np.repeat(random.uniform(0, high, len(TIMES)), 5)[: len(TIMES)]

    played = performance(jumpy(5), 30, 0.01, rpm=jumpy(9000), throttle=jumpy(1), gear=jumpy(1.2).astype(int))
    wave = heard(played, TOGETHER, cylinders=cylinders, volume_multiplier=volume, tyre_volume=volume)["all"]
    assert np.abs(wave).max() < 0.98 and wave[0] == wave[-1] == 0
    assert volume > 0.5 or worst_click(wave) < 0.01


def test_the_measure_of_clicks_finds_one():
    wave = heard(performance(rpm=3000))["engine"]
    wave[100_000:] += 0.1
    assert worst_click(wave * np.hanning(len(wave))) > 0.01


def test_load_revs_and_the_multipliers():
    played = performance(rpm=np.where(TIMES < 4, 2000, 5000), throttle=TIMES > 2)
    wave = heard(played)["engine"]
    assert 1.3 * loudness(wave, 1) < loudness(wave, 3) < loudness(wave, 5) / 1.1
    other = heard(played, pitch_multiplier=1.5, volume_multiplier=0.25)["engine"]
    assert strongest(other, 5) == pytest.approx(1.5 * strongest(wave, 5), rel=0.01)
    assert loudness(other, 5) == pytest.approx(loudness(wave, 5) / 2, rel=0.1)
    assert not heard(performance(rpm=0))["engine"].any()
    assert not heard(played, cylinders=0)["engine"].any()


def test_clips_are_blended_and_pitched_by_rpm():
    played = performance(rpm=np.select([TIMES < 2, TIMES < 4], [900, 2450], 6000))
    clips = {"idle": tone(100), "running": tone(1001.3)}  # the second does not loop by itself
    wave = heard(played, clips=clips, running_clip_rpm=4000)["engine"]
    assert [strongest(wave, 1), strongest(wave, 5)] == pytest.approx([100, 1502], rel=0.005)
    hertz, sizes = spectrum(wave, 3, 0.2)
    idle, running = (sizes[np.abs(hertz - at) < 8].max() for at in (100 * 2450 / 900, 1001.3 * 2450 / 4000))
    assert idle == pytest.approx(running, rel=0.15) and idle > 0.05
    assert worst_click(wave) < 0.003
    alone = heard(played, clips={"idle": tone(100)}, idle_clip_rpm=600)["engine"]
    assert strongest(alone, 5) == pytest.approx(1000, rel=0.005)


@pytest.mark.parametrize("duration", [0, 0.3])
def test_one_shot_at_each_shift(duration):
    shifting = (duration > TIMES % 2) & (TIMES > 1) & (TIMES < 5)
    gear = np.where(shifting, 0, np.select([TIMES < 2, TIMES < 4], [1, 2], 1))
    wave = heard(performance(rpm=3000, gear=gear, shifting=shifting), clips={"shift": tone(500, 0.1)})[
        "shift"
    ]
    sounding = np.flatnonzero(wave)
    assert sounding[np.diff(sounding, prepend=0) > 1000] / RATE == pytest.approx([2, 4], abs=0.001)


def test_a_harder_impact_is_louder():
    wave = heard(performance(impacts=TIMES // 2.5, impact_speed=np.where(TIMES < 4, 2, 12)))["engine"]
    assert 0 == loudness(wave, 2.3) < 2 * loudness(wave, 2.65) < loudness(wave, 5.15)
    assert worst_click(wave) < 0.01


def test_tyre_threshold_and_curves():
    played = performance(np.select([TIMES < 2, TIMES < 4], [0.15, 1.2], 5), speed=20)
    wave = heard(played, clips={"tyre": tone(400)}, road_volume=0)["tyre"]
    assert loudness(wave, 1) == 0 and loudness(wave, 5) == pytest.approx(2 * loudness(wave, 3), rel=0.02)
    assert [strongest(wave, 3), strongest(wave, 5)] == pytest.approx([400, 600], rel=0.005)
    curves = {"volume_curve": [SlipPoint(1, 0), SlipPoint(0, 1)], "pitch_curve": [SlipPoint(0.5, 2)]}
    wave = heard(played, clips={"tyre": tone(400)}, road_volume=0, min_slip_for_noise=0.1, **curves)["tyre"]
    assert loudness(wave, 5) == 0 and strongest(wave, 1) == pytest.approx(800, rel=0.005)


def test_tyres_squeal_on_tarmac_rumble_on_dirt_and_park_in_silence():
    tarmac, dirt = (heard(performance(3, 20, softness))["tyre"] for softness in (0, 0.02))
    assert 900 < strongest(tarmac, 3) < 1300 and strongest(dirt, 3) < 500
    assert min(loudness(tarmac, 3), loudness(dirt, 3)) > 0.08
    assert not heard(performance(0.8, 0))["tyre"].any()


def test_slow_motion_lowers_the_pitch_unless_told_not_to():
    played = replace(performance(rpm=6000), seconds=2 * TIMES)
    assert len(wave := heard(played)["engine"]) == 12 * RATE and strongest(wave, 9) == pytest.approx(
        100, rel=0.01
    )
    assert strongest(heard(played, slow_motion_pitch=0)["engine"], 9) == pytest.approx(200, rel=0.01)


def test_the_direct_drive_idles_and_goes_through_its_gears():
    times = np.arange(0, 40, 1 / 24)
    speed, throttle = np.interp(times, (1, 21, 23, 38), (0, 50, 50, 0)), (times > 1) & (times < 23)
    made = revs.imagined(times, speed, throttle * 1.0, 50, SoundSettings())
    assert made.rpm[[0, -1]] == pytest.approx(made.idle) and made.rpm.max() <= made.limit
    up, down = np.split(made.shifts, 2)
    assert len(up) == 4 and times[up[-1]] < 21 < times[down[0]]
    assert (made.rpm[up + 5] < 0.9 * made.rpm[up - 1]).all() and (
        made.rpm[down + 5] > made.rpm[down - 1]
    ).all()


def test_too_long_a_sound_is_refused():
    with pytest.raises(sim.SkidpadError, match="limit is 60"):
        heard(replace(performance(), seconds=1000 * TIMES))
