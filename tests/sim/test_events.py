"""Events against what the drive must do, and at any rate of sampling."""

import math

import numpy as np
import pytest
from scenes import G, bare_car, block, drive, plane, sized_car, tuned

from skidpad import sim


def named(recording, name):
    return [event for event in recording.events() if event.name == name]


@pytest.mark.parametrize("rate", [1, 240])
def test_an_impact_between_two_samples_has_its_speed(rate):
    result = drive(bare_car(start_speed=12), 2, plane(), block((20, 1, 4), at=(0, -10, 2)), rate=rate)
    impact = named(result, "IMPACT")[0]
    assert impact.value == pytest.approx(12, rel=0.03)
    assert 0 <= impact.time - (9.5 - 2.1) / 12 < 1 / rate + 0.01


def test_both_vehicles_of_a_crash_have_the_impact():
    result = drive([bare_car(start_speed=10), bare_car(position=(0, -10, 0))], 1, plane())
    assert [(e.vehicle, round(e.value)) for e in named(result, "IMPACT")] == [(0, 10), (1, 10)]


def test_no_shift_is_lost_between_samples():
    car = sized_car()
    car.controller = sim.with_preset(sim.with_preset(car.controller, "I4"), "FIVE_SPEED")
    fine, coarse = (drive(car, 20, plane(), rate=rate, throttle=1) for rate in (240, 0.1))
    gears = fine.drive["gear"][:, 0]
    assert [event.value for event in named(fine, "SHIFT")] == gears[1:][np.diff(gears) != 0].tolist()
    assert len(named(coarse, "SHIFT")) == len(named(fine, "SHIFT")) >= 3


def test_a_flight_lasts_as_long_as_its_fall():
    car = tuned(bare_car(start_speed=40), position=(0, 0, 3))
    result = drive(car, 2, plane(), block((8, 20, 3), at=(0, 0, 1.5)), rate=240)
    (off,), landing = named(result, "TAKE_OFF")[:1], named(result, "LANDING")[0]
    assert (off.time, off.value) == pytest.approx((11.3 / 40, 40), abs=0.1)
    assert landing.value == pytest.approx(landing.time - off.time)
    assert landing.value == pytest.approx(math.sqrt(2 * 3 / G), rel=0.2)  # its nose comes down first


def test_a_recovery_is_no_take_off_and_a_plain_drive_has_no_event():
    assert not drive(bare_car(start_speed=10), 2, plane()).events()
    result = drive(bare_car(recover_lift=1.0), 2, plane(), recover=lambda t: t > 0.5)
    assert [event.name for event in result.events()][:2] == ["RECOVERY", "LANDING"]
